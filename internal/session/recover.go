package session

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"joey/internal/agent"
	"joey/internal/fault"
	"joey/internal/llm"
	"joey/internal/store"
	"joey/internal/store/db"
	"joey/internal/tool"
)

// Recover closes the turns that an earlier daemon died in, and runs the messages that
// were still queued. The audit log must have been recovered first.
func (s *Service) Recover(ctx context.Context) error {
	rows, err := s.options.Store.Read.ListOpenTurns(ctx)
	if err != nil {
		return err
	}
	for _, row := range rows {
		if err := s.recoverTurn(ctx, row); err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) recoverTurn(ctx context.Context, row db.OpenTurn) error {
	c, err := s.acquire(ctx, row.SessionID, false)
	if err != nil {
		return err
	}
	defer s.release(c)
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.load(ctx); err != nil {
		return err
	}
	if row.Started == 0 {
		t := &turn{conversation: c, id: row.ID, source: row.Source, prompt: row.Prompt, sentAt: store.Time(row.CreatedAt)}
		if err := json.Unmarshal([]byte(cmp.Or(row.Extras, "{}")), &t.extras); err != nil {
			return err
		}
		s.enqueue(c, t, false)
		return nil
	}
	if err := c.repair(ctx, row); err != nil {
		return err
	}
	c.close(row.ID, agent.Interrupted)
	return c.commit(ctx, tool.Written)
}

// repair gives each open call its result from the audit log, and ends the turn with a notice.
func (c *conversation) repair(ctx context.Context, row db.OpenTurn) error {
	answered := 0
	for _, message := range slices.Backward(c.history) {
		if message.Role != llm.Tool {
			break
		}
		answered++
	}
	last := &llm.Message{} // A summary may have taken in the whole turn.
	if len(c.history) > 0 {
		last = c.history[len(c.history)-1-answered]
	}
	if last.Role == llm.Assistant && len(last.Calls) == 0 {
		return nil // The answer was stored, and only the closing was lost.
	}
	for _, call := range last.Calls[answered:] {
		record, err := c.Audit.Get(ctx, c.id, call.ID)
		if fault.Is(err, "no_such_call") {
			// An effect is recorded before it runs, so this call had none.
			record = tool.NewRecord(tool.Caller{Source: row.Source, SessionID: c.id}, call.Request())
			record.Decision, record.Result = tool.Withdrawn, tool.Failure(tool.ErrNotRun)
			c.pending = append(c.pending, c.Audit.Changes(record)...)
		} else if err != nil {
			return err
		}
		text, _ := pageText(record, share(c.Models.Window(ctx, c.routed()), 0, len(last.Calls)))
		c.append(row.ID, answerTo(call, last.Origin, record, text))
	}
	c.append(row.ID, &llm.Message{Role: llm.Assistant, Notice: agent.Interruption})
	return nil
}
