package client

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"
)

// complaint is what a provider said about an error, in any of the shapes that they use.
type complaint struct {
	status int
	// words are for the owner, and may hold the key.
	words string
	// text is the words in lower case, and the labels, which often say more.
	text string
	// isError is false for a body that only failed to parse.
	isError    bool
	sentImages bool
	// wait is how long it asks us to hold off, or 0.
	wait time.Duration
}

// Error is for the log, so it leaves the words out.
func (c *complaint) Error() string {
	return fmt.Sprintf("the provider answered with status %d", c.status)
}

func readComplaint(status int, header http.Header, body []byte, sentImages bool) *complaint {
	said := &complaint{status: status, sentImages: sentImages}
	var document any
	if json.Unmarshal(body, &document) == nil {
		said.words = wordsIn(document)
		said.noteLabels(document)
	} else if text := strings.TrimSpace(string(body)); !strings.ContainsAny(text, "<{[") {
		said.words, said.isError = text, true
	}
	said.text = strings.ToLower(said.words + said.text)
	// An error inside a stream names the status that it was too late to send.
	for _, kind := range streamedStatuses {
		if said.status == http.StatusOK && said.matches(kind.label) {
			said.status = kind.status
		}
	}
	said.wait = said.waitHint(header)
	return said
}

func wordsIn(value any) string {
	switch value := value.(type) {
	case string:
		return value
	case []any:
		if len(value) > 0 {
			return wordsIn(value[0])
		}
	case map[string]any:
		// OpenRouter's own message only says that the provider behind it failed.
		if metadata, _ := value["metadata"].(map[string]any); metadata["raw"] != nil && value["message"] != nil {
			return cmp.Or(wordsIn(map[string]any{"message": metadata["raw"]}), wordsIn(value["message"]))
		}
		for _, key := range []string{"error", "response", "x_groq", "message", "detail", "msg", "code", "type"} {
			words := wordsIn(value[key])
			// A gateway may pass an error on as a string of JSON.
			if inner := new(any); json.Unmarshal([]byte(words), inner) == nil {
				words = wordsIn(*inner)
			}
			if words != "" {
				return words
			}
		}
	}
	return ""
}

func (c *complaint) noteLabels(value any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			c.noteLabels(item)
		}
	case map[string]any:
		c.isError = c.isError || value["error"] != nil || value["detail"] != nil || value["object"] == "error"
		for _, key := range []string{"code", "type", "param", "status", "loc", "n_ctx", "retryDelay"} {
			if value[key] != nil {
				c.text += fmt.Sprintf(" ; %s=%v", key, value[key])
			}
		}
		if code, isNumber := value["code"].(float64); isNumber && c.status == http.StatusOK && code >= 400 && code < 600 {
			c.status = int(code)
		}
		for _, key := range []string{"error", "response", "message", "detail", "details"} {
			c.noteLabels(value[key])
		}
	}
}
