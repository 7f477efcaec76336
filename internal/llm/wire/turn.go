package wire

import (
	"crypto/sha256"
	"encoding/base32"
	"encoding/base64"
	"encoding/json"
	"slices"
	"strings"

	"joey/internal/llm"
	"joey/internal/tool"
)

// Turn is a message made fit for one model: it is not empty, its IDs, names and arguments
// are valid anywhere, and it holds no reasoning but that model's own.
type Turn struct {
	Role            llm.Role
	Text, Reasoning string
	Images          []llm.Image
	Calls           []llm.Call
	// Answers is the call whose result a tool message holds.
	Answers llm.Call
	// Opaque is nil once the model has refused it.
	Opaque json.RawMessage
}

// standIns take the place of a text that is empty, which servers refuse.
var standIns = map[llm.Role]string{llm.User: "[Go on.]", llm.Assistant: "OK.", llm.Tool: "[No output.]"}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

func (r *Request) images(m *llm.Message) []llm.Image {
	if r.NoImages || m.Role != llm.User {
		return nil
	}
	return m.Images
}

func (r *Request) turn(m *llm.Message, sealed bool) Turn {
	own := m.Origin == r.origin
	turn := Turn{Role: m.Role, Text: m.Content(), Images: r.images(m)}
	if isBlank(turn.Text) {
		turn.Text = ""
		if len(m.Calls)+len(turn.Images) == 0 {
			turn.Text = standIns[m.Role]
		}
	}
	if own {
		turn.Reasoning = m.Reasoning
	}
	if own && sealed {
		turn.Opaque = m.Opaque
	}
	for _, call := range m.Calls {
		turn.Calls = append(turn.Calls, r.call(call, own, sealed))
	}
	if m.Answers != nil {
		turn.Answers = r.call(*m.Answers, own, false)
	}
	return turn
}

// call gives the origin its own ID back, and anyone else nine alphanumerics, which all accept.
func (r *Request) call(past llm.Call, own, sealed bool) llm.Call {
	call := llm.Call{ID: past.OriginID, Name: past.Name, Arguments: strings.TrimSpace(past.Arguments)}
	if !own || call.ID == "" || r.PortableIDs {
		sum := sha256.Sum256([]byte(past.ID))
		call.ID = base32.StdEncoding.EncodeToString(sum[:10])[:9]
	}
	// Servers parse past calls, and a broken one must not end the conversation.
	if !tool.IsPortableName(call.Name) {
		call.Name = "unknown_tool"
	}
	if !strings.HasPrefix(call.Arguments, "{") || !json.Valid([]byte(call.Arguments)) {
		call.Arguments = "{}"
	}
	if own && sealed {
		call.Opaque = past.Opaque
	}
	return call
}

// DataURL is a picture as OpenAI's two protocols take it.
func DataURL(image llm.Image) string {
	return "data:" + image.MediaType + ";base64," + base64.StdEncoding.EncodeToString(image.Data)
}

// Block is a part of a reply, in a protocol that wants the parts back in their order.
// A list of them is that protocol's opaque state.
type Block struct {
	// Seal is a block of reasoning as the provider gave it.
	Seal json.RawMessage `json:"seal,omitempty"`
	// Length is how many bytes of the message's text it is.
	Length int  `json:"length,omitempty"`
	IsCall bool `json:"call,omitempty"`
	// ID and Phase are the provider's labels for it.
	ID    string `json:"id,omitempty"`
	Phase string `json:"phase,omitempty"`

	Text string   `json:"-"`
	Call llm.Call `json:"-"`
}

// Blocks returns a turn in the order that it was written. None is empty, and the last is no seal.
func (t Turn) Blocks() []Block {
	var blocks []Block
	_ = json.Unmarshal(t.Opaque, &blocks)
	length, calls := 0, 0
	for _, block := range blocks {
		length += block.Length
		if block.IsCall {
			calls++
		}
	}
	// The turn is another's, or the daemon has added to it.
	if length != len(t.Text) || calls != len(t.Calls) {
		blocks = append(slices.DeleteFunc(blocks, func(b Block) bool { return b.Seal == nil }), Block{Length: len(t.Text)})
		blocks = append(blocks, slices.Repeat([]Block{{IsCall: true}}, len(t.Calls))...)
	}
	text, pending := t.Text, t.Calls
	for i := range blocks {
		block := &blocks[i]
		block.Text, text = text[:block.Length], text[block.Length:]
		if block.IsCall {
			block.Call, pending = pending[0], pending[1:]
		}
	}
	blocks = slices.DeleteFunc(blocks, func(b Block) bool { return b.Seal == nil && !b.IsCall && isBlank(b.Text) })
	for len(blocks) > 0 && blocks[len(blocks)-1].Seal != nil {
		blocks = blocks[:len(blocks)-1]
	}
	return blocks
}
