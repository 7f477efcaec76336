package service

import (
	"context"
	"errors"
	"fmt"
	"os"

	"joey/internal/fault"
	"joey/internal/termux"
)

// Settings are the owner's choices. One that is nil stays as it was.
type Settings struct {
	Port *int
	LAN  *bool
}

// Report is what Install did.
type Report struct {
	// First is false for an upgrade.
	First bool
	LAN   bool
	Parts []Part
}

// Install sets up every part, and starts the daemon on this program unless the owner has stopped it.
// Only the service itself must succeed; the report says what else is missing.
func (m *Manager) Install(ctx context.Context, settings Settings) (report Report, err error) {
	if port := settings.Port; port != nil && *port != 0 && (*port < 1024 || *port > 65535) {
		return report, &fault.Error{
			Kind:    fault.Invalid,
			Code:    "service_port_invalid",
			Message: fmt.Sprintf("The service cannot use port %d.", *port),
			Fix:     "Pick one from 1024 to 65535.",
		}
	}
	if err := m.runit.checkInstalled(); err != nil {
		return report, err
	}
	err = m.exclusively(ctx, func(ctx context.Context) error {
		if err := m.checkForeign(PartService); err != nil {
			return err
		}
		report.First = !m.Installed()
		before := m.current()
		wanted := before
		wanted.Program = m.options.Program
		if settings.Port != nil {
			wanted.Port = *settings.Port
		}
		if settings.LAN != nil {
			wanted.LAN = *settings.LAN
		}
		run := report.First || !m.runit.switchedOff()
		err := m.apply(ctx, wanted, run)
		if err != nil && !report.First && wanted != before {
			// A port that is taken must not cost the owner a service that worked.
			_ = m.apply(ctx, before, run)
			return err
		}
		// The rest is set up even so, which leaves `joey service start` to finish the job.
		report.LAN, report.Parts = wanted.LAN, m.putExtras(ctx, wanted)
		return err
	})
	return report, err
}

func (m *Manager) apply(ctx context.Context, s setup, run bool) error {
	if err := errors.Join(m.writeSetup(s), m.put(ctx, s, PartService)); err != nil || !run {
		return err
	}
	return m.restart(ctx)
}

func (m *Manager) putExtras(ctx context.Context, s setup) []Part {
	parts := []Part{m.part(PartService)}
	for _, id := range partIDs[1:] {
		err := m.put(ctx, s, id)
		part := m.part(id)
		if err != nil && part.State != Present {
			part.Detail = fmt.Sprintf("%v Then run `joey doctor --fix`.", fault.From(err))
		}
		parts = append(parts, part)
	}
	return parts
}

// Uninstall stops the daemon and removes what Install set up. It returns what the owner is left to see to.
// With purge it also removes the data folder, or else refuses before it has changed anything.
func (m *Manager) Uninstall(ctx context.Context, purge bool) (notes []string, err error) {
	err = m.exclusively(ctx, func(ctx context.Context) error {
		if purge {
			if err := m.checkPurge(ctx); err != nil {
				return err
			}
		}
		if notes, err = m.takeDown(ctx); err != nil || !purge {
			return err
		}
		return m.purge(ctx)
	})
	return notes, err
}

func (m *Manager) takeDown(ctx context.Context) (notes []string, err error) {
	if !m.Installed() {
		return nil, nil
	}
	if err := m.stop(ctx); err != nil {
		return nil, err
	}
	if m.options.Phone.Missing(termux.JobScheduler) == nil {
		if err := m.options.Phone.CancelJob(ctx, watchdogJob); err != nil {
			notes = append(notes, fmt.Sprintf("The watchdog's job, number %d, could not be cancelled. %v", watchdogJob, fault.From(err)))
		}
	}
	// A daemon that was killed may have left the wake lock, and no later one will release it.
	if !m.options.Healthy(ctx) {
		NewWakeLock(m.options.Phone, m.options.DataDir, nil).releaseLeftover(ctx)
	}
	for _, id := range partIDs {
		for _, file := range m.scripts(m.current(), id) {
			if err := file.remove(); err != nil {
				return notes, err
			}
			if content, _ := file.read(); file.sign != nil && file.sign.MatchString(content) {
				notes = append(notes, file.path+" is your own, so it stays. It still calls Joey.")
			}
		}
	}
	// A folder with the owner's files in it stays, switched off.
	if m.runit.holdsOnlyState() {
		err = errors.Join(m.runit.destroy(ctx), os.RemoveAll(m.runit.logDir()))
	}
	for _, name := range []string{scheduledFile, startedFile, failuresFile, setupFile} {
		err = errors.Join(err, removeIfThere(m.state(name)))
	}
	_ = os.Remove(m.state(""))
	return notes, errors.Join(err, removeIfThere(watchdogStampIn(m.options.DataDir)))
}
