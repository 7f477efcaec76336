package session

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"reflect"
	"slices"

	"joey/internal/fault"
	"joey/internal/llm"
	"joey/internal/store"
	"joey/internal/store/db"
	"joey/internal/tool"
)

// Choices are the owner's settings for one conversation.
type Choices struct {
	Model    llm.Endpoint `json:"model,omitzero" required:"false" doc:"Asked before the main model. It uses the key that is stored for its server"`
	Sampling llm.Sampling `json:"sampling,omitzero" required:"false"`
	Compact  *bool        `json:"compact,omitempty" doc:"Left out, it is llm.compact"`
}

// state is what a conversation keeps besides its messages. A value of it is never changed in place.
type state struct {
	Settings Choices `json:"settings,omitzero"`
	// HeldModel came with an import. Until the owner applies, drops or replaces it, the conversation takes no message.
	HeldModel llm.Endpoint `json:"held_model,omitzero"`
	// Summary covers the messages up to the row SummarisedTo, and Private names the personal data in them.
	Summary      string      `json:"summary,omitempty"`
	SummarisedTo int64       `json:"summarised_to,omitempty"`
	Private      []string    `json:"private,omitempty"`
	Plan         *storedPlan `json:"plan,omitempty"`
	Todos        []Todo      `json:"todos,omitempty"`
	// Undone are the effects of the turns that have been replaced.
	Undone []effect `json:"undone,omitempty"`
	// UndoNotes wait for the next message.
	UndoNotes []string `json:"undo_notes,omitempty"`
}

var errModelHeld = &fault.Error{
	Kind:    fault.Conflict,
	Code:    "model_held",
	Message: "This conversation was imported with a model of its own, which is not yet in use here. Nothing was sent.",
	Fix:     "Choose a model for it, or apply or drop conversations.models in Hub > Backup.",
}

func (c *conversation) loadState(ctx context.Context) error {
	stored, err := c.Store.Read.GetState(ctx, c.id)
	if errors.Is(err, sql.ErrNoRows) {
		return nil
	} else if err != nil {
		return err
	}
	err = json.Unmarshal([]byte(stored), &c.state)
	c.private = slices.Clone(c.state.Private)
	return err
}

// commitState stores the changes and then the next state, which takes effect only if all that succeeds.
func (c *conversation) commitState(ctx context.Context, next state, changes ...store.Change) error {
	if !reflect.DeepEqual(next, c.state) {
		row := db.PutStateParams{SessionID: c.id, State: string(tool.JSON(next))}
		changes = append(changes, func(ctx context.Context, q *db.Queries) error { return q.PutState(ctx, row) })
	}
	err := c.commit(ctx, tool.Written, changes...)
	if err == nil {
		c.state = next
	}
	return err
}

// with runs use on a conversation, under its lock.
func (s *Service) with(ctx context.Context, id string, use func(*conversation) error) error {
	c, err := s.acquire(ctx, id, false)
	if err != nil {
		return err
	}
	defer s.release(c)
	c.mu.Lock()
	defer c.mu.Unlock()
	return use(c)
}

// Todo is one task of a conversation's list.
type Todo struct {
	Text   string `json:"text"`
	Status string `json:"status" enum:"pending,doing,done"`
}

// Todos is the whole list, as it now stands.
type Todos struct {
	Items []Todo `json:"items"`
}

// EventType implements event.Body.
func (Todos) EventType() string { return "todo" }

// SetTodos replaces a conversation's task list.
func (s *Service) SetTodos(ctx context.Context, id string, items []Todo) error {
	return s.with(ctx, id, func(c *conversation) error {
		next := c.state
		next.Todos = items
		err := c.commitState(ctx, next)
		if err == nil {
			c.Events.Publish(ctx, Todos{append([]Todo{}, items...)})
		}
		return err
	})
}
