package export_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"joey/internal/llm"
	"joey/internal/proptest"
	"joey/internal/store/db"
	"joey/internal/tool"
)

// live stores conversations as the daemon does, taking turns, and may leave any at any point of a turn.
func live(r *rapid.T, h *home) {
	text := func() string {
		return rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"", `"\`, "\x00", "a\xFFb", "<\u2028>", "007", `{"a":1e400}`})).Draw(r, "text")
	}
	ok(h.t, h.Store.Write(h.t.Context(), func(ctx context.Context, q *db.Queries) (err error) {
		for n := range rapid.IntRange(0, 8).Draw(r, "turns") {
			id, at := fmt.Sprint("c", rapid.IntRange(0, 2).Draw(r, "conversation")), rapid.Int64Range(1, 1<<40).Draw(r, "at")
			turn := fmt.Sprint("t", n)
			open := db.OpenTurnParams{ID: turn, SessionID: id, Source: "api", Prompt: text(), CreatedAt: at}
			waiting, _ := q.ListOpenTurns(ctx)
			err = errors.Join(err, q.TouchSession(ctx, db.TouchSessionParams{ID: id, Title: text(), Now: at}), q.OpenTurn(ctx, open))
			if slices.ContainsFunc(waiting, func(t db.OpenTurn) bool { return t.SessionID == id }) {
				continue
			}
			steps := []func() error{func() error { return q.StartTurn(ctx, turn) }}
			say := func(m *llm.Message) {
				steps = append(steps, func() error {
					return q.AddMessage(ctx, db.AddMessageParams{SessionID: id, TurnID: turn, CreatedAt: at, Body: string(tool.JSON(m))})
				})
			}
			say(&llm.Message{Role: llm.User, Text: text()})
			asking := &llm.Message{Role: llm.Assistant, Reasoning: text(), Opaque: tool.JSON(map[string]any{"z": text(), "a": at << 22})}
			for i := range rapid.IntRange(0, 3).Draw(r, "calls") {
				asking.Calls = append(asking.Calls, llm.Call{ID: fmt.Sprint(turn, "k", i), Name: text(), Arguments: text()})
			}
			say(asking)
			for _, call := range asking.Calls {
				intent := db.PutCallParams{ID: call.ID, SessionID: id, Tool: call.Name, Decision: "waiting", CreatedAt: at, Input: string(tool.JSON(text()))}
				done := intent
				done.Status, done.Result = "ok", string(tool.JSON(tool.Result{Status: tool.OK, Data: tool.JSON([]string{text()})}))
				steps = append(steps, func() error { return q.PutCall(ctx, intent) }, func() error { return q.PutCall(ctx, done) })
				say(call.Answer("", text()))
			}
			steps = append(steps, func() error { return q.CloseTurn(ctx, turn) })
			for _, step := range steps[:min(rapid.IntRange(2, 30).Draw(r, "steps"), len(steps))] {
				err = errors.Join(err, step())
			}
			_, added := q.AddMemory(ctx, db.AddMemoryParams{ID: turn, Text: "A " + text(), At: at - 1<<39, Day: "2026-01-01", StoredAt: at, Source: "api", Outside: text()})
			err = errors.Join(err, added)
		}
		return err
	}))
}

func TestWhateverIsStoredMakesTheRoundTrip(t *testing.T) {
	t.Parallel()
	from, to := newHome(t), newHome(t)
	proptest.Check(t, func(r *rapid.T) {
		for _, h := range []*home{from, to} {
			h.exec("DELETE FROM sessions; DELETE FROM calls; DELETE FROM memories")
		}
		live(r, from)
		first := from.export()
		if _, err := to.try(first); err != nil {
			r.Fatalf("%v\n%s", err, first)
		}
		if again := to.take(first); len(again.Added) > 0 {
			r.Fatalf("a second import added %v", again.Added)
		}
		if second := to.export(); second != first {
			r.Fatalf("first:\n%s\nsecond:\n%s", first, second)
		}
		if open := to.rows("SELECT id FROM open_turns UNION SELECT id FROM calls WHERE status = ''"); open != nil {
			r.Fatalf("%v would be taken up at the next start", open)
		}
	})
}
