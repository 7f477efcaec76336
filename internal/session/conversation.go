package session

import (
	"context"
	"encoding/json"
	"slices"
	"sync"
	"time"

	"joey/internal/llm"
	"joey/internal/store"
	"joey/internal/store/db"
	"joey/internal/tool"
)

// conversation is one conversation's state in memory. Its methods need mu held, unless they say otherwise.
type conversation struct {
	*Options
	id string
	// users is guarded by the service's lock.
	users int

	mu sync.Mutex
	// turns are the open turns; the first one runs.
	turns []*turn
	// pending changes go with the next commit, and stay if it fails, so that a full disk loses nothing.
	pending []store.Change
	// unsaved turns have ended, but their end is still pending.
	unsaved []*turn
	loaded  bool
	deleted bool
	// history is what no summary covers.
	history []*llm.Message
	// preamble is the summary as messages.
	preamble []*llm.Message
	measured measure
	state    state
	outside  string
	offered  []string
	// private names the kinds of personal data in the history.
	private []string
}

func (c *conversation) load(ctx context.Context) error {
	if c.loaded {
		return nil
	}
	history, err := c.messagesAfter(ctx, c.state.SummarisedTo)
	if err != nil {
		return err
	}
	for _, message := range history {
		c.notePrivate(message)
	}
	c.history, c.loaded = history, true
	return nil
}

func (c *conversation) messagesAfter(ctx context.Context, id int64) ([]*llm.Message, error) {
	bodies, err := c.Store.Read.History(ctx, db.HistoryParams{SessionID: c.id, ID: id})
	messages := make([]*llm.Message, len(bodies))
	for i, body := range bodies {
		if err := json.Unmarshal([]byte(body), &messages[i]); err != nil {
			return nil, err
		}
	}
	return messages, err
}

// commit stores what is pending together with extra, which is dropped if that fails.
func (c *conversation) commit(ctx context.Context, level tool.Durability, extra ...store.Change) error {
	if len(c.pending)+len(extra) == 0 {
		return nil
	}
	write := c.Store.Write
	if level == tool.Synced {
		write = c.Store.WriteSynced
	}
	if err := write(ctx, slices.Concat(c.pending, extra)...); err != nil {
		return err
	}
	c.pending, c.unsaved = nil, nil
	return nil
}

// stored returns the change that adds a message to the stored history.
func (c *conversation) stored(turnID string, message *llm.Message) store.Change {
	row := db.AddMessageParams{SessionID: c.id, TurnID: turnID, CreatedAt: time.Now().UnixMilli(), Body: string(tool.JSON(message))}
	return func(ctx context.Context, q *db.Queries) error { return q.AddMessage(ctx, row) }
}

func (c *conversation) append(turnID string, message *llm.Message) {
	c.history, c.pending = append(c.history, message), append(c.pending, c.stored(turnID, message))
	c.notePrivate(message)
}

// mark records that the conversation holds outside text. Nothing takes the mark off.
func (c *conversation) mark(outside string) []store.Change {
	if outside == "" {
		return nil
	}
	if c.outside == "" {
		c.outside = outside
	}
	return []store.Change{func(ctx context.Context, q *db.Queries) error {
		return q.MarkSession(ctx, db.MarkSessionParams{ID: c.id, Outside: outside})
	}}
}

// Record implements tool.Journal, and takes the lock itself. A record commits with the
// messages before it, so that a stored intent always has the call that it belongs to.
func (c *conversation) Record(ctx context.Context, record tool.Record, level tool.Durability) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.pending = append(c.pending, c.Audit.Changes(record)...)
	if record.Result != nil {
		c.pending = append(c.pending, c.mark(record.Result.Outside)...)
	}
	if level == tool.Deferred {
		return nil
	}
	return c.commit(ctx, level)
}

// pageText is a call's result as the model gets it.
func pageText(record tool.Record, limit int) (text string, cut bool) {
	if paged, ok := record.Output.(tool.Paged); ok {
		return paged.PageText(limit), false
	}
	return record.Page(0, limit)
}

// LargestPage is the most bytes of one result that a model is given at a time.
const LargestPage = 12 << 10

// share is the bytes for the next of a step's results, which have two pages between them,
// so that one greedy step cannot fill the model's context.
func share(window, used, resultsLeft int) int {
	const least = 256
	page := min(window*llm.BytesPerToken/8, LargestPage)
	return min(max((2*page-used)/resultsLeft, least), page)
}
