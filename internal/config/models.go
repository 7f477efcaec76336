package config

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"joey/internal/llm"
)

var routes = []llm.Route{llm.Cheap, llm.Summary, llm.Vision, llm.Embedding, llm.Speech}

func (l *LLM) normalise() error {
	var errs []error
	maps.DeleteFunc(l.Routes, func(_ llm.Route, endpoint llm.Endpoint) bool { return endpoint == llm.Endpoint{} })
	for route := range l.Routes {
		if !slices.Contains(routes, route) {
			errs = append(errs, invalid("llm.routes", fmt.Sprintf("has %q", route), "Use cheap, summary, vision, embedding or speech."))
		}
	}
	l.EachSpare(func(key string, endpoint *llm.Endpoint) { errs = append(errs, NormaliseEndpoint(key, endpoint)) })
	for i, entry := range l.Fallback {
		if slices.ContainsFunc(l.Fallback[:i], func(e llm.Endpoint) bool { return e.Model == entry.Model && e.Address() == entry.Address() }) {
			errs = append(errs, invalid("llm.fallback", "has "+entry.Origin()+" twice", "Keep one of them: a model has one key."))
		}
	}
	for route, offers := range map[llm.Route]func(llm.Provider) bool{
		llm.Embedding: func(p llm.Provider) bool { return p.EmbedBatch > 0 },
		llm.Speech:    func(p llm.Provider) bool { return p.Transcribes },
	} {
		if provider, known := llm.FindProvider(l.Routes[route].Provider); known && !offers(provider) {
			errs = append(errs, invalid("llm.routes."+string(route), "names "+provider.Name+", which does not offer that", "Pick another provider for it."))
		}
	}
	for name, model := range l.Models {
		if model.Facts == (llm.Facts{}) && model.Sampling.IsZero() {
			delete(l.Models, name)
		}
		errs = append(errs, model.check("llm.models."+name))
	}
	if address, err := url.Parse(l.CatalogURL); l.CatalogURL != "" && (err != nil || address.Host == "") {
		errs = append(errs, invalid("llm.catalog_url", "is not a web address", "Write it in full, or leave it out."))
	}
	return cmp.Or(errs...)
}

func (m Model) check(key string) error {
	switch price := m.Price; {
	case !strings.Contains(key, "/"):
		return invalid(key, "names no provider", "Write it as provider/model, such as custom/my-model.")
	case price != nil && min(price.Input, price.Output, *cmp.Or(price.CacheRead, &price.Input), *cmp.Or(price.CacheWrite, &price.Input)) < 0:
		return invalid(key+".price", "is negative", "Give dollars for a million tokens.")
	case !slices.Contains([]string{"", "none", "low", "medium", "high", "max"}, m.Sampling.ReasoningEffort):
		return invalid(key+".sampling.reasoning_effort", fmt.Sprintf("is %q", m.Sampling.ReasoningEffort), "Use none, low, medium, high or max.")
	}
	return cmp.Or(within(key+".context", m.Context, 2048, 100_000_000), within(key+".output", m.Output, 1, 100_000_000))
}

func (i *Identity) normalise() error {
	var errs []error
	for _, field := range []struct {
		key     string
		text    *string
		longest int
	}{{"name", &i.Name, 40}, {"personality", &i.Personality, 2000}, {"greeting", &i.Greeting, 200}, {"language", &i.Language, 40}} {
		if *field.text = trim(*field.text); utf8.RuneCountInString(*field.text) > field.longest {
			errs = append(errs, invalid("identity."+field.key, "is too long", fmt.Sprintf("Keep it to %d characters.", field.longest)))
		}
	}
	return cmp.Or(errs...)
}
