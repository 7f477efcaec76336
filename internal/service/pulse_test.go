package service

import (
	"os"
	"strconv"
	"syscall"
	"testing"
	"time"

	"joey/internal/fault/faulttest"
)

func backdate(t *testing.T, path string, by time.Duration) {
	t.Helper()
	faulttest.OK(t, os.Chtimes(path, time.Time{}, time.Now().Add(-by)))
}

// ends plays runit: the run script notes its process, and the finish script sees it end.
func ends(t *testing.T, m *Manager, pid int, lived time.Duration, exitCode int, signal syscall.Signal) time.Duration {
	t.Helper()
	faulttest.OK(t, os.WriteFile(m.state(startedFile), []byte(strconv.Itoa(pid)+"\n"), 0o600))
	backdate(t, m.state(startedFile), lived)
	pause, err := Finish(m.options.Prefix, exitCode, signal)
	faulttest.OK(t, err)
	return pause
}

func TestDowntime(t *testing.T) {
	type step func(*testing.T, *Manager, *Pulse)
	hourPasses := func(t *testing.T, _ *Manager, p *Pulse) { backdate(t, p.path, time.Since(stamped(p.path))+time.Hour) }
	touch := func(_ *testing.T, _ *Manager, p *Pulse) { p.Touch() }
	end := func(t *testing.T, _ *Manager, p *Pulse) { faulttest.OK(t, p.End()) }
	killed := func(t *testing.T, m *Manager, _ *Pulse) { ends(t, m, os.Getpid(), time.Hour, -1, syscall.SIGKILL) }
	failedStart := func(t *testing.T, m *Manager, _ *Pulse) { ends(t, m, os.Getpid()+1, 0, 1, -1) }
	clockSetBack := func(t *testing.T, _ *Manager, p *Pulse) { backdate(t, p.path, -time.Hour) }
	for _, row := range []struct {
		claim string
		steps []step
		want  string
	}{
		{"a clean stop is none", []step{end, touch, killed}, "none"},
		{"an unseen kill counts from the last sign of life", []step{hourPasses, touch, hourPasses}, "at most 1h0m0s"},
		{"runit sees the moment", []step{hourPasses, killed, hourPasses}, "1h0m0s"},
		{"a failed restart does not move it", []step{killed, hourPasses, failedStart, hourPasses}, "2h0m0s"},
		{"nor is a failed start taken for the death", []step{hourPasses, failedStart}, "at most 1h0m0s"},
		{"it is never negative", []step{killed, clockSetBack}, "at most 0s"},
	} {
		t.Run(row.claim, func(t *testing.T) {
			m := installed(t)
			pulse, first, err := BeginPulse(m.options.DataDir)
			if first != nil || err != nil {
				t.Fatalf("a first start gave %v, %v", first, err)
			}
			for _, step := range row.steps {
				step(t, m, pulse)
			}
			_, downtime, err := BeginPulse(m.options.DataDir)
			faulttest.OK(t, err)
			got := "none"
			if downtime != nil {
				got = map[bool]string{false: "at most "}[downtime.Exact] + downtime.To.Sub(downtime.From).Round(time.Hour).String()
			}
			if got != row.want {
				t.Errorf("got %s, want %s", got, row.want)
			}
		})
	}
}

func TestFailuresBackOffAndKillsDoNot(t *testing.T) {
	m := installed(t)
	expect := func(seconds int, lived time.Duration, exitCode int, signal syscall.Signal) {
		t.Helper()
		if pause := ends(t, m, 1, lived, exitCode, signal); pause != time.Duration(seconds)*time.Second {
			t.Fatalf("the pause is %v, want %d s", pause, seconds)
		}
	}
	for _, seconds := range []int{2, 4, 8, 16, 32, 64, 128, 256} {
		expect(seconds, 0, 1, -1)
	}
	for range 100 {
		expect(300, 0, -1, syscall.SIGSYS)
	}
	expect(2, time.Hour, 1, -1)
	expect(0, 0, -1, syscall.SIGKILL)
	expect(0, 0, 0, -1)
}
