package chattest

import "slices"

// Request is a request that was accepted. Whatever its protocol, it has the shape of Chat Completions:
// the system prompt is the first message, and each tool result is a message.
type Request struct {
	Model      string
	Stream     bool
	Tools      []declaration
	ToolChoice string
	Messages   []Message
	// Settings are the other fields under the protocol's names, with a dot after the name of an object.
	Settings map[string]any
	// MaxOutput is the cap on the reply, or 0.
	MaxOutput int

	Body []byte
	// Prefix is Body up to the end of the last message: what the next request should begin with.
	Prefix []byte
}

// Message is one entry of a request's history.
type Message struct {
	Role       string     `json:"role"`
	Content    string     `json:"content"`
	ToolCalls  []pastCall `json:"tool_calls"`
	ToolCallID string     `json:"tool_call_id"`
	// Reasoning is what the model got back of its own, in whatever form.
	Reasoning string   `json:"reasoning,omitempty"`
	Images    [][]byte `json:"images,omitempty"`
}

type declaration struct {
	Type     string `json:"type"`
	Function struct {
		Name        string         `json:"name"`
		Description string         `json:"description"`
		Parameters  map[string]any `json:"parameters"`
	} `json:"function"`
}

type pastCall struct {
	ID       string `json:"id"`
	Type     string `json:"type"`
	Function Call   `json:"function"`
}

func declare(name, description string, parameters object) declaration {
	d := declaration{Type: "function"}
	d.Function.Name, d.Function.Description, d.Function.Parameters = name, description, parameters
	return d
}

// Tokens counts a token for every four bytes of the tools and the messages, and a thousand for a picture.
func (r Request) Tokens() int {
	size := len(toJSON(r.Tools))
	for _, m := range r.Messages {
		size += 16 + len(m.Content) + len(m.Reasoning) + 4000*len(m.Images)
		for _, call := range m.ToolCalls {
			size += 16 + len(call.Function.Name) + len(call.Function.Arguments)
		}
	}
	return size / 4
}

// ToolNames lists the tools on offer, in order.
func (r Request) ToolNames() (names []string) {
	for _, offered := range r.Tools {
		names = append(names, offered.Function.Name)
	}
	return names
}

// Last is the content of the newest message.
func (r Request) Last() string { return r.Messages[len(r.Messages)-1].Content }

// turn returns the newest user message, and how many replies it has had.
func (r Request) turn() (prompt string, replies int) {
	for _, message := range slices.Backward(r.Messages) {
		switch message.Role {
		case "user":
			return message.Content, replies
		case "assistant":
			replies++
		}
	}
	return "", replies
}
