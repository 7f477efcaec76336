package client_test

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"joey/internal/fault/faulttest"
	"joey/internal/llm"
)

func events(all ...string) (stream string) {
	for _, event := range all {
		stream += data(event)
	}
	return stream
}

const (
	messageStop = `{"type":"message_stop"}`
	completed   = `{"type":"response.completed","response":{}}`
)

func blockStart(index, block string) string {
	return `{"type":"content_block_start","index":` + index + `,"content_block":` + block + `}`
}

func itemDone(index, item string) string {
	return `{"type":"response.output_item.done","output_index":` + index + `,"item":` + item + `}`
}

func TestOtherDialects(t *testing.T) {
	const functionCall = `{"type":"function_call","call_id":"a","name":"f","arguments":"{}"}`
	for _, row := range []struct{ claim, provider, contentType, stream, want string }{
		{"a call without pieces", "anthropic", "", events(blockStart("0", `{"type":"tool_use","id":"a","name":"f","input":{"x":1}}`), `{"type":"novel"}`, messageStop), `a:f{"x":1}`},
		{"a message in one piece", "anthropic", "application/json", `{"type":"message","content":[{"type":"text","text":"hi"}],"stop_reason":"end_turn"}`, "hi"},
		{"output only at the end", "openai", "", events(`{"type":"response.completed","response":{"output":[` + functionCall + `]}}`), "a:f{}"},
		{"a response in one piece", "openai", "application/json", `{"status":"completed","output":[{"type":"message","content":[{"type":"refusal","refusal":"No."}]}]}`, "No."},
		{"two summaries", "openai", "", events(itemDone("0", `{"type":"reasoning","summary":[{"text":"a"},{"text":"b"}]}`), itemDone("1", functionCall), completed), "(a\n\nb) a:f{}"},
		{"markup, and no ID or last newline", "ollama", "application/json", `{"message":{"content":"<think>hm</think>","tool_calls":[{"function":{"name":"f","arguments":null}}]},"done":true}`, "(hm) :f"},
	} {
		if message, err := ask(t, serveAs(t, row.provider, answers(200, row.stream, "Content-Type", row.contentType))); err != nil || gist(message) != row.want {
			t.Errorf("%s: got %q and %v, want %q", row.claim, gist(message), err, row.want)
		}
	}
}

func TestOtherFailures(t *testing.T) {
	for _, row := range []struct{ provider, stream, code string }{
		{"anthropic", events(`{"type":"error","error":{"type":"rate_limit_error","message":"Slow"}}`), "llm_rate_limit"},
		{"anthropic", events(`{"type":"content_block_delta","index":3,"delta":{"text":"hi"}}`, messageStop), "llm_stream_broken"},
		{"anthropic", events(`{"type":"message_delta","delta":{"stop_reason":"model_context_window_exceeded"}}`, messageStop), "llm_cut_off"},
		{"openai", events(`{"type":"error","code":"insufficient_quota","message":"Pay"}`), "llm_quota"},
		{"openai", events(`{"type":"response.failed","response":{"instructions":"credits","error":{"code":"context_length_exceeded","message":"Long"}}}`), "llm_overflow"},
		{"openai", events(`{"type":"response.output_item.added","item":{"type":"function_call","name":"f"}}`, completed), "llm_cut_off"},
		{"openai", events(itemDone("0", `{"type":"function_call","name":"f","status":"incomplete"}`), completed), "llm_cut_off"},
		{"openai", hi + end, "llm_stream_broken"},
		{"ollama", `{"error":"error parsing tool call: raw='{'"}`, "llm_bad_call"},
	} {
		_, err := ask(t, serveAs(t, row.provider, answers(200, row.stream)))
		faulttest.Want(t, err, row.code)
	}
}

func TestBlocksGoBackInTheirOrder(t *testing.T) {
	for provider, row := range map[string]struct{ stream, want string }{
		"anthropic": {
			events(blockStart("0", `{"type":"redacted_thinking","data":"d"}`), blockStart("1", `{"type":"text","text":"é"}`),
				blockStart("2", `{"type":"thinking","thinking":"","signature":"s"}`), blockStart("3", `{"type":"text","text":"\n"}`),
				blockStart("4", `{"type":"tool_use","id":"a","name":"f","input":{}}`), messageStop),
			`[{"data":"d","type":"redacted_thinking"},{"text":"é","type":"text"},{"signature":"s","thinking":"","type":"thinking"},{"id":"a","input":{},"name":"f","type":"tool_use"}]`,
		},
		"openai": {
			events(itemDone("0", `{"type":"reasoning","id":"rs_1"}`), itemDone("1", `{"type":"message","id":"msg_1","phase":"commentary","content":[{"text":"a"}]}`),
				itemDone("2", `{"type":"message","id":"msg_2","phase":"final_answer","content":[{"text":"b"}]}`), completed),
			`[{"content":"go","role":"user"},{"content":"a","phase":"commentary","role":"assistant"},{"content":"b","phase":"final_answer","role":"assistant"},`,
		},
	} {
		sent := make(chan []byte, 2)
		c := serveAs(t, provider, func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			sent <- body
			answers(200, row.stream)(w, r)
		})
		request := about(user("go"))
		step(t, c, &request)
		<-sent
		if step(t, c, &request); !strings.Contains(string(<-sent), row.want) {
			t.Errorf("%s did not get %s from %s", provider, row.want, request.Messages[1].Opaque)
		}
	}
}

func TestUsageWithCachesAndCosts(t *testing.T) {
	chunk := func(more string) string {
		return hi + data(`{"usage":{"prompt_tokens":10,"completion_tokens":5,`+more+`}}`) + end
	}
	for _, row := range []struct {
		provider, stream string
		want             llm.Usage
	}{
		{"deepseek", chunk(`"prompt_cache_hit_tokens":4`), llm.Usage{CachedTokens: 4}},
		{"custom", chunk(`"cost":3`), llm.Usage{}},
		{"custom", chunk(`"cost":{"total":3}`), llm.Usage{}},
		{"openrouter", chunk(`"cost":0`), llm.Usage{PricedCalls: 1}},
		{"openrouter", chunk(`"cost":1,"cost_details":{"upstream_inference_cost":1}`), llm.Usage{USD: 1, PricedCalls: 1}},
		{"openrouter", chunk(`"cost":1,"is_byok":true,"cost_details":{"upstream_inference_cost":20}`), llm.Usage{USD: 21, PricedCalls: 1}},
		{"anthropic", events(`{"type":"message_start","message":{"usage":{"input_tokens":1,"cache_read_input_tokens":4,"cache_creation_input_tokens":5,"output_tokens":1}}}`,
			blockStart("0", `{"type":"text","text":"hi"}`), `{"type":"message_delta","usage":{"input_tokens":1,"output_tokens":5}}`, messageStop), llm.Usage{CachedTokens: 4, CacheWriteTokens: 5}},
	} {
		row.want.InputTokens, row.want.OutputTokens = 10, 5
		message, _ := ask(t, serveAs(t, row.provider, answers(200, row.stream)))
		same(t, row.stream, message.Usage, row.want)
	}
}

func TestPingsAreProgressOnlyDuringAThought(t *testing.T) {
	for first, code := range map[string]string{`{"type":"text","text":"hi"}`: "llm_stalled", `{"type":"thinking"}`: "llm_empty"} {
		c := serveAs(t, "anthropic", func(w http.ResponseWriter, r *http.Request) {
			answers(200, events(blockStart("0", first)))(w, r)
			for began := time.Now(); r.Context().Err() == nil && (code == "llm_stalled" || time.Since(began) < 600*time.Millisecond); time.Sleep(5 * time.Millisecond) {
				_, _ = io.WriteString(w, events(`{"type":"ping"}`))
				w.(http.Flusher).Flush()
			}
			_, _ = io.WriteString(w, events(messageStop))
		})
		c.Timeout = 400 * time.Millisecond
		_, err := ask(t, c)
		faulttest.Want(t, err, code)
	}
}
