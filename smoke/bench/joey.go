package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"joey/internal/termux/sim"
)

func newJoey(binary string) *program {
	return &program{
		name: "Joey", binary: binary, health: "/api/health", page: "/", workspace: ".joey/workspace",
		diskTurns: 500, install: installJoey, open: openJoey, unreachable: unreachableInJoey,
		read:  func(path string) call { return call{"file_read", object{"path": path}} },
		write: func(path, content string) call { return call{"file_write", object{"path": path, "content": content}} },
		shell: func(command string) call { return call{"shell_exec", object{"command": command}} },
	}
}

func installJoey(d *daemon, s settings) ([]string, error) {
	llm := object{"provider": "custom", "base_url": d.model.URL + "/v1", "model": "mock", "api_key": "bench-model-key"}
	if s == wholeHistory {
		llm["context_window"] = 1_000_000
	}
	// With the termux commands on PATH, Joey offers all that it would on a phone.
	_, err := sim.Install(d.home, d.binary)
	if err := errors.Join(err, writeFile(filepath.Join(d.home, ".joey/config.json"), toJSON(object{"llm": llm}))); err != nil {
		return nil, err
	}
	token, err := d.output("token")
	d.token = strings.TrimSpace(token)
	return []string{"serve", "--port", strconv.Itoa(d.port)}, err
}

type joeyEvent struct {
	Type, ID, Text, Message string
	SessionID               string `json:"session_id"`
}

func openJoey(d *daemon, id string) (*chat, error) {
	c := &chat{daemon: d, id: id, close: func() {}}
	c.send = func(text string) (ending, error) {
		body, err := d.request("/api/chat", object{"message": text, "session_id": c.id})
		if err != nil {
			return nil, err
		}
		lines := bufio.NewReader(body)
		accepted, err := nextEvent(lines)
		if err != nil {
			return nil, errors.Join(err, body.Close())
		}
		c.id = accepted.SessionID
		return func() (string, error) {
			reply, err := followJoey(c, lines)
			if err == nil {
				_, err = io.Copy(io.Discard, lines) // This keeps the connection for the next turn.
			}
			return reply, errors.Join(err, body.Close())
		}, nil
	}
	return c, nil
}

func nextEvent(lines *bufio.Reader) (event joeyEvent, _ error) {
	for {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return event, err
		}
		if data, ok := bytes.CutPrefix(line, []byte("data:")); ok {
			err := json.Unmarshal(data, &event)
			return event, err
		}
	}
}

// elsewhere is the decision that leaves a card to another door.
const elsewhere = ""

func followJoey(c *chat, lines *bufio.Reader) (reply string, _ error) {
	for {
		event, err := nextEvent(lines)
		switch event.Type {
		case "text":
			reply += event.Text
		case "approval":
			if c.decide == nil {
				return "", errors.New("a needless card was raised")
			}
			if decision := c.decide(); decision != elsewhere {
				_, err = drain(c.request("/api/approvals/"+event.ID, object{"decision": decision}))
			}
		case "error":
			err = errors.New(event.Message)
		}
		if err != nil || event.Type == "done" {
			return reply, err
		}
	}
}

// runTool times a call through the API, which must succeed.
func (d *daemon) runTool(name string, arguments object, data any) (time.Duration, error) {
	result := struct {
		Status, Error string
		Data          any
	}{Data: data}
	took, err := d.exchange("/api/tools/"+name, arguments, &result)
	if err == nil && result.Status != "ok" {
		err = fmt.Errorf("%s ended as %s: %s", name, result.Status, result.Error)
	}
	return took, err
}

// unreachableInJoey looks for each tool that the request leaves out with tool_search.
func unreachableInJoey(d *daemon, r *request) (missing []string, _ error) {
	names := func(text json.RawMessage, name string) bool { return bytes.Contains(text, []byte(`"name":"`+name+`"`)) }
	offered := func(name string) bool {
		return slices.ContainsFunc(r.Tools, func(declared json.RawMessage) bool { return names(declared, name) })
	}
	var tools struct {
		Items []struct {
			Name      string
			Available bool
		}
	}
	if _, err := d.exchange("/api/tools", nil, &tools); err != nil {
		return nil, err
	}
	for _, t := range tools.Items {
		if !t.Available || offered(t.Name) {
			continue
		}
		var found json.RawMessage
		if _, err := d.runTool("tool_search", object{"query": t.Name}, &found); err != nil {
			return nil, err
		}
		if !offered("tool_search") || !names(found, t.Name) {
			missing = append(missing, t.Name)
		}
	}
	return missing, nil
}
