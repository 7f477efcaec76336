package snapshot

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"joey/internal/fault"
	"joey/internal/store"
	"joey/internal/store/db"
	"joey/internal/tool"
)

// intent is a change that is about to be made.
type intent struct {
	record db.OpenUndoRecordParams
	// paths are what it may touch. Within the whole ones, a file is kept whatever its size.
	paths, whole []string
	// blind is true of a change that would not spare what could not be kept.
	blind bool
}

// Keep implements tool.Keeper.
func (h *History) Keep(ctx context.Context, caller tool.Caller, call *tool.Call, run func()) (*tool.Changes, error) {
	record := db.OpenUndoRecordParams{ID: call.ID, SessionID: caller.SessionID, TurnID: caller.TurnID, Summary: call.Name, RunsCode: flag(call.Action.RunsCode)}
	in := intent{record: record, paths: call.Action.Touches, whole: call.Action.Touches, blind: true}
	if call.Action.RunsCode {
		in.paths = append([]string{"."}, in.paths...)
	}
	return h.around(ctx, in, func(state) { run() })
}

// Track makes a change of the owner's to some clean paths undoable, even one that fails halfway.
// It returns the ID that undoes it, or "" if nothing changed.
func (h *History) Track(ctx context.Context, summary string, paths []string, change func() error) (id string, err error) {
	record := db.OpenUndoRecordParams{ID: store.NewID(), Summary: summary}
	return h.track(ctx, intent{record: record, paths: paths, whole: paths, blind: true}, func(state) error { return change() })
}

func (h *History) track(ctx context.Context, in intent, change func(before state) error) (string, error) {
	var changeErr error
	changes, err := h.around(ctx, in, func(before state) { changeErr = change(before) })
	if err != nil {
		return "", err
	} else if changes == nil {
		return "", changeErr
	}
	return in.record.ID, changeErr
}

// around records the paths before and after run. It holds no lock meanwhile.
func (h *History) around(ctx context.Context, in intent, run func(before state)) (*tool.Changes, error) {
	h.running.Store(in.record.ID, true)
	defer h.pruneSoon()
	defer h.running.Delete(in.record.ID)
	before, err := h.openRecord(ctx, in)
	if err != nil {
		return nil, err
	}
	run(before)

	w := h.begin(context.WithoutCancel(ctx))
	defer w.end()
	changes, err := w.report(in, before)
	if err != nil {
		slog.Warn("could not record what a call changed", "error", err)
		return &tool.Changes{Paths: []string{}, Note: "Joey could not record what this changed, and tries again before the next change or undo."}, nil
	}
	return changes, nil
}

func cannotKeep(path string) error {
	return &fault.Error{
		Kind:    fault.Conflict,
		Code:    "cannot_keep",
		Message: fmt.Sprintf("%q, or something in it, cannot be read. A change to it could not be undone, so none was made.", path),
		Fix:     "Make it readable with chmod, or change it with a shell command.",
	}
}

func (h *History) openRecord(ctx context.Context, in intent) (state, error) {
	w, record := h.begin(ctx), in.record
	defer w.end()
	w.settle()
	// The record comes before the scan, which may take long, so that it overlaps what others change meanwhile.
	record.CreatedAt = time.Now().UnixMilli()
	if err := w.db.Write(ctx, func(ctx context.Context, q *db.Queries) error { return q.OpenUndoRecord(ctx, record) }); err != nil {
		return nil, err
	}
	before, err := w.scan(w.scope(in.paths), in.whole, nil)
	if err != nil {
		return nil, err
	}
	for _, top := range before {
		if in.blind && top.name != "." && top.omitted > 0 {
			return nil, cannotKeep(top.name)
		}
	}
	changes := append(remember(before), func(ctx context.Context, q *db.Queries) error {
		return q.SetStateBefore(ctx, db.SetStateBeforeParams{ID: record.ID, StateBefore: encode(before)})
	})
	if record.RunsCode == 1 {
		automatic, err := w.automatic(record.TurnID, named(before, "."))
		if err != nil {
			return nil, err
		}
		changes = append(changes, automatic...)
	}
	if err := w.commit(w.db.WriteSynced, changes...); err != nil {
		return nil, err
	}
	if record.RunsCode == 1 && record.TurnID != "" {
		w.noteSnapped(record.TurnID)
	}
	return before, nil
}

// endRecord stores the state after a change, or drops the record if there was none.
func (w *work) endRecord(id string, before state, whole []string, late bool) error {
	after, err := w.scan(before.paths(), whole, before)
	if err != nil {
		return err
	}
	differences, err := w.compare(".", before, after)
	// With what was kept gone there is nothing to undo, and an open record would cost every later change a scan.
	if err != nil && (!late || !errors.Is(err, errDamaged)) {
		return err
	}
	return w.commit(w.db.Write, append(remember(after), func(ctx context.Context, q *db.Queries) error {
		if len(differences) == 0 {
			return q.DeleteUndoRecord(ctx, id)
		}
		return q.EndUndoRecord(ctx, db.EndUndoRecordParams{ID: id, StateAfter: encode(after), EndedLate: flag(late)})
	})...)
}

// report ends a record, and returns nil if nothing changed.
func (w *work) report(in intent, before state) (*tool.Changes, error) {
	if err := w.endRecord(in.record.ID, before, in.whole, false); err != nil {
		return nil, err
	}
	record, err := w.db.Read.GetUndoRecord(w.ctx, in.record.ID)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	done, err := w.effectsOf(record)
	if err != nil || len(done) == 0 {
		return nil, err
	}
	const mostPaths = 20
	differences := notable(done.differences())
	changes := &tool.Changes{Count: len(differences), Paths: []string{}}
	for _, d := range differences {
		if len(changes.Paths) < mostPaths && d.to.kind != missing && w.space.Closed(d.path) == nil {
			changes.Paths = append(changes.Paths, d.path)
		}
	}
	// A file that has only outgrown the quota is kept when the undo comes to replace it.
	if unkept := slices.DeleteFunc(differences, func(d difference) bool {
		return !d.unkept() || d.from.kind == file && w.space.Fits(d.to.size) != nil
	}); len(unkept) > 0 {
		changes.Note = "Too large to keep or unreadable, so undo does not cover: " + w.nameSome(unkept) + "."
	}
	return changes, nil
}

// settle ends the records that a kill, a full disk or a refusal has left open. One that still cannot end stays open.
func (w *work) settle() {
	open, err := w.db.Read.OpenUndoRecords(w.ctx)
	for _, listed := range open {
		if _, running := w.running.Load(listed.ID); running {
			continue
		}
		// It may have ended by itself since it was listed.
		if record, getErr := w.db.Read.GetUndoRecord(w.ctx, listed.ID); getErr == nil && record.EndedAfter == 0 {
			before := state(decode(record.StateBefore))
			err = errors.Join(err, w.endRecord(record.ID, before, before.paths(), true))
			w.abandon()
			w.pruneSoon()
		}
	}
	if err != nil {
		slog.Warn("could not record what an interrupted call changed", "error", err)
	}
}
