package workspace

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// Write replaces or creates a file, and the folders above it. The path must be clean.
// A non-empty outside marks the file as holding outside text.
func (w *Workspace) Write(ctx context.Context, path string, content io.Reader, outside string) (created bool, err error) {
	root, err := w.open()
	if err != nil {
		return false, err
	}
	defer func() { _ = root.Close() }()
	mode := fs.FileMode(0o600)
	old, err := root.Stat(path)
	if err == nil && old.IsDir() {
		return false, explain(path, &fs.PathError{Err: syscall.EISDIR})
	} else if err == nil {
		mode = old.Mode().Perm()
	}
	var newFolders []string
	for folder := filepath.Dir(path); outside != "" && folder != "." && w.Exists(folder) != nil; folder = filepath.Dir(folder) {
		newFolders = append(newFolders, folder)
	}
	// The mark goes on before the content and comes off after it, so that a kill cannot wash it off.
	if err := replace(root, path, content, mode, func(staged fs.FileInfo) error {
		if outside == "" {
			return nil
		}
		return w.setMark(ctx, append(markKeys(path, staged), newFolders...), outside)
	}); err != nil {
		return false, explain(path, err)
	}
	if outside == "" {
		w.clearMark(ctx, markKeys(path, old))
	} else if old != nil {
		w.clearMark(ctx, []string{identity(old)})
	}
	return old == nil, nil
}

// replace calls ready when the new file is whole, and before it takes the path.
func replace(root *os.Root, path string, content io.Reader, mode fs.FileMode, ready func(staged fs.FileInfo) error) error {
	if err := root.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	staged := filepath.Join(filepath.Dir(path), ".joey-"+rand.Text())
	file, err := root.OpenFile(staged, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, writeErr := io.Copy(file, content)
	info, err := file.Stat()
	// Root.Chmod would make a system call that Android kills for.
	if err = errors.Join(writeErr, err, file.Chmod(mode), file.Sync(), file.Close()); err == nil {
		err = ready(info)
	}
	if err == nil {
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
	info, _ := root.Lstat(path) // Remove meets the same error.
	if err := root.Remove(path); err != nil {
		return explain(path, err)
	}
	w.clearMark(ctx, markKeys(path, info))
	return nil
}
