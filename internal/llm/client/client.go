// Package client calls one model at one endpoint.
package client

import (
	"context"
	"errors"
	"net/http"
	"time"

	"joey/internal/llm"
	"joey/internal/llm/chat"
)

// NewHTTPClient returns the client to share between endpoints.
func NewHTTPClient() *http.Client { return chat.NewHTTPClient() }

// Client is one model at one endpoint.
type Client struct {
	HTTP   *http.Client
	Target llm.Target
	// Timeout is how long a reply may make no progress.
	Timeout time.Duration
	// NewID names a call.
	NewID func() string
	// Redact cleans the provider's words, which may repeat the key.
	Redact func(string) string
}

func (c *Client) chat() *chat.Client {
	provider, _ := llm.FindProvider(c.Target.Provider)
	return &chat.Client{HTTP: c.HTTP, Endpoint: c.Target.Endpoint, Provider: provider, Timeout: c.Timeout, NewID: c.NewID, Redact: c.Redact}
}

// Stream implements llm.Model.
func (c *Client) Stream(ctx context.Context, request llm.Request, onDelta func(llm.Delta)) (*llm.Message, error) {
	return c.chat().Stream(ctx, request, onDelta)
}

// Models returns what the endpoint lists, sorted.
func (c *Client) Models(ctx context.Context) (listed []llm.Listed, err error) {
	ids, err := c.chat().Models(ctx)
	for _, id := range ids {
		listed = append(listed, llm.Listed{ID: id})
	}
	return listed, err
}

// Embed returns a vector for each text.
func (c *Client) Embed(context.Context, []string) ([][]float32, llm.Usage, error) {
	return nil, llm.Usage{}, errors.ErrUnsupported
}

// Transcribe returns the words in a recording.
func (c *Client) Transcribe(context.Context, string, []byte) (string, error) {
	return "", errors.ErrUnsupported
}

// Ignored names the sampling fields that will not be sent to this model.
func Ignored(llm.Target) []string { return nil }
