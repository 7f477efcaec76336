package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

func newPicoClaw(binary string) *program {
	return &program{
		name: "PicoClaw", binary: binary, health: "/health", workspace: ".picoclaw/workspace",
		// Its replies and notices of calls leave through a queue, at ten a second. Turns sent back to
		// back would time that throttle, which a person does not meet, and get each other's replies.
		pace: 100 * time.Millisecond, diskTurns: 30,
		install: installPicoClaw, open: openPicoClaw,
		read:  func(path string) call { return call{"read_file", object{"path": path}} },
		write: func(path, content string) call { return call{"write_file", object{"path": path, "content": content}} },
		shell: func(command string) call { return call{"exec", object{"action": "run", "command": command}} },
	}
}

func installPicoClaw(d *daemon, s settings) ([]string, error) {
	if _, err := d.output("onboard"); err != nil {
		return nil, err
	}
	// This file would override the keys below.
	if err := os.Remove(filepath.Join(d.home, ".picoclaw/.security.yml")); err != nil {
		return nil, err
	}
	d.token = rand.Text()
	agent, streaming := object{"model_name": "mock"}, object{"enabled": true}
	if s == wholeHistory {
		agent["summarize_message_threshold"], agent["context_window"] = 1_000_000, 1_000_000
	}
	return []string{"gateway"}, writeFile(filepath.Join(d.home, ".picoclaw/config.json"), toJSON(object{
		"version": 3,
		"agents":  object{"defaults": agent},
		"model_list": []object{
			{"model_name": "mock", "model": "openai/mock", "api_base": d.model.URL + "/v1", "api_keys": []string{"bench-model-key"}, "streaming": streaming},
		},
		"channel_list": object{"pico": object{"enabled": true, "type": "pico", "settings": object{"token": d.token, "streaming": streaming}}},
		"gateway":      object{"host": "127.0.0.1", "port": d.port},
	}))
}

func openPicoClaw(d *daemon, id string) (*chat, error) {
	id = cmp.Or(id, rand.Text())
	//nolint:bodyclose // The library closes it.
	socket, _, err := websocket.Dial(d.lab.ctx, d.url("/pico/ws?session_id="+id), &websocket.DialOptions{
		HTTPClient: d.client, HTTPHeader: http.Header{"Authorization": {"Bearer " + d.token}},
	})
	if err != nil {
		return nil, err
	}
	end := func() (string, error) {
		ctx, cancel := context.WithTimeout(d.lab.ctx, patience)
		defer cancel()
		for {
			var frame struct {
				Type    string
				Payload struct {
					Content, Message string
					Usage            object `json:"context_usage"`
				}
			}
			switch err := wsjson.Read(ctx, socket, &frame); {
			case err != nil || frame.Payload.Usage != nil: // Only a turn's last frame has the usage.
				return frame.Payload.Content, err
			case frame.Type == "error":
				return "", fmt.Errorf("the turn failed: %s", frame.Payload.Message)
			}
		}
	}
	return &chat{daemon: d, id: id, close: func() { _ = socket.CloseNow() }, send: func(text string) (ending, error) {
		return end, wsjson.Write(d.lab.ctx, socket, object{"type": "message.send", "id": rand.Text(), "payload": object{"content": text}})
	}}, nil
}
