package client_test

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"

	"joey/internal/fault/faulttest"
	"joey/internal/llm"
)

// exchange sends a request as the provider's preset does, and returns the reply and the body sent.
func exchange(t *testing.T, provider string, request llm.Request, stream string) (*llm.Message, string) {
	sent := make(chan string, 1)
	c := serve(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if !json.Valid(body) || r.URL.Path != "/v1/chat/completions" || r.Header.Get("Authorization") != "Bearer "+key {
			t.Errorf("bad request to %s: %s", r.URL, body)
		}
		sent <- string(body)
		answers(200, stream)(w, r)
	})
	c.Target.Provider, c.Target.Model = provider, "m"
	message, err := c.Stream(t.Context(), request, func(llm.Delta) {})
	faulttest.OK(t, err)
	return message, <-sent
}

func TestWhatEachProviderGetsBack(t *testing.T) {
	const (
		signature = `"extra_content":{"google":{"thought_signature":"sig"}}`
		details   = `"reasoning_details":[{"index":0,"signature":"s","text":"ab","type":"reasoning.text"}]`
	)
	stream := delta(`"reasoning":"hm","reasoning_details":[{"type":"reasoning.text","index":0,"text":"a"}]`) +
		delta(`"reasoning_details":[{"type":"reasoning.text","index":0,"text":"b","signature":""}]`) +
		delta(`"reasoning_details":[{"type":"reasoning.text","index":0,"signature":"s"}]`) +
		calls(`{"id":"call_theirs","function":{"name":"f","arguments":"{}"},`+signature+`}`) + end
	for _, row := range []struct{ from, to, has, lacks string }{
		{"gemini", "gemini", signature + ` "tool_call_id":"call_theirs"`, "skip_"},
		{"openrouter", "openrouter", details + ` "include_usage":true`, `reasoning_content "content":""`},
		{"deepseek", "deepseek", `"reasoning_content":"hm"`, "tool_choice"},
		{"openrouter", "deepseek", `"reasoning_content":""`, "reasoning_details extra_content"},
		{"deepseek", "gemini", "skip_thought_signature_validator", `"sig" reasoning`},
		{"deepseek", "groq", `"tool_call_id":"VW6FV4CBG","name":"f"`, "reasoning"},
		{"gemini", "mistral", `"id":"VW6FV4CBG" "tool_call_id":"VW6FV4CBG"`, "stream_options extra_content call_theirs"},
	} {
		reply, _ := exchange(t, row.from, llm.Request{}, stream)
		history := []*llm.Message{{Role: llm.User, Text: "go"}, reply, reply.Calls[0].Answer(reply.Origin, "ok")}
		exchange(t, row.from, llm.Request{Messages: history}, hi+end) // What this caches must not reach another provider.
		_, body := exchange(t, row.to, llm.Request{Messages: history, NoCalls: true}, hi+end)
		for parts, want := range map[string]bool{row.has: true, row.lacks: false} {
			for part := range strings.FieldsSeq(parts) {
				if strings.Contains(body, part) != want {
					t.Errorf("%s to %s is wrong about %s: %s", row.from, row.to, part, body)
				}
			}
		}
	}
}
