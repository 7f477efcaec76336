package service

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"joey/internal/fault"
	"joey/internal/termux"
)

// The IDs of the parts.
const (
	PartService  = "service"
	PartBoot     = "boot"
	PartWatchdog = "watchdog"
	PartShare    = "share"
	PartWidgets  = "widgets"
)

var partIDs = []string{PartService, PartBoot, PartWatchdog, PartShare, PartWidgets}

// State is how a part stands.
type State string

// The states.
const (
	Present State = "present"
	Absent  State = "absent"
	// Foreign means that a file of the owner's is in the way.
	Foreign State = "foreign"
	// Stalled means that the part is set up and does not run.
	Stalled State = "stalled"
)

// Part is one thing that Install sets up.
type Part struct {
	ID    string
	State State
	// Detail is in whole sentences. For a Foreign part it ends with the line to add to the owner's file.
	Detail string
}

const (
	// watchdogJob is unlikely to be the ID of one of the owner's jobs.
	watchdogJob = 878_700
	// watchdogPeriod is the shortest that Android allows.
	watchdogPeriod = 15 * time.Minute
	// watchdogOverdue allows for Doze, which holds jobs back for hours.
	watchdogOverdue = 6 * time.Hour
)

// LastWatchdog is when the watchdog last ran, or zero.
func LastWatchdog(dataDir string) time.Time { return stamped(watchdogStampIn(dataDir)) }

func watchdogStampIn(dataDir string) string { return filepath.Join(dataDir, "joey.watchdog") }

// Parts says how each part stands. It only reads files.
func (m *Manager) Parts(context.Context) []Part {
	var parts []Part
	for _, id := range partIDs {
		parts = append(parts, m.part(id))
	}
	return parts
}

func (m *Manager) part(id string) Part {
	if !m.Installed() {
		return Part{id, Absent, "Joey is not set up as a service for this data folder."}
	}
	details := map[State][]string{}
	for _, file := range m.scripts(m.current(), id) {
		if state, detail := file.check(); detail != "" {
			details[state] = append(details[state], detail)
		}
	}
	for _, state := range []State{Absent, Foreign} {
		if len(details[state]) > 0 {
			return Part{id, state, strings.Join(details[state], "\n")}
		}
	}
	switch {
	case id == PartWatchdog:
		return m.watchdogPart()
	case id == PartService && m.runit.switchedOff():
		return Part{id, Stalled, "You have stopped the service. `joey service start` switches it on."}
	case id == PartService && !m.runit.supervised():
		return Part{id, Stalled, "Its supervisor, runit, is not running. `joey service start` starts it."}
	}
	return Part{id, Present, strings.Join(details[Present], "\n")}
}

// watchdogPart goes by stamps, since the scheduler cannot list a job that needs no network.
func (m *Manager) watchdogPart() Part {
	heard, scheduled := LastWatchdog(m.options.DataDir), stamped(m.state(scheduledFile))
	switch {
	case time.Since(heard) < watchdogOverdue:
		return Part{PartWatchdog, Present, fmt.Sprintf("It last ran %d min ago.", int(max(0, time.Since(heard).Minutes())))}
	case scheduled.IsZero():
		return Part{PartWatchdog, Absent, "It is not scheduled. That needs the Termux:API app."}
	case time.Since(scheduled) < watchdogOverdue:
		return Part{PartWatchdog, Present, "It was handed to Android, and has yet to run."}
	}
	silence := min(time.Since(heard), time.Since(scheduled))
	return Part{PartWatchdog, Stalled, fmt.Sprintf("Android has not run it for %d hours. Exempt Termux:API from battery optimisation.", int(silence.Hours()))}
}

// Repair puts one part back, with the settings in force. It never restarts a daemon that runs.
func (m *Manager) Repair(ctx context.Context, partID string) error {
	if !slices.Contains(partIDs, partID) {
		return fmt.Errorf("the service has no part %q", partID)
	}
	return m.change(ctx, func(ctx context.Context) error {
		if err := m.put(ctx, m.current(), partID); err != nil {
			return err
		}
		if err := m.checkForeign(partID); err != nil || partID != PartService {
			return err
		}
		return m.start(ctx)
	})
}

func (m *Manager) checkForeign(partID string) error {
	for _, file := range m.scripts(m.current(), partID) {
		if state, _ := file.check(); state == Foreign {
			return &fault.Error{
				Kind:    fault.Conflict,
				Code:    "service_file_yours",
				Message: fmt.Sprintf("%s is your own, and Joey does not change it.", file.path),
				Fix:     fmt.Sprintf("Move it away and try again, or add this line to it: %s", file.line),
			}
		}
	}
	return nil
}

// put writes a part's files, and schedules the watchdog.
func (m *Manager) put(ctx context.Context, s setup, partID string) error {
	if partID == PartService {
		return m.runit.create(func(dir string) error { return each(m.runitScripts(s, dir), script.write) })
	}
	if err := each(m.scripts(s, partID), script.write); err != nil || partID != PartWatchdog {
		return err
	}
	if err := m.options.Phone.Missing(termux.JobScheduler); err != nil {
		return err
	}
	if err := m.options.Phone.ScheduleJob(ctx, watchdogJob, m.state(watchdogFile), watchdogPeriod); err != nil {
		return err
	}
	return stamp(m.state(scheduledFile))
}

func each(scripts []script, action func(script) error) (err error) {
	for _, file := range scripts {
		err = errors.Join(err, action(file))
	}
	return err
}
