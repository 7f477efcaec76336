package client_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"joey/internal/llm"
	"joey/internal/llm/client"
	"joey/internal/secret"
)

const key = "sk-0123456789abcdef"

// serve returns a client of a server that runs handle.
func serve(t *testing.T, handle http.HandlerFunc) *client.Client {
	server := httptest.NewServer(handle)
	t.Cleanup(server.Close)
	var redactor secret.Redactor
	redactor.Learn(key)
	ids := 0
	return &client.Client{
		HTTP: client.NewHTTPClient(), Timeout: time.Minute, Redact: redactor.Redact,
		Target: llm.Target{Endpoint: llm.Endpoint{Provider: llm.Custom, BaseURL: server.URL + "/v1", Model: t.Name(), APIKey: key}},
		NewID:  func() string { ids++; return fmt.Sprintf("joey-%012d", ids) },
	}
}

// answers sends a body as it is, with pairs of a header's name and value.
func answers(status int, body string, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		for i := 0; i < len(headers); i += 2 {
			w.Header().Set(headers[i], headers[i+1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func data(chunk string) string { return "data: " + chunk + "\n\n" }

func delta(fields string) string { return data(`{"choices":[{"delta":{` + fields + `}}]}`) }

func calls(pieces string) string { return delta(`"tool_calls":[` + pieces + `]`) }

func finish(reason string) string {
	return data(`{"choices":[{"delta":{},"finish_reason":"` + reason + `"}]}`)
}

var (
	done    = data("[DONE]")
	end     = finish("stop") + done
	hi      = delta(`"content":"hi"`)
	oneCall = calls(`{"index":0,"id":"a","function":{"name":"f","arguments":"{}"}}`)
)

// ask also checks that the deltas add up to the message, and that no call comes with an error.
func ask(t *testing.T, c *client.Client, history ...*llm.Message) (*llm.Message, error) {
	t.Helper()
	streamed := map[bool]string{}
	message, err := c.Stream(t.Context(), llm.Request{System: "s", Messages: history}, func(d llm.Delta) { streamed[d.Reasoning] += d.Text })
	if streamed[false] != message.Text || streamed[true] != message.Reasoning {
		t.Errorf("streamed %v, but returned %+v", streamed, message)
	}
	if err != nil && (len(message.Calls) > 0 || strings.Contains(err.Error(), key[:8])) {
		t.Errorf("%v came with the key, or with the calls %v", err, message.Calls)
	}
	return message, err
}

// gist is a message as (reasoning)text id:name{arguments}.
func gist(m *llm.Message) string {
	text := m.Text
	if m.Reasoning != "" {
		text = "(" + m.Reasoning + ")" + text
	}
	for _, call := range m.Calls {
		text += " " + call.OriginID + ":" + call.Name + call.Arguments
	}
	return strings.TrimSpace(text)
}
