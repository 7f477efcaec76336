package client

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"syscall"

	"joey/internal/fault"
	"joey/internal/llm"
	"joey/internal/llm/wire"
	"joey/internal/tool"
)

// who names the other side for the owner.
func (c *Client) who() string {
	if address, err := url.Parse(c.Target.BaseURL); err == nil && address.Host != "" {
		return "The server at " + address.Host
	}
	return c.provider().Name
}

// refused is the fault for what a provider said, with its advice.
func (c *Client) refused(said *complaint) error {
	failure := *c.classify(said)
	advice := &llm.Advice{Wait: said.wait, Cause: said}
	if failure.Code == "llm_overflow" {
		advice.Window, advice.Bulky = said.window(), said.status == http.StatusRequestEntityTooLarge
	}
	failure.Cause = advice
	return &failure
}

// classify goes by the words as well as the status, which alone often misleads.
func (c *Client) classify(said *complaint) *fault.Error {
	status := said.status
	detail := fmt.Sprintf("HTTP %d", status)
	if said.words != "" {
		// The key goes before the text is clipped, or half of it could stay.
		detail = strings.TrimSuffix(tool.Clip(c.Redact(said.words), 300), ".")
	}

	switch {
	case status >= 300 && status < 400:
		return c.notAnAPI()
	case status == http.StatusUnauthorized || said.matches(aboutKey):
		return &fault.Error{
			Kind: fault.Upstream, Code: "llm_key",
			Message: fmt.Sprintf("%s did not accept the API key (%s).", c.who(), detail),
			Fix:     "Paste a valid key in Settings > Model.",
		}
	case said.matches(aboutCall):
		return errBadCall
	// Gemini words its limit for one minute as a quota too, but then says how long to wait.
	case status == http.StatusPaymentRequired || said.matches(aboutCredit) || said.matches(aboutQuota) && said.wait <= 0:
		return &fault.Error{
			Kind: fault.Upstream, Code: "llm_quota",
			Message: fmt.Sprintf("%s says that the account's credit or quota is used up (%s).", c.who(), detail),
			Fix:     "Top it up, wait for the quota to renew, or pick another provider in Settings > Model.",
		}
	case said.isOverflow() || c.provider().SilentOverflow && status == http.StatusBadRequest && said.words == "":
		return &fault.Error{
			Kind: fault.Upstream, Code: "llm_overflow",
			Message: fmt.Sprintf("The conversation is too long for this model or plan (%s).", detail),
			Fix:     "Joey could not shorten the conversation enough. Send less at a time, start a new one, or pick a model with a larger context.",
		}
	case status == http.StatusTooManyRequests:
		return &fault.Error{
			Kind: fault.Upstream, Code: "llm_rate_limit",
			Message: fmt.Sprintf("%s is limiting requests (%s).", c.who(), detail),
			Fix:     fmt.Sprintf("Wait %s, then send it again.", said.waitInWords()),
		}
	case said.sentImages && said.matches(aboutVision) && !said.matches(aboutOnePicture):
		return &fault.Error{
			Kind: fault.Upstream, Code: "llm_no_vision",
			Message: fmt.Sprintf("This model does not take pictures (%s).", detail),
			Fix:     "Pick a model that can see for pictures in Settings > Model.",
		}
	case said.matches(aboutContent):
		return c.filtered()
	case status == http.StatusNotFound || said.matches(aboutModel):
		return &fault.Error{
			Kind: fault.Upstream, Code: "llm_not_found",
			Message: fmt.Sprintf("%s does not know this model or address (%s).", c.who(), detail),
			Fix:     "Pick a model from the list in Settings > Model. A custom address usually ends in /v1.",
		}
	case status >= 400 && status < 500 && status != http.StatusRequestTimeout:
		return &fault.Error{
			Kind: fault.Upstream, Code: "llm_refused",
			Message: fmt.Sprintf("%s refused the request (%s).", c.who(), detail),
			Fix:     "Check that the key may use this model and that the model supports tools, or pick another.",
		}
	}
	return &fault.Error{
		Kind: fault.Upstream, Code: "llm_server",
		Message: fmt.Sprintf("%s had an error of its own (%s).", c.who(), detail),
		Fix:     "Send it again in a moment.",
	}
}

var errBadCall = &fault.Error{
	Kind: fault.Upstream, Code: "llm_bad_call",
	Message: "The model wrote a tool call that its provider could not read. No tool ran from that reply.",
	Fix:     "Send it again. If it repeats, pick another model.",
}

func (c *Client) notAnAPI() *fault.Error {
	return &fault.Error{
		Kind: fault.Upstream, Code: "llm_not_an_api",
		Message: fmt.Sprintf("%s answered with a web page or a redirect, not as a model API.", c.who()),
		Fix:     "Check the address in Settings > Model, which usually ends in /v1. On public Wi-Fi, sign in first.",
	}
}

func (c *Client) unreachable(ctx context.Context, err error) error {
	if errors.Is(context.Cause(ctx), errStalled) {
		return c.interrupted(ctx, err)
	}
	cause := errors.Unwrap(err) // The outer error only repeats the URL.
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		cause = fmt.Errorf("the name %s could not be looked up", lookup.Name)
	} else if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return &fault.Error{
			Kind: fault.Upstream, Code: "llm_certificate", Cause: err,
			Message: fmt.Sprintf("%s has a certificate that cannot be trusted (%v).", c.who(), cause),
			Fix:     "Check the address and this device's clock. In Termux, run `pkg install ca-certificates`.",
		}
	}
	return &fault.Error{
		Kind: fault.Upstream, Code: "llm_unreachable", Cause: &llm.Advice{Offline: isOffline(err), Cause: err},
		Message: fmt.Sprintf("%s cannot be reached (%v).", c.who(), cause),
		Fix:     "Check the network, that the server is running, and the address in Settings > Model.",
	}
}

// isOffline is false for a refused connection or an unknown name: someone was there to say so.
func isOffline(err error) bool {
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		return !lookup.IsNotFound
	}
	dial, isOperation := errors.AsType[*net.OpError](err)
	return isOperation && dial.Op == "dial" && dial.Timeout() ||
		errors.Is(err, syscall.ENETUNREACH) || errors.Is(err, syscall.EHOSTUNREACH) || errors.Is(err, syscall.ENETDOWN)
}

func (c *Client) interrupted(ctx context.Context, err error) error {
	if errors.Is(context.Cause(ctx), errStalled) {
		return &fault.Error{
			Kind: fault.Upstream, Code: "llm_stalled", Cause: err,
			Message: fmt.Sprintf("%s sent nothing for %v.", c.who(), c.Timeout),
			Fix:     "Send it again. For a slow local model, raise llm.timeout.",
		}
	}
	return c.broken(err)
}

func (c *Client) broken(err error) error {
	return &fault.Error{
		Kind: fault.Upstream, Code: "llm_stream_broken", Cause: err,
		Message: fmt.Sprintf("%s broke off its reply stream before the end.", c.who()),
		Fix:     "No tool ran from that reply. Check the network and send it again.",
	}
}

func (c *Client) filtered() *fault.Error {
	return &fault.Error{
		Kind: fault.Upstream, Code: "llm_filtered",
		Message: fmt.Sprintf("%s withheld the reply under its content rules.", c.who()),
		Fix:     "Put it another way, or pick another model.",
	}
}

var cutOffFinishes = []string{"length", "model_length", "max_tokens", "incomplete", "model_context_window_exceeded", "pause_turn"}

// judge says whether a stream that gave no error was a whole reply.
func (c *Client) judge(r *wire.Reply) error {
	switch finish := strings.ToLower(r.Finish); {
	case !r.Ended || finish == "error" || finish == "insufficient_system_resource":
		return c.broken(nil)
	case slices.Contains(cutOffFinishes, finish):
		return llm.ErrCutOff
	case strings.Contains(finish, "malformed_function_call"):
		return errBadCall
	case strings.HasPrefix(finish, "content_filter") || finish == "refusal" || finish == "safety":
		return c.filtered()
	case r.IsEmpty():
		return &fault.Error{
			Kind: fault.Upstream, Code: "llm_empty",
			Message: fmt.Sprintf("%s gave an empty reply.", c.who()),
			Fix:     "Send it again, or pick another model.",
		}
	}
	return nil
}
