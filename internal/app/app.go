// Package app builds the daemon from its parts and supervises it.
package app

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net"
	"os"
	"runtime/debug"
	"slices"
	"time"

	"joey/internal/access"
	"joey/internal/android"
	"joey/internal/approval"
	"joey/internal/audit"
	"joey/internal/config"
	"joey/internal/event"
	"joey/internal/llm"
	"joey/internal/llm/router"
	"joey/internal/llm/scripted"
	"joey/internal/proc"
	"joey/internal/secret"
	"joey/internal/server"
	"joey/internal/session"
	"joey/internal/store"
	"joey/internal/store/db"
	"joey/internal/termux"
	"joey/internal/termux/sim"
	"joey/internal/tool"
	"joey/internal/tools/files"
	"joey/internal/tools/meta"
	"joey/internal/tools/phone"
	"joey/internal/tools/shell"
	"joey/internal/usage"
	"joey/internal/wallclock"
	"joey/internal/workspace"
	"joey/web"
)

const (
	// tidyAfter is how long after its last work the daemon hands spare memory back.
	tidyAfter = 3 * time.Second
	mockPace  = 12 * time.Millisecond
)

// Options say how to run the daemon.
type Options struct {
	Home    Home
	Version string
	// Port is 0 for any free one.
	Port int
	LAN  bool
	Mock bool
	// Path is where programs are found; the default is $PATH.
	Path string
	// Redactor learns the secrets, so that the log can leave them out.
	Redactor *secret.Redactor
}

// App is a daemon that listens and has recovered from however the last one ended.
type App struct {
	Server *server.Server
	Tools  *tool.Registry
	Port   int

	options  Options
	store    *store.Store
	tokens   *access.Tokens
	clock    *wallclock.Clock
	sessions *session.Service
	ports    []net.Listener
	socket   net.Listener
	// closers run in reverse.
	closers []func() error
}

// Start builds the daemon. Run must follow.
func Start(ctx context.Context, options Options) (*App, error) {
	a := &App{options: options}
	if err := a.start(ctx); err != nil {
		_ = a.close() // The first error is the one that the owner can act on.
		return nil, err
	}
	return a, nil
}

func (a *App) start(ctx context.Context) error {
	home := a.options.Home
	lock, err := home.lock(ctx)
	if err != nil {
		return err
	}
	a.closers = append(a.closers, lock.Close)
	// The runner comes first: it ends what a killed daemon left running, even if this start then fails.
	runner, err := a.newRunner()
	if err != nil {
		return err
	}
	if a.store, err = store.Open(ctx, string(home)); err != nil {
		return err
	}
	a.closers, a.tokens = append(a.closers, a.store.Close), access.NewTokens(a.store)
	vault, err := secret.Open(ctx, string(home), a.store, a.options.Redactor)
	if err != nil {
		return err
	}
	settings, err := config.Open(ctx, string(home), vault)
	if err != nil {
		return err
	}
	if unused := settings.Get().Unused(); len(unused) > 0 {
		slog.Warn("config.json has keys that are kept, but have no effect in this version", "keys", unused)
	}
	android.UseDNS(settings.Get().Network.DNS)

	if a.ports, err = listen(ctx, a.options.Port, a.options.LAN); err != nil {
		return a.explainListen(ctx, a.options.Port, err)
	}
	a.Port = portOf(a.ports[0])
	for _, listener := range a.ports {
		a.closers = append(a.closers, quietly(listener.Close))
	}
	if a.socket, err = home.listenSocket(ctx); err != nil {
		return err
	}
	a.closers = append(a.closers, quietly(a.socket.Close))
	if a.clock, err = wallclock.New(); err != nil {
		return err
	}
	return a.wire(ctx, runner, settings)
}

// quietly is for a listener, which a server that ran has closed already.
func quietly(closer func() error) func() error {
	return func() error {
		_ = closer()
		return nil
	}
}

func (a *App) newRunner() (*proc.Runner, error) {
	path := cmp.Or(a.options.Path, os.Getenv("PATH"))
	if a.options.Mock {
		self, err := os.Executable()
		if err != nil {
			return nil, err
		}
		simulated, err := sim.Install(a.options.Home.path("simulated-phone"), self)
		if err != nil {
			return nil, err
		}
		path = simulated.Dir + string(os.PathListSeparator) + path
	}
	return proc.NewRunner(a.options.Home.path("children"), path)
}

func (a *App) wire(ctx context.Context, runner *proc.Runner, settings *config.File) error {
	redact, events := a.options.Redactor.Redact, event.NewLog()
	device := termux.New(runner, termux.DefaultTimeout)
	zone := &android.Zone{Configured: func() string { return settings.Get().Identity.Timezone }}
	if android.Native {
		zone.Property = device.Property
	}
	space, err := workspace.New(a.options.Home.path("workspace"), a.store)
	if err != nil {
		return err
	}
	meter := usage.NewMeter(a.store, zone.Now)
	log := audit.New(a.store, meter, redact)
	gate := approval.NewGate(approval.Options{Store: a.store, Events: events, Config: settings.Get, Now: zone.Now, Deadline: a.clock.WithDeadline})

	a.Tools = tool.NewRegistry(gate, redact)
	if err := a.Tools.Add(slices.Concat(
		meta.Tools(a.Tools, log, gate, func() int { return session.PageSize(settings.Get().LLM.ContextWindow) }),
		files.Tools(space),
		[]*tool.Tool{shell.Tool(runner, space)},
		phone.Tools(device),
	)...); err != nil {
		return err
	}

	models := router.New(settings, a.options.Redactor)
	var model llm.Model = models
	if a.options.Mock {
		model = scripted.Model{Pace: mockPace, NewID: store.NewID}
	}
	tidy := time.AfterFunc(tidyAfter, debug.FreeOSMemory)
	a.sessions = session.New(session.Options{
		Store: a.store, Events: events, Tools: a.Tools, Audit: log, Meter: meter, Model: model,
		Config: settings.Get, Now: zone.Now, OnIdle: func() { tidy.Reset(tidyAfter) },
	})
	a.closers = append(a.closers, func() error {
		defer models.Close()
		defer tidy.Stop()
		return a.sessions.Close()
	})
	a.Server = server.New(server.Options{
		Version: a.options.Version, Mock: a.options.Mock, LAN: a.options.LAN, Addresses: a.addresses, Page: web.Files(),
		Store: a.store, Config: settings, Events: events, Tokens: a.tokens, Pairing: access.NewPairing(a.tokens), Gate: gate,
		Tools: a.Tools, Audit: log, Meter: meter, Sessions: a.sessions, Router: models, Redact: redact,
	})

	if err := errors.Join(a.store.Write(ctx, workspace.Recover), log.Recover(ctx)); err != nil {
		return err
	}
	return a.sessions.Recover(ctx)
}

// FirstRun is true once in the life of a data folder.
func (a *App) FirstRun(ctx context.Context) bool {
	var added int64
	err := a.store.Write(ctx, func(ctx context.Context, q *db.Queries) (err error) {
		added, err = q.ReachMilestone(ctx, "served")
		return err
	})
	return err == nil && added > 0
}

func (a *App) close() error {
	var errs []error
	for _, closer := range slices.Backward(a.closers) {
		errs = append(errs, closer())
	}
	return errors.Join(errs...)
}
