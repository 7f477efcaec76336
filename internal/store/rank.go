package store

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/kljensen/snowball/english"
)

// Corpus is a table that Rank can search.
type Corpus int

// The corpora.
const (
	Memories Corpus = iota
	Passages
)

// Ranked is an entry that matches a question.
type Ranked struct {
	// ID is memories.position or passages.id.
	ID    int64
	Score float64
	// Share, from 0 to 1, is how much of the question, by weight, the entry itself holds.
	Share float64
}

// Index brings every index up to date.
func (s *Store) Index(ctx context.Context) error { return s.IndexMessages(ctx) }

func stemsOf(text string) (stems []string) {
	for _, w := range split(text) {
		if !english.IsStopWord(w.folded) {
			stems = append(stems, english.Stem(w.folded, true))
		}
	}
	slices.Sort(stems)
	return slices.Compact(stems)
}

// Rank returns the entries that best match any of the question's words, best first.
func (s *Store) Rank(ctx context.Context, corpus Corpus, question string, limit int) ([]Ranked, error) {
	wanted := stemsOf(question)
	rows, err := s.readers.QueryContext(ctx, [...]string{
		Memories: "SELECT position, text FROM memories WHERE superseded = 0",
		Passages: "SELECT id, place || ' ' || text FROM passages",
	}[corpus])
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	var found []Ranked
	for rows.Next() {
		var entry Ranked
		var text string
		if err := rows.Scan(&entry.ID, &text); err != nil {
			return nil, err
		}
		for _, stem := range stemsOf(text) {
			if _, ok := slices.BinarySearch(wanted, stem); ok {
				entry.Score++
			}
		}
		if entry.Score > 0 {
			entry.Share = entry.Score / float64(len(wanted))
			found = append(found, entry)
		}
	}
	slices.SortFunc(found, func(a, b Ranked) int { return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(b.ID, a.ID)) })
	return found[:min(limit, len(found))], rows.Err()
}

// Excerpt returns one line of text from around what matches the question, and the matches in it, in UTF-16 units.
func Excerpt(question, text string) (snippet string, marks [][2]int) {
	query, _ := ParseQuery(strings.ReplaceAll(question, `"`, " "))
	return query.Snippet(text)
}
