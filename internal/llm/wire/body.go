package wire

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"iter"

	"joey/internal/llm"
	"joey/internal/tool"
)

// History says how a protocol lists messages.
type History struct {
	Name string
	// System, unless it is nil, comes first in the list.
	System any
	// Encode returns the items that a message becomes.
	Encode func(Turn) []any
	// Variant is whatever else Encode's result depends on.
	Variant string
	// OpenResults and CloseResults go round each run of tool results.
	OpenResults, CloseResults string
}

// Body is a request in the making.
type Body struct {
	// Tail has the fields that go after the messages, because they may differ in the next request.
	Tail Object
	// Images counts the pictures in it.
	Images int

	parts      [][]byte
	imageBytes int
}

var comma = []byte{','}

// NewBody encodes the fields that do not change within a conversation, and then the history.
func (r *Request) NewBody(head Object, history History) *Body {
	b := &Body{Tail: Object{}, parts: make([][]byte, 0, 2*len(r.Messages)+6)}
	b.add(bytes.TrimSuffix(tool.JSON(head), []byte("}")), fmt.Appendf(nil, `,%q:[`, history.Name))
	var separator []byte
	if history.System != nil {
		b.add(tool.JSON(history.System))
		separator = comma
	}

	sealedKey := fmt.Sprint(r.origin, " ", history.Variant, " ", r.NoImages)
	unsealedKey, anyRefused, inResults := sealedKey+" unsealed", r.Refuses(sealsPart), false
	for m := range alternate(r.Messages) {
		key, sealed := sealedKey, true
		if anyRefused && !r.Sealed(m) {
			key, sealed = unsealedKey, false
		}
		isResult := m.Role == llm.Tool
		if inResults && !isResult {
			b.add([]byte(history.CloseResults))
		}
		b.add(separator)
		if isResult && !inResults {
			b.add([]byte(history.OpenResults))
		}
		b.add(m.Encoded(key, func(m *llm.Message) []byte {
			list := tool.JSON(history.Encode(r.turn(m, sealed)))
			return list[1 : len(list)-1]
		}))
		separator, inResults = comma, isResult
		for _, image := range r.images(m) {
			b.Images++
			b.imageBytes += base64.StdEncoding.EncodedLen(len(image.Data))
		}
	}
	if inResults {
		b.add([]byte(history.CloseResults))
	}
	return b
}

// Sealed reports whether a message has opaque reasoning that may go back to this model.
func (r *Request) Sealed(m *llm.Message) bool {
	seal, has := r.seal(m)
	return has && !seal.known()
}

func (b *Body) add(parts ...[]byte) {
	for _, part := range parts {
		if len(part) > 0 {
			b.parts = append(b.parts, part)
		}
	}
}

// Bytes is the whole request.
func (b *Body) Bytes() []byte {
	end := []byte("]}")
	if len(b.Tail) > 0 {
		end = append([]byte("],"), tool.JSON(b.Tail)[1:]...)
	}
	return bytes.Join(append(b.parts, end), nil)
}

// Tokens estimates the prompt.
func (b *Body) Tokens() int {
	size := -b.imageBytes
	for _, part := range b.parts {
		size += len(part)
	}
	return llm.Estimate(size, 0).InputTokens + b.Images*llm.ImageTokens
}

// alternate puts in the turns that strict servers miss: to them the user and the assistant
// take turns, the user starts and ends, and results are followed by the assistant.
func alternate(messages []*llm.Message) iter.Seq[*llm.Message] {
	return func(yield func(*llm.Message) bool) {
		previous := llm.Assistant
		for _, m := range messages {
			switch {
			case m.Role == llm.User && previous != llm.Assistant && !yield(&llm.Message{Role: llm.Assistant}):
				return
			case m.Role == llm.Assistant && previous == llm.Assistant && !yield(&llm.Message{Role: llm.User}):
				return
			case !yield(m):
				return
			}
			previous = m.Role
		}
		if previous == llm.Assistant {
			yield(&llm.Message{Role: llm.User})
		}
	}
}
