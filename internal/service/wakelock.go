package service

import (
	"bytes"
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"joey/internal/config"
	"joey/internal/fault"
)

const (
	// linger spans a burst of turns, since taking and releasing the lock each start a Java VM.
	linger = 30 * time.Second
	// wakeTries is how often a failed change is tried before it waits for new work.
	wakeTries       = 3
	releasePatience = 8 * time.Second
)

// WakeSetter takes and releases Termux's wake lock.
type WakeSetter interface {
	SetWakeLock(ctx context.Context, held bool) error
}

// WakeLock holds Termux's wake lock while the mode calls for it. That lock is shared and
// uncounted, so it is released only if Joey took it. A nil WakeLock does nothing.
type WakeLock struct {
	setter WakeSetter
	mode   func() config.WakeMode
	// claim is a file that is there while the lock may be Joey's. It names the boot, which no lock outlives.
	claim       string
	work, waits need
	held        atomic.Bool
	changed     chan struct{}
}

// need counts one kind of reason to stay awake.
type need struct {
	count atomic.Int64
	// ended is set by each that ends, as one may come and go before Run looks.
	ended atomic.Bool
}

// NewWakeLock returns a lock that does nothing until Run.
func NewWakeLock(setter WakeSetter, dataDir string, mode func() config.WakeMode) *WakeLock {
	return &WakeLock{setter: setter, mode: mode, claim: filepath.Join(dataDir, "joey.wakelock"), changed: make(chan struct{}, 1)}
}

// Work says that a turn or a tool call is under way, until done.
func (w *WakeLock) Work() (done func()) {
	if w == nil {
		return func() {}
	}
	return w.add(&w.work)
}

// Await says that there is something to wait for, until done.
func (w *WakeLock) Await() (done func()) {
	if w == nil {
		return func() {}
	}
	return w.add(&w.waits)
}

func (w *WakeLock) add(n *need) (done func()) {
	n.count.Add(1)
	w.Refresh()
	return sync.OnceFunc(func() {
		n.ended.Store(true)
		n.count.Add(-1)
		w.Refresh()
	})
}

// Refresh says that the mode may have changed.
func (w *WakeLock) Refresh() {
	if w == nil {
		return
	}
	select {
	case w.changed <- struct{}{}:
	default:
	}
}

// Held reports whether Joey has the lock.
func (w *WakeLock) Held() bool { return w != nil && w.held.Load() }

// wanted reports whether the lock is needed now, and whether it was since the last call.
func (w *WakeLock) wanted() (now, lately bool) {
	mode := w.mode()
	now, lately = w.work.count.Load() > 0 || mode == config.WakeAlways, w.work.ended.Swap(false)
	if waited := w.waits.ended.Swap(false); mode != config.WakeSaver {
		now, lately = now || w.waits.count.Load() > 0, lately || waited
	}
	return now, lately
}

// Run keeps the lock in step until ctx ends, and then releases it. A failure is logged: the daemon works without.
func (w *WakeLock) Run(ctx context.Context) error {
	if w == nil {
		return nil
	}
	defer func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), releasePatience)
		defer cancel()
		w.releaseLeftover(ctx)
	}()
	var releaseAt, retryAt time.Time
	wasWanted, failures := false, 0
	for ctx.Err() == nil {
		want, lately := w.wanted()
		if wasWanted || lately {
			releaseAt = time.Now().Add(linger)
		}
		wasWanted = want
		due := retryAt
		if !want && releaseAt.After(due) {
			due = releaseAt
		}
		var alarm <-chan time.Time
		switch {
		case want && w.Held(), !want && !w.claimed():
		case time.Now().Before(due):
			if failures < wakeTries || !want && due.Equal(releaseAt) {
				alarm = time.After(time.Until(due))
			}
		case w.set(ctx, want):
			failures = 0
		default:
			failures, retryAt = failures+1, time.Now().Add(linger)
			continue
		}
		select {
		case <-ctx.Done():
		case <-w.changed:
		case <-alarm:
		}
	}
	return nil
}

func (w *WakeLock) releaseLeftover(ctx context.Context) {
	if w.claimed() {
		w.set(ctx, false)
	}
}

var bootID = sync.OnceValue(func() []byte {
	id, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	return id
})

func (w *WakeLock) claimed() bool {
	boot, err := os.ReadFile(w.claim)
	return w.Held() || err == nil && bytes.Equal(boot, bootID())
}

// set changes the lock, and reports whether that worked.
func (w *WakeLock) set(ctx context.Context, hold bool) bool {
	wasClaimed := w.claimed()
	if hold {
		// The claim comes first, in case the daemon is killed in between.
		_ = os.WriteFile(w.claim, bootID(), 0o600)
	}
	err := w.setter.SetWakeLock(ctx, hold)
	if err == nil {
		w.held.Store(hold)
	} else if ctx.Err() == nil {
		slog.Warn("the wake lock could not be changed", "hold", hold, "error", err)
	}
	released := !hold && err == nil
	refused := hold && err != nil && !wasClaimed && fault.From(err).Kind != fault.Unknown
	if released || refused {
		_ = os.Remove(w.claim)
	}
	return err == nil
}
