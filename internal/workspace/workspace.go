// Package workspace is the folder where the agent keeps files, and the roots that the owner adds to it.
//
// No path leaves them, by "..", by being absolute or by a link. A write is whole
// or does not happen. Files remember that they hold outside text.
//
// A clean path has no links in it. It is relative in the workspace and absolute in another root.
package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"joey/internal/config"
	"joey/internal/fault"
	"joey/internal/store"
	"joey/internal/tool"
)

// Workspace is the agent's folder. Set its fields before the first use.
type Workspace struct {
	// Dir is the absolute path of the folder.
	Dir string
	// Limits returns the settings in force.
	Limits func() config.Workspace
	// Home is what ~ stands for, and Data is Joey's own folder.
	Home, Data string

	store  *store.Store
	opened time.Time
	// arriving holds the paths that have been chosen for files still on their way.
	arriving sync.Map
	// placing makes one step of looking at a path and taking it.
	placing sync.Mutex
	tally   tally
	// closings holds a closing under false for the workspace, and one under true for beyond it.
	closings sync.Map
}

// New returns the workspace at dir, which must be absolute.
func New(dir string, database *store.Store) (*Workspace, error) {
	defaults := config.Config{}.WithDefaults().Workspace
	return &Workspace{Dir: dir, Limits: func() config.Workspace { return defaults }, store: database, opened: time.Now()}, os.MkdirAll(dir, 0o700)
}

func outside(path string) error {
	return &fault.Error{
		Kind:    fault.Denied,
		Code:    "outside_workspace",
		Message: fmt.Sprintf("%q is outside the workspace.", tool.Clip(path, 200)),
		Fix:     "Use a path inside it, such as notes/today.md. The owner can open other folders to the file tools in Settings > Workspace.",
	}
}

var errNotPlain = errors.New("it is a folder or a device, not a file")

// explain puts a file system error in the owner's terms.
func explain(path string, err error) error {
	errno, isErrno := errors.AsType[syscall.Errno](err)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return &fault.Error{
			Kind:    fault.NotFound,
			Code:    "file_missing",
			Message: fmt.Sprintf("There is no file or folder %q.", path),
			Fix:     "List the folder to see what is there.",
		}
	case errors.Is(err, errNotPlain):
		return unusable(path, errNotPlain.Error())
	case errno == syscall.ELOOP:
		return unusable(path, "it is a link that leads nowhere, or has just become a link")
	case errors.Is(err, fs.ErrPermission) && filepath.IsAbs(path):
		return unusable(path, "permission denied (on a phone, shared storage needs termux-setup-storage first)")
	case isErrno && fault.From(err).Code == "internal":
		return unusable(path, errno.Error())
	}
	return err
}

// IsMissing reports whether err says that there is nothing at a path.
func IsMissing(err error) bool { return fault.Is(err, "file_missing") }

func unusable(path, why string) error {
	return &fault.Error{
		Kind:    fault.Invalid,
		Code:    "file_unusable",
		Message: fmt.Sprintf("%q cannot be used that way: %s.", path, why),
		Fix:     "List the folder to see what is there.",
	}
}
