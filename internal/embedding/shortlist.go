package embedding

import (
	"slices"

	"joey/internal/store"
)

// shortlist keeps the best of any number of guesses, and enough of the rest to tell the middle one.
type shortlist struct {
	size, seen int
	// best is in order up to size, once it has been cut.
	best   []store.Ranked
	full   bool
	sample []float64
}

func (l *shortlist) add(guess store.Ranked) {
	const whole, stride = 256, 31
	if l.seen++; l.seen <= whole || l.seen%stride == 0 {
		l.sample = append(l.sample, guess.Score)
	}
	if l.full && guess.Score < l.best[l.size-1].Score {
		return
	}
	if l.best = append(l.best, guess); len(l.best) == 2*l.size {
		l.best, l.full = l.cut(), true
	}
}

func (l *shortlist) cut() []store.Ranked {
	slices.SortFunc(l.best, bestFirst)
	return l.best[:min(len(l.best), l.size)]
}

func (l *shortlist) middle() float64 {
	slices.Sort(l.sample)
	return l.sample[(len(l.sample)-1)/2]
}
