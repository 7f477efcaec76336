package git

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"

	"joey/internal/fault"
)

// Branches are a repository's own, and its remotes' as last seen.
type Branches struct {
	Current string   `json:"current"`
	Local   []string `json:"local"`
	Remote  []string `json:"remote,omitempty"`
}

// Branches lists them.
func (s *Service) Branches(ctx context.Context, path string) (list *Branches, err error) {
	err = s.look(ctx, path, func(r *repo) error {
		current, _, err := r.head()
		local, errLocal := r.refs(heads)
		remote, errRemote := r.refs(remotes)
		list = &Branches{Current: current, Local: append([]string{}, local.names()...), Remote: remote.names()}
		return cmp.Or(err, errLocal, errRemote)
	})
	return list, err
}

var errNoCommits = &fault.Error{
	Kind:    fault.Conflict,
	Code:    "git_no_commits",
	Message: "The branch has no commits yet.",
	Fix:     "Make one with git_add and git_commit.",
}

// CreateBranch makes a branch at a revision, by default the one checked out, and does not switch to it.
func (s *Service) CreateBranch(ctx context.Context, folder, name, from string) error {
	return s.change(ctx, folder, func(r *repo) error {
		_, start, err := r.head()
		if err == nil && from != "" {
			start, err = r.resolve(from)
		}
		if err := cmp.Or(err, r.checkUnused(name)); err != nil {
			return err
		} else if start.IsZero() {
			return errNoCommits
		}
		return r.setRef(heads+name, start)
	})
}

func (r *repo) checkUnused(name string) error {
	branches, err := r.refs(heads)
	for other := range branches {
		// Branches are files, so one cannot be the folder of another.
		if covers([]string{other}, name) || covers([]string{name}, other) {
			return &fault.Error{
				Kind:    fault.Conflict,
				Code:    "git_branch_exists",
				Message: fmt.Sprintf("There is already a branch %q.", other),
				Fix:     "Choose another name, or switch to it with git_checkout.",
			}
		}
	}
	return cmp.Or(err, CheckName("branch", name))
}

// DeleteBranch deletes a branch whose commits some other branch has.
func (s *Service) DeleteBranch(ctx context.Context, folder, name string) error {
	return s.change(ctx, folder, func(r *repo) error {
		current, _, err := r.head()
		tip, unread := r.ref(heads + name)
		switch {
		case err != nil || unread != nil:
			return cmp.Or(err, unread)
		case tip.IsZero():
			return noBranch(name)
		case name == current || r.has("worktrees"):
			return &fault.Error{
				Kind:    fault.Conflict,
				Code:    "git_branch_in_use",
				Message: fmt.Sprintf("The branch %q is checked out, or may be in a linked worktree.", name),
				Fix:     "Switch to another with git_checkout first.",
			}
		}
		if err := r.checkKept(tip, heads+name); err != nil {
			return err
		}
		if err := r.setRefs(tips{heads + name: plumbing.ZeroHash}); err != nil {
			return err
		}
		return r.configure("branch", name, "remote", "", "merge", "")
	})
}

func noBranch(name string) error {
	return &fault.Error{
		Kind:    fault.NotFound,
		Code:    "git_no_branch",
		Message: fmt.Sprintf("There is no branch %q.", name),
		Fix:     "git_branch lists the branches, and after a pull the remote's too.",
	}
}

// checkKept refuses to let go of a commit that no ref but this one leads to.
func (r *repo) checkKept(tip plumbing.Hash, without string, alsoKept ...plumbing.Hash) error {
	others, err := r.refs("")
	if err != nil {
		return err
	}
	delete(others, without)
	for name, hash := range others {
		if strings.HasPrefix(name, tags) {
			others[name], _ = r.peel(hash, 0) // A tag that leads to no commit keeps none.
		}
	}
	maps.DeleteFunc(others, func(name string, _ plumbing.Hash) bool {
		return !covers([]string{"refs/heads", "refs/remotes", "refs/tags"}, name)
	})
	lost, err := r.only(tip, append(others.hashes(), alsoKept...)...)
	if len(lost) > 0 {
		return &fault.Error{
			Kind:    fault.Conflict,
			Code:    "git_commits_at_risk",
			Message: fmt.Sprintf("That would lose %d commits, up to %s, which no other branch has. Nothing was changed.", len(lost), short(tip)),
			Fix:     "Keep them on a branch, or push them, first.",
		}
	}
	return err
}

// Switched is where a checkout has led.
type Switched struct {
	Branch string `json:"branch,omitempty"`
	Commit string `json:"commit,omitempty"`
	Files  int    `json:"files_changed,omitempty"`
}

// Checkout switches to a branch, which it makes if asked to or if only the remote has it, or else to a tag or a commit.
// The owner has been warned of what PlanCheckout returned.
func (s *Service) Checkout(ctx context.Context, folder, name string, create bool, warned string) (done Switched, err error) {
	err = s.change(ctx, folder, func(r *repo) error {
		current, from, err := r.head()
		if err != nil {
			return err
		}
		to, err := r.destination(name, create, from)
		if err == nil && current == "" {
			err = r.checkKept(from, "HEAD", to.commit)
		}
		if err == nil {
			err = r.checkWarned(from, to.commit, warned)
		}
		if err != nil {
			return err
		}
		head := to.commit.String()
		if to.branch != "" {
			head = "ref: " + heads + to.branch
		}
		count, err := r.switchTo(from, to.commit, func() error {
			if to.isNew && !to.commit.IsZero() {
				if err := cmp.Or(r.setRef(heads+name, to.commit), r.follow(name, to.remote, name)); err != nil {
					return err
				}
			}
			return r.replace("HEAD", head+"\n")
		})
		if err == nil {
			done = Switched{Branch: to.branch, Commit: short(to.commit), Files: count}
		}
		return err
	})
	return done, err
}

type destination struct {
	// branch is empty for a detached HEAD, and remote unless a new branch is to follow one.
	branch, remote string
	commit         plumbing.Hash
	isNew          bool
}

func (r *repo) destination(name string, create bool, here plumbing.Hash) (destination, error) {
	if create {
		return destination{branch: name, commit: here, isNew: true}, r.checkUnused(name)
	}
	current, _, _ := r.head()
	if name == "HEAD" || name == current {
		return destination{branch: current, commit: here}, nil
	}
	if commit, err := r.ref(heads + name); err != nil || !commit.IsZero() {
		return destination{branch: name, commit: commit}, err
	}
	remote, _ := r.upstream(current)
	if commit, err := r.ref(remotes + remote + "/" + name); err != nil || !commit.IsZero() {
		return destination{branch: name, remote: remote, commit: commit, isNew: true}, cmp.Or(err, r.checkUnused(name))
	}
	commit, err := r.resolve(name)
	return destination{commit: commit}, err
}
