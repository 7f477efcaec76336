package server

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"strconv"
	"time"

	"joey/internal/config"
	"joey/internal/fault"
	"joey/internal/llm"
	"joey/internal/session"
)

type sessionsInput struct {
	Paged
	Pinned bool `query:"pinned" doc:"Only the pinned ones, all in one page"`
}

type searchInput struct {
	Paged
	Query string `query:"q" required:"true" maxLength:"500"`
}

// Hit is a message that a search has found.
type Hit struct {
	SessionID string    `json:"session_id"`
	Title     string    `json:"title"`
	TurnID    string    `json:"turn_id"`
	MessageID string    `json:"message_id"`
	Role      string    `json:"role" enum:"user,assistant"`
	CreatedAt time.Time `json:"created_at"`
	Snippet   string    `json:"snippet"`
	Marks     [][2]int  `json:"marks,omitempty" doc:"Where the matches start and end in the snippet, in UTF-16 units"`
}

// ByPlan names a conversation's plan.
type ByPlan struct {
	ByID
	PlanID string `path:"plan"`
}

// PlanEdit is the owner's version of a plan.
type PlanEdit struct {
	Steps string       `json:"steps" maxLength:"100000"`
	Calls []EditedCall `json:"calls"`
}

// EditedCall is one call of it.
type EditedCall struct {
	Name  string          `json:"name"`
	Input json.RawMessage `json:"input"`
}

type planEditInput struct {
	ByPlan
	Body PlanEdit
}

func (s *Server) sessionRoutes() {
	route(s, "GET /api/sessions", "List conversations, latest first", func(ctx context.Context, in *sessionsInput) (List[session.Session], error) {
		items, next, err := s.Sessions.List(ctx, in.Cursor, in.Limit, in.Pinned)
		return List[session.Session]{items, next}, err
	})
	command(s, "PATCH /api/sessions/{id}", "Rename or pin a conversation, or set its model and sampling", func(ctx context.Context, in *idAndBody[session.Edit]) error {
		if err := cleanSettings(in.Body.Settings); err != nil {
			return err
		}
		return s.Sessions.Change(ctx, in.ID, in.Body)
	})
	command(s, "DELETE /api/sessions/{id}", "Delete a conversation", func(ctx context.Context, in *ByID) error {
		defer s.Working()() // The tidying that follows work sweeps its words out of the index.
		return s.Sessions.Delete(ctx, in.ID)
	})
	raw(s, "GET /api/sessions/{id}/markdown", "Download a conversation as Markdown", "text/markdown", func(ctx context.Context, in *ByID) (http.HandlerFunc, error) {
		var text bytes.Buffer
		return func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/markdown; charset=utf-8")
			w.Header().Set("Content-Disposition", "attachment")
			_, _ = text.WriteTo(w)
		}, s.Sessions.Markdown(ctx, in.ID, &text)
	})
	route(s, "GET /api/search", "Search all conversations, newest first", func(ctx context.Context, in *searchInput) (List[Hit], error) {
		hits, next, err := s.Store.SearchMessages(ctx, in.Query, in.Cursor, in.Limit)
		found := List[Hit]{Items: make([]Hit, len(hits)), Next: next}
		for i, hit := range hits {
			found.Items[i] = Hit{hit.SessionID, hit.Title, hit.TurnID, strconv.FormatInt(hit.MessageID, 10), hit.Role, hit.CreatedAt, hit.Snippet, hit.Marks}
		}
		return found, err
	})

	raw(s, "POST /api/sessions/{id}/plans/{plan}/approve", "Run a plan's calls, and stream that turn", eventStream, func(ctx context.Context, in *ByPlan) (http.HandlerFunc, error) {
		track, err := s.Sessions.ApprovePlan(ctx, in.ID, in.PlanID, source(ctx))
		return func(w http.ResponseWriter, r *http.Request) { stream(w, r, track.Follow) }, err
	})
	route(s, "PUT /api/sessions/{id}/plans/{plan}", "Edit a plan, which gives it a new ID", func(ctx context.Context, in *planEditInput) (*session.Plan, error) {
		calls := make([]llm.Call, len(in.Body.Calls))
		for i, call := range in.Body.Calls {
			calls[i] = llm.Call{Name: call.Name, Arguments: string(call.Input)}
		}
		return s.Sessions.EditPlan(ctx, in.ID, in.PlanID, in.Body.Steps, calls)
	})
	command(s, "DELETE /api/sessions/{id}/plans/{plan}", "Discard a plan", func(ctx context.Context, in *ByPlan) error {
		return s.Sessions.DropPlan(ctx, in.ID, in.PlanID)
	})
}

// cleanSettings refuses a key, which a conversation would keep in the clear.
func cleanSettings(settings *session.Choices) error {
	if settings == nil {
		return nil
	}
	if settings.Model.APIKey != "" {
		return &fault.Error{
			Kind:    fault.Invalid,
			Code:    "session_key",
			Message: "A conversation's model cannot have a key of its own.",
			Fix:     "Save the key in Settings > Model, with a fallback or a route, and leave it out here.",
		}
	}
	if err := config.NormaliseEndpoint("settings.model", &settings.Model); err != nil || (settings.Model.Provider == "") == (settings.Model.Model == "") {
		return err
	}
	return &fault.Error{
		Kind:    fault.Invalid,
		Code:    "session_model",
		Message: "A conversation's model needs both a provider and a model.",
		Fix:     "Give both, or neither for the usual one.",
	}
}
