package chattest

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

var messages = protocol{
	root: "/v1", route: "/messages", streamType: "text/event-stream", read: readMessages, stream: streamMessages, failure: anthropicFailure,
	overflow: "prompt is too long: {tokens} tokens > {limit} maximum",
	noVision: "this model does not support image input.",
}

func anthropicFailure(status int, words string) object {
	kind := map[int]string{
		400: "invalid_request_error", 401: "authentication_error", 404: "not_found_error", 429: "rate_limit_error", 529: "overloaded_error",
	}[status]
	return object{"type": "error", "error": object{"type": cmp.Or(kind, "api_error"), "message": words}}
}

type block struct {
	Type   string `json:"type"`
	Text   string `json:"text"`
	Source struct {
		Type      string `json:"type"`
		MediaType string `json:"media_type"`
		Data      string `json:"data"`
	} `json:"source"`
	Thinking  *string         `json:"thinking"`
	Signature string          `json:"signature"`
	ID        string          `json:"id"`
	Name      string          `json:"name"`
	Input     json.RawMessage `json:"input"`
	ToolUseID string          `json:"tool_use_id"`
	Content   string          `json:"content"`
	Cache     object          `json:"cache_control"`
}

func readMessages(s *Server, r *Request) error {
	var (
		system  parts[block]
		choice  struct{ Type string }
		history []struct {
			Role    string
			Content parts[block]
		}
		tools []struct {
			Name, Description string
			Schema            object `json:"input_schema"`
		}
	)
	if err := r.split("messages", object{"system": &system, "messages": &history, "tools": &tools, "tool_choice": &choice}); err != nil {
		return err
	}
	r.ToolChoice = choice.Type
	for _, t := range tools {
		r.Tools = append(r.Tools, declare(t.Name, t.Description, t.Schema))
	}
	if system != nil {
		if err := s.readBlocks(r, "system", system); err != nil {
			return err
		}
	}
	for i, m := range history {
		if due := []string{"user", "assistant"}[i%2]; m.Role != due {
			return fmt.Errorf("messages.%d: the role must be %s, with all results in one message", i, due)
		}
		if err := s.readBlocks(r, m.Role, m.Content); err != nil {
			return fmt.Errorf("messages.%d: %w", i, err)
		}
	}
	return r.checkThinking()
}

func (s *Server) readBlocks(r *Request, role string, blocks []block) error {
	m, results := Message{Role: role}, 0
	for i, b := range blocks {
		switch kind := cmp.Or(b.Type, "text"); {
		case kind == "text" && strings.TrimSpace(b.Text) == "":
			return errors.New("text content blocks must contain non-whitespace text")
		case kind == "text":
			m.Content += b.Text
		case kind == "image":
			if err := m.addImage("data:" + b.Source.MediaType + ";" + b.Source.Type + "," + b.Source.Data); err != nil {
				return err
			}
		case kind == "tool_use":
			m.ToolCalls = append(m.ToolCalls, pastCall{b.ID, "function", Call{b.Name, string(b.Input)}})
		case kind == "tool_result" && role == "user" && i == results:
			r.Messages, results = append(r.Messages, Message{Role: "tool", Content: b.Content, ToolCallID: b.ToolUseID}), results+1
		case kind == "thinking" && role == "assistant" && b.Thinking != nil && (i == 0 || m.Reasoning != "") && i < len(blocks)-1:
			signature, binding, _ := strings.Cut(b.Signature, ".")
			if signature != s.sign(r, *b.Thinking) {
				return errors.New("invalid `signature` in `thinking` block")
			}
			if binding != r.binding() {
				return unforeseeable{errors.New("invalid `signature` in `thinking` block: the block is bound to a different conversation")}
			}
			m.Reasoning += *b.Thinking
		default:
			return fmt.Errorf("a block of type %s cannot stand at content.%d", kind, i)
		}
	}
	if results == 0 || results < len(blocks) {
		r.Messages = append(r.Messages, m)
	}
	return nil
}

// binding stands for all that a thought came after, but for earlier thoughts.
func (r *Request) binding() string {
	before := slices.Clone(r.Messages)
	for i := range before {
		before[i].Reasoning = ""
	}
	return digest(string(toJSON(r.Tools)), string(toJSON(before)))
}

func (r *Request) checkThinking() error {
	number := func(name string) float64 { value, _ := r.Settings[name].(float64); return value }
	has := func(name string) bool { return r.Settings[name] != nil }
	kind, budget, beganWithThought := r.Settings["thinking.type"], number("thinking.budget_tokens"), true
	for i := len(r.Messages) - 1; i >= 0 && r.Messages[i].Role != "user"; i-- {
		if r.Messages[i].Role == "assistant" {
			beganWithThought = r.Messages[i].Reasoning != ""
		}
	}
	switch {
	case !has("max_tokens"):
		return errors.New("max_tokens: field required")
	case number("temperature") > 1 || has("temperature") && has("top_p"):
		return errors.New("temperature: at most 1, and not together with top_p")
	case (kind == "enabled" || kind == "adaptive") && (has("temperature") || has("top_k") || has("top_p")):
		return errors.New("sampling must be unset when thinking is enabled")
	case kind == "enabled" && (budget < 1024 || budget >= number("max_tokens")):
		return errors.New("thinking.budget_tokens must be at least 1024, and less than max_tokens")
	case kind == "enabled" && !beganWithThought:
		return errors.New("when thinking is enabled, the last turn must start with a thinking block")
	}
	return nil
}

func streamMessages(s *stream, reply Reply) {
	index, finish := 0, "end_turn"
	send := func(first object, kind, field, text string, more ...object) {
		s.event("content_block_start", object{"index": index, "content_block": first})
		for _, piece := range pieces(text) {
			s.event("content_block_delta", object{"index": index, "delta": object{"type": kind, field: piece}})
		}
		for _, delta := range more {
			s.event("content_block_delta", object{"index": index, "delta": delta})
		}
		s.event("content_block_stop", object{"index": index})
		index++
	}
	first, last := object{
		"input_tokens": InputTokens - reply.Cached - reply.CacheWritten, "output_tokens": 1,
		"cache_read_input_tokens": reply.Cached, "cache_creation_input_tokens": reply.CacheWritten,
	}, object{"output_tokens": OutputTokens}
	if reply.NoUsage {
		first, last = nil, nil
	}

	s.event("message_start", object{"message": object{"role": "assistant", "content": []any{}, "usage": first}})
	s.event("ping", object{})
	if reply.Reasoning != "" {
		signature := object{"type": "signature_delta", "signature": s.sign(&s.request, reply.Reasoning) + "." + s.request.binding()}
		send(object{"type": "thinking", "thinking": "", "signature": ""}, "thinking_delta", "thinking", reply.Reasoning, signature)
	}
	if reply.Text != "" {
		send(object{"type": "text", "text": ""}, "text_delta", "text", reply.Text)
	}
	for i, call := range reply.Calls {
		finish = "tool_use"
		send(object{"type": "tool_use", "id": s.id("toolu", i), "name": call.Name, "input": object{}}, "input_json_delta", "partial_json", call.Arguments)
	}

	if !s.goesOn(reply) {
		return
	}
	if reply.Error != "" {
		s.event("error", anthropicFailure(529, reply.Error))
		return
	}
	finish = cmp.Or(map[string]string{"length": "max_tokens", "content_filter": "refusal"}[reply.Finish], reply.Finish, finish)
	s.event("message_delta", object{"delta": object{"stop_reason": finish}, "usage": last})
	s.event("message_stop", object{})
}
