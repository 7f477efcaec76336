package config

import (
	"context"
	"strings"

	"joey/internal/tool"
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

// HoldsSecret reports whether a key or a token stands in the settings.
func (s Settings) HoldsSecret() bool {
	// In JSON these can only be the ends of names: within a string, a quote has a backslash before it.
	text := string(tool.JSON(s))
	return strings.Contains(text, `_key":`) || strings.Contains(text, `token":`)
}
