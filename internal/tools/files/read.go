package files

import (
	"context"

	"joey/internal/tool"
	"joey/internal/workspace"
)

type readInput struct {
	Path   string `json:"path"`
	Line   int    `json:"line,omitempty" range:"0,1e12" jsonschema:"first line, from 1"`
	Lines  int    `json:"lines,omitempty" range:"0,1e12" jsonschema:"how many"`
	Offset int64  `json:"offset,omitempty" range:"0,1e15" jsonschema:"next_offset of the last read"`
}

func read(space *workspace.Workspace) *tool.Tool {
	return tool.New(tool.Spec[readInput, *workspace.Text]{
		Info: tool.Info{
			Name: "file_read", Family: "file", Title: "Read a file", Risk: tool.Safe, Core: true, ReadOnly: true,
			Doc: "Read a text file.", Keywords: []string{"open", "cat", "文件", "读取"}, Subject: space.Reach, Within: workspace.Covers,
		},
		Prepare: func(in *readInput) (tool.Action, error) {
			if in.Offset > 0 {
				in.Line = 0 // A model that pages may give both, which name the same place.
			}
			return look(space, "Read", &in.Path)
		},
		Run: func(ctx context.Context, _ tool.Caller, in readInput) (*workspace.Text, error) {
			return space.Read(ctx, in.Path, workspace.Part{Line: in.Line, Lines: in.Lines, Offset: in.Offset})
		},
	})
}

type listInput struct {
	Path   string `json:"path,omitempty" jsonschema:"default: the workspace"`
	Offset int    `json:"offset,omitempty" range:"0,1e12" jsonschema:"next_offset of the last listing"`
}

func list(space *workspace.Workspace) *tool.Tool {
	return tool.New(tool.Spec[listInput, *workspace.Listing]{
		Info: tool.Info{
			Name: "file_list", Family: "file", Title: "List a folder", Risk: tool.Safe, Core: true, ReadOnly: true,
			Doc: "List a folder.", Keywords: []string{"folder", "directory", "ls", "文件夹", "目录"}, Subject: space.Reach, Within: workspace.Covers,
		},
		Prepare: func(in *listInput) (tool.Action, error) { return look(space, "List", &in.Path) },
		Run: func(ctx context.Context, _ tool.Caller, in listInput) (*workspace.Listing, error) {
			return space.List(ctx, in.Path, in.Offset)
		},
	})
}

type globInput struct {
	Pattern string `json:"pattern" longest:"500" jsonschema:"such as *.md, at any depth, or src/**/*.go"`
	Path    string `json:"path,omitempty" jsonschema:"folder; default: the workspace"`
	Limit   int    `json:"limit,omitempty" default:"200" range:"1,2000"`

	glob workspace.Glob
}

func glob(space *workspace.Workspace) *tool.Tool {
	return tool.New(tool.Spec[globInput, *workspace.FileHits]{
		Info: tool.Info{
			Name: "file_glob", Family: "file", Title: "Find files by name", Risk: tool.Safe, ReadOnly: true,
			Doc:      "Find files and folders by name.",
			Keywords: []string{"glob", "find file", "files named", "file called", "which files", "找文件", "查找文件", "文件名"},
			Subject:  space.Reach, Within: overlap, Like: []string{"file_list"},
		},
		Prepare: func(in *globInput) (action tool.Action, err error) {
			if in.glob, err = workspace.NewGlob("pattern", in.Pattern); err != nil {
				return action, err
			}
			return look(space, "Find "+tool.Clip(in.Pattern, 60)+" in", &in.Path)
		},
		Run: func(ctx context.Context, _ tool.Caller, in globInput) (*workspace.FileHits, error) {
			return space.Find(ctx, in.Path, in.glob, in.Limit)
		},
	})
}

type grepInput struct {
	Pattern    string `json:"pattern" longest:"2000" jsonschema:"regular expression for one line"`
	Path       string `json:"path,omitempty" jsonschema:"file or folder; default: the workspace"`
	Glob       string `json:"glob,omitempty" longest:"500" jsonschema:"only files such as *.py"`
	IgnoreCase bool   `json:"ignore_case,omitempty"`
	Literal    bool   `json:"literal,omitempty" jsonschema:"pattern is plain text"`
	Limit      int    `json:"limit,omitempty" default:"100" range:"1,2000"`

	query workspace.Query
}

func grep(space *workspace.Workspace) *tool.Tool {
	return tool.New(tool.Spec[grepInput, *workspace.FileHits]{
		Info: tool.Info{
			Name: "file_grep", Family: "file", Title: "Search in files", Risk: tool.Safe, ReadOnly: true,
			Doc:      "Find the lines of text files that match, with their numbers.",
			Keywords: []string{"grep", "search files", "search my notes", "in my files", "files mention", "notes mention", "files contain", "搜索文件", "文件里", "笔记里"},
			Subject:  space.Reach, Within: overlap, Like: []string{"file_read"},
		},
		Prepare: func(in *grepInput) (action tool.Action, err error) {
			if in.query.Pattern, err = workspace.NewPattern(in.Pattern, in.Literal, in.IgnoreCase); err != nil {
				return action, err
			}
			if in.query.Glob, err = workspace.NewGlob("glob", in.Glob); err != nil {
				return action, err
			}
			in.query.Limit = in.Limit
			return look(space, "Search for "+tool.Clip(in.Pattern, 60)+" in", &in.Path)
		},
		Run: func(ctx context.Context, _ tool.Caller, in grepInput) (*workspace.FileHits, error) {
			return space.Grep(ctx, in.Path, in.query)
		},
	})
}
