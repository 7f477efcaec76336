// Package chat speaks the Chat Completions protocol, as the providers really do.
package chat

import (
	"encoding/json"
	"strings"

	"joey/internal/llm"
	"joey/internal/llm/wire"
)

// Protocol is Chat Completions.
var Protocol = wire.Protocol{
	Path: "/chat/completions", EmbedPath: "/embeddings", Authorise: wire.Bearer,
	Encode: encode, NewDecoder: newDecoder, List: list,
}

type object = wire.Object

type message struct {
	Role             llm.Role        `json:"role"`
	Content          any             `json:"content,omitempty"`
	Reasoning        string          `json:"reasoning,omitempty"`
	ReasoningContent *string         `json:"reasoning_content,omitempty"`
	ReasoningDetails json.RawMessage `json:"reasoning_details,omitempty"`
	ToolCalls        []pastCall      `json:"tool_calls,omitempty"`
	ToolCallID       string          `json:"tool_call_id,omitempty"`
	Name             string          `json:"name,omitempty"`
}

type pastCall struct {
	ID           string          `json:"id"`
	Type         string          `json:"type"`
	Function     function        `json:"function"`
	ExtraContent json.RawMessage `json:"extra_content,omitempty"`
}

type function struct {
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

// unsigned is Gemini's stand-in for the signature of a call that another model made.
var unsigned = json.RawMessage(`{"google":{"thought_signature":"skip_thought_signature_validator"}}`)

// alwaysEcho is the echo of a server that wants reasoning_content on every turn of the assistant.
const alwaysEcho = "always"

func encode(r *wire.Request) *wire.Body {
	head := object{"model": r.Target.Model, "stream": true}
	if !r.NoStreamOptions && r.Try("stream_options", "include_usage") {
		head["stream_options"] = object{"include_usage": true}
	}
	if len(r.Tools) > 0 {
		head["tools"] = r.Functions()
	}
	system := message{Role: "system", Content: r.System}
	if r.CachesOnRequest != "" && strings.Contains(r.Target.Model, r.CachesOnRequest) && r.Try("cache_control") {
		// The first marker follows the newest message. The second serves a new conversation too.
		head["cache_control"] = object{"type": "ephemeral"}
		system.Content = []object{{"type": "text", "text": r.System, "cache_control": head["cache_control"]}}
	}
	echo := echoOf(r)
	history := wire.History{Name: "messages", Variant: echo, Encode: func(turn wire.Turn) []any { return []any{encodeTurn(r, turn, echo)} }}
	if r.System != "" {
		history.System = system
	}
	body := r.NewBody(head, history)

	body.Tail = r.Settings()
	setCap(r, body)
	setEffort(r, body.Tail)
	if r.NoCalls && len(r.Tools) > 0 {
		body.Tail["tool_choice"] = "none"
	}
	return body
}

// echoOf returns the field that past reasoning goes back in, alwaysEcho, or "".
func echoOf(r *wire.Request) string {
	// Any gateway may have a model behind it that insists.
	if r.EchoReasoning || !r.Try("reasoning left out", "must be passed back", "reasoning_content is missing") {
		return alwaysEcho
	}
	if r.Echoes(false, r.MayEcho) {
		return r.MayEcho
	}
	return ""
}

func setCap(r *wire.Request, body *wire.Body) {
	name := r.OutputCap
	if r.Refuses(name) {
		name = map[string]string{"max_tokens": "max_completion_tokens", "max_completion_tokens": "max_tokens"}[name]
	}
	if limit := r.Cap(name, body); limit > 0 {
		body.Tail[name] = limit
	}
}

func setEffort(r *wire.Request, tail object) {
	switch effort := r.Effort("thinking", "reasoningeffort", "reasoning is mandatory"); {
	case effort == "":
	case r.NestedEffort:
		tail["reasoning"] = object{"effort": effort}
	case r.ThinkingSwitch && effort == "none":
		tail["thinking"] = object{"type": "disabled"}
	default:
		tail["reasoning_effort"] = effort
	}
}

func encodeTurn(r *wire.Request, turn wire.Turn, echo string) message {
	encoded := message{Role: turn.Role, Content: contentOf(turn), ReasoningDetails: turn.Opaque, ToolCallID: turn.Answers.ID}
	if r.NamedResults {
		encoded.Name = turn.Answers.Name
	}
	for _, call := range turn.Calls {
		encoded.ToolCalls = append(encoded.ToolCalls, pastCall{call.ID, "function", function{call.Name, call.Arguments}, call.Opaque})
	}
	// Of parallel calls, Gemini signs the first.
	if calls := encoded.ToolCalls; r.SignedCalls && len(calls) > 0 && calls[0].ExtraContent == nil {
		calls[0].ExtraContent = unsigned
	}
	if echo == alwaysEcho && turn.Role == llm.Assistant || echo == "reasoning_content" && turn.Reasoning != "" {
		encoded.ReasoningContent = &turn.Reasoning
	} else if echo == "reasoning" {
		encoded.Reasoning = turn.Reasoning
	}
	return encoded
}

func contentOf(turn wire.Turn) any {
	switch {
	case len(turn.Images) > 0:
		var parts []object
		if turn.Text != "" {
			parts = append(parts, object{"type": "text", "text": turn.Text})
		}
		for _, image := range turn.Images {
			parts = append(parts, object{"type": "image_url", "image_url": object{"url": wire.DataURL(image)}})
		}
		return parts
	case turn.Text != "":
		return turn.Text
	}
	return nil
}
