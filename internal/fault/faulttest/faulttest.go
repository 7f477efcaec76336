// Package faulttest checks errors in tests.
package faulttest

import (
	"strings"
	"testing"

	"joey/internal/fault"
)

// OK stops the test on an error.
func OK(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Want stops the test unless err is a fault with this code, a fix, and all these words.
func Want(t testing.TB, err error, code string, words ...string) {
	t.Helper()
	if !fault.Is(err, code) || fault.From(err).Fix == "" {
		t.Fatalf("got the error %#v, want %s with a fix", err, code)
	}
	for _, word := range words {
		if text := fault.From(err).Error(); !strings.Contains(text, word) {
			t.Fatalf("%q does not mention %q", text, word)
		}
	}
}
