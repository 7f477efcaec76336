package snapshot

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"math"
	"slices"
	"time"

	"joey/internal/store"
	"joey/internal/store/db"
	"joey/internal/workspace"
)

const (
	mostRecords   = 1000
	mostAutomatic = 50
	// pruneAfter is how long the history must lie unused.
	pruneAfter = 5 * time.Second
)

var errInUse = errors.New("the history is in use")

func (h *History) pruneSoon() {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.closed {
		return
	} else if h.timer != nil {
		h.timer.Reset(pruneAfter)
		return
	}
	h.timer = time.AfterFunc(pruneAfter, func() {
		if err := h.prune(); errors.Is(err, errInUse) {
			h.pruneSoon()
		} else if err != nil {
			slog.Warn("could not prune the history", "error", err)
		}
	})
}

// prune has the history to itself, and gives way as soon as other work wants it.
func (h *History) prune() (err error) {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	h.mu.Lock()
	alone, littered := !h.closed && h.inUse.TryLock(), h.littered
	if alone {
		h.stopPruning = stop
	}
	h.mu.Unlock()
	if !alone {
		return errInUse
	}
	defer h.inUse.Unlock()
	w := h.newWork(ctx)
	defer w.abandon()
	if err = w.pruneIfDue(littered); err != nil && ctx.Err() != nil {
		return errInUse
	}
	return err
}

func (w *work) pruneIfDue(littered bool) error {
	limit := int64(w.space.Limits().HistoryMB) * workspace.MB
	packs, packsErr := w.packSizes()
	last, lastErr := w.db.Read.LastScan(w.ctx)
	count, countErr := w.db.Read.CountHistory(w.ctx)
	if err := cmp.Or(packsErr, lastErr, countErr); err != nil {
		return err
	}
	var total int64
	for _, size := range packs {
		total += size
	}
	if total <= limit && count.Records <= mostRecords && count.Automatic <= mostAutomatic && last.Released == 0 && !littered {
		return nil
	}
	defer w.options.Working()()
	present := state(decode(last.State))
	if len(present) > 0 || total > limit {
		// On a full disk the last scan must do, since pruning is what makes room.
		if now, err := w.scan([]string{"."}, nil, nil); err == nil && w.commit(w.db.Write, remember(now)...) == nil {
			present = now
		}
		w.abandon()
	}
	held, err := w.newHolding()
	if err != nil {
		return err
	}
	drops, err := w.choose(held, present, limit)
	if err != nil {
		return err
	}
	return w.sweep(held, drops)
}

// unit is what is pruned as one: all of a turn, or one change outside any, with its undos.
type unit struct {
	// latest is a time, and then a position to settle ties.
	latest             [2]int64
	entries            []entry
	records, snapshots []string
	// needed units stay whatever they cost.
	needed bool
}

// choose holds all that stays, and returns the changes that drop the rest.
func (w *work) choose(held *holding, present state, limit int64) (drops []store.Change, _ error) {
	snapshots, snapshotsErr := w.db.Read.ListSnapshots(w.ctx, db.ListSnapshotsParams{Position: math.MaxInt64, Limit: -1})
	records, recordsErr := w.db.Read.AllUndoRecords(w.ctx)
	if err := cmp.Or(snapshotsErr, recordsErr); err != nil {
		return nil, err
	}
	free := slices.Clone(present)
	for _, row := range snapshots {
		if row.Automatic == 0 {
			free = append(free, decode(row.State)...)
		}
	}
	if _, err := held.add(free, math.MaxInt64); err != nil {
		return nil, err
	}

	var recordCount, snapshotCount int
	for _, u := range w.units(snapshots, records) {
		recordCount, snapshotCount = recordCount+len(u.records), snapshotCount+len(u.snapshots)
		room := limit
		if u.needed {
			room = math.MaxInt64
		} else if recordCount > mostRecords {
			room = -1
		}
		// Too many snapshots are no reason to lose a turn's undo.
		if snapshotCount > mostAutomatic && !u.needed {
			drops = append(drops, drop(nil, u.snapshots))
			if len(u.records) == 0 {
				continue
			}
		}
		size, err := held.add(u.entries, room)
		if err != nil {
			return nil, err
		}
		if limit -= size; size > room {
			limit, drops = -1, append(drops, drop(u.records, u.snapshots))
		}
	}
	return drops, nil
}

// units are newest first.
func (w *work) units(snapshots []db.Snapshot, records []db.UndoRecord) (all []*unit) {
	byKey := map[string]*unit{}
	unitOf := func(key string, at, position int64, states ...[]byte) *unit {
		if byKey[key] == nil {
			byKey[key] = &unit{}
			all = append(all, byKey[key])
		}
		u := byKey[key]
		if u.entries = append(u.entries, decode(slices.Concat(states...))...); at >= u.latest[0] {
			u.latest = [2]int64{at, position}
		}
		return u
	}
	for _, row := range snapshots {
		if row.Automatic == 1 {
			u := unitOf(cmp.Or(row.TurnID, row.ID), row.CreatedAt, 0, row.State)
			u.snapshots = append(u.snapshots, row.ID)
		}
	}
	newest, newestTurn := &unit{}, &unit{}
	for _, row := range records {
		u := unitOf(cmp.Or(row.TurnID, row.ID), row.CreatedAt, row.Position, row.StateBefore, row.StateAfter)
		u.records = append(u.records, row.ID)
		// Without its undo and the undo of that, a change could not tell whether it stands.
		if row.UndoneBy != "" {
			byKey[row.UndoneBy] = u
		}
		_, running := w.running.Load(row.ID)
		// Neither a call that may yet change nothing nor one that never began is the newest change.
		if u.needed = u.needed || running; running || len(row.StateBefore) == 0 {
			continue
		}
		if newest = u; row.TurnID != "" {
			newestTurn = u
		}
	}
	newest.needed, newestTurn.needed = true, true
	slices.SortStableFunc(all, func(a, b *unit) int { return slices.Compare(b.latest[:], a.latest[:]) })
	return all
}

func drop(records, snapshots []string) store.Change {
	return func(ctx context.Context, q *db.Queries) (err error) {
		for _, id := range records {
			err = cmp.Or(err, q.DeleteUndoRecord(ctx, id))
		}
		for _, id := range snapshots {
			_, deleteErr := q.DeleteSnapshot(ctx, id)
			err = cmp.Or(err, deleteErr)
		}
		return err
	}
}
