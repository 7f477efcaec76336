// Package usage counts what Joey does, by day.
//
// A count is a change that commits with the thing counted, so the two agree after any kill.
package usage

import (
	"context"
	"sync"
	"time"

	"joey/internal/store"
	"joey/internal/store/db"
	"joey/internal/tool"
)

// Counter is a stored count, split by one label.
type Counter struct{ Name, Label, Help string }

// The counters.
var (
	Turns        = Counter{"turns", "stop_reason", "Finished turns."}
	ModelCalls   = Counter{"model_calls", "estimated", "Replies from the model."}
	Tokens       = Counter{"tokens", "direction", "Tokens sent and received, estimates included."}
	ToolCalls    = Counter{"tool_calls", "tool", "Tool calls."}
	ToolResults  = Counter{"tool_results", "status", "Tool calls by how they ended."}
	GateVerdicts = Counter{"gate_decisions", "decision", "Tool calls by what let them run or stopped them."}

	Counters = []Counter{Turns, ModelCalls, Tokens, ToolCalls, ToolResults, GateVerdicts}
)

// Meter makes and reads counts.
type Meter struct {
	store *store.Store
	now   func() time.Time

	mu sync.Mutex
	// unwritten are the model calls that wait for a commit.
	unwritten []modelCall
}

// NewMeter returns a meter whose days are those of now's zone.
func NewMeter(database *store.Store, now func() time.Time) *Meter {
	return &Meter{store: database, now: now}
}

type count struct {
	counter Counter
	label   string
	value   int
}

func (m *Meter) add(counts ...count) store.Change {
	day := m.today()
	return func(ctx context.Context, q *db.Queries) error {
		for _, c := range counts {
			if err := q.Count(ctx, db.CountParams{Day: day, Name: c.counter.Name, Label: c.label, Value: int64(c.value)}); err != nil {
				return err
			}
		}
		return nil
	}
}

// Turn counts a finished turn, with the model calls that have waited for one.
func (m *Meter) Turn(stopReason string) []store.Change {
	changes := []store.Change{m.add(count{Turns, stopReason, 1})}
	for _, call := range m.take() {
		changes = append(changes, call.change)
	}
	return changes
}

// Call counts a finished tool call.
func (m *Meter) Call(record tool.Record) store.Change {
	name := record.Name
	if record.Risk == "" {
		name = "other" // A model can invent any number of names.
	}
	return m.add(
		count{ToolCalls, name, 1},
		count{ToolResults, string(record.Result.Status), 1},
		count{GateVerdicts, string(record.Decision), 1},
	)
}

func (m *Meter) today() string { return m.now().Format(time.DateOnly) }
