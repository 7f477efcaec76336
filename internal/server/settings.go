package server

import (
	"context"
	"encoding/json"
	"time"

	"joey/internal/config"
	"joey/internal/llm"
	"joey/internal/secret"
)

// CurrentSettings are the settings in force, with the key masked.
type CurrentSettings struct {
	config.Settings
	Mock bool `json:"mock" doc:"The model is scripted and the phone simulated"`
}

type settingsChange struct {
	Body    config.Settings
	RawBody []byte
}

// Trial is the outcome of testing a model.
type Trial struct {
	Reply      string    `json:"reply"`
	DurationMS int64     `json:"duration_ms"`
	Usage      llm.Usage `json:"usage"`
}

func (s *Server) settingsRoutes() {
	route(s, "GET /api/settings", "Read the settings", func(context.Context, *nothing) (CurrentSettings, error) {
		return s.settings(), nil
	})
	route(s, "PATCH /api/settings", "Change the keys given, at once", func(ctx context.Context, in *settingsChange) (CurrentSettings, error) {
		next := config.Settings{Permissions: s.Config.Get().Permissions}
		_ = json.Unmarshal(in.RawBody, &next) // Update meets the same error.
		if err := s.Gate.ConfirmChange(ctx, next.Permissions); err != nil {
			return CurrentSettings{}, err
		}
		defer s.OnSettings()
		err := s.Config.Update(ctx, func(settings *config.Settings) error {
			settings.LLM.SwitchTo(in.Body.LLM.Provider)
			return json.Unmarshal(in.RawBody, settings)
		})
		return s.settings(), err
	})
	command(s, "DELETE /api/settings/key", "Forget the API key of the provider in use", func(ctx context.Context, _ *nothing) error {
		return s.Config.ForgetKey(ctx, s.Config.Get().LLM.Endpoint)
	})

	route(s, "GET /api/providers", "List the provider presets", func(context.Context, *nothing) (List[llm.Provider], error) {
		return List[llm.Provider]{Items: llm.Providers}, nil
	})
	route(s, "POST /api/providers/models", "Ask a provider for its models, saving nothing",
		func(ctx context.Context, in *withBody[llm.Endpoint]) (List[string], error) {
			ids, err := s.Router.Models(ctx, in.Body)
			return List[string]{Items: ids}, err
		})
	route(s, "POST /api/providers/test", "Ask a model for one word, saving nothing", func(ctx context.Context, in *withBody[llm.Endpoint]) (Trial, error) {
		started := time.Now()
		reply, err := s.Router.Test(ctx, in.Body, s.Tools.Core())
		return Trial{Reply: reply.Text, DurationMS: time.Since(started).Milliseconds(), Usage: reply.Usage}, err
	})
}

func (s *Server) settings() CurrentSettings {
	current := CurrentSettings{Settings: s.Config.Get().Settings, Mock: s.Mock}
	current.LLM.APIKey, current.LLM.Fallback = secret.Mask(s.Config.Key(current.LLM.Endpoint)), nil
	return current
}
