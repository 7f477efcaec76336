package chat

import (
	"cmp"
	"encoding/json"
)

// chunk is one event of a stream, or a whole reply, in any provider's dialect.
type chunk struct {
	Choices []struct {
		Delta        *delta     `json:"delta"`
		Message      *delta     `json:"message"`
		FinishReason string     `json:"finish_reason"`
		Usage        *wireUsage `json:"usage"`
	} `json:"choices"`
	Usage  *wireUsage `json:"usage"`
	Object string     `json:"object"`
	Error  any        `json:"error"`
	Groq   struct {
		Usage *wireUsage `json:"usage"`
		Error any        `json:"error"`
	} `json:"x_groq"`
}

func (c *chunk) failed() bool { return c.Error != nil || c.Groq.Error != nil || c.Object == "error" }

type wireUsage struct {
	Prompt     int `json:"prompt_tokens"`
	Completion int `json:"completion_tokens"`
	Total      int `json:"total_tokens"`
}

type delta struct {
	Content          content          `json:"content"`
	Refusal          string           `json:"refusal"`
	Reasoning        string           `json:"reasoning"`
	ReasoningContent string           `json:"reasoning_content"`
	ReasoningDetails []map[string]any `json:"reasoning_details"`
	ToolCalls        []callDelta      `json:"tool_calls"`
}

// thought picks one field, since some servers fill two with the same text.
func (d *delta) thought() string { return cmp.Or(d.ReasoningContent, d.Reasoning, d.Content.thinking) }

type callDelta struct {
	Index    *int   `json:"index"`
	ID       string `json:"id"`
	Function struct {
		Name      string    `json:"name"`
		Arguments arguments `json:"arguments"`
	} `json:"function"`
	ExtraContent json.RawMessage `json:"extra_content"`
}

// content is a string, or a list of typed parts.
type content struct{ text, thinking string }

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, &c.text)
	}
	var parts []struct {
		Text     string  `json:"text"`
		Thinking content `json:"thinking"`
	}
	err := json.Unmarshal(data, &parts)
	for _, part := range parts {
		c.text += part.Text
		c.thinking += part.Thinking.text
	}
	return err
}

// arguments is a piece of JSON text, or a whole object.
type arguments string

func (a *arguments) UnmarshalJSON(data []byte) error {
	if data[0] == '{' {
		*a = arguments(data)
		return nil
	}
	return json.Unmarshal(data, (*string)(a))
}
