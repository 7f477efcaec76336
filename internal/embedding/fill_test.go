package embedding_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"joey/internal/embedding"
	"joey/internal/fault"
	"joey/internal/fault/faulttest"
	"joey/internal/llm"
)

func numbered(n, subjects int) (texts []string) {
	for i := range n {
		texts = append(texts, fmt.Sprintf("subject%d entry %d", i%subjects, i))
	}
	return texts
}

func TestNothingIsSentOrKeptWithoutNeed(t *testing.T) {
	bubble(t, func(t *testing.T, r *rig) {
		r.fill()
		r.wantNearest("dentist")

		route := r.endpoint
		r.endpoint = llm.Endpoint{}
		r.add("dentist on Monday")
		r.fill()
		r.wantNearest("dentist")
		r.wantRows("vector_queue", 0)
		if status, err := r.Status(t.Context()); status != (embedding.EmbeddingStatus{}) || err != nil {
			t.Errorf("with no route the status is %+v (%v)", status, err)
		}

		r.endpoint = route
		r.wantNearest("dentist")
		r.wantStatus(0, 1, "")
		r.wantCalls(0)
		r.fill()
		r.wantStatus(1, 1, "")
		r.wantCalls(3)

		r.fill()
		r.exec("UPDATE memories SET waiting = 0, text = text")
		r.fill()
		r.wantNearest(" \n")
		if r.wantCalls(0); r.wakings != 1 || r.awake != 0 {
			t.Errorf("the phone was kept awake %d times, and %d still hold", r.wakings, r.awake)
		}
	})
}

func TestVectorsFollowPlainSQL(t *testing.T) {
	bubble(t, func(_ *testing.T, r *rig) {
		r.add("dentist on Monday", "plumber on Friday", "garden in spring", "bicycle is red")
		r.fill()
		r.exec("UPDATE memories SET text = 'piano on Monday' WHERE position = 1")
		r.exec("UPDATE memories SET superseded = 1 WHERE position = 2")
		r.exec("DELETE FROM memories WHERE position = 3")
		r.wantNearest("dentist on Monday", 4)
		r.wantStatus(1, 2, "")
		r.wantRows("vectors", 1)

		r.fill()
		r.wantNearest("piano lessons", 1, 4)
		r.exec("UPDATE memories SET superseded = 0")
		r.fill()
		r.wantNearest("plumber again", 2)

		r.add(numbered(100, 7)...)
		r.fill()
		r.add("never embedded")
		r.exec("DELETE FROM memories WHERE position != 63")
		r.wantNearest("anything", 63)
		r.wantRows("vector_sketches WHERE substr(slots, 1, length(slots) / 32 * 31) = zeroblob(length(slots) / 32 * 31)", 1)
		r.exec("DELETE FROM memories")
		for _, table := range []string{"vectors", "vector_sketches", "vector_queue"} {
			r.wantRows(table, 0)
		}
		r.taken()
		r.wantNearest("anything")
		r.wantCalls(0)
	})
}

func TestAChangeWhileTheBatchIsAwayWins(t *testing.T) {
	bubble(t, func(t *testing.T, r *rig) {
		r.add("dentist on Monday", "plumber on Friday", "garden in spring", "bicycle is red")
		r.before = func(_ context.Context, texts []string) error {
			if slices.Contains(texts, "dentist on Monday") {
				r.exec("UPDATE memories SET text = 'piano on Monday' WHERE position = 1")
				r.exec("UPDATE memories SET superseded = 1 WHERE position = 2")
				r.exec("DELETE FROM memories WHERE position = 3")
			}
			return nil
		}
		r.fill()
		r.wantStatus(2, 2, "")
		r.wantRows("vectors", 2)
		if found := r.nearest("piano on Monday", 9); !slices.Equal(ids(found), []int64{1, 4}) || found[0].Score < 0.999 {
			t.Errorf("found %v", found)
		}
	})
}

func TestAnotherModelStartsAfresh(t *testing.T) {
	wider := shape{96, 1, 2}
	for name, change := range map[string]func(*rig){
		"model":    func(r *rig) { r.endpoint.Model = "second" },
		"provider": func(r *rig) { r.endpoint.Provider = "mistral" },
		"server":   func(r *rig) { r.endpoint.BaseURL = "http://127.0.0.1:1/v1" },
		"size, seen in a question": func(r *rig) {
			r.vector = wider.vector
			r.wantNearest("dentist")
		},
		"size, seen in a batch": func(r *rig) {
			r.vector = wider.vector
			r.exec("UPDATE memories SET text = 'plumber on Sunday' WHERE position = 2")
		},
		"model, during a batch": func(r *rig) {
			r.exec("UPDATE memories SET text = 'plumber on Sunday' WHERE position = 2")
			r.before = func(context.Context, []string) error {
				r.set(func() { r.endpoint.Model, r.vector = "second", wider.vector })
				return nil
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			bubble(t, func(t *testing.T, r *rig) {
				r.add("dentist on Monday", "plumber on Friday")
				r.fill()
				r.taken()
				change(r)
				r.fill()
				if !slices.Contains(slices.Concat(r.taken()...), "dentist on Monday") {
					t.Error("the old vector was kept")
				}
				r.wantStatus(2, 2, "")
				r.wantNearest("dentist again", 1, 2)
			})
		})
	}
}

func TestAHalfFilledModelIsNotMixedWithTheOld(t *testing.T) {
	bubble(t, func(t *testing.T, r *rig) {
		r.add(numbered(100, 5)...)
		r.fill()
		r.endpoint.Model = "second"
		r.wantStatus(0, 100, "")
		r.wantNearest("subject0")
		r.refuse("llm_rate_limit", func(text string) bool { return text == "subject0 entry 0" })
		r.fill()
		r.wantStatus(64, 100, "llm_rate_limit")
		if found := ids(r.nearest("subject0", 100)); len(found) != 64 || slices.Min(found) != 37 {
			t.Errorf("found %v, want the newest 64", found)
		}
	})
}

func TestAModelOfNoFixedSizeIsGivenUpOn(t *testing.T) {
	bubble(t, func(_ *testing.T, r *rig) {
		r.add("dentist")
		r.vector = func(text string) []float32 {
			return shape{map[bool]int{true: 8, false: 9}[text == "dentist"], 1, 1}.vector(text)
		}
		r.fill()
		r.wantStatus(0, 1, "size of its vectors")
		r.wantCalls(3)
	})
}

func TestOneRefusedTextBlocksNoOther(t *testing.T) {
	for _, code := range []string{"llm_filtered", "llm_refused", "llm_server", "zeros"} {
		t.Run(code, func(t *testing.T) {
			bubble(t, func(_ *testing.T, r *rig) {
				r.add(slices.Insert(numbered(150, 5), 120, "awkward")...)
				if usual := r.vector; code == "zeros" {
					r.vector = func(text string) []float32 {
						return map[bool][]float32{true: make([]float32, 64), false: usual(text)}[text == "awkward"]
					}
				} else {
					r.refuse(code, func(text string) bool { return text == "awkward" })
				}
				r.fill()
				r.wantStatus(150, 151, "no vector for 1 of")
				r.taken()
				r.fill()
				r.wantCalls(0)

				r.before, r.vector = nil, shape{64, 1, 2}.vector
				time.Sleep(time.Minute)
				r.fill()
				r.wantStatus(151, 151, "")
			})
		})
	}
}

func TestAServerMayTakeOnlySmallBatches(t *testing.T) {
	bubble(t, func(_ *testing.T, r *rig) {
		r.add(numbered(100, 5)...)
		r.before = func(_ context.Context, texts []string) error {
			if len(texts) > 10 {
				return &fault.Error{Kind: fault.Upstream, Code: "llm_refused"}
			}
			return nil
		}
		r.fill()
		r.wantStatus(100, 100, "")
	})
}

func TestALongTextIsKnownByItsStart(t *testing.T) {
	bubble(t, func(_ *testing.T, r *rig) {
		r.add("short one", "novel "+strings.Repeat("长", 50_000))
		r.refuse("llm_overflow", func(text string) bool { return len(text) > 1000 || strings.ToValidUTF8(text, "") != text })
		r.fill()
		r.wantStatus(2, 2, "")
		r.wantNearest("novel "+strings.Repeat("短", 50_000), 2)
	})
}

func TestAFailingProviderGetsLongerRests(t *testing.T) {
	bubble(t, func(t *testing.T, r *rig) {
		r.add("dentist")
		r.fill()
		r.add(numbered(100, 5)...)
		r.refuse("llm_server", all)
		for _, rest := range []time.Duration{5 * time.Second, 10 * time.Second, 20 * time.Second} {
			r.taken()
			r.fill()
			r.wantCalls(2)
			time.Sleep(rest - time.Second)
			r.fill()
			time.Sleep(time.Second)
			r.wantCalls(0)
		}
		r.wantStatus(1, 101, "llm_server")
		r.wantRows("vector_queue WHERE refusals > 0", 0)

		r.before = func(context.Context, []string) error {
			return &fault.Error{Kind: fault.Upstream, Code: "llm_rate_limit", Cause: &llm.Advice{Wait: time.Hour}}
		}
		r.fill()
		time.Sleep(59 * time.Minute)
		r.fill()
		if r.wantCalls(1); r.wakings != 5 || r.awake != 0 {
			t.Errorf("the phone was kept awake %d times, and %d still hold", r.wakings, r.awake)
		}

		r.before, r.endpoint.APIKey = nil, "another"
		r.fill()
		r.wantCalls(2)
		r.wantStatus(101, 101, "")
	})
}

func TestAStopLosesOnlyTheBatchUnderWay(t *testing.T) {
	bubble(t, func(t *testing.T, r *rig) {
		r.add(numbered(100, 5)...)
		r.before = func(ctx context.Context, texts []string) error {
			if slices.Contains(texts, "subject0 entry 0") {
				<-ctx.Done()
			}
			return ctx.Err()
		}
		r.fill()
		faulttest.OK(t, r.Close())
		r.taken()
		r.fill()
		r.wantCalls(0)

		r.before = nil
		r.start(r.provider)
		r.fill()
		if sent := slices.Concat(r.taken()...); len(sent) != 36 || r.awake != 0 {
			t.Errorf("%d texts were sent after the restart, and %d locks are held", len(sent), r.awake)
		}
		r.wantStatus(100, 100, "")
	})
}
