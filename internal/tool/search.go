package tool

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/kljensen/snowball/english"
)

// A word of a tool's name or keywords counts for more than one of its prose.
const (
	proseWeight   = 1
	keywordWeight = 4
	// queryLimit keeps a pasted document from costing more than its ends, where the request is.
	queryLimit = 2048
)

type index struct {
	tools []*Tool
	// weights maps a term to the weight that it has for each tool.
	weights map[string]map[*Tool]int
}

func newIndex(tools []*Tool) *index {
	x := &index{tools: tools, weights: map[string]map[*Tool]int{}}
	add := func(t *Tool, text string, weight int) {
		for _, term := range terms(text) {
			if x.weights[term] == nil {
				x.weights[term] = map[*Tool]int{}
			}
			x.weights[term][t] = weight
		}
	}
	for _, t := range tools {
		add(t, t.Title+" "+t.Doc, proseWeight)
		add(t, t.Name+" "+t.Family+" "+strings.Join(t.Keywords, " "), keywordWeight)
	}
	return x
}

// terms returns the distinct stems of text. Chinese has no spaces, so it gives each pair of characters.
func terms(text string) []string {
	var found []string
	isHan := func(r rune) bool { return unicode.Is(unicode.Han, r) }
	text = strings.ToLower(text)
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return isHan(r) || !unicode.IsLetter(r) }) {
		if !english.IsStopWord(word) {
			found = append(found, english.Stem(word, false))
		}
	}
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return !isHan(r) }) {
		characters := []rune(run)
		for i := 1; i < len(characters); i++ {
			found = append(found, string(characters[i-1:i+1]))
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// rank returns the tools that match query with at least this weight, best first.
func (x *index) rank(query string, least int) []*Tool {
	if len(query) > queryLimit {
		query = query[:queryLimit/2] + " " + query[len(query)-queryLimit/2:]
	}
	scores := map[*Tool]float64{}
	for _, term := range terms(query) {
		matches := x.weights[term]
		for t, weight := range matches {
			if weight >= least {
				scores[t] += float64(weight) / float64(len(matches))
			}
		}
	}
	var ranked []*Tool
	for _, t := range x.tools {
		if scores[t] > 0 {
			ranked = append(ranked, t)
		}
	}
	slices.SortStableFunc(ranked, func(a, b *Tool) int { return cmp.Compare(scores[b], scores[a]) })
	return ranked
}

// Search returns the tools that match a query in any way, best first.
func (r *Registry) Search(query string) []*Tool { return r.index().rank(query, proseWeight) }

// Suggest returns the tools that a message points to by a name or keyword, best first.
func (r *Registry) Suggest(message string) []*Tool { return r.index().rank(message, keywordWeight) }

// Finder is an output that names tools, which its caller is then offered.
type Finder interface{ FoundTools() []string }

// Paged is an output that is already a page of text for the model.
type Paged interface{ PageText() string }
