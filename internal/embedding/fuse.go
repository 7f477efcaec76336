package embedding

import (
	"slices"

	"joey/internal/store"
)

func judge(found []store.Ranked, s *space, question vector, _ []store.Ranked) {
	floor := question.dot(s.centre)
	for i := range found {
		found[i].Share = min(max((found[i].Score-floor)/max(1-floor, 1e-3), 0), 1)
	}
}

// Fuse makes one list, best first, of the matches by words and those by meaning. Share is the greater of the two.
func Fuse(text, meaning []store.Ranked, limit int) []store.Ranked {
	if len(meaning) == 0 {
		return text[:min(len(text), limit)]
	}
	fused := slices.Clone(text)
	for i := range fused {
		fused[i].Score /= text[0].Score
	}
	for _, near := range meaning {
		i := slices.IndexFunc(fused, func(r store.Ranked) bool { return r.ID == near.ID })
		if i < 0 {
			i, fused = len(fused), append(fused, store.Ranked{ID: near.ID})
		}
		fused[i].Score += near.Share
		fused[i].Share = max(fused[i].Share, near.Share)
	}
	slices.SortFunc(fused, bestFirst)
	return fused[:min(len(fused), limit)]
}
