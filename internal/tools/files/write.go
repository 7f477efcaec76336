package files

import (
	"context"
	"strings"

	"joey/internal/secret"
	"joey/internal/tool"
	"joey/internal/workspace"
)

func holdsStandIn(argument string) error {
	return tool.BadArgument(argument, "holds the stand-in for a secret, which would overwrite the real one, so change only the text around it, with file_edit")
}

type writeInput struct {
	Path    string `json:"path"`
	Content string `json:"content"`

	// shown is the version of the file that the card's diff starts from.
	shown *string
}

type written struct {
	Path    string `json:"path"`
	Size    int    `json:"size"`
	Created bool   `json:"created"`
}

func write(space *workspace.Workspace) *tool.Tool {
	describe := func(in *writeInput) (tool.Action, error) {
		verb := "Create "
		if space.Exists(in.Path) == nil {
			if verb = "Replace "; strings.Contains(in.Content, secret.Placeholder) {
				return tool.Action{}, holdsStandIn("content")
			}
		}
		return change(space, verb+in.Path, in.Path), space.Fits(int64(len(in.Content)))
	}
	return tool.New(tool.Spec[writeInput, *written]{
		Info: tool.Info{
			Name: "file_write", Family: "file", Title: "Write files", Risk: tool.Write, Core: true, Everyday: true,
			Doc: "Create or replace a text file, and any folders above it.", Keywords: []string{"save", "create", "note", "保存", "写入"},
			Subject: space.Reach, Within: workspace.Covers,
		},
		Prepare: func(in *writeInput) (action tool.Action, err error) {
			if strings.HasSuffix(in.Path, "/") {
				return action, tool.BadArgument("path", "must name a file, not a folder")
			}
			if in.Path, err = space.Reach(in.Path); err != nil {
				return action, err
			}
			return describe(in)
		},
		Resolve: func(_ context.Context, caller tool.Caller, in *writeInput) (tool.Action, error) {
			action, err := describe(in)
			if err != nil {
				return action, err
			}
			diff, version, err := space.DiffTo(in.Path, append([]byte{}, in.Content...))
			if err != nil && !unsure(caller, in.Path) {
				return action, err
			}
			if action.Diff = diff; err == nil && !caller.Early {
				in.shown = &version
			}
			return action, nil
		},
		Run: func(ctx context.Context, caller tool.Caller, in writeInput) (*written, error) {
			created, err := space.WriteOver(ctx, in.Path, strings.NewReader(in.Content), caller.Outside, in.shown)
			if err != nil {
				return nil, err
			}
			return &written{Path: in.Path, Size: len(in.Content), Created: created}, nil
		},
	})
}

type editInput struct {
	Path string `json:"path"`
	Old  string `json:"old" jsonschema:"exact text, found once"`
	New  string `json:"new"`
	All  bool   `json:"all,omitempty" jsonschema:"replace every match"`
}

func (in *editInput) replacement() workspace.Replacement {
	return workspace.Replacement{Old: in.Old, New: in.New, All: in.All}
}

type edited struct {
	Path     string `json:"path"`
	Replaced int    `json:"replaced"`
}

func edit(space *workspace.Workspace) *tool.Tool {
	describe := func(in *editInput) tool.Action { return change(space, "Edit "+in.Path, in.Path) }
	return tool.New(tool.Spec[editInput, *edited]{
		Info: tool.Info{
			Name: "file_edit", Family: "file", Title: "Edit files", Risk: tool.Write, Core: true, Everyday: true,
			Doc: "Replace some text in a file.", Keywords: []string{"replace", "patch", "modify", "编辑", "替换"},
			Subject: space.Reach, Within: workspace.Covers, Like: []string{"file_read", "file_write"},
		},
		Prepare: func(in *editInput) (action tool.Action, err error) {
			switch {
			case in.Old == "":
				return action, tool.BadArgument("old", "must not be empty; a new file takes file_write")
			case strings.Contains(in.Old, secret.Placeholder):
				return action, holdsStandIn("old")
			}
			in.Path, err = space.Reach(in.Path)
			return describe(in), err
		},
		Resolve: func(_ context.Context, caller tool.Caller, in *editInput) (action tool.Action, err error) {
			action = describe(in)
			action.Diff, err = space.PreviewEdit(in.Path, in.replacement())
			if err != nil && unsure(caller, in.Path) {
				action.Diff, err = in.replacement().Diff(in.Path), nil
			}
			return action, err
		},
		Run: func(ctx context.Context, caller tool.Caller, in editInput) (*edited, error) {
			count, err := space.Edit(ctx, in.Path, in.replacement(), caller.Outside)
			if err != nil {
				return nil, err
			}
			return &edited{Path: in.Path, Replaced: count}, nil
		},
	})
}
