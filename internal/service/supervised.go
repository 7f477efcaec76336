package service

import (
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"github.com/gofrs/flock"
)

// This file is what runit's run and finish scripts call.

const (
	longestPause = 5 * time.Minute
	// settled is how long a daemon must live for its earlier failures to be forgotten.
	settled = time.Minute
)

// FolderLock is the lock that a daemon holds on its data folder.
func FolderLock(dataDir string) *flock.Flock { return flock.New(filepath.Join(dataDir, "joey.lock")) }

// Standby waits until no daemon has the data folder, then becomes the command.
// The other daemon was started by hand, or has outlived its supervisor.
func Standby(dataDir string, command []string) error {
	lock := FolderLock(dataDir)
	// The daemon explains a folder that cannot be locked.
	if lock.Lock() == nil {
		_ = lock.Close()
	}
	return syscall.Exec(command[0], command, os.Environ())
}

// Finish notes how the daemon ended, and returns how long runit should wait before the next start.
// The arguments are runit's: the exit code, or else -1 and the signal.
func Finish(prefix string, exitCode int, signal syscall.Signal) (time.Duration, error) {
	started, failuresPath := statePath(prefix, startedFile), statePath(prefix, failuresFile)
	pulseOf(InstalledFor(prefix)).sawDeath(readNumber(started))
	// A kill is Android's doing, and no reason to stay down.
	if exitCode == 0 || signal == syscall.SIGKILL || signal == syscall.SIGTERM {
		return 0, removeIfThere(failuresPath)
	}
	failures := readNumber(failuresPath)
	if time.Since(stamped(started)) > settled {
		failures = 0
	}
	pause := min(2*time.Second<<min(max(failures, 0), 10), longestPause)
	return pause, os.WriteFile(failuresPath, []byte(strconv.Itoa(failures+1)), 0o600)
}
