package client_test

import (
	"io"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"joey/internal/fault/faulttest"
	"joey/internal/llm"
	"joey/internal/llm/client"
)

func TestRefusedSettingIsLeftOutFromThenOn(t *testing.T) {
	for _, row := range []struct{ provider, lacks, want, ignored string }{
		{"custom", "top_k stream_options.include_usage", "max_tokens=5000 reasoning_effort=low temperature=0.5", "top_k"},
		{"custom", "max_tokens", "max_completion_tokens=5000 reasoning_effort=low temperature=0.5 top_k=5", ""},
		{"custom", "max_tokens max_completion_tokens reasoning_effort", "temperature=0.5 top_k=5", "reasoning_effort"},
		{"openai", "temperature reasoning.summary include", "max_output_tokens=5000 reasoning.effort=low", "temperature"},
		{"anthropic", "output_config.effort", "max_tokens=5000 thinking.budget_tokens=1024 thinking.type=enabled", ""},
		{"anthropic", "thinking.type temperature", "max_tokens=5000 top_k=5", "temperature reasoning_effort"},
		{"ollama", "think", "num_predict=5000 temperature=0.5 top_k=5", "reasoning_effort"},
	} {
		server, c := strict(t, row.provider)
		server.Lacks(strings.Fields(row.lacks)...)
		before := client.Ignored(c.Target)
		request := about(user("go"))
		request.MaxOutput, request.Sampling = 5000, llm.Sampling{Temperature: new(0.5), TopK: new(5), ReasoningEffort: "low"}
		step(t, c, &request)
		refusals := len(server.TurnedAway())
		step(t, c, &request)
		same(t, row.lacks, settings(server), row.want)
		same(t, "refusals after the first request", len(server.TurnedAway())-refusals, 0)
		learned := slices.DeleteFunc(client.Ignored(c.Target), func(name string) bool { return slices.Contains(before, name) })
		same(t, "newly ignored", strings.Join(learned, " "), row.ignored)
	}
}

// picky refuses a body for which fussy is true.
func picky(t *testing.T, provider string, status int, refusal string, fussy func(body string) bool) (*client.Client, *atomic.Int64) {
	var attempts atomic.Int64
	return serveAs(t, provider, func(w http.ResponseWriter, r *http.Request) {
		attempts.Add(1)
		if body, _ := io.ReadAll(r.Body); fussy(string(body)) {
			answers(status, refusal)(w, r)
		} else {
			answers(200, hi+end)(w, r)
		}
	}), &attempts
}

func TestRepairsInTheProvidersOwnWords(t *testing.T) {
	for _, row := range []struct{ provider, refused, refusal, ignored string }{
		{"mistral", "random_seed", `{"message":{"detail":[{"type":"extra_forbidden","loc":["body","random_seed"],"msg":"Extra inputs are not permitted"}]}}`, "seed"},
		{"gemini", "top_p", `[{"error":{"message":"Invalid JSON payload received. Unknown name \"top_p\": Cannot find field."}}]`, "top_p"},
		{"xai", "frequency_penalty", `{"error":"Model does not support parameter frequencyPenalty."}`, "frequency_penalty"},
		{"openrouter", "top_k", `{"error":{"message":"Provider returned error","metadata":{"raw":"{\"error\":{\"message\":\"top_k is unsupported\"}}"}}}`, "top_k"},
		{"custom", `"temperature":1.5`, `{"error":{"message":"temperature must be between 0 and 1"}}`, ""},
		{"custom", `"content":"a"}`, `{"error":{"message":"The reasoning_content in the thinking mode must be passed back to the API."}}`, ""},
	} {
		c, attempts := picky(t, row.provider, 400, row.refusal, func(body string) bool { return strings.Contains(body, row.refused) })
		before := client.Ignored(c.Target)
		request := about(user("go"), &llm.Message{Role: llm.Assistant, Text: "a"}, user("on"))
		request.Sampling = everything
		step(t, c, &request)
		step(t, c, &request)
		same(t, row.refusal, attempts.Load(), 3)
		learned := slices.DeleteFunc(client.Ignored(c.Target), func(name string) bool { return slices.Contains(before, name) })
		same(t, row.refusal, strings.Join(learned, " "), row.ignored)
	}
}

func TestRepairThatDoesNotHelpIsForgotten(t *testing.T) {
	c, attempts := picky(t, "custom", 400, `{"error":"Please stop."}`, func(string) bool { return true })
	_, err := send(t, c, llm.Request{Sampling: everything})
	faulttest.Want(t, err, "llm_refused", "Please stop")
	same(t, "attempts", attempts.Load(), 2)
	same(t, "ignored", client.Ignored(c.Target), nil)
}

func TestThinkingBoundToAnotherHistoryIsDroppedOnce(t *testing.T) {
	for _, budgeted := range []bool{false, true} {
		server, c := strict(t, "anthropic")
		server.Otherwise(busy)
		c.Target.Facts.Samples = &budgeted
		request := about(user("go"))
		request.Sampling.ReasoningEffort = "low"
		step(t, c, &request)
		request.Tools = tools[:1]
		for range 3 {
			step(t, c, &request)
		}
		var thoughts []string
		for _, m := range server.Latest().Messages {
			if m.Role == "assistant" {
				thoughts = append(thoughts, m.Reasoning)
			}
		}
		same(t, "thoughts", thoughts, []string{"", busy.Reasoning, busy.Reasoning})
		same(t, "refusals", len(server.TurnedAway()), 1)
	}
}
