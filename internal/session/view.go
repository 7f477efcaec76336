package session

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"joey/internal/event"
	"joey/internal/llm"
	"joey/internal/store"
	"joey/internal/store/db"
	"joey/internal/tool"
	"joey/internal/usage"
)

// Session is a conversation in a list.
type Session struct {
	ID        string    `json:"id"`
	Title     string    `json:"title"`
	Outside   string    `json:"outside,omitempty" doc:"The outside text that marks it"`
	Pinned    bool      `json:"pinned,omitempty"`
	Busy      bool      `json:"busy" doc:"A turn is running or queued"`
	CreatedAt time.Time `json:"created_at"`
	UpdatedAt time.Time `json:"updated_at"`
}

// List returns conversations, the most recently written to first. The pinned ones alone come in one page.
func (s *Service) List(ctx context.Context, cursor string, limit int, pinned bool) (sessions []Session, next string, err error) {
	updated, id, _ := strings.Cut(cursor, "_")
	before, err := store.Before(updated)
	if err != nil {
		return nil, "", err
	}
	open, err := s.options.Store.Read.ListOpenTurns(ctx)
	if err != nil {
		return nil, "", err
	}
	var rows []db.Session
	if pinned {
		rows, err = s.options.Store.Read.ListPinned(ctx)
	} else {
		rows, err = s.options.Store.Read.ListSessions(ctx, db.ListSessionsParams{BeforeTime: before, BeforeID: id, MaxRows: int64(limit) + 1})
		rows, next = store.Page(rows, limit, func(last db.Session) string { return fmt.Sprintf("%d_%s", last.UpdatedAt, last.ID) })
	}
	sessions = make([]Session, len(rows))
	for i, row := range rows {
		sessions[i] = describe(row, slices.ContainsFunc(open, func(t db.OpenTurn) bool { return t.SessionID == row.ID }))
	}
	return sessions, next, err
}

func describe(row db.Session, busy bool) Session {
	return Session{
		ID: row.ID, Title: row.Title, Outside: row.Outside, Pinned: row.Pinned == 1, Busy: busy,
		CreatedAt: store.Time(row.CreatedAt), UpdatedAt: store.Time(row.UpdatedAt),
	}
}

// Message is a message as the owner sees it.
type Message struct {
	ID          string       `json:"id"`
	TurnID      string       `json:"turn_id"`
	Role        llm.Role     `json:"role" enum:"user,assistant,tool"`
	Text        string       `json:"text"`
	Reasoning   string       `json:"reasoning,omitempty"`
	Attachments []string     `json:"attachments,omitempty" doc:"Paths in the workspace"`
	Recalled    []string     `json:"recalled,omitempty" doc:"The IDs of the memories that rode with it"`
	Model       string       `json:"model,omitempty" doc:"The provider/model that wrote it"`
	Detour      string       `json:"detour,omitempty" doc:"Why that was not the first of the chain"`
	Call        *tool.Record `json:"call,omitempty" doc:"On a tool message: the call and its whole result"`
	Usage       *llm.Usage   `json:"usage,omitempty"`
	Notice      *llm.Notice  `json:"notice,omitempty"`
	Queued      bool         `json:"queued,omitempty"`
	CreatedAt   time.Time    `json:"created_at"`
}

func (m Message) size() int {
	if m.Call != nil && m.Call.Result != nil {
		return len(m.Call.Input) + len(m.Call.Result.Data)
	}
	return len(m.Text) + len(m.Reasoning)
}

// Transcript is a page of a conversation. The first page also has what is going on now.
type Transcript struct {
	Session      Session           `json:"session"`
	Items        []Message         `json:"items" doc:"The newest messages, oldest first"`
	Next         string            `json:"next,omitempty" doc:"The cursor for older messages"`
	Live         []json.RawMessage `json:"live" doc:"Every event so far of the turns that are still open"`
	EventID      int64             `json:"event_id" doc:"The last event that this reply takes in"`
	Settings     Choices           `json:"settings"`
	Cost         usage.Cost        `json:"cost" doc:"Of the turns that have ended"`
	Plan         *Plan             `json:"plan,omitempty" doc:"A plan that waits for approval"`
	Todos        []Todo            `json:"todos,omitempty"`
	Summary      string            `json:"summary,omitempty" doc:"What the model is given in place of the older messages"`
	SummarisedTo string            `json:"summarised_to,omitempty" doc:"The ID of the last message that it covers"`
}

// Transcript returns a page of messages, going back from cursor.
func (s *Service) Transcript(ctx context.Context, id, cursor string, limit int) (*Transcript, error) {
	before, err := store.Before(cursor)
	if err != nil {
		return nil, err
	}
	c, err := s.acquire(ctx, id, false)
	if err != nil {
		return nil, err
	}
	defer s.release(c)
	transcript, rows, queued, err := c.snapshot(ctx, before, limit, cursor == "")
	if err != nil {
		return nil, err
	}
	rows, transcript.Next = store.Page(rows, limit, func(last db.Message) string { return strconv.FormatInt(last.ID, 10) })
	size := 0
	for i, row := range rows {
		if size > store.PageBytes {
			transcript.Next = strconv.FormatInt(rows[i-1].ID, 10)
			break
		}
		message, err := c.present(ctx, row)
		if err != nil {
			return nil, err
		}
		transcript.Items, size = append(transcript.Items, message), size+message.size()
	}
	slices.Reverse(transcript.Items)
	transcript.Items = append(transcript.Items, queued...)
	return transcript, nil
}

// snapshot takes the lock, so that no turn can start or end between the rows and the events.
func (c *conversation) snapshot(ctx context.Context, before int64, limit int, newest bool) (*Transcript, []db.Message, []Message, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.unsaved) > 0 {
		_ = c.commit(ctx, tool.Written) // If the disk is still full, those turns are shown as live.
	}
	var tracks []*event.Track
	var queued []Message
	if newest {
		for _, t := range slices.Concat(c.unsaved, c.turns) {
			tracks = append(tracks, t.track)
			if t.message == nil {
				queued = append(queued, Message{ID: t.id, TurnID: t.id, Role: llm.User, Text: t.prompt, Attachments: t.Attached, Queued: true, CreatedAt: t.sentAt.UTC()})
			}
		}
	}
	row, err := c.Store.Read.GetSession(ctx, c.id)
	if err != nil {
		return nil, nil, nil, err
	}
	row.Outside = c.outside
	transcript := &Transcript{Session: describe(row, len(c.turns) > 0), Items: []Message{}}
	transcript.Settings, transcript.Todos, transcript.Summary = c.state.Settings, c.state.Todos, c.state.Summary
	if c.state.Plan != nil {
		transcript.Plan = &c.state.Plan.Plan
	}
	if c.state.Summary != "" {
		transcript.SummarisedTo = strconv.FormatInt(c.state.SummarisedTo, 10)
	}
	if transcript.Cost, err = c.Meter.CostOf(ctx, c.id); err != nil {
		return nil, nil, nil, err
	}
	transcript.Live, transcript.EventID = c.Events.Snapshot(tracks)
	rows, err := c.Store.Read.ListMessages(ctx, db.ListMessagesParams{SessionID: c.id, ID: before, Limit: int64(limit) + 1})
	return transcript, rows, queued, err
}

// present needs no lock.
func (c *conversation) present(ctx context.Context, row db.Message) (Message, error) {
	var stored llm.Message
	if err := json.Unmarshal([]byte(row.Body), &stored); err != nil {
		return Message{}, err
	}
	message := Message{
		ID: strconv.FormatInt(row.ID, 10), TurnID: row.TurnID, Role: stored.Role, Text: stored.Text,
		Reasoning: stored.Reasoning, Notice: stored.Notice, Attachments: stored.Attached, Recalled: stored.Recalled,
		Detour: stored.Detour, CreatedAt: store.Time(row.CreatedAt),
	}
	if stored.Role == llm.Assistant {
		message.Model = stored.Origin
	}
	if stored.Usage != (llm.Usage{}) {
		message.Usage = &stored.Usage
	}
	if stored.Answers == nil {
		return message, nil
	}
	record, err := c.Audit.Get(ctx, c.id, stored.Answers.ID)
	message.Call, message.Text = &record, ""
	return message, err
}
