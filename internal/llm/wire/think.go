package wire

import "strings"

const (
	thinkOpen  = "<think>"
	thinkClose = "</think>"
	blank      = " \t\r\n"
)

// thinkMarkup moves a leading <think> block out of an answer, wherever the chunks were cut.
type thinkMarkup struct {
	state int
	held  string
}

const (
	beforeAnything = iota
	thinking
	afterThinking
	answering
)

func (m *thinkMarkup) split(text string, emit func(text string, reasoning bool)) {
	text, m.held = m.held+text, ""
	if m.state == beforeAnything {
		start := strings.TrimLeft(text, blank)
		if rest, opened := strings.CutPrefix(start, thinkOpen); opened {
			text, m.state = rest, thinking
		} else if strings.HasPrefix(thinkOpen, start) {
			m.held = text
			return
		} else {
			m.state = answering
		}
	}
	if m.state == thinking {
		thought, rest, closed := strings.Cut(text, thinkClose)
		if !closed {
			if i := strings.LastIndexByte(text, '<'); i >= 0 && strings.HasPrefix(thinkClose, text[i:]) {
				thought, m.held = text[:i], text[i:]
			}
			emit(thought, true)
			return
		}
		emit(thought, true)
		text, m.state = rest, afterThinking
	}
	if m.state == afterThinking {
		if text = strings.TrimLeft(text, blank); text != "" {
			m.state = answering
		}
	}
	emit(text, false)
}

// flush gives up what was held back in case it was the start of a tag.
func (m *thinkMarkup) flush(emit func(text string, reasoning bool)) {
	if strings.Trim(m.held, blank) != "" {
		emit(m.held, m.state == thinking)
	}
	m.held = ""
}
