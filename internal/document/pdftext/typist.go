package pdftext

import (
	"cmp"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// The distances that part words, lines and paragraphs, in ems.
const (
	wordGap      = 0.15
	lineGap      = 0.7
	paragraphGap = 1.7
	// A line this long has probably been wrapped.
	fullLine = 14
)

const (
	unknown = "\uFFFD"
	// radicals are the common ones that NFKC leaves as they are.
	radicals = " ⺠=民 ⻄=西 ⻅=见 ⻆=角 ⻉=贝 ⻋=车 ⻓=长 ⻔=门 ⻘=青 ⻙=韦 ⻚=页 ⻛=风 ⻜=飞 ⻝=食 ⻢=马 ⻣=骨 ⻤=鬼 ⻥=鱼 ⻦=鸟 ⻧=卤 ⻨=麦 ⻩=黄 ⻬=齐 ⻮=齿 ⻰=龙 ⻳=龟 "
)

// typist turns placed glyphs into lines and paragraphs. It keeps the order that they are drawn in,
// which is the order of reading for most makers, columns included.
type typist struct {
	strings.Builder
	// end is the em square that follows the last glyph.
	end        matrix
	last       rune
	lineLength float64
	// spans counts those that are open. From the one at depth replaced, if any, replacement stands for all glyphs.
	spans, replaced int
	replacement     string
}

func (t *typist) openSpan(actual string, given bool) {
	if t.spans++; given && t.replaced == 0 {
		t.replaced, t.replacement = t.spans, actual
	}
}

func (t *typist) closeSpan() {
	if t.spans == t.replaced {
		t.replaced = 0
	}
	t.spans = max(t.spans-1, 0)
}

// add takes a glyph, whose em square is given, and its width in ems.
func (t *typist) add(text string, em matrix, width float64) {
	if t.replaced > 0 {
		text, t.replacement = t.replacement, ""
	}
	first, _ := utf8.DecodeRuneInString(text)
	// Fonts give ligatures, and radicals for the characters that look the same, which nobody types.
	if first >= 0xFB00 && first <= 0xFB06 || unicode.Is(unicode.Radical, first) {
		text = cmp.Or(lookUp(radicals, text), norm.NFKC.String(text))
		first, _ = utf8.DecodeRuneInString(text)
	}
	if text != "" {
		if t.Len() > 0 {
			t.WriteString(t.gap(first, em))
		}
		t.WriteString(text)
		t.last, _ = utf8.DecodeLastRuneInString(text)
	}
	t.end, t.lineLength = shift(width, 0).then(em), t.lineLength+width
}

// gap is what stands between the last glyph and the next.
func (t *typist) gap(next rune, em matrix) string {
	x, y, size := em[4]-t.end[4], em[5]-t.end[5], math.Hypot(t.end[0], t.end[1])
	scale := size * max(size, math.Hypot(em[0], em[1]))
	along, across := (x*t.end[0]+y*t.end[1])/scale, math.Abs(y*t.end[0]-x*t.end[1])/scale
	unspaced := isUnspaced(t.last) && isUnspaced(next)
	if across < lineGap {
		apart := along > wordGap && !unspaced || math.Abs(along) > 1
		if apart && !unicode.IsSpace(t.last) && !unicode.IsSpace(next) {
			return " "
		}
		return ""
	}
	wrapped := t.lineLength > fullLine && across < 2*paragraphGap
	t.lineLength = 0
	switch {
	case unspaced && wrapped && !unicode.Is(unicode.Sentence_Terminal, t.last):
		return "" // The line may end inside a word.
	case across > paragraphGap:
		return "\n\n"
	}
	return "\n"
}

func isUnspaced(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) || r >= 0x3001 && r <= 0x30FF || r >= 0xFF01 && r <= 0xFF60
}
