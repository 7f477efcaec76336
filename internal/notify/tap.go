package notify

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"joey/internal/fault"
	"joey/internal/store"
	"joey/internal/store/db"
	"joey/internal/tool"
)

type cardAnswer struct {
	Card     string        `json:"card"`
	Decision tool.Decision `json:"decision"`
}

// Tap does what a token stands for. It returns a route if the page is to be opened there.
// The first tap on a notification uses up all of its tokens.
func (c *Centre) Tap(ctx context.Context, token string) (route string, err error) {
	id, _, _ := strings.Cut(token, ".")
	var tapped action
	err = c.options.Store.WriteSynced(ctx, func(ctx context.Context, q *db.Queries) error {
		stored, err := q.TakeTap(ctx, db.TakeTapParams{Hash: hash(token), ExpiresAt: time.Now().UnixMilli()})
		if err != nil {
			return err
		}
		return json.Unmarshal([]byte(stored), &tapped)
	}, forgetTaps(id))
	switch {
	case errors.Is(err, sql.ErrNoRows):
		c.clearIfSpent(ctx, id)
		return "", &fault.Error{
			Kind:    fault.NotFound,
			Code:    "tap_spent",
			Message: "That notification has been answered already, or is too old.",
			Fix:     "Open Joey to see what waits.",
		}
	case err != nil:
		return "", err
	case tapped.Answer != nil:
		_, err := c.options.Gate.Answer(ctx, tapped.Answer.Card, tapped.Answer.Decision)
		return "", err
	case tapped.Call != nil:
		return "", c.run(ctx, id, tapped.Call)
	}
	return tapped.Route, nil
}

// clearIfSpent takes away a notification none of whose buttons works any more.
func (c *Centre) clearIfSpent(ctx context.Context, id string) {
	if live, err := c.options.Store.Read.ListTapped(ctx, id); err == nil && len(live) == 0 && strings.HasPrefix(id, "joey-") {
		complain(ctx, c.options.Phone.RemoveNote(ctx, id))
	}
}

// run takes a button's call through the gate, and says in the notification's place how it ended.
func (c *Centre) run(ctx context.Context, id string, call *toolCall) error {
	complain(ctx, c.options.Phone.RemoveNote(ctx, id))
	caller := tool.Caller{Source: "notification", Outside: call.Outside, Tapped: call.Shown, Journal: c.options.Journal}
	record := c.options.Tools.Run(ctx, caller, []tool.Request{{ID: store.NewID(), Name: call.Tool, Arguments: call.Arguments}})[0]
	outcome := map[tool.Status]string{
		tool.OK: "Done", tool.Failed: "Failed", tool.Denied: "Not run", tool.Unsupported: "Not available", tool.Unknown: "Outcome unknown",
	}[record.Result.Status]
	n := note{id: id, title: outcome + ": " + call.Label, channel: Agent, route: "settings/audit"}
	if record.Result.Status != tool.Denied {
		n.text = record.Result.Error
	}
	return c.post(context.WithoutCancel(ctx), n)
}
