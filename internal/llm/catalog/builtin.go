package catalog

import "joey/internal/llm"

type traits uint8

const (
	sees traits = 1 << iota
	reasons
	samples
	unpriced
)

// builtIn has its facts from models.dev (MIT licence, copyright 2025 models.dev) as of 2026-07-02.
// Prices are dollars for a million tokens; a cache price of 0 is the input's.
// As after a refresh, a context ends where a longer prompt is refused or costs more.
var builtIn = []struct {
	provider, id                   string
	context, output                int
	in, out, cacheRead, cacheWrite float64
	traits                         traits
}{
	{"openai", "gpt-5.5", 272_000, 128_000, 5, 30, 0.5, 0, sees | reasons},
	{"openai", "gpt-5.4", 272_000, 128_000, 2.5, 15, 0.25, 0, sees | reasons},
	{"openai", "gpt-5.4-mini", 272_000, 128_000, 0.75, 4.5, 0.075, 0, sees | reasons},
	{"openai", "gpt-5.4-nano", 272_000, 128_000, 0.2, 1.25, 0.02, 0, sees | reasons},
	{"openai", "gpt-5-mini", 272_000, 128_000, 0.25, 2, 0.025, 0, sees | reasons},
	{"openai", "gpt-4.1", 1_047_576, 32_768, 2, 8, 0.5, 0, sees | samples},
	{"openai", "gpt-4.1-mini", 1_047_576, 32_768, 0.4, 1.6, 0.1, 0, sees | samples},
	{"openai", "gpt-4o-mini", 128_000, 16_384, 0.15, 0.6, 0.075, 0, sees | samples},
	{"openai", "text-embedding-3-small", 8191, 0, 0.02, 0, 0, 0, 0},

	{"anthropic", "claude-fable-5", 1_000_000, 128_000, 10, 50, 1, 12.5, sees | reasons},
	{"anthropic", "claude-opus-4-8", 1_000_000, 128_000, 5, 25, 0.5, 6.25, sees | reasons},
	{"anthropic", "claude-sonnet-5", 1_000_000, 128_000, 2, 10, 0.2, 2.5, sees | reasons},
	{"anthropic", "claude-sonnet-4-6", 1_000_000, 64_000, 3, 15, 0.3, 3.75, sees | reasons | samples},
	{"anthropic", "claude-haiku-4-5", 200_000, 64_000, 1, 5, 0.1, 1.25, sees | reasons | samples},

	{"gemini", "gemini-3.5-flash", 1_048_576, 65_536, 1.5, 9, 0.15, 0, sees | reasons | samples},
	{"gemini", "gemini-3.1-pro-preview", 200_000, 65_536, 2, 12, 0.2, 0, sees | reasons | samples},
	{"gemini", "gemini-3.1-flash-lite", 1_048_576, 65_536, 0.25, 1.5, 0.025, 0, sees | reasons | samples},
	{"gemini", "gemini-flash-latest", 1_048_576, 65_536, 0.3, 2.5, 0.075, 0, sees | reasons | samples},
	{"gemini", "gemini-embedding-001", 2048, 0, 0.15, 0, 0, 0, 0},

	{"groq", "openai/gpt-oss-120b", 131_072, 65_536, 0.15, 0.6, 0.075, 0, reasons | samples},
	{"groq", "openai/gpt-oss-20b", 131_072, 65_536, 0.075, 0.3, 0.0375, 0, reasons | samples},
	{"groq", "whisper-large-v3-turbo", 0, 0, 0, 0, 0, 0, samples | unpriced},

	{"openrouter", "anthropic/claude-sonnet-5", 1_000_000, 128_000, 2, 10, 0.2, 2.5, sees | reasons},
	{"openrouter", "anthropic/claude-haiku-4.5", 200_000, 64_000, 1, 5, 0.1, 1.25, sees | reasons | samples},
	{"openrouter", "deepseek/deepseek-v4-flash", 1_048_575, 65_536, 0.098, 0.196, 0.02, 0, reasons | samples},
	{"openrouter", "google/gemini-3.5-flash", 1_048_576, 65_536, 1.5, 9, 0.15, 0.083333, sees | reasons | samples},
	{"openrouter", "openai/gpt-5.4-mini", 272_000, 128_000, 0.75, 4.5, 0.075, 0, sees | reasons},
	{"openrouter", "openai/gpt-oss-120b", 131_072, 131_072, 0.03, 0.15, 0, 0, reasons | samples},
	{"openrouter", "openrouter/free", 200_000, 8000, 0, 0, 0, 0, sees | reasons | samples},

	{"xai", "grok-4.3", 200_000, 30_000, 1.25, 2.5, 0.2, 0, sees | reasons | samples},
	{"xai", "grok-4.20-0309-non-reasoning", 200_000, 30_000, 1.25, 2.5, 0.2, 0, sees | samples},

	{"deepseek", "deepseek-v4-flash", 1_000_000, 384_000, 0.14, 0.28, 0.0028, 0, reasons | samples},
	{"deepseek", "deepseek-v4-pro", 1_000_000, 384_000, 0.435, 0.87, 0.003625, 0, reasons | samples},

	{"mistral", "mistral-large-latest", 262_144, 262_144, 0.5, 1.5, 0, 0, sees | samples},
	{"mistral", "mistral-medium-2604", 262_144, 262_144, 1.5, 7.5, 0, 0, sees | reasons | samples},
	{"mistral", "mistral-small-latest", 256_000, 256_000, 0.15, 0.6, 0, 0, sees | reasons | samples},
	{"mistral", "mistral-embed", 8000, 0, 0.1, 0, 0, 0, 0},

	{"together", "MiniMaxAI/MiniMax-M3", 524_288, 250_000, 0.3, 1.2, 0.06, 0, sees | reasons | samples},
	{"together", "moonshotai/Kimi-K2.6", 262_144, 131_000, 1.2, 4.5, 0.2, 0, sees | reasons | samples},
	{"together", "openai/gpt-oss-120b", 131_072, 131_072, 0.15, 0.6, 0, 0, reasons | samples},
	{"together", "zai-org/GLM-5.2", 262_144, 164_000, 1.4, 4.4, 0.26, 0, reasons | samples},

	{"cerebras", "gpt-oss-120b", 131_072, 40_960, 0.35, 0.75, 0, 0, reasons | samples},
}

func builtInTable(provider string) table {
	found := table{}
	for _, m := range builtIn {
		if m.provider != provider {
			continue
		}
		has := func(trait traits) *bool { return new(m.traits&trait != 0) }
		facts := llm.Facts{Context: m.context, Output: m.output, Vision: has(sees), Reasons: has(reasons), Samples: has(samples)}
		if m.traits&unpriced == 0 {
			facts.Price = price(m.in, m.out, m.cacheRead, m.cacheWrite)
		}
		found.add(row{ID: m.id, Facts: facts})
	}
	return found
}

// price takes a cache price of 0 for none: models.dev has 0 where a model gives no discount.
func price(in, out, cacheRead, cacheWrite float64) *llm.Price {
	p := &llm.Price{Input: in, Output: out}
	if cacheRead != 0 {
		p.CacheRead = &cacheRead
	}
	if cacheWrite != 0 {
		p.CacheWrite = &cacheWrite
	}
	return p
}
