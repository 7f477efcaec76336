package llm

import (
	"net/url"
	"regexp"
)

// Endpoint is a model at a provider.
type Endpoint struct {
	Provider string `json:"provider,omitempty" doc:"A preset's ID, or custom for any other Chat Completions server."`
	BaseURL  string `json:"base_url,omitempty" doc:"Overrides the preset's address, and keeps its protocol."`
	Model    string `json:"model,omitempty" doc:"A model ID from the provider's own list."`
	APIKey   string `json:"api_key,omitempty" doc:"Moved into the secret store, and sent only to the host that it was given for."`
}

var (
	pastedRoute = regexp.MustCompile(`([^/])/(?:messages|responses)$`)
	ollamaRoute = regexp.MustCompile(`([^/])/(?:v1|api|api/chat)$`)
	version     = regexp.MustCompile(`[^/]/v\d\w*$`)
)

// Address is the base URL in force. It forgives the endings that other programs want typed or left out.
func (e Endpoint) Address() string {
	preset, _ := FindProvider(e.Provider)
	if e.BaseURL == "" {
		return preset.BaseURL
	}
	address := pastedRoute.ReplaceAllString(e.BaseURL, "$1")
	switch {
	case preset.Protocol == OllamaChat:
		return ollamaRoute.ReplaceAllString(address, "$1")
	case preset.Protocol == Messages && !version.MatchString(address):
		return address + "/v1"
	}
	return address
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
