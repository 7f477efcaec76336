package files

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"joey/internal/fault"
	"joey/internal/tool"
	"joey/internal/workspace"
)

// survey adds to an action what it would take along. A refusal stands, however unsure the rest is.
func survey(ctx context.Context, space *workspace.Workspace, caller tool.Caller, action *tool.Action, from, to string) error {
	tree, err := space.Survey(ctx, from, to)
	if err != nil {
		if fault.From(err).Kind == fault.Denied || !unsure(caller, from) {
			return err
		}
		return nil
	}
	if tree.RunsLater {
		action.WarnOfRunning()
	}
	if info, _ := space.Stat(from); info.Mode.IsDir() {
		action.Notes = append(action.Notes, tool.Field{Name: "files", Value: fmt.Sprintf("%d (%d bytes)", tree.Files, tree.Size)})
	}
	return nil
}

type moveInput struct {
	From string `json:"from"`
	To   string `json:"to" jsonschema:"new path, or a folder to move it into"`

	// warned is true if the card said that the files can run by themselves.
	warned bool
}

func move(space *workspace.Workspace) *tool.Tool {
	describe := func(in *moveInput) tool.Action {
		action := change(space, fmt.Sprintf("Move %s to %s", in.From, in.To), in.From, in.To)
		action.Subject = in.From + moveArrow + in.To
		return action
	}
	return tool.New(tool.Spec[moveInput, *moveInput]{
		Info: tool.Info{
			Name: "file_move", Family: "file", Title: "Move files", Risk: tool.Write, Everyday: true,
			Doc:      "Move or rename a file or a folder. It replaces nothing.",
			Keywords: []string{"mv", "rename", "move file", "move folder", "organise files", "organize files", "~move", "重命名", "改名", "移动文件", "~移到"},
			// Under another name a file could be read or written.
			Subject: space.ReachEntry, Like: []string{"file_read", "file_write", "file_delete"},
			Within: func(subject, folder string) bool {
				return slices.ContainsFunc(strings.Split(subject, moveArrow), func(path string) bool { return overlap(path, folder) })
			},
		},
		Prepare: func(in *moveInput) (action tool.Action, err error) {
			if in.From, err = space.ReachEntry(in.From); err != nil {
				return action, err
			}
			in.To, err = destination(space, in.From, in.To)
			return describe(in), err
		},
		Resolve: func(ctx context.Context, caller tool.Caller, in *moveInput) (tool.Action, error) {
			action := describe(in)
			err := survey(ctx, space, caller, &action, in.From, in.To)
			if err == nil && !unsure(caller, in.To) {
				err = space.Receives(in.From, in.To)
			}
			in.warned = action.Risk == tool.Danger
			return action, err
		},
		Run: func(ctx context.Context, caller tool.Caller, in moveInput) (*moveInput, error) {
			if err := space.Move(ctx, in.From, in.To, workspace.Moving{Outside: caller.Outside, MayRunLater: in.warned}); err != nil {
				return nil, err
			}
			return &in, nil
		},
	})
}

const moveArrow = " → "

// destination reads a path as mv does: a folder, or a name that ends in a slash, takes the entry in.
func destination(space *workspace.Workspace, from, typed string) (string, error) {
	if folder, err := space.Reach(typed); err == nil && !strings.EqualFold(folder, from) {
		if info, _ := space.Stat(folder); info.Mode.IsDir() || strings.HasSuffix(typed, "/") {
			typed = cmp.Or(typed, ".") + "/" + filepath.Base(from)
		}
	}
	return space.ReachEntry(typed)
}

type deleteInput struct {
	Path      string `json:"path"`
	Recursive bool   `json:"recursive,omitempty" jsonschema:"needed for a folder that is not empty"`
}

type deleted struct {
	Path string `json:"path"`
}

func remove(space *workspace.Workspace) *tool.Tool {
	describe := func(in *deleteInput) tool.Action { return change(space, "Delete "+in.Path, in.Path) }
	return tool.New(tool.Spec[deleteInput, *deleted]{
		Info: tool.Info{
			Name: "file_delete", Family: "file", Title: "Delete a file", Risk: tool.Danger,
			Doc:      "Delete a file or a folder.",
			Keywords: []string{"remove", "erase", "rm", "trash", "bin it", "get rid", "throw away", "wipe", "删", "清理", "不要了"},
			Subject:  space.ReachEntry, Within: overlap,
		},
		Prepare: func(in *deleteInput) (action tool.Action, err error) {
			if in.Path, err = space.ReachEntry(in.Path); err == nil && space.IsRoot(in.Path) {
				err = tool.BadArgument("path", "must name something inside the workspace")
			}
			return describe(in), err
		},
		Resolve: func(ctx context.Context, caller tool.Caller, in *deleteInput) (tool.Action, error) {
			action := describe(in)
			action.Diff, _, _ = space.DiffTo(in.Path, nil) // A folder has none.
			if held, _ := space.Entries(ctx, in.Path); len(held) > 0 && !in.Recursive && !unsure(caller, in.Path) {
				return action, tool.BadArgument("recursive", "must be set, since the folder is not empty")
			}
			return action, survey(ctx, space, caller, &action, in.Path, "")
		},
		Run: func(ctx context.Context, _ tool.Caller, in deleteInput) (*deleted, error) {
			var err error
			if in.Recursive {
				_, err = space.DeleteAll(ctx, in.Path)
			} else {
				err = space.Delete(ctx, in.Path)
			}
			if err != nil {
				return nil, err
			}
			return &deleted{in.Path}, nil
		},
	})
}
