// Package chattest is a scripted Chat Completions server for tests.
//
// It refuses what real servers refuse, and a refusal fails the test. A reply depends
// only on its request, so a script holds across restarts and parallel conversations.
package chattest

import (
	"crypto/tls"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// What the server takes and gives.
const (
	Model = "scripted-1"
	Key   = "marker-7f3a9c1e5b2d8046"
	// WrongKey is the one key whose refusal does not fail the test. The refusal quotes it.
	WrongKey = "marker-0c4e6a8b1d3f5792"
	// Unscripted answers a message that has no script.
	Unscripted = "Nothing to do."
	// InputTokens and OutputTokens are the usage of every reply.
	InputTokens  = 100
	OutputTokens = 7
)

// Call is a tool call, with its arguments as the model writes them.
type Call struct {
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

// Reply is one step of a script.
type Reply struct {
	Reasoning, Text string
	Calls           []Call
	// Hold keeps the stream open after its content, until it is closed or the client leaves.
	Hold chan struct{}
	// Broken drops the connection after the content.
	Broken bool
	// Finish replaces the finish reason.
	Finish  string
	NoUsage bool
	// From, if set, makes the reply.
	From func(Request) Reply
}

// Say is a reply in words.
func Say(text string) Reply { return Reply{Text: text} }

// Use is a reply that calls tools, given as a name, its arguments, the next name and so on.
func Use(calls ...string) (reply Reply) {
	for call := range slices.Chunk(calls, 2) {
		reply.Calls = append(reply.Calls, Call{call[0], call[1]})
	}
	return reply
}

// Server is a running server.
type Server struct {
	// URL is the base address, as a config names it.
	URL string

	t        testing.TB
	mu       sync.Mutex
	scripts  map[string][]Reply
	requests []Request
}

// Start serves on loopback until the test ends; with a certificate, over TLS.
func Start(t testing.TB, certificate ...tls.Certificate) *Server {
	s := &Server{t: t, scripts: map[string][]Reply{}}
	server := httptest.NewUnstartedServer(http.HandlerFunc(s.serve))
	if len(certificate) > 0 {
		server.TLS = &tls.Config{Certificates: certificate}
		server.StartTLS()
	} else {
		server.Start()
	}
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	s.URL = server.URL + "/v1"
	return s
}

// On scripts the turn of any message with this first line: a reply per step, the last one repeating.
func (s *Server) On(firstLine string, replies ...Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.scripts[firstLine] = replies
}

// Requests returns the accepted requests, oldest first.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Latest is the newest accepted request.
func (s *Server) Latest() Request {
	requests := s.Requests()
	if len(requests) == 0 {
		s.t.Fatal("the model has had no request")
	}
	return requests[len(requests)-1]
}

type object = map[string]any

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return // The client died.
	}
	key, route := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "), r.Method+" "+r.URL.Path
	refuse := func(status int, reason string) {
		if key != WrongKey {
			s.t.Errorf("the model server refused %s: %s\n%.4000s", route, reason, body)
		}
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(object{"error": object{"message": reason, "type": "invalid_request_error"}})
	}
	w.Header().Set("Content-Type", "application/json")
	switch request, err := parse(body); {
	case r.Header.Get("Authorization") != "Bearer "+Key:
		refuse(http.StatusUnauthorized, "Incorrect API key provided: "+key)
	case route == "GET /v1/models":
		_ = json.NewEncoder(w).Encode(object{"data": []object{{"id": Model}}})
	case route != "POST /v1/chat/completions":
		refuse(http.StatusNotFound, "no such route")
	case r.Header.Get("Content-Type") != "application/json":
		refuse(http.StatusUnsupportedMediaType, "the body must be JSON")
	case err != nil:
		refuse(http.StatusBadRequest, err.Error())
	default:
		stream(w, r, request, s.pick(request))
	}
}

func (s *Server) pick(request Request) Reply {
	prompt, step := request.turn()
	firstLine, _, _ := strings.Cut(prompt, "\n")
	s.mu.Lock()
	s.requests = append(s.requests, request)
	script := s.scripts[firstLine]
	s.mu.Unlock()
	if len(script) == 0 {
		return Say(Unscripted)
	}
	reply := script[min(step, len(script)-1)]
	if reply.From != nil {
		return reply.From(request)
	}
	return reply
}

// pieces cuts text as a tokenizer might, with no regard for words or JSON.
func pieces(text string) (all []string) {
	for piece := range slices.Chunk([]rune(text), max(5, len(text)/200)) {
		all = append(all, string(piece))
	}
	return all
}

func stream(w http.ResponseWriter, r *http.Request, request Request, reply Reply) {
	w.Header().Set("Content-Type", "text/event-stream")
	send := func(chunk object) {
		data, _ := json.Marshal(chunk)
		_, _ = fmt.Fprintf(w, "data: %s\n\n", data)
		_ = http.NewResponseController(w).Flush()
	}
	delta := func(fields object) { send(object{"choices": []object{{"index": 0, "delta": fields}}}) }

	delta(object{"role": "assistant"})
	for _, piece := range pieces(reply.Reasoning) {
		delta(object{"reasoning_content": piece})
	}
	for _, piece := range pieces(reply.Text) {
		delta(object{"content": piece})
	}
	finish := "stop"
	for i, call := range reply.Calls {
		// The IDs come round again in every reply, as those of some real servers do.
		finish = "tool_calls"
		delta(object{"tool_calls": []object{{"index": i, "id": fmt.Sprint("call_", i), "type": "function", "function": Call{Name: call.Name}}}})
		for _, piece := range pieces(call.Arguments) {
			delta(object{"tool_calls": []object{{"index": i, "function": object{"arguments": piece}}}})
		}
	}

	if reply.Hold != nil {
		select {
		case <-reply.Hold:
		case <-r.Context().Done():
			return
		}
	}
	if reply.Broken {
		panic(http.ErrAbortHandler)
	}
	if reply.Finish != "" {
		finish = reply.Finish
	}
	send(object{"choices": []object{{"index": 0, "delta": object{}, "finish_reason": finish}}})
	if !reply.NoUsage && request.StreamOptions != nil && request.StreamOptions.IncludeUsage {
		send(object{"choices": []object{}, "usage": object{
			"prompt_tokens": InputTokens, "completion_tokens": OutputTokens, "total_tokens": InputTokens + OutputTokens,
		}})
	}
	_, _ = io.WriteString(w, "data: [DONE]\n\n")
}
