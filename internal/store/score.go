package store

import (
	"math"
	"slices"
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
	longEntry = 100
)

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

// inDialogue is true where the entry at i starts with a speaker, and speakers take turns around it.
func (r *ranking) inDialogue(i int) bool {
	own := r.entries[i].speaker
	if own == "" || r.corpus != Memories {
		return false
	}
	speakers := append(make([]string, 0, 2*episodeReach+1), own)
	var again bool
	var repeats int
	for offset := -episodeReach; offset <= episodeReach; offset++ {
		switch other := r.neighbour(i, offset); {
		case offset == 0 || other == nil || other.speaker == "":
		case slices.Contains(speakers, other.speaker):
			again, repeats = again || other.speaker == own && offset*offset <= reach*reach, repeats+1
		default:
			speakers = append(speakers, other.speaker)
		}
	}
	// One label that happens to come twice makes no dialogue, unless it is the entry's own and close by.
	return len(speakers) > 1 && (again || repeats > 1)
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
	boost := math.Pow(longEntry/float64(max(e.words, longEntry)), 0.1)
	apply := func(factor float64, where bool) {
		if where {
			boost *= factor
		}
	}
	apply(sideBySideBoost, e.hasTermsSideBySide)
	if dialogue {
		apply(speakerBoost, e.name != 0)
		apply(timeBoost, e.tellsTime)
		apply(timeBoost, e.tellsTime && r.asksWhen)
		apply(askingBoost, e.endsAsking)
	}
	return boost
}
