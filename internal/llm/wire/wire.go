// Package wire is what the protocols share, so that each is only an encoder and a decoder.
//
// A request's messages come after all that stays the same and before all that may change,
// so each request begins with the bytes of the one before.
package wire

import (
	"encoding/json"
	"errors"
	"net/http"

	"joey/internal/llm"
)

// Protocol is one form of request and reply.
type Protocol struct {
	Path, EmbedPath string
	// Lines is set where a stream is a JSON value to a line, and not server-sent events.
	Lines bool
	// Authorise puts the key, which may be empty, in a request's header.
	Authorise  func(header http.Header, key string)
	Encode     func(*Request) *Body
	NewDecoder func(*Request, *Reply) Decoder
	List       func(llm.Quirks, Fetch) ([]llm.Listed, error)
}

// Decoder adds one event, or a reply that came in one piece, to its Reply.
type Decoder func(data []byte) error

// What a Decoder returns, besides an error in the JSON.
var (
	ErrReported  = errors.New("the provider reported an error")
	ErrKeepAlive = errors.New("the event is no progress")
)

// Fetch decodes the answer to a GET, or to a POST if there is a body.
type Fetch func(path string, body, into any) error

// Object is a JSON object.
type Object = map[string]any

// Bearer is the usual Authorise.
func Bearer(header http.Header, key string) {
	if key != "" {
		header.Set("Authorization", "Bearer "+key)
	}
}

// Arguments is a piece of JSON text, or a whole object.
type Arguments string

// UnmarshalJSON takes either.
func (a *Arguments) UnmarshalJSON(data []byte) error {
	if data[0] == '{' {
		*a = Arguments(data)
		return nil
	}
	return json.Unmarshal(data, (*string)(a))
}

// InputDetails is how OpenAI's two protocols break the input tokens down.
type InputDetails struct {
	Cached  int `json:"cached_tokens"`
	Written int `json:"cache_write_tokens"`
}
