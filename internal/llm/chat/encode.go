package chat

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strings"

	"joey/internal/llm"
	"joey/internal/tool"
)

type wireMessage struct {
	Role             llm.Role        `json:"role"`
	Content          string          `json:"content,omitempty"`
	ReasoningContent *string         `json:"reasoning_content,omitempty"`
	ReasoningDetails json.RawMessage `json:"reasoning_details,omitempty"`
	ToolCalls        []wireCall      `json:"tool_calls,omitempty"`
	ToolCallID       string          `json:"tool_call_id,omitempty"`
	Name             string          `json:"name,omitempty"`
}

type wireCall struct {
	ID           string          `json:"id"`
	Type         string          `json:"type"`
	Function     wireFunction    `json:"function"`
	ExtraContent json.RawMessage `json:"extra_content,omitempty"`
}

type wireFunction struct {
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

type wireTool struct {
	Type     string `json:"type"`
	Function struct {
		Name        string          `json:"name"`
		Description string          `json:"description"`
		Parameters  json.RawMessage `json:"parameters"`
	} `json:"function"`
}

// unsigned is Gemini's stand-in for the signature of a call that another model made.
var unsigned = json.RawMessage(`{"google":{"thought_signature":"skip_thought_signature_validator"}}`)

// encode puts the messages last, so that each request starts with the bytes of the one before.
func (c *Client) encode(request llm.Request) []byte {
	head := struct {
		Model         string          `json:"model"`
		Stream        bool            `json:"stream"`
		StreamOptions json.RawMessage `json:"stream_options,omitempty"`
		Tools         []wireTool      `json:"tools,omitempty"`
		Messages      []wireMessage   `json:"messages"`
	}{Model: c.Endpoint.Model, Stream: true, Messages: []wireMessage{{Role: "system", Content: request.System}}}
	if !c.Provider.NoStreamOptions {
		head.StreamOptions = json.RawMessage(`{"include_usage":true}`)
	}
	for _, t := range request.Tools {
		declared := wireTool{Type: "function"}
		declared.Function.Name, declared.Function.Description, declared.Function.Parameters = t.Name, t.Doc, t.Schema()
		head.Tools = append(head.Tools, declared)
	}

	parts := make([][]byte, 0, len(request.Messages)+1)
	parts = append(parts, bytes.TrimSuffix(tool.JSON(head), []byte("]}")))
	origin := c.origin()
	for _, message := range request.Messages {
		parts = append(parts, message.Encoded(origin, c.encodeMessage))
	}
	end := "]}"
	if request.NoCalls && len(request.Tools) > 0 {
		end = `],"tool_choice":"none"}`
	}
	return bytes.Join(append(parts, []byte(end)), nil)
}

// encodeMessage returns a message with the comma that goes before it.
func (c *Client) encodeMessage(m *llm.Message) []byte {
	own := m.Origin == c.origin()
	wire := wireMessage{Role: m.Role, Content: m.Content()}
	for _, call := range m.Calls {
		encoded := wireCall{ID: wireID(call, own), Type: "function", Function: wireFunction{wireName(call), "{}"}}
		// Servers parse past arguments, and one broken call must not end the conversation.
		if arguments := strings.TrimSpace(call.Arguments); strings.HasPrefix(arguments, "{") && json.Valid([]byte(arguments)) {
			encoded.Function.Arguments = arguments
		}
		if own {
			encoded.ExtraContent = call.Opaque
		} else if c.Provider.SignedCalls {
			encoded.ExtraContent = unsigned
		}
		wire.ToolCalls = append(wire.ToolCalls, encoded)
	}
	if m.Answers != nil {
		wire.ToolCallID = wireID(*m.Answers, own)
		if c.Provider.NamedResults {
			wire.Name = wireName(*m.Answers)
		}
	}
	if m.Role == llm.Assistant && c.Provider.EchoReasoning {
		wire.ReasoningContent = new("")
		if own {
			wire.ReasoningContent = &m.Reasoning
		}
	}
	if own {
		wire.ReasoningDetails = m.Opaque
	}
	return append([]byte{','}, tool.JSON(wire)...)
}

// wireID gives the origin its own ID back, and anyone else nine alphanumerics, which all accept.
func wireID(call llm.Call, own bool) string {
	portable := call.ID[max(len(call.ID)-9, 0):]
	if own {
		return cmp.Or(call.OriginID, portable)
	}
	return portable
}

func wireName(call llm.Call) string {
	if tool.IsPortableName(call.Name) {
		return call.Name
	}
	return "unknown_tool"
}
