package session

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"strings"

	"joey/internal/fault"
	"joey/internal/llm"
	"joey/internal/store"
	"joey/internal/store/db"
	"joey/internal/tool"
)

var errBusy = &fault.Error{
	Kind:    fault.Conflict,
	Code:    "session_busy",
	Message: "The conversation is in the middle of a turn.",
	Fix:     "Stop it, or wait for it to end.",
}

// effect is a call that changed something, or may have.
type effect struct {
	Call        string `json:"call"`
	Fingerprint string `json:"fingerprint"`
}

// mostEffects bounds the note on what replaced turns did.
const mostEffects = 20

func undoneNotes(effects []effect) []string {
	if len(effects) == 0 {
		return nil
	}
	var calls []string
	for _, done := range effects {
		calls = append(calls, done.Call)
	}
	return []string{"This message replaces earlier ones. What was done for those stays done, so do not do it again unless asked to: " + strings.Join(calls, "; ")}
}

// rewind returns the change that drops a turn and all after it, and readies t and the next state to take their place.
func (t *turn) rewind(ctx context.Context, turnID string, next *state) (store.Change, error) {
	if len(t.turns) > 0 {
		return nil, errBusy
	}
	if err := t.commit(ctx, tool.Written); err != nil {
		return nil, err
	}
	id := t.conversation.id
	from, err := t.Store.Read.FirstOfTurn(ctx, db.FirstOfTurnParams{SessionID: id, TurnID: turnID})
	if errors.Is(err, sql.ErrNoRows) {
		return nil, &fault.Error{Kind: fault.NotFound, Code: "no_such_turn", Message: "This conversation has no such turn.", Fix: "Take turn_id from one of its messages."}
	} else if err != nil {
		return nil, err
	}
	dropped, err := t.messagesAfter(ctx, from-1)
	if err != nil {
		return nil, err
	}
	if t.replaces = turnID; strings.TrimSpace(t.prompt) == "" {
		t.prompt = dropped[0].Text
		t.Plan = t.Plan || strings.Contains(dropped[0].Context, planNote)
	}
	if t.Attached == nil {
		t.Attached, t.Images = dropped[0].Attached, dropped[0].Images
	}
	if from <= next.SummarisedTo {
		next.Summary, next.SummarisedTo = "", 0
	}
	effects, err := t.effectsOf(ctx, dropped)
	effects = slices.Concat(t.state.Undone, effects)
	next.Undone, next.Todos = effects[max(len(effects)-mostEffects, 0):], nil
	t.undone, next.UndoNotes = next.Undone, withUndoNotes(undoNotesIn(dropped), next.UndoNotes...)
	return func(ctx context.Context, q *db.Queries) error {
		return q.DeleteMessagesFrom(ctx, db.DeleteMessagesFromParams{SessionID: id, ID: from})
	}, err
}

func (c *conversation) effectsOf(ctx context.Context, messages []*llm.Message) (effects []effect, _ error) {
	for _, message := range messages {
		for _, call := range message.Calls {
			if known := c.Tools.Get(call.Name); known == nil || known.ReadOnly || known.Risk == tool.Safe {
				continue
			}
			record, err := c.Audit.Get(ctx, c.id, call.ID)
			if err != nil {
				return nil, err
			}
			if result := record.Result; result != nil && (result.Status == tool.OK || result.Status == tool.Unknown) {
				effects = append(effects, effect{call.Name + " " + tool.Clip(call.Arguments, 200), record.Fingerprint})
			}
		}
	}
	return effects, nil
}
