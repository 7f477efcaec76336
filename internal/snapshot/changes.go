package snapshot

import (
	"context"
	"fmt"
	"io"
	"slices"

	"joey/internal/workspace"
)

// since returns how some clean paths, and all below them, differ now from a snapshot.
func (w *work) since(id string, paths ...string) ([]difference, error) {
	then, err := w.stateOf(id)
	if err != nil {
		return nil, err
	}
	now, err := w.scan(outermost(paths), nil, nil)
	if err != nil {
		return nil, err
	}
	// What has been read is stored, or each look would read it again.
	if len(w.fresh) > 0 {
		defer w.pruneSoon()
		if err := w.commit(w.db.Write, remember(now)...); err != nil {
			return nil, err
		}
	}
	differences, err := w.between(now, then)
	for i, d := range differences {
		differences[i].from, differences[i].to = d.to, d.from
	}
	return differences, err
}

// Changes lists what has changed since a snapshot, at some paths and below them, or with none anywhere.
func (h *History) Changes(ctx context.Context, id string, typed ...string) ([]PathChange, error) {
	paths, err := h.CleanAll(typed)
	if err != nil {
		return nil, err
	}
	w := h.begin(ctx)
	defer w.end()
	differences, err := w.since(id, paths...)
	changes := []PathChange{}
	for _, d := range w.shown(differences) {
		changes = append(changes, d.change())
	}
	return changes, err
}

// Diff shows how one path has changed since a snapshot. It is empty if it has not.
func (h *History) Diff(ctx context.Context, id, typed string) (PathDiff, error) {
	path, err := h.Clean(typed)
	if err != nil {
		return PathDiff{}, err
	}
	w := h.begin(ctx)
	defer w.end()
	differences, err := w.since(id, path)
	if err != nil {
		return PathDiff{}, err
	}
	if i := slices.IndexFunc(differences, func(d difference) bool { return d.path == path }); i >= 0 {
		return w.describe(differences[i])
	} else if w.space.Exists(path) != nil {
		return PathDiff{}, notKept(path)
	}
	return PathDiff{}, nil
}

// describe puts what lines cannot show in a line that starts with a backslash, as workspace.Diff does.
func (w *work) describe(d difference) (PathDiff, error) {
	described := PathDiff{PathChange: d.change()}
	remark := func(format string, values ...any) { described.Diff += fmt.Sprintf(`\ `+format+"\n", values...) }
	if d.unkept() {
		remark("Too large to keep, or unreadable")
		return described, nil
	}
	var sides [2][]byte
	for i, side := range []entry{d.from, d.to} {
		var err error
		if sides[i], err = w.start(side); err != nil {
			return described, err
		}
	}
	described.Diff = workspace.Diff(d.path, sides[0], sides[1])
	switch names := [...]string{"nothing", "a file", "a folder", "a link"}; {
	case d.from.kind != d.to.kind && max(d.from.kind, d.to.kind) > file:
		remark("From %s to %s", names[d.from.kind], names[d.to.kind])
	case d.from.kind != d.to.kind:
	case described.Diff == "" && d.from.kind == file && d.from.content != d.to.content:
		remark("Too large to compare line by line")
	case d.from.mode != d.to.mode:
		remark("The mode went from %o to %o", d.from.mode.Perm(), d.to.mode.Perm())
	case described.Diff == "":
		remark("Only the time of the last change differs")
	}
	return described, nil
}

// start is as much of a file or a link's target as a diff needs, and nil for anything else.
func (w *work) start(e entry) ([]byte, error) {
	if e.kind != file && e.kind != link {
		return nil, nil
	}
	content, err := w.open(e.content)
	if err != nil {
		return nil, err
	}
	defer func() { _ = content.Close() }()
	return io.ReadAll(io.LimitReader(content, workspace.DiffLimit+1))
}
