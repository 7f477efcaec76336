package store

import (
	"context"
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"time"
)

const (
	defaultHits = 20
	maxHits     = 200
)

// Hit is a message that a search found.
type Hit struct {
	SessionID, Title, TurnID, Role string
	MessageID                      int64
	CreatedAt                      time.Time
	// Snippet is plain text from around the match.
	Snippet string
	// Marks are where the matches start and end in Snippet, in UTF-16 units.
	Marks [][2]int
}

// said returns what the owner or the model said in a stored message, and nothing for any other.
func said(body string) (role, text string) {
	var message struct{ Role, Text string }
	if json.Unmarshal([]byte(body), &message) != nil || message.Role != "user" && message.Role != "assistant" {
		return "", ""
	}
	return message.Role, message.Text
}

// SearchMessages finds what was said in any conversation, newest first. parseQuery says how it reads typed.
// Messages that have a word only as a part of another come after the rest, and their cursors are negative.
func (s *Store) SearchMessages(ctx context.Context, typed, cursor string, limit int) (hits []Hit, next string, err error) {
	before, err := Before(cursor)
	if err != nil {
		return nil, "", err
	}
	wanted, err := parseQuery(typed)
	if err != nil || len(wanted) == 0 {
		return nil, "", err
	}
	st, err := s.usable(ctx, messages, indexState.behind, unlimited)
	if err != nil {
		return nil, "", err
	}
	if limit <= 0 {
		limit = defaultHits
	}
	limit = min(limit, maxHits)
	if before >= 0 {
		hits, err = s.find(ctx, st, wanted, false, before, limit+1)
		before = -math.MaxInt64
	}
	sign := int64(1)
	if len(hits) < limit {
		sign = -1
	}
	if err == nil && len(hits) <= limit && slices.ContainsFunc(wanted, func(p phrase) bool { return p.root != "" }) {
		var more []Hit
		more, err = s.find(ctx, st, wanted, true, -before, limit+1-len(hits))
		hits = append(hits, more...)
	}
	if err != nil {
		return nil, "", explain(err, s.path)
	}
	hits, next = Page(hits, limit, func(last Hit) string { return strconv.FormatInt(sign*last.MessageID, 10) })
	return hits, next, nil
}

// find returns the messages that have every word whole, or else those that have one only as a part.
func (s *Store) find(ctx context.Context, st indexState, wanted query, parts bool, before int64, limit int) (hits []Hit, err error) {
	if st.behind() {
		const unindexed = "messages m CROSS JOIN sessions s ON s.id = m.session_id WHERE m.id > ? AND m.id < ? ORDER BY m.id DESC"
		holds := func(text string) bool {
			how := wanted.fit(split(text))
			return how != unfit && parts == (how == asPart)
		}
		if hits, err = s.hits(ctx, wanted, limit, holds, unindexed, st.through, before); err != nil {
			return nil, err
		}
	}
	match := wanted.match(phrase.whole)
	if parts {
		match = "(" + wanted.match(phrase.loose) + ") NOT (" + match + ")"
	}
	const indexed = `message_index i CROSS JOIN messages m ON m.id = i.rowid CROSS JOIN sessions s ON s.id = m.session_id
		WHERE message_index MATCH ? AND i.rowid < ? ORDER BY i.rowid DESC`
	older, err := s.hits(ctx, wanted, limit-len(hits), func(string) bool { return true }, indexed, match, min(before, st.through+1))
	return append(hits, older...), err
}

func (s *Store) hits(ctx context.Context, wanted query, limit int, holds func(text string) bool, from string, args ...any) ([]Hit, error) {
	rows, err := s.readers.QueryContext(ctx, "SELECT m.id, m.session_id, s.title, m.turn_id, m.created_at, m.body FROM "+from, args...)
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	var hits []Hit
	for len(hits) < limit && rows.Next() {
		var hit Hit
		var createdAt int64
		var body string
		if err := rows.Scan(&hit.MessageID, &hit.SessionID, &hit.Title, &hit.TurnID, &createdAt, &body); err != nil {
			return nil, err
		}
		if role, text := said(body); holds(text) {
			hit.Role, hit.CreatedAt = role, Time(createdAt)
			hit.Snippet, hit.Marks = wanted.snippet(text)
			hits = append(hits, hit)
		}
	}
	return hits, rows.Err()
}
