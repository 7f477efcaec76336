package client_test

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"joey/internal/fault/faulttest"
)

func TestFailures(t *testing.T) {
	said := func(words string) string { return `{"error":{"message":"` + words + `","code":null}}` }
	after := func(chunk string) http.HandlerFunc { return answers(200, oneCall+chunk+done) }
	later := time.Now().Add(37_900 * time.Second).UTC().Format(http.TimeFormat)
	for _, row := range []struct {
		claim       string
		server      http.HandlerFunc
		code, words string
	}{
		{"an echoed key", answers(401, said("Bad key "+key)), "llm_key", "Bad key [secret hidden by Joey]"},
		{"a key where the text is clipped", answers(401, said(strings.Repeat("x", 290)+key)), "llm_key", ""},
		{"Gemini's array", answers(400, "["+said("API key not valid.")+"]"), "llm_key", "not valid"},
		{"xAI's string", answers(400, `{"code":"x","error":"Incorrect API key provided"}`), "llm_key", "Incorrect"},
		{"Mistral's detail", answers(401, `{"detail":"Unauthorized"}`), "llm_key", "Unauthorized"},
		{"Mistral's object", answers(422, `{"message":{"detail":[{"msg":"Extra inputs"}]}}`), "llm_refused", "Extra inputs"},
		{"a proxy's page", answers(502, "<html>Bad gateway</html>"), "llm_server", "HTTP 502"},
		{"plain text", answers(503, "upstream down\n"), "llm_server", "upstream down"},
		{"a retired model", answers(404, said("No endpoints found")), "llm_not_found", "No endpoints"},
		{"a model named by code alone", answers(400, `{"error":{"message":"Gone.","code":"model_not_found"}}`), "llm_not_found", "Gone"},
		{"no credit", answers(402, ""), "llm_quota", "HTTP 402"},
		{"a quota that never clears", answers(429, `{"error":{"message":"See billing.","type":"insufficient_quota"}}`), "llm_quota", ""},
		{"Gemini's quota for a minute", answers(429, `[{"error":{"message":"You exceeded your current quota","details":[{},{"retryDelay":"37s"}]}}]`), "llm_rate_limit", "37 s"},
		{"Retry-After in seconds", answers(429, "", "Retry-After", "6.8"), "llm_rate_limit", "7 s"},
		{"Retry-After as a date", answers(429, "", "Retry-After", later), "llm_rate_limit", "Wait 37"},
		{"retry-after-ms", answers(429, "", "Retry-After-Ms", "3000"), "llm_rate_limit", "3 s"},
		{"no word on waiting", answers(429, "", "Retry-After", "NaN"), "llm_rate_limit", "a minute"},
		{"Groq's 413, which waiting cannot mend", answers(413, `{"error":{"message":"Too large","code":"rate_limit_exceeded"}}`), "llm_overflow", ""},
		{"Groq's tool check", answers(400, `{"error":{"message":"Failed","code":"tool_use_failed","failed_generation":"credits"}}`), "llm_bad_call", "again"},
		{"OpenAI's overflow", answers(400, `{"error":{"message":"Too many.","code":"context_length_exceeded"}}`), "llm_overflow", ""},
		{"Gemini's overflow", answers(400, said("The input token count (9) exceeds the maximum")), "llm_overflow", ""},
		{"xAI's overflow", answers(400, `{"error":"This model's maximum prompt length is 9"}`), "llm_overflow", ""},
		{"Groq's overflow", answers(400, said("Please reduce the length")), "llm_overflow", ""},
		{"DeepSeek's overflow", answers(400, said("maximum context length is 9")), "llm_overflow", ""},
		{"llama-server's overflow", answers(500, `{"error":{"message":"No room","type":"exceed_context_size_error"}}`), "llm_overflow", ""},
		{"a sign-in page", answers(200, "<html>", "Content-Type", "text/html"), "llm_not_an_api", ""},
		{"an error in a chunk", after(data(said("Overloaded " + key))), "llm_server", "Overloaded"},
		{"a status in a chunk", after(data(`{"error":{"message":"Slow down","code":429}}`)), "llm_rate_limit", "Slow down"},
		{"an error under x_groq", after(data(`{"x_groq":{"error":"over capacity"}}`)), "llm_server", "over capacity"},
		{"an error event", after("event: error\n" + data(`{"message":"Overloaded"}`)), "llm_server", "Overloaded"},
		{"an error after the finish", after(finish("stop") + data(said("Late"))), "llm_server", "Late"},
		{"a garbled chunk", after(data(`{"choices":[`)), "llm_stream_broken", ""},
		{"finish: error", after(finish("error")), "llm_stream_broken", ""},
		{"finish: length", after(finish("length")), "llm_cut_off", ""},
		{"finish: model_length", after(finish("model_length")), "llm_cut_off", ""},
		{"finish: content_filter", after(finish("content_filter")), "llm_filtered", ""},
		{"finish: refusal", after(finish("refusal")), "llm_filtered", ""},
		{"finish: a malformed call", after(finish("function_call_filter: MALFORMED_FUNCTION_CALL")), "llm_bad_call", ""},
		{"nothing", answers(200, end), "llm_empty", ""},
		{"only thought and blanks", answers(200, delta(`"reasoning":"hm","content":"\n"`)+end), "llm_empty", ""},
	} {
		t.Run(row.claim, func(t *testing.T) {
			_, err := ask(t, serve(t, row.server))
			faulttest.Want(t, err, row.code, row.words)
		})
	}
}

func TestRedirectIsNotFollowed(t *testing.T) {
	elsewhere := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("the conversation went to another server") })
	_, err := ask(t, serve(t, answers(307, "", "Location", elsewhere.Target.BaseURL)))
	faulttest.Want(t, err, "llm_not_an_api")
}

func TestServerThatCannotBeUsed(t *testing.T) {
	c := serve(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	_, err := ask(t, c)
	faulttest.Want(t, err, "llm_unreachable", "127.0.0.1")

	untrusted := httptest.NewUnstartedServer(answers(200, hi+end))
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.StartTLS()
	defer untrusted.Close()
	c.Target.BaseURL = untrusted.URL
	_, err = ask(t, c)
	faulttest.Want(t, err, "llm_certificate")
}
