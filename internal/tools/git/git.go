// Package git declares the tools that keep repositories in the workspace.
package git

import (
	"context"
	"path"

	"joey/internal/fault"
	"joey/internal/git"
	"joey/internal/tool"
	"joey/internal/workspace"
)

// history is the outside text that a repository holds: whoever wrote a commit chose its message, content and file names.
const history = "git history"

type kit struct{ *git.Service }

// Tools returns the git tools.
func Tools(service *git.Service) []*tool.Tool {
	k := kit{service}
	return []*tool.Tool{
		k.status(), k.log(), k.diff(), k.initialise(), k.add(), k.commit(), k.branch(), k.checkout(), k.remoteSet(), k.clone(), k.pull(), k.push(),
	}
}

// At is the argument that every tool has.
type At struct {
	Path string `json:"path,omitempty" jsonschema:"the repository's folder; default: the workspace"`
}

// local completes a tool whose permissions are pinned to a folder.
func (k kit) local(info tool.Info) tool.Info {
	info.Family, info.Subject, info.Within = "git", k.Space.Clean, workspace.Within
	return info
}

// like completes a tool that reaches all below its subject, so that the owner's denies and asks for a file tool hold for it too.
func (k kit) like(fileTool string, info tool.Info) tool.Info {
	info = k.local(info)
	// A call has no subject until it is resolved.
	info.Like, info.Within = []string{fileTool}, func(subject, other string) bool { return subject != "" && workspace.Overlap(subject, other) }
	return info
}

// find turns a path into its repository's folder, which an earlier call may have yet to make.
func (k kit) find(caller tool.Caller, at *At) error {
	folder, err := k.Find(at.Path)
	if caller.Early && fault.Is(err, "git_no_repository") {
		folder, err = k.Space.Clean(at.Path)
	}
	at.Path = folder
	return err
}

func place(folder string) string {
	if folder == "." {
		return "the workspace"
	}
	return folder
}

// inGit is an action that changes a repository's .git and none of its files.
func inGit(summary, folder string) tool.Action {
	return tool.Action{Summary: summary + " in " + place(folder), Subject: folder, Touches: []string{path.Join(folder, git.Dir)}}
}

// warnOfRunning makes a call that writes such files ask, as the file tools do. A permission for its folder or address says nothing of them.
func warnOfRunning(action tool.Action, files string) tool.Action {
	if files != "" {
		action.WarnOfRunning(tool.Field{Name: "files", Value: files})
		action.AlwaysAsk = true
	}
	return action
}

// looking describes a call that changes nothing.
func (k kit) looking(summary string, at *At) (action tool.Action, err error) {
	at.Path, err = k.Space.Clean(at.Path)
	return tool.Action{Summary: summary + " of " + place(at.Path), Subject: at.Path}, err
}

func (k kit) status() *tool.Tool {
	return tool.New(tool.Spec[At, *git.RepoStatus]{
		Info: k.local(tool.Info{
			Name: "git_status", Title: "Show git status", Risk: tool.Safe, ReadOnly: true, Outside: history,
			Doc:      "Show a git repository's branch and its changed files.",
			Keywords: []string{"repo", "repository", "uncommitted", "~status", "仓库", "未提交"},
		}),
		Prepare: func(in *At) (tool.Action, error) { return k.looking("Show the git status", in) },
		Run: func(ctx context.Context, _ tool.Caller, in At) (*git.RepoStatus, error) {
			return k.Status(ctx, in.Path)
		},
	})
}

type logInput struct {
	At
	Branch string `json:"branch,omitempty" jsonschema:"or a tag or commit; default: the current one" longest:"200"`
	Limit  int    `json:"limit,omitempty" default:"20" range:"1,200"`
}

type commits struct {
	Items []git.RepoCommit `json:"items"`
}

func (k kit) log() *tool.Tool {
	return tool.New(tool.Spec[logInput, *commits]{
		Info: k.local(tool.Info{
			Name: "git_log", Title: "Show git history", Risk: tool.Safe, ReadOnly: true, Outside: history,
			Doc: "List git commits, the newest first.", Keywords: []string{"commit history", "last commit", "recent commits", "~commit", "~log", "提交记录", "提交历史"},
		}),
		Prepare: func(in *logInput) (tool.Action, error) { return k.looking("Show the git history", &in.At) },
		Run: func(ctx context.Context, _ tool.Caller, in logInput) (*commits, error) {
			items, err := k.Log(ctx, in.Path, in.Branch, in.Limit)
			if err != nil {
				return nil, err
			}
			return &commits{items}, nil
		},
	})
}

type diffInput struct {
	At
	File   string `json:"file,omitempty" jsonschema:"only this file or folder"`
	Staged bool   `json:"staged,omitempty" jsonschema:"only what would be committed"`
	Commit string `json:"commit,omitempty" jsonschema:"what this commit changed, instead" longest:"200"`
}

type difference struct {
	Diff string `json:"diff"`
}

func (k kit) diff() *tool.Tool {
	return tool.New(tool.Spec[diffInput, *difference]{
		Info: k.like("file_read", tool.Info{
			Name: "git_diff", Title: "Show git changes", Risk: tool.Safe, ReadOnly: true, Outside: history,
			Doc:      "Show how files differ from the last git commit, new files included.",
			Keywords: []string{"uncommitted", "since the commit", "~what changed", "代码改动", "~差异"},
		}),
		Prepare: func(in *diffInput) (tool.Action, error) {
			if in.Staged && in.Commit != "" {
				return tool.Action{}, tool.BadArgument("staged", "cannot go with commit")
			}
			action, err := k.looking("Show the git changes", &in.At)
			if err != nil {
				return action, err
			}
			compared, err := k.Below(".", in.Path, []string{in.File})
			if err == nil {
				action.Subject = compared[0]
			}
			return action, err
		},
		Run: func(ctx context.Context, _ tool.Caller, in diffInput) (*difference, error) {
			diff, err := k.Diff(ctx, in.Path, git.DiffOptions{File: in.File, Staged: in.Staged, Commit: in.Commit})
			if err != nil {
				return nil, err
			}
			return &difference{diff}, nil
		},
	})
}
