package server

import (
	"context"
	"slices"
	"time"

	"joey/internal/llm"
	"joey/internal/llm/router"
	"joey/internal/usage"
)

// ModelReport is what Joey goes by for one model.
type ModelReport struct {
	Name     string       `json:"name" doc:"provider/model"`
	Endpoint llm.Endpoint `json:"endpoint"`
	Facts    llm.Facts    `json:"facts" doc:"What is left out is not known"`
	Window   int          `json:"window" doc:"The context that Joey keeps it within"`
	Ignores  []string     `json:"ignores" doc:"The sampling fields that are not sent to it"`
	Counted  bool         `json:"counted" doc:"Its price is known, or its provider reports each call's cost"`
}

// Models are those in the settings.
type Models struct {
	Items       []ModelReport `json:"items" doc:"The main one first"`
	RefreshedAt time.Time     `json:"refreshed_at,omitzero" required:"false" doc:"Of the catalogue, unless it is the built-in one"`
}

// TrialRequest is a model to try.
type TrialRequest struct {
	llm.Endpoint
	Route llm.Route `json:"route,omitempty" enum:"cheap,summary,vision,embedding" doc:"What it is meant for"`
}

// Trial is the outcome of testing a model.
type Trial struct {
	Reply      string    `json:"reply"`
	DurationMS int64     `json:"duration_ms"`
	Usage      llm.Usage `json:"usage"`
}

type billInput struct {
	Days int `query:"days" default:"30" minimum:"1" maximum:"366"`
}

func (s *Server) modelRoutes() {
	route(s, "GET /api/providers", "List the provider presets", func(context.Context, *nothing) (List[llm.Provider], error) {
		return List[llm.Provider]{Items: llm.Providers}, nil
	})
	route(s, "POST /api/providers/models", "Ask a provider for its models, changing no setting",
		func(ctx context.Context, in *withBody[llm.Endpoint]) (List[string], error) {
			ids, err := s.Router.Models(ctx, in.Body)
			return List[string]{Items: ids}, err
		})
	route(s, "POST /api/providers/test", "Ask a model for one word, changing no setting", func(ctx context.Context, in *withBody[TrialRequest]) (Trial, error) {
		started, tools := time.Now(), s.Tools.Core()
		if in.Body.Route == llm.Summary || in.Body.Route == llm.Vision {
			tools = nil
		}
		reply, err := s.Router.Test(ctx, in.Body.Endpoint, in.Body.Route, tools)
		return Trial{Reply: reply.Text, DurationMS: time.Since(started).Milliseconds(), Usage: reply.Usage}, err
	})

	route(s, "GET /api/models", "Describe the models in the settings", func(context.Context, *nothing) (Models, error) { return s.models(), nil })
	route(s, "POST /api/models/describe", "Describe any model, without calling it", func(_ context.Context, in *withBody[llm.Endpoint]) (ModelReport, error) {
		return s.report(in.Body), nil
	})
	route(s, "POST /api/models/refresh", "Fetch the catalogue of limits and prices", func(ctx context.Context, _ *nothing) (Models, error) {
		_, err := s.Router.Refresh(ctx)
		return s.models(), err
	})
	route(s, "GET /api/cost", "Read tokens and dollars by day, model, conversation and job", func(ctx context.Context, in *billInput) (usage.Bill, error) {
		return s.Meter.Bill(ctx, in.Days)
	})
}

func (s *Server) models() Models {
	settings, models := s.Config.Get().LLM, Models{Items: []ModelReport{}, RefreshedAt: s.Router.RefreshedAt()}
	add := func(_ string, endpoint *llm.Endpoint) {
		if endpoint.Model != "" && !slices.ContainsFunc(models.Items, func(known ModelReport) bool { return known.Endpoint == *endpoint }) {
			models.Items = append(models.Items, s.report(*endpoint))
		}
	}
	add("", &settings.Endpoint)
	settings.EachSpare(add)
	return models
}

func (s *Server) report(endpoint llm.Endpoint) ModelReport {
	endpoint.APIKey = ""
	target := s.Router.Target(endpoint)
	return ModelReport{
		Name: endpoint.Origin(), Endpoint: endpoint, Facts: target.Facts, Window: target.Window,
		Ignores: router.Ignored(target), Counted: router.Counted(target),
	}
}
