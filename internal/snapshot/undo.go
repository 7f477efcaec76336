package snapshot

import (
	"context"
	"io/fs"
	"maps"
	"slices"

	"joey/internal/fault"
	"joey/internal/store"
	"joey/internal/store/db"
)

// Undo puts back what a call or a turn changed. Unless forced, it changes nothing if later work is in the way.
func (h *History) Undo(ctx context.Context, request UndoRequest) (Undone, error) {
	h.reverting.Lock()
	defer h.reverting.Unlock()
	// A page that goes to sleep must not leave it half done.
	w := h.begin(context.WithoutCancel(ctx))
	defer w.end()
	w.settle()
	records, err := w.toUndo(request)
	if err != nil || len(records) == 0 {
		return Undone{Done: true, Conflicts: []string{}}, err
	}
	done, paths := effects{}, []string(nil)
	for _, record := range records {
		own, err := w.effectsOf(record)
		if err != nil {
			return Undone{}, err
		}
		for _, next := range own {
			done.then(next)
		}
		paths = append(paths, state(decode(record.StateBefore)).paths()...)
	}

	// The files that it replaces are kept at any size.
	var files []string
	for path, e := range done {
		if e.from.kind == file || e.to.kind == file {
			files = append(files, path)
		}
	}

	var outcome Undone
	var made, left []difference
	undo := db.OpenUndoRecordParams{ID: store.NewID(), SessionID: records[0].SessionID, Summary: "Undo"}
	id, err := h.track(w.ctx, intent{record: undo, paths: paths, whole: files}, func(now state) error {
		p, err := w.planUndo(records, done, now)
		if err != nil {
			return err
		}
		outcome.Conflicts, outcome.Done = w.nameConflicts(p.conflicts), len(p.conflicts) == 0 || request.Force
		if !outcome.Done {
			return nil
		}
		made, left, err = w.apply(slices.Collect(maps.Values(p.steps)))
		// While kept content has yet to come back, the undo must be open to another try.
		if err != nil || slices.ContainsFunc(left, func(step difference) bool { return step.to.hasContent() }) {
			return err
		}
		return w.db.Write(w.ctx, func(ctx context.Context, q *db.Queries) error {
			for _, record := range records {
				if err := q.MarkUndone(ctx, db.MarkUndoneParams{ID: record.ID, UndoneBy: undo.ID}); err != nil {
					return err
				}
			}
			return nil
		})
	})
	outcome.Restored = w.outcome(made, left)
	outcome.Undo = id
	if len(made) > 0 && undo.SessionID != "" {
		h.options.Undid(w.ctx, undo.SessionID, w.nameSome(made), outsideOf(made))
	}
	return outcome, err
}

// toUndo returns the records that a request names and that are not undone, oldest first.
func (w *work) toUndo(request UndoRequest) (standing []db.UndoRecord, err error) {
	records := make([]db.UndoRecord, 1)
	switch {
	case (request.Call == "") == (request.Turn == ""):
		err = &fault.Error{Kind: fault.Invalid, Code: "undo_unfit", Message: "An undo is of one call or of one turn.", Fix: "Give call or turn, and not both."}
	case request.Call != "":
		records[0], err = w.record(request.Call)
	default:
		if records, err = w.db.Read.UndoRecordsOfTurn(w.ctx, request.Turn); err == nil && len(records) == 0 {
			err = errNothingKept
		}
	}
	if err != nil {
		return nil, err
	}
	for _, record := range records {
		if undone, err := w.isUndone(record.UndoneBy); err != nil {
			return nil, err
		} else if !undone {
			standing = append(standing, record)
		}
	}
	return standing, nil
}

// undoPlan is the steps from the present state, by path, and the paths where they overwrite later work.
type undoPlan struct {
	steps     map[string]difference
	conflicts []string
}

func (p *undoPlan) add(step difference, conflicts bool) {
	if p.steps[step.path] = step; conflicts && !step.unkept() {
		p.conflicts = append(p.conflicts, step.path)
	}
}

func (w *work) planUndo(records []db.UndoRecord, done effects, now state) (*undoPlan, error) {
	p := &undoPlan{steps: map[string]difference{}}
	for path, e := range done {
		present, _, err := w.find(now, path)
		if err != nil {
			return nil, err
		}
		if !e.from.same(e.to) && !present.same(e.from) {
			p.add(difference{path, present, e.from}, !present.alike(e.from) && (e.shared || !present.alike(e.to)))
		}
	}
	if err := w.spareRepositories(p, records, now); err != nil {
		return nil, err
	}
	for _, path := range slices.Sorted(maps.Keys(p.steps)) {
		if err := w.planParents(p, p.steps[path], now); err != nil {
			return nil, err
		}
		if err := w.planLaterFiles(p, p.steps[path]); err != nil {
			return nil, err
		}
	}
	return p, nil
}

// planParents brings back the folders that a path needs, where they have since gone, or become a file or a link.
func (w *work) planParents(p *undoPlan, step difference, now state) error {
	if !step.to.hasContent() {
		return nil
	}
	for _, parent := range above(step.path) {
		present, covered, err := w.find(now, parent)
		if err != nil {
			return err
		}
		if _, planned := p.steps[parent]; covered && !planned && present.kind != folder {
			p.add(difference{parent, present, entry{kind: folder, mode: fs.ModeDir | ownerAll}}, present.kind != missing)
		}
	}
	return nil
}

// planLaterFiles spares a folder that others have since put files in, unless something else needs its name.
func (w *work) planLaterFiles(p *undoPlan, step difference) error {
	if step.from.kind != folder || step.to.kind == folder {
		return nil
	}
	removals, err := w.compareBelow(step)
	for _, removal := range removals {
		if planned, ok := p.steps[removal.path]; ok && planned.to.kind == missing {
			continue
		} else if step.to.kind == missing {
			delete(p.steps, step.path)
			p.conflicts = slices.DeleteFunc(p.conflicts, func(path string) bool { return path == step.path })
			break
		}
		p.add(removal, true)
	}
	return err
}

// nameConflicts has one stand-in for all the closed paths.
func (w *work) nameConflicts(paths []string) []string {
	const most = 100
	differences := make([]difference, 0, len(paths))
	for _, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		differences = append(differences, difference{path: path, from: entry{kind: file}, to: entry{kind: file}})
	}
	names, open := []string{}, w.shown(differences)
	if len(open) < len(differences) {
		names = append(names, "(closed files)")
	}
	for _, d := range open[:min(len(open), most-len(names))] {
		names = append(names, d.path)
	}
	return names
}
