package git

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"joey/internal/git"
	"joey/internal/tool"
)

// newFolder cleans the path of a repository to be, and returns the outermost folder that making one would add.
func (k kit) newFolder(folder *string) (outermost string, err error) {
	if *folder, err = k.Space.Clean(*folder); err != nil {
		return "", err
	}
	if k.Space.RunsLater(*folder) {
		return "", tool.BadArgument("path", "must not be in .git, or another folder whose files run by themselves")
	}
	outermost = path.Join(*folder, git.Dir)
	for path.Dir(outermost) != "." && k.Space.Exists(path.Dir(outermost)) != nil {
		outermost = path.Dir(outermost)
	}
	return outermost, nil
}

// checkNamed checks the name of a branch that may be left out.
func checkNamed(argument, name string) error {
	if name == "" {
		return nil
	}
	return git.CheckName(argument, name)
}

type initInput struct {
	At
	Branch string `json:"branch,omitempty" jsonschema:"default: main"`
}

type initialised struct {
	Path    string `json:"path"`
	Created bool   `json:"created"`
}

func (k kit) initialise() *tool.Tool {
	return tool.New(tool.Spec[initInput, *initialised]{
		Info: k.local(tool.Info{
			Name: "git_init", Title: "Start a git repository", Risk: tool.Write,
			Doc: "Make a folder a git repository.", Keywords: []string{"git init", "new repo", "new repository", "version control", "初始化仓库", "新建仓库", "版本控制"},
		}),
		Prepare: func(in *initInput) (tool.Action, error) { return tool.Action{}, checkNamed("branch", in.Branch) },
		Resolve: func(_ context.Context, _ tool.Caller, in *initInput) (tool.Action, error) {
			added, err := k.newFolder(&in.Path)
			return tool.Action{Summary: "Start a git repository in " + place(in.Path), Subject: in.Path, Touches: []string{added}}, err
		},
		Run: func(ctx context.Context, _ tool.Caller, in initInput) (*initialised, error) {
			created, err := k.Init(ctx, in.Path, in.Branch)
			if err != nil {
				return nil, err
			}
			return &initialised{in.Path, created}, nil
		},
	})
}

type addInput struct {
	At
	Files []string `json:"files,omitempty" jsonschema:"files or folders; default: every change"`
}

type staged struct {
	Staged int `json:"staged"`
}

func (k kit) add() *tool.Tool {
	return tool.New(tool.Spec[addInput, *staged]{
		Info: k.local(tool.Info{
			Name: "git_add", Title: "Stage files for a git commit", Risk: tool.Write,
			Doc: "Stage new, changed and deleted files for git_commit.", Keywords: []string{"git add", "commit", "~stage", "暂存", "提交代码", "~提交"},
		}),
		Resolve: func(_ context.Context, caller tool.Caller, in *addInput) (tool.Action, error) {
			from, err := k.Space.Clean(in.Path)
			if err == nil {
				err = k.find(caller, &in.At)
			}
			if err == nil {
				in.Files, err = k.Below(in.Path, from, in.Files)
			}
			what := tool.Clip(strings.Join(in.Files, ", "), 200)
			if slices.Contains(in.Files, ".") {
				what = "every change"
			}
			return inGit("Stage "+what, in.Path), err
		},
		Run: func(ctx context.Context, _ tool.Caller, in addInput) (*staged, error) {
			count, err := k.Add(ctx, in.Path, in.Files)
			if err != nil {
				return nil, err
			}
			return &staged{count}, nil
		},
	})
}

type commitInput struct {
	At
	Message string `json:"message" longest:"20000"`
}

func subject(message string) string {
	first, _, _ := strings.Cut(strings.TrimSpace(message), "\n")
	return tool.Clip(strings.TrimSpace(first), 100)
}

func (k kit) commit() *tool.Tool {
	return tool.New(tool.Spec[commitInput, *git.Committed]{
		Info: k.local(tool.Info{
			Name: "git_commit", Title: "Make a git commit", Risk: tool.Write,
			Doc: "Commit what git_add has staged.", Keywords: []string{"commit", "提交代码", "~提交"},
		}),
		Resolve: func(_ context.Context, caller tool.Caller, in *commitInput) (tool.Action, error) {
			err := k.find(caller, &in.At)
			return inGit(fmt.Sprintf("Commit “%s”", subject(in.Message)), in.Path), err
		},
		Run: func(ctx context.Context, _ tool.Caller, in commitInput) (*git.Committed, error) {
			return k.Commit(ctx, in.Path, in.Message)
		},
	})
}

type branchInput struct {
	At
	Name   string `json:"name,omitempty" jsonschema:"a branch to make; without it, only lists"`
	From   string `json:"from,omitempty" jsonschema:"where it starts; default: the current commit" longest:"200"`
	Delete bool   `json:"delete,omitempty" jsonschema:"delete it instead"`
}

func (k kit) branch() *tool.Tool {
	return tool.New(tool.Spec[branchInput, *git.Branches]{
		Info: k.local(tool.Info{
			Name: "git_branch", Title: "List, make or delete git branches", Risk: tool.Safe, Outside: history,
			Doc: "List git branches, make one, or delete a merged one.", Keywords: []string{"git branch", "list branches", "which branch", "~branch", "分支"},
		}),
		Prepare: func(in *branchInput) (tool.Action, error) {
			if in.Name == "" && (in.Delete || in.From != "") {
				return tool.Action{}, tool.BadArgument("name", "must be given with from or delete")
			}
			return tool.Action{}, checkNamed("name", in.Name)
		},
		Resolve: func(_ context.Context, caller tool.Caller, in *branchInput) (tool.Action, error) {
			if in.Name == "" {
				return k.looking("List the git branches", &in.At)
			}
			verb, err := "Make", k.find(caller, &in.At)
			if in.Delete {
				verb = "Delete"
			}
			action := inGit(verb+" the branch "+in.Name, in.Path)
			action.Risk = tool.Write
			return action, err
		},
		Run: func(ctx context.Context, _ tool.Caller, in branchInput) (_ *git.Branches, err error) {
			if in.Delete {
				err = k.DeleteBranch(ctx, in.Path, in.Name)
			} else if in.Name != "" {
				err = k.CreateBranch(ctx, in.Path, in.Name, in.From)
			}
			if err != nil {
				return nil, err
			}
			return k.Branches(ctx, in.Path)
		},
	})
}

type checkoutInput struct {
	At
	Branch string `json:"branch" jsonschema:"or a tag or commit" longest:"200"`
	Create bool   `json:"create,omitempty" jsonschema:"make it first, at the current commit"`

	warned string
}

// switched is there even after a failure, whose message may name files that another person named.
type switched struct {
	git.Switched
	failed bool
}

func (s switched) OutsideText() string {
	if s.failed {
		return history
	}
	return ""
}

func (k kit) checkout() *tool.Tool {
	return tool.New(tool.Spec[checkoutInput, switched]{
		Info: k.like("file_write", tool.Info{
			Name: "git_checkout", Title: "Switch git branches", Risk: tool.Write,
			Doc:      "Switch to a git branch. Uncommitted changes come along, and are never overwritten.",
			Keywords: []string{"git checkout", "git switch", "switch branch", "new branch", "~branch", "~checkout", "切换分支", "检出"},
		}),
		Resolve: func(ctx context.Context, caller tool.Caller, in *checkoutInput) (tool.Action, error) {
			if err := k.find(caller, &in.At); err != nil {
				return tool.Action{}, err
			} else if in.Create {
				return inGit("Switch to a new branch "+in.Branch, in.Path), git.CheckName("branch", in.Branch)
			}
			in.warned = k.PlanCheckout(ctx, in.Path, in.Branch)
			return warnOfRunning(tool.Action{
				Summary: fmt.Sprintf("Switch %s to %s", place(in.Path), in.Branch),
				Subject: in.Path, Identity: string(tool.JSON(in)) + in.warned, Touches: []string{in.Path},
			}, in.warned), nil
		},
		Run: func(ctx context.Context, _ tool.Caller, in checkoutInput) (switched, error) {
			done, err := k.Checkout(ctx, in.Path, in.Branch, in.Create, in.warned)
			return switched{done, err != nil}, err
		},
	})
}
