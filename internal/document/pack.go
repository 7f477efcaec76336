package document

import (
	"slices"
	"strings"
	"unicode"

	"joey/internal/tool"
)

const (
	// passageSize is the most bytes of a passage, but for the headings or column names that lead it.
	passageSize = 1000
	// longestHeading keeps a place short.
	longestHeading = 120
)

// packer gathers paragraphs into passages.
type packer struct {
	passages    []Passage
	size        int
	title, note string

	place string
	// lead is the headings that wait for the text below them.
	lead     string
	body     string
	headings [6]string
}

func join(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return first + "\n\n" + second
}

func (p *packer) emit(place, text string) {
	if text != "" && !p.overfull() {
		p.passages, p.size = append(p.passages, Passage{place, text}), p.size+len(text)
	}
}

func (p *packer) overfull() bool { return p.size > MaxText || len(p.passages) > MaxPassages }

func (p *packer) flush() {
	p.emit(p.place, join(p.lead, p.body))
	p.lead, p.body = "", ""
}

// begin ends the passage in hand, and names the place of those that follow.
func (p *packer) begin(place string) {
	p.flush()
	p.place = place
}

func (p *packer) fits(text string) bool { return len(p.body)+len("\n\n")+len(text) <= passageSize }

func (p *packer) add(paragraph string) {
	for paragraph = trimLines(paragraph); paragraph != ""; {
		var piece string
		// A short start is not left by itself for the sake of a paragraph that must be cut anyway.
		if len(paragraph) > passageSize && len(p.body) < passageSize/2 {
			piece, paragraph = cut(paragraph, passageSize-len(p.body)-len("\n\n"))
		} else {
			piece, paragraph = cut(paragraph, passageSize)
		}
		if p.body != "" && !p.fits(piece) {
			p.flush()
		}
		if p.body = join(p.body, piece); paragraph != "" {
			p.flush()
		}
	}
}

// heading starts a section of a level from 1 to 6. The line is the heading as it is to stand in the text.
func (p *packer) heading(level int, name, line string) {
	if name == "" || len(line) > passageSize/2 {
		p.add(line)
		return
	}
	if p.body != "" || len(p.lead) > passageSize/2 {
		p.flush()
	}
	if level == 1 && p.title == "" && len(p.passages) == 0 {
		p.title = name
	}
	clear(p.headings[level:])
	p.headings[level-1] = tool.Clip(name, longestHeading)
	p.place = strings.Join(slices.DeleteFunc(slices.Clone(p.headings[:]), func(name string) bool { return name == "" }), " › ")
	p.lead = join(p.lead, line)
}

func (p *packer) finish(format Format) (*Content, error) {
	switch p.flush(); {
	case p.overfull():
		return nil, errTooLarge
	case p.size == 0:
		return nil, errEmpty
	}
	return &Content{Format: format, Title: p.title, Passages: p.passages, Note: p.note}, nil
}

// trimLines keeps the first line's indent, which code needs.
func trimLines(text string) string {
	return strings.TrimLeft(strings.TrimRightFunc(text, unicode.IsSpace), "\n")
}

// breaks are where to cut a text, from the best kind to the worst.
var breaks = [][]string{
	{".\n", ". ", "?\n", "? ", "!\n", "! ", "。”", "。", "！", "？", "।"},
	{"\n"},
	{"; ", ", ", "；", "，", "、"},
	{" ", "\t"},
}

// cut takes at most limit bytes from a text, and at least half of that.
func cut(text string, limit int) (piece, rest string) {
	if len(text) <= limit {
		return text, ""
	}
	piece = tool.Prefix(text, limit)
	for _, kind := range breaks {
		end := 0
		for _, mark := range kind {
			if at := strings.LastIndex(piece, mark); at >= limit/2 {
				end = max(end, at+len(mark))
			}
		}
		if end > 0 {
			piece = piece[:end]
			break
		}
	}
	return trimLines(piece), strings.TrimLeft(text[len(piece):], "\n")
}
