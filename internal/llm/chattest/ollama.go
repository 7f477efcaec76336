package chattest

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
)

var ollama = protocol{
	route: "/api/chat", streamType: "application/x-ndjson", read: readOllama, stream: streamOllama,
	failure:  func(_ int, words string) object { return object{"error": words} },
	overflow: "request ({tokens} tokens) exceeds the available context size ({limit} tokens), try increasing it",
	noVision: "this model is missing data required for image input",
}

func readOllama(_ *Server, r *Request) error {
	var history []struct {
		Role, Content, Thinking string
		Images                  [][]byte
		ToolName                string `json:"tool_name"`
		ToolCallID              string `json:"tool_call_id"`
		ToolCalls               []struct {
			ID       string
			Function struct {
				Name      string
				Arguments json.RawMessage
			}
		} `json:"tool_calls"`
	}
	if err := r.split("messages", object{"messages": &history, "tools": &r.Tools}); err != nil {
		return err
	}
	if r.Settings["truncate"] != false || r.Settings["shift"] != false || r.Settings["options.num_ctx"] == nil {
		return errors.New("without num_ctx, and with truncate or shift, old messages vanish unannounced")
	}
	for i, given := range history {
		m := Message{Role: given.Role, Content: given.Content, Reasoning: given.Thinking, Images: given.Images, ToolCallID: given.ToolCallID}
		if (m.Role == "tool") != (given.ToolName != "") {
			return fmt.Errorf("message %d: a result, and only a result, has tool_name", i)
		}
		for _, call := range given.ToolCalls {
			m.ToolCalls = append(m.ToolCalls, pastCall{call.ID, "function", Call{call.Function.Name, string(call.Function.Arguments)}})
		}
		r.Messages = append(r.Messages, m)
	}
	if window, _ := r.Settings["options.num_ctx"].(float64); r.Tokens() > int(window) {
		return unforeseeable{errors.New("the input length exceeds the context length")}
	}
	return nil
}

func streamOllama(s *stream, reply Reply) {
	send := func(line object) { s.write("%s\n", toJSON(line)) }
	piece := func(field string, value any) {
		message := object{"role": "assistant", "content": ""}
		message[field] = value
		send(object{"model": s.request.Model, "message": message, "done": false})
	}
	for _, text := range pieces(reply.Reasoning) {
		piece("thinking", text)
	}
	for _, text := range pieces(reply.Text) {
		piece("content", text)
	}
	for i, call := range reply.Calls {
		arguments := json.RawMessage(cmp.Or(call.Arguments, "{}"))
		if !json.Valid(arguments) {
			reply.Error = "error parsing tool call: raw='" + call.Arguments + "'"
			break
		}
		piece("tool_calls", []object{{"id": s.id("call", i), "function": object{"index": i, "name": call.Name, "arguments": arguments}}})
	}

	if !s.goesOn(reply) {
		return
	}
	if reply.Error != "" {
		send(object{"error": reply.Error})
		return
	}
	last := object{"message": object{"role": "assistant", "content": ""}, "done": true, "done_reason": cmp.Or(reply.Finish, "stop")}
	if !reply.NoUsage {
		last["prompt_eval_count"], last["prompt_eval_cached_count"], last["eval_count"] = InputTokens, reply.Cached, OutputTokens
	}
	send(last)
}
