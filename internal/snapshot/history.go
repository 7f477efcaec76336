// Package snapshot keeps earlier states of files, for snapshots and for undo.
package snapshot

import (
	"context"
	"errors"
	"io"
)

// History is the kept states of the workspace.
type History struct{}

// Track makes a change of the owner's undoable, and returns the ID that undoes it, or "" if nothing changed.
func (h *History) Track(_ context.Context, _ string, _ []string, change func() error) (string, error) {
	return "", change()
}

func (h *History) Undo(context.Context, UndoRequest) (Undone, error) {
	return Undone{}, errors.ErrUnsupported
}
func (h *History) Undoables(context.Context, string) ([]Undoable, error) {
	return nil, errors.ErrUnsupported
}
func (h *History) CallChanges(context.Context, string, int, int) ([]PathDiff, int, error) {
	return nil, 0, errors.ErrUnsupported
}
func (h *History) List(context.Context, string, int) ([]Snapshot, string, error) {
	return nil, "", errors.ErrUnsupported
}
func (h *History) Create(context.Context, string, string) (Snapshot, error) {
	return Snapshot{}, errors.ErrUnsupported
}
func (h *History) Delete(context.Context, string) error { return errors.ErrUnsupported }
func (h *History) Browse(context.Context, string, string) ([]KeptFile, error) {
	return nil, errors.ErrUnsupported
}
func (h *History) Open(context.Context, string, string) (io.ReadCloser, KeptFile, error) {
	return nil, KeptFile{}, errors.ErrUnsupported
}
func (h *History) Changes(context.Context, string, string) ([]PathChange, error) {
	return nil, errors.ErrUnsupported
}
func (h *History) Diff(context.Context, string, string) (PathDiff, error) {
	return PathDiff{}, errors.ErrUnsupported
}
func (h *History) Restore(context.Context, string, []string) (Restored, error) {
	return Restored{}, errors.ErrUnsupported
}
