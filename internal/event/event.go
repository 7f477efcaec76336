// Package event numbers what happens and lets any number of readers follow it.
//
// Publishing never waits for a reader. Numbers only grow, across restarts too,
// and a reader that has missed something is told so instead of being given a gap.
package event

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"time"
)

const (
	// recentBytes bounds what is kept for readers that come back.
	recentBytes = 512 << 10
	// recentLeast events stay whatever their size, so that a large one cannot outrun a live reader.
	recentLeast = 16
	// overhead is about what an event takes besides its JSON, which is most of a small one.
	overhead = 96
)

// Body is the content of an event: a struct whose fields join "type" in one JSON object.
type Body interface{ EventType() string }

// Event is a published Body.
type Event struct {
	ID   int64
	JSON json.RawMessage
}

// Reset tells a reader that it has missed events, and must load its state again.
type Reset struct{}

// EventType implements Body.
func (Reset) EventType() string { return "reset" }

// Log is the daemon's one stream of events.
type Log struct {
	mu     sync.Mutex
	last   int64
	recent []Event
	size   int
	signal signal
}

// NewLog starts numbering from the clock, above any number that an earlier run used.
func NewLog() *Log { return &Log{last: time.Now().UnixMicro()} }

// Publish adds an event. If ctx carries a Track, the event belongs to that turn too.
func (l *Log) Publish(ctx context.Context, body Body) {
	track, _ := ctx.Value(trackKey{}).(*Track)
	data := encode(body, track)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.last++
	published := Event{ID: l.last, JSON: data}
	l.recent, l.size = append(l.recent, published), l.size+len(data)+overhead
	for l.size > recentBytes && len(l.recent) > recentLeast {
		l.size -= len(l.recent[0].JSON) + overhead
		l.recent[0] = Event{}
		l.recent = l.recent[1:]
	}
	l.signal.raise()
	if track != nil {
		track.events = append(track.events, published)
		track.signal.raise()
	}
}

func encode(body Body, track *Track) []byte {
	fields, err := json.Marshal(body)
	if err != nil {
		panic(fmt.Errorf("event %s cannot be encoded: %w", body.EventType(), err))
	}
	var stamp string
	if track != nil {
		stamp = track.stamp
	}
	if len(fields) == len("{}") {
		fields = fields[1:]
	} else {
		fields[0] = ','
	}
	return fmt.Appendf(make([]byte, 0, 32+len(stamp)+len(fields)), `{"type":%q%s%s`, body.EventType(), stamp, fields)
}

// Last is the number of the newest event.
func (l *Log) Last() int64 {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.last
}

// Follow calls send with every event after the given one, in batches, until ctx ends.
func (l *Log) Follow(ctx context.Context, after int64, send func([]Event)) {
	follow(ctx, &l.mu, &l.signal, send, func() ([]Event, bool) {
		missing := l.last - after
		after = l.last
		if missing < 0 || missing > int64(len(l.recent)) {
			return []Event{{ID: l.last, JSON: encode(Reset{}, nil)}}, false
		}
		return slices.Clone(l.recent[len(l.recent)-int(missing):]), false
	})
}

// follow calls next under the lock and send outside it, which is why a slow reader delays nobody.
func follow(ctx context.Context, mu *sync.Mutex, s *signal, send func([]Event), next func() (batch []Event, last bool)) {
	for {
		mu.Lock()
		batch, last := next()
		raised := s.wait()
		mu.Unlock()
		if len(batch) > 0 {
			send(batch)
		}
		if last {
			return
		}
		select {
		case <-raised:
		case <-ctx.Done():
			return
		}
	}
}

// signal wakes all who wait. Its user holds the log's lock.
type signal struct{ raised chan struct{} }

func (s *signal) wait() <-chan struct{} {
	if s.raised == nil {
		s.raised = make(chan struct{})
	}
	return s.raised
}

func (s *signal) raise() {
	if s.raised != nil {
		close(s.raised)
		s.raised = nil
	}
}
