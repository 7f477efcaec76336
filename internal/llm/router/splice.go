package router

import (
	"slices"
	"strings"

	"joey/internal/llm"
)

const goOn = "Your reply above was cut off by a fault. Go on from exactly where it stops, without repeating any of it or mentioning this."

// splice joins the attempts at a reply into one. Text that has been shown cannot be taken
// back, so a later attempt is asked to go on from it, and whatever it says again is dropped.
type splice struct {
	onDelta         func(llm.Delta)
	text, reasoning strings.Builder
	used            llm.Usage
	last            *llm.Message
	detour, told    string

	// shown is the text before this attempt. While echoing, held is what the attempt has said, all of which is in shown.
	shown, held string
	echoing     bool
}

// tell passes on news, unless it is the same as the last.
func (s *splice) tell(code, message string) {
	if message != s.told {
		s.told = message
		s.onDelta(llm.Delta{Status: &llm.Status{Code: code, Message: message}})
	}
}

// resume starts an attempt, and returns its request.
func (s *splice) resume(request llm.Request) llm.Request {
	s.shown, s.held = s.text.String(), ""
	if s.echoing = strings.TrimSpace(s.shown) != ""; s.echoing {
		request.Messages = append(slices.Clip(request.Messages), &llm.Message{Role: llm.Assistant, Text: s.shown}, &llm.Message{Role: llm.User, Context: goOn})
	}
	return request
}

func (s *splice) take(delta llm.Delta) {
	if delta.Reasoning {
		s.reasoning.WriteString(delta.Text)
		s.onDelta(delta)
		return
	}
	if s.held += delta.Text; !s.echoing || !strings.Contains(s.shown, s.held) {
		s.release()
	}
}

// release shows what is held, less the longest start of it that the shown text ends with.
func (s *splice) release() {
	// A few letters can match by chance.
	const shortestEcho = 8
	text := s.held
	for n := min(len(text), len(s.shown)); s.echoing && n >= min(shortestEcho, len(s.shown)); n-- {
		if strings.HasSuffix(s.shown, text[:n]) {
			text = text[n:]
			break
		}
	}
	if s.held, s.echoing = "", false; text != "" {
		s.text.WriteString(text)
		s.onDelta(llm.Delta{Text: text})
	}
}

// end closes an attempt.
func (s *splice) end(reply *llm.Message) {
	if !strings.HasPrefix(s.shown, s.held) {
		s.release()
	}
	s.used.Add(reply.Usage)
	if s.last == nil || reply.Origin != "" {
		s.last = reply
	}
}

func (s *splice) message() *llm.Message {
	if s.last == nil {
		return &llm.Message{Role: llm.Assistant}
	}
	joined := *s.last
	if joined.Text != s.text.String() {
		joined.Opaque = nil // It belongs to a request that the history will not have.
	}
	joined.Text, joined.Reasoning, joined.Usage, joined.Detour = s.text.String(), s.reasoning.String(), s.used, s.detour
	return &joined
}
