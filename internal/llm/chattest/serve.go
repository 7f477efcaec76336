package chattest

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
)

type object = map[string]any

// protocol is the server's side of one protocol.
type protocol struct {
	root, route, streamType string
	// read puts a body in the neutral shape, and refuses what only this protocol refuses.
	read   func(*Server, *Request) error
	stream func(*stream, Reply)
	// failure is the body of an error.
	failure func(status int, words string) object
	// overflow may name {tokens} and {limit}.
	overflow, noVision string
}

// unforeseeable is a refusal that is no fault of the client's.
type unforeseeable struct{ error }

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return // The client died.
	}
	key, _ := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
	if s.protocol == &messages {
		key = r.Header.Get("X-Api-Key")
	}
	route := r.Method + " " + strings.TrimPrefix(r.URL.Path, s.protocol.root)
	refuse := func(status int, reason string) {
		if key != WrongKey {
			s.t.Errorf("the model server (%s) refused %s: %s\n%.4000s", s.provider, route, reason, body)
		}
		s.fail(w, status, reason)
	}
	turnAway := func(err error) {
		if _, excused := errors.AsType[unforeseeable](err); !excused {
			refuse(http.StatusBadRequest, err.Error())
			return
		}
		s.locked(func() { s.turnedAway = append(s.turnedAway, err.Error()) })
		s.fail(w, http.StatusBadRequest, err.Error())
	}
	w.Header().Set("Content-Type", "application/json")
	switch {
	case key != Key && (key != "" || s.protocol != &ollama):
		refuse(http.StatusUnauthorized, "Incorrect API key provided: "+key)
	case !strings.HasPrefix(r.URL.Path, s.protocol.root):
		refuse(http.StatusNotFound, "no such route")
	case s.protocol == &messages && r.Header.Get("Anthropic-Version") != "2023-06-01":
		refuse(http.StatusBadRequest, "anthropic-version: header is required")
	case route != "POST "+s.protocol.route:
		if answer, err := s.answer(route, r.Header, body); err != nil {
			turnAway(err)
		} else {
			_ = json.NewEncoder(w).Encode(answer)
		}
	case r.Header.Get("Content-Type") != "application/json":
		refuse(http.StatusUnsupportedMediaType, "the body must be JSON")
	default:
		if request, err := s.accept(body); err != nil {
			turnAway(err)
		} else {
			s.reply(&stream{Server: s, w: w, r: r, request: request}, s.pick(request))
		}
	}
}

func (s *Server) fail(w http.ResponseWriter, status int, words string) {
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(s.protocol.failure(status, words))
}

func (s *Server) accept(body []byte) (Request, error) {
	r := Request{Body: body}
	if err := s.protocol.read(s, &r); err != nil {
		return r, err
	}
	if err := cmp.Or(r.check(), s.checkSettings(&r)); err != nil {
		return r, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, name := range s.unknown {
		if r.Settings[name] != nil {
			return r, unforeseeable{fmt.Errorf("unsupported parameter: '%s' is not supported with this model", name)}
		}
	}
	if s.blind && slices.ContainsFunc(r.Messages, func(m Message) bool { return len(m.Images) > 0 }) {
		return r, unforeseeable{errors.New(s.protocol.noVision)}
	}
	return r, s.fits(r.Tokens())
}

// fits needs the lock.
func (s *Server) fits(tokens int) error {
	if s.limit == 0 || tokens <= s.limit {
		return nil
	}
	numbers := strings.NewReplacer("{tokens}", fmt.Sprint(tokens), "{limit}", fmt.Sprint(s.limit))
	return unforeseeable{errors.New(numbers.Replace(s.protocol.overflow))}
}

func (s *Server) reply(out *stream, reply Reply) {
	if reply.Status != 0 {
		if reply.RetryAfter > 0 {
			out.w.Header().Set("Retry-After", fmt.Sprint(reply.RetryAfter.Seconds()))
		}
		s.fail(out.w, reply.Status, cmp.Or(reply.Error, http.StatusText(reply.Status)))
		return
	}
	out.w.Header().Set("Content-Type", s.protocol.streamType)
	s.protocol.stream(out, reply)
}

// stream is one reply on its way out.
type stream struct {
	*Server
	w       http.ResponseWriter
	r       *http.Request
	request Request
}

func (s *stream) write(format string, args ...any) {
	_, _ = fmt.Fprintf(s.w, format, args...)
	_ = http.NewResponseController(s.w).Flush()
}

// event sends a server-sent event that is named after its type.
func (s *stream) event(kind string, fields object) {
	fields["type"] = kind
	s.write("event: %s\ndata: %s\n\n", kind, toJSON(fields))
}

// goesOn comes after the content. It holds or breaks the stream, as the script says.
func (s *stream) goesOn(reply Reply) bool {
	if reply.Hold != nil {
		select {
		case <-reply.Hold:
		case <-s.r.Context().Done():
			return false
		}
	}
	if reply.Broken {
		panic(http.ErrAbortHandler)
	}
	return true
}

// id names a call or an item, uniquely within a conversation.
func (s *stream) id(prefix string, i int) string {
	return fmt.Sprintf("%s_%s_%d", prefix, digest(string(s.request.Body)), i)
}

func toJSON(value any) []byte {
	data, _ := json.Marshal(value)
	return data
}

// pieces cuts text as a tokenizer might, with no regard for words or JSON.
func pieces(text string) (all []string) {
	for piece := range slices.Chunk([]rune(text), max(5, len(text)/200)) {
		all = append(all, string(piece))
	}
	return all
}
