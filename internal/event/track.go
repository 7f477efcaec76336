package event

import (
	"context"
	"encoding/json"
	"fmt"
)

// Track holds all the events of one turn, however many the log has dropped.
type Track struct {
	log    *Log
	stamp  string
	events []Event
	ended  bool
	signal signal
}

type trackKey struct{}

// Track starts a turn. What is published under the returned context carries both IDs.
func (l *Log) Track(ctx context.Context, sessionID, turnID string) (context.Context, *Track) {
	track := &Track{log: l, stamp: fmt.Sprintf(`,"session_id":%q,"turn_id":%q`, sessionID, turnID)}
	return context.WithValue(ctx, trackKey{}, track), track
}

// End says that the turn has published its last event.
func (t *Track) End() {
	t.log.mu.Lock()
	defer t.log.mu.Unlock()
	t.ended = true
	t.signal.raise()
}

// Follow calls send with the turn's events from the first, until the turn or ctx ends.
func (t *Track) Follow(ctx context.Context, send func([]Event)) {
	sent := 0
	follow(ctx, &t.log.mu, &t.signal, send, func() ([]Event, bool) {
		batch := t.events[sent:]
		sent = len(t.events)
		return batch, t.ended
	})
}

// Snapshot returns what the tracks hold, and the number of the newest event at that same instant.
func (l *Log) Snapshot(tracks []*Track) (events []json.RawMessage, last int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	events = []json.RawMessage{}
	for _, track := range tracks {
		for _, published := range track.events {
			events = append(events, published.JSON)
		}
	}
	return events, l.last
}
