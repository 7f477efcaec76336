// Package workspace is the folder where the agent keeps files.
//
// No path leaves it, by "..", by being absolute or by a link. A write is whole
// or does not happen. Files remember that they hold outside text.
package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"

	"joey/internal/fault"
	"joey/internal/store"
	"joey/internal/tool"
)

// Workspace is the agent's folder.
type Workspace struct {
	// Dir is the absolute path of the folder.
	Dir string

	store *store.Store
	// arriving holds the paths that have been chosen for files still on their way.
	arriving sync.Map
}

// New returns the workspace at dir, which must be absolute.
func New(dir string, database *store.Store) (*Workspace, error) {
	return &Workspace{Dir: dir, store: database}, os.MkdirAll(dir, 0o700)
}

// open opens the folder anew for each use, since a command may have removed it.
func (w *Workspace) open() (*os.Root, error) {
	root, err := os.OpenRoot(w.Dir)
	if errors.Is(err, fs.ErrNotExist) && os.MkdirAll(w.Dir, 0o700) == nil {
		return os.OpenRoot(w.Dir)
	}
	return root, err
}

// Clean returns the one name of a path inside the workspace, relative to it, with links resolved.
func (w *Workspace) Clean(path string) (string, error) { return w.clean(path, true) }

// CleanEntry is Clean for a path that may itself be a link, as when it is to be deleted.
func (w *Workspace) CleanEntry(path string) (string, error) { return w.clean(path, false) }

func (w *Workspace) clean(typed string, followLast bool) (string, error) {
	if typed == "~" || strings.HasPrefix(typed, "~/") || strings.ContainsRune(typed, 0) || len(typed) > syscall.PathMax {
		return "", outside(typed)
	}
	path := filepath.Clean(typed)
	if !filepath.IsAbs(path) {
		path = filepath.Join(w.Dir, path)
	}
	if followLast {
		path = resolve(path)
	} else {
		path = filepath.Join(resolve(filepath.Dir(path)), filepath.Base(path))
	}
	// This names the file for cards and grants. What holds the line, also against a race, is os.Root.
	relative, err := filepath.Rel(resolve(w.Dir), path)
	if err != nil || !filepath.IsLocal(relative) {
		return "", outside(typed)
	}
	return relative, nil
}

// resolve follows the links in as much of an absolute path as exists.
func resolve(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil || path == "/" {
		return resolved
	}
	return filepath.Join(resolve(filepath.Dir(path)), filepath.Base(path))
}

func outside(path string) error {
	return &fault.Error{
		Kind:    fault.Denied,
		Code:    "outside_workspace",
		Message: fmt.Sprintf("%q is outside the workspace.", tool.Clip(path, 200)),
		Fix:     "Use a path inside it, such as notes/today.md.",
	}
}

// explain puts a file system error in the owner's terms.
func explain(path string, err error) error {
	if renaming, ok := errors.AsType[*os.LinkError](err); ok {
		err = &fs.PathError{Op: renaming.Op, Path: path, Err: renaming.Err}
	}
	pathError, isPathError := errors.AsType[*fs.PathError](err)
	switch {
	case err == nil:
		return nil
	case errors.Is(err, fs.ErrNotExist):
		return &fault.Error{
			Kind:    fault.NotFound,
			Code:    "file_missing",
			Message: fmt.Sprintf("There is no %q in the workspace.", path),
			Fix:     "List the folder to see what is there.",
		}
	case isPathError && strings.Contains(pathError.Err.Error(), "path escapes"):
		return outside(path)
	case isPathError && fault.From(err).Kind != fault.NoSpace:
		return &fault.Error{
			Code:    "file_unusable",
			Message: fmt.Sprintf("%q cannot be used that way: %v.", path, pathError.Err),
			Fix:     "List the folder to see what is there.",
			Cause:   err,
		}
	}
	return err
}
