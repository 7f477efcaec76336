package meta

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"joey/internal/session"
	"joey/internal/tool"
)

type todoInput struct {
	Items []session.Todo `json:"items" jsonschema:"the whole list; status is pending, doing or done"`
}

type todoCount struct {
	Open int `json:"open"`
}

// TodoTools returns the tools that keep a conversation's task list.
func TodoTools(sessions *session.Service) []*tool.Tool {
	const most, longest = 50, 500
	set := func(ctx context.Context, caller tool.Caller, items []session.Todo) (*todoCount, error) {
		if caller.SessionID == "" {
			return nil, tool.BadArgument("the task list", "belongs to a conversation, and this call has none")
		}
		if err := sessions.SetTodos(ctx, caller.SessionID, items); err != nil {
			return nil, err
		}
		return &todoCount{len(slices.DeleteFunc(slices.Clone(items), func(item session.Todo) bool { return item.Status == "done" }))}, nil
	}
	return []*tool.Tool{
		tool.New(tool.Spec[todoInput, *todoCount]{
			Info: tool.Info{
				Name: "todo_write", Family: "todo", Title: "Update the task list", Risk: tool.Safe, Quiet: true,
				Doc:      "Show the owner your steps and progress on a longer job. Call it again as each is done.",
				Keywords: []string{"~write", "checklist", "task list", "step by step", "~tasks", "~steps", "~progress", "待办", "任务", "清单", "一步步"},
			},
			Prepare: func(in *todoInput) (tool.Action, error) {
				if len(in.Items) > most || slices.ContainsFunc(in.Items, func(item session.Todo) bool {
					return strings.TrimSpace(item.Text) == "" || len(item.Text) > longest || !slices.Contains([]string{"pending", "doing", "done"}, item.Status)
				}) {
					return tool.Action{}, tool.BadArgument("items", "must be at most 50, each with a short text and a status of pending, doing or done")
				}
				return tool.Action{Summary: fmt.Sprintf("Update the task list (%d)", len(in.Items))}, nil
			},
			Run: func(ctx context.Context, caller tool.Caller, in todoInput) (*todoCount, error) {
				return set(ctx, caller, in.Items)
			},
		}),
		tool.New(tool.Spec[struct{}, *todoCount]{
			Info: tool.Info{
				Name: "todo_clear", Family: "todo", Title: "Clear the task list", Risk: tool.Safe, Quiet: true,
				Doc: "Clear the task list.", Keywords: []string{"~clear"},
			},
			Run: func(ctx context.Context, caller tool.Caller, _ struct{}) (*todoCount, error) {
				return set(ctx, caller, nil)
			},
		}),
	}
}
