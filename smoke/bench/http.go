package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"
)

type object = map[string]any

func toJSON(value any) string {
	text, _ := json.Marshal(value) // Only strings, numbers and maps of them come here.
	return string(text)
}

func (d *daemon) url(path string) string { return fmt.Sprintf("http://127.0.0.1:%d%s", d.port, path) }

// request is a POST if there is a body, and else a GET. A status from 300 up is an error.
func (d *daemon) request(path string, body object) (io.ReadCloser, error) {
	method, content := http.MethodGet, ""
	if body != nil {
		method, content = http.MethodPost, toJSON(body)
	}
	return d.send(method, path, bytes.NewBufferString(content))
}

func (d *daemon) send(method, path string, body io.Reader) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(d.lab.ctx, method, d.url(path), body)
	if err != nil {
		return nil, err
	}
	request.Header = http.Header{"Authorization": {"Bearer " + d.token}, "Content-Type": {"application/json"}}
	response, err := d.client.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode >= http.StatusMultipleChoices {
		said, _ := drain(response.Body, nil)
		return nil, fmt.Errorf("%s answered %s: %s", path, response.Status, said)
	}
	return response.Body, nil
}

func drain(body io.ReadCloser, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	content, err := io.ReadAll(body)
	return content, errors.Join(err, body.Close())
}

func (d *daemon) fetch(path string) ([]byte, error) { return drain(d.request(path, nil)) }

// exchange times a request to its last byte, and then decodes the reply.
func (d *daemon) exchange(path string, body object, into any) (time.Duration, error) {
	began := time.Now()
	content, err := drain(d.request(path, body))
	took := time.Since(began)
	if err != nil {
		return 0, err
	}
	return took, json.Unmarshal(content, into)
}
