// Package files declares the tools that work on the workspace.
package files

import (
	"context"
	"strings"

	"joey/internal/secret"
	"joey/internal/tool"
	"joey/internal/workspace"
)

// Tools returns the file tools.
func Tools(space *workspace.Workspace) []*tool.Tool {
	return []*tool.Tool{read(space), list(space), write(space), remove(space)}
}

// action cleans a path in place and describes what is done to it.
func action(verb string, path *string, clean func(string) (string, error)) (tool.Action, error) {
	cleaned, err := clean(*path)
	if err != nil {
		return tool.Action{}, err
	}
	*path = cleaned
	if cleaned == "." {
		cleaned = "the workspace"
	}
	return tool.Action{Summary: verb + " " + cleaned, Subject: *path}, nil
}

func inFolder(path, folder string) bool { return folder == "." || strings.HasPrefix(path, folder+"/") }

var errNegativeOffset = tool.BadArgument("offset", "must not be negative")

type readInput struct {
	Path   string `json:"path"`
	Offset int64  `json:"offset,omitempty" jsonschema:"next_offset of the last read"`
}

func read(space *workspace.Workspace) *tool.Tool {
	return tool.New(tool.Spec[readInput, *workspace.Text]{
		Info: tool.Info{
			Name: "file_read", Family: "file", Title: "Read a file", Risk: tool.Safe, Core: true, ReadOnly: true,
			Doc: "Read a text file.", Keywords: []string{"open", "cat", "文件", "读取"}, Subject: space.Clean, Within: inFolder,
		},
		Prepare: func(in *readInput) (tool.Action, error) {
			if in.Offset < 0 {
				return tool.Action{}, errNegativeOffset
			}
			return action("Read", &in.Path, space.Clean)
		},
		Run: func(ctx context.Context, _ tool.Caller, in readInput) (*workspace.Text, error) {
			return space.Read(ctx, in.Path, in.Offset)
		},
	})
}

type listInput struct {
	Path   string `json:"path,omitempty" jsonschema:"default: the workspace"`
	Offset int    `json:"offset,omitempty" jsonschema:"next_offset of the last listing"`
}

func list(space *workspace.Workspace) *tool.Tool {
	return tool.New(tool.Spec[listInput, *workspace.Listing]{
		Info: tool.Info{
			Name: "file_list", Family: "file", Title: "List a folder", Risk: tool.Safe, Core: true, ReadOnly: true,
			Doc: "List a folder.", Keywords: []string{"folder", "directory", "ls", "文件夹", "目录"}, Subject: space.Clean, Within: inFolder,
		},
		Prepare: func(in *listInput) (tool.Action, error) {
			if in.Offset < 0 {
				return tool.Action{}, errNegativeOffset
			}
			return action("List", &in.Path, space.Clean)
		},
		Run: func(ctx context.Context, _ tool.Caller, in listInput) (*workspace.Listing, error) {
			return space.List(ctx, in.Path, in.Offset)
		},
	})
}

type writeInput struct {
	Path    string `json:"path"`
	Content string `json:"content"`
}

type written struct {
	Path    string `json:"path"`
	Size    int    `json:"size"`
	Created bool   `json:"created"`
}

func write(space *workspace.Workspace) *tool.Tool {
	return tool.New(tool.Spec[writeInput, *written]{
		Info: tool.Info{
			Name: "file_write", Family: "file", Title: "Write files in the workspace", Risk: tool.Write, Core: true, Everyday: true,
			Doc: "Create or replace a text file, and any folders above it.", Keywords: []string{"save", "create", "note", "保存", "写入"},
			Subject: space.Clean, Within: inFolder,
		},
		Prepare: func(in *writeInput) (tool.Action, error) {
			if strings.HasSuffix(in.Path, "/") {
				return tool.Action{}, tool.BadArgument("path", "must name a file, not a folder")
			}
			verb := "Create"
			if path, err := space.Clean(in.Path); err == nil && space.Exists(path) == nil {
				verb = "Replace"
			}
			if verb == "Replace" && strings.Contains(in.Content, secret.Placeholder) {
				return tool.Action{}, tool.BadArgument("content", "holds the stand-in for a secret, which would overwrite the real one, so edit this file another way")
			}
			return action(verb, &in.Path, space.Clean)
		},
		Run: func(ctx context.Context, caller tool.Caller, in writeInput) (*written, error) {
			created, err := space.Write(ctx, in.Path, strings.NewReader(in.Content), caller.Outside)
			if err != nil {
				return nil, err
			}
			return &written{Path: in.Path, Size: len(in.Content), Created: created}, nil
		},
	})
}

type target struct {
	Path string `json:"path"`
}

func remove(space *workspace.Workspace) *tool.Tool {
	return tool.New(tool.Spec[target, *target]{
		Info: tool.Info{
			Name: "file_delete", Family: "file", Title: "Delete a file", Risk: tool.Danger,
			Doc:      "Delete a file or an empty folder, for good.",
			Keywords: []string{"remove", "erase", "rm", "trash", "bin it", "get rid", "throw away", "wipe", "删", "清理", "不要了"},
			Subject:  space.CleanEntry, Within: inFolder,
		},
		Prepare: func(in *target) (tool.Action, error) {
			described, err := action("Delete", &in.Path, space.CleanEntry)
			if in.Path == "." {
				err = tool.BadArgument("path", "must name something inside the workspace")
			}
			return described, err
		},
		Run: func(ctx context.Context, _ tool.Caller, in target) (*target, error) {
			if err := space.Delete(ctx, in.Path); err != nil {
				return nil, err
			}
			return &in, nil
		},
	})
}
