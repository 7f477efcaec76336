package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"
	"syscall"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/storage/filesystem"

	"joey/internal/fault"
	"joey/internal/workspace"
)

// largeObject is the size above which content is streamed. As much again is cached.
const largeObject = 4 << 20

// repo is a repository for the length of one operation.
type repo struct {
	*Service
	ctx context.Context
	// folder is its clean path in the workspace. Only a clone on its way is at some other.
	folder, at string
	// tree holds the files, and dot is .git. Neither can be left by a link.
	tree, dot *os.Root
	// store only reads.
	store   *filesystem.Storage
	config  settings
	shallow []plumbing.Hash

	attributeFiles map[string][]attributeLine
	buffer         []byte
	scratchFiles   int
	// free is what is left of the workspace's quota, once that has been measured.
	free *int64
}

func (s *Service) open(ctx context.Context, folder, at string, use func(*repo) error) (err error) {
	defer func() { err = explain(ctx, folder, err) }()
	if err := s.Space.Closed(path.Join(folder, Dir)); err != nil {
		return err
	}
	if info, err := s.Space.Stat(path.Join(at, Dir)); err != nil {
		return noRepository(folder)
	} else if !info.Mode.IsDir() {
		return unsupported("its .git is a link or a file that leads elsewhere, as in a submodule or a linked worktree")
	}
	r := &repo{Service: s, ctx: ctx, folder: folder, at: at}
	if err := s.inWorkspace(func(space *os.Root) (err error) {
		r.tree, err = space.OpenRoot(at)
		return err
	}); err != nil {
		return err
	}
	defer func() { _ = r.tree.Close() }()
	if r.dot, err = r.tree.OpenRoot(Dir); err != nil {
		return err
	}
	defer func() { _ = r.dot.Close() }()
	r.store = newStore(r.dot)
	defer func() { _ = r.store.Close() }()
	if r.config, err = r.readSettings(); err != nil {
		return err
	}
	if err := r.checkLayout(); err != nil {
		return err
	}
	if r.shallow, err = r.store.Shallow(); err != nil {
		return err
	}
	return use(r)
}

func newStore(dot *os.Root) *filesystem.Storage {
	return filesystem.NewStorageWithOptions(rootFS{root: dot}, cache.NewObjectLRU(largeObject), filesystem.Options{
		KeepDescriptors: true, LargeObjectThreshold: largeObject,
	})
}

func (s *Service) inWorkspace(use func(space *os.Root) error) error {
	if err := os.MkdirAll(s.Space.Dir, 0o700); err != nil {
		return err
	}
	space, err := os.OpenRoot(s.Space.Dir)
	if err != nil {
		return err
	}
	defer func() { _ = space.Close() }()
	return use(space)
}

func (r *repo) has(name string) bool {
	_, err := r.dot.Lstat(name)
	return err == nil
}

func (r *repo) checkLayout() error {
	own := r.config[:1]
	switch {
	case r.has("commondir"), r.has("objects/info/alternates"):
		return unsupported("it borrows its history from another folder")
	case own.get("core", "", "worktree") != "", own.get("core", "", "bare") == "true":
		return unsupported("its files are kept elsewhere, or it has none")
	case len(own[0].Section("extensions").Options) > 0:
		return unsupported("it uses an extension of git's format, such as SHA-256 or a sparse checkout")
	}
	return nil
}

// busy names what the git program has left unfinished, if anything.
func (r *repo) busy() string {
	for _, sign := range [][2]string{
		{"rebase-merge", "rebase"}, {"rebase-apply", "rebase"}, {"MERGE_HEAD", "merge"}, {"CHERRY_PICK_HEAD", "cherry-pick"}, {"REVERT_HEAD", "revert"},
	} {
		if r.has(sign[0]) {
			return sign[1]
		}
	}
	return ""
}

// closed says, as a fault, if a file of the repository is closed.
func (r *repo) closed(name string) error { return r.Space.Closed(path.Join(r.folder, name)) }

// spend counts bytes against the workspace's quota, or gives them back. Room alone would count a download twice, once it is partly on disk.
func (r *repo) spend(size int64) error {
	quota := int64(r.Space.Limits().MaxTotalMB) * workspace.MB
	if r.free == nil {
		used, err := r.Space.Measure(r.ctx, ".")
		if err != nil {
			return err
		}
		r.free = new(max(quota-used.Size, 0))
	}
	if *r.free -= size; *r.free < 0 {
		return r.Space.Room(r.ctx, quota+1)
	}
	return nil
}

func unsupported(why string) error {
	return &fault.Error{
		Kind:    fault.Unsupported,
		Code:    "git_unsupported",
		Message: fmt.Sprintf("Joey's own git cannot do this in this repository: %s.", why),
		Fix:     "Use the git program for it (pkg install git).",
	}
}

func absent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// explain gives a fault for what go-git or the file system reports.
func explain(ctx context.Context, folder string, err error) error {
	switch {
	case err == nil, fault.From(err).Code != "internal":
		return err
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case strings.Contains(err.Error(), "path escapes"):
		return unsupported("a link in it leads elsewhere")
	case errors.Is(err, plumbing.ErrObjectNotFound):
		return unsupported("a part of its history is missing, as in a partial clone, or is packed in a way that needs `git gc`")
	}
	return &fault.Error{
		Code:    "git_failed",
		Message: fmt.Sprintf("The repository in %q cannot be read or written (%v).", folder, err),
		Fix:     "Check it with `git fsck`, restore a snapshot, or clone it again.",
		Cause:   err,
	}
}
