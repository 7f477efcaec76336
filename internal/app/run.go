package app

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"time"

	"golang.org/x/sync/errgroup"
)

// shutdownGrace is how long open requests get to send their last events.
const shutdownGrace = 2 * time.Second

// Run serves until ctx ends or a part fails, then stores what was under way and closes everything.
func (a *App) Run(ctx context.Context) error {
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return a.clock.Run(ctx) })
	group.Go(func() error { return a.notify.Run(ctx) })
	if a.wakeLock != nil {
		group.Go(func() error { return a.wakeLock.Run(ctx) })
	}
	if a.options.LAN {
		defer a.wakeLock.Await()() // A sleeping phone would not answer the other devices.
	}
	if down := a.downtime; down != nil {
		group.Go(func() error {
			a.notify.TellDowntime(ctx, down.To.Sub(down.From), down.Exact)
			return nil
		})
	}
	serve := func(handler http.Handler, listeners ...net.Listener) {
		server := &http.Server{
			Handler: handler, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 32 << 10,
			ErrorLog: slog.NewLogLogger(slog.Default().Handler(), slog.LevelWarn),
		}
		for _, listener := range listeners {
			group.Go(func() error {
				if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
					return err
				}
				return nil
			})
		}
		group.Go(func() error {
			<-ctx.Done()
			a.sessions.Interrupt()
			a.Server.EndWaits()
			grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
			defer cancel()
			if server.Shutdown(grace) != nil {
				_ = server.Close()
			}
			return nil
		})
	}
	serve(a.Server.Network(), a.ports...)
	serve(a.Server.Socket(), a.socket)
	return errors.Join(group.Wait(), a.close())
}
