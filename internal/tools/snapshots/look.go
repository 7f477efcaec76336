package snapshots

import (
	"context"

	"joey/internal/snapshot"
	"joey/internal/tool"
	"joey/internal/workspace"
)

type lookInput struct {
	ID     string `json:"id"`
	Path   string `json:"path,omitempty" jsonschema:"default: the whole workspace"`
	Offset int    `json:"offset,omitempty" jsonschema:"next_offset of the last result"`
}

// look pins a call to its path, so that the owner's rules can name one.
func look(history *snapshot.History, verb string) func(*lookInput) (tool.Action, error) {
	return func(in *lookInput) (action tool.Action, err error) {
		if in.Offset < 0 {
			return action, tool.BadArgument("offset", "must not be negative")
		}
		if in.Path, err = history.Clean(in.Path); in.Path == "." {
			return tool.Action{Summary: verb + " the workspace in a snapshot", Subject: in.Path}, err
		}
		return tool.Action{Summary: verb + " " + in.Path + " in a snapshot", Subject: in.Path}, err
	}
}

// part is a page of a list.
type part[T any] struct {
	Path       string `json:"path"`
	Items      []T    `json:"items"`
	Total      int    `json:"total"`
	NextOffset int    `json:"next_offset,omitempty"`

	source
}

func partOf[T any](all []T, in lookInput, outside func(T) string) *part[T] {
	const page = 200
	out := &part[T]{Path: in.Path, Items: all[min(in.Offset, len(all)):], Total: len(all)}
	if len(out.Items) > page {
		out.Items, out.NextOffset = out.Items[:page], in.Offset+page
	}
	for _, item := range out.Items {
		out.shows(outside(item))
	}
	return out
}

type text struct {
	Path       string `json:"path"`
	Size       int64  `json:"size"`
	Content    string `json:"content"`
	NextOffset int64  `json:"next_offset,omitempty"`
	Note       string `json:"note,omitempty"`

	source
}

func browse(history *snapshot.History) *tool.Tool {
	return tool.New(tool.Spec[lookInput, tool.Sourced]{
		Info: tool.Info{
			Name: "snapshot_browse", Family: family, Title: "Look into a snapshot", Risk: tool.Safe, ReadOnly: true,
			Doc:      "List a folder, or read a text file, as a snapshot has it.",
			Keywords: []string{"checkpoint", "earlier version", "old version", "快照", "历史版本", "旧版本"},
			Subject:  history.Clean, Within: workspace.Within, Like: []string{"file_read", "file_list"},
		},
		Prepare: look(history, "Look at"),
		Run: func(ctx context.Context, _ tool.Caller, in lookInput) (tool.Sourced, error) {
			item, err := history.Stat(ctx, in.ID, in.Path)
			if err != nil {
				return nil, err
			}
			if item.Type == "folder" {
				items, err := history.Browse(ctx, in.ID, in.Path)
				if err != nil {
					return nil, err
				}
				return partOf(items, in, func(item snapshot.KeptFile) string { return item.Outside }), nil
			}
			read, err := history.Read(ctx, in.ID, in.Path, workspace.Part{Offset: int64(in.Offset)})
			if err != nil {
				return nil, err
			}
			return &text{read.Path, read.Size, read.Content, read.NextOffset, read.Note, source{item.Outside}}, nil
		},
	})
}

type lines struct {
	snapshot.PathDiff
	source
}

func diff(history *snapshot.History) *tool.Tool {
	return tool.New(tool.Spec[lookInput, tool.Sourced]{
		Info: tool.Info{
			Name: "snapshot_diff", Family: family, Title: "Compare with a snapshot", Risk: tool.Safe, ReadOnly: true,
			Doc:      "List what has changed since a snapshot. Given a file's path, show its lines that changed.",
			Keywords: []string{"checkpoint", "changed since", "~compare", "快照", "~对比", "~差异"},
			Subject:  history.Clean, Within: workspace.Overlap, Like: []string{"file_read", "file_list"},
		},
		Prepare: look(history, "Compare"),
		Run: func(ctx context.Context, _ tool.Caller, in lookInput) (tool.Sourced, error) {
			changes, err := history.Changes(ctx, in.ID, in.Path)
			if err != nil {
				return nil, err
			}
			if len(changes) != 1 || changes[0].Path != in.Path {
				return partOf(changes, in, func(change snapshot.PathChange) string { return change.Outside }), nil
			}
			changed, err := history.Diff(ctx, in.ID, in.Path)
			if err != nil {
				return nil, err
			}
			return &lines{changed, source{changed.Outside}}, nil
		},
	})
}
