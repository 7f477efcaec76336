package server

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humachi"
)

// MaxBody is the size of the largest request body, in bytes.
const MaxBody = 8 << 20

// bodyTime allows for the largest body on poor Wi-Fi.
const bodyTime = time.Minute

type (
	nothing struct{}

	// ByID is exported, as Paged is, because huma fills in only exported embedded fields.
	ByID struct {
		ID string `path:"id"`
	}

	// Paged asks for a part of a list.
	Paged struct {
		Cursor string `query:"cursor" doc:"The next of the last reply"`
		Limit  int    `query:"limit" default:"100" minimum:"1" maximum:"1000"`
	}

	withBody[T any] struct{ Body T }

	idAndBody[T any] struct {
		ByID
		Body T
	}
)

// List is the shape of every list.
type List[T any] struct {
	Items []T    `json:"items"`
	Next  string `json:"next,omitempty" doc:"The cursor for the rest, if there is more"`
}

func operation(pattern, summary string) huma.Operation {
	method, path, _ := strings.Cut(pattern, " ")
	op := huma.Operation{
		Method: method, Path: path, Summary: summary, MaxBodyBytes: MaxBody + 1, BodyReadTimeout: bodyTime,
		OperationID: strings.NewReplacer("/api", "", "/", "-", "{", "", "}", "", ".", "-").Replace(strings.ToLower(method) + path),
	}
	if isPublic(method, path) {
		op.Security = []map[string][]string{{}}
	}
	return op
}

func register[In, Out any](s *Server, op huma.Operation, handle func(context.Context, *In) (*Out, error)) {
	huma.Register(s.api, op, func(ctx context.Context, in *In) (*Out, error) {
		out, err := handle(ctx, in)
		if err != nil {
			return nil, s.problem(err)
		}
		return out, nil
	})
}

// route adds an operation that answers with JSON. The pattern is a method and a path.
func route[In, Out any](s *Server, pattern, summary string, handle func(context.Context, *In) (Out, error)) {
	register(s, operation(pattern, summary), func(ctx context.Context, in *In) (*withBody[Out], error) {
		out, err := handle(ctx, in)
		return &withBody[Out]{out}, err
	})
}

// command adds an operation that answers with no content.
func command[In any](s *Server, pattern, summary string, handle func(context.Context, *In) error) {
	register(s, operation(pattern, summary), func(ctx context.Context, in *In) (*struct{}, error) {
		return &struct{}{}, handle(ctx, in)
	})
}

// raw adds an operation whose handler writes the response itself.
func raw[In any](s *Server, pattern, summary, contentType string, handle func(context.Context, *In) (http.HandlerFunc, error)) {
	op := operation(pattern, summary)
	content := &huma.MediaType{}
	if contentType == eventStream {
		content.Schema = &huma.Schema{Ref: "#/components/schemas/Event"}
	}
	op.Responses = map[string]*huma.Response{"200": {Description: "OK", Content: map[string]*huma.MediaType{contentType: content}}}
	register(s, op, func(ctx context.Context, in *In) (*huma.StreamResponse, error) {
		serve, err := handle(ctx, in)
		return &huma.StreamResponse{Body: func(hc huma.Context) {
			r, w := humachi.Unwrap(hc)
			serve(w, r)
		}}, err
	})
}
