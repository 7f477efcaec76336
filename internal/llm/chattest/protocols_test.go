package chattest

import (
	"cmp"
	"strings"
	"testing"
)

// Each row spoils a request that passes.
func TestEachProtocolRefusesItsOwn(t *testing.T) {
	signed := func(provider, text string) string { return newServer(t, provider).sign(&Request{Model: Model}, text) }
	binding := (&Request{Messages: []Message{{Role: "user", Content: "u"}}}).binding()
	chatCall := func(id, extra, result string) string {
		return `"messages":[{"role":"user","content":"u"},{"role":"assistant","tool_calls":[{"id":"` + id + `","type":"function",` +
			`"function":{"name":"f","arguments":"{}"}` + extra + `},{"role":"tool","tool_call_id":"` + id + `","content":"r"` + result + `}]`
	}
	for provider, row := range map[string]struct {
		good    string
		spoiled [][3]string
	}{
		"anthropic": {
			`"max_tokens":99,"messages":[{"role":"user","content":"u"},{"role":"assistant","content":[` +
				`{"type":"thinking","thinking":"hm","signature":"` + signed("anthropic", "hm") + "." + binding + `"},` +
				`{"type":"tool_use","id":"a","name":"f","input":{}}]},{"role":"user","content":[{"type":"tool_result","tool_use_id":"a","content":"r"}]}]`,
			[][3]string{
				{`"max_tokens":99,`, ``, "required"},
				{`99`, `99,"seed":1`, "unknown field"},
				{`99`, `99,"temperature":1,"top_p":1`, "not together"},
				{`99`, `99,"thinking":{"type":"enabled","budget_tokens":1024}`, "less than max_tokens"},
				{`"hm"`, `"hmm"`, "invalid `signature`"},
				{`"u"`, `"v"`, "bound to a different"},
				{`"u"`, `" "`, "non-whitespace"},
				{`"a"`, `"a.b"`, "malformed"},
				{`"tool_use_id":"a"`, `"tool_use_id":"b"`, "no open call"},
				{`"input":{}`, `"input":"{}"`, "no JSON object"},
				{`{"type":"tool_result"`, `{"type":"text","text":"t"},{"type":"tool_result"`, "cannot stand"},
				{`{"role":"user","content":"u"},`, ``, "must be user"},
			},
		},
		"openai": {
			`"store":false,"input":[{"role":"user","content":"u"},{"type":"reasoning","id":"rs_1","summary":[{"text":"hm"}],"encrypted_content":"` + signed("openai", "rs_1") + `"},` +
				`{"type":"function_call","id":"fc_1","call_id":"a","name":"f","arguments":"{}"},{"type":"function_call_output","call_id":"a","output":"r"}]`,
			[][3]string{
				{`"store":false,`, ``, "store must be false"},
				{`"store"`, `"stop":["a"],"store"`, "unknown field"},
				{`"store"`, `"tools":[{"type":"function","function":{}}],"store"`, "unknown field"},
				{`"rs_1"`, `"rs_2"`, "could not be verified"},
				{`"id":"fc_1",`, ``, "required following item"},
				{`"fc_1"`, `"call_1"`, "begins with fc_"},
				{`"a","output"`, `"b","output"`, "no open call"},
				{`"u"`, `[{"type":"output_text","text":"u"}]`, "cannot have a part"},
			},
		},
		"ollama": {
			`"truncate":false,"shift":false,"options":{"num_ctx":99},"messages":[{"role":"user","content":"u"},` +
				`{"role":"assistant","tool_calls":[{"id":"a","function":{"name":"f","arguments":{}}}]},{"role":"tool","tool_call_id":"a","tool_name":"f","content":"r"}]`,
			[][3]string{
				{`"shift":false,`, ``, "vanish"},
				{`"shift"`, `"temperature":1,"shift"`, "unknown field"},
				{`99`, `9`, "exceeds the context"},
				{`"arguments":{}`, `"arguments":"{}"`, "no JSON object"},
				{`"tool_name":"f",`, ``, "tool_name"},
			},
		},
		"gemini":   {chatCall("a", `,"extra_content":{"google":{"thought_signature":"`+signed("gemini", "f")+`"}}}]`, ""), [][3]string{{`"f"`, `"g"`, "thought_signature"}}},
		"mistral":  {chatCall("123456789", `}]`, ""), [][3]string{{"123456789", "call_1", "nine letters"}, {`"messages"`, `"seed":1,"messages"`, "unknown field"}}},
		"groq":     {chatCall("a", `}]`, `,"name":"g"`), [][3]string{{`,"name":"g"`, ``, "needs its name"}, {`"tool_calls"`, `"reasoning_content":"","tool_calls"`, "unknown field"}}},
		"deepseek": {chatCall("a", `}],"reasoning_content":""`, ""), [][3]string{{`,"reasoning_content":""`, ``, "passed back"}}},
	} {
		for _, spoil := range append(row.spoiled, [3]string{}) {
			body := `{"model":"` + Model + `","stream":true,` + strings.ReplaceAll(row.good, spoil[0], spoil[1]) + `}`
			if _, err := newServer(t, provider).accept([]byte(body)); (err == nil) != (spoil[2] == "") || err != nil && !strings.Contains(err.Error(), spoil[2]) {
				t.Errorf("%s: got %v, want %s, for %s", provider, err, cmp.Or(spoil[2], "no refusal"), body)
			}
		}
	}
}
