package llm

import (
	"unicode/utf8"

	"joey/internal/tool"
)

// Usage counts tokens, and what they cost.
type Usage struct {
	InputTokens      int     `json:"input_tokens" doc:"With the cached ones"`
	OutputTokens     int     `json:"output_tokens" doc:"With the reasoning"`
	CachedTokens     int     `json:"cached_tokens,omitempty" doc:"Input that was read from the provider's cache"`
	CacheWriteTokens int     `json:"cache_write_tokens,omitempty" doc:"Input that was written to it"`
	Estimated        bool    `json:"estimated" doc:"The provider did not report the counts"`
	USD              float64 `json:"usd,omitempty" doc:"The cost of the calls whose price is known"`
	// A usage that was stored without either count has no known cost.
	PricedCalls   int `json:"priced_calls,omitempty"`
	UnpricedCalls int `json:"unpriced_calls,omitempty" doc:"Calls whose price is unknown, and which usd leaves out"`
}

// BytesPerToken is the rule of thumb for text that no tokenizer has seen.
const BytesPerToken = 4

// Estimate guesses the usage of an exchange from its size in bytes.
func Estimate(sent, received int) Usage {
	tokens := func(size int) int { return (size + BytesPerToken - 1) / BytesPerToken }
	return Usage{InputTokens: tokens(sent), OutputTokens: tokens(received), Estimated: true}
}

// Add counts other into u.
func (u *Usage) Add(other Usage) {
	u.InputTokens += other.InputTokens
	u.OutputTokens += other.OutputTokens
	u.CachedTokens += other.CachedTokens
	u.CacheWriteTokens += other.CacheWriteTokens
	u.Estimated = u.Estimated || other.Estimated
	u.USD += other.USD
	u.PricedCalls += other.PricedCalls
	u.UnpricedCalls += other.UnpricedCalls
}

// Tokens guesses the size of a text. Chinese, at three bytes a character, has about a token for each.
func Tokens(text string) int {
	characters := utf8.RuneCountInString(text)
	return (characters+BytesPerToken-1)/BytesPerToken + (len(text)-characters)*3/8
}

// ToolTokens guesses the size of a tool's declaration.
func ToolTokens(t *tool.Tool) int {
	const framing = 80
	return (framing + len(t.Name) + len(t.Doc) + len(t.Schema())) / BytesPerToken
}

// Tokens guesses the size of a request.
func (r Request) Tokens() int {
	size := Tokens(r.System)
	for _, t := range r.Tools {
		size += ToolTokens(t)
	}
	for _, message := range r.Messages {
		size += message.Tokens()
	}
	return size
}
