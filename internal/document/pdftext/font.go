package pdftext

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ledongthuc/pdf"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
)

const lastCode = 0xFFFF

// font knows what each code in a string stands for, and how wide it is, in ems.
type font struct {
	texts  map[int]string
	widths map[int]float64
	width  float64
	// wide is true where a code has two bytes.
	wide bool
	// characterSet is set where the codes are characters already. Widths then go by other numbers, and are not known.
	characterSet encoding.Encoding
}

// characterSets are known by a part of the name of a font's encoding.
var characterSets = [][2]string{
	{"UCS2", "utf-16be"}, {"UTF16", "utf-16be"}, {"UTF8", "utf-8"}, {"RKSJ", "shift_jis"}, {"B5", "big5"}, {"KSC", "euc-kr"}, {"GB", "gb18030"},
}

func readFont(source pdf.Value) *font {
	f := &font{texts: map[int]string{}, widths: map[int]float64{}, wide: source.Key("Subtype").Name() == "Type0"}
	if f.wide {
		f.readWide(source)
	} else {
		f.readSimple(source)
	}
	if toUnicode := source.Key("ToUnicode"); toUnicode.Kind() == pdf.Stream {
		f.readCMap(contentOf(toUnicode))
	}
	return f
}

func (f *font) readSimple(source pdf.Value) {
	unit := cmp.Or(source.Key("FontMatrix").Index(0).Float64(), 0.001)
	first, widths := int(source.Key("FirstChar").Int64()), source.Key("Widths")
	for i := range widths.Len() {
		f.widths[first+i] = widths.Index(i).Float64() * unit
	}
	if f.width = 0.5; strings.HasPrefix(source.Key("BaseFont").Name(), "Courier") {
		f.width = 0.6
	}
	f.texts = simpleTexts(source.Key("Encoding"))
}

func (f *font) readWide(source pdf.Value) {
	name := source.Key("Encoding").Name()
	if at := slices.IndexFunc(characterSets, func(set [2]string) bool { return strings.Contains(name, set[0]) }); at >= 0 {
		f.characterSet, _ = htmlindex.Get(characterSets[at][1])
	}
	glyphs := source.Key("DescendantFonts").Index(0)
	f.width = cmp.Or(glyphs.Key("DW").Float64(), 1000) / 1000
	// Each entry is a first code with a list of widths, or a first and a last code with one width.
	for entries, i := glyphs.Key("W"), 0; i < entries.Len(); i += 2 {
		first, next := int(entries.Index(i).Int64()), entries.Index(i+1)
		for n := range next.Len() {
			f.widths[first+n] = next.Index(n).Float64() / 1000
		}
		if next.Kind() != pdf.Array {
			i++
			for c := max(first, 0); c <= min(int(next.Int64()), lastCode); c++ {
				f.widths[c] = entries.Index(i+1).Float64() / 1000
			}
		}
	}
}

func (f *font) readCMap(program string) {
	for operator, operands := range operations(program) {
		for ; operator == "endbfchar" && len(operands) >= 2; operands = operands[2:] {
			f.texts[code(operands[0].text)] = string(fromUTF16(operands[1].text))
		}
		for operator == "endbfrange" && len(operands) >= 3 {
			operands = f.readRange(code(operands[0].text), code(operands[1].text), operands[2:])
		}
	}
}

// readRange takes the texts of some codes: a list, or a first one to count on from. It returns what follows them.
func (f *font) readRange(first, last int, operands []operand) []operand {
	if operands[0].kind == '[' {
		for operands = operands[1:]; len(operands) > 1 && operands[0].kind != ']'; operands, first = operands[1:], first+1 {
			f.texts[first] = string(fromUTF16(operands[0].text))
		}
		return operands[min(1, len(operands)):]
	}
	for text, c := fromUTF16(operands[0].text), max(first, 0); c <= min(last, lastCode) && len(text) > 0; c++ {
		f.texts[c] = string(text)
		text[len(text)-1]++
	}
	return operands[1:]
}

// glyphs calls draw for each glyph of a string. Its text is U+FFFD if the font does not say.
func (f *font) glyphs(raw string, draw func(text string, width float64, isSpace bool)) {
	if f.characterSet != nil {
		text, _ := f.characterSet.NewDecoder().String(raw) // These replace what they cannot read.
		for _, r := range text {
			width := f.width
			if r <= '~' {
				width /= 2
			}
			draw(string(r), width, false)
		}
		return
	}
	size := 1
	if f.wide {
		size = 2
	}
	for ; len(raw) >= size; raw = raw[size:] {
		c := code(raw[:size])
		width, known := f.widths[c]
		if !known {
			width = f.width
		}
		text, known := f.texts[c]
		if !known {
			text = unknown
		}
		draw(text, width, raw[:size] == " ")
	}
}
