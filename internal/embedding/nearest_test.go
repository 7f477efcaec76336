package embedding_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"joey/internal/embedding"
	"joey/internal/fault/faulttest"
	"joey/internal/store"
)

func cosine(v, w []float32) float64 {
	var vw, vv, ww float64
	for i := range v {
		x, y := float64(v[i]), float64(w[i])
		vw, vv, ww = vw+x*y, vv+x*x, ww+y*y
	}
	return vw / math.Sqrt(vv*ww)
}

func TestNearestAgreesWithTheExactCosine(t *testing.T) {
	const entries, subjects, questions = 1500, 5, 10
	for _, model := range []shape{{3, 2, 1}, {8, 2, 1}, {384, 0, 1}, {384, 3, 1}, {1536, 3, 1}} {
		t.Run(fmt.Sprint(model), func(t *testing.T) {
			t.Parallel()
			synctest.Test(t, func(t *testing.T) {
				r, texts := newRig(t, model), numbered(entries, subjects)
				r.add(texts...)
				r.fill()
				var vectors [][]float32
				for _, text := range texts {
					vectors = append(vectors, model.vector(text))
				}
				agreed := 0
				for i := range questions {
					// Within a subject only chance sets the order, which is the hardest case for a sketch.
					question := fmt.Sprintf("subject%d question %d", i%subjects, i)
					asked, exact := model.vector(question), make([]store.Ranked, entries)
					for i, v := range vectors {
						exact[i] = store.Ranked{ID: int64(i + 1), Score: cosine(asked, v)}
					}
					found := r.nearest(question, 10)
					for _, entry := range found {
						if want := exact[entry.ID-1].Score; math.Abs(entry.Score-want) > 0.002 {
							t.Errorf("the cosine is %.4f, want %.4f", entry.Score, want)
						}
					}
					slices.SortFunc(exact, func(a, b store.Ranked) int { return cmp.Compare(b.Score, a.Score) })
					for _, id := range ids(exact[:10]) {
						if slices.Contains(ids(found), id) {
							agreed++
						}
					}
				}
				if agreed < questions*10*95/100 {
					t.Errorf("%d of the best %d were found", agreed, questions*10)
				}
			})
		})
	}
}

func TestShareTellsAMatchFromTheLeastBad(t *testing.T) {
	for _, row := range []struct {
		name    string
		model   shape
		matches bool
	}{
		{"cosines from 0", shape{384, 0, 1}, true},
		{"cosines from 0.85", shape{384, 3, 1}, true},
		{"noise", shape{64, 0, 0}, false},
		{"noise in 8 dimensions", shape{8, 0, 0}, false},
		{"noise in 3 dimensions", shape{3, 1, 0}, false},
		{"one vector for all", shape{64, 1000, 1}, false},
	} {
		for _, entries := range []int{1, 5, 400} {
			t.Run(fmt.Sprint(row.name, " among ", entries), func(t *testing.T) {
				synctest.Test(t, func(t *testing.T) {
					r := newRig(t, row.model)
					r.add(numbered(entries, 100)...)
					r.fill()
					for i := range 10 {
						for question, want := range map[string]bool{fmt.Sprint("subject0 question ", i): row.matches, fmt.Sprint("stranger", i): false} {
							if best := r.nearest(question, 1)[0]; best.Share >= embedding.Sure != want {
								t.Errorf("%q found %+v", question, best)
							}
						}
					}
				})
			})
		}
	}
}

func TestADeadProviderSlowsOneMessageOnly(t *testing.T) {
	bubble(t, func(t *testing.T, r *rig) {
		r.add("dentist on Monday")
		r.fill()
		r.taken()
		ask := func(code string, want time.Duration) {
			t.Helper()
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			defer cancel()
			began := time.Now()
			_, err := r.Nearest(ctx, "", "dentist", 5)
			if faulttest.Want(t, err, code); time.Since(began) != want {
				t.Errorf("it took %v, want %v", time.Since(began), want)
			}
		}
		r.before = func(ctx context.Context, _ []string) error {
			<-ctx.Done()
			return ctx.Err()
		}
		stopped, stop := context.WithCancel(t.Context())
		time.AfterFunc(time.Millisecond, stop)
		if _, err := r.Nearest(stopped, "", "dentist", 5); !errors.Is(err, context.Canceled) {
			t.Errorf("a stopped turn got %v", err)
		}
		ask("embedding_slow", time.Second)
		ask("embedding_slow", 0)
		r.wantCalls(2)
		r.wantStatus(1, 1, "in time")

		r.refuse("llm_key", all)
		time.Sleep(30 * time.Second)
		ask("llm_key", 0)
		time.Sleep(59 * time.Second)
		ask("llm_key", 0)
		r.wantCalls(1)

		time.Sleep(time.Second)
		r.refuse("llm_filtered", func(text string) bool { return text == "dentist" })
		ask("llm_filtered", 0)
		r.wantNearest("dentist again", 1)
		r.wantStatus(1, 1, "")
	})
}

func BenchmarkNearest(b *testing.B) {
	r := newRig(b, shape{1536, 3, 1})
	r.add(numbered(10_000, 50)...)
	r.Wake()
	for status := (embedding.EmbeddingStatus{}); status.Done < 10_000; status, _ = r.Status(b.Context()) {
		time.Sleep(100 * time.Millisecond)
	}
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		r.nearest(fmt.Sprint("subject", i%50), 10)
	}
}
