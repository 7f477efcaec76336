package store

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// Of a long question only the ends are read, where people say what they want.
	questionEnds  = 400
	maxTerms      = 32
	longestPhrase = 8
)

// question is what Rank looks for.
type question struct {
	terms []term
	// vague is set where it has only stop words.
	vague    bool
	asksWhen bool
}

// term is one thing that a question asks for.
type term struct {
	phrase
	// date is what it names of a date, as datesOf writes it.
	date string
	// weight is less than 1 for what may be only a piece of a word. Rank multiplies it by the term's rarity.
	weight float64
	// guess is set for a pair of characters or words that may be no word at all.
	guess bool
}

// parseQuestion reads any text. Its terms are the words that are not grammar, and whatever is in quotes.
func parseQuestion(text string) (q question) {
	if len(text) > 2*questionEnds {
		text = text[:questionEnds] + " " + text[len(text)-questionEnds:]
	}
	var all []word
	var wanted []mention
	for n, part := range cutAtQuotes(text) {
		words := split(part)
		all = append(all, words...)
		wanted = append(wanted, mentions(part, words)...)
		if n%2 == 1 && len(words) > 1 {
			wanted = append(wanted, mention{words: words[:min(len(words), longestPhrase)], weight: 1, exact: true, weak: true})
		}
	}
	q.asksWhen = slices.ContainsFunc(all, func(w word) bool { return w.folded == "when" })
	if q.vague = !slices.ContainsFunc(wanted, func(m mention) bool { return !m.weak }); q.vague {
		wanted = nil
		for i := range all {
			wanted = append(wanted, mention{words: all[i : i+1], weight: 1, exact: true})
		}
		if len(all) > 1 {
			wanted = append(wanted, mention{words: all[:min(len(all), longestPhrase)], weight: 1, exact: true})
		}
	}
	if len(wanted) > maxTerms {
		wanted = slices.Delete(wanted, maxTerms/2, len(wanted)-maxTerms/2)
	}
	for _, m := range wanted {
		t := term{phrase: exactly(m.words), date: m.date, weight: m.weight, guess: m.guess}
		if !m.exact {
			t.phrase = anyForm(m.words)
		}
		if !slices.ContainsFunc(q.terms, t.repeats) {
			q.terms = append(q.terms, t)
		}
	}
	return q
}

func (t term) repeats(other term) bool {
	return t.date == other.date && t.stem == other.stem && (t.stem != "" || slices.Equal(t.words, other.words))
}

// mention is a term before the work of stemming it.
type mention struct {
	words  []word
	date   string
	weight float64
	exact  bool
	guess  bool
	// weak is set where it would not make a question by itself.
	weak bool
}

func mentions(text string, words []word) (found []mention) {
	const characterWeight = 0.3
	for i, w := range words {
		m := mention{words: words[i : i+1], weight: 1}
		pairedBefore := i > 0 && words[i-1].paired
		switch {
		case w.single && (w.paired || pairedBefore):
			// Without spaces, any two characters may be a word, and in a longer run so may one Han character.
			long := w.paired && (pairedBefore || words[i+1].paired) || pairedBefore && i > 1 && words[i-2].paired
			if first, _ := utf8.DecodeRuneInString(w.folded); long && !isStopWord(w) && unicode.In(first, unicode.Han, unicode.So) {
				m.weight = characterWeight
				found = append(found, m)
			}
		case inContraction(text, words, i):
		case !isStopWord(w):
			m.date = dateReader(words).date(i)
			found = append(found, m)
		case isName(text, words, i):
			m.weak = true
			found = append(found, m)
		}
		if w.paired && (!isStopWord(w) || !isStopWord(words[i+1])) {
			found = append(found, mention{words: words[i : i+2], weight: 1, guess: true})
		}
	}
	return found
}

// inContraction is true of both halves of "won't", and of the second of "we'll".
func inContraction(text string, words []word, i int) bool {
	ending := func(n int) bool {
		if n < 1 || n >= len(words) || len(words[n].folded) > 2 {
			return false
		}
		gap := gapAfter(text, words, n-1)
		return gap == "'" || gap == "’"
	}
	return ending(i) || ending(i+1) && words[i+1].folded == "t"
}

// isName is true of a word with a capital in the middle of a sentence, such as "Will" or "IT".
func isName(text string, words []word, i int) bool {
	first, _ := utf8.DecodeRuneInString(text[words[i].start:])
	return i > 0 && unicode.IsUpper(first) && words[i].folded != "i" && strings.Trim(gapAfter(text, words, i-1), " ") == ""
}
