// Package chat speaks the Chat Completions protocol, as the providers really do.
//
// A reply holds calls only if its stream ended properly. A key goes to its endpoint alone.
package chat

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"mime"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/tmaxmax/go-sse"

	"joey/internal/llm"
)

const (
	// maxReply bounds a stream that never ends, far above any model's output limit.
	maxReply = 64 << 20
	maxEvent = 8 << 20
	// drainWait is how long a finished stream may take to close, so that its connection is kept.
	drainWait = 200 * time.Millisecond
)

// NewHTTPClient returns the client to share between endpoints.
func NewHTTPClient() *http.Client {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.WriteBufferSize = 16 << 10
	// A sleep or a change of network kills a connection silently, and HTTP/2 would go on using it.
	// The ping comes after the idle timeout, so that only a request in flight causes one.
	transport.IdleConnTimeout = 45 * time.Second
	transport.HTTP2 = &http.HTTP2Config{SendPingTimeout: 50 * time.Second, PingTimeout: 10 * time.Second}
	return &http.Client{
		Transport: transport,
		// Following one would hand the conversation to an address that the owner did not choose.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// Client is one model at one endpoint.
type Client struct {
	HTTP     *http.Client
	Endpoint llm.Endpoint
	Provider llm.Provider
	// Timeout is how long a reply may make no progress.
	Timeout time.Duration
	// NewID names a call.
	NewID func() string
	// Redact cleans the provider's words, which may repeat the key.
	Redact func(string) string
}

var errStalled = errors.New("no progress")

// Stream implements llm.Model.
func (c *Client) Stream(ctx context.Context, request llm.Request, onDelta func(llm.Delta)) (*llm.Message, error) {
	body := c.encode(request)
	r := &reply{onDelta: onDelta}
	err := c.receive(ctx, body, r)
	message := r.message(c.origin(), len(body))
	if ctx.Err() != nil && err != nil {
		return message, context.Cause(ctx)
	}
	if err == nil {
		err = c.judge(r)
	}
	if err == nil {
		message.Calls = r.finishedCalls(request.Messages, c.NewID)
	}
	return message, err
}

func (c *Client) origin() string { return c.Endpoint.Provider + "/" + c.Endpoint.Model }

func (c *Client) receive(ctx context.Context, body []byte, r *reply) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(c.Timeout, func() { cancel(errStalled) })
	defer stall.Stop()

	response, err := c.send(ctx, http.MethodPost, "/chat/completions", body)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	stream := io.LimitReader(response.Body, maxReply)

	switch kind, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type")); kind {
	case "text/html":
		return c.notAnAPI()
	case "application/json": // Some servers ignore "stream" and answer in one piece.
		whole, err := io.ReadAll(stream)
		if err != nil {
			return c.interrupted(ctx, err)
		}
		r.ended = true
		return c.take(r, whole)
	}

	// A last event often lacks the blank line that would dispatch it.
	events := sse.Read(io.MultiReader(stream, strings.NewReader("\n\n")), &sse.ReadConfig{MaxEventSize: maxEvent})
	for event, err := range events {
		data := strings.TrimSpace(event.Data)
		switch {
		case event.Type == "error":
			return c.refused(readComplaint(http.StatusOK, nil, []byte(data)))
		case r.ended && (err != nil || strings.HasPrefix(data, "{") && !json.Valid([]byte(data))):
			return nil // Only the usage, which comes last, was lost.
		case err != nil:
			return c.interrupted(ctx, err)
		case data == "[DONE]":
			r.ended = true
			stall.Reset(drainWait)
			_, _ = io.Copy(io.Discard, stream)
			return nil
		case data != "":
			stall.Reset(c.Timeout)
			if err := c.take(r, []byte(data)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *Client) take(r *reply, data []byte) error {
	var piece chunk
	err := json.Unmarshal(data, &piece)
	if err != nil || piece.failed() {
		if said := readComplaint(http.StatusOK, nil, data); said.words != "" {
			return c.refused(said)
		}
		return c.broken(err)
	}
	r.add(&piece)
	return nil
}

// send returns a response with status 200, or a fault.
func (c *Client) send(ctx context.Context, method, path string, body []byte) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, c.Endpoint.Address()+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", "joey")
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	if c.Endpoint.APIKey != "" {
		request.Header.Set("Authorization", "Bearer "+c.Endpoint.APIKey)
	}
	// This is not sent. It lets net/http redial when a kept connection turns out to be dead.
	request.Header["Idempotency-Key"] = nil

	response, err := c.HTTP.Do(request)
	if err != nil {
		return nil, c.unreachable(ctx, err)
	}
	if response.StatusCode != http.StatusOK {
		defer func() { _ = response.Body.Close() }()
		text, _ := io.ReadAll(io.LimitReader(response.Body, 64<<10))
		return nil, c.refused(readComplaint(response.StatusCode, response.Header, text))
	}
	return response, nil
}

// Models returns the IDs that the endpoint lists, sorted.
func (c *Client) Models(ctx context.Context) ([]string, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, c.Timeout, errStalled)
	defer cancel()
	response, err := c.send(ctx, http.MethodGet, "/models", nil)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	text, err := io.ReadAll(io.LimitReader(response.Body, maxReply))
	if err != nil {
		return nil, c.interrupted(ctx, err)
	}
	var list struct{ Data []struct{ ID string } }
	// Together gives the bare list.
	if json.Unmarshal(text, &list) != nil && json.Unmarshal(text, &list.Data) != nil {
		return nil, c.notAnAPI()
	}
	ids := make([]string, len(list.Data))
	for i, model := range list.Data {
		ids[i] = strings.TrimPrefix(model.ID, c.Provider.ListedPrefix)
	}
	slices.Sort(ids)
	return slices.Compact(ids), nil
}
