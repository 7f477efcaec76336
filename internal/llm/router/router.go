// Package router sends each request to the model that the settings name at that moment.
package router

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"joey/internal/config"
	"joey/internal/fault"
	"joey/internal/llm"
	"joey/internal/llm/chat"
	"joey/internal/secret"
	"joey/internal/store"
	"joey/internal/tool"
)

// listTimeout is short because the owner is watching a spinner.
const listTimeout = 20 * time.Second

// Router implements llm.Model.
type Router struct {
	config   *config.File
	redactor *secret.Redactor
	http     *http.Client
}

// New returns a router.
func New(file *config.File, redactor *secret.Redactor) *Router {
	return &Router{config: file, redactor: redactor, http: chat.NewHTTPClient()}
}

var errNoModel = &fault.Error{
	Kind:    fault.Invalid,
	Code:    "llm_not_set",
	Message: "No model is set up yet.",
	Fix:     "Pick a provider and a model in Settings > Model, or try `joey serve --mock`.",
}

// Stream implements llm.Model.
func (r *Router) Stream(ctx context.Context, request llm.Request, onDelta func(llm.Delta)) (*llm.Message, error) {
	return r.stream(ctx, r.config.Get().LLM.Endpoint, request, onDelta)
}

func (r *Router) stream(ctx context.Context, endpoint llm.Endpoint, request llm.Request, onDelta func(llm.Delta)) (*llm.Message, error) {
	client, err := r.client(endpoint)
	if err == nil && client.Endpoint.Model == "" {
		err = errNoModel
	}
	if err == nil {
		err = request.Announce(client.Endpoint.Recipient())
	}
	if err != nil {
		return &llm.Message{Role: llm.Assistant}, err
	}
	return client.Stream(ctx, request, onDelta)
}

// Models lists what an endpoint offers. It need not be the saved one.
func (r *Router) Models(ctx context.Context, endpoint llm.Endpoint) ([]string, error) {
	client, err := r.client(endpoint)
	if err != nil {
		return nil, err
	}
	client.Timeout = listTimeout
	return client.Models(ctx)
}

// Test asks an endpoint for one word, offering tools so that a model without them fails now.
func (r *Router) Test(ctx context.Context, endpoint llm.Endpoint, tools []*tool.Tool) (*llm.Message, error) {
	return r.stream(ctx, endpoint, llm.Request{
		System:   "This is a connection test.",
		Messages: []*llm.Message{{Role: llm.User, Text: "Reply with the one word: ready"}},
		Tools:    tools,
	}, func(llm.Delta) {})
}

// Close drops idle connections.
func (r *Router) Close() { r.http.CloseIdleConnections() }

// client uses the stored key for the endpoint's server, unless the endpoint brings its own.
func (r *Router) client(endpoint llm.Endpoint) (*chat.Client, error) {
	if secret.IsMask(endpoint.APIKey) {
		endpoint.APIKey = ""
	}
	if err := config.NormaliseEndpoint("llm", &endpoint); err != nil {
		return nil, err
	}
	if endpoint.APIKey == "" {
		endpoint.APIKey = r.config.Key(endpoint)
	}
	r.redactor.Learn(endpoint.APIKey)

	provider, speaksChat := llm.FindProvider(endpoint.Provider)
	switch {
	case endpoint.Provider == "":
		return nil, errNoModel
	case !speaksChat:
		return nil, &fault.Error{
			Kind:    fault.Unsupported,
			Code:    "llm_protocol",
			Message: fmt.Sprintf("This version does not speak the protocol of the provider %s.", endpoint.Provider),
			Fix:     "Use the provider custom with an address that speaks Chat Completions. Ollama's is http://localhost:11434/v1.",
		}
	case endpoint.APIKey == "" && endpoint.BaseURL == "":
		return nil, &fault.Error{
			Kind:    fault.Invalid,
			Code:    "llm_key_missing",
			Message: fmt.Sprintf("There is no API key for %s.", provider.Name),
			Fix:     "Paste one in Settings > Model.",
		}
	}
	return &chat.Client{
		HTTP: r.http, Endpoint: endpoint, Provider: provider,
		Timeout: config.Seconds(r.config.Get().LLM.Timeout), NewID: store.NewID, Redact: r.redactor.Redact,
	}, nil
}
