package memory

import (
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"slices"
	"time"

	"joey/internal/embedding"
	"joey/internal/store"
	"joey/internal/store/db"
)

// mostRanked is how far down the matches a filter looks.
const mostRanked = 500

// manner is how long the embedding route may take before the words alone answer, and how sure its matches must be.
type manner struct {
	patience time.Duration
	least    float64
}

var (
	thorough = manner{patience: 10 * time.Second}
	brisk    = manner{patience: 1500 * time.Millisecond, least: embedding.Sure}
)

func (s *Service) rank(ctx context.Context, sessionID, question string, limit int, how manner) ([]store.Ranked, error) {
	s.settle(ctx)
	byWords, err := s.Store.Rank(ctx, store.Memories, question, limit)
	if err != nil {
		return nil, err
	}
	return s.withMeaning(ctx, byWords, sessionID, question, limit, how)
}

// withMeaning fuses the matches by words with those by meaning, if the embedding route answers in time.
func (s *Service) withMeaning(ctx context.Context, byWords []store.Ranked, sessionID, question string, limit int, how manner) ([]store.Ranked, error) {
	waiting, cancel := context.WithTimeout(ctx, how.patience)
	defer cancel()
	byMeaning, err := s.Meaning.Nearest(waiting, sessionID, s.Redact(question), limit)
	if err != nil {
		slog.Debug("recalling by words alone", "error", err)
	}
	byMeaning = slices.DeleteFunc(byMeaning, func(match store.Ranked) bool { return match.Share < how.least })
	return embedding.Fuse(byWords, byMeaning, limit), ctx.Err()
}

// rowsOf returns up to limit of the matches that keep lets through.
func (s *Service) rowsOf(ctx context.Context, matches []store.Ranked, limit int, keep func(db.Memory) bool) (rows []db.Memory, _ error) {
	for _, match := range matches {
		row, err := s.Store.Read.MemoryAt(ctx, match.ID)
		if errors.Is(err, sql.ErrNoRows) { // It has just been forgotten.
			continue
		} else if err != nil {
			return nil, err
		}
		if row.Superseded == 0 && keep(row) {
			if rows = append(rows, row); len(rows) == limit {
				break
			}
		}
	}
	return rows, nil
}

// Recall returns the entries that best match a question, those that wait included. The conversation pays for its embedding.
func (s *Service) Recall(ctx context.Context, sessionID, question string, limit int) ([]Entry, error) {
	matches, err := s.rank(ctx, sessionID, question, limit, thorough)
	if err != nil {
		return nil, err
	}
	return s.entriesOf(ctx, matches, Filter{}, limit)
}

// Search is Recall for the owner, who wants no entry that is only next to a match.
func (s *Service) Search(ctx context.Context, question string, filter Filter, limit int) ([]Entry, error) {
	depth := limit
	if filter != (Filter{}) {
		depth = max(limit, mostRanked)
	}
	matches, err := s.rank(ctx, "", question, depth, brisk)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(matches, func(match store.Ranked) bool { return match.Share > 0 }) {
		matches = slices.DeleteFunc(matches, func(match store.Ranked) bool { return match.Share == 0 })
	}
	return s.entriesOf(ctx, matches, filter, limit)
}

func (s *Service) entriesOf(ctx context.Context, matches []store.Ranked, filter Filter, limit int) ([]Entry, error) {
	rows, err := s.rowsOf(ctx, matches, limit, func(row db.Memory) bool { return !filter.refuses(row) })
	if err != nil {
		return nil, err
	}
	return s.describeAll(ctx, rows)
}
