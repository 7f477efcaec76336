package git

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"

	"joey/internal/fault"
)

// checkReply explains any reply but the one expected.
func (c *server) checkReply(response *http.Response, kind string) error {
	status, got := response.StatusCode, response.Header.Get("Content-Type")
	if status == http.StatusOK && strings.HasPrefix(got, kind) {
		return nil
	}
	if strings.HasPrefix(got, "text/plain") {
		text, _ := io.ReadAll(io.LimitReader(response.Body, longestSaid))
		_, _ = c.Write(text)
	}
	to, noTarget := response.Location()
	switch refused := status == http.StatusUnauthorized || status == http.StatusForbidden; {
	case refused && c.login == "":
		return &fault.Error{
			Kind:    fault.Unauthorized,
			Code:    "git_token_missing",
			Message: fmt.Sprintf("%s wants a token for this, or has no such repository.", c.host),
			Fix:     "Check the address. The owner stores a token for the host in Settings > Workspace; do not ask for it in the chat.",
		}
	case refused:
		return &fault.Error{
			Kind:    fault.Unauthorized,
			Code:    "git_token_refused",
			Message: fmt.Sprintf("%s refused the stored token: it is wrong, has expired, or does not allow this.", c.host),
			Fix:     "The owner can store another in Settings > Workspace.",
		}
	case status/100 == 3 && noTarget == nil:
		_, _ = fmt.Fprintln(c, "Moved to", strings.TrimSuffix(withoutSecrets(to.String()), "/info/refs"))
		return &fault.Error{
			Kind:    fault.Upstream,
			Code:    "git_moved",
			Message: fmt.Sprintf("%s sends Joey on to another host, which it does not follow.", c.host),
			Fix:     "If the address in server_said is the right one, use that.",
		}
	case status == http.StatusOK || status == http.StatusNotFound:
		return &fault.Error{
			Kind:    fault.NotFound,
			Code:    "git_not_there",
			Message: fmt.Sprintf("%s has no git repository at that address, or hides it from this token.", c.host),
			Fix:     "Check the address. Joey cannot create a repository on a server.",
		}
	}
	return c.broken(fmt.Sprintf("it answered with status %d", status))
}

// explain puts a failed exchange in the owner's terms. Words that the server may have chosen go with its others.
func (c *server) explain(err error) error {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	network, isNetwork := errors.AsType[*net.OpError](err)
	switch {
	case err == nil:
		return nil
	case c.ctx.Err() != nil:
		return context.Cause(c.ctx)
	case fault.From(err).Code != "internal":
		return fault.From(err)
	case errors.Is(err, errSilent):
		return c.broken("it stayed silent for too long")
	case untrusted:
		return c.broken("its certificate is not one that this device trusts")
	case isNetwork:
		return c.broken(network.Err.Error())
	}
	_, _ = fmt.Fprintf(c, "\n%v\n", err)
	return c.broken("its reply broke off or made no sense")
}

func (c *server) broken(why string) error {
	return &fault.Error{
		Kind:    fault.Upstream,
		Code:    "git_server_failed",
		Message: fmt.Sprintf("Talking to %s failed: %s.", c.host, why),
		Fix:     "Check the address and the connection, and try again.",
	}
}
