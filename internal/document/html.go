package document

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// page gathers the text of a web page. It goes by tags and builds no tree, so that no nesting is too deep or slow.
type page struct {
	out  *packer
	text strings.Builder
	// unseen is the element whose content is being skipped, and unseenDepth how many of its kind are open.
	unseen      atom.Atom
	unseenDepth int
	// level is that of the heading in hand.
	level        int
	preformatted bool
	// gap is the white space or cell border that is owed before more text.
	gap string
	// inCell is true from a row's first cell on, where a paragraph must not break up the row.
	inCell bool
	// cellStart is where in text the last cell began.
	cellStart int
}

func readHTML(source string, out *packer) {
	p, tokens := page{out: out}, html.NewTokenizer(strings.NewReader(source))
	for kind := tokens.Next(); kind != html.ErrorToken && !out.overfull(); kind = tokens.Next() {
		if kind == html.TextToken {
			p.write(string(tokens.Text()))
			continue
		}
		name, _ := tokens.TagName()
		switch tag := atom.Lookup(name); {
		// Some pages have all of their text in noscript.
		case kind == html.SelfClosingTagToken && isUnseen(tag), tag == atom.Noscript:
			tokens.NextIsNotRawText()
		case tag == atom.Template && kind == html.StartTagToken && p.unseenDepth == 0 && isShadowRoot(tokens):
		case kind == html.StartTagToken || kind == html.SelfClosingTagToken:
			p.open(tag)
		case kind == html.EndTagToken:
			p.close(tag)
		}
	}
	p.endBlock()
}

func isUnseen(tag atom.Atom) bool {
	switch tag {
	case atom.Script, atom.Style, atom.Template, atom.Svg, atom.Iframe, atom.Noembed, atom.Noframes, atom.Select, atom.Title:
		return true
	}
	return false
}

// isShadowRoot is true of a template that is shown, as browsers save the parts of a web component.
func isShadowRoot(tokens *html.Tokenizer) bool {
	for more := true; more; {
		var name []byte
		if name, _, more = tokens.TagAttr(); strings.HasPrefix(string(name), "shadow") {
			return true
		}
	}
	return false
}

func (p *page) open(tag atom.Atom) {
	if (p.unseen == atom.Svg || p.unseen == atom.Select) && (tag == atom.P || headingLevel(tag) > 0) {
		p.unseenDepth = 0 // It was never closed.
	}
	switch {
	case p.unseenDepth == 0 && isUnseen(tag), p.unseenDepth > 0 && tag == p.unseen:
		p.unseen = tag
		p.unseenDepth++
	case p.unseenDepth > 0:
	case tag == atom.Sup:
		p.put("^") // Or 10³ would be 103.
	case tag == atom.Td || tag == atom.Th:
		if p.inCell {
			p.text.WriteString(" |")
			p.gap = " "
		} else if p.text.Len() > 0 {
			p.text.WriteString("\n")
			p.gap = ""
		}
		p.inCell, p.cellStart = true, p.text.Len()
	default:
		if p.part(tag); headingLevel(tag) > 0 {
			p.level = headingLevel(tag)
		}
		p.preformatted = p.preformatted || tag == atom.Pre
	}
}

func (p *page) close(tag atom.Atom) {
	if p.unseenDepth > 0 {
		if tag == p.unseen {
			p.unseenDepth--
		}
		return
	}
	if p.part(tag); headingLevel(tag) > 0 {
		p.level = 0
	}
	p.preformatted = p.preformatted && tag != atom.Pre
}

func headingLevel(tag atom.Atom) int {
	if name := tag.String(); len(name) == 2 && name[0] == 'h' && tag != atom.Hr {
		return int(name[1] - '0')
	}
	return 0
}

// part ends a line or a paragraph, where a tag does.
func (p *page) part(tag atom.Atom) {
	if tag == atom.Tr || tag == atom.Table {
		p.inCell = false
	} else if p.inCell && slices.Contains([]atom.Atom{atom.P, atom.Div, atom.Br, atom.Ul, atom.Ol, atom.Li}, tag) {
		if p.text.Len() > p.cellStart {
			p.gap = "\n"
		}
		return
	}
	switch tag {
	case atom.Button, atom.Label:
		p.gap = cmp.Or(p.gap, " ")
	case atom.Br, atom.Li, atom.Tr, atom.Dt, atom.Dd, atom.Div, atom.Caption, atom.Figcaption, atom.Summary, atom.Legend:
		p.gap = "\n"
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.P, atom.Pre, atom.Blockquote, atom.Ul, atom.Ol, atom.Dl, atom.Table, atom.Hr,
		atom.Section, atom.Article, atom.Main, atom.Aside, atom.Nav, atom.Header, atom.Footer, atom.Address, atom.Figure, atom.Form, atom.Details:
		p.endBlock()
	}
}

func (p *page) write(text string) {
	switch {
	case p.unseenDepth > 0:
		if p.unseen == atom.Title && p.out.title == "" {
			p.out.title = OneLine(Clean(text))
		}
	case p.preformatted:
		p.put(text)
	default:
		text = strings.Map(asSpace, text)
		if p.gap == "" && strings.HasPrefix(text, " ") {
			p.gap = " "
		}
		for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ' ' }) {
			p.put(word)
			p.gap = " "
		}
		if p.gap == " " && !strings.HasSuffix(text, " ") {
			p.gap = ""
		}
	}
}

func asSpace(r rune) rune {
	if strings.ContainsRune("\t\n\f\r\u00A0", r) {
		return ' '
	}
	return r
}

func (p *page) put(text string) {
	if p.text.Len() > 0 {
		p.text.WriteString(p.gap)
	}
	p.text.WriteString(text)
	p.gap = ""
}

func (p *page) endBlock() {
	text := Clean(p.text.String())
	if p.cellStart = 0; strings.Trim(text, " |\n") == "" {
		text = "" // A table that only lays out a page leaves borders.
	}
	if p.text.Reset(); p.level > 0 {
		text = OneLine(strings.TrimSuffix(text, "¶")) // That is a link to the heading.
		p.out.heading(p.level, text, text)
	} else {
		p.out.add(text)
	}
}
