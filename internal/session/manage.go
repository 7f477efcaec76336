package session

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"joey/internal/llm"
	"joey/internal/store/db"
	"joey/internal/tool"
)

// Edit changes a conversation. What is nil stays as it is.
type Edit struct {
	Title    *string  `json:"title,omitempty" minLength:"1" maxLength:"200"`
	Pinned   *bool    `json:"pinned,omitempty"`
	Settings *Choices `json:"settings,omitempty" doc:"Replaces all of them"`
}

func nullable(text string) sql.NullString { return sql.NullString{String: text, Valid: text != ""} }

// Change renames, pins or sets up a conversation.
func (s *Service) Change(ctx context.Context, id string, edit Edit) error {
	return s.with(ctx, id, func(c *conversation) error {
		labels, next := db.LabelSessionParams{}, c.state
		if edit.Title != nil {
			labels.Title = nullable(strings.Join(strings.Fields(*edit.Title), " "))
		}
		if labels.Pinned.Valid = edit.Pinned != nil; labels.Pinned.Valid && *edit.Pinned {
			labels.Pinned.Int64 = 1
		}
		if edit.Settings != nil {
			next.Settings = *edit.Settings
		}
		if next.Settings.Model != (llm.Endpoint{}) {
			next.HeldModel = llm.Endpoint{}
		}
		return c.label(ctx, labels, next)
	})
}

func (c *conversation) label(ctx context.Context, labels db.LabelSessionParams, next state) error {
	labels.ID = c.id
	err := c.commitState(ctx, next, func(ctx context.Context, q *db.Queries) error { return q.LabelSession(ctx, labels) })
	if err == nil {
		c.Events.Publish(ctx, Changed{ID: c.id})
	}
	return err
}

// ModelOf is the model that the owner has chosen for a conversation, if any.
func (s *Service) ModelOf(ctx context.Context, id string) (model llm.Endpoint) {
	_ = s.with(ctx, id, func(c *conversation) error { // A script's call has no conversation.
		model = c.state.Settings.Model
		return nil
	})
	return model
}

// Delete removes a conversation with its messages, its grants, its part of the daily log and the data of its results.
// The audit log keeps what was called and how it ended, and the bill what it cost.
func (s *Service) Delete(ctx context.Context, id string) error {
	return s.with(ctx, id, func(c *conversation) error {
		if len(c.turns) > 0 {
			return errBusy
		}
		if err := c.commit(ctx, tool.Written, func(ctx context.Context, q *db.Queries) error {
			return errors.Join(q.DeleteSession(ctx, id), q.DeleteSessionGrants(ctx, id), q.ForgetResults(ctx, id), q.DeleteSessionLog(ctx, id))
		}); err != nil {
			return err
		}
		c.history, c.state, c.deleted = nil, state{}, true
		c.Events.Publish(ctx, Changed{ID: id, Deleted: true})
		return nil
	})
}

// Markdown writes a whole conversation, summarised messages included.
func (s *Service) Markdown(ctx context.Context, id string, out io.Writer) error {
	var pages [][]Message
	var heading string
	for cursor, more := "", true; more; more = cursor != "" {
		page, err := s.Transcript(ctx, id, cursor, 1000)
		if err != nil {
			return err
		}
		pages, heading, cursor = append(pages, page.Items), page.Session.Title, page.Next
	}
	var text strings.Builder
	fmt.Fprintf(&text, "# %s\n", heading)
	zone, agent, last := s.options.Now().Location(), s.options.Config().Identity.Name, llm.Role("")
	for _, page := range slices.Backward(pages) {
		for _, message := range page {
			if message.Role == llm.User {
				fmt.Fprintf(&text, "\n## You, %s\n", message.CreatedAt.In(zone).Format("2006-01-02 15:04"))
			} else if last == llm.User {
				fmt.Fprintf(&text, "\n## %s\n", agent)
			}
			last = message.Role
			message.writeTo(&text)
		}
	}
	_, err := io.WriteString(out, text.String())
	return err
}

func (m Message) writeTo(text *strings.Builder) {
	if m.Text != "" {
		fmt.Fprintf(text, "\n%s\n", m.Text)
	}
	aside := func(words string) { fmt.Fprintf(text, "\n> %s\n", strings.ReplaceAll(words, "\n", "\n> ")) }
	for _, path := range m.Attachments {
		aside("Attached: " + path)
	}
	if m.Call != nil && m.Call.Result != nil {
		aside(fmt.Sprintf("%s: %s", m.Call.Summary, m.Call.Result.Status))
	}
	if m.Notice != nil {
		aside(m.Notice.Message)
	}
}
