// Package ollama speaks Ollama's own protocol, the only one in which it lets the context be set
// and says when a conversation does not fit.
package ollama

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"joey/internal/llm"
	"joey/internal/llm/wire"
)

// Protocol is Ollama's.
var Protocol = wire.Protocol{
	Path: "/api/chat", EmbedPath: "/api/embed", Lines: true, Authorise: wire.Bearer,
	Encode: encode, NewDecoder: newDecoder, List: list,
}

type message struct {
	Role       llm.Role `json:"role"`
	Content    string   `json:"content"`
	Thinking   string   `json:"thinking,omitempty"`
	Images     [][]byte `json:"images,omitempty"`
	ToolCalls  []call   `json:"tool_calls,omitempty"`
	ToolName   string   `json:"tool_name,omitempty"`
	ToolCallID string   `json:"tool_call_id,omitempty"`
}

type call struct {
	ID       string   `json:"id"`
	Function function `json:"function"`
}

type function struct {
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments"`
}

func encode(r *wire.Request) *wire.Body {
	head := wire.Object{"model": r.Target.Model, "stream": true, "truncate": false, "shift": false}
	// There is no way to forbid calls but to offer no tools.
	if len(r.Tools) > 0 && !r.NoCalls {
		head["tools"] = r.Functions()
	}
	echo := r.Echoes(false)
	history := wire.History{Name: "messages", Variant: strconv.FormatBool(echo), Encode: func(turn wire.Turn) []any { return []any{encodeTurn(turn, echo)} }}
	if r.System != "" {
		history.System = message{Role: "system", Content: r.System}
	}
	body := r.NewBody(head, history)

	options := r.Settings()
	if r.Target.Window > 0 {
		options["num_ctx"] = r.Target.Window
	}
	if limit := r.Cap(r.OutputCap, body); limit > 0 {
		options[r.OutputCap] = limit
	}
	body.Tail["options"] = options
	if effort := r.Effort("think", "thinking"); effort == "none" {
		body.Tail["think"] = false
	} else if effort != "" {
		body.Tail["think"] = effort
	}
	return body
}

func encodeTurn(turn wire.Turn, echo bool) message {
	encoded := message{Role: turn.Role, Content: turn.Text, ToolName: turn.Answers.Name, ToolCallID: turn.Answers.ID}
	if echo {
		encoded.Thinking = turn.Reasoning
	}
	for _, image := range turn.Images {
		encoded.Images = append(encoded.Images, image.Data)
	}
	for _, past := range turn.Calls {
		encoded.ToolCalls = append(encoded.ToolCalls, call{past.ID, function{past.Name, json.RawMessage(past.Arguments)}})
	}
	return encoded
}

func newDecoder(_ *wire.Request, reply *wire.Reply) wire.Decoder {
	return func(data []byte) error {
		var line struct {
			Message    message `json:"message"`
			Error      any     `json:"error"`
			Done       bool    `json:"done"`
			DoneReason string  `json:"done_reason"`
			Input      int     `json:"prompt_eval_count"`
			Cached     int     `json:"prompt_eval_cached_count"`
			Output     int     `json:"eval_count"`
		}
		if err := json.Unmarshal(data, &line); err != nil {
			return err
		}
		if line.Error != nil {
			return wire.ErrReported
		}
		reply.Think(line.Message.Thinking)
		reply.SayMarkup(line.Message.Content)
		for _, made := range line.Message.ToolCalls {
			var arguments wire.Arguments
			_ = json.Unmarshal(made.Function.Arguments, &arguments) // There may be none.
			reply.Calls = append(reply.Calls, &wire.Call{ID: made.ID, Name: made.Function.Name, Arguments: []byte(arguments)})
		}
		if line.Done {
			reply.Ended, reply.Closed, reply.Finish = true, true, line.DoneReason
			reply.Usage = llm.Usage{InputTokens: line.Input, OutputTokens: line.Output, CachedTokens: line.Cached}
		}
		return nil
	}
}

func list(_ llm.Quirks, fetch wire.Fetch) (listed []llm.Listed, err error) {
	var tags struct{ Models []struct{ Name string } }
	if err := fetch("/api/tags", nil, &tags); err != nil {
		return nil, err
	}
	for _, model := range tags.Models {
		var shown struct {
			Capabilities []string       `json:"capabilities"`
			Info         map[string]any `json:"model_info"`
		}
		// A model that cannot be described is still there to pick.
		_ = fetch("/api/show", wire.Object{"model": model.Name}, &shown)
		var facts llm.Facts
		if shown.Capabilities != nil {
			facts.Vision, facts.Reasons = new(slices.Contains(shown.Capabilities, "vision")), new(slices.Contains(shown.Capabilities, "thinking"))
		}
		for name, value := range shown.Info {
			if tokens, _ := value.(float64); strings.HasSuffix(name, ".context_length") && strings.Count(name, ".") == 1 {
				facts.Context = int(tokens)
			}
		}
		listed = append(listed, llm.Listed{ID: model.Name, Facts: facts})
	}
	return listed, nil
}
