// Package chattest is a scripted model server for tests, in the protocol of any provider.
//
// It refuses what real servers refuse, and a refusal fails the test. A reply depends
// only on its request, so a script holds across restarts and parallel conversations.
package chattest

import (
	"crypto/tls"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"joey/internal/llm"
)

// What the server takes and gives.
const (
	// Model is the one that is listed. Any other with "scripted" in its name answers too.
	Model = "scripted-1"
	Key   = "marker-7f3a9c1e5b2d8046"
	// WrongKey is the one key whose refusal does not fail the test. The refusal quotes it.
	WrongKey = "marker-0c4e6a8b1d3f5792"
	// Unscripted answers a message that has no script.
	Unscripted = "Nothing to do."
	// InputTokens and OutputTokens are the usage of every reply.
	InputTokens  = 100
	OutputTokens = 7
	// Context is the size that the list of models gives, where it gives one.
	Context = 64_000
	// Cost is what OpenRouter charges for every reply.
	Cost = 0.00125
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
	// Error is reported inside the stream, after the content.
	Error string
	// Status, such as 429 or 500, is the answer instead of a stream, with Error for its words.
	Status int
	// RetryAfter is the hint that goes with a Status.
	RetryAfter time.Duration
	// Finish replaces the finish reason. "length" and "content_filter" are put in each protocol's words.
	Finish  string
	NoUsage bool
	// Cached is how many of the InputTokens were read from a cache, and CacheWritten written to it.
	Cached, CacheWritten int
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
	provider string
	rules
	mu         sync.Mutex
	scripts    map[string][]Reply
	unscripted []Reply
	requests   []Request
	limit      int
	blind      bool
	unknown    []string
	turnedAway []string
}

// EachProtocol has a provider for each of the four protocols.
var EachProtocol = []string{"custom", "anthropic", "openai", "ollama"}

func newServer(t testing.TB, provider string) *Server {
	if rulesOf[provider].protocol == nil {
		t.Fatalf("there is no server for the provider %q", provider)
	}
	return &Server{t: t, provider: provider, rules: rulesOf[provider], scripts: map[string][]Reply{}, unscripted: []Reply{Say(Unscripted)}}
}

// Start is StartAs the provider custom, which speaks Chat Completions.
func Start(t testing.TB, certificate ...tls.Certificate) *Server {
	return StartAs(t, "custom", certificate...)
}

// StartAs serves on loopback until the test ends, as strictly as this provider; with a certificate, over TLS.
func StartAs(t testing.TB, provider string, certificate ...tls.Certificate) *Server {
	s := newServer(t, provider)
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
	s.URL = server.URL + s.protocol.root
	return s
}

// Endpoint is the server as a config names it, with the key.
func (s *Server) Endpoint() llm.Endpoint {
	return llm.Endpoint{Provider: s.provider, BaseURL: s.URL, Model: Model, APIKey: Key}
}

func (s *Server) locked(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
}

// Otherwise scripts every turn that has no script of its own.
func (s *Server) Otherwise(replies ...Reply) { s.locked(func() { s.unscripted = replies }) }

// Limit sets the context in tokens, as Request.Tokens counts them. A longer request, or text to embed, gets the protocol's own error.
func (s *Server) Limit(tokens int) { s.locked(func() { s.limit = tokens }) }

// Blind makes the model refuse pictures.
func (s *Server) Blind() { s.locked(func() { s.blind = true }) }

// Lacks makes the model refuse these settings, which go by their names in Request.Settings.
func (s *Server) Lacks(settings ...string) { s.locked(func() { s.unknown = settings }) }

// TurnedAway returns the words of the refusals that a client cannot foresee, and that so do not fail the test:
// those of Limit, Blind and Lacks, and of thinking that is bound to a history which has since changed.
func (s *Server) TurnedAway() (words []string) {
	s.locked(func() { words = slices.Clone(s.turnedAway) })
	return words
}

// On scripts the turn of any message with this first line: a reply per step, the last one repeating.
func (s *Server) On(firstLine string, replies ...Reply) {
	s.locked(func() { s.scripts[firstLine] = replies })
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

func (s *Server) pick(request Request) Reply {
	prompt, step := request.turn()
	firstLine, _, _ := strings.Cut(prompt, "\n")
	s.mu.Lock()
	s.requests = append(s.requests, request)
	script := s.scripts[firstLine]
	if len(script) == 0 {
		script = s.unscripted
	}
	s.mu.Unlock()
	reply := script[min(step, len(script)-1)]
	if reply.From != nil {
		return reply.From(request)
	}
	return reply
}
