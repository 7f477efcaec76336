package store

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// Of a long question only the ends are read, where people say what they want.
	questionEnds = 400
	maxWords     = 32
	// maxTerms leaves more room to a script without spaces, where each word gives several terms.
	maxTerms      = 64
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
	for _, m := range fewer(wanted) {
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

// fewer shortens a long question. Repeats and scraps of words go first, and only then its middle.
func fewer(wanted []mention) []mention {
	room := maxWords
	for _, m := range wanted {
		if m.words[0].single {
			room = min(room+1, maxTerms)
		}
	}
	if len(wanted) <= room {
		return wanted
	}
	var kept []mention
	for _, m := range wanted {
		scrap := m.weight < 1 || m.guess && slices.ContainsFunc(m.words, isStopWord)
		if !scrap && !slices.ContainsFunc(kept, m.repeats) {
			kept = append(kept, m)
		}
	}
	if len(kept) == 0 {
		kept = wanted
	}
	if len(kept) > room {
		kept = slices.Delete(kept, room/2, len(kept)-room/2)
	}
	return kept
}

func (m mention) repeats(other mention) bool {
	return m.date == other.date && slices.EqualFunc(m.words, other.words, func(a, b word) bool { return a.folded == b.folded })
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
		case !isStopWord(w) && !isForeignGrammar(w):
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

// inContraction is true of both halves of "won't", of the second of "we'll", and of the first of "l'eau".
func inContraction(text string, words []word, i int) bool {
	afterApostrophe := func(n int) bool {
		return n > 0 && n < len(words) && slices.Contains([]string{"'", "’"}, gapAfter(text, words, n-1))
	}
	return afterApostrophe(i) && slices.Contains([]string{"s", "t", "d", "m", "ll", "re", "ve"}, words[i].folded) ||
		afterApostrophe(i+1) && (words[i+1].folded == "t" || len(words[i].folded) == 1 && words[i+1].folded != "s")
}

// isForeignGrammar knows the commonest of German, French and Spanish, but for what is also English, such as "hat" or "son".
func isForeignGrammar(w word) bool {
	const grammar = " der das dem ein eine einen einem einer und oder ich du er sie es wir mir mich mein meine meinen meinem meiner" +
		" ist sind habe haben hatte wird wer wo wann wie warum welche welcher welches im zum zur zu von vom auf aus bei fur uber nach" +
		" le la les un une des de et ou je tu il elle nous vous mes ce cette est sont que qu qui quoi quel quelle quand combien" +
		" pourquoi au avec dans sur en el los las una del mi mis yo cual cuando donde como quien por para esta "
	return len(w.folded) > 1 && strings.Contains(grammar, " "+w.folded+" ")
}

// isName is true of a word with a capital in the middle of a sentence, such as "Will", or in capitals at the start, such as "IT".
func isName(text string, words []word, i int) bool {
	written := text[words[i].start:words[i].end]
	if first, _ := utf8.DecodeRuneInString(written); !unicode.IsUpper(first) || words[i].folded == "i" {
		return false
	}
	if i == 0 {
		return len(words[i].folded) > 1 && written == strings.ToUpper(written)
	}
	return strings.Trim(gapAfter(text, words, i-1), " ") == ""
}
