package workspace

import (
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

// shape is a run of ASCII classes that each match holds, as [0-9]{4}- is for a date.
// It rules out lines for the patterns that have no text of any length to look for.
type shape struct {
	// places has, for each byte, a bit for each place in the run where it may stand.
	places [256]uint64
	// last is the bit of the last place, or 0 if nothing is known.
	last uint64
}

func shapeOf(tree *syntax.Regexp) *shape {
	run := slices.MaxFunc(runsOf(tree, [][][]rune{nil}), func(a, b [][]rune) int { return len(a) - len(b) })
	s := &shape{}
	for place, class := range run[:min(len(run), 64)] {
		s.last = 1 << place
		for span := range slices.Chunk(class, 2) {
			for r := span[0]; r <= span[1]; r++ {
				s.places[r] |= s.last
			}
		}
	}
	return s
}

// runsOf adds a tree's classes to the last run, and starts another where it cannot say what comes next.
func runsOf(tree *syntax.Regexp, runs [][][]rune) [][][]rune {
	add := func(class []rune) {
		if len(class) > 0 && class[len(class)-1] < utf8.RuneSelf {
			runs[len(runs)-1] = append(runs[len(runs)-1], class)
		} else {
			runs = append(runs, nil)
		}
	}
	switch {
	case tree.Op == syntax.OpCharClass:
		add(tree.Rune)
	case tree.Op == syntax.OpLiteral && tree.Flags&syntax.FoldCase == 0:
		for _, r := range tree.Rune {
			add([]rune{r, r})
		}
	case tree.Op == syntax.OpConcat || tree.Op == syntax.OpCapture:
		for _, part := range tree.Sub {
			runs = runsOf(part, runs)
		}
	case tree.Op == syntax.OpPlus:
		// Its first round ends one run, and its last round starts the next.
		if runs = append(runsOf(tree.Sub[0], runs), nil); len(tree.Sub[0].Sub) == 0 {
			runs = runsOf(tree.Sub[0], runs)
		}
	default:
		add(nil)
	}
	return runs
}

func (s *shape) fits(line []byte) bool {
	var reached uint64
	for i := 0; i < len(line) && reached&s.last != s.last; i++ {
		reached = (reached<<1 | 1) & s.places[line[i]]
	}
	return reached&s.last == s.last
}
