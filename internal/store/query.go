package store

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"joey/internal/fault"
)

const maxQueryLength = 500

// query is the phrases that a text must all hold.
type query []phrase

// parseQuery reads what a person typed. Quotes make a phrase, and the last word may be unfinished.
// Words that touch, as in Chinese or "e-mail", are a phrase too. Nothing else has a meaning.
func parseQuery(typed string) (query, error) {
	if utf8.RuneCountInString(typed) > maxQueryLength {
		return nil, &fault.Error{
			Kind:    fault.Invalid,
			Code:    "search_too_long",
			Message: fmt.Sprintf("A search can have up to %d characters.", maxQueryLength),
			Fix:     "Search for a few of the words.",
		}
	}
	parts := cutAtQuotes(typed)
	var q query
	var open bool
	for n, part := range parts {
		quoted := n%2 == 1
		words := split(part)
		from := 0
		for i := range words {
			if i+1 < len(words) && (quoted || joins(gapAfter(part, words, i))) {
				continue
			}
			if run := words[from : i+1]; quoted {
				q = append(q, exactly(run))
			} else {
				q = append(q, anyForm(run))
			}
			from, open = i+1, !quoted || n == len(parts)-1
		}
	}
	if open {
		q[len(q)-1].open = true
	}
	return q, nil
}

// cutAtQuotes returns what is outside and what is inside quotes, in turn.
func cutAtQuotes(typed string) []string {
	return strings.Split(strings.Map(func(r rune) rune {
		if r >= utf8.RuneSelf && strings.ContainsRune("“”„«»「」＂", r) {
			return '"'
		}
		return r
	}, typed), `"`)
}

// gapAfter is the text between a word and the next, which are sometimes parts of one character.
func gapAfter(text string, words []word, i int) string {
	return text[min(words[i].end, words[i+1].start):words[i+1].start]
}

func joins(gap string) bool { return strings.Trim(gap, "'’-.@:/_") == "" }

// match is the query in FTS5's syntax, which has no form for an empty one.
func (q query) match(each func(phrase) string) string {
	phrases := make([]string, len(q))
	for i, p := range q {
		phrases[i] = "(" + each(p) + ")"
	}
	return strings.Join(phrases, " AND ")
}

// fit is how well a text has the phrase that it has least well.
func (q query) fit(words []word) fit {
	least := asTyped
	for _, p := range q {
		var best fit
		for i := range words {
			how, _ := p.fit(words[i:])
			best = max(best, how)
		}
		least = min(least, best)
	}
	return least
}
