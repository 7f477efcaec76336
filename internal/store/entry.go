package store

import (
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"
)

// longestSpeaker is in words. In a script without spaces, two characters count as one.
const longestSpeaker = 5

// entry is a row of a corpus, as one question sees it.
type entry struct {
	id, at, document int64
	// credits are for each term, and name has a bit for those that are in its speaker's name.
	credits []float64
	name    uint64
	// speaker is what stands before a colon at its start.
	speaker                                         string
	words                                           int
	asks, endsAsking, tellsTime, hasTermsSideBySide bool
	score                                           float64
}

func (r *ranking) study(e *entry, text, day string) {
	words := split(text)
	e.words, e.credits = len(words), make([]float64, len(r.terms))
	e.asks = strings.ContainsAny(text, "?？")
	e.endsAsking = strings.TrimRight(text, "?？") != text
	var nameWords int
	e.speaker, nameWords = speakerOf(text, words)
	e.tellsTime = e.speaker != "" && slices.ContainsFunc(words[nameWords:], tellsTime)
	var ends, times [maxTerms]int
	for i, w := range words {
		for terms := r.mayStart(w.folded); terms != 0; terms &= terms - 1 {
			n := bits.TrailingZeros64(terms)
			how, length := r.terms[n].fit(words[i:])
			e.credits[n] = max(e.credits[n], [...]float64{asPart: partCredit, asForm: formCredit, asTyped: 1}[how])
			if how < asForm {
				continue
			}
			ends[n], times[n] = i+length, times[n]+1
			if i < nameWords {
				e.name |= 1 << n
			} else if i > nameWords && n > 0 && ends[n-1] == i {
				e.hasTermsSideBySide = true
			}
		}
	}
	for n, t := range r.terms {
		if times := float64(times[n]); times > 1 {
			e.credits[n] *= times * (1 + repeatCredit) / (times + repeatCredit)
		}
		if t.date != "" && slices.Contains(datesOf(day), t.date) {
			e.credits[n] = max(e.credits[n], dayCredit)
		}
	}
}

// mayStart has a bit for each term that may be found at a word. Most words start none, and come again and again.
func (r *ranking) mayStart(folded string) uint64 {
	terms, known := r.starts[folded]
	if known {
		return terms
	}
	for n := range r.terms {
		t := &r.terms[n]
		if how, _ := t.fit([]word{{folded: folded}}); how != unfit || t.words[0] == folded || strings.HasPrefix(t.stem, folded) {
			terms |= 1 << n
		}
	}
	r.starts[folded] = terms
	return terms
}

// speakerOf reads the name in "Mum: …", "王老师：…" or "[10:32] Mum: …", and says how many words come before what is said.
func speakerOf(text string, words []word) (speaker string, count int) {
	first := slices.IndexFunc(words, func(w word) bool { return w.folded[0] > '9' })
	for i, room := first, 2*longestSpeaker; i >= 0 && i+1 < len(words) && room > 0; i++ {
		gap := strings.TrimLeft(gapAfter(text, words, i), " .)]*")
		if mark, _ := utf8.DecodeRuneInString(gap); mark == '：' || mark == ':' && (gap == ":" && words[i+1].folded[0] > '9' || strings.Contains(gap, " ")) {
			return text[words[first].start:words[i].end], i + 1
		}
		if room -= 2; words[i].single {
			room++
		}
	}
	return "", 0
}
