package snapshot

import (
	"context"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"sync"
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
	// modes are what folders get at the end, since one that is read-only cannot be filled.
	modes map[string]fs.FileMode

	outcomeMu sync.Mutex
	// left are the paths whose step was not taken.
	left map[string]bool
	// failure is a full disk, or damaged content. The other steps are still tried.
	failure error
}

// apply takes the steps that it can, and leaves the rest. It never replaces what was not kept:
// a file that was left out, or one that has changed since the scan.
func (w *work) apply(steps []difference) (made, left []difference, _ error) {
	slices.SortFunc(steps, byPath)
	a := &applying{work: w, left: map[string]bool{}, modes: map[string]fs.FileMode{}}
	a.unlock(steps)
	for _, step := range slices.Backward(steps) {
		if step.unkept() {
			a.left[step.path] = true
		} else if step.from.kind != missing && step.overwritten().kind == missing {
			a.try(step.path, step.from, func() error { return w.space.Delete(w.ctx, step.path) })
		}
	}
	err := a.markNames(steps)
	if err == nil {
		a.placeAll(steps)
	}
	for _, path := range slices.Backward(slices.Sorted(maps.Keys(a.modes))) {
		if info, _ := w.space.Stat(path); info.Mode.IsDir() && info.Mode != a.modes[path] {
			a.try(path, entry{kind: folder}, func() error { return w.space.MakeFolder(path, a.modes[path]) })
		}
	}
	if err != nil {
		return nil, nil, err
	}
	left, made = split(steps, func(step difference) bool { return a.left[step.path] })
	return notable(made), notable(left), a.failure
}

func split(steps []difference, test func(difference) bool) (yes, no []difference) {
	for _, step := range steps {
		if test(step) {
			yes = append(yes, step)
		} else {
			no = append(no, step)
		}
	}
	return yes, no
}

func (w *work) outcome(made, left []difference) Restored {
	outcome := Restored{Restored: len(made), Outside: outsideOf(left)}
	if len(left) > 0 {
		outcome.Note = "Left as they are, being too large to keep, unreadable, unwritable or in use: " + w.nameSome(left) + "."
	}
	return outcome
}

// overwritten is what a step replaces in one move. It is missing where that has to be removed first.
func (d difference) overwritten() entry {
	if d.to.kind == missing || (d.from.kind == folder) != (d.to.kind == folder) {
		return entry{}
	}
	return d.from
}

func (a *applying) placeAll(steps []difference) {
	// Each file is synced, and the disk takes several syncs as one.
	const filesAtOnce = 8
	var files sync.WaitGroup
	slots := make(chan struct{}, filesAtOnce)
	for _, step := range steps {
		place := func() { a.try(step.path, step.overwritten(), func() error { return a.place(step) }) }
		switch {
		case step.unkept() || step.to.kind == missing:
		case step.to.kind == file:
			slots <- struct{}{}
			files.Go(func() {
				place()
				<-slots
			})
		default:
			place()
		}
	}
	files.Wait()
}

// try takes a step, if the path still holds what is expected.
func (a *applying) try(path string, expected entry, take func() error) {
	var err error
	if a.holds(path, expected) {
		if err = take(); err == nil {
			return
		}
	}
	a.outcomeMu.Lock()
	defer a.outcomeMu.Unlock()
	if a.left[path] = true; fault.Is(err, "disk_full", errDamaged.Code) {
		a.failure = err
	}
}

func (a *applying) holds(path string, expected entry) bool {
	info, err := a.space.Stat(path)
	switch expected.kind {
	case missing:
		return workspace.IsMissing(err)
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
