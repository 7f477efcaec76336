package server

import (
	"context"

	"joey/internal/approval"
	"joey/internal/tool"
)

// Answer is the owner's word on a card.
type Answer struct {
	Decision tool.Decision `json:"decision" enum:"allow_once,allow_session,allow_always,deny,deny_always"`
}

// Reply is the owner's answer to a question.
type Reply struct {
	Answer string `json:"answer" minLength:"1" maxLength:"20000"`
}

// Created names a new thing.
type Created struct {
	ID string `json:"id"`
}

func (s *Server) approvalRoutes() {
	route(s, "GET /api/approvals", "List the cards that wait", func(context.Context, *nothing) (List[approval.OpenCard], error) {
		return List[approval.OpenCard]{Items: s.Gate.Cards()}, nil
	})
	route(s, "POST /api/approvals/{id}", "Answer a card; the reply has the decision that counted",
		func(ctx context.Context, in *idAndBody[Answer]) (Answer, error) {
			decision, err := s.Gate.Answer(ctx, in.ID, in.Body.Decision)
			return Answer{decision}, err
		})
	route(s, "GET /api/questions", "List the agent's questions that wait", func(context.Context, *nothing) (List[approval.OpenQuestion], error) {
		return List[approval.OpenQuestion]{Items: s.Gate.Questions()}, nil
	})
	command(s, "POST /api/questions/{id}", "Answer a question", func(_ context.Context, in *idAndBody[Reply]) error {
		return s.Gate.Reply(in.ID, in.Body.Answer)
	})

	route(s, "GET /api/grants", "List lasting permissions and rules", func(ctx context.Context, _ *nothing) (List[approval.Grant], error) {
		grants, err := s.Gate.Grants(ctx, s.title)
		return List[approval.Grant]{Items: grants}, err
	})
	route(s, "GET /api/grants/off", "List the imported allows that are still switched off", func(ctx context.Context, _ *nothing) (List[approval.Grant], error) {
		grants, err := s.Gate.SwitchedOff(ctx, s.title)
		return List[approval.Grant]{Items: grants}, err
	})
	command(s, "POST /api/grants/{id}/on", "Switch an imported allow on", func(ctx context.Context, in *ByID) error {
		return s.Gate.SwitchOn(ctx, in.ID, s.Tools.Find)
	})
	route(s, "POST /api/grants", "Add a grant", func(ctx context.Context, in *withBody[approval.Terms]) (Created, error) {
		t, err := s.Tools.Find(in.Body.Tool)
		if err != nil {
			return Created{}, err
		}
		id, err := s.Gate.Grant(ctx, t, in.Body)
		return Created{id}, err
	})
	command(s, "PUT /api/grants/{id}/limits", "Replace an allow's expiry and daily count", func(ctx context.Context, in *idAndBody[approval.Limits]) error {
		return s.Gate.Limit(ctx, in.ID, in.Body)
	})
	command(s, "DELETE /api/grants/{id}", "Revoke a grant", func(ctx context.Context, in *ByID) error {
		return s.Gate.Revoke(ctx, in.ID)
	})
}

func (s *Server) title(name string) string {
	if t := s.Tools.Get(name); t != nil {
		return t.Title
	}
	return name
}
