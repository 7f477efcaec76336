package skill

import "sync/atomic"

// lastRoom is what Index was last given, by any conversation. Offer needs no such guess.
var lastRoom atomic.Int64

// Index is the first result of Offer.
func (l *Library) Index(room int) string {
	lastRoom.Store(int64(room))
	index, _ := l.Offer(room, "")
	return index
}

// Matching is the second result of Offer.
func (l *Library) Matching(message string) []string {
	_, matching := l.Offer(int(lastRoom.Load()), message)
	return matching
}
