package embedding

import (
	"slices"

	"joey/internal/store"
)

// meaningWeight is under 1, so that no match by meaning alone passes one that holds most of the question's words.
const meaningWeight = 0.6

// Fuse makes one list, best first, of the matches by words and those by meaning. Share is the greater of the two.
//
// Each list counts for as much as it is sure, so one that found nothing good leaves the other's order alone.
func Fuse(text, meaning []store.Ranked, limit int) []store.Ranked {
	meaning = slices.DeleteFunc(slices.Clone(meaning), func(near store.Ranked) bool { return near.Share == 0 })
	if len(meaning) == 0 {
		return text[:min(len(text), limit)]
	}
	fused, surest := slices.Clone(text), 0.1
	for _, match := range text {
		surest = max(surest, match.Share)
	}
	for i := range fused {
		fused[i].Score *= surest / text[0].Score
	}
	place := func(id int64) int {
		return slices.IndexFunc(fused, func(match store.Ranked) bool { return match.ID == id })
	}
	for _, near := range meaning {
		i := place(near.ID)
		if i < 0 {
			i, fused = len(fused), append(fused, store.Ranked{ID: near.ID})
		}
		fused[i].Score += meaningWeight * near.Share
		fused[i].Share = max(fused[i].Share, near.Share)
	}
	slices.SortStableFunc(fused, byScore)
	// However many entries share a word with the question, they do not crowd out a sure paraphrase.
	if i := place(meaning[0].ID); i >= limit && limit > 1 && meaning[0].Share >= Sure {
		fused[limit-1] = fused[i]
	}
	return fused[:min(len(fused), limit)]
}
