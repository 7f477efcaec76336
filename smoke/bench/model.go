package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
)

const answer = "Hello! All is well here, and I am ready to help."

// call is a tool call for the model to make.
type call struct {
	name      string
	arguments object
}

// model is an instant Chat Completions server. It makes the calls that it was told to, one a
// request, and then answers. It parses nothing meanwhile, so a long request costs it only a copy.
type model struct {
	*httptest.Server

	mu       sync.Mutex
	script   []call
	requests int
	last     bytes.Buffer
	spare    bytes.Buffer
}

func newModel() *model {
	m := &model{}
	m.Server = httptest.NewServer(m)
	return m
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if strings.HasSuffix(r.URL.Path, "/embeddings") {
		serveEmbeddings(w, r)
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.requests++
	m.spare.Reset()
	if _, err := m.spare.ReadFrom(r.Body); err != nil {
		return
	}
	// A request that offers no tools is the program's own, such as for a summary.
	if !bytes.Contains(m.spare.Bytes(), []byte(`"tools":[`)) {
		if bytes.Contains(m.spare.Bytes(), []byte(`"stream":true`)) {
			stream(w, "stop", spokenAnswer...)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprintf(w, `{"choices":[{"index":0,"message":{"role":"assistant","content":%q},"finish_reason":"stop"}],%s}`, answer, usage)
		return
	}
	m.last, m.spare = m.spare, m.last
	if len(m.script) == 0 {
		stream(w, "stop", spokenAnswer...)
		return
	}
	next := m.script[0]
	m.script = m.script[1:]
	stream(w, "tool_calls", fmt.Sprintf(
		`{"role":"assistant","tool_calls":[{"index":0,"id":"call_%d","type":"function","function":{"name":%q,"arguments":%s}}]}`,
		m.requests, next.name, toJSON(toJSON(next.arguments))))
}

const usage = `"usage":{"prompt_tokens":100,"completion_tokens":12,"total_tokens":112}`

// spokenAnswer is the answer as deltas of a word each.
var spokenAnswer = func() (deltas []string) {
	for word := range strings.SplitAfterSeq(answer, " ") {
		deltas = append(deltas, toJSON(object{"content": word}))
	}
	return deltas
}()

func stream(w http.ResponseWriter, reason string, deltas ...string) {
	const chunk = `data: {"id":"c","object":"chat.completion.chunk","model":"mock",%s}` + "\n\n"
	w.Header().Set("Content-Type", "text/event-stream")
	for _, delta := range deltas {
		_, _ = fmt.Fprintf(w, chunk, `"choices":[{"index":0,"delta":`+delta+`}]`)
	}
	_, _ = fmt.Fprintf(w, chunk, `"choices":[{"index":0,"delta":{},"finish_reason":"`+reason+`"}]`)
	_, _ = fmt.Fprintf(w, chunk, `"choices":[],`+usage)
	_, _ = io.WriteString(w, "data: [DONE]\n\n")
}

func (m *model) plan(calls ...call) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.script = calls
}

func (m *model) count() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.requests
}

// request is what a program sent to the model.
type request struct {
	size     int
	Tools    []json.RawMessage
	Messages []json.RawMessage
}

// latest is the last request of a conversation.
func (m *model) latest() (*request, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	r := &request{size: m.last.Len()}
	return r, json.Unmarshal(m.last.Bytes(), r)
}

// mentions counts a text in the last request of a conversation, without the cost of parsing it.
func (m *model) mentions(text string) int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return bytes.Count(m.last.Bytes(), []byte(text))
}
