// Package snapshot keeps earlier states of files, for snapshots and for undo.
//
// Content is stored once, by its hash. What an undo needs is on disk before the
// change that it undoes begins. An undo or a restore first keeps what it replaces,
// and leaves alone whatever it could not keep. Closed paths are kept, and never shown.
package snapshot

import (
	"context"
	"sync"
	"time"

	"joey/internal/store"
	"joey/internal/workspace"
)

// Options are the history's dependencies.
type Options struct {
	// Dir is the folder for the content, outside the workspace.
	Dir       string
	Store     *store.Store
	Workspace *workspace.Workspace
	// Undid hears of the files that the owner has put back, after a conversation had changed them.
	// Their names may hold outside text.
	Undid func(ctx context.Context, sessionID, paths, outside string)
	// Uploaded is the mark of the files that the owner sends in, of which there is no record.
	Uploaded string
	// Working keeps the phone awake until done is called.
	Working func() (done func())
}

// History is the kept states of the workspace.
type History struct {
	options Options
	// inUse is shared by all work but pruning, which only ever tries for it. So work may nest.
	inUse sync.RWMutex
	// reverting lets one undo or restore run at a time.
	reverting sync.Mutex
	// running holds the IDs of the records whose change is under way.
	running sync.Map

	mu sync.Mutex
	// spare is a pack with room left, which nobody is writing to.
	spare *pack
	// snapped are the latest turns that have had their snapshot.
	snapped []string
	timer   *time.Timer
	// stopPruning makes pruning give way to other work.
	stopPruning context.CancelFunc
	// littered means that a pack may hold what the database does not know of.
	littered bool
	closed   bool
}

// Open returns the history, and completes the records of calls that died with an earlier daemon.
func Open(ctx context.Context, options Options) (*History, error) {
	h := &History{options: options}
	last, err := options.Store.Read.LastScan(ctx)
	if err != nil {
		return nil, err
	}
	if last.Released == 1 {
		h.pruneSoon()
	}
	w := h.begin(ctx)
	defer w.end()
	w.settle()
	return h, nil
}

// Close ends pruning.
func (h *History) Close() error {
	h.mu.Lock()
	if h.closed = true; h.timer != nil {
		h.timer.Stop()
	}
	h.mu.Unlock()
	h.begin(context.Background()).end()
	return nil
}

// work is one use of the history, during which nothing is pruned.
type work struct {
	*History
	batch
	ctx   context.Context
	db    *store.Store
	space *workspace.Workspace
	// folders are those that find has read.
	folders map[hash][]entry
}

func (h *History) newWork(ctx context.Context) *work {
	return &work{History: h, ctx: ctx, db: h.options.Store, space: h.options.Workspace, folders: map[hash][]entry{}}
}

func (h *History) begin(ctx context.Context) *work {
	h.mu.Lock()
	if h.stopPruning != nil {
		h.stopPruning()
	}
	h.mu.Unlock()
	h.inUse.RLock()
	return h.newWork(ctx)
}

func (w *work) end() {
	w.abandon()
	w.inUse.RUnlock()
}

// flag is how SQLite holds a truth.
func flag(set bool) int64 {
	if set {
		return 1
	}
	return 0
}
