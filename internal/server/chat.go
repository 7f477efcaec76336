package server

import (
	"context"
	"net/http"
	"strconv"
	"strings"

	"joey/internal/event"
	"joey/internal/llm"
	"joey/internal/session"
)

const eventStream = "text/event-stream"

// ChatRequest is a message to the agent.
type ChatRequest struct {
	Message     string           `json:"message" doc:"Up to 1 MiB"`
	SessionID   string           `json:"session_id,omitempty" doc:"Leave out to start a conversation"`
	Mode        string           `json:"mode,omitempty" enum:"act,plan" doc:"plan ends the turn with a plan, and runs nothing"`
	Sampling    llm.Sampling     `json:"sampling,omitzero" required:"false" doc:"For this message alone"`
	Settings    *session.Choices `json:"settings,omitempty" doc:"The conversation's, from this message on"`
	Attachments []string         `json:"attachments,omitempty" doc:"Up to 10 paths in the workspace, as POST /api/uploads returns them"`
	Replace     string           `json:"replace,omitempty" doc:"A turn to drop, with all after it. With an empty message, its own is sent again"`
	Key         string           `json:"key,omitempty" pattern:"^[A-Za-z0-9-]{16,64}$" doc:"A random value that makes a retry safe: the same key again is refused as already_sent. A conversation that the message starts has it as its ID"`
	Piped       string           `json:"piped,omitempty" doc:"Text from elsewhere to add to the message. It marks the conversation as holding outside text"`
	ShareID     string           `json:"share_id,omitempty" doc:"An inbox item to add to the message in the same way. It then leaves the inbox"`
}

type transcriptInput struct {
	ByID
	Paged
}

type stopInput struct {
	ByID
	TurnID string `query:"turn_id" doc:"Stop only this turn. If it is still queued, its message is taken back"`
}

func (s *Server) chatRoutes() {
	raw(s, "POST /api/chat", "Send a message and stream its turn, which goes on if the client leaves", eventStream, s.chat)
	raw(s, "GET /api/events", "Stream everything live; Last-Event-ID resumes", eventStream, s.events)
	route(s, "GET /api/sessions/{id}/messages", "Read a conversation, going back from its end",
		func(ctx context.Context, in *transcriptInput) (*session.Transcript, error) {
			return s.Sessions.Transcript(ctx, in.ID, in.Cursor, in.Limit)
		})
	command(s, "POST /api/sessions/{id}/stop", "Stop the running turn and its processes", func(ctx context.Context, in *stopInput) error {
		return s.Sessions.Stop(ctx, in.ID, in.TurnID)
	})
}

func (s *Server) chat(ctx context.Context, in *withBody[ChatRequest]) (http.HandlerFunc, error) {
	if err := cleanSettings(in.Body.Settings); err != nil {
		return nil, err
	}
	prompt := session.Prompt{
		SessionID: in.Body.SessionID, Text: in.Body.Message, Source: source(ctx), Key: in.Body.Key, Plan: in.Body.Mode == "plan",
		Sampling: in.Body.Sampling, Settings: in.Body.Settings, Attachments: in.Body.Attachments, Replace: in.Body.Replace,
	}
	if in.Body.Piped != "" {
		prompt.Text, prompt.Outside = prompt.Text+"\n\n"+in.Body.Piped, "piped text"
	}
	if in.Body.ShareID != "" {
		shared, err := s.Notify.Item(ctx, in.Body.ShareID)
		if err != nil {
			return nil, err
		}
		prompt.Text, prompt.Outside = strings.TrimSpace(prompt.Text+"\n\n"+shared.Text), sharedText
	}
	track, err := s.Sessions.Send(ctx, prompt)
	if err == nil && in.Body.ShareID != "" {
		_ = s.Notify.Dismiss(ctx, in.Body.ShareID) // The message is stored, and the owner can still dismiss it.
	}
	return func(w http.ResponseWriter, r *http.Request) { stream(w, r, track.Follow) }, err
}

type resumeInput struct {
	LastEventID string `header:"Last-Event-ID"`
}

func (s *Server) events(ctx context.Context, in *resumeInput) (http.HandlerFunc, error) {
	after := s.Events.Last()
	if in.LastEventID != "" {
		after, _ = strconv.ParseInt(in.LastEventID, 10, 64) // What is not a number is answered with a reset.
	}
	return func(w http.ResponseWriter, r *http.Request) {
		// A page follows the events only while it is in view.
		if deviceOf(ctx).Paired {
			defer s.Notify.Watch()()
		}
		stream(w, r, func(ctx context.Context, send func([]event.Event)) {
			ctx, cancel := s.untilClosing(ctx)
			defer cancel()
			s.Events.Follow(ctx, after, send)
		})
	}, nil
}
