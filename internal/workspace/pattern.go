package workspace

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"iter"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"joey/internal/tool"
)

// Pattern is a regular expression for lines.
type Pattern struct {
	expression *regexp.Regexp
	// needles are texts of which each match holds one. Looking for them is many times quicker than the expression.
	needles [][]byte
	// caseless means that the needles are in lower case, and must be sought in lowered text.
	caseless bool
	shape    *shape
}

// NewPattern compiles a regular expression, or plain text if literal.
func NewPattern(source string, literal, ignoreCase bool) (*Pattern, error) {
	if literal {
		source = regexp.QuoteMeta(source)
	}
	if ignoreCase {
		source = "(?i)" + source
	}
	expression, err := regexp.Compile(source)
	if err != nil {
		return nil, tool.BadArgument("pattern", "must be a regular expression without look-around or back-references, or literal must be set ("+tool.Clip(err.Error(), 200)+")")
	}
	tree, _ := syntax.Parse(source, syntax.Perl) // Compile has parsed it too.
	p := &Pattern{expression: expression, shape: shapeOf(tree.Simplify())}
	for _, needle := range p.required(tree) {
		if p.caseless {
			needle = string(lower(nil, []byte(needle)))
		}
		p.needles = append(p.needles, []byte(needle))
	}
	return p, nil
}

// amid is the expression for a piece of a line. A match must leave a character at each cut end, so that ^, $ and \b do not hold there.
func (p *Pattern) amid(cutBefore, cutAfter bool) *regexp.Regexp {
	if !cutBefore && !cutAfter {
		return p.expression
	}
	margin := map[bool]string{true: "."}
	// One that ends in an open \Q cannot be wrapped.
	wrapped, _ := regexp.Compile(margin[cutBefore] + "(?:" + p.expression.String() + ")" + margin[cutAfter])
	return cmp.Or(wrapped, p.expression)
}

// mostNeedles bounds the passes over a file.
const mostNeedles = 16

// required returns texts of which each match of a tree holds one, or nil if it knows none.
func (p *Pattern) required(tree *syntax.Regexp) (needles []string) {
	switch tree.Op {
	case syntax.OpLiteral:
		return p.literal(tree)
	case syntax.OpCapture, syntax.OpPlus:
		return p.required(tree.Sub[0])
	case syntax.OpRepeat:
		if tree.Min > 0 {
			return p.required(tree.Sub[0])
		}
	case syntax.OpConcat:
		for _, part := range tree.Sub {
			if found := p.required(part); shortest(found) > shortest(needles) {
				needles = found
			}
		}
	case syntax.OpAlternate:
		for _, choice := range tree.Sub {
			found := p.required(choice)
			if needles = append(needles, found...); found == nil || len(needles) > mostNeedles {
				return nil
			}
		}
	}
	return needles
}

// literal returns the longest part of a literal that has one spelling in lowered text.
func (p *Pattern) literal(tree *syntax.Regexp) []string {
	caseless := tree.Flags&syntax.FoldCase != 0
	p.caseless = p.caseless || caseless
	parts := strings.FieldsFunc(string(tree.Rune), func(r rune) bool {
		return r == utf8.RuneError || caseless && r >= utf8.RuneSelf && unicode.SimpleFold(r) != r
	})
	if len(parts) == 0 {
		return nil
	}
	return []string{slices.MaxFunc(parts, func(a, b string) int { return len(a) - len(b) })}
}

func shortest(needles []string) int {
	if len(needles) == 0 {
		return 0
	}
	return len(slices.MinFunc(needles, func(a, b string) int { return len(a) - len(b) }))
}

// lower copies text into a buffer with its ASCII capitals made small, eight bytes at a time.
func lower(buffer, text []byte) []byte {
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	buffer = append(append(buffer[:0], text...), make([]byte, 7)...)
	for rest := buffer; len(rest) >= 8; rest = rest[8:] {
		word := binary.LittleEndian.Uint64(rest)
		low := word &^ tops
		capitals := (low + (0x80-'A')*ones) &^ (low + (0x7F-'Z')*ones) &^ word & tops
		binary.LittleEndian.PutUint64(rest, word|capitals>>2)
	}
	return buffer[:len(text)]
}

// candidates yields the start and end of each line of a chunk that may match. Lowered is the chunk, lowered if caseless.
func (p *Pattern) candidates(lowered []byte) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		// next is where each needle is next, so that one which is rare is not sought again for each line.
		var next [mostNeedles]int
		for start := 0; start < len(lowered); {
			at := start
			if p.needles != nil {
				for i, needle := range p.needles {
					if next[i] <= start {
						next[i] = indexFrom(lowered, start, needle)
					}
				}
				if at = slices.Min(next[:len(p.needles)]); at == len(lowered) {
					return
				}
			}
			end := indexFrom(lowered, at, newline)
			if !yield(start+bytes.LastIndexByte(lowered[start:at], '\n')+1, end) {
				return
			}
			start = end + 1
		}
	}
}

// indexFrom is the length of text where it does not hold the needle.
func indexFrom(text []byte, start int, needle []byte) int {
	if at := bytes.Index(text[start:], needle); at >= 0 {
		return start + at
	}
	return len(text)
}
