// Package ragflowtest is a RAGFlow server for tests. It refuses what the real one does, and as it does: under status 200.
package ragflowtest

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
)

// What the server takes, and has.
const (
	Key     = "ragflow-0123456789abcdef"
	Dataset = "b2a62730759d11ef987d0242ac120004"
	Name    = "boiler.pdf"
	Text    = "Bleed the radiators before winter."
)

type object = map[string]any

// Server counts the requests that it gets.
type Server struct {
	URL   string
	Asked atomic.Int32
}

// Start serves until the test ends.
func Start(t testing.TB) *Server {
	s, routes := &Server{}, http.NewServeMux()
	routes.HandleFunc("POST /api/v1/retrieval", func(w http.ResponseWriter, r *http.Request) {
		s.Asked.Add(1)
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(answer(r))
	})
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

func answer(r *http.Request) object {
	var asked struct {
		Question string   `json:"question"`
		Datasets []string `json:"dataset_ids"`
		PageSize int      `json:"page_size"`
	}
	decoder := json.NewDecoder(r.Body)
	decoder.DisallowUnknownFields()
	switch {
	case r.Header.Get("Authorization") != "Bearer "+Key:
		return object{"code": 109, "data": false, "message": "The key is not valid."}
	case r.Header.Get("Content-Type") != "application/json" || decoder.Decode(&asked) != nil:
		return object{"code": 100, "data": nil, "message": "The body is not JSON of the right shape."}
	case asked.Question == "" || len(asked.Datasets) == 0 || asked.PageSize < 1 || asked.PageSize > 100:
		return object{"code": 102, "message": "An argument is missing or out of range."}
	}
	for _, id := range asked.Datasets {
		if id != Dataset {
			return object{"code": 102, "message": "No dataset of yours is called " + id + "."}
		}
	}
	chunks := []object{}
	if strings.Contains(asked.Question, "radiator") {
		chunks = append(chunks, object{"content": Text, "document_keyword": Name, "dataset_id": Dataset, "positions": []string{""}, "similarity": 0.9})
	}
	return object{"code": 0, "data": object{"chunks": chunks, "doc_aggs": []object{}, "total": len(chunks)}}
}
