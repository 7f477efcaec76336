package chattest

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
)

var chat = protocol{
	root: "/v1", route: "/chat/completions", streamType: "text/event-stream", read: readChat, stream: streamChat, failure: openAIFailure,
	overflow: "This model's maximum context length is {limit} tokens. However, your messages resulted in {tokens} tokens.",
	noVision: "image input is not supported - hint: if this is unexpected, you may need to provide the mmproj",
}

func openAIFailure(status int, words string) object {
	kind := map[int]string{400: "invalid_request_error", 401: "invalid_request_error", 429: "requests"}[status]
	return object{"error": object{"message": words, "type": cmp.Or(kind, "server_error"), "param": nil, "code": nil}}
}

type chatMessage struct {
	Role    string `json:"role"`
	Content parts[struct {
		Type     string               `json:"type"`
		Text     string               `json:"text"`
		ImageURL struct{ URL string } `json:"image_url"`
		Cache    object               `json:"cache_control"`
	}] `json:"content"`
	ToolCalls []struct {
		pastCall
		Extra *struct {
			Google struct {
				Signature string `json:"thought_signature"`
			}
		} `json:"extra_content"`
	} `json:"tool_calls"`
	ToolCallID       string   `json:"tool_call_id"`
	Name             string   `json:"name"`
	Reasoning        string   `json:"reasoning"`
	ReasoningContent *string  `json:"reasoning_content"`
	Details          []object `json:"reasoning_details"`
}

func readChat(s *Server, r *Request) error {
	var history []chatMessage
	if err := r.split("messages", object{"messages": &history, "tools": &r.Tools, "tool_choice": &r.ToolChoice}); err != nil {
		return err
	}
	for i, given := range history {
		m, err := s.readChatMessage(r, given)
		if err != nil {
			return fmt.Errorf("message %d: %w", i, err)
		}
		r.Messages = append(r.Messages, m)
	}
	return nil
}

var mistralID = regexp.MustCompile(`^[A-Za-z0-9]{9}$`)

func (s *Server) readChatMessage(r *Request, given chatMessage) (Message, error) {
	m := Message{Role: given.Role, ToolCallID: given.ToolCallID, Reasoning: given.Reasoning + *cmp.Or(given.ReasoningContent, new(""))}
	has := map[string]bool{
		"name": given.Name != "", "reasoning": given.Reasoning != "",
		"reasoning_content": given.ReasoningContent != nil, "reasoning_details": given.Details != nil,
	}
	var errs []error
	want := func(ok bool, refusal string) {
		if !ok {
			errs = append(errs, errors.New(refusal))
		}
	}
	for _, part := range given.Content {
		has["cache_control"] = has["cache_control"] || part.Cache != nil
		if m.Content += part.Text; part.Type == "image_url" {
			errs = append(errs, m.addImage(part.ImageURL.URL))
		} else {
			want(part.Text != "" && (part.Type == "" || part.Type == "text"), "empty content, or a part of an unknown type")
		}
	}
	for i, call := range given.ToolCalls {
		m.ToolCalls, has["extra_content"] = append(m.ToolCalls, call.pastCall), has["extra_content"] || call.Extra != nil
		want(s.provider != "mistral" || mistralID.MatchString(call.ID), "a call ID must be nine letters and digits")
		if s.provider == "gemini" && i == 0 {
			signed := call.Extra != nil && among(s.sign(r, call.Function.Name)+" skip_thought_signature_validator", call.Extra.Google.Signature)
			want(signed, "the call lacks its thought_signature, or has another's")
		}
	}
	for _, detail := range given.Details {
		m.Reasoning += fmt.Sprint(detail["text"])
		want(detail["signature"] == s.sign(r, fmt.Sprint(detail["text"])), "the reasoning was altered, or is another's")
	}
	for field, present := range has {
		want(!present || among(s.messageFields, field), "unknown field "+field)
	}
	want(s.provider != "groq" || m.Role != "tool" || has["name"], "a result needs its name")
	want(s.provider != "deepseek" || m.Role != "assistant" || has["reasoning_content"], "reasoning_content must be passed back")
	return m, errors.Join(errs...)
}

func streamChat(s *stream, reply Reply) {
	send := func(chunk object) { s.write("data: %s\n\n", toJSON(chunk)) }
	delta := func(fields object) { send(object{"choices": []object{{"index": 0, "delta": fields}}}) }
	detail := func(fields object) []object {
		fields["type"], fields["index"] = "reasoning.text", 0
		return []object{fields}
	}

	delta(object{"role": "assistant"})
	for _, piece := range pieces(reply.Reasoning) {
		switch s.provider {
		case "openrouter":
			delta(object{"reasoning": piece, "reasoning_details": detail(object{"text": piece})})
		case "groq", "cerebras", "together":
			delta(object{"reasoning": piece})
		case "mistral":
			delta(object{"content": []object{{"type": "thinking", "thinking": []object{{"type": "text", "text": piece}}}}})
		default:
			delta(object{"reasoning_content": piece})
		}
	}
	if s.provider == "openrouter" && reply.Reasoning != "" {
		delta(object{"reasoning_details": detail(object{"signature": s.sign(&s.request, reply.Reasoning)})})
	}
	for _, piece := range pieces(reply.Text) {
		delta(object{"content": piece})
	}
	finish := "stop"
	for i, call := range reply.Calls {
		// The IDs come round again in every reply, as those of some real servers do.
		first := object{"id": fmt.Sprint("call_", i), "type": "function", "function": call}
		if s.provider == "gemini" {
			if i == 0 {
				first["extra_content"] = object{"google": object{"thought_signature": s.sign(&s.request, call.Name)}}
			}
			delta(object{"tool_calls": []object{first}})
			continue
		}
		finish, first["index"], first["function"] = "tool_calls", i, Call{Name: call.Name}
		delta(object{"tool_calls": []object{first}})
		for _, piece := range pieces(call.Arguments) {
			delta(object{"tool_calls": []object{{"index": i, "function": object{"arguments": piece}}}})
		}
	}

	if !s.goesOn(reply) {
		return
	}
	if reply.Error != "" {
		send(openAIFailure(500, reply.Error))
		return
	}
	send(object{"choices": []object{{"index": 0, "delta": object{}, "finish_reason": cmp.Or(reply.Finish, finish)}}})
	if !reply.NoUsage && (s.request.Settings["stream_options.include_usage"] == true || s.provider == "mistral") {
		send(object{"choices": []object{}, "usage": s.chatUsage(reply)})
	}
	s.write("data: [DONE]\n\n")
}

func (s *Server) chatUsage(reply Reply) object {
	counts := object{"prompt_tokens": InputTokens, "completion_tokens": OutputTokens, "total_tokens": InputTokens + OutputTokens}
	if s.provider == "deepseek" {
		counts["prompt_cache_hit_tokens"] = reply.Cached
	} else {
		counts["prompt_tokens_details"] = object{"cached_tokens": reply.Cached, "cache_write_tokens": reply.CacheWritten}
	}
	if s.provider == "openrouter" {
		counts["cost"] = Cost
	}
	return counts
}
