package service

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"joey/internal/config"
	"joey/internal/fault"
	"joey/internal/fault/faulttest"
)

// lockRig is a running WakeLock, and the phone that it calls.
type lockRig struct {
	*WakeLock
	t     *testing.T
	stop  func()
	looks atomic.Int64

	mu      sync.Mutex
	setting config.WakeMode
	calls   []string
	failure error
}

func (r *lockRig) SetWakeLock(ctx context.Context, held bool) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	time.Sleep(time.Second)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.calls = append(r.calls, map[bool]string{true: "lock", false: "unlock"}[held])
	return r.failure
}

func (r *lockRig) set(mode config.WakeMode, failure error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.setting, r.failure = mode, failure
}

func runLock(t *testing.T, dir string, mode config.WakeMode) *lockRig {
	r := &lockRig{t: t, setting: mode}
	r.WakeLock = NewWakeLock(r, dir, func() config.WakeMode {
		r.looks.Add(1)
		r.mu.Lock()
		defer r.mu.Unlock()
		return r.setting
	})
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() { ended <- r.Run(ctx) }()
	r.stop = sync.OnceFunc(func() {
		cancel()
		faulttest.OK(t, <-ended)
	})
	t.Cleanup(r.stop)
	synctest.Wait()
	return r
}

// after checks all the calls so far, once some time has passed.
func (r *lockRig) after(wait time.Duration, want string) {
	r.t.Helper()
	time.Sleep(wait)
	synctest.Wait()
	r.mu.Lock()
	defer r.mu.Unlock()
	if got := strings.Join(r.calls, " "); got != want {
		r.t.Fatalf("the phone was told %q, want %q", got, want)
	}
}

func (r *lockRig) sleepsThroughADay() {
	r.t.Helper()
	before := r.looks.Load()
	time.Sleep(24 * time.Hour)
	if woke := r.looks.Load() - before; woke > 0 {
		r.t.Fatalf("it woke %d times", woke)
	}
}

func TestEachModeHoldsForItsReasons(t *testing.T) {
	for mode, want := range map[config.WakeMode][3]bool{
		config.WakeSaver: {false, false, true}, config.WakeAuto: {false, true, true}, config.WakeAlways: {true, true, true},
	} {
		synctest.Test(t, func(t *testing.T) {
			r := runLock(t, t.TempDir(), mode)
			var got [3]bool
			for i, begin := range []func() func(){func() func() { return func() {} }, r.Await, r.Work} {
				done := begin()
				time.Sleep(time.Hour)
				got[i] = r.Held()
				r.sleepsThroughADay()
				done()
				time.Sleep(time.Hour)
			}
			if got != want {
				t.Errorf("%s holds when idle, waiting, working: %v, want %v", mode, got, want)
			}
		})
	}
}

func TestABurstOfTurnsLocksOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := runLock(t, t.TempDir(), config.WakeAuto)
		for range 20 {
			done := r.Work()
			r.after(5*time.Second, "lock")
			done()
			r.after(20*time.Second, "lock")
			r.Work()()
			r.after(20*time.Second, "lock")
		}
		r.after(15*time.Second, "lock unlock")
		r.sleepsThroughADay()
		r.stop()
		r.after(0, "lock unlock")
	})
}

func TestWorkIsCountedAndEndsOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := runLock(t, t.TempDir(), config.WakeAuto)
		first, _ := r.Work(), r.Work()
		first()
		first()
		r.after(time.Hour, "lock")
		r.stop()
		r.after(0, "lock unlock")
	})
}

func TestWaitsDoNotProlongTheSaverMode(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := runLock(t, t.TempDir(), config.WakeAlways)
		r.after(time.Minute, "lock")
		r.set(config.WakeSaver, nil)
		r.Refresh()
		for range 4 {
			r.Await()()
			time.Sleep(10 * time.Second)
		}
		r.after(0, "lock unlock")
	})
}

func TestOnlyJoeysOwnLeftoverIsReleased(t *testing.T) {
	for _, row := range []struct {
		claim, boot string
		mode        config.WakeMode
		want        string
	}{
		{"a killed daemon's lock is released", string(bootID()), config.WakeAuto, "unlock"},
		{"it is taken again if wanted, as Termux may have died too", string(bootID()), config.WakeAlways, "lock"},
		{"after a reboot any lock is the owner's", "another boot", config.WakeAuto, ""},
	} {
		t.Run(row.claim, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				dir := t.TempDir()
				faulttest.OK(t, os.WriteFile(filepath.Join(dir, "joey.wakelock"), []byte(row.boot), 0o600))
				runLock(t, dir, row.mode).after(time.Hour, row.want)
			})
		})
	}
}

func TestAFailedLockIsRetriedBrieflyAndReleasedOnlyIfItMayHold(t *testing.T) {
	for failure, last := range map[error]string{errors.New("refused"): "", &fault.Error{Kind: fault.Unknown}: " unlock"} {
		synctest.Test(t, func(t *testing.T) {
			r := runLock(t, t.TempDir(), config.WakeAuto)
			r.set(config.WakeAuto, failure)
			done := r.Work()
			r.after(time.Hour, "lock lock lock")
			r.sleepsThroughADay()
			if r.Held() {
				t.Error("it claims to hold the lock")
			}
			r.set(config.WakeAuto, nil)
			done()
			r.after(time.Hour, "lock lock lock"+last)
		})
	}
}

func TestANilWakeLockDoesNothing(t *testing.T) {
	var lock *WakeLock
	lock.Work()()
	lock.Await()()
	lock.Refresh()
	if lock.Held() || lock.Run(t.Context()) != nil {
		t.Error("it holds, or fails")
	}
}
