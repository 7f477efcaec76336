package chat

import (
	"cmp"
	"encoding/json"

	"joey/internal/llm"
	"joey/internal/llm/wire"
)

// chunk is one event of a stream, or a whole reply, in any provider's dialect.
type chunk struct {
	Choices []struct {
		Delta        *delta `json:"delta"`
		Message      *delta `json:"message"`
		FinishReason string `json:"finish_reason"`
		Usage        *usage `json:"usage"`
	} `json:"choices"`
	Usage  *usage `json:"usage"`
	Object string `json:"object"`
	Error  any    `json:"error"`
	Groq   struct {
		Usage *usage `json:"usage"`
		Error any    `json:"error"`
	} `json:"x_groq"`
}

func (c *chunk) failed() bool { return c.Error != nil || c.Groq.Error != nil || c.Object == "error" }

type usage struct {
	Prompt     int               `json:"prompt_tokens"`
	Completion int               `json:"completion_tokens"`
	Total      int               `json:"total_tokens"`
	Details    wire.InputDetails `json:"prompt_tokens_details"`
	// DeepSeek, Together and Mistral each have a name for the cached tokens.
	CacheHits int `json:"prompt_cache_hit_tokens"`
	Cached    int `json:"cached_tokens"`
	NumCached int `json:"num_cached_tokens"`
	// Cost is a number only at some servers.
	Cost any `json:"cost"`
	// With the owner's own key at OpenRouter, the cost is only its fee.
	OwnKey      bool `json:"is_byok"`
	CostDetails struct {
		Upstream float64 `json:"upstream_inference_cost"`
	} `json:"cost_details"`
}

func (u *usage) counts(withCost bool) llm.Usage {
	counts := llm.Usage{
		// xAI leaves reasoning out of completion_tokens.
		InputTokens: u.Prompt, OutputTokens: max(u.Completion, u.Total-u.Prompt),
		CachedTokens: cmp.Or(u.Details.Cached, u.CacheHits, u.Cached, u.NumCached), CacheWriteTokens: u.Details.Written,
	}
	if cost, isNumber := u.Cost.(float64); withCost && isNumber && cost >= 0 {
		counts.USD, counts.PricedCalls = cost, 1
		if u.OwnKey {
			counts.USD += u.CostDetails.Upstream
		}
	}
	return counts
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
		Name      string         `json:"name"`
		Arguments wire.Arguments `json:"arguments"`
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
