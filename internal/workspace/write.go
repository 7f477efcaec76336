package workspace

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// Write replaces or creates a file, and the folders above it. The path must be clean.
// A non-empty outside marks the file as holding outside text.
func (w *Workspace) Write(ctx context.Context, path, content, outside string) (created bool, err error) {
	root, err := w.open()
	if err != nil {
		return false, err
	}
	defer func() { _ = root.Close() }()
	mode, created := fs.FileMode(0o600), true
	if info, err := root.Stat(path); err == nil && info.IsDir() {
		return false, explain(path, &fs.PathError{Err: syscall.EISDIR})
	} else if err == nil {
		mode, created = info.Mode().Perm(), false
	}
	// The mark goes on before the content and comes off after it, so that a kill cannot wash it off.
	if outside != "" {
		if err := w.setMark(ctx, path, outside); err != nil {
			return false, err
		}
	}
	if err := replace(root, path, content, mode); err != nil {
		return false, explain(path, err)
	}
	if outside == "" {
		w.clearMark(ctx, path)
	}
	return created, nil
}

func replace(root *os.Root, path, content string, mode fs.FileMode) error {
	if err := root.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	staged := filepath.Join(filepath.Dir(path), ".joey-"+rand.Text())
	file, err := root.OpenFile(staged, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(content)
	// Root.Chmod would make a system call that Android kills for.
	if err = errors.Join(err, file.Chmod(mode), file.Sync(), file.Close()); err == nil {
		err = root.Rename(staged, path)
	}
	if err != nil {
		_ = root.Remove(staged)
	}
	return err
}

// Exists says, as a fault, if there is nothing at a clean path.
func (w *Workspace) Exists(path string) error {
	_, err := os.Lstat(filepath.Join(w.Dir, path))
	return explain(path, err)
}

// Delete removes a file, a link or an empty folder. The path must be clean.
func (w *Workspace) Delete(ctx context.Context, path string) error {
	root, err := w.open()
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	if err := root.Remove(path); err != nil {
		return explain(path, err)
	}
	w.clearMark(ctx, path)
	return nil
}
