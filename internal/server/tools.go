package server

import (
	"context"
	"encoding/json"

	"github.com/danielgtaylor/huma/v2"

	"joey/internal/approval"
	"joey/internal/store"
	"joey/internal/tool"
)

// Tool describes a tool.
type Tool struct {
	Name        string          `json:"name"`
	Family      string          `json:"family"`
	Title       string          `json:"title"`
	Description string          `json:"description"`
	Risk        tool.Risk       `json:"risk" enum:"safe,write,danger"`
	Available   bool            `json:"available"`
	Unavailable string          `json:"unavailable,omitempty" doc:"Why this device cannot run it"`
	Everyday    bool            `json:"everyday" doc:"First run offers to allow it"`
	InputSchema json.RawMessage `json:"input_schema"`
}

// Rule is what always happens to a tool's calls.
type Rule struct {
	Effect approval.Effect `json:"effect,omitempty" enum:"allow,ask,deny" doc:"Leave out to go by the tool's tier"`
}

type ruleInput struct {
	Name string `path:"name"`
	Body Rule
}

type runInput struct {
	Name string `path:"name"`
	// RawBody names no content type, or huma would insist on a JSON string.
	RawBody []byte
}

func (s *Server) toolRoutes() {
	route(s, "GET /api/tools", "List every tool", func(context.Context, *nothing) (list List[Tool], _ error) {
		for _, t := range s.Tools.All() {
			item := Tool{
				Name: t.Name, Family: t.Family, Title: t.Title, Description: t.Doc, Risk: t.Risk,
				Available: t.Available(), Everyday: t.Everyday, InputSchema: t.Schema(),
			}
			if !item.Available {
				item.Unavailable = t.Missing().Error()
			}
			list.Items = append(list.Items, item)
		}
		return list, nil
	})

	// The registry validates the arguments, and a tool without any needs no body.
	route(s, "POST /api/tools/{name}", "Run a tool through the gate, and wait for its result", s.runTool,
		takes("application/json", &huma.Schema{Type: huma.TypeObject, AdditionalProperties: true}))

	command(s, "PUT /api/tools/{name}/rule", "Always allow, ask or deny a tool", func(ctx context.Context, in *ruleInput) error {
		t, err := s.Tools.Find(in.Name)
		if err != nil {
			return err
		}
		return s.Gate.SetRule(ctx, t, in.Body.Effect)
	})
	route(s, "GET /api/audit", "List every tool call, newest first", func(ctx context.Context, in *Paged) (List[tool.Record], error) {
		items, next, err := s.Audit.List(ctx, in.Cursor, in.Limit)
		return List[tool.Record]{items, next}, err
	})
}

// runTool withdraws the card, or stops the call, if the client leaves.
func (s *Server) runTool(ctx context.Context, in *runInput) (*tool.Result, error) {
	if _, err := s.Tools.Find(in.Name); err != nil {
		return nil, err
	}
	defer s.Working()()
	ctx, cancel := s.untilClosing(ctx)
	defer cancel()
	caller := tool.Caller{Source: source(ctx), Journal: s.Audit}
	return s.Tools.Run(ctx, caller, []tool.Request{{ID: store.NewID(), Name: in.Name, Arguments: in.RawBody}})[0].Result, nil
}
