package embedding_test

import (
	"slices"
	"testing"

	"joey/internal/embedding"
	"joey/internal/store"
)

// list takes an ID, a score and a share for each entry.
func list(numbers ...float64) (entries []store.Ranked) {
	for n := range slices.Chunk(numbers, 3) {
		entries = append(entries, store.Ranked{ID: int64(n[0]), Score: n[1], Share: n[2]})
	}
	return entries
}

func TestFuse(t *testing.T) {
	good := list(1, 9, 0.8, 2, 7, 0.6, 3, 5, 0.4)
	for _, row := range []struct {
		claim         string
		text, meaning []store.Ranked
		want          []int64
	}{
		{"words alone keep their order", good, nil, []int64{1, 2, 3}},
		{"a poor model spoils nothing", good, list(7, 0.99, 0.05, 3, 0.98, 0.04, 8, 0.97, 0.03), []int64{1, 2, 3}},
		{"the least bad is no match", nil, list(7, 0.9, 0), nil},
		{"a paraphrase needs no shared word", nil, list(7, 0.5, 0.4, 8, 0.3, 0.1), []int64{7, 8}},
		{"a paraphrase passes a stray word", list(1, 2, 0.15, 2, 2, 0.15), list(7, 0.5, 0.4), []int64{7, 1, 2}},
		{"a paraphrase is not crowded out", good, list(7, 0.5, 0.4), []int64{1, 2, 7}},
		{"a rare word wins", list(1, 12, 0.7, 2, 1, 0.1), list(7, 1, 1, 8, 0.9, 0.9), []int64{1, 7, 8}},
		{"meaning settles a near tie", list(1, 9, 0.5, 2, 8.5, 0.5), list(2, 0.6, 0.5), []int64{2, 1}},
	} {
		before := slices.Concat(row.text, row.meaning)
		if got := ids(embedding.Fuse(row.text, row.meaning, 3)); !slices.Equal(got, row.want) {
			t.Errorf("%s: got %v, want %v", row.claim, got, row.want)
		}
		if !slices.Equal(before, slices.Concat(row.text, row.meaning)) {
			t.Errorf("%s: the lists were changed", row.claim)
		}
	}
	if got := embedding.Fuse(good, list(2, 0.9, 0.7, 1, 0.8, 0.1), 2); got[0].Share != 0.7 || got[1].Share != 0.8 {
		t.Errorf("the shares are not the greater ones: %v", got)
	}
}
