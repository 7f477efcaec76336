package store

import (
	"strings"
	"unicode/utf8"
)

// shortestStart is how many letters a word needs to be found at the start of another.
const shortestStart = 3

// phrase is words to find side by side. It says the same to an index, in FTS5's syntax, as it does of a text.
type phrase struct {
	words []string
	// open is set where the last word may go on.
	open bool
	// stem finds the other forms of a word, of which some are irregular. For a pair of words it is both as one.
	stem      string
	irregular []string
	// root is looked for in longer words.
	root string
}

// fit is how well a text has a phrase.
type fit int

const (
	unfit fit = iota
	asPart
	asForm
	asTyped
)

func exactly(words []word) phrase {
	p := phrase{words: make([]string, len(words))}
	for i, w := range words {
		p.words[i] = w.folded
	}
	return p
}

func anyForm(words []word) phrase {
	p := exactly(words)
	switch first := words[0]; {
	case len(words) == 2 && first.paired:
		p.stem = first.folded + words[1].folded
	case len(words) == 1 && !first.single && !isStopWord(first):
		_, forms := irregulars()
		p.stem = stem(first.folded)
		p.irregular = forms[p.stem]
		if len(p.stem) > shortestPart && strings.HasPrefix(first.folded, p.stem) {
			p.root = p.stem
		} else if utf8.RuneCountInString(first.folded) >= shortestStart {
			p.root = first.folded
		}
	}
	return p
}

// quote needs no escapes, since a term never holds a quote.
func quote(term string) string { return `"` + term + `"` }

// typed matches the words as they are.
func (p phrase) typed() string {
	if p.open {
		return quote(strings.Join(p.words, " ")) + "*"
	}
	return quote(strings.Join(p.words, " "))
}

// forms matches the words in any of their forms.
func (p phrase) forms() string {
	if p.stem == "" {
		return p.typed()
	}
	return quote(p.stem) + " OR " + quote(formMark+p.stem)
}

// whole also matches a word that goes on, and a pair that is written apart.
func (p phrase) whole() string {
	if p.stem != "" && (p.open || len(p.words) > 1) {
		return p.typed() + " OR " + p.forms()
	}
	return p.forms()
}

// parts matches the longer words that hold the root.
func (p phrase) parts() string {
	if utf8.RuneCountInString(p.root) < shortestPart {
		return quote(p.root) + "*"
	}
	return quote(p.root) + "* OR " + quote(endMark+p.root) + "*"
}

// loose matches the words in any form, or as parts.
func (p phrase) loose() string {
	if p.root == "" {
		return p.whole()
	}
	return p.whole() + " OR " + p.parts()
}

// fit says how well words begin with the phrase, and how many of them it takes.
func (p *phrase) fit(words []word) (how fit, length int) {
	first := words[0].folded
	switch {
	case p.begins(words):
		return asTyped, len(p.words)
	case p.stem == "":
		return unfit, 0
	case first == p.stem || hasStem(first, p.stem, p.irregular):
		return asForm, 1
	case words[0].paired && first+words[1].folded == p.stem:
		return asForm, 2
	case p.root != "" && len(first) > len(p.root) && p.isPartOf(words[0]):
		return asPart, 1
	}
	return unfit, 0
}

func (p *phrase) begins(words []word) bool {
	if len(p.words) == 0 || len(words) < len(p.words) {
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

func (p *phrase) isPartOf(w word) bool {
	return strings.HasPrefix(w.folded, p.root) ||
		strings.Contains(tail(w.folded), p.root) && utf8.RuneCountInString(p.root) >= shortestPart && !isStopWord(w)
}
