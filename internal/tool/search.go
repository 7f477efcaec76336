package tool

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/kljensen/snowball/english"
)

const (
	// A hint only helps a keyword, or another hint. Prose only breaks ties, unless the search is on purpose.
	proseWeight   = 0.5
	hintWeight    = 1.5
	keywordWeight = 4
	// longestPhrase counts English words, or Chinese characters.
	longestPhrase = 3
	// queryLimit keeps a pasted document from costing more than its ends, where the request is.
	queryLimit = 2048
)

// plainVerbs are in many tools' names, and in most requests.
var plainVerbs = []string{
	"get", "set", "list", "make", "show", "start", "stop", "take", "open", "create", "check", "info", "control", "enabled", "android", "read", "send", "add",
}

type index struct {
	tools []*Tool
	// weights maps a phrase to the weight that it has for each tool that has it.
	weights map[string][]weighted
	// keywords are those of one word, which a query may have mistyped.
	keywords []string
}

type weighted struct {
	tool   *Tool
	weight float64
}

func newIndex(tools []*Tool) *index {
	x := &index{tools: tools, weights: map[string][]weighted{}}
	for _, t := range tools {
		for _, word := range split(t.Title + " " + t.Doc) {
			if !english.IsStopWord(word) && word != anyNumber {
				x.add(t, proseWeight, word)
			}
		}
		for _, word := range split(t.Name + " " + t.Family) {
			if slices.Contains(plainVerbs, word) {
				x.add(t, proseWeight, word)
			} else {
				x.add(t, keywordWeight, word)
			}
		}
		for _, keyword := range append([]string{t.Name}, t.Keywords...) {
			words := split(keyword)
			if words = words[:min(len(words), longestPhrase)]; strings.HasPrefix(keyword, "~") {
				x.add(t, hintWeight, words...)
			} else {
				x.add(t, keywordWeight, words...)
			}
		}
	}
	return x
}

// add gives a phrase its weight for a tool, in place of any that it had.
func (x *index) add(t *Tool, weight float64, words ...string) {
	phrase := strings.Join(stems(words), " ")
	x.weights[phrase] = append(slices.DeleteFunc(x.weights[phrase], func(w weighted) bool { return w.tool == t }), weighted{t, weight})
	if len(words) == 1 && weight == keywordWeight {
		x.keywords = append(x.keywords, words[0])
	}
}

// meant returns the keyword that a word is a slip of, or else the word.
func (x *index) meant(word string) string {
	for _, keyword := range slices.Backward(x.keywords) {
		if lost := len(keyword) - len(word); (lost == 0 || lost == 1) && keyword[0] == word[0] && slices.Contains(slips(keyword), word) {
			return keyword
		}
	}
	return word
}

// terms returns the phrases of a query, with its slips mended.
func (x *index) terms(query string) []string {
	words := split(query)
	for i, word := range words {
		if words[i] = stem(word); x.weights[words[i]] == nil {
			words[i] = stem(x.meant(word))
		}
	}
	return phrases(words)
}

// match is how a query points to a tool.
type match struct {
	// evidence adds up keywords and hints. In score, a term that many tools share counts for less.
	evidence, score float64
}

// rank returns the tools that a query matches and that keep accepts beside the best score, best first.
func (x *index) rank(query string, keep func(m match, best float64) bool) []*Tool {
	if len(query) > queryLimit {
		query = query[:queryLimit/2] + " " + query[len(query)-queryLimit/2:]
	}
	matches, best := map[*Tool]match{}, 0.0
	for _, term := range x.terms(query) {
		var shared float64
		for _, w := range x.weights[term] {
			shared += w.weight / keywordWeight
		}
		for _, w := range x.weights[term] {
			m := matches[w.tool]
			if m.score += w.weight / math.Sqrt(max(shared, 1)); w.weight > proseWeight {
				m.evidence += w.weight
			}
			matches[w.tool], best = m, max(best, m.score)
		}
	}
	ranked := slices.DeleteFunc(slices.Clone(x.tools), func(t *Tool) bool { return matches[t].score == 0 || !keep(matches[t], best) })
	slices.SortStableFunc(ranked, func(a, b *Tool) int { return cmp.Compare(matches[b].score, matches[a].score) })
	return ranked
}

// Search returns the tools that match a query in any way, best first.
func (r *Registry) Search(query string) []*Tool {
	return r.index().rank(query, func(match, float64) bool { return true })
}

// Suggest returns the tools that a message points to, best first, and leaves out those far behind the best.
// It takes a keyword or two hints; if eager, one hint.
func (r *Registry) Suggest(message string, eager bool) []*Tool {
	enough := 2 * hintWeight
	if eager {
		enough = hintWeight
	}
	return r.index().rank(message, func(m match, best float64) bool { return m.evidence >= enough && m.score >= best/4 })
}

// Finder is an output that names tools, which its caller is then offered.
type Finder interface{ FoundTools() []string }

// Paged is an output that is itself a page of another result, and can be cut to a limit in bytes.
type Paged interface{ PageText(limit int) string }
