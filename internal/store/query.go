package store

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"joey/internal/fault"
)

const maxQueryLength = 500

// Query is the phrases that a text must all hold.
type Query []phrase

type phrase struct {
	words []string
	// open is set where the last word may go on.
	open bool
}

// ParseQuery reads what a person typed. Quotes make a phrase, and the last word may be unfinished.
// Words that touch, as in Chinese or "e-mail", are a phrase too. Nothing else has a meaning.
func ParseQuery(typed string) (Query, error) {
	if utf8.RuneCountInString(typed) > maxQueryLength {
		return nil, &fault.Error{
			Kind:    fault.Invalid,
			Code:    "search_too_long",
			Message: fmt.Sprintf("A search can have up to %d characters.", maxQueryLength),
			Fix:     "Search for a few of the words.",
		}
	}
	parts := strings.Split(strings.Map(plainQuote, typed), `"`)
	var query Query
	var open bool
	for n, part := range parts {
		quoted := n%2 == 1
		words := split(part)
		for i, w := range words {
			if i == 0 || !quoted && !joins(part[min(words[i-1].end, w.start):w.start]) {
				query = append(query, phrase{})
			}
			last := &query[len(query)-1]
			last.words = append(last.words, w.folded)
			open = !quoted || n == len(parts)-1
		}
	}
	if open {
		query[len(query)-1].open = true
	}
	return query, nil
}

func plainQuote(r rune) rune {
	if strings.ContainsRune("“”„«»「」＂", r) {
		return '"'
	}
	return r
}

func joins(gap string) bool { return strings.Trim(gap, "'’-.@:/_") == "" }

// Match is the query in FTS5's syntax, which has no form for an empty one. A word never holds a quote.
func (q Query) Match() string {
	phrases := make([]string, len(q))
	for i, p := range q {
		phrases[i] = `"` + strings.Join(p.words, " ") + `"`
		if p.open {
			phrases[i] += "*"
		}
	}
	return strings.Join(phrases, " ")
}

func (p phrase) begins(words []word) bool {
	if len(words) < len(p.words) {
		return false
	}
	for i, wanted := range p.words {
		unfinished := p.open && i == len(p.words)-1
		if words[i].folded != wanted && (!unfinished || !strings.HasPrefix(words[i].folded, wanted)) {
			return false
		}
	}
	return true
}
