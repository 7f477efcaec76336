package workspace

import (
	"context"
	"fmt"
	"io"
	"sync"
	"time"

	"joey/internal/fault"
)

// MB is the unit of the quotas.
const MB = 1 << 20

// tallyLifetime bounds how long files that others put in go unnoticed.
const tallyLifetime = time.Minute

// tally spares each write a walk. It only grows between counts, so it errs toward counting again.
type tally struct {
	sync.Mutex
	size    int64
	counted time.Time
}

func (t *tally) add(size int64) {
	t.Lock()
	defer t.Unlock()
	t.size += max(size, 0)
}

func (t *tally) forget() {
	t.Lock()
	defer t.Unlock()
	t.counted = time.Time{}
}

// Extent is how much there is at and below a path.
type Extent struct {
	Files int   `json:"files"`
	Size  int64 `json:"size"`
}

func (e *Extent) add(node *Node) {
	if !node.Mode.IsDir() {
		e.Files, e.Size = e.Files+1, e.Size+node.Size
	}
}

// Measure counts what is at and below a clean path.
func (w *Workspace) Measure(ctx context.Context, path string) (extent Extent, err error) {
	err = w.Walk(ctx, path, func(node *Node) error {
		extent.add(node)
		return nil
	})
	return extent, err
}

// Fits says, as a fault, if a file of this size is over the quota for one file.
func (w *Workspace) Fits(size int64) error {
	if most := w.Limits().MaxFileMB; size > int64(most)*MB {
		return &fault.Error{
			Kind:    fault.TooLarge,
			Code:    "file_too_large",
			Message: fmt.Sprintf("The file is larger than the %d MB that one may have, so it was not saved.", most),
			Fix:     "The limit can be raised in Settings > Workspace.",
		}
	}
	return nil
}

// Room says, as a fault, if so many more bytes would take the workspace over its quota.
func (w *Workspace) Room(ctx context.Context, size int64) error {
	most := int64(w.Limits().MaxTotalMB) * MB
	w.tally.Lock()
	defer w.tally.Unlock()
	if size <= 0 || time.Since(w.tally.counted) < tallyLifetime && w.tally.size+size <= most {
		return nil
	}
	extent, err := w.Measure(ctx, ".")
	if err != nil {
		return err
	}
	if w.tally.size, w.tally.counted = extent.Size, time.Now(); extent.Size+size > most {
		return &fault.Error{
			Kind:    fault.TooLarge,
			Code:    "workspace_full",
			Message: fmt.Sprintf("The workspace holds %d MB of the %d that it may, and has no room for this.", extent.Size/MB, most/MB),
			Fix:     "Delete some files. The limit can be raised in Settings > Workspace.",
		}
	}
	return nil
}

// metered fails a stream once check refuses how much of it has been read.
type metered struct {
	io.Reader
	read  int64
	check func(read int64) error
}

func (m *metered) Read(p []byte) (int, error) {
	n, err := m.Reader.Read(p)
	m.read += int64(n)
	if refused := m.check(m.read); refused != nil {
		return 0, refused
	}
	return n, err
}
