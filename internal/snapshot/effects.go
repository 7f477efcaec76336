package snapshot

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"slices"
	"time"

	"joey/internal/fault"
	"joey/internal/store"
	"joey/internal/store/db"
	"joey/internal/workspace"
)

var errNothingKept = &fault.Error{
	Kind:    fault.NotFound,
	Code:    "nothing_to_undo",
	Message: "There is nothing to undo: this changed no file, or is too old to be kept.",
	Fix:     "Look for an earlier state among the snapshots.",
}

var errUnfinished = &fault.Error{
	Kind:    fault.Conflict,
	Code:    "undo_unfinished",
	Message: "This is still running, or Joey has had no room to record its end.",
	Fix:     "Stop it or wait for it. If it has ended, free some space.",
}

// lateAfter is how long into a call whose end was not seen a change is still taken for its own.
const lateAfter = time.Minute

// effect is what one or more calls did to a path.
type effect struct {
	difference
	// shared means that others changed the path too, between those calls or during one.
	shared bool
}

// effects are by path.
type effects map[string]effect

// then adds what came next.
func (all effects) then(next effect) {
	if earlier, ok := all[next.path]; ok {
		next.shared = next.shared || earlier.shared || !earlier.to.alike(next.from)
		next.from = earlier.from
	}
	all[next.path] = next
}

func (all effects) differences() (differences []difference) {
	for _, done := range all {
		differences = append(differences, done.difference)
	}
	slices.SortFunc(differences, byPath)
	return differences
}

func (w *work) recorded(record db.UndoRecord) ([]difference, error) {
	if record.EndedAfter == 0 {
		return nil, errUnfinished
	}
	return w.compare(".", decode(record.StateBefore), decode(record.StateAfter))
}

// effectsOf is what changed during a call, less what is known to be the work of others.
func (w *work) effectsOf(record db.UndoRecord) (effects, error) {
	differences, err := w.recorded(record)
	if err != nil {
		return nil, err
	}
	known, doubtful, err := w.meanwhile(record)
	if err != nil {
		return nil, err
	}
	unended, err := w.unended(record)
	if err != nil {
		return nil, err
	}
	own := effects{}
	for _, d := range differences {
		other, isKnown := known[d.path]
		if isKnown && !other.shared && other.from.same(d.from) && other.to.same(d.to) {
			continue
		}
		_, isDoubtful := doubtful[d.path]
		isDoubtful = isDoubtful || slices.ContainsFunc(unended, func(top string) bool { return workspace.Within(d.path, top) })
		own[d.path] = effect{d, isKnown || isDoubtful || w.mayBeTheOwners(record, d)}
	}
	return own, nil
}

// mayBeTheOwners is true of a file that was uploaded during a command, or that came long after a call whose end was not seen.
func (w *work) mayBeTheOwners(record db.UndoRecord, d difference) bool {
	began := store.Time(record.CreatedAt)
	uploaded := record.RunsCode == 1 && d.from.kind == missing && d.to.outside == w.options.Uploaded && d.to.modified > began.UnixNano()
	// A file that is moved in keeps the first of its times.
	late := record.EndedLate == 1 && max(d.to.modified, d.to.changed) > began.Add(lateAfter).UnixNano()
	return d.to.kind == file && (uploaded || late)
}

// unended returns the paths of the calls that ran beside a command and are running still.
func (w *work) unended(record db.UndoRecord) (paths []string, _ error) {
	open, err := w.db.Read.OpenUndoRecords(w.ctx)
	for _, other := range open {
		if record.RunsCode == 1 && other.Position <= record.EndedAfter {
			paths = append(paths, state(decode(other.StateBefore)).paths()...)
		}
	}
	return paths, err
}

// meanwhile returns the changes of the calls that overlapped one. Those that began within it and
// named their paths are known to be theirs. Of two that overlap otherwise, either may have made a change.
func (w *work) meanwhile(record db.UndoRecord) (known, doubtful effects, _ error) {
	others, err := w.db.Read.UndoRecordsOverlapping(w.ctx, db.UndoRecordsOverlappingParams{Began: record.Position, Ended: record.EndedAfter})
	if err != nil {
		return nil, nil, err
	}
	slices.SortFunc(others, func(a, b db.UndoRecord) int { return cmp.Compare(a.Position, b.Position) })
	known, doubtful = effects{}, effects{}
	for _, other := range others {
		into := doubtful
		if other.RunsCode == 0 && other.EndedLate == 0 && other.Position > record.Position {
			into = known
		} else if record.RunsCode == 0 {
			continue
		}
		differences, err := w.recorded(other)
		if err != nil {
			return nil, nil, err
		}
		for _, d := range differences {
			into.then(effect{difference: d})
		}
	}
	return known, doubtful, nil
}

// isUndone follows a record's undo, the undo of that, and so on.
func (w *work) isUndone(by string) (undone bool, _ error) {
	for by != "" {
		undone = !undone
		undo, err := w.db.Read.GetUndoRecord(w.ctx, by)
		if err != nil && !errors.Is(err, sql.ErrNoRows) { // An undo that had nothing to change has no record.
			return false, err
		}
		by = undo.UndoneBy
	}
	return undone, nil
}

func (w *work) record(id string) (db.UndoRecord, error) {
	record, err := w.db.Read.GetUndoRecord(w.ctx, id)
	if errors.Is(err, sql.ErrNoRows) {
		err = errNothingKept
	}
	return record, err
}

// Undoables lists a conversation's calls that changed files, or with no ID the changes made outside any.
func (h *History) Undoables(ctx context.Context, sessionID string) ([]Undoable, error) {
	w := h.begin(ctx)
	defer w.end()
	rows, err := w.db.Read.UndoRecordsOfSession(ctx, sessionID)
	if err != nil {
		return nil, err
	}
	items := []Undoable{}
	for _, row := range rows {
		if sessionID != "" && row.TurnID == "" {
			continue // It is an undo.
		}
		undone, err := w.isUndone(row.UndoneBy)
		if err != nil {
			return nil, err
		}
		items = append(items, Undoable{Call: row.ID, Turn: row.TurnID, Summary: row.Summary, CreatedAt: store.Time(row.CreatedAt), Undone: undone})
	}
	return items, nil
}

// CallChanges returns up to limit of a call's changes, from start, and the number of them all.
func (h *History) CallChanges(ctx context.Context, id string, start, limit int) (items []PathDiff, total int, _ error) {
	w := h.begin(ctx)
	defer w.end()
	record, err := w.record(id)
	if err != nil {
		return nil, 0, err
	}
	done, err := w.effectsOf(record)
	if err != nil {
		return nil, 0, err
	}
	differences, size := w.shown(done.differences()), 0
	for _, d := range differences[min(start, len(differences)):] {
		if len(items) == limit || size > store.PageBytes {
			break
		}
		item, err := w.describe(d)
		if err != nil {
			return nil, 0, err
		}
		items, size = append(items, item), size+len(item.Diff)
	}
	return items, len(differences), nil
}
