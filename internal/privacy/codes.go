// Package privacy keeps one-time codes from the model, and records which private data it was shown.
//
// A code is masked before a result is stored, so it lives only in memory, until the owner reveals it.
package privacy

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base32"
	"fmt"
	"slices"
	"strings"
	"sync"

	"joey/internal/fault"
)

const keptCodes = 500

// Code is a one-time code that was masked.
type Code struct {
	Value string
	// From is the sender or the app, and Context the message with its codes masked.
	From, Context string

	id string
}

// Codes masks one-time codes and remembers the latest.
type Codes struct {
	key []byte

	mu     sync.Mutex
	latest []Code
}

// NewCodes returns a store with none.
func NewCodes() *Codes { return &Codes{key: []byte(rand.Text())} }

// Mask replaces each code in the parts of one message, such as its title and text, with a stand-in.
// An automated message, which no person typed, is suspected more. Mask the newest last, as the latest codes are kept.
func (c *Codes) Mask(from string, automated bool, parts ...*string) {
	var whole []string
	for _, part := range parts {
		whole = append(whole, *part)
	}
	message := strings.Join(whole, "\n")
	var found []Code
	suspects := finderFor(from+"\n"+message, automated)
	for i, part := range parts {
		var masked strings.Builder
		done := 0
		for _, span := range suspects.find(*part) {
			// A keyed name stays the same when the message is listed again, and says nothing about the code.
			code, mac := Code{Value: (*part)[span[0]:span[1]], From: from}, hmac.New(sha256.New, c.key)
			_, _ = fmt.Fprintf(mac, "%s\x00%s", from, code.Value)
			code.id = strings.ToLower(base32.StdEncoding.EncodeToString(mac.Sum(nil))[:8])
			masked.WriteString((*part)[done:span[0]] + "[hidden code " + code.id + "]")
			found, done = append(found, code), span[1]
		}
		*part = masked.String() + (*part)[done:]
		whole[i] = *part
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	context := strings.TrimSpace(strings.Join(whole, "\n"))
	for _, code := range found[:min(len(found), keptCodes)] {
		code.Context = context
		c.latest = append(slices.DeleteFunc(c.latest, func(old Code) bool { return old.id == code.id }), code)
	}
	c.latest = slices.Delete(c.latest, 0, max(len(c.latest)-keptCodes, 0))
}

// Find returns the code behind a stand-in, given whole or by its ID.
func (c *Codes) Find(id string) (Code, error) {
	id = strings.TrimPrefix(strings.Trim(strings.ToLower(id), "[] "), "hidden code ")
	c.mu.Lock()
	defer c.mu.Unlock()
	if i := slices.IndexFunc(c.latest, func(code Code) bool { return code.id == id }); i >= 0 {
		return c.latest[i], nil
	}
	return Code{}, &fault.Error{
		Kind:    fault.NotFound,
		Code:    "no_such_code",
		Message: "Joey holds no hidden code with that ID. It forgets them when it restarts.",
		Fix:     "List the messages or notifications again, and take the ID from there.",
	}
}
