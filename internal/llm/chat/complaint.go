package chat

import (
	"encoding/json"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// complaint is what a provider said about an error, in any of the shapes that they use.
type complaint struct {
	status int
	words  string
	// labels are its code and type, which often say more than its words.
	labels string
	// wait is how long it asks us to hold off, or 0.
	wait time.Duration
}

func readComplaint(status int, header http.Header, body []byte) complaint {
	said := complaint{status: status, wait: retryAfter(header)}
	var document any
	if json.Unmarshal(body, &document) != nil {
		if text := strings.TrimSpace(string(body)); !strings.ContainsAny(text, "<{[") {
			said.words = text
		}
		return said
	}
	said.words = wordsIn(document)
	said.noteLabels(document)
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
		for _, key := range []string{"error", "x_groq", "message", "detail", "msg", "code", "type"} {
			if words := wordsIn(value[key]); words != "" {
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
		c.labels += " " + wordsIn(value["code"]) + " " + wordsIn(value["type"])
		// An error inside a stream carries the status that it was too late to send.
		if code, isNumber := value["code"].(float64); isNumber && c.status == http.StatusOK && code >= 400 {
			c.status = int(code)
		}
		if wait, err := time.ParseDuration(wordsIn(value["retryDelay"])); err == nil {
			c.wait = wait
		}
		c.noteLabels(value["error"])
		c.noteLabels(value["details"])
	}
}

func retryAfter(header http.Header) time.Duration {
	for _, text := range []string{header.Get("Retry-After-Ms") + "ms", header.Get("Retry-After") + "s"} {
		if wait, err := time.ParseDuration(text); err == nil {
			return wait
		}
	}
	if date, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return time.Until(date)
	}
	return 0
}

func (c *complaint) mentions(phrases ...string) bool {
	text := strings.ToLower(c.words + c.labels)
	for _, phrase := range phrases {
		if strings.Contains(text, phrase) {
			return true
		}
	}
	return false
}

func (c *complaint) waitInWords() string {
	if c.wait <= 0 {
		return "a minute"
	}
	return strconv.Itoa(int(max(c.wait.Round(time.Second), time.Second).Seconds())) + " s"
}
