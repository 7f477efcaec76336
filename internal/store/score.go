package store

import (
	"math"
	"slices"
	"strings"
	"time"
)

// A credit is how much of a term's weight an entry gets. The term as it was typed gives 1.
const (
	formCredit    = 0.9
	dayCredit     = 0.75
	partCredit    = 0.5
	repeatCredit  = 0.25 // the most that repeating it adds
	episodeCredit = 0.25 // in a dialogue, for having it within episodeReach entries

	// What a term lends to other entries.
	answerCredit    = 0.75 // in a dialogue, from a question to its answer
	followCredit    = 0.5  // in a dialogue, to the entry after the reply, where its speaker goes on
	neighbourCredit = 0.25
)

// These multiply a score.
const (
	sideBySideBoost = 1.1  // two terms follow each other as they do in the question
	speakerBoost    = 1.5  // in a dialogue, the question names who speaks
	timeBoost       = 1.25 // in a dialogue, it tells of an event; twice if the question asks when
	askingBoost     = 0.9  // in a dialogue, it ends by asking
)

const (
	reach        = 2
	episodeReach = 4
	// longestPause is the most time between entries that belong together.
	longestPause = time.Hour
	// Past longEntry words, an entry holds terms by chance.
	longEntry      = 100
	longestSpeaker = 3
)

// entry is a row of a corpus, as one question sees it.
type entry struct {
	id, at, document int64
	// credits are for each term, and name has a bit for those that are in its speaker's name.
	credits []float64
	name    uint32
	// speaker is what stands before a colon at its start.
	speaker                              string
	words                                []word
	asks, endsAsking, hasTermsSideBySide bool
	score                                float64
}

func (e *entry) study(terms []term, text, day string) {
	e.words, e.credits = split(text), make([]float64, len(terms))
	e.asks = strings.ContainsAny(text, "?？")
	e.endsAsking = strings.TrimRight(text, "?？") != text
	var nameWords int
	for i := range min(longestSpeaker, len(e.words)-1) {
		if gap := gapAfter(text, e.words, i); strings.HasPrefix(gap, ": ") || strings.HasPrefix(gap, "：") {
			e.speaker, nameWords = text[:e.words[i].end], i+1
			break
		}
	}
	var before, ends []int
	for n := range terms {
		t := &terms[n]
		before, ends = ends, before[:0]
		for i := range e.words {
			how, length := t.fit(e.words[i:])
			if how == unfit {
				continue
			}
			e.credits[n] = max(e.credits[n], [...]float64{asPart: partCredit, asForm: formCredit, asTyped: 1}[how])
			if how == asPart {
				continue
			}
			ends = append(ends, i+length)
			if i < nameWords {
				e.name |= 1 << n
			} else if i > nameWords && slices.Contains(before, i) {
				e.hasTermsSideBySide = true
			}
		}
		if times := float64(len(ends)); times > 1 {
			e.credits[n] *= times * (1 + repeatCredit) / (times + repeatCredit)
		}
		if t.date != "" && slices.Contains(datesOf(day), t.date) {
			e.credits[n] = max(e.credits[n], dayCredit)
		}
	}
}

// neighbour returns the entry so many after the one at i, if it has been read and belongs with it.
func (r *ranking) neighbour(i, offset int) *entry {
	if i+offset < 0 || i+offset >= len(r.entries) {
		return nil
	}
	e, other := &r.entries[i], &r.entries[i+offset]
	if other.id != e.id+int64(offset) || other.document != e.document || max(other.at-e.at, e.at-other.at) > longestPause.Milliseconds() {
		return nil
	}
	return other
}

// inDialogue is true where the entry at i starts with a speaker, who speaks again near it, and so does another.
func (r *ranking) inDialogue(i int) bool {
	speaker := r.entries[i].speaker
	var again, another bool
	for offset := -reach; offset <= reach && speaker != "" && r.corpus == Memories; offset++ {
		if other := r.neighbour(i, offset); offset != 0 && other != nil && other.speaker != "" {
			again, another = again || other.speaker == speaker, another || other.speaker != speaker
		}
	}
	return again && another
}

// lent is how much of a neighbour's terms an entry gets. Facts that were only stored together lend nothing.
func (r *ranking) lent(other *entry, offset int, dialogue bool) float64 {
	answers := offset == -1 && other.asks
	switch {
	case dialogue && answers:
		return answerCredit
	case dialogue && offset == -2:
		return followCredit
	case dialogue, answers && other.endsAsking, r.corpus == Passages && offset*offset == 1:
		return neighbourCredit
	}
	return 0
}

func (r *ranking) score(i int) (score float64) {
	e := &r.entries[i]
	holds := slices.Max(e.credits) > 0
	if !holds && r.corpus == Passages {
		return 0
	}
	dialogue := r.inDialogue(i)
	credits := slices.Clone(e.credits)
	for offset := -reach; offset <= reach; offset++ {
		other := r.neighbour(i, offset)
		if offset == 0 || other == nil {
			continue
		}
		for n, credit := range other.credits {
			if other.name&(1<<n) == 0 {
				credits[n] = max(credits[n], min(credit, 1)*r.lent(other, offset, dialogue))
			}
		}
	}
	if slices.Max(credits) == 0 {
		return 0
	}
	for n, credit := range credits {
		if dialogue && (credit > 0 || r.inEpisode(e.id, n)) {
			credit = (credit + episodeCredit) / (1 + episodeCredit)
		}
		score += r.terms[n].weight * credit
	}
	if holds {
		score *= r.boost(e, dialogue)
	}
	return score
}

func (r *ranking) inEpisode(id int64, term int) bool {
	return slices.ContainsFunc(r.lists, func(l list) bool {
		return l.term == term && l.credit == 1 && l.has(id-episodeReach, id+episodeReach)
	})
}

func (r *ranking) boost(e *entry, dialogue bool) float64 {
	boost := math.Pow(longEntry/float64(max(len(e.words), longEntry)), 0.1)
	apply := func(factor float64, where bool) {
		if where {
			boost *= factor
		}
	}
	apply(sideBySideBoost, e.hasTermsSideBySide)
	if dialogue {
		event := slices.ContainsFunc(e.words, tellsTime)
		apply(speakerBoost, e.name != 0)
		apply(timeBoost, event)
		apply(timeBoost, event && r.asksWhen)
		apply(askingBoost, e.endsAsking)
	}
	return boost
}
