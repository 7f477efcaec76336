// Package app builds the daemon from its parts and supervises it.
package app

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"slices"
	"sync/atomic"
	"time"

	"joey/internal/access"
	"joey/internal/android"
	"joey/internal/memory"
	"joey/internal/notify"
	"joey/internal/secret"
	"joey/internal/server"
	"joey/internal/service"
	"joey/internal/session"
	"joey/internal/store/db"
	"joey/internal/tool"
	"joey/internal/wallclock"
)

// Options say how to run the daemon.
type Options struct {
	Home    Home
	Version string
	// Port is 0 for any free one.
	Port int
	LAN  bool
	Mock bool
	// Service means that runit runs the daemon, which then manages the wake lock.
	Service bool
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

	options Options
	data
	tokens   *access.Tokens
	clock    *wallclock.Clock
	memory   *memory.Service
	sessions *session.Service
	notify   *notify.Centre
	wakeLock *service.WakeLock
	tidy     *time.Timer
	pulse    atomic.Pointer[service.Pulse]
	// downtime is nil unless the last daemon was killed.
	downtime *service.Downtime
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
	err := a.open(ctx)
	if err != nil {
		return err
	}
	a.tokens = access.NewTokens(a.store)
	if unused := a.settings.Get().Unused(); len(unused) > 0 {
		slog.Warn("config.json has keys that are kept, but have no effect in this version", "keys", unused)
	}
	android.UseDNS(a.settings.Get().Network.DNS)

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
	if err := a.wire(ctx); err != nil {
		return err
	}
	// Last, so that a start that fails leaves the news of a kill for one that does not.
	pulse, downtime, err := service.BeginPulse(string(home))
	if err != nil {
		slog.Warn("could not note that Joey is running", "error", err)
	}
	a.pulse.Store(pulse)
	a.downtime, a.closers = downtime, append(a.closers, pulse.End)
	return nil
}

// quietly is for a listener, which a server that ran has closed already.
func quietly(closer func() error) func() error {
	return func() error {
		_ = closer()
		return nil
	}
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
