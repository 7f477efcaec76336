// Package apitest is the HTTP client of the tests. It knows the API only by its
// names on the wire, as a script does, and ends the test when a call cannot be made.
package apitest

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"
)

// Patience is how long a test waits for anything, however loaded the machine is.
const Patience = time.Minute

// Object is a JSON object to send.
type Object = map[string]any

// Client calls one daemon.
type Client struct {
	T          testing.TB
	URL, Token string
	// Host and Origin replace the headers of those names.
	Host, Origin string
}

// As returns a client with another token.
func (c Client) As(token string) Client {
	c.Token = token
	return c
}

// Response is a whole response. A body that is not JSON is held as a string.
type Response struct {
	Doc
	Status int
	Header http.Header
}

var transport = &http.Transport{DisableKeepAlives: true}

// send takes a method and a path. A body that is a string or a reader goes as it is, and any other as JSON.
func (c Client) send(pattern string, body any, lastEventID string) *http.Response {
	c.T.Helper()
	content, _ := body.(io.Reader)
	if text, ok := body.(string); ok {
		content = strings.NewReader(text)
	} else if content == nil && body != nil {
		content = strings.NewReader(JSON(body))
	}
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	c.T.Cleanup(cancel)
	method, path, _ := strings.Cut(pattern, " ")
	request, err := http.NewRequestWithContext(ctx, method, c.URL+path, content)
	Must(c.T, err)
	request.Host = c.Host
	for name, value := range map[string]string{"Origin": c.Origin, "Last-Event-ID": lastEventID} {
		if value != "" {
			request.Header.Set(name, value)
		}
	}
	if c.Token != "" {
		request.Header.Set("Authorization", "Bearer "+c.Token)
	}
	response, err := transport.RoundTrip(request)
	Must(c.T, err)
	return response
}

// Try makes a call that may be refused.
func (c Client) Try(pattern string, body any) Response {
	c.T.Helper()
	response := c.send(pattern, body, "")
	defer func() { _ = response.Body.Close() }()
	text, err := io.ReadAll(response.Body)
	Must(c.T, err)
	return Response{Doc: Parse(c.T, string(text)), Status: response.StatusCode, Header: response.Header}
}

// Do makes a call that must succeed.
func (c Client) Do(pattern string, body any) Doc {
	c.T.Helper()
	response := c.Try(pattern, body)
	if response.Status >= http.StatusMultipleChoices {
		c.T.Fatalf("%s: status %d: %s", pattern, response.Status, response)
	}
	return response.Doc
}

// Get is Do for a GET.
func (c Client) Get(path string) Doc {
	c.T.Helper()
	return c.Do("GET "+path, nil)
}

// Answer settles a card.
func (c Client) Answer(card Doc, decision string) {
	c.T.Helper()
	c.Do("POST /api/approvals/"+card.Text("id"), Object{"decision": decision}).Is("decision", decision)
}

// Transcript is the newest page of a conversation.
func (c Client) Transcript(session string) Doc {
	c.T.Helper()
	return c.Get("/api/sessions/" + session + "/messages?limit=1000")
}

// Settled waits until a conversation has no turn left, and returns its transcript.
func (c Client) Settled(session string) (transcript Doc) {
	c.T.Helper()
	Eventually(c.T, "the conversation is idle", func() bool {
		transcript = c.Transcript(session)
		return transcript.Text("session.busy") == "false"
	})
	return transcript
}

// Refused checks that a response is an RFC 9457 problem with this status and code.
func (r Response) Refused(status int, code string) Doc {
	r.t.Helper()
	if kind := r.Header.Get("Content-Type"); r.Status != status || kind != "application/problem+json" || r.Text("detail") == "" {
		r.t.Errorf("got status %d as %s, want a problem with status %d: %.500s", r.Status, kind, status, r)
	}
	return r.Is("status", status).Is("title", http.StatusText(status)).Is("code", code)
}

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Eventually waits until the claim holds.
func Eventually(t testing.TB, claim string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(Patience); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("it never held that %s", claim)
		}
	}
}

// Parse reads JSON, or holds any other text as a string.
func Parse(t testing.TB, text string) Doc {
	doc := Doc{t: t, value: text}
	if json.Valid([]byte(text)) {
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.UseNumber()
		doc.value = nil
		Must(t, decoder.Decode(&doc.value))
	}
	return doc
}
