package export_test

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"joey/internal/config"
	"joey/internal/export"
	"joey/internal/fault/faulttest"
	"joey/internal/secret"
	"joey/internal/skill"
	"joey/internal/store/storetest"
)

var ok = faulttest.OK

// home is one data folder.
type home struct {
	*export.Service
	t   *testing.T
	dir string
	sql *sql.DB
}

func newHome(t *testing.T) *home {
	t.Helper()
	h := &home{t: t, dir: t.TempDir()}
	database, redactor := storetest.Open(t, h.dir), &secret.Redactor{}
	vault, err := secret.Open(t.Context(), h.dir, database, redactor)
	ok(t, err)
	settings, err := config.Open(t.Context(), h.dir, vault)
	ok(t, err)
	h.Service = &export.Service{
		Store: database, Config: settings, Vault: vault, Skills: skill.New(filepath.Join(h.dir, "skills"), nil), Redact: redactor.Redact,
		Scratch: filepath.Join(h.dir, "importing"), Now: time.Now, Tidy: func(context.Context) {}, Imported: func(context.Context) {},
	}
	h.sql, err = sql.Open("sqlite", "file:"+filepath.Join(h.dir, "joey.db")+"?_pragma=foreign_keys(1)&_pragma=busy_timeout(5000)")
	ok(t, err)
	t.Cleanup(func() { _ = h.sql.Close() })
	return h
}

// sample is frozen: every release must open it.
func sample(t *testing.T) string {
	t.Helper()
	text, err := os.ReadFile("testdata/version-1.json")
	ok(t, err)
	return string(text)
}

// edited is the sample, with each text replaced by the one after it.
func edited(t *testing.T, pairs ...string) string {
	t.Helper()
	text := sample(t)
	for i := 0; i < len(pairs); i += 2 {
		if !strings.Contains(text, pairs[i]) {
			t.Fatalf("the sample has no %s", pairs[i])
		}
		text = strings.Replace(text, pairs[i], pairs[i+1], 1)
	}
	return text
}

func document(parts string) string { return `{"format":"joey-export","version":1,` + parts + "}" }

func (h *home) try(text string) (export.ImportReport, error) {
	return h.Import(h.t.Context(), strings.NewReader(text), export.Options{})
}

func (h *home) take(text string) export.ImportReport {
	h.t.Helper()
	report, err := h.try(text)
	ok(h.t, err)
	return report
}

func (h *home) export() string {
	h.t.Helper()
	var out bytes.Buffer
	ok(h.t, h.Write(h.t.Context(), &out, export.Options{}))
	return out.String()
}

func (h *home) exec(statement string) {
	h.t.Helper()
	_, err := h.sql.ExecContext(h.t.Context(), statement)
	ok(h.t, err)
}

// rows gives each row of a query as its values, with spaces between.
func (h *home) rows(query string) (lines []string) {
	h.t.Helper()
	rows, err := h.sql.QueryContext(h.t.Context(), query)
	ok(h.t, err)
	defer func() { _ = rows.Close() }()
	columns, _ := rows.Columns()
	for rows.Next() {
		values, targets := make([]any, len(columns)), make([]any, len(columns))
		for i := range values {
			targets[i] = &values[i]
		}
		ok(h.t, rows.Scan(targets...))
		lines = append(lines, strings.TrimSpace(fmt.Sprintln(values...)))
	}
	ok(h.t, rows.Err())
	return lines
}

func (h *home) wantRows(query string, want ...string) {
	h.t.Helper()
	same(h.t, h.rows(query), want)
}

func same[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

type counts = map[string]int64

func (h *home) appliers() export.Appliers {
	return export.Appliers{Settings: func(ctx context.Context, patch []byte) error {
		return h.Config.Update(ctx, func(s *config.Settings) error { return json.Unmarshal(patch, s) })
	}}
}
