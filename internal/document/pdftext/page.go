package pdftext

import (
	"slices"
	"strings"

	"github.com/ledongthuc/pdf"
)

// deepestForm bounds drawings within drawings, which can hold themselves.
const deepestForm = 16

// matrix is a transformation, in the order that PDF writes one.
type matrix [6]float64

var identity = matrix{1, 0, 0, 1, 0, 0}

func shift(x, y float64) matrix { return matrix{1, 0, 0, 1, x, y} }

func (m matrix) then(n matrix) matrix {
	return matrix{
		m[0]*n[0] + m[1]*n[2], m[0]*n[1] + m[1]*n[3],
		m[2]*n[0] + m[3]*n[2], m[2]*n[1] + m[3]*n[3],
		m[4]*n[0] + m[5]*n[2] + n[4], m[4]*n[1] + m[5]*n[3] + n[5],
	}
}

// state is what q saves and Q restores.
type state struct {
	page                                           matrix
	font                                           *font
	size, leading, letterSpace, wordSpace, stretch float64
}

// painter follows the operators of one page or form, as far as they place text.
type painter struct {
	state
	saved      []state
	text, line matrix
	resources  pdf.Value
	named      map[string]*font
	depth      int
	// fonts are the whole file's, by their dictionaries.
	fonts map[string]*font
	out   *typist
}

func (p *painter) paint(content string) {
	p.named, p.text, p.line = map[string]*font{}, identity, identity
	for operator, operands := range operations(content) {
		var numbers matrix
		for i, operand := range operands[:min(len(operands), len(numbers))] {
			numbers[i] = operand.number
		}
		p.set(operator, numbers)
		p.move(operator, numbers)
		p.draw(operator, operands)
	}
}

func (p *painter) set(operator string, n matrix) {
	switch operator {
	case "q":
		p.saved = append(p.saved, p.state)
	case "Q":
		if last := len(p.saved) - 1; last >= 0 {
			p.state, p.saved = p.saved[last], p.saved[:last]
		}
	case "cm":
		p.page = n.then(p.page)
	case "Tf":
		p.size = n[1]
	case "Tc":
		p.letterSpace = n[0]
	case "Tw":
		p.wordSpace = n[0]
	case `"`:
		p.wordSpace, p.letterSpace = n[0], n[1]
	case "Tz":
		p.stretch = n[0] / 100
	case "TL":
		p.leading = n[0]
	case "TD":
		p.leading = -n[1]
	}
}

func (p *painter) move(operator string, n matrix) {
	switch operator {
	case "BT":
		p.line = identity
	case "Tm":
		p.line = n
	case "Td", "TD":
		p.line = shift(n[0], n[1]).then(p.line)
	case "T*", "'", `"`:
		p.line = shift(0, -p.leading).then(p.line)
	default:
		return
	}
	p.text = p.line
}

func (p *painter) draw(operator string, operands []operand) {
	if operator == "EMC" {
		p.out.closeSpan()
	}
	if len(operands) == 0 {
		return
	}
	switch operator {
	case "Tf":
		p.font = p.findFont(operands[0].text)
	case "Tj", "'", `"`:
		p.show(operands[len(operands)-1].text)
	case "TJ":
		for _, part := range operands {
			p.advance(-part.number / 1000 * p.size)
			p.show(part.text)
		}
	case "BMC", "BDC":
		p.out.openSpan(actualText(operands))
	case "Do":
		p.drawForm(p.resources.Key("XObject").Key(operands[0].text))
	}
}

func (p *painter) findFont(name string) *font {
	if p.named[name] == nil {
		source := p.resources.Key("Font").Key(name)
		key := source.String()
		if p.fonts[key] == nil {
			p.fonts[key] = readFont(source)
		}
		p.named[name] = p.fonts[key]
	}
	return p.named[name]
}

func (p *painter) advance(by float64) { p.text = shift(by*p.stretch, 0).then(p.text) }

func (p *painter) show(raw string) {
	if p.font == nil {
		return
	}
	p.font.glyphs(raw, func(text string, width float64, isSpace bool) {
		em := matrix{p.size * p.stretch, 0, 0, p.size, 0, 0}.then(p.text).then(p.page)
		p.out.add(text, em, width)
		if p.advance(width*p.size + p.letterSpace); isSpace {
			p.advance(p.wordSpace)
		}
	})
}

func (p *painter) drawForm(form pdf.Value) {
	if form.Key("Subtype").Name() != "Form" || p.depth == deepestForm {
		return
	}
	inner := painter{state: p.state, resources: p.resources, depth: p.depth + 1, fonts: p.fonts, out: p.out}
	if own := form.Key("Resources"); !own.IsNull() {
		inner.resources = own
	}
	if given := form.Key("Matrix"); given.Len() == len(identity) {
		var placed matrix
		for i := range placed {
			placed[i] = given.Index(i).Float64()
		}
		inner.page = placed.then(p.page)
	}
	inner.paint(contentOf(form))
}

// drawFields draws what has been filled in, after the page's own text.
func (p *painter) drawFields(annotations, resources pdf.Value) {
	const hidden = 2
	p.resources = resources
	for i := range annotations.Len() {
		field := annotations.Index(i)
		if field.Key("Subtype").Name() == "Widget" && field.Key("F").Int64()&hidden == 0 {
			corner := field.Key("Rect")
			p.state = state{page: shift(corner.Index(0).Float64(), corner.Index(1).Float64()), stretch: 1}
			p.drawForm(field.Key("AP").Key("N"))
		}
	}
}

// actualText is what the maker says that the glyphs of a span stand for, if it does.
func actualText(operands []operand) (text string, given bool) {
	at := slices.Index(operands, operand{kind: '/', text: "ActualText"})
	if at < 0 || at == len(operands)-1 {
		return "", false
	}
	text = operands[at+1].text
	if rest, wide := strings.CutPrefix(text, "\xFE\xFF"); wide {
		return string(fromUTF16(rest)), true
	}
	// Beyond ASCII it is in an encoding of PDF's own, and the glyphs will do.
	return text, !strings.ContainsFunc(text, func(r rune) bool { return r > '~' })
}
