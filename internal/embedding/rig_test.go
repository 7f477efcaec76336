package embedding_test

import (
	"context"
	"database/sql"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"joey/internal/embedding"
	"joey/internal/fault"
	"joey/internal/fault/faulttest"
	"joey/internal/llm"
	"joey/internal/store"
	"joey/internal/store/storetest"
)

// shape is a made-up model. Texts that start with the same word are on one subject, and all lean one way, as real vectors do.
type shape struct {
	dimensions int
	// lean and subject are lengths, beside the 1 of what is a text's own.
	lean, subject float64
}

func (s shape) vector(text string) []float32 {
	v := make([]float32, s.dimensions)
	add := func(seed string, length float64) {
		hash := fnv.New64()
		_, _ = hash.Write([]byte(seed))
		random := rand.New(rand.NewPCG(hash.Sum64(), 1))
		for i := range v {
			v[i] += float32(random.NormFloat64() * length / math.Sqrt(float64(len(v))))
		}
	}
	first, _, _ := strings.Cut(text, " ")
	add("lean", s.lean)
	add("subject "+first, s.subject)
	add("own "+text, 1)
	v[0] += float32(s.lean / 2) // Real models have a few dimensions far larger than the rest.
	return v
}

// provider stands for the route and what is behind it.
type provider struct {
	mu       sync.Mutex
	endpoint llm.Endpoint
	vector   func(text string) []float32
	// before sees each request that leaves, and may fail it.
	before func(ctx context.Context, texts []string) error
	calls  [][]string
}

func (p *provider) Embedder() llm.Endpoint {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.endpoint
}

func (p *provider) Embed(ctx context.Context, request llm.Request, texts []string) (vectors [][]float32, _ error) {
	if err := request.Announce("Provider"); err != nil {
		return nil, err
	}
	p.mu.Lock()
	p.calls = append(p.calls, texts)
	before, vector := p.before, p.vector
	p.mu.Unlock()
	if before != nil {
		if err := before(ctx, texts); err != nil {
			return nil, err
		}
	}
	for _, text := range texts {
		vectors = append(vectors, vector(text))
	}
	return vectors, nil
}

func (p *provider) set(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
}

// taken returns the requests since it was last called.
func (p *provider) taken() (calls [][]string) {
	p.set(func() { calls, p.calls = p.calls, nil })
	return calls
}

func (p *provider) refuse(code string, which func(text string) bool) {
	p.set(func() {
		p.before = func(_ context.Context, texts []string) error {
			if slices.ContainsFunc(texts, which) {
				return &fault.Error{Kind: fault.Upstream, Code: code, Message: "It said " + code + ".", Fix: "Wait."}
			}
			return nil
		}
	})
}

func all(string) bool { return true }

type rig struct {
	*embedding.Index
	*provider
	t     testing.TB
	store *store.Store
	// sql writes as any other part does, with no word to the index.
	sql            *sql.DB
	awake, wakings int
}

func newRig(t testing.TB, model shape) *rig {
	dir := t.TempDir()
	r := &rig{t: t, store: storetest.Open(t, dir), provider: &provider{endpoint: llm.Endpoint{Provider: "openai", Model: "first"}, vector: model.vector}}
	var err error
	r.sql, err = sql.Open("sqlite", filepath.Join(dir, "joey.db")+"?_pragma=synchronous(0)")
	faulttest.OK(t, err)
	t.Cleanup(func() { _ = r.sql.Close() })
	r.start(r.provider)
	return r
}

func (r *rig) start(models embedding.Models) {
	index := embedding.New(embedding.Options{Store: r.store, Models: models, Working: func() func() {
		r.awake, r.wakings = r.awake+1, r.wakings+1
		return func() { r.awake-- }
	}})
	r.t.Cleanup(func() { _ = index.Close() })
	r.Index = index
}

// bubble runs a test on a made-up clock, with a small model.
func bubble(t *testing.T, test func(*testing.T, *rig)) {
	synctest.Test(t, func(t *testing.T) { test(t, newRig(t, shape{64, 1, 2})) })
}

func (r *rig) exec(statement string, args ...any) {
	r.t.Helper()
	_, err := r.sql.ExecContext(r.t.Context(), statement, args...)
	faulttest.OK(r.t, err)
}

func (r *rig) add(texts ...string) {
	for some := range slices.Chunk(texts, 100) {
		var args []any
		for _, text := range some {
			args = append(args, store.NewID(), text)
		}
		r.exec("INSERT INTO memories (id, text, note, at, day, stored_at, source, session_id, outside, waiting, corrects, superseded) VALUES "+
			strings.Repeat(",(?, ?, '', 0, '', 0, '', '', '', 1, '', 0)", len(some))[1:], args...)
	}
}

func (r *rig) fill() {
	r.Wake()
	synctest.Wait()
}

func (r *rig) nearest(text string, limit int) []store.Ranked {
	r.t.Helper()
	found, err := r.Nearest(r.t.Context(), "", text, limit)
	faulttest.OK(r.t, err)
	return found
}

func ids(found []store.Ranked) (ids []int64) {
	for _, entry := range found {
		ids = append(ids, entry.ID)
	}
	return ids
}

func (r *rig) wantNearest(text string, want ...int64) {
	r.t.Helper()
	if got := ids(r.nearest(text, max(len(want), 1))); !slices.Equal(got, want) {
		r.t.Errorf("nearest to %q are %v, want %v", text, got, want)
	}
}

func (r *rig) wantStatus(done, total int, complaint string) {
	r.t.Helper()
	got, err := r.Status(r.t.Context())
	if err != nil || got.Done != done || got.Total != total || !strings.Contains(got.Error, complaint) || complaint == "" && got.Error != "" {
		r.t.Errorf("the status is %+v (%v), want %d of %d and %q", got, err, done, total, complaint)
	}
}

func (r *rig) wantCalls(want int) {
	r.t.Helper()
	if calls := r.taken(); len(calls) != want {
		r.t.Errorf("the provider had %d requests, want %d: %.200q", len(calls), want, calls)
	}
}

func (r *rig) wantRows(query string, want int) {
	r.t.Helper()
	var got int
	if err := r.sql.QueryRowContext(r.t.Context(), "SELECT count(*) FROM "+query).Scan(&got); err != nil || got != want {
		r.t.Errorf("%s has %d rows (%v), want %d", query, got, err, want)
	}
}
