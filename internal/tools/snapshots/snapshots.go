// Package snapshots declares the tools that take, show and restore snapshots of the workspace.
package snapshots

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"joey/internal/snapshot"
	"joey/internal/tool"
	"joey/internal/workspace"
)

const family = "snapshot"

// Tools returns the snapshot tools.
func Tools(history *snapshot.History) []*tool.Tool {
	return []*tool.Tool{create(history), list(history), browse(history), diff(history), restore(history), remove(history)}
}

// source implements tool.Sourced: what is read from a snapshot carries the mark that it had in the workspace.
type source struct{ outside string }

func (s *source) OutsideText() string { return s.outside }

func (s *source) shows(outside string) { s.outside = cmp.Or(s.outside, outside) }

type createInput struct {
	Name string `json:"name,omitempty" longest:"200"`
}

func create(history *snapshot.History) *tool.Tool {
	return tool.New(tool.Spec[createInput, *snapshot.Snapshot]{
		Info: tool.Info{
			Name: "snapshot_create", Family: family, Title: "Take a snapshot of the workspace", Risk: tool.Safe,
			Doc:      "Save the state of the whole workspace, to go back to later.",
			Keywords: []string{"checkpoint", "restore point", "save point", "~backup", "快照", "还原点", "~备份"},
		},
		Run: func(ctx context.Context, caller tool.Caller, in createInput) (*snapshot.Snapshot, error) {
			taken, err := history.Create(ctx, in.Name, caller.Outside)
			if err != nil {
				return nil, err
			}
			return &taken, nil
		},
	})
}

type listInput struct {
	Cursor string `json:"cursor,omitempty" jsonschema:"next of the last list"`
}

type listed struct {
	Items []snapshot.Snapshot `json:"items"`
	Next  string              `json:"next,omitempty"`

	source
}

func list(history *snapshot.History) *tool.Tool {
	const page = 30
	return tool.New(tool.Spec[listInput, *listed]{
		Info: tool.Info{
			Name: "snapshot_list", Family: family, Title: "List snapshots", Risk: tool.Safe, ReadOnly: true,
			Doc:      "List the workspace's snapshots, newest first.",
			Keywords: []string{"checkpoint", "restore point", "earlier version", "roll back", "rollback", "快照", "还原点", "历史版本", "回滚"},
		},
		Run: func(ctx context.Context, _ tool.Caller, in listInput) (*listed, error) {
			items, next, err := history.List(ctx, in.Cursor, page)
			if err != nil {
				return nil, err
			}
			out := &listed{Items: items, Next: next}
			for _, item := range items {
				out.shows(item.Outside)
			}
			return out, nil
		},
	})
}

// describe names a snapshot on a card. A name that outside text may have chosen stays out of the summary, which the model can see.
func describe(ctx context.Context, history *snapshot.History, verb, id string) (tool.Action, error) {
	found, err := history.Get(ctx, id)
	action := tool.Action{Summary: verb + " a snapshot", Subject: id, Notes: []tool.Field{{Name: "taken", Value: found.CreatedAt.Format(time.RFC3339)}}}
	if found.Name != "" {
		action.Notes = append([]tool.Field{{Name: "name", Value: found.Name}}, action.Notes...)
		if found.Outside == "" {
			action.Summary = fmt.Sprintf("%s the snapshot %q", verb, found.Name)
		}
	}
	return action, err
}

func asTyped(id string) (string, error) { return strings.TrimSpace(id), nil }

type restoreInput struct {
	ID    string   `json:"id"`
	Paths []string `json:"paths,omitempty" jsonschema:"default: the whole workspace"`

	clean []string
}

func (in *restoreInput) subject() string { return strings.Join(in.clean, "\n") }

func restore(history *snapshot.History) *tool.Tool {
	return tool.New(tool.Spec[restoreInput, *restored]{
		Info: tool.Info{
			Name: "snapshot_restore", Family: family, Title: "Restore a snapshot", Risk: tool.Danger, Notable: true,
			Doc:      "Put the workspace, or some paths, back as a snapshot has them. Files added since are removed.",
			Keywords: []string{"checkpoint", "roll back", "rollback", "revert", "~undo", "快照", "还原", "回滚", "~恢复", "~撤销"},
			Subject:  history.Clean, Like: []string{"file_write", "file_delete"},
			Within: func(paths, folder string) bool {
				return slices.ContainsFunc(strings.Split(paths, "\n"), func(path string) bool { return workspace.Overlap(path, folder) })
			},
		},
		Prepare: func(in *restoreInput) (_ tool.Action, err error) {
			in.clean, err = history.CleanAll(in.Paths)
			return tool.Action{Subject: in.subject()}, err
		},
		Resolve: func(ctx context.Context, _ tool.Caller, in *restoreInput) (tool.Action, error) {
			action, err := describe(ctx, history, "Restore", in.ID)
			if err != nil {
				return action, err
			}
			// An allow for these paths would hold for any snapshot, so there is none.
			action.Subject, action.Touches, action.AlwaysAsk = in.subject(), in.clean, true
			changes, err := history.Changes(ctx, in.ID, in.clean...)
			action.Notes = append(action.Notes, consequences(changes)...)
			return action, err
		},
		Run: func(ctx context.Context, _ tool.Caller, in restoreInput) (*restored, error) {
			outcome, err := history.RestoreKept(ctx, in.ID, in.Paths)
			if err != nil {
				return nil, err
			}
			return &restored{outcome, source{outcome.Outside}}, nil
		},
	})
}

type restored struct {
	snapshot.Restored
	source
}

// consequences say what taking back these changes would do.
func consequences(changes []snapshot.PathChange) (notes []tool.Field) {
	const most = 20
	paths := map[string][]string{}
	for _, change := range changes {
		// What git has stored is many files with names that say nothing.
		const objects = "/.git/objects/"
		if repository, _, stored := strings.Cut("/"+change.Path, objects); stored {
			change.Path = (repository + objects)[1:] + "…"
		}
		paths[change.Change] = append(paths[change.Change], change.Path)
	}
	for _, kind := range [][2]string{{"added", "removes"}, {"changed", "replaces"}, {"removed", "brings back"}} {
		some := slices.Compact(paths[kind[0]])
		if len(some) > most {
			some = append(some[:most], fmt.Sprintf("… (+%d)", len(some)-most))
		}
		if len(some) > 0 {
			notes = append(notes, tool.Field{Name: kind[1], Value: strings.Join(some, "\n")})
		}
	}
	return notes
}

type target struct {
	ID string `json:"id"`
}

func remove(history *snapshot.History) *tool.Tool {
	return tool.New(tool.Spec[target, *target]{
		Info: tool.Info{
			Name: "snapshot_delete", Family: family, Title: "Delete a snapshot", Risk: tool.Danger, Subject: asTyped,
			Doc: "Delete a snapshot for good. The workspace stays as it is.", Keywords: []string{"checkpoint", "快照", "还原点"},
		},
		Resolve: func(ctx context.Context, _ tool.Caller, in *target) (tool.Action, error) {
			return describe(ctx, history, "Delete", in.ID)
		},
		Run: func(ctx context.Context, _ tool.Caller, in target) (*target, error) {
			if err := history.Delete(ctx, in.ID); err != nil {
				return nil, err
			}
			return &in, nil
		},
	})
}
