package app

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"strconv"
	"syscall"

	"joey/internal/fault"
)

// listen opens the port. A port of 0 picks a free one.
func listen(ctx context.Context, port int, lan bool) ([]net.Listener, error) {
	// Probes every 15 seconds would keep waking the radio; event streams have their own heartbeat.
	network := net.ListenConfig{KeepAlive: -1}
	// Go would otherwise try Multipath TCP first, which nothing here needs.
	network.SetMultipathTCP(false)
	host := "127.0.0.1"
	if lan {
		host = ""
	}
	first, err := network.Listen(ctx, "tcp", net.JoinHostPort(host, strconv.Itoa(port)))
	if err != nil {
		return nil, err
	}
	if lan {
		return []net.Listener{first}, nil
	}
	// Browsers try ::1 first for "localhost", so an app that held it would be handed the page's token.
	second, err := network.Listen(ctx, "tcp", net.JoinHostPort("::1", strconv.Itoa(portOf(first))))
	switch {
	case errors.Is(err, syscall.EADDRINUSE) && port == 0:
		// Holding the first meanwhile keeps the system from picking it again.
		defer func() { _ = first.Close() }()
		return listen(ctx, 0, lan)
	case errors.Is(err, syscall.EADDRINUSE):
		return nil, errors.Join(err, first.Close())
	case err != nil:
		return []net.Listener{first}, nil // Without IPv6 nobody else can listen there either.
	}
	return []net.Listener{first, second}, nil
}

func portOf(listener net.Listener) int { return listener.Addr().(*net.TCPAddr).Port }

// explainListen also revokes the pages' tokens if the port is taken: whoever holds it may have been sent one.
func (a *App) explainListen(ctx context.Context, port int, err error) error {
	if !errors.Is(err, syscall.EADDRINUSE) {
		return &fault.Error{
			Code:    "port_unusable",
			Message: fmt.Sprintf("Joey cannot listen on port %d (%v).", port, err),
			Fix:     "Pick one from 1024 to 65535 with --port.",
		}
	}
	var more string
	if revoked, err := a.tokens.RevokePaired(ctx); err != nil {
		return err
	} else if revoked > 0 {
		more = " That program could have read a page's token, so paired pages were signed out."
	}
	return &fault.Error{
		Kind:    fault.Conflict,
		Code:    "port_taken",
		Message: fmt.Sprintf("Port %d is already in use by another program.%s", port, more),
		Fix:     "Stop that program, or pick another port with --port.",
	}
}

// listenSocket opens the command line's way in. The caller holds the folder's lock.
func (h Home) listenSocket(ctx context.Context) (listener net.Listener, err error) {
	err = h.WithSocket(func(address string) error {
		_ = os.Remove(address) // A killed daemon leaves it behind.
		if listener, err = new(net.ListenConfig).Listen(ctx, "unix", address); err != nil {
			return err
		}
		// The address may stop meaning this file once WithSocket returns.
		listener.(*net.UnixListener).SetUnlinkOnClose(false)
		return nil
	})
	return listener, err
}

// addresses are where the page can be opened, the local one first.
func (a *App) addresses() []string {
	port := strconv.Itoa(a.Port)
	all := []string{"http://localhost:" + port}
	if a.options.LAN {
		if host := lanAddress(); host != "" {
			all = append(all, "http://"+net.JoinHostPort(host, port))
		}
	}
	return all
}

// lanAddress asks the routing table, since Android refuses to list interfaces.
// Connecting a UDP socket sends nothing, and the address is one reserved for documentation.
func lanAddress() string {
	conn, err := net.DialUDP("udp4", nil, &net.UDPAddr{IP: net.IPv4(192, 0, 2, 1), Port: 9})
	if err != nil {
		return ""
	}
	defer func() { _ = conn.Close() }()
	return conn.LocalAddr().(*net.UDPAddr).IP.String()
}
