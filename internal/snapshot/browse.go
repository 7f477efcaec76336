package snapshot

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"joey/internal/fault"
	"joey/internal/tool"
	"joey/internal/workspace"
)

func notKept(path string) error {
	return &fault.Error{
		Kind:    fault.NotFound,
		Code:    "not_in_snapshot",
		Message: fmt.Sprintf("The snapshot has no such file or folder as %q.", tool.Clip(path, 200)),
		Fix:     "List the snapshot's folder to see what is there. A snapshot holds the workspace only, less what was too large or unreadable.",
	}
}

// Clean returns the name that a snapshot has for a path. Today's links have no say in it.
func (h *History) Clean(typed string) (string, error) {
	path := filepath.Clean(typed)
	if filepath.IsAbs(path) {
		path, _ = filepath.Rel(h.options.Workspace.Dir, path)
	}
	if !filepath.IsLocal(path) || strings.ContainsRune(path, 0) {
		return "", notKept(typed)
	}
	return path, h.options.Workspace.Closed(path)
}

// CleanAll is Clean for each path. With none, it returns the whole workspace.
func (h *History) CleanAll(typed []string) (paths []string, _ error) {
	if len(typed) == 0 {
		return []string{"."}, nil
	}
	for _, one := range typed {
		// An empty one in a list is a slip, and must not stand for everything.
		if one == "" {
			return nil, notKept(one)
		}
		path, err := h.Clean(one)
		if err != nil {
			return nil, err
		}
		paths = append(paths, path)
	}
	return paths, nil
}

func (w *work) stateOf(id string) (state, error) {
	row, err := w.row(w.ctx, id)
	return decode(row.State), err
}

// kept returns what a snapshot holds at a path.
func (w *work) kept(id, typed string) (entry, KeptFile, error) {
	path, err := w.Clean(typed)
	if err != nil {
		return entry{}, KeptFile{}, err
	}
	then, err := w.stateOf(id)
	if err != nil {
		return entry{}, KeptFile{}, err
	}
	e, _, err := w.find(then, path)
	if err == nil && !e.hasContent() {
		err = notKept(path)
	}
	return e, e.view(path), err
}

func (e entry) view(path string) KeptFile {
	info := workspace.Info{Mode: e.mode, Size: e.size, Modified: time.Unix(0, e.modified)}
	return KeptFile{Path: path, Entry: workspace.NewEntry(filepath.Base(path), info), Outside: e.outside}
}

func wrongKind(item KeptFile) error {
	return &fault.Error{
		Kind:    fault.Invalid,
		Code:    "snapshot_wrong_kind",
		Message: fmt.Sprintf("In the snapshot, %q is a %s.", item.Path, item.Type),
		Fix:     "Only a folder can be listed, and only a file or a link can be read.",
	}
}

// Stat describes a path of a snapshot.
func (h *History) Stat(ctx context.Context, id, path string) (KeptFile, error) {
	w := h.begin(ctx)
	defer w.end()
	_, item, err := w.kept(id, path)
	return item, err
}

// Browse lists a folder of a snapshot, by name.
func (h *History) Browse(ctx context.Context, id, path string) ([]KeptFile, error) {
	w := h.begin(ctx)
	defer w.end()
	e, listed, err := w.kept(id, path)
	if err != nil {
		return nil, err
	} else if e.kind != folder {
		return nil, wrongKind(listed)
	}
	entries, err := w.children(e)
	items := make([]KeptFile, 0, len(entries))
	for _, child := range entries {
		if path := filepath.Join(listed.Path, child.name); child.hasContent() && w.space.Closed(path) == nil {
			items = append(items, child.view(path))
		}
	}
	slices.SortStableFunc(items, func(a, b KeptFile) int { return strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)) })
	return items, err
}

// Open returns the content of a snapshot's file, or a link's target.
func (h *History) Open(ctx context.Context, id, path string) (io.ReadCloser, KeptFile, error) {
	w := h.begin(ctx)
	defer w.end()
	e, item, err := w.kept(id, path)
	if err != nil {
		return nil, item, err
	} else if e.kind == folder {
		return nil, item, wrongKind(item)
	}
	content, err := w.open(e.content)
	if err != nil {
		return nil, item, err
	}
	item.Size = e.size
	return content, item, nil
}

// Read returns a part of a snapshot's text file, as the workspace would.
func (h *History) Read(ctx context.Context, id, path string, part workspace.Part) (*workspace.Text, error) {
	content, item, err := h.Open(ctx, id, path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = content.Close() }()
	// The text is paged from a file of its own, which has no name, so that a kill leaves nothing.
	whole, err := os.CreateTemp(h.options.Dir, "text")
	if err != nil {
		return nil, err
	}
	defer func() { _ = whole.Close() }()
	removeErr := os.Remove(whole.Name())
	if _, err := io.Copy(io.NewOffsetWriter(whole, 0), content); err != nil || removeErr != nil {
		return nil, cmp.Or(err, removeErr)
	}
	return workspace.ReadText(whole, item.Path, item.Size, part)
}
