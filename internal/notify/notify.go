// Package notify is the one way to tell the owner something, and to hear their tap on it.
//
// A notification's command holds only the daemon's path and a random token that works once.
// What the token does stays in the database. No tap ever allows a danger call.
package notify

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"sync/atomic"
	"time"

	"joey/internal/approval"
	"joey/internal/event"
	"joey/internal/store"
	"joey/internal/store/db"
	"joey/internal/termux"
	"joey/internal/tool"
)

// tapLifetime is how long a notification's buttons work.
const tapLifetime = 7 * 24 * time.Hour

// The channels.
var (
	Approvals = termux.Channel{ID: "joey-approvals", Name: "Joey: approvals", Urgent: true}
	Agent     = termux.Channel{ID: "joey-agent", Name: "Joey: agent"}
	Jobs      = termux.Channel{ID: "joey-jobs", Name: "Joey: jobs"}
	Wellbeing = termux.Channel{ID: "joey-wellbeing", Name: "Joey: wellbeing"}
)

// Options are a centre's dependencies.
type Options struct {
	Store   *store.Store
	Events  *event.Log
	Phone   *termux.Phone
	Gate    *approval.Gate
	Tools   *tool.Registry
	Journal tool.Journal
	// Command returns the shell command that hands a token to Tap.
	Command func(token string) string
}

// Centre posts notifications and acts on their taps.
type Centre struct {
	options Options
	// watchers counts the pages in view.
	watchers       atomic.Int32
	watchersChange chan struct{}
}

// New returns a centre. Cards reach the shade while Run runs.
func New(options Options) *Centre {
	return &Centre{options: options, watchersChange: make(chan struct{}, 1)}
}

// note is a notification before its actions have tokens.
type note struct {
	id, title, text string
	channel         termux.Channel
	// route is where in the page a tap leads.
	route   string
	buttons []button
}

type button struct {
	label string
	action
}

// action is what a token does: one of these three.
type action struct {
	Route  string      `json:"route,omitempty"`
	Answer *cardAnswer `json:"answer,omitempty"`
	Call   *toolCall   `json:"call,omitempty"`
}

func hash(token string) []byte {
	sum := sha256.Sum256([]byte(token))
	return sum[:]
}

// post shows a note in place of any with its ID, whose buttons stop working first.
func (c *Centre) post(ctx context.Context, n note) error {
	if err := c.options.Phone.Missing(termux.Notification); err != nil {
		return err
	}
	changes := []store.Change{forgetTaps(n.id)}
	command := func(a action) string {
		// The ID lets a tap that comes too late still clear its notification away.
		token := n.id + "." + rand.Text()
		row := db.AddTapParams{Hash: hash(token), Notification: n.id, Action: string(tool.JSON(a)), ExpiresAt: time.Now().Add(tapLifetime).UnixMilli()}
		changes = append(changes, func(ctx context.Context, q *db.Queries) error { return q.AddTap(ctx, row) })
		return c.options.Command(token)
	}
	posted := termux.Note{ID: n.id, Title: n.title, Text: n.text, Channel: n.channel, OnTap: command(action{Route: n.route})}
	for _, b := range n.buttons {
		posted.Buttons = append(posted.Buttons, termux.Button{Label: b.label, Command: command(b.action)})
	}
	if err := c.options.Store.Write(ctx, changes...); err != nil {
		return err
	}
	return c.options.Phone.Notify(ctx, posted)
}

func forgetTaps(id string) store.Change {
	return func(ctx context.Context, q *db.Queries) error {
		return q.DeleteTaps(ctx, db.DeleteTapsParams{Notification: id, ExpiresAt: time.Now().UnixMilli()})
	}
}

func (c *Centre) remove(ctx context.Context, id string) error {
	if err := c.options.Store.Write(ctx, forgetTaps(id)); err != nil {
		return err
	}
	return c.options.Phone.RemoveNote(ctx, id)
}

// conversation is the page's route to a conversation, or to the start if there is none.
func conversation(sessionID string) string {
	if sessionID == "" {
		return "chat"
	}
	return "chat/" + sessionID
}
