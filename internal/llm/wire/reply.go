package wire

import (
	"encoding/json"
	"slices"
	"strings"

	"joey/internal/llm"
	"joey/internal/tool"
)

// Reply gathers one stream.
type Reply struct {
	OnDelta func(llm.Delta)
	Calls   []*Call
	// Blocks, or else Opaque, is what the model gets back later.
	Blocks []*Block
	Opaque any
	// Usage is what the provider has reported so far.
	Usage llm.Usage
	// Finish is the provider's word for why it stopped.
	Finish string
	// Ended means that the reply is whole, and Closed that no event follows.
	Ended, Closed bool
	// Abandoned means that the provider had taken the request up when we left, and so charges for the prompt.
	Abandoned bool

	text, reasoning strings.Builder
	markup          thinkMarkup
}

// Call is a call as it arrives.
type Call struct {
	Index     *int
	ID, Name  string
	Arguments []byte
	Opaque    json.RawMessage
}

// Say adds to the answer.
func (r *Reply) Say(text string) { r.emit(text, false) }

// SayMarkup adds to an answer that may start with reasoning in a <think> tag.
func (r *Reply) SayMarkup(text string) { r.markup.split(text, r.emit) }

// Think adds to the reasoning.
func (r *Reply) Think(text string) { r.emit(text, true) }

// NextThought parts what is thought next from what came before.
func (r *Reply) NextThought() {
	if sofar := r.reasoning.String(); sofar != "" && !strings.HasSuffix(sofar, "\n") {
		r.Think("\n\n")
	}
}

func (r *Reply) emit(text string, reasoning bool) {
	if text == "" {
		return
	}
	if reasoning {
		r.reasoning.WriteString(text)
	} else {
		r.text.WriteString(text)
	}
	r.OnDelta(llm.Delta{Text: text, Reasoning: reasoning})
}

// Message is what arrived, without the calls and the opaque state.
func (r *Reply) Message(origin string, sent *Body) *llm.Message {
	r.markup.flush(r.emit)
	message := &llm.Message{Role: llm.Assistant, Text: r.text.String(), Reasoning: r.reasoning.String(), Origin: origin, Usage: r.Usage}
	received := r.text.Len() + r.reasoning.Len()
	for _, call := range r.Calls {
		received += len(call.Name) + len(call.Arguments)
	}
	usage, output := &message.Usage, llm.Estimate(0, received).OutputTokens
	if usage.InputTokens == 0 && (received > 0 || r.Abandoned) {
		usage.InputTokens, usage.Estimated = sent.Tokens(), true
	}
	// The count of a stream that broke off is the one from its start.
	if output > usage.OutputTokens && (usage.OutputTokens == 0 || r.Finish == "" && !r.Ended) {
		usage.OutputTokens, usage.Estimated = output, true
	}
	return message
}

// IsEmpty reports whether the reply has neither words nor calls.
func (r *Reply) IsEmpty() bool { return len(r.Calls) == 0 && isBlank(r.text.String()) }

// Complete adds the calls and the opaque state to the message of a whole reply.
// It keeps a provider's ID only if that is new to the history: some reuse theirs.
func (r *Reply) Complete(message *llm.Message, history []*llm.Message, newID func() string) {
	if slices.ContainsFunc(r.Blocks, func(b *Block) bool { return b.Seal != nil || b.Phase != "" }) {
		message.Opaque = tool.JSON(r.Blocks)
	} else if r.Opaque != nil {
		message.Opaque = tool.JSON(r.Opaque)
	}
	for _, partial := range r.Calls {
		call := llm.Call{ID: newID(), Name: partial.Name, Arguments: string(partial.Arguments), Opaque: partial.Opaque}
		sameID := func(other llm.Call) bool { return other.OriginID == partial.ID }
		if !slices.ContainsFunc(message.Calls, sameID) &&
			!slices.ContainsFunc(history, func(m *llm.Message) bool { return slices.ContainsFunc(m.Calls, sameID) }) {
			call.OriginID = partial.ID
		}
		message.Calls = append(message.Calls, call)
	}
}
