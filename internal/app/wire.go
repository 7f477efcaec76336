package app

import (
	"context"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"joey/internal/access"
	"joey/internal/approval"
	"joey/internal/audit"
	"joey/internal/config"
	"joey/internal/event"
	"joey/internal/llm/catalog"
	"joey/internal/llm/router"
	"joey/internal/llm/scripted"
	"joey/internal/notify"
	"joey/internal/proc"
	"joey/internal/server"
	"joey/internal/service"
	"joey/internal/session"
	"joey/internal/store"
	"joey/internal/tool"
	"joey/internal/tools/health"
	"joey/internal/tools/meta"
	"joey/internal/tools/models"
	"joey/internal/tools/phone"
	"joey/internal/usage"
	"joey/web"
)

const (
	// tidyAfter is how long after its last work the daemon hands spare memory back.
	tidyAfter = 3 * time.Second
	mockPace  = 12 * time.Millisecond
)

// wire connects the parts, and recovers what the last daemon left open.
func (a *App) wire(ctx context.Context) error {
	device, settings, space, zone := a.device, a.settings, a.space, a.zone
	redact, events := a.options.Redactor.Redact, event.NewLog()
	program, err := os.Executable()
	if err != nil {
		return err
	}
	// A daemon that was started by hand leaves the lock to its owner, since dropping it would drop theirs.
	if a.options.Service {
		a.wakeLock = service.NewWakeLock(device.Phone, string(device.Home), func() config.WakeMode { return settings.Get().Power.WakeLock })
	}
	meter := usage.NewMeter(a.store, zone.Now)
	log := audit.New(a.store, meter, redact)
	gate := approval.NewGate(approval.Options{
		Store: a.store, Events: events, Config: settings.Get, Now: zone.Now, Deadline: a.clock.WithDeadline, Fingerprint: device.Phone.Authenticate,
	})
	a.Tools = tool.NewRegistry(gate, redact)
	a.notify = notify.New(notify.Options{
		Store: a.store, Events: events, Phone: device.Phone, Gate: gate, Tools: a.Tools, Journal: log,
		Command: func(token string) string {
			return fmt.Sprintf("AGENT_HOME=%s %s tap %s", proc.Quote(string(device.Home)), proc.Quote(program), token)
		},
	})
	doctor := device.Doctor(a.options.Mock, func(context.Context) bool { return true })
	routing := router.Options{Config: settings, Redactor: a.options.Redactor, Catalog: catalog.New(string(device.Home)), Ledger: meter}
	if a.options.Mock {
		routing.StandIn = scripted.Model{Pace: mockPace, NewID: store.NewID}
	}
	routes, working := router.New(routing), a.watchWork(ctx)
	a.closers = append(a.closers, func() error {
		routes.Close()
		return nil
	})
	doctor.Working = working
	parts := server.Options{
		Version: a.options.Version, Mock: a.options.Mock, LAN: a.options.LAN, Addresses: a.addresses, Page: web.Files(),
		Store: a.store, Config: settings, Events: events, Tokens: a.tokens, Pairing: access.NewPairing(a.tokens), Gate: gate,
		Tools: a.Tools, Audit: log, Meter: meter, Router: routes, Redact: redact,
		Notify: a.notify, Doctor: doctor, Workspace: space, Working: working, OnSettings: a.settingsChanged,
	}
	workTools, err := a.wireWork(ctx, &parts)
	if err != nil {
		return err
	}
	knowingTools, err := a.wireKnowing(&parts)
	if err != nil {
		return err
	}
	a.sessions = session.New(session.Options{
		Store: a.store, Events: events, Tools: a.Tools, Audit: log, Meter: meter, Models: routes, Workspace: space,
		Memory: a.memory, Skills: parts.Skills, Confirm: gate.Confirm, Config: settings.Get, Now: zone.Now, Working: working,
	})
	parts.Sessions, a.closers = a.sessions, append(a.closers, a.sessions.Close)
	if err := a.Tools.Add(slices.Concat(
		meta.Tools(a.Tools, log, gate, session.LargestPage),
		workTools,
		knowingTools,
		phone.Tools(phone.Options{Phone: device.Phone, Workspace: space, Gate: gate, Notify: a.notify, Now: zone.Now}),
		health.Tools(doctor, a.wakeLock.Held),
		meta.TodoTools(a.sessions),
		models.Tools(routes, space, a.store, a.sessions),
	)...); err != nil {
		return err
	}
	a.Server = server.New(parts)
	a.tidy.Reset(tidyAfter)

	if err := log.Recover(ctx); err != nil {
		return err
	}
	return a.sessions.Recover(ctx)
}

// watchWork returns what each piece of work calls, to keep the phone awake and to tidy up after it.
func (a *App) watchWork(ctx context.Context) func() (done func()) {
	ctx, stop := context.WithCancel(ctx)
	var once sync.Once
	a.tidy = time.AfterFunc(tidyAfter, func() {
		once.Do(dropStartUpPages)
		a.pulse.Load().Touch()
		a.memory.Tidy(ctx)
		a.memory.Meaning.Wake()
		_ = a.store.Index(ctx) // A search catches up too, and reports what is wrong.
		debug.FreeOSMemory()
	})
	a.tidy.Stop() // Until all is wired.
	a.closers = append(a.closers, func() error {
		a.tidy.Stop()
		stop()
		return nil
	})
	return func() func() {
		release := a.wakeLock.Work()
		return func() {
			release()
			a.tidy.Reset(tidyAfter)
		}
	}
}
