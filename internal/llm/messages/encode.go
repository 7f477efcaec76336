// Package messages speaks Anthropic's Messages protocol.
package messages

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"

	"joey/internal/llm"
	"joey/internal/llm/wire"
)

// Protocol is Messages.
var Protocol = wire.Protocol{Path: "/messages", Authorise: authorise, Encode: encode, NewDecoder: newDecoder, List: list}

type object = wire.Object

func authorise(header http.Header, key string) {
	header.Set("Anthropic-Version", "2023-06-01")
	if key != "" {
		header.Set("X-Api-Key", key)
	}
}

func encode(r *wire.Request) *wire.Body {
	head, system := object{"model": r.Target.Model, "stream": true}, object{"type": "text", "text": r.System}
	if r.Try("cache_control") {
		// The first marker follows the newest message. The second serves a new conversation too.
		head["cache_control"], system["cache_control"] = object{"type": "ephemeral"}, object{"type": "ephemeral"}
	}
	if r.System != "" {
		head["system"] = []object{system}
	}
	var tools []object
	for _, t := range r.Tools {
		tools = append(tools, object{"name": t.Name, "description": t.Doc, "input_schema": t.Schema()})
	}
	if tools != nil {
		head["tools"] = tools
	}
	body := r.NewBody(head, wire.History{Name: "messages", Encode: encodeTurn, OpenResults: `{"role":"user","content":[`, CloseResults: "]}"})

	limit := cmp.Or(r.Cap(r.OutputCap, body), min(cmp.Or(r.MaxOutput, wire.SafeCap), wire.SafeCap))
	body.Tail = r.Settings()
	body.Tail[r.OutputCap] = limit
	if r.NoCalls && tools != nil {
		body.Tail["tool_choice"] = object{"type": "none"}
	}
	if thinks := setThinking(r, body.Tail, limit); thinks {
		delete(body.Tail, "temperature")
		delete(body.Tail, "top_p")
		delete(body.Tail, "top_k")
	} else if body.Tail["temperature"] != nil {
		// The scale ends at 1 here, and most models refuse to have top_p as well.
		body.Tail["temperature"] = min(*r.Sampling.Temperature, 1)
		delete(body.Tail, "top_p")
	}
	return body
}

const leastBudget = 1024

var budgets = map[string]int{"low": leastBudget, "medium": 4096, "high": 16_000, "max": 32_000}

// setThinking words the effort. The models that still take a temperature want it as a budget of tokens.
func setThinking(r *wire.Request, tail object, limit int) (thinks bool) {
	switch effort := r.Sampling.ReasoningEffort; {
	case effort == "" || r.Ignores("reasoning_effort"):
	case effort == "none":
		if r.Effort("thinking") != "" {
			tail["thinking"] = object{"type": "disabled"}
		}
	case !wire.Is(r.Target.Facts.Samples, true) && !r.Refuses("adaptive"):
		if thinks = r.TryValue("adaptive", effort, "effort", "output_config", "thinking"); thinks {
			tail["thinking"], tail["output_config"] = object{"type": "adaptive", "display": "summarized"}, object{"effort": effort}
		}
	default:
		budget := min(budgets[effort], limit*3/4)
		if thinks = budget >= leastBudget && turnBeganWithThought(r) && r.Effort("thinking", "budget_tokens") != ""; thinks {
			tail["thinking"] = object{"type": "enabled", "budget_tokens": budget}
		}
	}
	return thinks
}

// turnBeganWithThought reports whether a budget is allowed: it cannot be turned on in the middle of a turn.
func turnBeganWithThought(r *wire.Request) bool {
	began := true
	var next llm.Role
	for _, m := range slices.Backward(r.Messages) {
		// The user speaks next after an assistant that called nothing.
		if m.Role == llm.User || m.Role == llm.Assistant && next != llm.Tool {
			break
		}
		if next = m.Role; m.Role == llm.Assistant {
			began = r.Sealed(m)
		}
	}
	return began
}

func encodeTurn(turn wire.Turn) []any {
	if turn.Role == llm.Tool {
		return []any{object{"type": "tool_result", "tool_use_id": turn.Answers.ID, "content": turn.Text}}
	}
	var content []any
	for _, image := range turn.Images {
		content = append(content, object{"type": "image", "source": object{"type": "base64", "media_type": image.MediaType, "data": image.Data}})
	}
	for _, block := range turn.Blocks() {
		switch call := block.Call; {
		case block.Seal != nil:
			content = append(content, block.Seal)
		case block.IsCall:
			content = append(content, object{"type": "tool_use", "id": call.ID, "name": call.Name, "input": json.RawMessage(call.Arguments)})
		default:
			content = append(content, object{"type": "text", "text": block.Text})
		}
	}
	return []any{object{"role": turn.Role, "content": content}}
}
