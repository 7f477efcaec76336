// Package ragflow searches the datasets of a RAGFlow server.
//
// The key and the question go to the given address alone: no redirect is followed.
package ragflow

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"joey/internal/config"
	"joey/internal/fault"
	"joey/internal/llm/client"
	"joey/internal/tool"
)

const (
	// patience allows for a server that must first load its embedding model.
	patience = time.Minute
	maxReply = 8 << 20
	// badKey is the code in a reply, which has the status 200.
	badKey = 109
)

// ErrNotSetUp says that there is nothing to ask.
var ErrNotSetUp = &fault.Error{
	Kind:    fault.Unsupported,
	Code:    "ragflow_not_set_up",
	Message: "No RAGFlow server and dataset are set up.",
	Fix:     "Give its address, key and dataset IDs in Hub > Knowledge > RAGFlow.",
}

// Server is one server, with what to search on it.
type Server struct{ config.Knowledge }

// Configured returns the server of the settings in force, with its key.
func Configured(settings *config.File) Server {
	server := Server{settings.Get().Knowledge}
	server.RAGFlowKey = settings.RAGFlowKey(server.RAGFlowURL)
	return server
}

// Chunk is RAGFlow's word for a passage.
type Chunk struct {
	Content  string `json:"content"`
	Document string `json:"document_keyword"`
}

type reply struct {
	Code    *int
	Message string
	// Data is false or null beside an error.
	Data json.RawMessage
}

// Search returns the best chunks for a question. A fault with the code ragflow_refused quotes the server.
func (s Server) Search(ctx context.Context, question string, limit int) ([]Chunk, error) {
	if !s.HasRAGFlow() {
		return nil, ErrNotSetUp
	}
	status, body, err := s.post(ctx, tool.JSON(map[string]any{"question": question, "dataset_ids": s.RAGFlowDatasets, "page_size": limit}))
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	} else if err != nil {
		return nil, s.unreachable(err)
	}
	var answer reply
	var data struct{ Chunks []Chunk }
	understood := json.Unmarshal(body, &answer) == nil && answer.Code != nil
	switch {
	case status == http.StatusUnauthorized || understood && (*answer.Code == badKey || *answer.Code == http.StatusUnauthorized):
		return nil, &fault.Error{
			Kind:    fault.Upstream,
			Code:    "ragflow_key",
			Message: fmt.Sprintf("RAGFlow at %s did not accept the key.", s.RAGFlowURL),
			Fix:     "Make one on RAGFlow's API page, and enter it in Hub > Knowledge > RAGFlow.",
		}
	case understood && *answer.Code != 0:
		return nil, &fault.Error{
			Kind:    fault.Upstream,
			Code:    "ragflow_refused",
			Message: fmt.Sprintf("RAGFlow refused the search with code %d: %q.", *answer.Code, tool.Clip(answer.Message, 300)),
			Fix:     "Check the dataset IDs, and that a search works in RAGFlow itself.",
		}
	case !understood || json.Unmarshal(answer.Data, &data) != nil || data.Chunks == nil:
		return nil, &fault.Error{
			Kind:    fault.Upstream,
			Code:    "ragflow_unusable",
			Message: fmt.Sprintf("The server at %s answered with status %d, and not as RAGFlow does.", s.RAGFlowURL, status),
			Fix:     "Give the address that RAGFlow's API page shows. Joey follows no redirect.",
		}
	}
	return data.Chunks[:min(len(data.Chunks), limit)], nil
}

func (s Server) post(ctx context.Context, question []byte) (status int, body []byte, err error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.RAGFlowURL+"/api/v1/retrieval", bytes.NewReader(question))
	if err != nil {
		return 0, nil, err
	}
	request.Header = http.Header{"User-Agent": {"joey"}, "Content-Type": {"application/json"}, "Authorization": {"Bearer " + s.RAGFlowKey}}
	request.Close = true
	response, err := client.NewHTTPClient().Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer func() { _ = response.Body.Close() }()
	body, err = io.ReadAll(io.LimitReader(response.Body, maxReply))
	return response.StatusCode, body, err
}

func (s Server) unreachable(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err
	}
	reason := tool.Clip(err.Error(), 200)
	if errors.Is(err, context.DeadlineExceeded) {
		reason = "it did not answer in time"
	}
	return &fault.Error{
		Kind:    fault.Upstream,
		Code:    "ragflow_unreachable",
		Message: fmt.Sprintf("RAGFlow at %s cannot be reached (%s).", s.RAGFlowURL, reason),
		Fix:     "Check that it runs, and that it listens on an address that this device can reach.",
	}
}
