package catalog

import (
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"joey/internal/fault/faulttest"
	"joey/internal/llm"
)

const published = `{
	"openai": {"id": "openai", "models": {
		"x": {"tool_call": true, "reasoning": true, "temperature": false, "modalities": {"input": ["text", "image"], "output": ["text"]},
			"limit": {"context": 400000, "input": 272000, "output": 9000}, "cost": {"input": 2, "output": 8, "cache_read": 0.5, "cache_write": 0}},
		"x-2024-05-13": {"tool_call": true, "cost": {"input": 5, "output": 15}},
		"x-2024-06-01": {"tool_call": true},
		"old": {"tool_call": true, "status": "deprecated", "cost": {"input": 30, "output": 60}},
		"half-priced": {"tool_call": true, "cost": {"input": 1}},
		"odd": {"tool_call": true, "limit": "large"},
		"painter": {"tool_call": false, "modalities": {"input": ["text"], "output": ["image"]}},
		"x-embedding": {"limit": {"context": 8191, "output": 1536}, "cost": {"input": 0.02, "output": 0}},
		"listener": {"modalities": {"input": ["audio"], "output": ["text"]}}}},
	"google": {"models": {"tiered": {"tool_call": true, "limit": {"context": 1000000},
		"cost": {"input": 3, "output": 12, "tiers": [{"tier": {"type": "context", "size": 200000}, "input": 6, "output": 18}]}}}},
	"togetherai": {"models": {"Lab/Big": {"tool_call": true, "cost": {"input": 4, "output": 4}}}},
	"openrouter": {"models": {
		"lab/paid": {"tool_call": true, "cost": {"input": 7, "output": 7}},
		"lab/gift:free": {"tool_call": true, "cost": {"input": 0, "output": 0}},
		"router": {"tool_call": true, "cost": {"input": -1, "output": -1}}}},
	"ollama-cloud": {"models": {"x": {"tool_call": true, "cost": {"input": 9, "output": 9}}}},
	"another": []
}`

func refreshFrom(t *testing.T, c *Catalog, handler http.HandlerFunc) (int, error) {
	server := httptest.NewServer(handler)
	defer server.Close()
	return c.Refresh(t.Context(), server.Client(), server.URL)
}

func answer(body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) }
}

func refreshed(t *testing.T, dir string) *Catalog {
	t.Helper()
	c := New(dir)
	if count, err := refreshFrom(t, c, answer(published)); count != 12 || err != nil {
		t.Fatalf("Refresh() = %d, %v, want 12", count, err)
	}
	return c
}

func wantSame[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func ids(models []llm.Listed) (found []string) {
	for _, model := range models {
		found = append(found, model.ID)
	}
	return found
}

func TestAPriceIsTheModelsOwn(t *testing.T) {
	const unknown = -1
	c := refreshed(t, t.TempDir())
	for _, row := range []struct {
		claim, provider, model string
		input                  float64
	}{
		{"case and spaces do not matter", "together", " lab/BIG ", 4},
		{"nor does Gemini's prefix", "gemini", "models/tiered", 3},
		{"a snapshot is its model", "openai", "x-2026-01-31", 2},
		{"however the date is written", "anthropic", "claude-haiku-4-5-20251001", 1},
		{"unless it has its own price", "openai", "x-2024-05-13", 5},
		{"or its own row without one", "openai", "x-2024-06-01", unknown},
		{"a mini is another model", "openai", "x-mini", unknown},
		{"and so is its snapshot", "openai", "x-mini-2026-01-31", unknown},
		{"a version is no date", "openai", "x-2508", unknown},
		{"nor are any eight digits", "openai", "x-12345678", unknown},
		{"a free model is not the paid one", "openrouter", "lab/paid:free", unknown},
		{"a paid model is not the free one", "openrouter", "lab/gift", unknown},
		{"free is a price", "openrouter", "lab/gift:free", 0},
		{"minus one is not", "openrouter", "router", unknown},
		{"nor is half of one", "openai", "half-priced", unknown},
		{"another provider has other prices", "custom", "x", unknown},
		{"the owner's Ollama is not the hosted one", "ollama", "x", unknown},
		{"a retired model is still priced", "openai", "old", 30},
		{"so is one that only the built-in table has", "openai", "gpt-4o-mini", 0.15},
	} {
		got := float64(unknown)
		if price := c.Facts(row.provider, row.model).Price; price != nil {
			got = price.Input
		}
		if got != row.input {
			t.Errorf("%s: %s costs %v, want %v", row.claim, row.model, got, row.input)
		}
	}
}

func TestARefreshOutlivesARestart(t *testing.T) {
	dir, start := t.TempDir(), time.Now()
	refreshed(t, dir)
	c := New(dir)
	wantSame(t, c.Facts("openai", "x"), llm.Facts{
		Context: 272000, Output: 9000, Price: &llm.Price{Input: 2, Output: 8, CacheRead: new(0.5)},
		Vision: new(true), Reasons: new(true), Samples: new(false),
	})
	wantSame(t, c.Facts("openai", "x-embedding"), llm.Facts{Context: 8191, Price: &llm.Price{Input: 0.02}})
	wantSame(t, c.Facts("gemini", "tiered").Context, 200000)
	wantSame(t, ids(c.Models("openai")), []string{"half-priced", "listener", "x", "x-2024-05-13", "x-2024-06-01", "x-embedding"})
	wantSame(t, ids(c.Models("together")), []string{"Lab/Big"})
	if at := c.RefreshedAt(); at.Before(start) || at.After(time.Now()) {
		t.Errorf("RefreshedAt() = %v", at)
	}
}

func TestAListingOutranksTheTable(t *testing.T) {
	dir := t.TempDir()
	c := New(dir)
	wantSame(t, c.Facts("openai", "x"), llm.Facts{})
	faulttest.OK(t, c.Learn("openai", []llm.Listed{{ID: "dropped", Facts: llm.Facts{Context: 1}}}))
	faulttest.OK(t, c.Learn("openai", []llm.Listed{
		{ID: "x", Facts: llm.Facts{Context: 5000, Vision: new(false), Price: &llm.Price{Input: math.NaN()}}},
		{ID: "x-2026-01-31"},
		{ID: ""},
	}))
	wantSame(t, c.Facts("openai", "x"), llm.Facts{Context: 5000, Vision: new(false)})
	_, err := refreshFrom(t, c, answer(published))
	faulttest.OK(t, err)
	want := llm.Facts{
		Context: 5000, Output: 9000, Price: &llm.Price{Input: 2, Output: 8, CacheRead: new(0.5)},
		Vision: new(false), Reasons: new(true), Samples: new(false),
	}
	for _, c := range []*Catalog{c, New(dir)} {
		wantSame(t, c.Facts("openai", "x"), want)
		wantSame(t, c.Models("openai"), []llm.Listed{{ID: "x", Facts: want}, {ID: "x-2026-01-31", Facts: want}})
	}
	faulttest.OK(t, c.Learn("openai", nil))
	wantSame(t, c.Facts("openai", "x").Context, 272000)
}

func TestABadAnswerChangesNothing(t *testing.T) {
	dir := t.TempDir()
	c := refreshed(t, dir)
	before, err := os.ReadFile(filepath.Join(dir, fileName))
	faulttest.OK(t, err)
	for _, row := range []struct {
		handler     http.HandlerFunc
		code, words string
	}{
		{answer(""), "catalog_unreadable", "empty"},
		{answer("\n<!DOCTYPE html><title>Sign in</title>"), "catalog_unreadable", "web page"},
		{answer(published[:500]), "catalog_unreadable", "format"},
		{answer("[]"), "catalog_unreadable", "format"},
		{answer("null"), "catalog_unreadable", "no model"},
		{answer(`{"openai": {"models": {}}, "error": "busy"}`), "catalog_unreadable", "no model"},
		{answer(published + strings.Repeat(" ", maxMegabytes<<20)), "catalog_unreadable", "32 MB"},
		{http.NotFound, "catalog_unreachable", "404"},
		{func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, "catalog_unreachable", "did not answer"},
		{func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", "9") }, "catalog_unreachable", "broke off"},
	} {
		_, err := refreshFrom(t, c, row.handler)
		faulttest.Want(t, err, row.code, row.words)
	}
	after, err := os.ReadFile(filepath.Join(dir, fileName))
	faulttest.OK(t, err)
	wantSame(t, after, before)
}

func TestADamagedFileLeavesTheBuiltInTable(t *testing.T) {
	want := New(t.TempDir()).Models("anthropic")
	for _, content := range []string{"", "null", "\x00\x00", `{"refreshed_at": "2026-01-01T00:00:00Z", "refreshed": {"anthropic": 3}}`} {
		dir := t.TempDir()
		faulttest.OK(t, os.WriteFile(filepath.Join(dir, fileName), []byte(content), 0o600))
		c := New(dir)
		wantSame(t, c.Models("anthropic"), want)
		wantSame(t, c.RefreshedAt(), time.Time{})
		faulttest.OK(t, c.Learn("custom", []llm.Listed{{ID: "m"}}))
		wantSame(t, ids(c.Models("custom")), []string{"m"})
	}
}

func TestEveryHostedProviderHasAPricedModel(t *testing.T) {
	c, rows := New(t.TempDir()), 0
	for _, provider := range theirNames {
		models := c.Models(provider.ours)
		rows += len(models)
		if !slices.ContainsFunc(models, func(m llm.Listed) bool { return m.Price != nil && m.Price.Output > 0 && m.Context > 0 }) {
			t.Errorf("%s has only %v", provider.ours, ids(models))
		}
	}
	wantSame(t, rows, len(builtIn))
	for _, provider := range llm.Providers {
		if provider.KeyPage != "" && len(c.Models(provider.ID)) == 0 {
			t.Errorf("%s has no models", provider.ID)
		}
	}
}

func TestAskingAgainAllocatesNothing(t *testing.T) {
	c := refreshed(t, t.TempDir())
	wantSame(t, testing.AllocsPerRun(10, func() { c.Facts("openai", "X-2026-01-31"); c.Facts("custom", "unknown") }), 0)
}
