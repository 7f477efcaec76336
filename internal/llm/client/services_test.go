package client_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"joey/internal/fault/faulttest"
	"joey/internal/llm"
	"joey/internal/llm/chattest"
	"joey/internal/llm/client"
)

func TestModelsWithTheirFacts(t *testing.T) {
	yes, no := new(true), new(false)
	one := func(facts llm.Facts) []llm.Listed { return []llm.Listed{{ID: "a", Facts: facts}} }
	for _, row := range []struct {
		provider, list string
		want           []llm.Listed
	}{
		{"gemini", `{"data":[{"id":"b"},{"id":"models/a"},{"id":"b"},{}]}`, []llm.Listed{{ID: "a"}, {ID: "b"}}},
		{"groq", `{"data":[{"id":"a","context_window":9,"max_completion_tokens":3}]}`, one(llm.Facts{Context: 9, Output: 3})},
		{"mistral", `{"data":[{"id":"a","max_context_length":9,"capabilities":{"vision":false}}]}`, one(llm.Facts{Context: 9, Vision: no})},
		{"together", `[{"id":"a","context_length":9,"pricing":{"input":0.2,"output":0.6}}]`, one(llm.Facts{Context: 9, Price: &llm.Price{Input: 0.2, Output: 0.6}})},
		{"together", `[{"id":"a","pricing":{"hourly":3,"input":0,"output":0}}]`, one(llm.Facts{})},
		{
			"openrouter", `{"data":[{"id":"a","context_length":9,"top_provider":{"max_completion_tokens":3},"architecture":{"input_modalities":["text","image"]},
			"supported_parameters":["reasoning"],"pricing":{"prompt":"0.000003","completion":"0.000015","input_cache_read":"0.0000003"}}]}`,
			one(llm.Facts{Context: 9, Output: 3, Vision: yes, Reasons: yes, Samples: no, Price: &llm.Price{Input: 3, Output: 15, CacheRead: new(0.3)}}),
		},
		{"openrouter", `{"data":[{"id":"a","pricing":{"prompt":"-1","completion":"-1"}}]}`, one(llm.Facts{})},
		{"openrouter", `{"data":[{"id":"a","pricing":{"prompt":"0","completion":"0"}}]}`, one(llm.Facts{Price: &llm.Price{}})},
		{"custom", `{"models":[{"name":"a","capabilities":["multimodal"]}],"data":[{"id":"a","meta":{"n_ctx":9,"n_ctx_train":99}}]}`, one(llm.Facts{Context: 9, Vision: yes})},
		{"custom", `{"data":[{"capabilities":["odd"],"id":"a","max_model_len":9,"pricing":{"prompt":1,"completion":1}}]}`, one(llm.Facts{Context: 9})},
		{
			"anthropic", `{"data":[{"id":"a","max_input_tokens":9,"max_tokens":3,"capabilities":{"image_input":{"supported":true},
			"thinking":{"supported":true,"types":{"enabled":{"supported":false}}}}}]}`, one(llm.Facts{Context: 9, Output: 3, Vision: yes, Reasons: yes, Samples: no}),
		},
	} {
		listed, err := serveAs(t, row.provider, answers(200, row.list)).Models(t.Context())
		faulttest.OK(t, err)
		same(t, row.list, listed, row.want)
	}

	_, c := strict(t, "ollama")
	listed, _ := c.Models(t.Context())
	same(t, "Ollama", listed, []llm.Listed{{ID: chattest.Model, Facts: llm.Facts{Context: chattest.Context, Vision: yes, Reasons: yes}}})
	listed, _ = serveAs(t, "anthropic", func(w http.ResponseWriter, r *http.Request) {
		after := r.FormValue("after_id")
		answers(200, fmt.Sprintf(`{"data":[{"id":"%sa"}],"last_id":"a","has_more":%t}`, after, after == ""))(w, r)
	}).Models(t.Context())
	same(t, "pages", listed, []llm.Listed{{ID: "a"}, {ID: "aa"}})
	for _, page := range []string{"<html>", `"text"`} {
		_, err := serve(t, answers(200, page)).Models(t.Context())
		faulttest.Want(t, err, "llm_not_an_api")
	}
}

func TestAddressesAsPeopleTypeThem(t *testing.T) {
	for provider, endings := range map[string][]string{
		"ollama": {"", "/v1", "/api", "/api/chat"}, "anthropic": {"", "/v1", "/v1/messages"}, "openai": {"/v1", "/v1/responses"},
	} {
		server, c := strict(t, provider)
		for _, ending := range endings {
			c.Target.BaseURL = strings.TrimSuffix(server.URL, "/v1") + ending
			step(t, c, new(about(user("go"))))
			if listed, err := c.Models(t.Context()); len(listed) != 1 {
				t.Errorf("%s lists %v, with %v", c.Target.BaseURL, listed, err)
			}
		}
	}
	same(t, "a host that is named like an ending", llm.Endpoint{Provider: "ollama", BaseURL: "http://api"}.Address(), "http://api")
}

func TestWrongKey(t *testing.T) {
	onEachProtocol(t, func(t *testing.T, _ *chattest.Server, c *client.Client) {
		c.Target.APIKey = chattest.WrongKey
		_, err := ask(t, c, user("go"))
		faulttest.Want(t, err, "llm_key")
	})
}

func TestEmbeddingsAndSpeech(t *testing.T) {
	texts, want := []string{"", strings.Repeat("long", 10_000)}, [][]float32{chattest.Vector(" "), {40_000, 'l', 1}}
	for i := range 300 {
		texts, want = append(texts, fmt.Sprint(i)), append(want, chattest.Vector(fmt.Sprint(i)))
	}
	for _, provider := range llm.Providers {
		_, c := strict(t, provider.ID)
		if vectors, usage, err := c.Embed(t.Context(), texts); among("anthropic groq xai deepseek cerebras", provider.ID) {
			faulttest.Want(t, err, "llm_unsupported", "embeddings")
		} else {
			same(t, provider.ID, vectors, want)
			same(t, provider.ID, usage, llm.Usage{InputTokens: len(texts)})
		}
		if words, err := c.Transcribe(t.Context(), "voice/Note.OGA", []byte("Call the plumber")); among("openai groq mistral together custom", provider.ID) {
			same(t, provider.ID, words, "Call the plumber")
		} else {
			faulttest.Want(t, err, "llm_unsupported", "speech")
		}
	}

	for second, code := range map[string]string{
		``: "llm_bad_vectors", `,{"embedding":[1,2]}`: "llm_bad_vectors", `,{"embedding":null}`: "llm_bad_vectors",
		`,{"embedding":[NaN]}`: "llm_not_an_api", `,{"embedding":[1e99]}`: "llm_not_an_api", `,{"embedding":"AACAPw=="}`: "llm_not_an_api",
	} {
		_, _, err := serve(t, answers(200, `{"data":[{"embedding":[1]}`+second+`]}`)).Embed(t.Context(), []string{"a", "b"})
		faulttest.Want(t, err, code)
	}
	_, err := serve(t, nil).Transcribe(t.Context(), "a.wav", make([]byte, 26<<20))
	faulttest.Want(t, err, "llm_audio_too_large")
}
