package snapshot

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"strconv"

	"joey/internal/store"
	"joey/internal/store/db"
)

// holding is the objects, and which of them stay.
type holding struct {
	*work
	objects map[hash]db.Object
	held    map[hash]bool
	// entered are the folders among those. A file may have the bytes of a folder's list.
	entered map[hash]bool
}

func (w *work) newHolding() (*holding, error) {
	objects, err := w.db.Read.AllObjects(w.ctx)
	h := &holding{work: w, objects: make(map[hash]db.Object, len(objects)), held: map[hash]bool{}, entered: map[hash]bool{}}
	for _, object := range objects {
		h.objects[hash(object.Hash)] = object
	}
	return h, err
}

// add holds all that the entries refer to, unless what that adds is more than room. It returns the bytes that it adds or would.
func (h *holding) add(entries []entry, room int64) (size int64, _ error) {
	var added, entered []hash
	for queue := entries; len(queue) > 0 && size <= room; {
		e := queue[len(queue)-1]
		if queue = queue[:len(queue)-1]; !e.hasContent() {
			continue
		}
		if !h.held[e.content] {
			h.held[e.content], added, size = true, append(added, e.content), size+h.objects[e.content].Size
		}
		if e.kind == folder && !h.entered[e.content] {
			h.entered[e.content], entered = true, append(entered, e.content)
			children, err := h.children(e)
			if err != nil && !errors.Is(err, errDamaged) {
				return 0, err
			}
			queue = append(queue, children...)
		}
	}
	if size > room {
		for _, sum := range added {
			delete(h.held, sum)
		}
		for _, sum := range entered {
			delete(h.entered, sum)
		}
	}
	return size, nil
}

func (h *History) packSizes() (map[int64]int64, error) {
	files, err := os.ReadDir(h.options.Dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	sizes := map[int64]int64{}
	for _, file := range files {
		id, notPack := strconv.ParseInt(file.Name(), 10, 64)
		if info, err := file.Info(); notPack == nil && err == nil {
			sizes[id] = info.Size()
		}
	}
	return sizes, nil
}

// sweep makes the drops, and removes from the disk every object that is not held.
func (w *work) sweep(h *holding, drops []store.Change) error {
	w.mu.Lock()
	w.spare, w.littered = nil, true
	w.mu.Unlock()
	packs, err := w.packSizes()
	if err != nil {
		return err
	}
	staying, used := map[int64][]db.Object{}, map[int64]int64{}
	for sum, object := range h.objects {
		if h.held[sum] {
			staying[object.Pack], used[object.Pack] = append(staying[object.Pack], object), used[object.Pack]+object.Size
		} else {
			drops = append(drops, func(ctx context.Context, q *db.Queries) error { return q.DeleteObject(ctx, object.Hash) })
		}
	}
	// If this is cut short, the next start takes it up.
	if err := w.db.WriteSynced(w.ctx, append(drops, released(true))...); err != nil {
		return err
	}
	// Removing comes first, since rewriting needs room.
	for id := range packs {
		if len(staying[id]) == 0 {
			if err := os.Remove(w.packPath(id)); err != nil {
				return err
			}
		}
	}
	for id, objects := range staying {
		if used[id] < packs[id] {
			if err := w.rewrite(id, objects); err != nil {
				return err
			}
		}
	}
	w.mu.Lock()
	w.littered = false
	w.mu.Unlock()
	return w.db.Write(w.ctx, released(false))
}

func released(set bool) store.Change {
	return func(ctx context.Context, q *db.Queries) error { return q.SetReleased(ctx, flag(set)) }
}

// rewrite moves what stays of a pack to another.
func (w *work) rewrite(id int64, objects []db.Object) error {
	old, err := os.Open(w.packPath(id))
	if err != nil {
		return err
	}
	defer func() { _ = old.Close() }()
	for _, object := range objects {
		if _, _, err := w.append(io.NewSectionReader(old, object.Start, object.Size), object.Size); err != nil {
			return err
		}
	}
	if err := w.commit(w.db.WriteSynced); err != nil {
		return err
	}
	return os.Remove(old.Name())
}
