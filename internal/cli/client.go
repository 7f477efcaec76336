package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"

	"joey/internal/app"
	"joey/internal/fault"
	"joey/internal/server"
	"joey/internal/tool"
)

const origin = "http://joey"

// client calls the daemon through the socket in its data folder, which no other app can reach.
type client struct {
	home app.Home
	http *http.Client
}

func connect(g *globals) (*client, error) {
	home, err := g.home()
	dial := func(ctx context.Context, _, _ string) (conn net.Conn, err error) {
		if home.WithSocket(func(address string) error {
			conn, err = new(net.Dialer).DialContext(ctx, "unix", address)
			return err
		}) != nil {
			return nil, &fault.Error{
				Code:    "not_running",
				Message: fmt.Sprintf("Joey is not running on the data folder %s.", home),
				Fix:     "Start it with `joey service start` or `joey serve`. If it runs with --mock, add --mock here too.",
			}
		}
		return conn, nil
	}
	return &client{home: home, http: &http.Client{Transport: &http.Transport{DialContext: dial}}}, err
}

// open sends a request, given as a method and a path, and returns the body of a success.
func (c *client) open(ctx context.Context, pattern string, body any) (io.ReadCloser, error) {
	method, path, _ := strings.Cut(pattern, " ")
	var content []byte
	if body != nil {
		content = tool.JSON(body)
	}
	request, err := http.NewRequestWithContext(ctx, method, origin+path, bytes.NewReader(content))
	if err != nil {
		return nil, err
	}
	return c.send(request)
}

func (c *client) send(request *http.Request) (io.ReadCloser, error) {
	response, err := c.http.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode < http.StatusBadRequest {
		return response.Body, nil
	}
	var problem server.Problem
	if err := errors.Join(json.NewDecoder(response.Body).Decode(&problem), response.Body.Close()); err != nil {
		return nil, fmt.Errorf("the daemon answered %s: %w", response.Status, err)
	}
	return nil, &fault.Error{Code: problem.Code, Message: problem.Detail}
}

// call is open for a JSON reply, which is dropped if into is nil.
func (c *client) call(ctx context.Context, pattern string, body, into any) error {
	reply, err := c.open(ctx, pattern, body)
	if err != nil {
		return err
	}
	if into != nil {
		err = json.NewDecoder(reply).Decode(into)
	}
	return errors.Join(err, reply.Close())
}
