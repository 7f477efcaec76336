package snapshot

import (
	"cmp"
	"context"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"joey/internal/fault"
	"joey/internal/store/db"
	"joey/internal/workspace"
)

// ownerAll is what a folder's mode needs for its entries to be changed.
const ownerAll fs.FileMode = 0o700

// applying takes files from the state that was just scanned to another.
type applying struct {
	*work
	// left are the paths whose step was not taken.
	left map[string]bool
	// modes are what folders get at the end, since one that is read-only cannot be filled.
	modes map[string]fs.FileMode
	// full stops all further steps, and damaged only its own.
	full, damaged error
}

// apply takes the steps that it can, and returns those that are notable. It never replaces what
// was not kept: a file that was left out, or one that has changed since the scan.
func (w *work) apply(steps []difference) ([]difference, Restored, error) {
	slices.SortFunc(steps, byPath)
	a := &applying{work: w, left: map[string]bool{}, modes: map[string]fs.FileMode{}}
	a.unlock(steps)
	for _, step := range slices.Backward(steps) {
		if step.unkept() {
			a.left[step.path] = true
		} else if step.from.kind != missing && (step.to.kind == missing || (step.from.kind == folder) != (step.to.kind == folder)) {
			a.try(step, step.from, func() error { return w.space.Delete(w.ctx, step.path) })
		}
	}
	if err := a.markNames(steps); err != nil {
		a.full = err
	}
	for _, step := range steps {
		present := step.from
		if (step.from.kind == folder) != (step.to.kind == folder) {
			present = entry{}
		}
		if step.to.hasContent() {
			a.try(step, present, func() error { return a.place(step) })
		}
	}
	for _, path := range slices.Backward(slices.Sorted(maps.Keys(a.modes))) {
		if info, err := w.space.Stat(path); err == nil && info.Mode.IsDir() && info.Mode != a.modes[path] {
			a.left[path] = w.space.MakeFolder(path, a.modes[path]) != nil || a.left[path]
		}
	}

	made := notable(slices.DeleteFunc(slices.Clone(steps), func(step difference) bool { return a.left[step.path] }))
	outcome := Restored{Restored: len(made)}
	if left := notable(slices.DeleteFunc(steps, func(step difference) bool { return !a.left[step.path] })); len(left) > 0 {
		outcome.Note = "Left as they are, being too large to keep, unreadable, unwritable or in use: " + w.nameSome(left) + "."
		for _, step := range left {
			outcome.Outside = cmp.Or(outcome.Outside, step.change().Outside)
		}
	}
	return made, outcome, cmp.Or(a.full, a.damaged)
}

// try takes a step, if the path still holds what is expected.
func (a *applying) try(step difference, expected entry, take func() error) {
	if a.left[step.path] || a.full != nil || !a.holds(step.path, expected) {
		a.left[step.path] = true
	} else if err := take(); err != nil {
		if a.left[step.path] = true; fault.From(err).Kind == fault.NoSpace {
			a.full = err
		} else if fault.Is(err, errDamaged.Code) {
			a.damaged = err
		}
	}
}

func (a *applying) holds(path string, expected entry) bool {
	info, err := a.space.Stat(path)
	switch expected.kind {
	case missing:
		return isMissing(err)
	case folder:
		return info.Mode.IsDir()
	}
	return err == nil && info.Mode == expected.mode && info.Size == expected.size && info.Modified.UnixNano() == expected.modified
}

// unlock makes the folders that the steps are in writable for now.
func (a *applying) unlock(steps []difference) {
	seen := map[string]bool{}
	for _, step := range steps {
		parent := filepath.Dir(step.path)
		if seen[parent] {
			continue
		}
		seen[parent] = true
		if info, err := a.space.Stat(parent); err == nil && info.Mode.IsDir() && info.Mode&ownerAll != ownerAll {
			a.modes[parent] = info.Mode
			_ = a.space.MakeFolder(parent, info.Mode|ownerAll) // The steps in it meet what is wrong.
		}
	}
}

// markNames puts their mark on the folders and links that are to come back: a name can carry words too.
func (a *applying) markNames(steps []difference) error {
	var marks []db.MarkFileParams
	for _, step := range steps {
		if (step.to.kind == link || step.to.kind == folder && step.from.kind != folder) && step.to.outside != "" && !filepath.IsAbs(step.path) {
			marks = append(marks, db.MarkFileParams{Path: step.path, Outside: step.to.outside})
		}
	}
	if len(marks) == 0 {
		return nil
	}
	return a.db.WriteSynced(a.ctx, func(ctx context.Context, q *db.Queries) error {
		for _, mark := range marks {
			if err := q.MarkFile(ctx, mark); err != nil {
				return err
			}
		}
		return nil
	})
}

func (a *applying) place(step difference) error {
	switch step.to.kind {
	case folder:
		a.modes[step.path] = step.to.mode
		return a.space.MakeFolder(step.path, step.to.mode|ownerAll)
	case link:
		target, err := a.read(step.to.content)
		if err != nil {
			return err
		}
		return a.space.Link(step.path, string(target))
	}
	content, err := a.open(step.to.content)
	if err != nil {
		return err
	}
	defer func() { _ = content.Close() }()
	return a.space.Put(a.ctx, step.path, content, workspace.Placing{Mode: step.to.mode, Modified: time.Unix(0, step.to.modified), Outside: step.to.outside})
}
