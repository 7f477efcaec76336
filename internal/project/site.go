package project

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"joey/internal/background"
	"joey/internal/store/db"
)

// site is one serving of a project.
type site struct {
	Order
	port int
	door *door
	// program is nil, and command empty, where files are served.
	program *program
	command string
	started atomic.Bool

	// life ends when the site is stopped or its command ends. Done is closed once nothing is left of it.
	life context.Context
	end  context.CancelFunc
	done chan struct{}
	// last is how the command ended. It is set before done is closed.
	last background.ProcessOutput
}

func (s *site) state() State {
	switch {
	case s.life.Err() != nil:
		return Ended
	case s.started.Load():
		return Serving
	}
	return Starting
}

// open starts a site, and returns without waiting for its command to listen.
func (s *Service) open(ctx context.Context, row db.Project, order Order) (_ *site, err error) {
	listeners, err := s.options.Listen(ctx, int(row.Port), order.LAN)
	key := s.options.Vault.Get(keyName(row))
	if err != nil && row.Port != 0 {
		key = "" // Whoever has the old port could be sent an old link.
		listeners, err = s.options.Listen(ctx, 0, order.LAN)
	}
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			closeAll(listeners)
		}
	}()
	if key == "" {
		if key, err = s.newKey(ctx, row); err != nil {
			return nil, err
		}
	}
	opened := &site{Order: order, port: portOf(listeners), done: make(chan struct{})}
	if err := s.options.Store.Write(ctx, func(ctx context.Context, q *db.Queries) error {
		return q.SetProjectPort(ctx, db.SetProjectPortParams{ID: row.ID, Port: int64(opened.port)})
	}); err != nil {
		return nil, err
	}

	var inside http.Handler = files{space: s.options.Workspace, folder: order.Folder}
	if order.Run != "" {
		if err := s.startCommand(ctx, opened); err != nil {
			return nil, err
		}
		inside = opened.program.proxy()
	}
	opened.door = &door{ownHost: row.ID + ".localhost", port: opened.port, lan: order.LAN, inside: inside}
	opened.door.setKey(key)
	opened.life, opened.end = context.WithCancel(context.Background())
	go s.run(opened, listeners)
	return opened, nil
}

// startCommand gives the command a port that was free a moment ago, and so is not Joey's or a project's.
func (s *Service) startCommand(ctx context.Context, site *site) error {
	free, err := s.options.Listen(ctx, 0, false)
	if err != nil {
		return err
	}
	port := portOf(free)
	closeAll(free)
	site.program = newProgram(port)
	site.command, err = s.options.Background.Start(ctx, background.Spec{
		Line: site.Run, Dir: s.dir(site.Folder), Label: site.Name,
		// Python would else hold back what it prints to a pipe.
		Env: []string{"HOST=127.0.0.1", "PORT=" + strconv.Itoa(port), "PYTHONUNBUFFERED=1"},
	})
	return err
}

// run serves until the site is stopped or its command ends, after which any app could take the command's port.
func (s *Service) run(site *site, listeners []net.Listener) {
	defer close(site.done)
	if site.LAN {
		defer s.options.StayAwake()() // A sleeping phone would not answer the other devices.
	}
	server := &http.Server{
		Handler: site.door, ConnContext: withConn, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 32 << 10,
		ErrorLog: slog.NewLogLogger(slog.Default().Handler(), slog.LevelWarn),
	}
	var serving sync.WaitGroup
	for _, listener := range listeners {
		serving.Go(func() { _ = server.Serve(listener) })
	}
	commands := s.options.Background
	if site.program != nil {
		_, _ = commands.Wait(site.life, site.command)
		site.end()
	}
	<-site.life.Done()

	_ = server.Close()
	site.door.lock.Load().revoke() // Close leaves WebSockets open.
	serving.Wait()
	if site.program != nil {
		site.program.transport.CloseIdleConnections()
		// Both fail only for a command that ended so long ago that it is forgotten.
		_, _ = commands.Stop(context.Background(), site.command)
		site.last, _ = commands.Output(site.command, shownOutput)
	}
}

func portOf(listeners []net.Listener) int { return listeners[0].Addr().(*net.TCPAddr).Port }

func closeAll(listeners []net.Listener) {
	for _, listener := range listeners {
		_ = listener.Close()
	}
}
