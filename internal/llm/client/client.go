// Package client calls one model at one endpoint, in whichever protocol its provider speaks.
//
// A reply holds calls only if its stream ended properly. A key goes to its endpoint alone.
// A request is sent again only if it was refused for a part that it can do without.
package client

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"joey/internal/fault"
	"joey/internal/llm"
	"joey/internal/llm/chat"
	"joey/internal/llm/messages"
	"joey/internal/llm/ollama"
	"joey/internal/llm/responses"
	"joey/internal/llm/wire"
)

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

var protocols = map[llm.Protocol]*wire.Protocol{
	llm.ChatCompletions: &chat.Protocol, llm.Messages: &messages.Protocol, llm.Responses: &responses.Protocol, llm.OllamaChat: &ollama.Protocol,
}

func (c *Client) provider() llm.Provider {
	provider, _ := llm.FindProvider(c.Target.Provider)
	return provider
}

func (c *Client) protocol() *wire.Protocol {
	return protocols[cmp.Or(c.provider().Protocol, llm.ChatCompletions)]
}

// Ignored returns the JSON names of the llm.Sampling fields that will not be sent to this model.
func Ignored(target llm.Target) []string { return wire.NewRequest(target, llm.Request{}).Ignored() }

// maxRepairs is enough for a model that refuses temperature, top_p and top_k one at a time.
const maxRepairs = 3

// Stream implements llm.Model, but leaves Announce to its caller.
func (c *Client) Stream(ctx context.Context, request llm.Request, onDelta func(llm.Delta)) (*llm.Message, error) {
	// unproven are the lessons from the refusal that had the previous words.
	var unproven []wire.Lesson
	var previous string
	for repairs := 0; ; repairs++ {
		attempt := wire.NewRequest(c.Target, request)
		message, err := c.attempt(ctx, attempt, onDelta)
		said, refused := errors.AsType[*complaint](err)
		if !refused || !fault.Is(err, "llm_refused") || message.Text+message.Reasoning != "" || message.Usage.OutputTokens > 0 {
			return message, err
		}
		if said.text != previous {
			unproven, previous = nil, said.text
		}
		lessons := said.lessons(attempt)
		if len(lessons) == 0 {
			wire.Unlearn(unproven)
			return message, err
		}
		wire.Learn(lessons)
		if unproven = append(unproven, lessons...); repairs == maxRepairs {
			return message, err
		}
	}
}

func (c *Client) attempt(ctx context.Context, request *wire.Request, onDelta func(llm.Delta)) (*llm.Message, error) {
	protocol, reply := c.protocol(), &wire.Reply{OnDelta: onDelta}
	body := protocol.Encode(request)
	out := outgoing{path: protocol.Path, contentType: jsonType, body: body.Bytes(), images: body.Images > 0}
	err := c.receive(ctx, out, protocol.NewDecoder(request, reply), reply)
	message := reply.Message(c.Target.Origin(), body)
	if ctx.Err() != nil && err != nil {
		return message, context.Cause(ctx)
	}
	if err == nil {
		err = c.judge(reply)
	}
	if err == nil {
		reply.Complete(message, request.Messages, c.NewID)
	}
	return message, err
}

// Models returns what the endpoint lists, sorted by ID.
func (c *Client) Models(ctx context.Context) ([]llm.Listed, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, c.Timeout, errStalled)
	defer cancel()
	listed, err := c.protocol().List(c.provider().Quirks, c.fetch(ctx))
	listed = slices.DeleteFunc(listed, func(model llm.Listed) bool { return model.ID == "" })
	slices.SortStableFunc(listed, func(a, b llm.Listed) int { return cmp.Compare(a.ID, b.ID) })
	return slices.CompactFunc(listed, func(a, b llm.Listed) bool { return a.ID == b.ID }), err
}
