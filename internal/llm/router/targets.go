package router

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"joey/internal/config"
	"joey/internal/fault"
	"joey/internal/llm"
	"joey/internal/secret"
)

const (
	usualWindow = 32768
	// mostWindow is where providers start to charge more for each token.
	mostWindow  = 200_000
	leastWindow = 2048
)

var standIn = llm.Endpoint{Provider: "mock", Model: "scripted"}

var errNoModel = &fault.Error{
	Kind:    fault.Invalid,
	Code:    "llm_not_set",
	Message: "No model is set up yet.",
	Fix:     "Pick a provider and a model in Settings > Model, or try `joey serve --mock`.",
}

// Target says what Joey knows about a model: the owner's word first, then its provider's, then the catalogue's.
// It has the stored key for the endpoint's server, unless the endpoint brings its own.
func (r *Router) Target(endpoint llm.Endpoint) llm.Target {
	settings := r.options.Config.Get().LLM
	own, isMain := settings.Models[endpoint.Origin()].Facts, endpoint == settings.Endpoint || endpoint == standIn
	listed := r.options.Catalog.Facts(server(endpoint), endpoint.Model).Over(r.options.Catalog.Facts(endpoint.Provider, endpoint.Model))
	target := llm.Target{Endpoint: endpoint, Facts: own.Over(listed)}
	if isMain {
		own.Context, target.APIKey = cmp.Or(settings.ContextWindow, own.Context), r.options.Config.Key(endpoint)
	}
	target.APIKey = cmp.Or(target.APIKey, r.options.Config.SpareKey(endpoint))
	// Ollama also relays to models that it hosts and sells.
	if endpoint == standIn || endpoint.Provider == "ollama" && !strings.HasSuffix(endpoint.Model, "cloud") && endpoint.Recipient() != "ollama.com" {
		target.Facts.Price = cmp.Or(target.Facts.Price, &llm.Price{})
	}
	preset, _ := llm.FindProvider(endpoint.Provider)
	target.Window = cmp.Or(own.Context, min(cmp.Or(target.Facts.Context, usualWindow), cmp.Or(preset.Window, mostWindow)))
	seen := r.recordOf(target)
	if time.Now().Before(seen.windowUntil) {
		target.Window = min(target.Window, seen.window)
	}
	if seen.blind {
		target.Facts.Vision = new(false)
	}
	return target
}

// server is the name under which the catalogue keeps what an endpoint has listed. Two custom servers may have one model's name.
func server(endpoint llm.Endpoint) string {
	if endpoint.BaseURL == "" {
		return endpoint.Provider
	}
	return endpoint.Provider + "@" + endpoint.Recipient()
}

// typed is Target for an endpoint that has not been saved, and so not cleaned.
func (r *Router) typed(endpoint llm.Endpoint) (llm.Target, error) {
	if secret.IsMask(endpoint.APIKey) {
		endpoint.APIKey = ""
	}
	if err := config.NormaliseEndpoint("llm", &endpoint); err != nil {
		return llm.Target{}, err
	}
	r.options.Redactor.Learn(endpoint.APIKey)
	target := r.Target(endpoint)
	return target, reachable(target)
}

// reachable says what keeps a provider from being called at all.
func reachable(target llm.Target) error {
	provider, known := llm.FindProvider(target.Provider)
	switch {
	case target.Endpoint == standIn:
	case !known:
		return errNoModel
	case target.APIKey == "" && target.BaseURL == "" && !provider.Keyless:
		return &fault.Error{
			Kind:    fault.Invalid,
			Code:    "llm_key_missing",
			Message: fmt.Sprintf("There is no API key for %s.", provider.Name),
			Fix:     "Paste one in Settings > Model.",
		}
	}
	return nil
}

// chain lists the models for a request, in order, and says why if the budget has changed it.
func (r *Router) chain(ctx context.Context, request llm.Request) (targets []llm.Target, thrift string) {
	settings := r.options.Config.Get().LLM
	if r.options.StandIn != nil {
		return []llm.Target{r.Target(standIn)}, ""
	}
	own, cheap := settings.Routes[request.Route], settings.Routes[llm.Cheap]
	endpoints := slices.Concat([]llm.Endpoint{request.First, settings.Endpoint}, settings.Fallback)
	switch request.Route {
	case llm.Embedding, llm.Speech:
		endpoints = []llm.Endpoint{own}
	case llm.Summary:
		endpoints = slices.Insert(slices.Insert(endpoints, 1, cheap), 0, own)
	case llm.Cheap: // A conversation may have been given its model to keep it from the others.
		endpoints = slices.Insert(endpoints, 1, own)
	default:
		endpoints = slices.Insert(endpoints, 0, own)
	}
	for i, endpoint := range endpoints {
		if endpoint.Model == "" || slices.Contains(endpoints[:i], endpoint) {
			continue
		}
		if target := r.Target(endpoint); request.Route != llm.Vision || endpoint == own || !r.blind(target, llm.Vision) {
			targets = append(targets, target)
		}
	}
	// The cheap model may not see, hear or embed.
	if len(targets) == 0 || !slices.Contains([]llm.Route{llm.Main, llm.Cheap, llm.Summary}, request.Route) || !r.overBudget(ctx) {
		return targets, ""
	}
	return r.thrifty(targets, cheap)
}

// blind reports whether pictures are kept from a model. One that may not see gets them unless a vision route can look for it.
func (r *Router) blind(target llm.Target, route llm.Route) bool {
	if target.Facts.Vision != nil {
		return !*target.Facts.Vision
	}
	looker := r.options.Config.Get().LLM.Routes[llm.Vision]
	return route != llm.Vision && looker.Model != "" && looker.Origin() != target.Origin()
}

// Window is the context, in tokens, of the model that would be asked first.
func (r *Router) Window(ctx context.Context, request llm.Request) int {
	if targets, _ := r.chain(ctx, request); len(targets) > 0 {
		return r.inOrder(targets)[0].Window
	}
	return usualWindow
}
