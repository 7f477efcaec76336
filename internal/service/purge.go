package service

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"joey/internal/fault"
)

// dataNames are the patterns of what Joey keeps in a data folder.
var dataNames = []string{"joey.*", "joey-*.log", "config.json", "permissions.json", "secret.key", "workspace", "children", "simulated-phone"}

// checkPurge refuses a data folder that may hold more than Joey's data, as AGENT_HOME can name any folder.
func (m *Manager) checkPurge(ctx context.Context) error {
	dir, err := filepath.EvalSymlinks(m.options.DataDir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	entries, readErr := os.ReadDir(dir)
	if err := errors.Join(err, readErr); err != nil {
		return err
	}
	if _, byHand := m.Running(ctx); byHand {
		return inUse()
	}
	if holds(dir, m.options.UserHome) || holds(dir, m.options.Prefix) {
		return notPlainlyOurs(dir, "your home folder or Termux's programs")
	}
	if filepath.Base(dir) == ".joey" {
		return nil
	}
	for _, entry := range entries {
		if !slices.ContainsFunc(dataNames, func(pattern string) bool {
			matched, _ := filepath.Match(pattern, entry.Name())
			return matched
		}) {
			return notPlainlyOurs(dir, entry.Name())
		}
	}
	if len(entries) > 0 && !exists(filepath.Join(dir, "joey.db")) {
		return notPlainlyOurs(dir, "files, but no joey.db")
	}
	return nil
}

func holds(dir, path string) bool {
	path, err := filepath.EvalSymlinks(path)
	return err == nil && strings.HasPrefix(path+"/", strings.TrimSuffix(dir, "/")+"/")
}

func notPlainlyOurs(dir, stranger string) error {
	return &fault.Error{
		Kind:    fault.Denied,
		Code:    "purge_refused",
		Message: fmt.Sprintf("The data folder %s is not plainly Joey's alone: it holds %s. Nothing was removed.", dir, stranger),
		Fix:     "Uninstall without --purge, then delete what you no longer want yourself.",
	}
}

func inUse() error {
	return &fault.Error{
		Kind:    fault.Conflict,
		Code:    "purge_in_use",
		Message: "A Joey that was started by hand is using the data folder.",
		Fix:     "Stop it, then try again.",
	}
}

func (m *Manager) purge(ctx context.Context) error {
	dir, err := filepath.EvalSymlinks(m.options.DataDir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	lock := FolderLock(dir)
	if held, _ := lock.TryLockContext(ctx, pollEvery); !held {
		return inUse()
	}
	return errors.Join(os.RemoveAll(dir), lock.Close(), removeIfThere(m.options.DataDir))
}
