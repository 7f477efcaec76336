package notify

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"joey/internal/fault"
	"joey/internal/store"
	"joey/internal/store/db"
	"joey/internal/tool"
)

// Kind sorts the inbox's items.
type Kind string

// The kinds.
const (
	Downtime Kind = "downtime"
	Share    Kind = "share"
)

// keptOfKind bounds the inbox. The oldest go first.
var keptOfKind = map[Kind]int64{Downtime: 3, Share: 50}

// Item is something that waits in the page until the owner dismisses it.
type Item struct {
	ID        string    `json:"id"`
	Kind      Kind      `json:"kind" enum:"downtime,share"`
	Title     string    `json:"title"`
	Text      string    `json:"text"`
	Details   Details   `json:"details"`
	CreatedAt time.Time `json:"created_at"`
}

// Details are the facts behind an item's words.
type Details struct {
	Seconds int64  `json:"seconds,omitempty" doc:"How long Joey was down"`
	AtMost  bool   `json:"at_most,omitempty" doc:"Nothing saw Joey die, so the time counts from its last sign of life"`
	Path    string `json:"path,omitempty" doc:"Where in the workspace a shared file is"`
}

// InboxChanged says that the inbox has gained or lost an item.
type InboxChanged struct{}

// EventType implements event.Body.
func (InboxChanged) EventType() string { return "inbox" }

// Keep puts an item in the inbox and returns its ID.
func (c *Centre) Keep(ctx context.Context, item Item) (string, error) {
	row := db.AddInboxItemParams{
		ID: store.NewID(), Kind: string(item.Kind), Title: item.Title, Text: item.Text,
		Details: string(tool.JSON(item.Details)), CreatedAt: time.Now().UnixMilli(),
	}
	return row.ID, c.changeInbox(ctx, func(ctx context.Context, q *db.Queries) error {
		return errors.Join(q.AddInboxItem(ctx, row), q.TrimInbox(ctx, db.TrimInboxParams{Kind: row.Kind, Offset: keptOfKind[item.Kind]}))
	})
}

// Dismiss takes an item out of the inbox, if it is there.
func (c *Centre) Dismiss(ctx context.Context, id string) error {
	return c.changeInbox(ctx, func(ctx context.Context, q *db.Queries) error { return q.DeleteInboxItem(ctx, id) })
}

func (c *Centre) changeInbox(ctx context.Context, change store.Change) error {
	err := c.options.Store.Write(ctx, change)
	if err == nil {
		c.options.Events.Publish(ctx, InboxChanged{})
	}
	return err
}

// Inbox lists the items, newest first.
func (c *Centre) Inbox(ctx context.Context) ([]Item, error) {
	rows, err := c.options.Store.Read.ListInbox(ctx)
	items := make([]Item, len(rows))
	for i, row := range rows {
		items[i] = itemFrom(row)
	}
	return items, err
}

// Item returns one item.
func (c *Centre) Item(ctx context.Context, id string) (Item, error) {
	row, err := c.options.Store.Read.GetInboxItem(ctx, id)
	if errors.Is(err, sql.ErrNoRows) {
		err = &fault.Error{Kind: fault.NotFound, Code: "no_such_item", Message: "That is no longer in the inbox.", Fix: "Share it again."}
	}
	return itemFrom(row), err
}

func itemFrom(row db.Inbox) Item {
	item := Item{ID: row.ID, Kind: Kind(row.Kind), Title: row.Title, Text: row.Text, CreatedAt: store.Time(row.CreatedAt)}
	_ = json.Unmarshal([]byte(row.Details), &item.Details) // Keep encoded them.
	return item
}

// TellDowntime tells the owner, in the page and the shade, that Joey was killed and for how long it was down.
func (c *Centre) TellDowntime(ctx context.Context, length time.Duration, exact bool) {
	span := inWords(length)
	if !exact {
		span = "up to " + span
	}
	item := Item{
		Kind: Downtime, Title: "Joey was down for " + span, Details: Details{Seconds: int64(max(length, time.Second).Seconds()), AtMost: !exact},
		Text: "It was killed, or the phone restarted. Nothing was lost or repeated. If this keeps happening, see the doctor in the Hub.",
	}
	_, err := c.Keep(ctx, item)
	complain(ctx, err)
	complain(ctx, c.post(ctx, note{id: "joey-downtime", title: item.Title, text: item.Text, channel: Agent, route: "hub/doctor"}))
}

func inWords(length time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case length < time.Minute:
		return fmt.Sprintf("%d s", max(length/time.Second, 1))
	case length < time.Hour:
		return fmt.Sprintf("%d min", length/time.Minute)
	case length < 2*day:
		return fmt.Sprintf("%d h %d min", length/time.Hour, length%time.Hour/time.Minute)
	}
	return fmt.Sprintf("%d days", length/day)
}
