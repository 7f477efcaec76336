package apitest

import (
	"bufio"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
)

// Stream is an open event stream, which is read only when the test asks.
type Stream struct {
	// Session is the conversation of a turn's stream.
	Session string
	// Seen are the events read so far, and LastID the number of the last.
	Seen   []Doc
	LastID string

	t     testing.TB
	body  io.Closer
	lines *bufio.Reader
}

func (c Client) open(pattern string, body any, lastEventID string) *Stream {
	c.T.Helper()
	response := c.send(pattern, body, lastEventID) //nolint:bodyclose // Drop closes it, or else the end of the test.
	if response.StatusCode != http.StatusOK || response.Header.Get("Content-Type") != "text/event-stream" {
		text, _ := io.ReadAll(response.Body)
		c.T.Fatalf("%s: status %d: %s", pattern, response.StatusCode, text)
	}
	return &Stream{t: c.T, body: response.Body, lines: bufio.NewReader(response.Body)}
}

// Events follows everything after an event, or from now on.
func (c Client) Events(lastEventID string) *Stream {
	c.T.Helper()
	return c.open("GET /api/events", nil, lastEventID)
}

// Send returns once a message is acknowledged. An empty session starts a conversation.
func (c Client) Send(session, message string) *Stream {
	c.T.Helper()
	return c.Chat(Object{"message": message, "session_id": session})
}

// Chat is Send, for a whole request.
func (c Client) Chat(request Object) *Stream {
	c.T.Helper()
	return c.Open("POST /api/chat", request)
}

// Open is Chat, for any route that starts a turn.
func (c Client) Open(pattern string, body any) *Stream {
	c.T.Helper()
	s := c.open(pattern, body, "")
	s.Session = s.Next().Is("type", "session").Text("session_id")
	return s
}

func (s *Stream) read() (event Doc, err error) {
	for {
		line, err := s.lines.ReadString('\n')
		if err != nil {
			return event, err
		}
		switch field, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), ": "); {
		case field == "id":
			s.LastID = value
		case field == "data":
			event = Parse(s.t, value)
		case line == "\n" && event.t != nil:
			s.Seen = append(s.Seen, event)
			return event, nil
		}
	}
}

// Next reads one event.
func (s *Stream) Next() Doc {
	s.t.Helper()
	event, err := s.read()
	if err != nil {
		s.t.Fatalf("the stream ended early (%v), after %.300s", err, s.Seen[max(len(s.Seen)-8, 0):])
	}
	return event
}

// Until reads up to the next event of a type.
func (s *Stream) Until(kind string) Doc {
	s.t.Helper()
	for {
		if event := s.Next(); event.Text("type") == kind {
			return event
		}
	}
}

// Ends reads to the end of a turn, and checks that "done" is last and gives this reason.
func (s *Stream) Ends(stopReason string) *Stream {
	s.t.Helper()
	if done := s.Until("done"); done.Text("stop_reason") != stopReason {
		s.t.Fatalf("the turn ended with %s, want %s: %.400s", done.Text("stop_reason"), stopReason, s.Seen[max(len(s.Seen)-8, 0):])
	}
	s.Closes()
	return s
}

// Closes checks that the daemon ends the stream with no further event.
func (s *Stream) Closes() {
	s.t.Helper()
	defer s.Drop()
	if event, err := s.read(); err != io.EOF { //nolint:errorlint // Only a clean end will do.
		s.t.Errorf("the stream did not end cleanly: %s %v", event, err)
	}
}

// Drop closes the connection.
func (s *Stream) Drop() { _ = s.body.Close() }

// All is the list of the events of a type that have been read.
func (s *Stream) All(kind string) Doc {
	list := []any{}
	for _, event := range s.Seen {
		if event.Text("type") == kind {
			list = append(list, event.value)
		}
	}
	return Doc{s.t, list}
}

// Said joins the pieces of "text" or "thinking" that have been read.
func (s *Stream) Said(kind string) Doc {
	return Doc{s.t, strings.Join(s.All(kind).Column("", "text"), "")}
}

// Types lists the types of the events that have been read, a run of one type counting once.
func (s *Stream) Types() (types []string) {
	for _, event := range s.Seen {
		types = append(types, event.Text("type"))
	}
	return slices.Compact(types)
}
