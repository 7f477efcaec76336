package chattest

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"strings"
)

var responses = protocol{
	root: "/v1", route: "/responses", streamType: "text/event-stream", read: readResponses, stream: streamResponses, failure: openAIFailure,
	// The real one names no number.
	overflow: "Your input exceeds the context window of this model. Please adjust your input and try again.",
	noVision: "Invalid content type. image_url is only supported by certain models.",
}

type item struct {
	Type    string `json:"type"`
	ID      string `json:"id"`
	Role    string `json:"role"`
	Status  string `json:"status"`
	Phase   string `json:"phase"`
	Content parts[struct {
		Type        string `json:"type"`
		Text        string `json:"text"`
		ImageURL    string `json:"image_url"`
		Detail      string `json:"detail"`
		Annotations []any  `json:"annotations"`
	}] `json:"content"`
	CallID    string                        `json:"call_id"`
	Name      string                        `json:"name"`
	Arguments string                        `json:"arguments"`
	Output    string                        `json:"output"`
	Summary   []struct{ Type, Text string } `json:"summary"`
	Encrypted string                        `json:"encrypted_content"`
}

func readResponses(s *Server, r *Request) error {
	var (
		instructions string
		input        []item
		tools        []struct {
			Type, Name, Description string
			Parameters              object
			Strict                  *bool
		}
	)
	if err := r.split("input", object{"instructions": &instructions, "input": &input, "tools": &tools, "tool_choice": &r.ToolChoice}); err != nil {
		return err
	}
	if key, _ := r.Settings["prompt_cache_key"].(string); r.Settings["store"] != false || len(key) > 64 {
		return errors.New("store must be false here, and prompt_cache_key at most 64 characters")
	}
	for _, t := range tools {
		if t.Type != "function" || t.Strict == nil || *t.Strict {
			return fmt.Errorf("%s must be a function, and not strict: its schema has optional properties", t.Name)
		}
		r.Tools = append(r.Tools, declare(t.Name, t.Description, t.Parameters))
	}
	if instructions != "" {
		r.Messages = []Message{{Role: "system", Content: instructions}}
	}
	for i, given := range input {
		if given.Type == "reasoning" && (i == len(input)-1 || input[i+1].ID == "") {
			return fmt.Errorf("input[%d] of type reasoning was provided without its required following item", i)
		}
		if err := s.readItem(r, given); err != nil {
			return fmt.Errorf("input[%d]: %w", i, err)
		}
	}
	return nil
}

// readItem makes one message of each run of the assistant's items.
func (s *Server) readItem(r *Request, given item) error {
	kind := cmp.Or(given.Type, "message")
	role := cmp.Or(map[string]string{"reasoning": "assistant", "function_call": "assistant", "function_call_output": "tool"}[kind], given.Role)
	if len(r.Messages) == 0 || role != "assistant" || r.Messages[len(r.Messages)-1].Role != role {
		r.Messages = append(r.Messages, Message{Role: role})
	}
	m := &r.Messages[len(r.Messages)-1]
	if prefix := map[string]string{"reasoning": "rs_", "message": "msg_", "function_call": "fc_"}[kind]; given.ID != "" && !strings.HasPrefix(given.ID, prefix) {
		return fmt.Errorf("expected an ID that begins with %s", prefix)
	}
	if given.ID != "" && kind != "reasoning" && m.Reasoning == "" {
		return errors.New("the item was provided without its required reasoning item")
	}
	switch kind {
	case "reasoning":
		if given.Summary == nil || given.Encrypted != s.sign(r, given.ID) {
			return errors.New("the summary is missing, or the encrypted content could not be verified")
		}
		for _, part := range given.Summary {
			m.Reasoning += part.Text
		}
	case "function_call":
		m.ToolCalls = append(m.ToolCalls, pastCall{given.CallID, "function", Call{given.Name, given.Arguments}})
	case "function_call_output":
		m.ToolCallID, m.Content = given.CallID, given.Output
	case "message":
		for _, part := range given.Content {
			if m.Content += part.Text; part.Type == "input_image" && part.Detail != "" {
				if err := m.addImage(part.ImageURL); err != nil {
					return err
				}
			} else if part.Type != "" && part.Type != map[string]string{"user": "input_text", "assistant": "output_text"}[role] {
				return fmt.Errorf("the role %s cannot have a part of type %s", role, part.Type)
			}
		}
	default:
		return fmt.Errorf("unknown item type %s", kind)
	}
	return nil
}

func streamResponses(s *stream, reply Reply) {
	output := []object{}
	send := func(kind, text string, first, last object) {
		s.event("response.output_item.added", object{"output_index": len(output), "item": first})
		for _, piece := range pieces(text) {
			s.event("response."+kind+".delta", object{"output_index": len(output), "item_id": first["id"], "delta": piece})
		}
		maps.Copy(first, last)
		s.event("response.output_item.done", object{"output_index": len(output), "item": first})
		output = append(output, first)
	}

	s.event("response.created", object{"response": object{"status": "in_progress", "error": nil, "output": output}})
	if reply.Reasoning != "" {
		last := object{"summary": []object{{"type": "summary_text", "text": reply.Reasoning}}}
		if s.request.Settings["include"] != nil {
			last["encrypted_content"] = s.sign(&s.request, s.id("rs", 0))
		}
		send("reasoning_summary_text", reply.Reasoning, object{"type": "reasoning", "id": s.id("rs", 0), "summary": []any{}}, last)
	}
	if reply.Text != "" {
		first := object{"type": "message", "id": s.id("msg", 0), "role": "assistant", "phase": "final_answer", "status": "in_progress", "content": []any{}}
		if len(reply.Calls) > 0 {
			first["phase"] = "commentary"
		}
		send("output_text", reply.Text, first, object{"status": "completed", "content": []object{{"type": "output_text", "text": reply.Text}}})
	}
	for i, call := range reply.Calls {
		first := object{"type": "function_call", "id": s.id("fc", i), "call_id": s.id("call", i), "name": call.Name, "arguments": "", "status": "in_progress"}
		send("function_call_arguments", call.Arguments, first, object{"status": "completed", "arguments": call.Arguments})
	}

	if !s.goesOn(reply) {
		return
	}
	status, response := "completed", object{"output": output, "error": nil, "incomplete_details": nil}
	if reply.Error != "" {
		status, response["error"] = "failed", object{"code": "server_error", "message": reply.Error}
	} else if reason := map[string]string{"length": "max_output_tokens", "content_filter": "content_filter"}[reply.Finish]; reason != "" {
		status, response["incomplete_details"] = "incomplete", object{"reason": reason}
	}
	if response["status"] = status; !reply.NoUsage && reply.Error == "" {
		response["usage"] = object{
			"input_tokens": InputTokens, "output_tokens": OutputTokens,
			"input_tokens_details": object{"cached_tokens": reply.Cached, "cache_write_tokens": reply.CacheWritten},
		}
	}
	s.event("response."+status, object{"response": response})
}
