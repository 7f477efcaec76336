package server

import (
	"context"
	"encoding/json"

	"joey/internal/config"
	"joey/internal/llm"
	"joey/internal/secret"
)

// CurrentSettings are the settings in force, with keys and tokens masked.
type CurrentSettings struct {
	config.Settings
	Mock bool `json:"mock" doc:"The model is scripted and the phone simulated"`
}

type settingsChange struct {
	Body    config.Settings
	RawBody []byte
}

func (s *Server) settingsRoutes() {
	route(s, "GET /api/settings", "Read the settings", func(context.Context, *nothing) (CurrentSettings, error) {
		return s.settings(), nil
	})
	route(s, "PATCH /api/settings", "Change the keys given, at once", func(ctx context.Context, in *settingsChange) (CurrentSettings, error) {
		err := s.changeSettings(ctx, in.RawBody)
		return s.settings(), err
	})
	command(s, "DELETE /api/settings/key", "Forget the API key of the provider in use", func(ctx context.Context, _ *nothing) error {
		return s.Config.ForgetKey(ctx, s.Config.Get().LLM.Endpoint)
	})
}

// changeSettings sets the keys that a JSON object has.
func (s *Server) changeSettings(ctx context.Context, patch []byte) error {
	given := config.Settings{Permissions: s.Config.Get().Permissions}
	_ = json.Unmarshal(patch, &given) // Update meets the same error.
	if err := s.Gate.ConfirmChange(ctx, given.Permissions); err != nil {
		return err
	}
	defer s.OnSettings()
	return s.Config.Update(ctx, func(settings *config.Settings) error {
		settings.LLM.SwitchTo(given.LLM.Provider)
		if given.LLM.Fallback != nil {
			settings.LLM.Fallback = nil // Or each entry would keep what the one in its place had.
		}
		return json.Unmarshal(patch, settings)
	})
}

func (s *Server) settings() CurrentSettings {
	current := CurrentSettings{Settings: s.Config.Get().Settings, Mock: s.Mock}
	current.LLM.APIKey = secret.Mask(s.Config.Key(current.LLM.Endpoint))
	current.LLM.EachSpare(func(_ string, endpoint *llm.Endpoint) { endpoint.APIKey = secret.Mask(s.Config.SpareKey(*endpoint)) })
	current.Python.JupyterToken = secret.Mask(s.Config.JupyterToken(current.Python.JupyterURL))
	current.Knowledge.RAGFlowKey = secret.Mask(s.Config.RAGFlowKey(current.Knowledge.RAGFlowURL))
	return current
}
