package secret

import (
	"cmp"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// TokenPrefix starts every access token, so that one can be redacted though only its hash is stored.
const TokenPrefix = "joey_"

// Placeholder stands where a secret was.
const Placeholder = "[secret hidden by Joey]"

const (
	maskDots = "••••"
	// shortest keeps a stand-in key such as "none" from eating ordinary words.
	shortest = 8
)

var tokenPattern = regexp.MustCompile(TokenPrefix + `[A-Z2-7]{26,}`)

// Redactor removes the secrets that it has learnt from text. The zero value is ready to use.
type Redactor struct {
	mu     sync.RWMutex
	values []string
}

// Learn adds a secret, as it is and as it would stand inside quotes.
func (r *Redactor) Learn(value string) {
	if len(value) < shortest {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	quoted := strconv.Quote(value)
	for _, form := range []string{value, quoted[1 : len(quoted)-1]} {
		if !slices.Contains(r.values, form) {
			r.values = append(r.values, form)
		}
	}
	// Longest first, or a secret that starts with another would keep its tail.
	slices.SortFunc(r.values, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
}

// Redact returns text without any known secret or access token.
func (r *Redactor) Redact(text string) string {
	r.mu.RLock()
	defer r.mu.RUnlock()
	for _, value := range r.values {
		text = strings.ReplaceAll(text, value, Placeholder)
	}
	if strings.Contains(text, TokenPrefix) {
		text = tokenPattern.ReplaceAllString(text, Placeholder)
	}
	return text
}

// Writer redacts each write on its way to sink. A secret must not span two writes.
func (r *Redactor) Writer(sink io.Writer) io.Writer { return redactingWriter{r, sink} }

type redactingWriter struct {
	*Redactor
	sink io.Writer
}

func (w redactingWriter) Write(p []byte) (int, error) {
	_, err := io.WriteString(w.sink, w.Redact(string(p)))
	return len(p), err
}

// Mask stands for a secret in a reply. A long one keeps its last four characters.
func Mask(value string) string {
	switch {
	case value == "":
		return ""
	case len(value) < 20:
		return maskDots
	}
	return maskDots + value[len(value)-4:]
}

// IsMask reports whether value came from Mask.
func IsMask(value string) bool { return strings.HasPrefix(value, maskDots) }
