package chat

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"joey/internal/llm"
	"joey/internal/tool"
)

// reply gathers the chunks of one stream.
type reply struct {
	onDelta         func(llm.Delta)
	text, reasoning strings.Builder
	markup          thinkMarkup
	details         []map[string]any
	calls           []*partialCall
	usage           *wireUsage
	finish          string
	ended           bool
}

type partialCall struct {
	index     *int
	id, name  string
	arguments []byte
	extra     json.RawMessage
}

func (r *reply) add(piece *chunk) {
	// Some servers repeat a running total on every chunk, so the last one counts.
	r.usage = cmp.Or(piece.Usage, piece.Groq.Usage, r.usage)
	if len(piece.Choices) == 0 {
		return
	}
	choice := piece.Choices[0]
	r.usage = cmp.Or(choice.Usage, r.usage)
	if choice.FinishReason != "" {
		r.finish, r.ended = choice.FinishReason, true
	}
	d := cmp.Or(choice.Delta, choice.Message)
	if d == nil {
		return
	}
	r.emit(d.thought(), true)
	r.markup.split(d.Content.text+d.Refusal, r.emit)
	for _, detail := range d.ReasoningDetails {
		r.addDetail(detail)
	}
	for _, call := range d.ToolCalls {
		r.addCall(call)
	}
}

func (r *reply) emit(text string, reasoning bool) {
	if text == "" {
		return
	}
	if reasoning {
		r.reasoning.WriteString(text)
	} else {
		r.text.WriteString(text)
	}
	r.onDelta(llm.Delta{Text: text, Reasoning: reasoning})
}

// addDetail merges OpenRouter's reasoning blocks, whose text comes in pieces and signature last.
func (r *reply) addDetail(detail map[string]any) {
	key := func(d map[string]any) string { return string(tool.JSON([]any{d["type"], d["index"]})) }
	i := slices.IndexFunc(r.details, func(known map[string]any) bool { return key(known) == key(detail) })
	if i < 0 || detail["data"] != nil || r.details[i] == nil {
		r.details = append(r.details, detail)
		return
	}
	for name, value := range detail {
		before, _ := r.details[i][name].(string)
		if more, isText := value.(string); isText && (name == "text" || name == "summary") {
			r.details[i][name] = before + more
		} else if value != nil && value != "" {
			r.details[i][name] = value
		}
	}
}

func (r *reply) addCall(piece callDelta) {
	call := r.continued(piece)
	if call == nil {
		call = &partialCall{index: piece.Index}
		r.calls = append(r.calls, call)
	}
	call.id = cmp.Or(call.id, piece.ID)
	// A name may come in pieces, or whole on every piece.
	if piece.Function.Name != call.name {
		call.name += piece.Function.Name
	}
	call.arguments = append(call.arguments, piece.Function.Arguments...)
	if len(piece.ExtraContent) > 0 && string(piece.ExtraContent) != "null" {
		call.extra = piece.ExtraContent
	}
}

// continued finds the call that a piece belongs to. Servers leave out the index or the ID,
// give every call the same one, or every piece a new ID, so neither can be trusted alone.
func (r *reply) continued(piece callDelta) *partialCall {
	name, more := piece.Function.Name, string(piece.Function.Arguments)
	unknownID := !slices.ContainsFunc(r.calls, func(call *partialCall) bool { return call.id == piece.ID })
	for _, call := range slices.Backward(r.calls) {
		if piece.Index != nil && call.index != nil && *piece.Index != *call.index {
			continue
		}
		if piece.ID != "" && call.id != "" && piece.ID != call.id {
			if unknownID && name == "" && more != "" && !json.Valid(call.arguments) {
				return call
			}
			continue
		}
		renames, anonymous := name != "" && name != call.name, piece.Index == nil && piece.ID == ""
		if renames && anonymous || (renames || name != "" && strings.HasPrefix(more, "{")) && json.Valid(call.arguments) {
			return nil
		}
		return call
	}
	return nil
}

// message is what arrived, without the calls.
func (r *reply) message(origin string, sentBytes int) *llm.Message {
	r.markup.flush(r.emit)
	message := &llm.Message{Role: llm.Assistant, Text: r.text.String(), Reasoning: r.reasoning.String(), Origin: origin}
	if len(r.details) > 0 && r.ended {
		message.Opaque = tool.JSON(r.details)
	}
	received := r.text.Len() + r.reasoning.Len()
	for _, call := range r.calls {
		received += len(call.name) + len(call.arguments)
	}
	if r.usage != nil && r.usage.Prompt > 0 {
		// xAI leaves reasoning out of completion_tokens.
		message.Usage = llm.Usage{InputTokens: r.usage.Prompt, OutputTokens: max(r.usage.Completion, r.usage.Total-r.usage.Prompt)}
	} else if received > 0 {
		message.Usage = llm.Estimate(sentBytes, received)
	}
	return message
}

// finishedCalls keeps a provider's ID only if it is new to the history: some reuse theirs.
func (r *reply) finishedCalls(history []*llm.Message, newID func() string) []llm.Call {
	var calls []llm.Call
	for _, partial := range r.calls {
		call := llm.Call{ID: newID(), Name: partial.name, Arguments: string(partial.arguments), Opaque: partial.extra}
		sameID := func(other llm.Call) bool { return other.OriginID == partial.id }
		if !slices.ContainsFunc(calls, sameID) &&
			!slices.ContainsFunc(history, func(m *llm.Message) bool { return slices.ContainsFunc(m.Calls, sameID) }) {
			call.OriginID = partial.id
		}
		calls = append(calls, call)
	}
	return calls
}
