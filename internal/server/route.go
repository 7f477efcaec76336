package server

import (
	"context"
	"net/http"
	"strings"
	"sync"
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

var configureHuma = sync.OnceFunc(func() {
	huma.NewError, huma.DefaultArrayNullable = requestProblem, false
})

// adapter takes the handler that huma builds for an operation.
type adapter struct{ http.Handler }

func (a *adapter) Handle(op *huma.Operation, handler func(huma.Context)) {
	a.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { handler(humachi.NewContext(op, r, w)) })
}

func newAPI(adapter *adapter) huma.API {
	configureHuma()
	settings := huma.DefaultConfig("Joey", "1")
	settings.OpenAPIPath, settings.DocsPath, settings.SchemasPath, settings.CreateHooks = "", "", "", nil
	settings.Components.SecuritySchemes = map[string]*huma.SecurityScheme{"token": {Type: "http", Scheme: "bearer"}}
	settings.Security = []map[string][]string{{"token": {}}}
	return huma.NewAPI(settings, adapter)
}

// mount builds a route when it is first called, since most never are, and all together cost a megabyte
// and a third of the start. Each has an API of its own, so that none is written while a request reads it.
func (s *Server) mount(pattern string, add func(huma.API)) {
	s.operations = append(s.operations, add)
	handler := sync.OnceValue(func() http.Handler {
		built := &adapter{}
		add(newAPI(built))
		return built
	})
	method, path, _ := strings.Cut(pattern, " ")
	s.mux.MethodFunc(method, path, func(w http.ResponseWriter, r *http.Request) { handler().ServeHTTP(w, r) })
}

// amendment changes what huma has made of an operation.
type amendment func(*huma.Operation)

func register[In, Out any](s *Server, pattern, summary string, handle func(context.Context, *In) (*Out, error), amendments ...amendment) {
	s.mount(pattern, func(api huma.API) {
		api.OpenAPI().OnAddOperation = []huma.AddOpFunc{func(_ *huma.OpenAPI, op *huma.Operation) {
			for _, amend := range amendments {
				amend(op)
			}
		}}
		huma.Register(api, operation(pattern, summary), func(ctx context.Context, in *In) (*Out, error) {
			out, err := handle(ctx, in)
			if err != nil {
				return nil, s.problem(err)
			}
			return out, nil
		})
	})
}

// takes replaces an operation's body by one that huma leaves unchecked.
func takes(contentType string, schema *huma.Schema) amendment {
	return func(op *huma.Operation) {
		op.RequestBody = &huma.RequestBody{Content: map[string]*huma.MediaType{contentType: {Schema: schema}}}
	}
}

// route adds an operation that answers with JSON. The pattern is a method and a path.
func route[In, Out any](s *Server, pattern, summary string, handle func(context.Context, *In) (Out, error), amendments ...amendment) {
	register(s, pattern, summary, func(ctx context.Context, in *In) (*withBody[Out], error) {
		out, err := handle(ctx, in)
		return &withBody[Out]{out}, err
	}, amendments...)
}

// command adds an operation that answers with no content.
func command[In any](s *Server, pattern, summary string, handle func(context.Context, *In) error) {
	register(s, pattern, summary, func(ctx context.Context, in *In) (*struct{}, error) {
		return &struct{}{}, handle(ctx, in)
	})
}

// raw adds an operation whose handler writes the response itself.
func raw[In any](s *Server, pattern, summary, contentType string, handle func(context.Context, *In) (http.HandlerFunc, error)) {
	register(s, pattern, summary, func(ctx context.Context, in *In) (*huma.StreamResponse, error) {
		serve, err := handle(ctx, in)
		return &huma.StreamResponse{Body: func(hc huma.Context) {
			r, w := humachi.Unwrap(hc)
			serve(w, r)
		}}, err
	}, gives(contentType))
}

func gives(contentType string) amendment {
	return func(op *huma.Operation) {
		content := &huma.MediaType{}
		if contentType == eventStream {
			content.Schema = &huma.Schema{Ref: "#/components/schemas/Event"}
		}
		op.Responses["200"] = &huma.Response{Description: "OK", Content: map[string]*huma.MediaType{contentType: content}}
	}
}
