package service

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"joey/internal/fault"
)

// startPatience allows for a slow phone that migrates its database.
const startPatience = 45 * time.Second

// Start switches the service on, and waits until the daemon is healthy.
func (m *Manager) Start(ctx context.Context) error { return m.change(ctx, m.start) }

// Stop switches the service off until Start, also across reboots.
func (m *Manager) Stop(ctx context.Context) error { return m.change(ctx, m.stop) }

// Restart replaces the daemon, and waits until the new one is healthy.
func (m *Manager) Restart(ctx context.Context) error { return m.change(ctx, m.restart) }

// Revive starts an installed service that is down, unless the owner stopped it.
// Where there is nothing for it to do, it succeeds.
func (m *Manager) Revive(ctx context.Context) error {
	if !m.Installed() || m.options.Healthy(ctx) {
		return nil
	}
	return m.change(ctx, m.revive)
}

// Boot is for Termux:Boot. It also schedules a silent watchdog afresh, since a force-stop cancels an app's jobs.
func (m *Manager) Boot(ctx context.Context) error {
	return m.change(ctx, func(ctx context.Context) error {
		err := m.revive(ctx)
		if m.part(PartWatchdog).State != Present {
			_ = m.put(ctx, m.current(), PartWatchdog) // Parts goes on showing one that is missing.
		}
		return err
	})
}

// Watchdog is for Android's job scheduler. It brings back the supervisor and the daemon,
// and replaces a daemon that has stopped answering.
func (m *Manager) Watchdog(ctx context.Context) error {
	return m.change(ctx, func(ctx context.Context) error {
		stampErr := stamp(watchdogStampIn(m.options.DataDir))
		if m.options.Healthy(ctx) {
			pulseOf(m.options.DataDir).Touch()
		}
		wasServing := m.runit.serving()
		err := m.revive(ctx)
		if err != nil && wasServing && m.runit.serving() && !m.options.Healthy(ctx) && ctx.Err() == nil {
			err = m.restart(ctx)
		}
		return errors.Join(err, stampErr)
	})
}

// Running reports whether a daemon answers, and whether that one was started by hand and is not the service's.
func (m *Manager) Running(ctx context.Context) (running, byHand bool) {
	running = m.options.Healthy(ctx)
	return running, running && !m.runit.serving()
}

func (m *Manager) revive(ctx context.Context) error {
	if m.runit.switchedOff() {
		return nil
	}
	return m.start(ctx)
}

func (m *Manager) start(ctx context.Context) error {
	earlier := readNumber(m.state(startedFile))
	if err := m.switchOn(ctx); err != nil {
		return err
	}
	if err := m.runit.supervise(ctx); err != nil {
		return err
	}
	if err := m.runit.tell("control", "u"); err != nil {
		return err
	}
	healthy := false
	await(ctx, startPatience, func() bool {
		if healthy = m.options.Healthy(ctx); healthy || m.failedAfter(earlier) {
			return true
		}
		m.runit.skipPause()
		return false
	})
	if healthy || ctx.Err() != nil {
		return ctx.Err()
	}
	return &fault.Error{
		Code:    "service_start_failed",
		Message: fmt.Sprintf("Joey did not start: %s", m.reason(ctx)),
		Fix:     "`joey service log` shows more. Once that is mended, run `joey service start`.",
	}
}

// failedAfter reports whether the latest run has failed, unless that is the earlier process, which had the old settings.
func (m *Manager) failedAfter(earlier int) bool {
	started := m.state(startedFile)
	return readNumber(started) != earlier && !stamped(m.state(failuresFile)).Before(stamped(started))
}

// switchOn clears whatever would hold the service back.
func (m *Manager) switchOn(ctx context.Context) error {
	if err := m.put(ctx, m.current(), PartService); err != nil {
		return err
	}
	return errors.Join(m.checkForeign(PartService), removeIfThere(m.runit.downFile()), removeIfThere(m.state(failuresFile)))
}

func (m *Manager) stop(ctx context.Context) error {
	// A missing folder is made too, or the watchdog would put it back switched on.
	err := m.runit.create(func(dir string) error {
		return errors.Join(each(m.runitScripts(m.current(), dir), script.write), stamp(filepath.Join(dir, "down")))
	})
	return errors.Join(err, m.runit.end(ctx, "d"))
}

// restart never switches the service off: the daemon ends its children, and this may be one of them.
func (m *Manager) restart(ctx context.Context) error {
	if err := m.runit.end(ctx, "t"); err != nil {
		return err
	}
	return m.start(ctx)
}

// Log returns the last lines that the service printed, each after its time in UTC.
func (m *Manager) Log(count int) []string {
	content, _ := os.ReadFile(m.logFile())
	lines := strings.FieldsFunc(string(content), func(r rune) bool { return r == '\n' })
	return lines[max(0, len(lines)-count):]
}

func (m *Manager) logFile() string { return filepath.Join(m.runit.logDir(), "current") }

// reason is why the latest start failed, in the daemon's own words if it left any.
func (m *Manager) reason(ctx context.Context) string {
	if !exists(m.state(failuresFile)) && m.runit.serving() {
		return fmt.Sprintf("it did not answer within %v.", startPatience)
	}
	// The logger may be a moment behind.
	if !await(ctx, 2*time.Second, func() bool { return !stamped(m.logFile()).Before(stamped(m.state(startedFile))) && len(m.Log(1)) > 0 }) {
		return "it left no message."
	}
	lines := m.Log(3)
	for _, line := range slices.Backward(lines) {
		if _, message, found := strings.Cut(line, " joey: "); found {
			return message
		}
	}
	return strings.Join(lines, "\n")
}

func removeIfThere(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
