package git

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"joey/internal/git"
	"joey/internal/tool"
)

type pushInput struct {
	At
	Via
	Branch string `json:"branch,omitempty" jsonschema:"default: the current one"`

	plan git.Outgoing
}

type pushed struct{ *git.Transfer }

func (p pushed) OutsideText() string {
	if p.Said != "" {
		return "a git server's messages"
	}
	return ""
}

func (k kit) push() *tool.Tool {
	info := k.sending(tool.Info{
		Name: "git_push", Title: "Push to a git remote", Risk: tool.Danger, Notable: true,
		Doc: "Send a git branch's commits to its remote. It never forces.", Keywords: []string{"git push", "push it", "commit and push", "push my changes", "~push", "~github", "推送代码", "~推送"},
	})
	info.Subject = k.addressAnd
	return tool.New(tool.Spec[pushInput, pushed]{
		Info:    info,
		Prepare: func(in *pushInput) (tool.Action, error) { return tool.Action{}, in.check(in.Branch) },
		Resolve: func(ctx context.Context, caller tool.Caller, in *pushInput) (_ tool.Action, err error) {
			if err := k.find(caller, &in.At); err != nil {
				return tool.Action{}, err
			}
			switch in.plan, err = k.PlanPush(ctx, in.Path, in.Remote, in.Branch); {
			case !caller.Early && err != nil:
				return tool.Action{}, err
			case in.plan.Address == "":
				in.plan.Folder = in.Path
				return unknownYet("Push", in.Path), nil
			}
			return describePush(in.plan, caller.Early), nil
		},
		Run: func(ctx context.Context, caller tool.Caller, in pushInput) (pushed, error) {
			transfer, err := k.Push(ctx, in.plan, caller.Live)
			return pushed{transfer}, err
		},
	})
}

func describePush(plan git.Outgoing, early bool) tool.Action {
	var lines []string
	for _, commit := range plan.Newest {
		lines = append(lines, commit.Hash[:7]+" "+subject(commit.Message))
	}
	if more := plan.Commits - len(lines); more > 0 {
		lines = append(lines, fmt.Sprintf("and %d older", more))
	}
	if early {
		lines = slices.Insert(lines, 0, "Any that the steps before this one make")
	}
	return tool.Action{
		Summary: fmt.Sprintf("Push %s of %s to %s", plan.Branch, place(plan.Folder), plan.Address),
		// The commits are left out, so that a plan to commit and push needs no second card.
		Subject: plan.Address + " " + plan.Branch, Identity: string(tool.JSON(plan.Route)),
		// Undoing a turn must also take back what the push notes here.
		Touches: []string{path.Join(plan.Folder, git.Dir)},
		Notes:   []tool.Field{{Name: "commits", Value: cmp.Or(strings.Join(lines, "\n"), "None that the remote lacks")}},
	}
}
