package client_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/uuid"

	"joey/internal/fault/faulttest"
	"joey/internal/llm"
	"joey/internal/llm/chattest"
	"joey/internal/llm/client"
	"joey/internal/secret"
	"joey/internal/tool"
)

const key = "sk-0123456789abcdef"

// serve returns a client of a server that runs handle.
func serve(t *testing.T, handle http.HandlerFunc) *client.Client {
	server := httptest.NewServer(handle)
	t.Cleanup(server.Close)
	return clientOf(t, llm.Endpoint{Provider: llm.Custom, BaseURL: server.URL + "/v1", APIKey: key})
}

// serveAs is serve for another provider.
func serveAs(t *testing.T, provider string, handle http.HandlerFunc) *client.Client {
	c := serve(t, handle)
	c.Target.Provider = provider
	return c
}

// strict returns a strict server, and a client of it.
func strict(t *testing.T, provider string) (*chattest.Server, *client.Client) {
	server := chattest.StartAs(t, provider)
	c := clientOf(t, server.Endpoint())
	c.NewID = uuid.NewString
	return server, c
}

// models gives each client a model of its own: what is learned about one outlasts its server, whose port comes round again.
var models atomic.Int64

func clientOf(t *testing.T, endpoint llm.Endpoint) *client.Client {
	var redactor secret.Redactor
	redactor.Learn(endpoint.APIKey)
	endpoint.Model = fmt.Sprint("scripted-", models.Add(1))
	ids := 0
	c := &client.Client{
		HTTP: client.NewHTTPClient(), Timeout: time.Minute, Redact: redactor.Redact,
		Target: llm.Target{Endpoint: endpoint, Window: 32768},
		NewID:  func() string { ids++; return fmt.Sprintf("joey-%012d", ids) },
	}
	t.Cleanup(c.HTTP.CloseIdleConnections)
	return c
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

var tools = []*tool.Tool{
	tool.New(tool.Spec[struct{}, bool]{Info: tool.Info{Name: "f", Doc: "Does one thing."}}),
	tool.New(tool.Spec[struct{ X string }, bool]{Info: tool.Info{Name: "g", Doc: "Does another."}}),
}

func user(text string) *llm.Message { return &llm.Message{Role: llm.User, Text: text} }

func about(history ...*llm.Message) llm.Request {
	return llm.Request{System: "s", Tools: tools, Messages: history, SessionID: "one"}
}

func ask(t *testing.T, c *client.Client, history ...*llm.Message) (*llm.Message, error) {
	t.Helper()
	return send(t, c, about(history...))
}

// step adds the model's reply to a request's history, with the results of its calls.
func step(t *testing.T, c *client.Client, request *llm.Request) *llm.Message {
	t.Helper()
	reply, err := send(t, c, *request)
	faulttest.OK(t, err)
	request.Messages = append(request.Messages, reply)
	for _, call := range reply.Calls {
		request.Messages = append(request.Messages, call.Answer(reply.Origin, "result of "+call.Name))
	}
	return reply
}

func among(words, word string) bool { return slices.Contains(strings.Fields(words), word) }

func same[Value any](t *testing.T, claim string, got, want Value) {
	t.Helper()
	if difference := cmp.Diff(want, got); difference != "" {
		t.Errorf("%s (-want +got):\n%s", claim, difference)
	}
}

// send also checks that the deltas add up to the message, and that no call comes with an error.
func send(t *testing.T, c *client.Client, request llm.Request) (*llm.Message, error) {
	t.Helper()
	streamed := map[bool]string{}
	message, err := c.Stream(t.Context(), request, func(d llm.Delta) { streamed[d.Reasoning] += d.Text })
	if streamed[false] != message.Text || streamed[true] != message.Reasoning {
		t.Errorf("streamed %v, but returned %+v", streamed, message)
	}
	if err != nil && (len(message.Calls)+len(message.Opaque) > 0 || message.Origin != c.Target.Origin() || strings.Contains(err.Error(), key[:8])) {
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
