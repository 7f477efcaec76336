package store

import (
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

const (
	snippetLength = 160
	snippetLead   = 40
	// longestTrim is how far, in bytes, a snippet's edge moves in to fall between words.
	longestTrim = 16
	ellipsis    = "…"
)

// match is the bytes of a text that one of a query's phrases found.
type match struct{ start, end, phrase int }

// Excerpt returns one line of text from around what Rank finds there for a question, and the matches in it, in UTF-16 units.
func Excerpt(question, text string) (snippet string, marks [][2]int) {
	var wanted query
	for _, t := range parseQuestion(question).terms {
		wanted = append(wanted, t.phrase)
	}
	return wanted.snippet(text)
}

// snippet returns one line from where text has most of the query, and the matches in it, in UTF-16 units.
func (q query) snippet(text string) (snippet string, marks [][2]int) {
	text = strings.Join(strings.Fields(text), " ")
	words := split(text)
	var matches []match
	for i := range words {
		for n, p := range q {
			if how, length := p.fit(words[i:]); how != unfit {
				matches = append(matches, match{words[i].start, words[i+length-1].end, n})
			}
		}
	}
	start, end := window(text, richest(text, matches, len(q)))
	var lead, tail string
	if start > 0 {
		lead = ellipsis
	}
	if end < len(text) {
		tail = ellipsis
	}
	offset := func(at int) int { return len(utf16.Encode([]rune(lead + text[start:min(max(at, start), end)]))) }
	for _, m := range matches {
		if m.end <= start || m.start >= end {
			continue
		}
		if from, last := offset(m.start), len(marks)-1; last >= 0 && from <= marks[last][1] {
			marks[last][1] = max(marks[last][1], offset(m.end))
		} else {
			marks = append(marks, [2]int{from, offset(m.end)})
		}
	}
	return lead + text[start:end] + tail, marks
}

// richest returns the start of the first match that has the most of the other phrases close behind it.
func richest(text string, matches []match, phrases int) (at int) {
	var most int
	var seen []int
	for i := 0; i < len(matches) && most < phrases; i++ {
		reach := forward(text, matches[i].start, snippetLength-snippetLead)
		seen = append(seen[:0], matches[i].phrase)
		for _, m := range matches[i+1:] {
			if m.end > reach {
				break
			}
			if !slices.Contains(seen, m.phrase) {
				seen = append(seen, m.phrase)
			}
		}
		if len(seen) > most {
			most, at = len(seen), matches[i].start
		}
	}
	return at
}

// window returns the bytes of text to show for a match that starts at at.
func window(text string, at int) (start, end int) {
	end = forward(text, back(text, at, snippetLead), snippetLength)
	start = back(text, end, snippetLength)
	if space := strings.IndexByte(text[max(start-1, 0):at], ' '); start > 0 && space >= 0 && space < longestTrim {
		start += space
	}
	if end < len(text) {
		if space := at + strings.LastIndexByte(text[at:end+1], ' '); space > at && end-space < longestTrim {
			end = space
		}
	}
	return start, end
}

func forward(text string, at, characters int) int {
	for range characters {
		_, size := utf8.DecodeRuneInString(text[at:])
		at += size
	}
	return at
}

func back(text string, at, characters int) int {
	for range characters {
		_, size := utf8.DecodeLastRuneInString(text[:at])
		at -= size
	}
	return at
}
