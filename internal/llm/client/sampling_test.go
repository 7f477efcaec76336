package client_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"joey/internal/fault/faulttest"
	"joey/internal/llm"
	"joey/internal/llm/chattest"
	"joey/internal/llm/client"
)

var everything = llm.Sampling{
	Temperature: new(1.5), TopP: new(0.9), TopK: new(40), MinP: new(0.1), FrequencyPenalty: new(0.2), PresencePenalty: new(0.0),
	Seed: new(int64(7)), Stop: []string{"", "a", "b", "c", "d", "e", "f"},
}

// settings are the latest request's as name=value, but for those that every request has.
func settings(server *chattest.Server) string {
	var pairs []string
	set := server.Latest().Settings
	for _, name := range slices.Sorted(maps.Keys(set)) {
		if !slices.Contains([]string{"stream_options.include_usage", "store", "include", "prompt_cache_key", "cache_control.type", "truncate", "shift", "options.num_ctx"}, name) {
			pairs = append(pairs, fmt.Sprint(strings.TrimPrefix(name, "options."), "=", set[name]))
		}
	}
	return strings.Join(pairs, " ")
}

func TestEachProvidersRow(t *testing.T) {
	const all = "frequency_penalty=0.2 min_p=0.1 presence_penalty=0 seed=7 stop=[a b c d e f] temperature=1.5 top_k=40 top_p=0.9"
	rows := map[string]struct{ unset, sampled, ignored string }{
		"openai":     {"", "temperature=1.5 top_p=0.9", "top_k min_p frequency_penalty presence_penalty seed stop"},
		"anthropic":  {"max_tokens=8192", "max_tokens=8192 stop_sequences=[a b c d e f] temperature=1 top_k=40", "min_p frequency_penalty presence_penalty seed preserve_thinking"},
		"gemini":     {"", "stop=[a b c d e] temperature=1.5 top_p=0.9", "top_k min_p frequency_penalty presence_penalty seed preserve_thinking"},
		"groq":       {"max_completion_tokens=8192", "max_completion_tokens=8192 seed=7 stop=[a b c d] temperature=1.5 top_p=0.9", "top_k min_p frequency_penalty presence_penalty preserve_thinking"},
		"openrouter": {"", all, "preserve_thinking"},
		"xai":        {"", "frequency_penalty=0.2 seed=7 stop=[a b c d] temperature=1.5 top_p=0.9", "top_k min_p presence_penalty preserve_thinking"},
		"deepseek":   {"", "frequency_penalty=0.2 presence_penalty=0 stop=[a b c d e f] temperature=1.5 top_p=0.9", "top_k min_p seed preserve_thinking"},
		"mistral":    {"", "frequency_penalty=0.2 presence_penalty=0 random_seed=7 stop=[a b c d e f] temperature=1.5 top_p=0.9", "top_k min_p preserve_thinking"},
		"together":   {"", all, "preserve_thinking"},
		"cerebras":   {"max_completion_tokens=8192", "frequency_penalty=0.2 max_completion_tokens=8192 presence_penalty=0 seed=7 stop=[a b c d] temperature=1.5 top_p=0.9", "top_k min_p"},
		"ollama":     {"", all, ""},
		"custom":     {"", all, ""},
	}
	same(t, "providers", len(llm.Providers), len(rows))
	for provider, row := range rows {
		t.Run(provider, func(t *testing.T) {
			server, c := strict(t, provider)
			with := func(sampling llm.Sampling, maxOutput int) string {
				request := about(user("go"))
				request.Sampling, request.MaxOutput = sampling, maxOutput
				step(t, c, &request)
				return settings(server)
			}
			same(t, "with nothing set", with(llm.Sampling{}, 0), row.unset)
			same(t, "with everything set", with(everything, 0), row.sampled)
			same(t, "ignored", strings.Join(client.Ignored(c.Target), " "), row.ignored)
			for _, effort := range []string{"none", "low", "medium", "high", "max"} {
				if with(llm.Sampling{ReasoningEffort: effort}, 0) == row.unset {
					t.Errorf("the effort %s was not sent", effort)
				}
			}
			with(llm.Sampling{}, 300)
			same(t, "the cap", server.Latest().MaxOutput, 300)
			same(t, "a cache key", server.Latest().Settings["prompt_cache_key"] != nil, provider == "openai")
			same(t, "a cache marker", server.Latest().Settings["cache_control.type"] != nil, provider == "anthropic")
		})
	}
}

func TestWhatIsSentFollowsTheModelsFacts(t *testing.T) {
	yes, no := new(true), new(false)
	warm := func(effort string) llm.Sampling { return llm.Sampling{Temperature: new(0.5), ReasoningEffort: effort} }
	for _, row := range []struct {
		provider string
		facts    llm.Facts
		window   int
		sampling llm.Sampling
		want     string
	}{
		{"openai", llm.Facts{Reasons: yes}, 0, warm("max"), "reasoning.effort=xhigh reasoning.summary=auto"},
		{"openai", llm.Facts{Reasons: yes, Samples: yes}, 0, warm("none"), "reasoning.effort=none temperature=0.5"},
		{"openai", llm.Facts{Reasons: no}, 0, warm("high"), "temperature=0.5"},
		{"anthropic", llm.Facts{Samples: no}, 200_000, warm(""), "max_tokens=32000"},
		{"anthropic", llm.Facts{Samples: no, Output: 9000}, 200_000, warm("low"), "max_tokens=9000 output_config.effort=low thinking.display=summarized thinking.type=adaptive"},
		{"anthropic", llm.Facts{Samples: yes}, 16_000, warm("high"), "max_tokens=4000 thinking.budget_tokens=3000 thinking.type=enabled"},
		{"anthropic", llm.Facts{Samples: yes}, 4096, warm("high"), "max_tokens=1024 temperature=0.5"},
		{"anthropic", llm.Facts{Reasons: no}, 0, warm("high"), "max_tokens=4096 temperature=0.5"},
		{"xai", llm.Facts{Reasons: yes}, 0, everything, "seed=7 temperature=1.5 top_p=0.9"},
		{"deepseek", llm.Facts{}, 0, warm("none"), "temperature=0.5 thinking.type=disabled"},
		{"openrouter", llm.Facts{Samples: no}, 0, warm("low"), "reasoning.effort=low"},
		{"groq", llm.Facts{Output: 65_536}, 8000, llm.Sampling{}, "max_completion_tokens=2000"},
		{"ollama", llm.Facts{Reasons: yes}, 4096, warm("none"), "temperature=0.5 think=false"},
		{"ollama", llm.Facts{Reasons: no}, 4096, warm("high"), "temperature=0.5"},
	} {
		server, c := strict(t, row.provider)
		c.Target.Facts, c.Target.Window = row.facts, row.window
		request := about(user("go"))
		request.Sampling = row.sampling
		step(t, c, &request)
		same(t, row.provider, settings(server), row.want)
	}
}

func TestGroqsCapLeavesRoomInItsFreePlan(t *testing.T) {
	server, c := strict(t, "groq")
	c.Target.Window = 8000
	step(t, c, new(about(user(strings.Repeat("word", 7000)))))
	if sent := server.Latest(); sent.MaxOutput < 500 || sent.Tokens()+sent.MaxOutput > 8000 {
		t.Errorf("asked for %d tokens after %d", sent.MaxOutput, sent.Tokens())
	}
}

func TestClaudeThroughOpenRouterIsCachedAndBilled(t *testing.T) {
	server, c := strict(t, "openrouter")
	server.Otherwise(chattest.Reply{Text: "hi", Cached: 50, CacheWritten: 30})
	c.Target.Model = "anthropic/scripted"
	reply := step(t, c, new(about(user("go"))))
	same(t, "markers", strings.Count(string(server.Latest().Body), `"cache_control":{"type":"ephemeral"}`), 2)
	same(t, "usage", reply.Usage, llm.Usage{InputTokens: 100, OutputTokens: 7, CachedTokens: 50, CacheWriteTokens: 30, USD: chattest.Cost, PricedCalls: 1})
}

func TestPreserveThinkingGovernsTheOptionalEchoes(t *testing.T) {
	for provider, want := range map[string]string{"custom": "no yes no", "ollama": "no yes no", "openai": "yes yes no", "anthropic": "yes yes yes"} {
		server, c := strict(t, provider)
		server.Otherwise(busy)
		request := about(user("go"))
		step(t, c, &request)
		var got []string
		for _, request.Sampling.PreserveThinking = range []*bool{nil, new(true), new(false)} {
			_, err := send(t, c, request)
			faulttest.OK(t, err)
			got = append(got, map[string]string{"": "no", busy.Reasoning: "yes"}[server.Latest().Messages[2].Reasoning])
		}
		same(t, provider, strings.Join(got, " "), want)
	}
}
