package app

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"joey/internal/fault"
	"joey/internal/service"
)

// Home is the data folder.
type Home string

// FindHome returns the data folder, creating it if needed. Mock mode has one of its own.
func FindHome(mock bool) (Home, error) {
	dir := os.Getenv("AGENT_HOME")
	if dir == "" {
		// os.UserHomeDir would fall back to shared storage on Android, where any app can read.
		user := os.Getenv("HOME")
		if user == "" {
			return "", &fault.Error{Code: "home_unset", Message: "Joey does not know where to keep its data.", Fix: "Set HOME or AGENT_HOME."}
		}
		if dir = filepath.Join(user, ".joey"); mock {
			dir += "-mock"
		}
	}
	dir, err := filepath.Abs(dir)
	if err == nil {
		err = os.MkdirAll(dir, 0o700)
	}
	// Whoever can enter the folder can use the socket in it.
	if err == nil {
		err = os.Chmod(dir, 0o700)
	}
	if err != nil {
		return "", unusable(dir, err)
	}
	return Home(dir), nil
}

func unusable(dir string, err error) error {
	if problem := fault.From(err); problem.Kind == fault.NoSpace {
		return problem
	}
	return &fault.Error{
		Code:    "home_unusable",
		Message: fmt.Sprintf("The data folder %s cannot be used (%v).", dir, err),
		Fix:     "Set AGENT_HOME to a folder of your own. On a phone it must be under $HOME, not on shared storage.",
	}
}

func (h Home) path(name string) string { return filepath.Join(string(h), name) }

// lock claims the folder for this process. The system lets go of it however the process ends.
func (h Home) lock(ctx context.Context) (*flock.Flock, error) {
	// A daemon that was killed while starting a child leaves the lock with that child for a moment.
	const patience, retry = 2 * time.Second, 10 * time.Millisecond
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	lock := service.FolderLock(string(h))
	switch held, err := lock.TryLockContext(ctx, retry); {
	case err != nil && ctx.Err() == nil:
		return nil, unusable(string(h), err)
	case !held:
		return nil, &fault.Error{
			Kind:    fault.Conflict,
			Code:    "already_running",
			Message: fmt.Sprintf("Joey is already running on the data folder %s.", h),
			Fix:     "Use that one with `joey open`, stop it first, or set another AGENT_HOME.",
		}
	}
	return lock, nil
}

// WithSocket calls use with a name for the daemon's socket that fits a socket's 108 bytes,
// however long the folder's own path is.
func (h Home) WithSocket(use func(address string) error) error {
	const name, longest = "joey.sock", 100
	if address := h.path(name); len(address) <= longest {
		return use(address)
	}
	dir, err := os.Open(string(h))
	if err != nil {
		return err
	}
	defer func() { _ = dir.Close() }()
	return use(fmt.Sprintf("/proc/self/fd/%d/%s", dir.Fd(), name))
}
