package server

import (
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"testing"
	"testing/synctest"
	"time"

	"joey/internal/server/apitest"
)

func TestASlowTransferGoesOnAndAStalledOneIsDropped(t *testing.T) {
	const pieces, piece = 10, 64 << 10
	for name, row := range map[string]struct {
		serve  func(http.ResponseWriter, *http.Request) error
		client func(net.Conn) error
	}{
		"out": {func(w http.ResponseWriter, _ *http.Request) error {
			_, err := (&patientWriter{Writer: w, control: http.NewResponseController(w)}).Write(make([]byte, 2*pieces*piece))
			return err
		}, func(conn net.Conn) error {
			_, err := io.ReadFull(conn, make([]byte, piece))
			return err
		}},
		"in": {func(w http.ResponseWriter, r *http.Request) error {
			_, err := io.ReadAll(patientReader{r.Body, http.NewResponseController(w)})
			return err
		}, func(conn net.Conn) error {
			_, err := conn.Write([]byte("x"))
			return err
		}},
	} {
		synctest.Test(t, func(t *testing.T) {
			listener, ended := make(pipeListener), make(chan error, 1)
			defer close(listener)
			go func() {
				_ = http.Serve(listener, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { ended <- row.serve(w, r) }))
			}()
			client, served := net.Pipe()
			defer func() { _ = client.Close() }()
			listener <- served
			_, err := io.WriteString(client, "POST / HTTP/1.0\r\nContent-Length: 9999999\r\n\r\n")
			apitest.Must(t, err)
			for range pieces {
				time.Sleep(stallLimit / 3)
				apitest.Must(t, row.client(client))
			}
			stalled := time.Now()
			if err := <-ended; !errors.Is(err, os.ErrDeadlineExceeded) || time.Since(stalled) > stallLimit {
				t.Errorf("%s: it ended after %v with %v", name, time.Since(stalled), err)
			}
		})
	}
}
