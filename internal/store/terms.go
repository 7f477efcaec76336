package store

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// splitter must change whenever the terms of some text do. The indexes are then built again.
const splitter = "2 " + unicode.Version + " " + norm.Version

// These start the terms that are not words of the text. No word holds one.
const (
	formMark     = "=" // a stem that is not the word itself, or a pair of words as one
	endMark      = "+" // the end of a long word, from each letter on
	stressedMark = "!" // a stem that the text repeats
	dayMark      = "@" // the year, month or day of the entry
)

const (
	// A word is found inside another where it has shortestPart letters, and shortestHead come before it.
	shortestPart = 4
	shortestHead = 3
	// longestCompound, in bytes, keeps keys and encoded data from being cut up.
	longestCompound = 48
	stressedAt      = 3
)

// indexTerms returns what an index holds for an entry: its words in order, and then all else that it is found by.
func indexTerms(text, day string) string {
	var terms strings.Builder
	add := func(mark, term string) {
		terms.WriteString(mark)
		terms.WriteString(term)
		terms.WriteByte(' ')
	}
	words := split(text)
	for _, w := range words {
		add("", w.folded)
	}
	stems, counts := map[string]string{}, map[string]int{}
	count := func(base string) {
		if counts[base]++; counts[base] == stressedAt {
			add(stressedMark, base)
		}
	}
	for i, w := range words {
		if w.paired {
			add(formMark, w.folded+words[i+1].folded)
			count(w.folded + words[i+1].folded)
		}
		if w.single || isStopWord(w) {
			continue
		}
		base, seen := stems[w.folded]
		if !seen {
			base = stem(w.folded)
			stems[w.folded] = base
			if base != w.folded {
				add(formMark, base)
			}
			for end := tail(w.folded); utf8.RuneCountInString(end) >= shortestPart; end = end[forward(end, 0, 1):] {
				add(endMark, end)
			}
		}
		count(base)
	}
	for _, date := range datesOf(day) {
		add(dayMark, date)
	}
	return terms.String()
}

// tail is the part of a word that other words are looked for in.
func tail(folded string) string {
	if len(folded) < shortestHead+shortestPart || len(folded) > longestCompound {
		return ""
	}
	return folded[forward(folded, 0, shortestHead):]
}
