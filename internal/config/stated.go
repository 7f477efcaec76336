package config

import (
	"context"
	"net/url"
	"strings"

	"joey/internal/llm"
)

// Stated returns the settings that the file itself holds: no defaults, and no keys.
func (f *File) Stated(ctx context.Context) (Settings, error) {
	f.writeMu.Lock()
	defer f.writeMu.Unlock()
	c, err := f.read()
	if err == nil {
		_, err = f.moveSecrets(ctx, &c) // One may have been typed in since the start.
	}
	return c.Settings, err
}

// Normalised returns settings as Update would store them, or says why it would not.
func (s Settings) Normalised() (Settings, error) {
	c := Config{Settings: s}
	err := c.normalise()
	return c.Settings, err
}

// HoldsSecret reports whether a key or a token stands in the settings, or may be in the one address that can carry any.
func (s Settings) HoldsSecret() bool {
	holds := s.LLM.APIKey != "" || strings.ContainsAny(s.LLM.CatalogURL, "?#")
	if address, err := url.Parse(s.LLM.CatalogURL); err == nil && address.User != nil {
		holds = true
	}
	s.LLM.EachSpare(func(_ string, spare *llm.Endpoint) { holds = holds || spare.APIKey != "" })
	for _, value := range (&Config{Settings: s}).serverSecrets() {
		holds = holds || *value != ""
	}
	return holds
}
