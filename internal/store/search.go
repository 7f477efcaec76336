package store

import (
	"context"
	"encoding/json"
	"math"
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
	if err := s.update(ctx, messages, indexState.behind); err != nil {
		return nil, "", err
	}
	if limit <= 0 {
		limit = defaultHits
	}
	limit = min(limit, maxHits)
	whole, loose := wanted.match(phrase.whole), wanted.match(phrase.loose)
	if before >= 0 {
		hits, err = s.find(ctx, wanted, whole, before, limit+1)
		before = -math.MaxInt64
	}
	sign := int64(1)
	if len(hits) < limit {
		sign = -1
	}
	if err == nil && len(hits) <= limit && loose != whole {
		var more []Hit
		more, err = s.find(ctx, wanted, "("+loose+") NOT ("+whole+")", -before, limit+1-len(hits))
		hits = append(hits, more...)
	}
	if err != nil {
		return nil, "", explain(err, s.path)
	}
	hits, next = Page(hits, limit, func(last Hit) string { return strconv.FormatInt(sign*last.MessageID, 10) })
	return hits, next, nil
}

func (s *Store) find(ctx context.Context, wanted query, match string, before int64, limit int) ([]Hit, error) {
	const statement = `SELECT m.id, m.session_id, s.title, m.turn_id, m.created_at, m.body
		FROM message_index i CROSS JOIN messages m ON m.id = i.rowid CROSS JOIN sessions s ON s.id = m.session_id
		WHERE message_index MATCH ? AND i.rowid < ? ORDER BY i.rowid DESC LIMIT ?`
	rows, err := s.readers.QueryContext(ctx, statement, match, before, limit)
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	var hits []Hit
	for rows.Next() {
		var hit Hit
		var createdAt int64
		var body string
		if err := rows.Scan(&hit.MessageID, &hit.SessionID, &hit.Title, &hit.TurnID, &createdAt, &body); err != nil {
			return nil, err
		}
		role, text := said(body)
		hit.Role, hit.CreatedAt = role, Time(createdAt)
		hit.Snippet, hit.Marks = wanted.snippet(text)
		hits = append(hits, hit)
	}
	return hits, rows.Err()
}
