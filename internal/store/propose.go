package store

import (
	"cmp"
	"context"
	"encoding/json"
	"math/bits"
	"slices"
	"strconv"
	"strings"
)

const (
	// minProposed entries, at the least, are read.
	minProposed = 20
	// A list holds the newest tenth of the entries, or minDepth of them. Past fullTerms, the terms share that room.
	minDepth  = 500
	fullTerms = 8
	// fewTerms or fewer are more likely to be meant as they were typed.
	fewTerms = 3
)

// list is the ids of the newest entries that match something, newest first.
type list struct {
	match string
	// term is which one it is for, and credit how much of that an entry in the list holds.
	term   int
	credit float64
	ids    []int64
	// cut is set where there may be older ones.
	cut bool
}

// propose weighs the terms, and returns the ids that are worth reading.
// FTS5's own ranking would visit every entry that has any of the words.
func (r *ranking) propose(ctx context.Context, through int64, limit int) ([]int64, error) {
	count := max(limit+limit/2, minProposed)
	depth := max(max(int(r.size)/10, minDepth)*fullTerms/max(len(r.terms), fullTerms), count)
	var wanted []list
	for n, t := range r.terms {
		wanted = append(wanted, list{match: t.forms(), term: n, credit: 1})
		if t.date != "" {
			wanted = append(wanted, list{match: quote(dayMark + t.date), term: n, credit: dayCredit})
		}
	}
	if err := r.count(ctx, wanted, through, depth); err != nil {
		return nil, err
	}
	if err := r.count(ctx, r.refinements(count), through, depth); err != nil {
		return nil, err
	}
	r.weigh()
	if err := r.deepen(ctx, depth, count); err != nil {
		return nil, err
	}
	holders := r.holders()
	ids := slices.Concat(
		top(holders, limit, func(i int) float64 { return holders[i].score }),
		top(holders, count, func(i int) float64 { return r.withNeighbours(holders, i) }))
	if len(holders) > count {
		together := r.together(count)
		if err := r.lookUp(ctx, together, through, limit); err != nil {
			return nil, err
		}
		for _, l := range together {
			ids = append(ids, l.ids...)
		}
	}
	return ids, nil
}

// refinements are the parts of words for a term that few entries hold, and the passages that dwell on one that many do.
func (r *ranking) refinements(few int) (wanted []list) {
	for n, t := range r.terms {
		switch many := r.found[n].whole > float64(few); {
		case !many && t.root != "" && len(r.terms) <= fullTerms:
			wanted = append(wanted, list{match: t.parts(), term: n, credit: partCredit})
		case many && t.stem != "" && r.corpus == Passages:
			wanted = append(wanted, list{match: quote(stressedMark + t.stem), term: n, credit: repeatCredit})
		}
	}
	return wanted
}

// deepen adds to each list that was cut short the older entries that also hold one of the rarer terms.
func (r *ranking) deepen(ctx context.Context, depth, few int) error {
	var rare []string
	var holders int
	for _, l := range slices.SortedStableFunc(slices.Values(r.lists), func(a, b list) int { return len(a.ids) - len(b.ids) }) {
		if l.match != "" && l.credit == 1 && len(l.ids) > 0 && holders+len(l.ids) < depth {
			rare, holders = append(rare, l.match), holders+len(l.ids)
		}
	}
	if holders <= few || len(r.terms) > fullTerms {
		return nil
	}
	for i := range r.lists {
		if l := &r.lists[i]; l.cut {
			older := []list{{match: "(" + l.match + ") AND (" + strings.Join(rare, " OR ") + ")"}}
			if err := r.lookUp(ctx, older, l.ids[depth-1]-1, depth); err != nil {
				return err
			}
			l.ids = append(l.ids, older[0].ids...)
		}
	}
	return nil
}

// together finds what the lists cannot tell: an old entry that has all the terms, or all the common ones, and one that has them as typed.
func (r *ranking) together(few int) (wanted []list) {
	var present, common query
	rarest := r.size
	for n, t := range r.terms {
		if r.found[n].whole > 0 {
			present, rarest = append(present, t.phrase), min(rarest, r.found[n].whole)
		}
		if slices.ContainsFunc(r.lists, func(l list) bool { return l.term == n && l.credit == 1 && l.cut }) {
			common = append(common, t.phrase)
		}
	}
	// An entry with a term that few hold is proposed for that alone.
	if len(common) > 0 && len(present) > len(common) && rarest > float64(few) {
		wanted = append(wanted, list{match: present.match(phrase.forms)})
	}
	if len(common) > 1 && (len(r.terms) <= fullTerms || len(present) == len(common)) {
		wanted = append(wanted, list{match: common.match(phrase.forms)})
	}
	if len(present) > 0 && len(present) <= fewTerms {
		wanted = append(wanted, list{match: present.match(phrase.typed)})
	}
	return wanted
}

// count looks the lists up, and keeps them. For one that was cut short, it supposes the same rate among the older entries.
func (r *ranking) count(ctx context.Context, lists []list, through int64, depth int) error {
	err := r.lookUp(ctx, lists, through, depth)
	for _, l := range lists {
		holders := float64(len(l.ids))
		if l.cut {
			holders = max(holders, r.size*holders/float64(through-l.ids[depth-1]+1))
		}
		if l.credit == 1 {
			r.found[l.term].whole += holders
		} else {
			r.found[l.term].lesser += holders
		}
	}
	r.lists = append(r.lists, lists...)
	return err
}

// lookUp fills the lists in one statement, and has each come as one value: a row for every id would cost far more.
func (r *ranking) lookUp(ctx context.Context, lists []list, through int64, depth int) error {
	if len(lists) == 0 {
		return nil
	}
	matches := make([]string, len(lists))
	for i, l := range lists {
		matches[i] = l.match
	}
	wanted, _ := json.Marshal(matches) // Strings always can be.
	// SQLite would prepare the statement again for every use of a LIMIT that is only a parameter.
	const statement = `SELECT key, (SELECT coalesce(group_concat(rowid, ' '), '') FROM (
			SELECT rowid FROM #_index WHERE #_index MATCH value AND rowid <= ?2 ORDER BY rowid DESC LIMIT ?3 + 0
		)) FROM json_each(?1)`
	rows, err := r.readers.QueryContext(ctx, r.corpus.sql(statement), string(wanted), through, depth)
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		var i int
		var numbers string
		if err := rows.Scan(&i, &numbers); err != nil {
			return err
		}
		lists[i].ids = make([]int64, 0, strings.Count(numbers, " ")+1)
		for number := range strings.FieldsSeq(numbers) {
			id, _ := strconv.ParseInt(number, 10, 64) // SQLite wrote it.
			lists[i].ids = append(lists[i].ids, id)
		}
		lists[i].cut = len(lists[i].ids) == depth
	}
	return rows.Err()
}

// holder is an entry that is in some list. It has a bit for each of its terms.
type holder struct {
	id    int64
	score float64
	terms uint64
}

// holders merges the lists, newest first.
func (r *ranking) holders() []holder {
	var total int
	for _, l := range r.lists {
		total += len(l.ids)
	}
	merged, next := make([]holder, 0, total), make([]int, len(r.lists))
	for {
		var h holder
		for i := range r.lists {
			if ids := r.lists[i].ids; next[i] < len(ids) {
				h.id = max(h.id, ids[next[i]])
			}
		}
		if h.id == 0 {
			return merged
		}
		for i := range r.lists {
			if l := &r.lists[i]; next[i] < len(l.ids) && l.ids[next[i]] == h.id {
				h.score += r.terms[l.term].weight * l.credit
				h.terms |= 1 << l.term
				next[i]++
			}
		}
		merged = append(merged, h)
	}
}

// withNeighbours guesses what score would make of a holder, if the entries around it are of one conversation.
func (r *ranking) withNeighbours(holders []holder, i int) float64 {
	own := holders[i]
	var around uint64
	for _, other := range holders[max(i-episodeReach, 0):min(i+episodeReach+1, len(holders))] {
		if max(other.id-own.id, own.id-other.id) <= episodeReach {
			around |= other.terms
		}
	}
	for around &^= own.terms; around != 0; around &= around - 1 {
		own.score += r.terms[bits.TrailingZeros64(around)].weight * 2 * episodeCredit
	}
	return own.score
}

// top returns the ids of the best holders. Of equals, it takes the first.
func top(holders []holder, count int, score func(i int) float64) (ids []int64) {
	var best []holder
	for i, h := range holders {
		if h.score = score(i); len(best) < count || h.score > best[count-1].score {
			at, _ := slices.BinarySearchFunc(best, h, func(a, b holder) int { return cmp.Or(cmp.Compare(b.score, a.score), -1) })
			best = slices.Insert(best[:min(len(best), count-1)], at, h)
		}
	}
	for _, h := range best {
		ids = append(ids, h.id)
	}
	return ids
}

// has reports whether the list has an id from first to last.
func (l list) has(first, last int64) bool {
	at, _ := slices.BinarySearchFunc(l.ids, last, func(id, last int64) int { return cmp.Compare(last, id) })
	return at < len(l.ids) && l.ids[at] >= first
}
