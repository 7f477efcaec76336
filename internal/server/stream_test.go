package server

import (
	"bufio"
	"context"
	"io"
	"net"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"joey/internal/event"
	"joey/internal/server/apitest"
)

// pipeListener hands out connections in memory, which keep to the test's clock.
type pipeListener chan net.Conn

func (l pipeListener) Accept() (net.Conn, error) {
	if conn, open := <-l; open {
		return conn, nil
	}
	return nil, net.ErrClosed
}

func (pipeListener) Close() error   { return nil }
func (pipeListener) Addr() net.Addr { return &net.UnixAddr{} }

func TestQuietStreamBeatsAndAStalledOneIsDropped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		listener, dropped := make(pipeListener), make(chan struct{})
		defer close(listener)
		go func() {
			_ = http.Serve(listener, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				defer close(dropped)
				stream(w, r, func(ctx context.Context, _ func([]event.Event)) { <-ctx.Done() })
			}))
		}()
		client, served := net.Pipe()
		listener <- served
		_, err := io.WriteString(client, "GET / HTTP/1.0\r\n\r\n")
		apitest.Must(t, err)

		lines, started := bufio.NewReader(client), time.Now()
		for beats := 0; beats < 10; {
			line, err := lines.ReadString('\n')
			if apitest.Must(t, err); line == ": alive\n" {
				beats++
			}
		}
		if took := time.Since(started); took != 10*heartbeat {
			t.Errorf("ten beats took %v", took)
		}

		select {
		case <-dropped:
		case <-time.After(heartbeat + stallLimit + time.Second):
			t.Error("a reader that takes nothing still has its stream")
		}
	})
}
