package router

import (
	"cmp"
	"context"
	"log/slog"
	"strings"
	"time"

	"joey/internal/llm"
	"joey/internal/llm/catalog"
	"joey/internal/llm/client"
	"joey/internal/tool"
)

// listTimeout is short because the owner is watching a spinner.
const listTimeout = 20 * time.Second

// Models lists what an endpoint offers, and keeps what it says about them. It need not be a saved one.
func (r *Router) Models(ctx context.Context, endpoint llm.Endpoint) ([]string, error) {
	target, err := r.typed(endpoint)
	if err != nil {
		return nil, err
	}
	lister := r.client(target)
	lister.Timeout = listTimeout
	listed, err := lister.Models(ctx)
	if err != nil {
		return nil, err
	}
	if err := r.options.Catalog.Learn(server(target.Endpoint), listed); err != nil {
		slog.Warn("could not keep a provider's list of models", "error", err)
	}
	ids := make([]string, len(listed))
	for i, model := range listed {
		ids[i] = model.ID
	}
	return ids, nil
}

// Refresh fetches the catalogue of limits and prices, and returns how many models it has.
func (r *Router) Refresh(ctx context.Context) (int, error) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	return r.options.Catalog.Refresh(ctx, r.http, cmp.Or(r.options.Config.Get().LLM.CatalogURL, catalog.DefaultURL))
}

// RefreshedAt is zero while the catalogue is the built-in one.
func (r *Router) RefreshedAt() time.Time { return r.options.Catalog.RefreshedAt() }

// Ignored names the sampling fields that are not sent to a model.
func Ignored(target llm.Target) []string { return append([]string{}, client.Ignored(target)...) }

// Test asks an endpoint for one word, offering tools so that a model without them fails now.
// For the embedding route it asks for a vector instead.
func (r *Router) Test(ctx context.Context, endpoint llm.Endpoint, route llm.Route, tools []*tool.Tool) (*llm.Message, error) {
	reply := &llm.Message{Role: llm.Assistant}
	target, err := r.typed(endpoint)
	if err == nil && target.Model == "" {
		err = errNoModel
	}
	switch {
	case err != nil:
	case route == llm.Embedding:
		_, err = r.embed(ctx, target, llm.Request{Route: route}, []string{"ready"})
	default:
		reply, err = r.call(ctx, target, llm.Request{
			System: "This is a connection test.", Messages: []*llm.Message{{Role: llm.User, Text: "Reply with the one word: ready"}}, Tools: tools,
		}, func(llm.Delta) {})
		if err == nil {
			r.note(target, llm.Request{}, nil)
		}
	}
	return reply, err
}

func (r *Router) only(ctx context.Context, request llm.Request) (llm.Target, error) {
	if chain, _ := r.chain(ctx, request); len(chain) > 0 && r.options.StandIn == nil {
		return chain[0], nil
	}
	return llm.Target{}, noRoute(request.Route)
}

// Embedder is the endpoint that Embed calls, with its key. It has no model if there is no such route.
func (r *Router) Embedder() llm.Endpoint {
	endpoint := r.options.Config.Get().LLM.Routes[llm.Embedding]
	if endpoint.Model == "" || r.options.StandIn != nil {
		return llm.Endpoint{}
	}
	endpoint.APIKey = r.options.Config.SpareKey(endpoint)
	return endpoint
}

// Embed turns texts into vectors by the embedding route. There is no fallback, since another model's vectors would not compare.
// The request says only who pays.
func (r *Router) Embed(ctx context.Context, request llm.Request, texts []string) ([][]float32, error) {
	request.Route = llm.Embedding
	target, err := r.only(ctx, request)
	if err != nil {
		return nil, err
	}
	return r.embed(ctx, target, request, texts)
}

func (r *Router) embed(ctx context.Context, target llm.Target, request llm.Request, texts []string) ([][]float32, error) {
	request.System = strings.Join(texts, "\n") // The ceiling goes by a request's size.
	done, err := r.admit(ctx, target, request)
	if err != nil {
		return nil, err
	}
	defer done()
	vectors, used, err := r.client(target).Embed(ctx, texts)
	r.charge(ctx, target, request, &used)
	return vectors, err
}

// Transcribe turns a recording into text by the speech route. Providers charge by the minute, so its cost is unknown unless it is free.
func (r *Router) Transcribe(ctx context.Context, request llm.Request, fileName string, audio []byte) (string, error) {
	request.Route = llm.Speech
	target, err := r.only(ctx, request)
	if err != nil {
		return "", err
	}
	done, err := r.admit(ctx, target, request)
	if err != nil {
		return "", err
	}
	defer done()
	text, err := r.client(target).Transcribe(ctx, fileName, audio)
	if used := llm.Estimate(0, len(text)); err == nil {
		if !isFree(target) {
			used.UnpricedCalls = 1
		}
		r.charge(ctx, target, request, &used)
	}
	return text, err
}
