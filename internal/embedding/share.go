package embedding

import (
	"math"
	"slices"
)

// Sure is the Share from which a match by meaning is worth showing unasked.
const Sure = 0.3

const (
	// typicalOf is how many memories it takes for the middle one to be unrelated to any question.
	typicalOf = 32
	// leastRoom keeps a model that gives all texts nearly one vector from making much of rounding.
	leastRoom = 0.05
	// Standing out is measured against the luckiest of as many unrelated texts. It starts to count at one multiple, and counts in full at another.
	doubtful, certain = 0.6, 1.5
)

// background is how near unrelated texts come to one question. Cosines mean nothing without it:
// one model gives such texts 0.1, and another 0.8.
type background struct {
	usual float64
	// luck is how far above usual the best of the memories would come if none were related.
	luck float64
}

func (s *space) background(question vector, guesses *shortlist) (b background) {
	var cosines vector
	for _, landmark := range s.landmarks {
		cosines = append(cosines, float32(question.dot(landmark)))
	}
	slices.Sort(cosines)
	cosines = cosines[:len(cosines)-1] // The question may be about one of them.
	n := float64(len(cosines))
	for _, cosine := range cosines {
		b.usual += float64(cosine) / n
	}
	// So few may agree by chance, but no model varies less than one that scatters texts evenly around its centre.
	way := question.minus(s.centre)
	even := way.dot(way) * (1 - s.centre.dot(s.centre)) / float64(len(way))
	variance := max((cosines.dot(cosines)-n*b.usual*b.usual)/(n-1), even, 1e-8)
	b.luck = math.Sqrt(variance * 2 * math.Log(n+float64(guesses.seen)))
	// The owner's memories may all be nearer, for their language or their manner.
	if guesses.seen >= typicalOf {
		b.usual = max(b.usual, guesses.middle())
	}
	return b
}

// share is how much of the way from unrelated to identical a cosine has come, in so far as luck does not explain it.
func (b background) share(cosine float64) float64 {
	lift := cosine - b.usual
	standing := fraction((lift/b.luck - doubtful) / (certain - doubtful))
	return fraction(lift/max(1-b.usual, leastRoom)) * standing * standing
}

func fraction(x float64) float64 { return min(max(x, 0), 1) }
