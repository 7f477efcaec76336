package client

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"mime"
	"net/http"
	"strings"
	"time"

	"github.com/tmaxmax/go-sse"

	"joey/internal/llm/wire"
	"joey/internal/tool"
)

const (
	// maxReply bounds a stream that never ends, far above any model's output limit.
	maxReply = 64 << 20
	maxEvent = 8 << 20
	// drainWait is how long a finished stream may take to close, so that its connection is kept.
	drainWait = 200 * time.Millisecond
)

var errStalled = errors.New("no progress")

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

// outgoing is a POST, or a GET if it has no body.
type outgoing struct {
	path, contentType string
	body              []byte
	images            bool
}

const jsonType = "application/json"

// send returns a response with status 200, or a fault.
func (c *Client) send(ctx context.Context, out outgoing) (*http.Response, error) {
	method := http.MethodGet
	if out.body != nil {
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(ctx, method, c.Target.Address()+out.path, bytes.NewReader(out.body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", "joey")
	if out.body != nil {
		request.Header.Set("Content-Type", out.contentType)
	}
	c.protocol().Authorise(request.Header, c.Target.APIKey)
	// This is not sent. It lets net/http redial when a kept connection turns out to be dead.
	request.Header["Idempotency-Key"] = nil

	response, err := c.HTTP.Do(request)
	if err != nil {
		return nil, c.unreachable(ctx, err)
	}
	if response.StatusCode != http.StatusOK {
		defer func() { _ = response.Body.Close() }()
		text, _ := io.ReadAll(io.LimitReader(response.Body, 64<<10))
		return nil, c.refused(readComplaint(response.StatusCode, response.Header, text, out.images))
	}
	return response, nil
}

// receive reads a reply's stream until it ends, fails or makes no progress.
func (c *Client) receive(ctx context.Context, out outgoing, decode wire.Decoder, reply *wire.Reply) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(c.Timeout, func() { cancel(errStalled) })
	defer stall.Stop()

	response, err := c.send(ctx, out)
	if err != nil {
		return err
	}
	defer func() {
		reply.Abandoned = ctx.Err() != nil
		_ = response.Body.Close()
	}()
	stream, split := io.LimitReader(response.Body, maxReply), serverEvents
	switch kind, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type")); {
	case kind == "text/html":
		return c.notAnAPI()
	case c.protocol().Lines:
		split = lines
	case kind == jsonType: // Some servers ignore "stream" and answer in one piece.
		split = onePiece
	}

	for event, err := range split(stream) {
		data := []byte(strings.TrimSpace(event.Data))
		switch {
		case event.Type == "error":
			return c.refused(readComplaint(http.StatusOK, nil, data, out.images))
		case reply.Ended && (err != nil || bytes.HasPrefix(data, []byte("{")) && !json.Valid(data)):
			return nil // Only the usage, which comes last, was lost.
		case err != nil:
			return c.interrupted(ctx, err)
		case len(data) == 0:
			continue
		}
		switch err := decode(data); {
		case errors.Is(err, wire.ErrKeepAlive):
		case err != nil:
			if said := readComplaint(http.StatusOK, nil, data, out.images); errors.Is(err, wire.ErrReported) || said.isError {
				return c.refused(said)
			}
			return c.interrupted(ctx, err)
		case reply.Closed:
			stall.Reset(drainWait)
			_, _ = io.Copy(io.Discard, stream)
			return nil
		default:
			stall.Reset(c.Timeout)
		}
	}
	return nil
}

func serverEvents(stream io.Reader) iter.Seq2[sse.Event, error] {
	// A last event often lacks the blank line that would dispatch it.
	return sse.Read(io.MultiReader(stream, strings.NewReader("\n\n")), &sse.ReadConfig{MaxEventSize: maxEvent})
}

func lines(stream io.Reader) iter.Seq2[sse.Event, error] {
	return func(yield func(sse.Event, error) bool) {
		scanner := bufio.NewScanner(stream)
		scanner.Buffer(nil, maxEvent)
		for scanner.Scan() {
			if !yield(sse.Event{Data: scanner.Text()}, nil) {
				return
			}
		}
		yield(sse.Event{}, scanner.Err())
	}
}

func onePiece(stream io.Reader) iter.Seq2[sse.Event, error] {
	return func(yield func(sse.Event, error) bool) {
		whole, err := io.ReadAll(stream)
		yield(sse.Event{Data: string(whole)}, err)
	}
}

// exchange decodes an answer that is not streamed.
func (c *Client) exchange(ctx context.Context, out outgoing, into any) error {
	ctx, cancel := context.WithTimeoutCause(ctx, c.Timeout, errStalled)
	defer cancel()
	response, err := c.send(ctx, out)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	text, err := io.ReadAll(io.LimitReader(response.Body, maxReply))
	if err != nil {
		return c.interrupted(ctx, err)
	}
	var failed struct{ Error any }
	if json.Unmarshal(text, &failed) == nil && failed.Error != nil {
		return c.refused(readComplaint(http.StatusOK, nil, text, false))
	}
	if json.Unmarshal(text, into) != nil {
		return c.notAnAPI()
	}
	return nil
}

// fetch is exchange for JSON.
func (c *Client) fetch(ctx context.Context) wire.Fetch {
	return func(path string, body, into any) error {
		out := outgoing{path: path, contentType: jsonType}
		if body != nil {
			out.body = tool.JSON(body)
		}
		return c.exchange(ctx, out, into)
	}
}
