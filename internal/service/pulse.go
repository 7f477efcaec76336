package service

import (
	"os"
	"path/filepath"
	"strconv"
	"time"
)

// Pulse is a file that is there while the daemon runs, and whose time is its last sign of life.
// It holds the daemon's process ID, until runit sees that process die. A nil Pulse does nothing.
type Pulse struct{ path string }

// Downtime is how long the daemon was gone after it was killed.
type Downtime struct {
	From, To time.Time
	// Exact is false if From is only the last sign of life, so that the death came later.
	Exact bool
}

const seenDead = "dead"

func pulseOf(dataDir string) *Pulse { return &Pulse{path: filepath.Join(dataDir, "joey.pulse")} }

// BeginPulse is for the daemon that holds the folder's lock. The downtime is nil unless the last one was killed.
func BeginPulse(dataDir string) (*Pulse, *Downtime, error) {
	pulse := pulseOf(dataDir)
	var downtime *Downtime
	if last, err := os.ReadFile(pulse.path); err == nil {
		downtime = &Downtime{From: stamped(pulse.path), To: time.Now().Round(0), Exact: string(last) == seenDead}
		if downtime.From.After(downtime.To) { // The clock was set back.
			downtime.From, downtime.Exact = downtime.To, false
		}
	}
	return pulse, downtime, os.WriteFile(pulse.path, []byte(strconv.Itoa(os.Getpid())), 0o600)
}

// Touch notes that the daemon is alive.
func (p *Pulse) Touch() {
	if p != nil {
		_ = os.Chtimes(p.path, time.Time{}, time.Now())
	}
}

// End notes a clean stop.
func (p *Pulse) End() error {
	if p == nil {
		return nil
	}
	return removeIfThere(p.path)
}

// sawDeath fixes the time of death, if pid is the daemon that began the pulse and not a later, failed start.
func (p *Pulse) sawDeath(pid int) {
	if pid != 0 && readNumber(p.path) == pid {
		_ = os.WriteFile(p.path, []byte(seenDead), 0o600)
	}
}
