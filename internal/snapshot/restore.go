package snapshot

import (
	"context"
	"slices"

	"joey/internal/store"
	"joey/internal/store/db"
	"joey/internal/workspace"
)

// Restore puts some paths back as a snapshot has them, or with none the whole workspace. It can be undone.
func (h *History) Restore(ctx context.Context, id string, paths []string) (Restored, error) {
	return h.restore(ctx, id, paths, func(w *work, tops []string, from func(state) error) (string, error) {
		return h.track(w.ctx, intent{record: db.OpenUndoRecordParams{ID: store.NewID(), Summary: "Restore a snapshot"}, paths: tops, whole: tops}, from)
	})
}

// RestoreKept is Restore for a tool's call, which Keep has made undoable already.
func (h *History) RestoreKept(ctx context.Context, id string, paths []string) (Restored, error) {
	return h.restore(ctx, id, paths, func(w *work, tops []string, from func(state) error) (string, error) {
		now, err := w.scan(w.scope(tops), tops, nil)
		if err != nil {
			return "", err
		}
		return "", from(now)
	})
}

// restore calls keep, which scans the paths and passes on their state.
func (h *History) restore(ctx context.Context, id string, typed []string, keep func(w *work, paths []string, from func(now state) error) (undo string, _ error)) (outcome Restored, _ error) {
	h.reverting.Lock()
	defer h.reverting.Unlock()
	w := h.begin(context.WithoutCancel(ctx))
	defer w.end()
	paths, err := h.CleanAll(typed)
	if err != nil {
		return outcome, err
	}
	kept, err := w.stateOf(id)
	if err != nil {
		return outcome, err
	}
	undo, err := keep(w, paths, func(now state) error {
		steps, err := w.planRestore(kept, now, paths)
		if err != nil {
			return err
		}
		// No card or list shows a closed path, so nobody has agreed to lose what it holds now.
		closed, steps := split(steps, func(step difference) bool { return w.space.Closed(step.path) != nil })
		made, left, err := w.apply(steps)
		outcome = w.outcome(made, append(left, notable(closed)...))
		return err
	})
	outcome.Undo = undo
	return outcome, err
}

func (w *work) planRestore(kept, now state, paths []string) ([]difference, error) {
	var wanted []string
	for _, path := range paths {
		then, _, err := w.find(kept, path)
		if err != nil {
			return nil, err
		}
		if then.kind != missing {
			wanted = append(wanted, path)
		} else if w.space.Exists(path) != nil {
			return nil, notKept(path)
		}
	}
	steps, err := w.between(now, kept)
	return slices.DeleteFunc(steps, func(step difference) bool {
		chosen := slices.ContainsFunc(paths, func(path string) bool { return workspace.Within(step.path, path) })
		leadsThere := step.from.kind != folder && slices.ContainsFunc(wanted, func(path string) bool { return workspace.Within(path, step.path) })
		return !chosen && !leadsThere
	}), err
}

// between compares a state of some paths with what a snapshot has at them.
func (w *work) between(now, kept state) ([]difference, error) {
	then := make(state, len(now))
	for i, present := range now {
		var err error
		if then[i], _, err = w.find(kept, present.name); err != nil {
			return nil, err
		}
		then[i].name = present.name
	}
	return w.compare(".", now, then)
}
