package llm

import (
	"cmp"
	"net/url"
	"slices"
)

// Provider is a preset: where a service is, and how it departs from plain Chat Completions.
type Provider struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	BaseURL string `json:"base_url,omitempty"`
	KeyPage string `json:"key_page,omitempty" doc:"Where the owner makes a key"`
	Quirks  `json:"-"`
}

// Quirks are the ways in which a provider differs on the wire.
type Quirks struct {
	// NoStreamOptions is set where asking for usage is an error.
	NoStreamOptions bool
	// NamedResults is set where a tool result must name its tool.
	NamedResults bool
	// EchoReasoning is set where past assistant turns must carry reasoning_content.
	EchoReasoning bool
	// SignedCalls is set where each past call must carry a thought signature.
	SignedCalls bool
	// Window is the context to assume, in tokens, where a free plan allows less than its models do.
	Window int
	// ListedPrefix starts each ID in the list of models, and is no part of it.
	ListedPrefix string
}

// Custom is the provider for any other Chat Completions endpoint.
const Custom = "custom"

// Providers are the presets, in the order that the page shows them.
var Providers = []Provider{
	{ID: "openai", Name: "OpenAI", BaseURL: "https://api.openai.com/v1", KeyPage: "https://platform.openai.com/api-keys"},
	{
		ID: "gemini", Name: "Gemini", BaseURL: "https://generativelanguage.googleapis.com/v1beta/openai",
		KeyPage: "https://aistudio.google.com/apikey", Quirks: Quirks{SignedCalls: true, ListedPrefix: "models/"},
	},
	{
		ID: "groq", Name: "Groq", BaseURL: "https://api.groq.com/openai/v1",
		KeyPage: "https://console.groq.com/keys", Quirks: Quirks{NamedResults: true, Window: 8000},
	},
	{ID: "openrouter", Name: "OpenRouter", BaseURL: "https://openrouter.ai/api/v1", KeyPage: "https://openrouter.ai/keys"},
	{ID: "xai", Name: "xAI", BaseURL: "https://api.x.ai/v1", KeyPage: "https://console.x.ai"},
	{
		ID: "deepseek", Name: "DeepSeek", BaseURL: "https://api.deepseek.com",
		KeyPage: "https://platform.deepseek.com/api_keys", Quirks: Quirks{EchoReasoning: true},
	},
	{
		ID: "mistral", Name: "Mistral", BaseURL: "https://api.mistral.ai/v1",
		KeyPage: "https://console.mistral.ai/api-keys", Quirks: Quirks{NoStreamOptions: true, NamedResults: true},
	},
	{ID: "together", Name: "Together", BaseURL: "https://api.together.ai/v1", KeyPage: "https://api.together.ai/settings/api-keys"},
	{ID: "cerebras", Name: "Cerebras", BaseURL: "https://api.cerebras.ai/v1", KeyPage: "https://cloud.cerebras.ai"},
	{ID: Custom, Name: "Custom"},
}

// FindProvider returns the preset with this ID.
func FindProvider(id string) (Provider, bool) {
	i := slices.IndexFunc(Providers, func(p Provider) bool { return p.ID == id })
	if i < 0 {
		return Provider{}, false
	}
	return Providers[i], true
}

// Endpoint is a model at a provider.
type Endpoint struct {
	Provider string `json:"provider,omitempty" doc:"A preset's ID, or custom for any other Chat Completions server."`
	BaseURL  string `json:"base_url,omitempty" doc:"The address that /chat/completions is added to. Overrides the preset's."`
	Model    string `json:"model,omitempty" doc:"A model ID from the provider's own list."`
	APIKey   string `json:"api_key,omitempty" doc:"Moved into the secret store, and sent only to the host that it was given for."`
}

// Address is the base URL in force.
func (e Endpoint) Address() string {
	preset, _ := FindProvider(e.Provider)
	return cmp.Or(e.BaseURL, preset.BaseURL)
}

// Recipient says who gets what is sent: a preset's name, or else the server's host.
func (e Endpoint) Recipient() string {
	preset, _ := FindProvider(e.Provider)
	if address, err := url.Parse(e.Address()); err == nil && e.Address() != preset.BaseURL {
		return address.Host
	}
	return preset.Name
}

// SwitchTo forgets the address and model if provider is another one,
// or the new provider's key would go to the old one's address.
func (e *Endpoint) SwitchTo(provider string) {
	if provider != "" && provider != e.Provider {
		*e = Endpoint{Provider: provider}
	}
}
