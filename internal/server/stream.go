package server

import (
	"context"
	"net/http"
	"net/url"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/r3labs/sse/v2"

	"joey/internal/event"
)

const (
	// heartbeat lets a client tell a quiet stream from a dead one.
	heartbeat = 25 * time.Second
	// stallLimit is how long a client may take no data before it is dropped.
	// It runs from the last event, so it must outlast a quiet spell.
	stallLimit = heartbeat + 30*time.Second
	streamName = "events"
)

// stream sends what follow gives as server-sent events. Each connection has a stream of its own,
// because in this library one stalled subscriber blocks all the others of a stream.
func stream(w http.ResponseWriter, r *http.Request, follow func(ctx context.Context, send func([]event.Event))) {
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	writer := &streamWriter{ResponseWriter: w, control: http.NewResponseController(w), broken: cancel}
	writer.unwritten.Store(1) // The library flushes once for the headers.

	var server *sse.Server
	send := func(batch []event.Event) {
		writer.unwritten.Add(int64(len(batch)))
		for _, next := range batch {
			server.Publish(streamName, &sse.Event{ID: strconv.AppendInt(nil, next.ID, 10), Data: next.JSON})
		}
	}
	server = sse.NewWithCallback(func(string, *sse.Subscriber) {
		go beat(ctx, func() {
			writer.unwritten.Add(1)
			server.Publish(streamName, &sse.Event{Comment: []byte("alive")})
		})
		follow(ctx, send)
		server.Publish(streamName, &sse.Event{}) // An empty event ends the response.
	}, func(string, *sse.Subscriber) {
		// Removing the stream any earlier would strand the library's goroutine that unsubscribes.
		server.RemoveStream(streamName)
	})
	server.AutoReplay, server.BufferSize = false, 16
	server.Headers = map[string]string{"X-Accel-Buffering": "no", "Cache-Control": "no-store"}
	server.CreateStream(streamName)
	server.ServeHTTP(writer, (&http.Request{URL: &url.URL{RawQuery: "stream=" + streamName}}).WithContext(ctx))
}

func beat(ctx context.Context, send func()) {
	ticker := time.NewTicker(heartbeat)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			send()
		case <-ctx.Done():
			return
		}
	}
}

// streamWriter adds deadlines, and flushes a burst of events once instead of once each.
type streamWriter struct {
	http.ResponseWriter
	control   *http.ResponseController
	broken    func()
	unwritten atomic.Int64
}

// Flush follows each event.
func (w *streamWriter) Flush() {
	_ = w.control.SetWriteDeadline(time.Now().Add(stallLimit))
	if w.unwritten.Add(-1) <= 0 && w.control.Flush() != nil {
		w.broken()
	}
}

func (w *streamWriter) Write(p []byte) (int, error) {
	n, err := w.ResponseWriter.Write(p)
	if err != nil {
		w.broken()
	}
	return n, err
}
