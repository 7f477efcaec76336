// Package storetest gives a test a real database of its own.
package storetest

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"joey/internal/store"
)

// Open opens the database in dir until the test ends.
func Open(t testing.TB, dir string) *store.Store {
	t.Helper()
	database, err := store.Open(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = database.Close() })
	return database
}

// New opens an empty database.
func New(t testing.TB) *store.Store { return Open(t, t.TempDir()) }

// WantAbsent fails the test if any file in dir holds text.
func WantAbsent(t testing.TB, dir, text string) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	if err != nil || len(entries) == 0 {
		t.Fatalf("nothing to search in %s: %v", dir, err)
	}
	for _, entry := range entries {
		if content, _ := os.ReadFile(filepath.Join(dir, entry.Name())); bytes.Contains(content, []byte(text)) {
			t.Errorf("%s holds %q", entry.Name(), text)
		}
	}
}
