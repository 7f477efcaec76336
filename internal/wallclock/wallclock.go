// Package wallclock waits for times of day.
//
// Go's timers stop while a phone sleeps. One absolute CLOCK_REALTIME timer,
// set for the nearest deadline, fires on waking and never ticks in between.
package wallclock

import (
	"context"
	"os"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// Clock ends contexts at their deadlines while Run runs.
type Clock struct {
	timer *os.File

	mu      sync.Mutex
	waiting map[*waiter]struct{}
}

type waiter struct {
	due    time.Time
	cancel context.CancelCauseFunc
}

// New makes a clock.
func New() (*Clock, error) {
	fd, err := unix.TimerfdCreate(unix.CLOCK_REALTIME, unix.TFD_NONBLOCK|unix.TFD_CLOEXEC)
	if err != nil {
		return nil, os.NewSyscallError("timerfd_create", err)
	}
	return &Clock{timer: os.NewFile(uintptr(fd), "timerfd"), waiting: map[*waiter]struct{}{}}, nil
}

// WithDeadline is context.WithDeadline by the wall clock. At the deadline,
// context.Cause gives context.DeadlineExceeded.
func (c *Clock) WithDeadline(parent context.Context, due time.Time) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(parent)
	w := &waiter{due: due.Round(0), cancel: cancel}
	c.update(func() { c.waiting[w] = struct{}{} })
	return ctx, func() {
		c.update(func() { delete(c.waiting, w) })
		cancel(nil)
	}
}

// Run serves deadlines until ctx ends.
func (c *Clock) Run(ctx context.Context) error {
	defer context.AfterFunc(ctx, func() { _ = c.timer.Close() })()
	var expirations [8]byte
	for {
		if _, err := c.timer.Read(expirations[:]); ctx.Err() != nil {
			return nil
		} else if err != nil {
			return err
		}
		c.update(func() {})
	}
}

// update applies a change, ends what is due, and sets the timer for the rest or disarms it.
func (c *Clock) update(change func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	change()
	now := time.Now()
	var nearest time.Time
	for w := range c.waiting {
		if !w.due.After(now) {
			w.cancel(context.DeadlineExceeded)
			delete(c.waiting, w)
		} else if nearest.IsZero() || w.due.Before(nearest) {
			nearest = w.due
		}
	}
	var setting unix.ItimerSpec
	if !nearest.IsZero() {
		setting.Value, _ = unix.TimeToTimespec(nearest) // Only a 32-bit system has times that do not fit.
	}
	// These fail only once Run has closed the timer.
	if raw, err := c.timer.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) {
			_ = unix.TimerfdSettime(int(fd), unix.TFD_TIMER_ABSTIME, &setting, nil)
		})
	}
}
