package git

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"path"
	"strings"

	"joey/internal/git"
	"joey/internal/tool"
	"joey/internal/workspace"
)

// sending completes a tool whose permissions are pinned to an address.
func (k kit) sending(info tool.Info) tool.Info {
	info.Family, info.Sends, info.Subject = "git", true, k.Address
	info.Within = func(subject, wider string) bool {
		return strings.HasPrefix(subject, wider+"/") || strings.HasPrefix(subject, wider+" ")
	}
	return info
}

// receiving completes a tool whose subject is an address and the folder that it writes to, for which the denies and asks of file_write hold too.
func (k kit) receiving(info tool.Info) tool.Info {
	info = k.sending(info)
	atAddress := info.Within
	info.Subject, info.Like = k.addressAnd, []string{"file_write"}
	info.Within = func(subject, wider string) bool {
		_, folder, known := strings.Cut(subject, " ")
		return atAddress(subject, wider) || known && !strings.Contains(wider, "://") && workspace.Overlap(folder, wider)
	}
	return info
}

// addressAnd is an address, and after a space a branch or a folder. Without one it serves a deny or an ask for all of them.
func (k kit) addressAnd(typed string) (string, error) {
	address, rest, _ := strings.Cut(strings.TrimSpace(typed), " ")
	address, err := k.Address(address)
	return strings.TrimSpace(address + " " + strings.TrimSpace(rest)), err
}

// Via names a remote.
type Via struct {
	Remote string `json:"remote,omitempty" jsonschema:"default: origin"`
}

func (v Via) check(branch string) error {
	if v.Remote != "" {
		return cmp.Or(git.CheckRemote("remote", v.Remote), checkNamed("branch", branch))
	}
	return checkNamed("branch", branch)
}

type remoteInput struct {
	At
	URL string `json:"url" jsonschema:"https, without a password"`
	Via
}

func (k kit) remoteSet() *tool.Tool {
	return tool.New(tool.Spec[remoteInput, *remoteInput]{
		Info: k.sending(tool.Info{
			Name: "git_remote_set", Title: "Set a git remote", Risk: tool.Write,
			Doc: "Set the address that a git repository pushes to and pulls from.", Keywords: []string{"git remote", "remote url", "set origin", "~remote", "远程仓库", "远程地址"},
		}),
		Prepare: func(in *remoteInput) (action tool.Action, err error) {
			in.URL, err = k.Address(in.URL)
			in.Remote = cmp.Or(in.Remote, git.DefaultRemote)
			return action, cmp.Or(err, in.check(""))
		},
		Resolve: func(_ context.Context, caller tool.Caller, in *remoteInput) (tool.Action, error) {
			err := k.find(caller, &in.At)
			action := inGit(fmt.Sprintf("Set the remote %s to %s", in.Remote, in.URL), in.Path)
			action.Subject = in.URL
			return action, err
		},
		Run: func(ctx context.Context, _ tool.Caller, in remoteInput) (*remoteInput, error) {
			if err := k.SetRemote(ctx, in.Path, in.Remote, in.URL); err != nil {
				return nil, err
			}
			return &in, nil
		},
	})
}

type cloneInput struct {
	URL    string `json:"url" jsonschema:"https, without a password"`
	Path   string `json:"path,omitempty" jsonschema:"a new folder; default: the repository's name"`
	Branch string `json:"branch,omitempty"`
}

func (k kit) clone() *tool.Tool {
	return tool.New(tool.Spec[cloneInput, *git.Transfer]{
		Info: k.receiving(tool.Info{
			Name: "git_clone", Title: "Clone a git repository", Risk: tool.Write, Outside: history,
			Doc: "Copy a git repository from a server into the workspace.", Keywords: []string{"clone", "~github", "~gitlab", "克隆"},
		}),
		Prepare: func(in *cloneInput) (action tool.Action, err error) {
			in.URL, err = k.Address(in.URL)
			return action, cmp.Or(err, checkNamed("branch", in.Branch))
		},
		Resolve: func(ctx context.Context, caller tool.Caller, in *cloneInput) (tool.Action, error) {
			if clean, _ := k.Space.Clean(in.Path); clean == "." {
				in.Path = folderFor(in.URL)
			}
			added, err := k.newFolder(&in.Path)
			if err == nil && !caller.Early {
				err = k.CheckVacant(ctx, in.Path)
			}
			if path.Base(added) == git.Dir {
				added = in.Path
			}
			return tool.Action{Summary: fmt.Sprintf("Clone %s into %s", in.URL, in.Path), Subject: in.URL + " " + in.Path, Touches: []string{added}}, err
		},
		Run: func(ctx context.Context, caller tool.Caller, in cloneInput) (*git.Transfer, error) {
			return k.Clone(ctx, in.URL, in.Path, in.Branch, caller.Live)
		},
	})
}

// folderFor is the name that git would give a clone.
func folderFor(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return cmp.Or(strings.Trim(path.Base("/"+strings.TrimSuffix(parsed.Path, git.Dir)), "/.~"), parsed.Hostname())
}

type pullInput struct {
	At
	Via
	Branch string `json:"branch,omitempty" jsonschema:"the remote's; default: the one that this branch follows"`

	route git.Route
}

// unknownYet is a call whose address an earlier call has yet to set. It cannot run as it is, and gets a card of its own later.
func unknownYet(verb, folder string) tool.Action {
	return tool.Action{
		Summary: verb + " " + place(folder), AlwaysAsk: true, Identity: "unknown " + folder,
		Notes: []tool.Field{{Name: "address", Value: "Not known yet. Joey asks again when it is."}},
	}
}

func (k kit) pull() *tool.Tool {
	return tool.New(tool.Spec[pullInput, *git.Transfer]{
		Info: k.receiving(tool.Info{
			Name: "git_pull", Title: "Pull from a git remote", Risk: tool.Write, Outside: history,
			Doc:      "Fetch new git commits and fast-forward the current branch. It never merges.",
			Keywords: []string{"git pull", "git fetch", "pull the latest", "update the repo", "~pull", "拉取"},
		}),
		Prepare: func(in *pullInput) (tool.Action, error) { return tool.Action{}, in.check(in.Branch) },
		Resolve: func(ctx context.Context, caller tool.Caller, in *pullInput) (_ tool.Action, err error) {
			if err := k.find(caller, &in.At); err != nil {
				return tool.Action{}, err
			}
			if in.route, err = k.PlanPull(ctx, in.Path, in.Remote, in.Branch); err != nil && caller.Early {
				in.route = git.Route{Folder: in.Path, Remote: cmp.Or(in.Remote, git.DefaultRemote)}
				return unknownYet("Pull into", in.Path), nil
			}
			return warnOfRunning(tool.Action{
				Summary: fmt.Sprintf("Pull %s from %s into %s", in.route.Branch, in.route.Address, place(in.Path)),
				Subject: in.route.Address + " " + in.Path, Identity: string(tool.JSON(in.route)), Touches: []string{in.Path},
			}, in.route.RunsLater), err
		},
		Run: func(ctx context.Context, caller tool.Caller, in pullInput) (*git.Transfer, error) {
			return k.Pull(ctx, in.route, caller.Live)
		},
	})
}
