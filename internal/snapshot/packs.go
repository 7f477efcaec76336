package snapshot

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"joey/internal/store"
	"joey/internal/store/db"
)

// packSize is where a pack is full. A small one is cheap to rewrite, and a large one saves syncs.
const packSize = 4 << 20

// pack is a file of objects, end to end, that is only ever added to. The database says where each lies,
// and learns that only once the pack is synced. So a kill leaves at worst bytes that nothing points to.
type pack struct {
	id, size int64
}

// batch is the objects that have been written and not committed.
type batch struct {
	fresh map[hash]db.Object
	// pack and its file take the next object.
	pack    *pack
	file    *os.File
	created []int64
	buffer  []byte
}

func (h *History) packPath(id int64) string {
	return filepath.Join(h.options.Dir, strconv.FormatInt(id, 10))
}

var errUnreadable = errors.New("the content cannot be read")

// put stores content, unless it is there. It returns the size too, since a file may shrink while it is read.
func (w *work) put(content io.ReaderAt, size int64) (hash, int64, error) {
	sum, read, err := w.pour(io.Discard, io.NewSectionReader(content, 0, size))
	if err != nil {
		return sum, read, cmp.Or(w.ctx.Err(), errUnreadable)
	} else if w.has(sum) {
		return sum, read, nil
	}
	return w.append(io.NewSectionReader(content, 0, size), size)
}

func (w *work) has(sum hash) bool {
	object, err := w.locate(sum)
	if err != nil {
		return false
	}
	// The owner may have emptied the folder to make room.
	info, err := os.Stat(w.packPath(object.Pack))
	return err == nil && info.Size() >= object.Start+object.Size
}

func (w *work) pour(to io.Writer, from io.Reader) (sum hash, size int64, err error) {
	if w.buffer == nil {
		w.buffer = make([]byte, 64<<10)
	}
	digest := sha256.New()
	size, err = io.CopyBuffer(io.MultiWriter(digest, to), from, w.buffer)
	digest.Sum(sum[:0])
	return sum, size, cmp.Or(err, w.ctx.Err())
}

func (w *work) append(content io.Reader, size int64) (hash, int64, error) {
	if err := w.makeRoom(size); err != nil {
		return hash{}, 0, err
	}
	sum, size, err := w.pour(io.NewOffsetWriter(w.file, w.pack.size), content)
	if err != nil {
		return hash{}, 0, err
	}
	if w.fresh == nil {
		w.fresh = map[hash]db.Object{}
	}
	w.fresh[sum] = db.Object{Hash: sum[:], Pack: w.pack.id, Start: w.pack.size, Size: size}
	w.pack.size += size
	return sum, size, nil
}

func (w *work) makeRoom(size int64) (err error) {
	if w.pack == nil {
		w.mu.Lock()
		w.pack, w.spare = w.spare, nil
		w.mu.Unlock()
	}
	if w.pack != nil && w.pack.size+size <= packSize {
		if w.file == nil {
			w.file, _ = os.OpenFile(w.packPath(w.pack.id), os.O_WRONLY, 0) // If it is gone, a new one will do.
		}
		if w.file != nil {
			return nil
		}
	}
	if err := cmp.Or(w.seal(), os.MkdirAll(w.options.Dir, 0o700)); err != nil {
		return err
	}
	w.pack = &pack{id: rand.Int64()}
	if w.file, err = os.OpenFile(w.packPath(w.pack.id), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		w.created = append(w.created, w.pack.id)
	}
	return err
}

func (w *work) seal() error {
	if w.file == nil {
		return nil
	}
	err := errors.Join(w.file.Sync(), w.file.Close())
	w.file = nil
	return err
}

// commit makes the batch durable, and then stores where it lies, together with the changes that refer to it.
func (w *work) commit(write func(context.Context, ...store.Change) error, changes ...store.Change) error {
	if err := w.seal(); err != nil {
		return err
	}
	if len(w.created) > 0 {
		dir, err := os.Open(w.options.Dir)
		if err != nil {
			return err
		}
		if err := errors.Join(dir.Sync(), dir.Close()); err != nil {
			return err
		}
	}
	objects := make([]db.PutObjectParams, 0, len(w.fresh))
	for _, object := range w.fresh {
		objects = append(objects, db.PutObjectParams(object))
	}
	slices.SortFunc(objects, func(a, b db.PutObjectParams) int { return slices.Compare(a.Hash, b.Hash) })
	err := write(w.ctx, append(changes, func(ctx context.Context, q *db.Queries) error {
		for _, object := range objects {
			if err := q.PutObject(ctx, object); err != nil {
				return err
			}
		}
		return nil
	})...)
	w.mu.Lock()
	defer w.mu.Unlock()
	// A commit that reports a failure may yet have happened, so its packs are left for pruning to judge.
	if w.littered = w.littered || err != nil; w.pack != nil {
		w.spare = w.pack
	}
	w.batch = batch{buffer: w.buffer}
	return err
}

// abandon gives back the room that an uncommitted batch took, which matters most on a full disk.
func (w *work) abandon() {
	if w.file != nil {
		_ = w.file.Close()
	}
	for _, id := range w.created {
		_ = os.Remove(w.packPath(id)) // Or else pruning does.
	}
	w.batch = batch{buffer: w.buffer}
}
