package export

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strings"
	"time"

	"joey/internal/config"
	"joey/internal/llm"
	"joey/internal/secret"
	"joey/internal/tool"
)

func conversationParts() []*part {
	return []*part{{
		name: "conversations", item: reflect.TypeFor[conversation](), table: "sessions", key: []string{"id"}, order: "id",
		from: `(SELECT sessions.*, iif(state ->> 'held_model' IS NULL, state, json_set(state, '$.settings.model', state -> 'held_model')) AS state
			FROM sessions LEFT JOIN session_states ON session_id = id)`,
		prepare: holdModels,
		insert: []string{
			`INSERT INTO main.sessions (id, title, outside, offered, pinned, created_at, updated_at)
			SELECT id, title, outside, offered, pinned, created_at, updated_at FROM batch`,
			`INSERT INTO main.session_states (session_id, state) SELECT id, state FROM batch WHERE state != '{}'`,
		},
	}, {
		name: "calls", item: reflect.TypeFor[call](), table: "calls", key: []string{"id"}, order: "position",
		more: unfinishedCalls,
		flaws: []flaw{{
			"EXISTS (SELECT 1 FROM main.calls AS here WHERE here.id = item.id AND here.session_id != item.session_id)",
			"its id is that of a call in another conversation here",
		}},
		// Deleting a conversation empties its results, so one that comes back brings them again. The rest of a record stays as it is here.
		skip: `item.session_id NOT IN (SELECT id FROM staged.conversations)
			AND (item.id IN (SELECT id FROM main.calls) OR item.session_id IN (SELECT id FROM main.sessions))`,
		// They go before the calls that are here, or an old success would settle a newer call whose outcome is unknown.
		base: "SELECT coalesce((SELECT min(position) FROM main.calls) - (SELECT max(place) FROM staged.calls) - 1, 0)",
		insert: []string{
			`INSERT INTO main.calls (position, id, session_id, source, tool, risk, summary, decision, status, created_at, fingerprint, input, result)
			SELECT :base + place, id, session_id, source, tool, risk, summary, decision, result ->> 'status', created_at, fingerprint, input, result
			FROM batch WHERE true ON CONFLICT (id) DO UPDATE SET result = json_set(result, '$.data', excluded.result -> 'data')
			WHERE status = excluded.status AND result ->> 'data' IS NULL`,
		},
	}, {
		name: "messages", item: reflect.TypeFor[message](), table: "messages", order: "id",
		from: `(WITH summaries AS MATERIALIZED (SELECT session_id, state ->> 'summarised_to' AS last FROM session_states WHERE last > 0)
			SELECT messages.*, id <= last AS summarised FROM messages LEFT JOIN summaries USING (session_id))`,
		more:  unfinishedMessages,
		index: "session_id", prepare: checkHistories,
		flaws: []flaw{{"item.session_id NOT IN (SELECT id FROM staged.conversations)", "its conversation is not in the file"}},
		skip:  "item.session_id NOT IN (SELECT id FROM staged.conversations)",
		base:  "SELECT coalesce(max(id), 0) FROM main.messages",
		insert: []string{
			`INSERT INTO main.messages (id, session_id, turn_id, created_at, body) SELECT :base + place, session_id, turn_id, created_at, body FROM batch`,
			`INSERT INTO main.session_states (session_id, state)
			SELECT session_id, json_object('summarised_to', :base + max(place)) FROM batch WHERE summarised GROUP BY session_id
			ON CONFLICT (session_id) DO UPDATE SET state = json_patch(state, excluded.state)`,
		},
	}}
}

type conversation struct {
	ID        word   `json:"id"`
	Title     string `json:"title"`
	CreatedAt moment `json:"created_at"`
	UpdatedAt moment `json:"updated_at"`
	Pinned    bool   `json:"pinned,omitempty"`
	Outside   string `json:"outside,omitempty"`
	Offered   word   `json:"offered,omitempty"`
	State     state  `json:"state,omitzero"`
}

// state is that of package session, without a plan that waits and without the row that the summary ends at.
type state struct {
	Settings struct {
		Model    llm.Endpoint `json:"model,omitzero"`
		Sampling llm.Sampling `json:"sampling,omitzero"`
		Compact  *bool        `json:"compact,omitempty"`
	} `json:"settings,omitzero"`
	Summary string   `json:"summary,omitempty"`
	Private []string `json:"private,omitempty"`
	Todos   []struct {
		Text   string `json:"text"`
		Status word   `json:"status"`
	} `json:"todos,omitempty"`
	Undone []struct {
		Call        string `json:"call"`
		Fingerprint word   `json:"fingerprint"`
	} `json:"undone,omitempty"`
	UndoNotes []string `json:"undo_notes,omitempty"`
}

func (c *conversation) leave() { c.State.Settings.Model.APIKey = "" }

func (c *conversation) arrive() error {
	for _, todo := range c.State.Todos {
		if err := oneOf("status", todo.Status, "pending", "doing", "done"); err != nil {
			return err
		}
	}
	// Each later message here would be dated after it.
	if now := time.Now(); c.UpdatedAt.After(now.AddDate(0, 0, 1)) {
		c.UpdatedAt = moment{now}
	}
	switch model := &c.State.Settings.Model; {
	case model.APIKey != "":
		return errHoldsKey
	case strings.Contains(model.Provider+model.BaseURL, secret.Placeholder):
		return nil // It is no server that is in use here, so it is held.
	default:
		return config.NormaliseEndpoint("model", model)
	}
}

type message struct {
	Conversation word   `json:"conversation" db:"session_id"`
	Turn         word   `json:"turn" db:"turn_id"`
	CreatedAt    moment `json:"created_at"`
	// Summarised means that the conversation's summary stands for it.
	Summarised bool        `json:"summarised,omitempty"`
	Body       llm.Message `json:"body"`
}

// leave sorts the keys of a provider's own state, as arrive does, so that their order in a file is of no account.
func (m *message) leave() {
	m.Body.Opaque = sorted(m.Body.Opaque)
	for i := range m.Body.Calls {
		m.Body.Calls[i].Opaque = sorted(m.Body.Calls[i].Opaque)
	}
}

func sorted(document json.RawMessage) json.RawMessage {
	if document == nil {
		return nil
	}
	var value any
	decoder := json.NewDecoder(bytes.NewReader(document))
	decoder.UseNumber()
	_ = decoder.Decode(&value) // It has been decoded once already.
	return tool.JSON(value)
}

func (m *message) arrive() error {
	m.leave()
	body := &m.Body
	type block struct{ Length int }
	var blocks []block
	if body.Opaque != nil {
		_ = json.Unmarshal(body.Opaque, &blocks) // Not every provider's state has this form.
	}
	switch {
	case (body.Role == llm.Tool) != (body.Answers != nil):
		return errors.New(`a message has "answers" if its role is "tool", and only then`)
	case body.Role != llm.Assistant && len(body.Calls) > 0:
		return errors.New(`only a message whose role is "assistant" can have "calls"`)
	case slices.ContainsFunc(body.Images, func(image llm.Image) bool { return len(image.Data) == 0 || !isPicture(image.MediaType) }):
		return errNoPicture
	case slices.ContainsFunc(blocks, func(b block) bool { return b.Length < 0 || b.Length > mostItemBytes }):
		return errors.New(`its "opaque" is damaged`)
	}
	return oneOf("role", body.Role, llm.User, llm.Assistant, llm.Tool)
}

var errNoPicture = errors.New("a picture must have data, and be a JPEG, PNG, GIF or WebP")

func isPicture(mediaType string) bool {
	return slices.Contains([]string{"image/jpeg", "image/png", "image/gif", "image/webp"}, mediaType)
}
