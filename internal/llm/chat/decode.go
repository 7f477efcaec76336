package chat

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"joey/internal/llm/wire"
	"joey/internal/tool"
)

type decoder struct {
	*wire.Reply
	withCost bool
	details  []object
}

func newDecoder(r *wire.Request, reply *wire.Reply) wire.Decoder {
	return (&decoder{Reply: reply, withCost: r.ReportsCost}).take
}

func (d *decoder) take(data []byte) error {
	if string(data) == "[DONE]" {
		d.Ended, d.Closed = true, true
		return nil
	}
	var piece chunk
	if err := json.Unmarshal(data, &piece); err != nil {
		return err
	}
	// Some servers repeat a running total on every chunk, so the last one counts.
	d.count(cmp.Or(piece.Usage, piece.Groq.Usage))
	if piece.failed() {
		return wire.ErrReported
	}
	if len(piece.Choices) == 0 {
		return nil
	}
	choice := piece.Choices[0]
	d.count(choice.Usage)
	if choice.FinishReason != "" || choice.Delta == nil && choice.Message != nil {
		d.Finish, d.Ended = choice.FinishReason, true
	}
	if more := cmp.Or(choice.Delta, choice.Message); more != nil {
		d.add(more)
	}
	return nil
}

func (d *decoder) count(reported *usage) {
	if reported != nil && reported.Prompt > 0 {
		d.Usage = reported.counts(d.withCost)
	}
}

func (d *decoder) add(more *delta) {
	d.Think(more.thought())
	d.SayMarkup(more.Content.text + more.Refusal)
	for _, detail := range more.ReasoningDetails {
		d.addDetail(detail)
		d.Opaque = d.details
	}
	for _, call := range more.ToolCalls {
		d.addCall(call)
	}
}

// addDetail merges OpenRouter's reasoning blocks, whose text comes in pieces and signature last.
func (d *decoder) addDetail(detail object) {
	key := func(of object) string { return string(tool.JSON([]any{of["type"], of["index"]})) }
	i := slices.IndexFunc(d.details, func(known object) bool { return key(known) == key(detail) })
	if i < 0 || detail["data"] != nil || d.details[i] == nil {
		d.details = append(d.details, detail)
		return
	}
	for name, value := range detail {
		before, _ := d.details[i][name].(string)
		if more, isText := value.(string); isText && (name == "text" || name == "summary") {
			d.details[i][name] = before + more
		} else if value != nil && value != "" {
			d.details[i][name] = value
		}
	}
}

func (d *decoder) addCall(piece callDelta) {
	call := d.continued(piece)
	if call == nil {
		call = &wire.Call{Index: piece.Index}
		d.Calls = append(d.Calls, call)
	}
	call.ID = cmp.Or(call.ID, piece.ID)
	// A name may come in pieces, or whole on every piece.
	if piece.Function.Name != call.Name {
		call.Name += piece.Function.Name
	}
	call.Arguments = append(call.Arguments, piece.Function.Arguments...)
	if len(piece.ExtraContent) > 0 && string(piece.ExtraContent) != "null" {
		call.Opaque = piece.ExtraContent
	}
}

// continued finds the call that a piece belongs to. Servers leave out the index or the ID,
// give every call the same one, or every piece a new ID, so neither can be trusted alone.
func (d *decoder) continued(piece callDelta) *wire.Call {
	name, more := piece.Function.Name, string(piece.Function.Arguments)
	unknownID := !slices.ContainsFunc(d.Calls, func(call *wire.Call) bool { return call.ID == piece.ID })
	for _, call := range slices.Backward(d.Calls) {
		if piece.Index != nil && call.Index != nil && *piece.Index != *call.Index {
			continue
		}
		if piece.ID != "" && call.ID != "" && piece.ID != call.ID {
			if unknownID && name == "" && more != "" && !json.Valid(call.Arguments) {
				return call
			}
			continue
		}
		renames, anonymous := name != "" && name != call.Name, piece.Index == nil && piece.ID == ""
		if renames && anonymous || (renames || name != "" && strings.HasPrefix(more, "{")) && json.Valid(call.Arguments) {
			return nil
		}
		return call
	}
	return nil
}
