package store

import (
	"context"
	"database/sql/driver"
	"encoding/json"
	"strconv"
	"time"

	"modernc.org/sqlite"

	"joey/internal/store/db"
)

const (
	// A turn waits for at most one batch.
	batchMessages = 64
	batchBytes    = 64 << 10
	batchPages    = 32
	// maxErasures is how many messages a deletion takes out of the index itself, at a millisecond or two each.
	maxErasures = 100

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

// The index holds no text, so the triggers that delete from it must work out the same words again.
func init() {
	sqlite.MustRegisterDeterministicScalarFunction("message_words", 1,
		func(_ *sqlite.FunctionContext, args []driver.Value) (driver.Value, error) {
			body, _ := args[0].(string)
			_, text := said(body)
			return IndexWords(text), nil
		})
}

// said returns what the owner or the model said in a stored message, and nothing for any other.
func said(body string) (role, text string) {
	var message struct{ Role, Text string }
	if json.Unmarshal([]byte(body), &message) != nil || message.Role != "user" && message.Role != "assistant" {
		return "", ""
	}
	return message.Role, message.Text
}

// IndexMessages makes new messages findable, and sweeps up after a large deletion.
// It works in short transactions until ctx ends, and with nothing to do it writes nothing.
func (s *Store) IndexMessages(ctx context.Context) error {
	const behindQuery = `SELECT erasures <= 0 OR (through > 0 AND splitter != ?) OR EXISTS (SELECT 1 FROM messages WHERE id > through)
		FROM message_index_state`
	for ctx.Err() == nil {
		var behind bool
		if err := s.readers.QueryRowContext(ctx, behindQuery, splitter).Scan(&behind); err != nil || !behind {
			return explain(err, s.path)
		}
		if err := s.Write(ctx, s.indexBatch); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (s *Store) indexBatch(ctx context.Context, _ *db.Queries) error {
	var through, erasures, last int64
	var splitBy string
	state := s.writer.QueryRowContext(ctx, "SELECT through, splitter, erasures FROM message_index_state")
	if err := state.Scan(&through, &splitBy, &erasures); err != nil {
		return err
	}
	if erasures <= 0 {
		return s.sweepBatch(ctx)
	}
	if splitBy != splitter {
		through = 0
		if _, err := s.writer.ExecContext(ctx, "INSERT INTO message_index (message_index) VALUES ('delete-all')"); err != nil {
			return err
		}
	}
	const lastQuery = `SELECT coalesce(max(id), ?1) FROM (
			SELECT id, sum(size) OVER (ORDER BY id) - size AS bytes_before
			FROM (SELECT id, octet_length(body) AS size FROM messages WHERE id > ?1 ORDER BY id LIMIT ?2)
		) WHERE bytes_before < ?3`
	if err := s.writer.QueryRowContext(ctx, lastQuery, through, batchMessages, batchBytes).Scan(&last); err != nil {
		return err
	}
	const insert = `INSERT INTO message_index (rowid, words)
		SELECT id, message_words(body) FROM messages WHERE id > ? AND id <= ? ORDER BY id`
	if _, err := s.writer.ExecContext(ctx, insert, through, last); err != nil {
		return err
	}
	_, err := s.writer.ExecContext(ctx, "UPDATE message_index_state SET through = ?, splitter = ?, erasures = ?", last, splitter, maxErasures)
	return err
}

// sweepBatch is one step of merging the index into one segment, which drops the words that are marked as deleted.
func (s *Store) sweepBatch(ctx context.Context) error {
	var before, changes int64
	if err := s.writer.QueryRowContext(ctx, "SELECT total_changes()").Scan(&before); err != nil {
		return err
	}
	if _, err := s.writer.ExecContext(ctx, "INSERT INTO message_index (message_index, rank) VALUES ('merge', ?)", -batchPages); err != nil {
		return err
	}
	// FTS5 tells in no other way whether it found anything to merge.
	if err := s.writer.QueryRowContext(ctx, "SELECT total_changes() - ?", before).Scan(&changes); err != nil || changes >= 2 {
		return err
	}
	if _, err := s.writer.ExecContext(ctx, "INSERT INTO message_index (message_index, rank) VALUES ('secure-delete', 1)"); err != nil {
		return err
	}
	_, err := s.writer.ExecContext(ctx, "UPDATE message_index_state SET erasures = ?", maxErasures)
	return err
}

// SearchMessages finds what was said in any conversation, newest first. ParseQuery says how it reads query.
func (s *Store) SearchMessages(ctx context.Context, query, cursor string, limit int) (hits []Hit, next string, err error) {
	before, err := Before(cursor)
	if err != nil {
		return nil, "", err
	}
	wanted, err := ParseQuery(query)
	if err != nil || len(wanted) == 0 {
		return nil, "", err
	}
	if err := s.IndexMessages(ctx); err != nil {
		return nil, "", err
	}
	if limit <= 0 {
		limit = defaultHits
	}
	limit = min(limit, maxHits)
	if hits, err = s.find(ctx, wanted, before, limit+1); err != nil {
		return nil, "", explain(err, s.path)
	}
	hits, next = Page(hits, limit, func(last Hit) string { return strconv.FormatInt(last.MessageID, 10) })
	return hits, next, nil
}

func (s *Store) find(ctx context.Context, wanted Query, before int64, limit int) ([]Hit, error) {
	const query = `SELECT m.id, m.session_id, s.title, m.turn_id, m.created_at, m.body
		FROM message_index i CROSS JOIN messages m ON m.id = i.rowid CROSS JOIN sessions s ON s.id = m.session_id
		WHERE message_index MATCH ? AND i.rowid < ? ORDER BY i.rowid DESC LIMIT ?`
	rows, err := s.readers.QueryContext(ctx, query, wanted.Match(), before, limit)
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
		hit.Snippet, hit.Marks = wanted.Snippet(text)
		hits = append(hits, hit)
	}
	return hits, rows.Err()
}
