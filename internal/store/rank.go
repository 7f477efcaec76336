package store

import (
	"cmp"
	"context"
	"encoding/json"
	"math"
	"slices"
)

// Ranked is an entry that matches a question.
type Ranked struct {
	// ID is memories.position or passages.id.
	ID    int64
	Score float64
	// Share, from 0 to 1, is how much of the question, by weight, the entry itself holds.
	// It is 0 for a question of only stop words.
	Share float64
}

// ranking is the work on one question. The index proposes a few entries, which are then read and scored.
type ranking struct {
	question
	corpus  Corpus
	readers *statements
	// size is how many entries there are, and found how many of them hold each term.
	size  float64
	found []tally
	// lists say which entries hold the terms, and entries are those that have been read.
	lists   []list
	entries []entry
	// starts remembers what mayStart said of each word.
	starts map[string]uint64
}

// tally counts the entries that hold a term whole, and those that hold it in some lesser way.
type tally struct{ whole, lesser float64 }

// Rank returns the entries that best match any of the words of text, best first. docs/search.md says what counts.
// It waits for an index that is far behind.
func (s *Store) Rank(ctx context.Context, corpus Corpus, text string, limit int) ([]Ranked, error) {
	return s.rank(ctx, corpus, text, limit, unlimited, unlimited)
}

// Glance is Rank without the wait. While an import is being indexed, it sees only the newest of the entries that are left.
func (s *Store) Glance(ctx context.Context, corpus Corpus, text string, limit int) ([]Ranked, error) {
	return s.rank(ctx, corpus, text, limit, fewBatches, batchEntries)
}

func (s *Store) rank(ctx context.Context, corpus Corpus, text string, limit, batches, unindexed int) ([]Ranked, error) {
	st, err := s.usable(ctx, corpus, indexState.farBehind, batches)
	if err != nil || limit <= 0 || st.entries == 0 && !st.behind() {
		return nil, err
	}
	r := ranking{question: parseQuestion(text), corpus: corpus, readers: s.readers, starts: map[string]uint64{}}
	if len(r.terms) == 0 {
		return nil, nil
	}
	if st.entries+st.unindexed <= maxUnindexed { // So few are quicker to read than to look up.
		st.through, st.entries = 0, 0
	}
	if st.through == 0 || st.behind() {
		const lacking = `id IN (SELECT id FROM index_missing WHERE corpus = '#'
			UNION ALL SELECT * FROM (SELECT id FROM #_entries WHERE id > ? ORDER BY id DESC LIMIT ? + 0)) ORDER BY id`
		err = r.read(ctx, lacking, st.through, unindexed)
	}
	if r.size = float64(st.entries) + float64(len(r.entries)); err == nil {
		err = r.gather(ctx, st.through, limit)
	}
	if err != nil {
		return nil, explain(err, s.path)
	}
	return r.best(limit), nil
}

// gather weighs the terms, and adds to the entries that the index lacks those that may be among the best.
func (r *ranking) gather(ctx context.Context, through int64, limit int) error {
	r.found = make([]tally, len(r.terms))
	for n := range r.terms {
		fresh := list{term: n, credit: 1}
		for _, e := range slices.Backward(r.entries) {
			if e.credits[n] >= formCredit {
				fresh.ids = append(fresh.ids, e.id)
			} else if e.credits[n] > 0 {
				r.found[n].lesser++
			}
		}
		if len(fresh.ids) > 0 {
			r.lists, r.found[n].whole = append(r.lists, fresh), float64(len(fresh.ids))
		}
	}
	if through == 0 {
		r.weigh()
		return nil
	}
	ids, err := r.propose(ctx, through, limit)
	if err != nil {
		return err
	}
	if err := r.readAlso(ctx, ids); err != nil {
		return err
	}
	var around []int64
	for _, e := range r.entries {
		if slices.Contains(ids, e.id) && (e.speaker != "" || e.endsAsking || r.corpus == Passages) {
			around = append(around, e.id-reach, e.id-1, e.id+1, e.id+reach)
		}
	}
	return r.readAlso(ctx, around)
}

// readAlso reads those of the entries that have not been read.
func (r *ranking) readAlso(ctx context.Context, ids []int64) error {
	known := make(map[int64]bool, len(r.entries))
	for _, e := range r.entries {
		known[e.id] = true
	}
	if ids = slices.DeleteFunc(slices.Clone(ids), func(id int64) bool { return known[id] }); len(ids) == 0 {
		return nil
	}
	wanted, _ := json.Marshal(ids) // Numbers always can be.
	return r.read(ctx, "id IN (SELECT value FROM json_each(?))", string(wanted))
}

// weigh makes rare terms count for more, as BM25 does.
func (r *ranking) weigh() {
	for n, found := range r.found {
		holders := min(cmp.Or(found.whole, found.lesser), r.size)
		if r.terms[n].date != "" {
			holders = min(found.whole+found.lesser, r.size)
		}
		if holders == 0 && r.terms[n].guess {
			r.terms[n].weight = 0
		}
		holders = max(holders, 1)
		r.terms[n].weight *= math.Log(1 + (r.size-holders+0.5)/(holders+0.5))
	}
}

func (r *ranking) read(ctx context.Context, which string, args ...any) error {
	rows, err := r.readers.QueryContext(ctx, r.corpus.sql("SELECT id, text, day, at, document FROM #_entries WHERE "+which), args...)
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		var e entry
		var text, day string
		if err := rows.Scan(&e.id, &text, &day, &e.at, &e.document); err != nil {
			return err
		}
		r.study(&e, text, day)
		r.entries = append(r.entries, e)
	}
	return rows.Err()
}

// best scores the entries that have been read. Of two equals, the newer comes first.
func (r *ranking) best(limit int) []Ranked {
	slices.SortFunc(r.entries, func(a, b entry) int { return cmp.Compare(a.id, b.id) })
	for i := range r.entries {
		r.entries[i].score = r.score(i)
	}
	r.entries = slices.DeleteFunc(r.entries, func(e entry) bool { return e.score == 0 })
	slices.SortFunc(r.entries, func(a, b entry) int {
		return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(b.at, a.at), cmp.Compare(b.id, a.id))
	})
	var found []Ranked
	for _, e := range r.entries[:min(limit, len(r.entries))] {
		found = append(found, Ranked{e.id, e.score, r.share(e)})
	}
	return found
}

func (r *ranking) share(e entry) float64 {
	if r.vague {
		return 0
	}
	var held, all float64
	for n, t := range r.terms {
		held += t.weight * min(e.credits[n]/formCredit, 1)
		all += t.weight
	}
	return held / all
}
