// Package llm is the provider-neutral form of a conversation with a model.
package llm

import (
	"context"
	"encoding/json"
	"strings"

	"joey/internal/fault"
	"joey/internal/tool"
)

// Role says who wrote a message.
type Role string

// The roles.
const (
	User      Role = "user"
	Assistant Role = "assistant"
	Tool      Role = "tool"
)

// Message is one entry of a history. Its JSON form is what the database stores.
// It must not change once it has been sent to a model.
type Message struct {
	Role Role   `json:"role"`
	Text string `json:"text,omitempty"`
	// Context is what the daemon tells the model with this message, such as the time.
	Context string `json:"context,omitempty"`
	// Images go with a user message.
	Images []Image `json:"images,omitempty"`
	// Attached are the workspace paths of all that came with it, which its Context names.
	Attached []string `json:"attached,omitempty"`
	// Recalled are the IDs of the memories in its Context.
	Recalled  []string `json:"recalled,omitempty"`
	Reasoning string   `json:"reasoning,omitempty"`
	Calls     []Call   `json:"calls,omitempty"`
	// Answers is the call whose result a tool message holds, without its arguments.
	Answers *Call `json:"answers,omitempty"`
	// Private names the personal data that a tool message holds.
	Private string `json:"private,omitempty"`
	// Origin is the provider and model that wrote an assistant message.
	Origin string `json:"origin,omitempty"`
	// Detour says why it was not the first model of the chain that wrote it.
	Detour string `json:"detour,omitempty"`
	// Opaque is reasoning state that only the origin may get back.
	Opaque json.RawMessage `json:"opaque,omitempty"`
	Usage  Usage           `json:"usage,omitzero"`
	// Notice is the daemon's own word on why the turn ended here.
	Notice *Notice `json:"notice,omitempty"`

	tokens     int
	encodedFor string
	encoded    []byte
}

// Image is a picture, already scaled for a model.
type Image struct {
	// Path is where the workspace has it.
	Path      string `json:"path"`
	MediaType string `json:"media_type"`
	Data      []byte `json:"data"`
}

// ImageTokens is about what one Image costs.
const ImageTokens = 1200

// Content is the message's text as a model reads it, with the daemon's words in brackets.
func (m *Message) Content() string {
	content := m.Text
	if m.Context != "" {
		content += "\n\n[" + m.Context + "]"
	}
	if m.Notice != nil {
		content += "\n\n[Note from the app: " + m.Notice.Message + "]"
	}
	return strings.TrimLeft(content, "\n")
}

// Tokens is about how much of a context the message takes.
func (m *Message) Tokens() int {
	if m.tokens == 0 {
		const framing = 8
		m.tokens = framing + Tokens(m.Content()) + len(m.Images)*ImageTokens
		for _, call := range m.Calls {
			m.tokens += framing + Tokens(call.Name+call.Arguments)
		}
	}
	return m.tokens
}

// Encoded returns the message in a provider's form, calling encode only once per origin,
// so that a long history costs a copy and not an encoding.
func (m *Message) Encoded(origin string, encode func(*Message) []byte) []byte {
	if m.encoded == nil || m.encodedFor != origin {
		m.encodedFor, m.encoded = origin, encode(m)
	}
	return m.encoded
}

// Call is a model's request to run a tool.
type Call struct {
	// ID is Joey's own, and is also the ID of the audit record.
	ID string `json:"id"`
	// OriginID is the provider's ID, if it gave a usable one.
	OriginID  string          `json:"origin_id,omitempty"`
	Name      string          `json:"name"`
	Arguments string          `json:"arguments,omitempty"`
	Opaque    json.RawMessage `json:"opaque,omitempty"`
}

// Request is the call as the tool registry takes it.
func (c Call) Request() tool.Request {
	return tool.Request{ID: c.ID, Name: c.Name, Arguments: []byte(c.Arguments)}
}

// Answer makes the tool message that gives this call's result to the model that asked.
func (c Call) Answer(origin, text string) *Message {
	return &Message{Role: Tool, Text: text, Origin: origin, Answers: &Call{ID: c.ID, OriginID: c.OriginID, Name: c.Name}}
}

// Notice says why a turn did not end with a plain answer.
type Notice struct {
	Code    string `json:"code"`
	Message string `json:"message" doc:"What happened and what to do next"`
	Failure bool   `json:"failure,omitempty"`
}

// Route is a kind of work that can have a model of its own.
type Route string

// The routes.
const (
	Main      Route = ""
	Cheap     Route = "cheap"
	Summary   Route = "summary"
	Vision    Route = "vision"
	Embedding Route = "embedding"
	Speech    Route = "speech"
)

// Request is everything that a model is shown.
type Request struct {
	System   string
	Messages []*Message
	Tools    []*tool.Tool
	// NoCalls asks for words only, while leaving the tools in the cached prefix.
	NoCalls bool
	// NoImages leaves the messages' pictures out, for a model that cannot see. Their Context names them.
	NoImages bool
	Sampling Sampling
	// MaxOutput bounds the reply in tokens. With 0 that is left to the provider, where it allows that.
	MaxOutput int
	// SessionID is the conversation that pays, and that a provider's cache may go by. It may be empty.
	SessionID string
	// Job is the automation that pays, if any.
	Job string
	// Route says which chain of models answers, and First, if set, goes before the main one.
	Route Route
	First Endpoint
	// CanShrink means that the caller would rather shorten a request that overflows than have another model try.
	CanShrink bool
	// Sending, if set, is called before the request leaves for a provider. An error keeps it here.
	Sending func(provider string) error
}

// Announce calls Sending. A model must do that before each attempt.
func (r Request) Announce(provider string) error {
	if r.Sending == nil {
		return nil
	}
	return r.Sending(provider)
}

// Delta is a piece of a reply as it arrives.
type Delta struct {
	Text      string
	Reasoning bool
	// Status, instead of text, says why the reply is late or comes from another model.
	Status *Status
}

// Status is news of a request that is under way.
type Status struct {
	Code    string `json:"code" enum:"offline,retry,fallback,budget,summarising"`
	Message string `json:"message"`
}

// ErrCutOff is a reply that reached the model's output limit.
var ErrCutOff = &fault.Error{
	Kind:    fault.Upstream,
	Code:    "llm_cut_off",
	Message: "The reply reached the model's length limit and is cut off. No tool ran from it.",
	Fix:     "Ask it to go on, or for less at a time.",
}

// Model answers requests.
type Model interface {
	// Stream always returns a message. With an error it holds what arrived, and never a call.
	Stream(ctx context.Context, request Request, onDelta func(Delta)) (*Message, error)
}
