package snapshot

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"joey/internal/fault"
	"joey/internal/store"
	"joey/internal/store/db"
	"joey/internal/tool"
)

func noSuchSnapshot(id string) error {
	return &fault.Error{
		Kind:    fault.NotFound,
		Code:    "no_such_snapshot",
		Message: fmt.Sprintf("There is no snapshot with the ID %q.", tool.Clip(id, 60)),
		Fix:     "Use an ID from the list of snapshots.",
	}
}

func view(row db.Snapshot) Snapshot {
	root := decode(row.State)[0]
	snapshot := Snapshot{
		ID: row.ID, Name: row.Name, Outside: row.Outside, Automatic: row.Automatic == 1, CreatedAt: store.Time(row.CreatedAt), Files: root.files, Size: root.size,
	}
	if root.omitted > 0 {
		snapshot.Note = fmt.Sprintf("Left out as too large or unreadable: %d.", root.omitted)
	}
	return snapshot
}

func add(row *db.Snapshot, root entry) store.Change {
	row.ID, row.CreatedAt, row.State = store.NewID(), time.Now().UnixMilli(), encode(state{root})
	return func(ctx context.Context, q *db.Queries) error {
		return q.AddSnapshot(ctx, db.AddSnapshotParams{
			ID: row.ID, Name: row.Name, Outside: row.Outside, Automatic: row.Automatic, TurnID: row.TurnID, CreatedAt: row.CreatedAt, State: row.State,
		})
	}
}

// Create takes a snapshot that is never pruned. Outside is the outside text that its name was written under.
func (h *History) Create(ctx context.Context, name, outside string) (Snapshot, error) {
	defer h.pruneSoon()
	w := h.begin(ctx)
	defer w.end()
	now, err := w.scan([]string{"."}, nil, nil)
	if err != nil {
		return Snapshot{}, err
	}
	row := db.Snapshot{Name: strings.Join(strings.Fields(name), " ")}
	if row.Name != "" {
		row.Outside = outside
	}
	err = w.commit(w.db.WriteSynced, append(remember(now), add(&row, now[0]))...)
	return view(row), err
}

// automatic adds a snapshot, unless the turn has had its own or the latest one holds the same.
func (w *work) automatic(turnID string, root entry) ([]store.Change, error) {
	w.mu.Lock()
	snapped := slices.Contains(w.snapped, turnID)
	w.mu.Unlock()
	if snapped {
		return nil, nil
	}
	latest, err := w.db.Read.ListSnapshots(w.ctx, db.ListSnapshotsParams{Position: math.MaxInt64, Limit: 1})
	if err != nil {
		return nil, err
	}
	if len(latest) > 0 {
		// One that cannot be read is no reason to go without.
		if differences, err := w.compare(".", decode(latest[0].State), state{root}); err == nil && len(differences) == 0 {
			return nil, nil
		}
	}
	return []store.Change{add(&db.Snapshot{Automatic: 1, TurnID: turnID}, root)}, nil
}

func (h *History) noteSnapped(turnID string) {
	const mostTurnsAtOnce = 32
	h.mu.Lock()
	defer h.mu.Unlock()
	h.snapped = slices.DeleteFunc(h.snapped, func(id string) bool { return id == turnID })
	h.snapped = append(h.snapped[max(len(h.snapped)-mostTurnsAtOnce, 0):], turnID)
}

// List returns a page of snapshots, newest first.
func (h *History) List(ctx context.Context, cursor string, limit int) (items []Snapshot, next string, _ error) {
	before, err := store.Before(cursor)
	if err != nil {
		return nil, "", err
	}
	rows, err := h.options.Store.Read.ListSnapshots(ctx, db.ListSnapshotsParams{Position: before, Limit: int64(limit) + 1})
	rows, next = store.Page(rows, limit, func(last db.Snapshot) string { return strconv.FormatInt(last.Position, 10) })
	items = make([]Snapshot, len(rows))
	for i, row := range rows {
		items[i] = view(row)
	}
	return items, next, err
}

// Get returns one snapshot.
func (h *History) Get(ctx context.Context, id string) (Snapshot, error) {
	row, err := h.row(ctx, id)
	if err != nil {
		return Snapshot{}, err
	}
	return view(row), nil
}

func (h *History) row(ctx context.Context, id string) (db.Snapshot, error) {
	row, err := h.options.Store.Read.GetSnapshot(ctx, id)
	if errors.Is(err, sql.ErrNoRows) {
		err = noSuchSnapshot(id)
	}
	return row, err
}

// Delete removes a snapshot, and soon after the content that only it held.
func (h *History) Delete(ctx context.Context, id string) error {
	defer h.pruneSoon()
	w := h.begin(ctx)
	defer w.end()
	return w.db.Write(ctx, func(ctx context.Context, q *db.Queries) error {
		if deleted, err := q.DeleteSnapshot(ctx, id); err != nil {
			return err
		} else if deleted == 0 {
			return noSuchSnapshot(id)
		}
		return nil
	}, released(true))
}
