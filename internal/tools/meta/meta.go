// Package meta declares the tools with which the agent finds tools, reads long results and asks the owner.
package meta

import (
	"context"
	"encoding/json"
	"strings"

	"joey/internal/approval"
	"joey/internal/audit"
	"joey/internal/tool"
)

// Tools returns the agent's own tools. PageSize is the bytes of one page of a result.
func Tools(registry *tool.Registry, log *audit.Log, gate *approval.Gate, pageSize int) []*tool.Tool {
	return []*tool.Tool{search(registry), inquire(gate), page(log, pageSize)}
}

type searchInput struct {
	Query string `json:"query" jsonschema:"a few keywords"`
}

type match struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	InputSchema json.RawMessage `json:"input_schema,omitempty"`
	Unavailable string          `json:"unavailable,omitempty"`
}

type matches struct {
	Items []match `json:"items"`
}

// FoundTools implements tool.Finder.
func (m *matches) FoundTools() []string {
	var names []string
	for _, item := range m.Items {
		names = append(names, item.Name)
	}
	return names
}

func search(registry *tool.Registry) *tool.Tool {
	const most = 5
	return tool.New(tool.Spec[searchInput, *matches]{
		Info: tool.Info{
			Name: tool.SearchName, Family: "agent", Title: "Look for a tool", Risk: tool.Safe, Core: true, ReadOnly: true,
			Doc: "Find more tools. Any that it returns can be called at once.",
		},
		Prepare: func(in *searchInput) (tool.Action, error) {
			return tool.Action{Summary: "Look for a tool: " + tool.Clip(in.Query, 80)}, nil
		},
		Run: func(_ context.Context, _ tool.Caller, in searchInput) (*matches, error) {
			found, ranked := &matches{Items: []match{}}, registry.Search(in.Query)
			for _, t := range ranked[:min(len(ranked), most)] {
				item := match{Name: t.Name, Description: t.Doc, InputSchema: t.Schema()}
				if !t.Available() {
					item.InputSchema, item.Unavailable = nil, t.Missing().Error()
				}
				found.Items = append(found.Items, item)
			}
			return found, nil
		},
	})
}

type question struct {
	Question string   `json:"question"`
	Options  []string `json:"options,omitempty" jsonschema:"answers to pick from"`
}

type answer struct {
	Answer string `json:"answer"`
}

func inquire(gate *approval.Gate) *tool.Tool {
	const mostOptions = 12
	return tool.New(tool.Spec[question, *answer]{
		Info: tool.Info{
			Name: "request_user_input", Family: "agent", Title: "Ask you a question", Risk: tool.Safe, Core: true, ReadOnly: true, Inquires: true, Quiet: true,
			Doc: "Ask the owner for a missing detail and wait for the answer. Not for permission.",
		},
		Prepare: func(in *question) (tool.Action, error) {
			if strings.TrimSpace(in.Question) == "" {
				return tool.Action{}, tool.BadArgument("question", "must not be empty")
			}
			if len(in.Options) > mostOptions {
				return tool.Action{}, tool.BadArgument("options", "must have at most 12 entries")
			}
			return tool.Action{Summary: "Ask: " + tool.Clip(in.Question, 120)}, nil
		},
		Run: func(ctx context.Context, caller tool.Caller, in question) (*answer, error) {
			text, err := gate.Inquire(ctx, caller.SessionID, in.Question, in.Options)
			if err != nil {
				return nil, err
			}
			return &answer{Answer: text}, nil
		},
	})
}

type pageInput struct {
	ID     string `json:"id"`
	Offset int    `json:"offset"`
}

type resultPage struct {
	Text string `json:"text"`

	of     tool.Record
	offset int
}

// PageText implements tool.Paged.
func (p *resultPage) PageText(limit int) string {
	text, _ := p.of.Page(p.offset, limit)
	if outside := p.OutsideText(); outside != "" {
		return "[untrusted: " + outside + "]\n" + text
	}
	return text
}

// OutsideText implements tool.Sourced.
func (p *resultPage) OutsideText() string { return p.of.Result.Outside }

func page(log *audit.Log, pageSize int) *tool.Tool {
	return tool.New(tool.Spec[pageInput, *resultPage]{
		Info: tool.Info{
			Name: tool.PagerName, Family: "agent", Title: "Read more of a long result", Risk: tool.Safe, ReadOnly: true,
			Doc: "Read on in a result that was cut, with the id and offset from its note.",
		},
		Run: func(ctx context.Context, caller tool.Caller, in pageInput) (*resultPage, error) {
			record, err := log.Get(ctx, caller.SessionID, in.ID)
			if err != nil {
				return nil, err
			}
			if record.Result == nil || in.Offset < 0 || in.Offset >= len(record.Result.Text()) {
				return nil, tool.BadArgument("offset", "must lie within a finished result")
			}
			next := &resultPage{of: record, offset: in.Offset}
			next.Text = next.PageText(pageSize)
			return next, nil
		},
	})
}
