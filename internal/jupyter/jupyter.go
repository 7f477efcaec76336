// Package jupyter runs code on a Jupyter server, each time in a new kernel that it then deletes.
//
// The token and the code go to the given address alone: no redirect is followed.
package jupyter

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/coder/websocket"

	"joey/internal/fault"
	"joey/internal/llm/client"
)

const (
	startTime = time.Minute
	// tidyTime is how long the server gets to end a kernel. It gives the kernel five seconds of those.
	tidyTime = 10 * time.Second
	// maxMessage bounds one piece of output, such as a picture.
	maxMessage = 16 << 20
)

// Kernel is a Python process on a server.
type Kernel struct {
	server, id, session string
	http                *http.Client
	header              http.Header
	socket              *websocket.Conn
}

// Start returns a kernel that is ready for Run, which must follow.
func Start(ctx context.Context, server, token string) (*Kernel, error) {
	k := &Kernel{server: server, session: rand.Text(), http: client.NewHTTPClient()}
	// A server without a token wants a cookie and a header that agree.
	k.header = http.Header{"User-Agent": {"joey"}, "Cookie": {"_xsrf=" + k.session}, "X-Xsrftoken": {k.session}}
	if token != "" {
		k.header.Set("Authorization", "token "+token)
	}
	limited, cancel := context.WithTimeout(ctx, startTime)
	defer cancel()
	err := k.create(limited)
	if err == nil {
		err = k.connect(limited)
	}
	if err == nil {
		return k, nil
	}
	_ = k.remove(ctx) // The first failure is the one to tell.
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return nil, err
}

// create outlasts ctx a little, since a kernel cannot be deleted until the server has named it.
func (k *Kernel) create(ctx context.Context) error {
	lingering, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(tidyTime, cancel) })()
	reply, err := k.request(lingering, http.MethodPost, "", "{}")
	if err != nil {
		return err
	}
	var created struct{ ID string }
	if json.Unmarshal(reply, &created) != nil || created.ID == "" {
		return k.unusable("answered with something other than a kernel")
	}
	k.id = url.PathEscape(created.ID)
	return nil
}

// connect waits for the kernel, so that its start is not counted against the code's time.
func (k *Kernel) connect(ctx context.Context) error {
	address := k.server + "/api/kernels/" + k.id + "/channels?session_id=" + k.session
	socket, response, err := websocket.Dial(ctx, address, &websocket.DialOptions{HTTPClient: k.http, HTTPHeader: k.header}) //nolint:bodyclose // Dial does.
	if err != nil && response != nil {
		return k.unusable(fmt.Sprintf("refused the kernel's WebSocket with status %d", response.StatusCode))
	} else if err != nil {
		return k.unreachable(err)
	}
	k.socket = socket
	socket.SetReadLimit(maxMessage)
	return k.greet(ctx)
}

// greet waits until the kernel answers.
func (k *Kernel) greet(ctx context.Context) error {
	asked, err := k.send(ctx, "kernel_info_request", map[string]any{})
	for err == nil {
		var m message
		switch m, err = k.receive(ctx); {
		case m.died():
			return k.unusable("could not start its kernel")
		case m.Parent.ID != asked || m.Header.Type != "kernel_info_reply":
		case m.Content.Language.Name != "python":
			return k.unusable("has a default kernel that is not Python")
		default:
			return nil
		}
	}
	return k.unreachable(err)
}

// remove deletes the kernel, even after ctx has ended.
func (k *Kernel) remove(ctx context.Context) error {
	defer k.http.CloseIdleConnections()
	if k.socket != nil {
		_ = k.socket.CloseNow()
	}
	if k.id == "" {
		return nil
	}
	return k.tidy(ctx, http.MethodDelete, "")
}

func (k *Kernel) tidy(ctx context.Context, method, operation string) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), tidyTime)
	defer cancel()
	_, err := k.request(ctx, method, "/"+k.id+operation, "")
	return err
}

func (k *Kernel) request(ctx context.Context, method, path, body string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, k.server+"/api/kernels"+path, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	// The code may run for so long that a kept connection would be dead by the time of the next request.
	request.Header, request.Close = k.header, true
	response, err := k.http.Do(request)
	if err != nil {
		return nil, k.unreachable(err)
	}
	defer func() { _ = response.Body.Close() }()
	switch status := response.StatusCode; {
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return nil, &fault.Error{
			Code:    "jupyter_token",
			Message: fmt.Sprintf("The Jupyter server at %s did not accept the token.", k.server),
			Fix:     "Enter it again in Settings. `jupyter server list` on the server shows it; a restart there may have changed it.",
		}
	case status >= http.StatusBadRequest:
		return nil, k.unusable(fmt.Sprintf("answered with status %d", status))
	case status >= http.StatusMultipleChoices:
		return nil, k.unusable("redirects elsewhere, which Joey does not follow")
	}
	reply, err := io.ReadAll(io.LimitReader(response.Body, 64<<10))
	if err != nil {
		return nil, k.unreachable(err)
	}
	return reply, nil
}

func (k *Kernel) unreachable(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err
	}
	reason := err.Error()
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		reason = "it did not answer in time"
	}
	return &fault.Error{
		Code:    "jupyter_unreachable",
		Message: fmt.Sprintf("The Jupyter server at %s cannot be reached (%s). The code was not sent.", k.server, reason),
		Fix:     "Check that it runs, and that it listens on an address that this device can reach.",
	}
}

func (k *Kernel) unusable(problem string) error {
	return &fault.Error{
		Code:    "jupyter_unusable",
		Message: fmt.Sprintf("The server at %s %s. The code was not sent.", k.server, problem),
		Fix:     "Check that a Python notebook runs at that address in a browser. On a JupyterHub, it ends in /user/NAME.",
	}
}
