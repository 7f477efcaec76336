package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/capability"

	"joey/internal/fault"
	"joey/internal/workspace"
)

const (
	defaultBranch = "main"
	firstSettings = "[core]\n\trepositoryformatversion = 0\n\tfilemode = true\n\tbare = false\n\tlogallrefupdates = true\n"
	// arrivingClone holds a clone until it is whole. The next clone clears what a kill has left there.
	arrivingClone = ".joey-clone"
)

// Init makes a repository in a clean folder, and the folder if need be. It leaves one that is there as it is.
func (s *Service) Init(ctx context.Context, folder, branch string) (created bool, err error) {
	if err := s.inTurn(ctx, folder, func() error {
		created = s.Space.Exists(path.Join(folder, Dir, "HEAD")) != nil
		return s.create(ctx, folder, folder, func(r *repo) error {
			if !created {
				return nil
			}
			return r.replace("HEAD", "ref: "+heads+cmp.Or(branch, defaultBranch)+"\n")
		})
	}); err != nil {
		return false, err
	}
	return created, nil
}

// create makes whatever a repository lacks, except for HEAD, which is what makes it one.
func (s *Service) create(ctx context.Context, folder, at string, finish func(*repo) error) error {
	dot := path.Join(at, Dir)
	if err := s.Space.Closed(path.Join(folder, Dir)); err != nil {
		return err
	}
	if s.Space.Exists(dot) != nil {
		if err := s.Space.MakeFolder(dot, 0o700); err != nil {
			return err
		}
	}
	return s.open(ctx, folder, at, func(r *repo) error {
		return r.locked(func(r *repo) (err error) {
			for _, name := range []string{"objects/pack", heads, tags} {
				err = errors.Join(err, r.dot.MkdirAll(path.Clean(name), 0o700))
			}
			if err == nil && !r.has("config") {
				err = r.replace("config", firstSettings)
			}
			if err != nil {
				return err
			}
			return finish(r)
		})
	})
}

// CheckVacant says, as a fault, if a clone cannot go to a clean path.
func (s *Service) CheckVacant(ctx context.Context, folder string) error {
	if s.Space.Exists(folder) != nil {
		return nil //nolint:nilerr // Nothing is there.
	}
	return s.Space.Walk(ctx, folder, func(node *workspace.Node) error {
		if node.Path == folder && node.Mode.IsDir() {
			return nil
		}
		return &fault.Error{
			Kind:    fault.Conflict,
			Code:    "git_folder_taken",
			Message: fmt.Sprintf("%q is already there, and is not an empty folder.", folder),
			Fix:     "Clone to another path. If it is this repository, git_pull brings it up to date.",
		}
	})
}

// Clone copies the repository at an address from Address to a clean path. It is there whole or not at all.
// An empty branch is the server's default.
func (s *Service) Clone(ctx context.Context, address, folder, branch string, live io.Writer) (*Transfer, error) {
	transfer := &Transfer{Path: folder, Address: address}
	return transfer, s.inTurn(ctx, arrivingClone, func() error {
		return s.inWorkspace(func(space *os.Root) error {
			defer func() { _ = space.RemoveAll(arrivingClone) }()
			if err := cmp.Or(s.CheckVacant(ctx, folder), space.RemoveAll(arrivingClone)); err != nil {
				return err
			}
			if err := s.create(ctx, folder, arrivingClone, func(r *repo) error { return r.clone(branch, transfer, live) }); err != nil {
				return err
			}
			return s.Space.Expose(ctx, func() error {
				if err := s.CheckVacant(ctx, folder); err != nil {
					return err
				}
				if err := space.Remove(folder); err != nil && !errors.Is(err, fs.ErrNotExist) {
					return explain(ctx, folder, err)
				}
				return explain(ctx, folder, cmp.Or(space.MkdirAll(path.Dir(folder), 0o700), space.Rename(arrivingClone, folder)))
			})
		})
	})
}

func (r *repo) clone(branch string, transfer *Transfer, live io.Writer) error {
	if err := r.setRemote(DefaultRemote, transfer.Address); err != nil {
		return err
	}
	o, err := r.fetch(Route{Remote: DefaultRemote}, transfer, live)
	if err != nil {
		return err
	}
	branch = cmp.Or(branch, o.defaultBranch())
	tip := o.branches[branch]
	if len(o.branches) == 0 {
		transfer.Note = "The remote has no commits yet."
	} else if tip.IsZero() {
		transfer.Note = "The remote has " + some(o.branches.names()) + "."
		return noBranch(branch)
	}
	_, _ = fmt.Fprintln(live, "Writing the files")
	transfer.Files, err = r.switchTo(plumbing.ZeroHash, tip, func() error {
		if !tip.IsZero() {
			if err := r.setRef(heads+branch, tip); err != nil {
				return err
			}
		}
		return cmp.Or(r.follow(branch, DefaultRemote, branch), r.replace("HEAD", "ref: "+heads+branch+"\n"))
	})
	if err == nil {
		transfer.Branch, transfer.Commit = branch, short(tip)
	}
	return err
}

// defaultBranch is the one that the server names or, as that may never have been pushed, the likeliest.
func (o offer) defaultBranch() string {
	var choices []string
	for _, link := range o.Capabilities.Get(capability.SymRef) {
		choices = append(choices, strings.TrimPrefix(link, "HEAD:"+heads))
	}
	for _, name := range append(append(choices, defaultBranch, "master"), o.branches.names()...) {
		if !o.branches[name].IsZero() {
			return name
		}
	}
	return defaultBranch
}
