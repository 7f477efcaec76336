package chattest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path"
	"slices"
)

// Vector is the embedding of a text.
func Vector(text string) []float32 { return []float32{float32(len(text)), float32(text[0]), 1} }

// answer serves the routes that are not streamed. The words of a recording are its bytes.
func (s *Server) answer(route string, header http.Header, body []byte) (object, error) {
	isOllama := s.protocol == &ollama
	switch {
	case route == "GET /api/tags" && isOllama:
		return object{"models": []object{{"name": Model}}}, nil
	case route == "POST /api/show" && isOllama:
		return object{"capabilities": []string{"completion", "tools", "vision", "thinking"}, "model_info": object{"scripted.context_length": Context}}, nil
	case route == "GET /models" && s.protocol == &messages:
		return object{"data": []object{{"id": Model, "max_input_tokens": Context}}, "has_more": false}, nil
	case route == "GET /models" && !isOllama:
		return object{"data": []object{{"id": Model}}}, nil
	case s.embeds > 0 && route == map[bool]string{false: "POST /embeddings", true: "POST /api/embed"}[isOllama]:
		return s.embed(body)
	case s.transcribes && route == "POST /audio/transcriptions":
		return transcribe(&http.Request{Method: http.MethodPost, Header: header, Body: io.NopCloser(bytes.NewReader(body))})
	}
	return nil, errors.New("no such route")
}

// embed counts a token for each text.
func (s *Server) embed(body []byte) (object, error) {
	var request struct {
		Model string
		Input []string
	}
	if err := strictly(body, &request); err != nil {
		return nil, err
	}
	if texts := request.Input; request.Model == "" || len(texts) == 0 || len(texts) > s.embeds || slices.Contains(texts, "") {
		return nil, fmt.Errorf("give a model and from 1 to %d texts, none of them empty", s.embeds)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	var vectors [][]float32
	var data []object
	for i, text := range request.Input {
		if err := s.fits(len(text) / 4); err != nil {
			return nil, err
		}
		vectors, data = append(vectors, Vector(text)), append(data, object{"index": i, "embedding": Vector(text)})
	}
	if s.protocol == &ollama {
		return object{"embeddings": vectors, "prompt_eval_count": len(vectors)}, nil
	}
	slices.Reverse(data) // Only the index is promised.
	return object{"data": data, "usage": object{"prompt_tokens": len(data)}}, nil
}

func transcribe(r *http.Request) (object, error) {
	file, described, err := r.FormFile("file")
	if err != nil {
		return nil, err
	}
	if r.FormValue("model") == "" || !among(".flac .mp3 .mp4 .mpeg .mpga .m4a .ogg .wav .webm", path.Ext(described.Filename)) {
		return nil, errors.New("give a model, and a file of a known type")
	}
	audio, err := io.ReadAll(file)
	return object{"text": " " + string(audio)}, err
}
