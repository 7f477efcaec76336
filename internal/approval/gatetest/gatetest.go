// Package gatetest gives a test the real gate, registry and audit log, and plays the owner.
package gatetest

import (
	"context"
	"encoding/json"
	"sync/atomic"
	"testing"
	"time"

	"joey/internal/approval"
	"joey/internal/audit"
	"joey/internal/config"
	"joey/internal/event"
	"joey/internal/fault/faulttest"
	"joey/internal/secret"
	"joey/internal/store"
	"joey/internal/store/storetest"
	"joey/internal/tool"
	"joey/internal/usage"
)

// Rig is everything between a caller and its tools. It works inside and outside a synctest bubble.
type Rig struct {
	*approval.Gate
	Store    *store.Store
	Events   *event.Log
	Audit    *audit.Log
	Tools    *tool.Registry
	Redactor secret.Redactor
	// Caller makes the next calls.
	Caller tool.Caller
	// Zone is the owner's.
	Zone *time.Location

	t    testing.TB
	mode atomic.Value
}

// New returns a rig in approve mode with no tools.
func New(t testing.TB) *Rig {
	r := &Rig{t: t, Store: storetest.New(t), Events: event.NewLog(), Zone: time.UTC}
	now := func() time.Time { return time.Now().In(r.Zone) }
	r.SetMode(config.Approve)
	r.Audit = audit.New(r.Store, usage.NewMeter(r.Store, now), r.Redactor.Redact)
	r.Gate = approval.NewGate(approval.Options{
		Store: r.Store, Events: r.Events, Now: now, Deadline: context.WithDeadline,
		Config: func() config.Config {
			c := config.Config{}.WithDefaults()
			c.Permissions.Mode = r.mode.Load().(config.Mode)
			return c
		},
	})
	r.Tools = tool.NewRegistry(r.Gate, r.Redactor.Redact)
	r.Caller = tool.Caller{Source: "test", SessionID: "here", Journal: r.Audit}
	return r
}

// SetMode changes the mode.
func (r *Rig) SetMode(mode config.Mode) { r.mode.Store(mode) }

// Add registers tools.
func (r *Rig) Add(tools ...*tool.Tool) { faulttest.OK(r.t, r.Tools.Add(tools...)) }

// Request makes a request from pairs of an argument's name and value.
func Request(name string, pairs ...any) tool.Request {
	arguments := map[string]any{}
	for i := 0; i < len(pairs); i += 2 {
		arguments[pairs[i].(string)] = pairs[i+1]
	}
	return tool.Request{ID: store.NewID(), Name: name, Arguments: tool.JSON(arguments)}
}

// Step runs requests, calls owner with each card as it appears, and returns the records and the cards.
func (r *Rig) Step(ctx context.Context, owner func(approval.Card), requests ...tool.Request) (records []tool.Record, cards []approval.Card) {
	ctx, track := r.Events.Track(ctx, r.Caller.SessionID, "turn")
	go func() {
		defer track.End()
		records = r.Tools.Run(ctx, r.Caller, requests)
	}()
	track.Follow(context.WithoutCancel(ctx), func(batch []event.Event) {
		for _, published := range batch {
			var body struct {
				Type string
				approval.Card
			}
			faulttest.OK(r.t, json.Unmarshal(published.JSON, &body))
			if body.Type == body.EventType() {
				cards = append(cards, body.Card)
				owner(body.Card)
			}
		}
	})
	return records, cards
}

// Says is an owner who gives every card the same answer.
func (r *Rig) Says(decision tool.Decision) func(approval.Card) {
	return func(card approval.Card) {
		_, err := r.Answer(r.t.Context(), card.ID, decision)
		faulttest.OK(r.t, err)
	}
}

// Call runs one request, and returns its card if it raised one.
func (r *Rig) Call(answer tool.Decision, request tool.Request) (tool.Record, *approval.Card) {
	records, cards := r.Step(r.t.Context(), r.Says(answer), request)
	if len(cards) == 0 {
		return records[0], nil
	}
	return records[0], &cards[0]
}

// Do calls a tool, allowing it once if it asks.
func (r *Rig) Do(name string, pairs ...any) *tool.Result {
	record, _ := r.Call(approval.AllowOnce, Request(name, pairs...))
	return record.Result
}

// Data decodes a result that must be ok.
func Data[Out any](t testing.TB, result *tool.Result) (out Out) {
	t.Helper()
	Want(t, result, tool.OK, "")
	faulttest.OK(t, json.Unmarshal(result.Data, &out))
	return out
}

// Want stops the test unless a result has this status and code.
func Want(t testing.TB, result *tool.Result, status tool.Status, code string) {
	t.Helper()
	if result.Status != status || result.Code != code {
		t.Fatalf("got %s with the code %q, want %s %q", tool.Clip(result.Text(), 600), result.Code, status, code)
	}
}
