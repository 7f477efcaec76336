package embedding

import "math/bits"

// A sketch is a vector in about 200 bytes, from which its cosine with another can be guessed.
//
// It describes the way from the centre. A layer is a scale and a sign for each dimension, and each further layer describes
// what those before it missed. In front of the layers stands the product of that way with the centre.
const (
	sketchBits = 1536
	mostLayers = 8
	// blockSlots is also in the schema.
	blockSlots = 32
)

func (s *space) layers() int { return min(max(sketchBits/len(s.centre), 1), mostLayers) }

func (s *space) layerSize() int { return floatSize + (len(s.centre)+7)/8 }

func (s *space) sketch(v vector) []byte {
	way, rest := v.minus(s.centre), v.minus(s.centre)
	sketch := make([]byte, floatSize+s.layers()*s.layerSize())
	putFloat(sketch, float32(way.dot(s.centre)))
	for at := floatSize; at < len(sketch); at += s.layerSize() {
		var scale float32 = 1e-20 // A first scale of 0 marks an empty slot.
		for _, x := range rest {
			scale += max(x, -x) / float32(len(rest))
		}
		putFloat(sketch[at:], scale)
		for i, x := range rest {
			if rest[i] += scale; x > 0 {
				rest[i] = x - scale
				sketch[at+floatSize+i/8] |= 1 << (i % 8)
			}
		}
	}
	// The layers fall short of the way. Stretched, they guess too high as often as too low.
	if covered := way.dot(way) - way.dot(rest); covered > 0 {
		for at := floatSize; at < len(sketch); at += s.layerSize() {
			putFloat(sketch[at:], floatAt(sketch[at:])*float32(way.dot(way)/covered))
		}
	}
	return sketch
}

// guesser guesses the cosines of one vector with sketched ones.
type guesser struct {
	withCentre float32
	// sums has, for each eight dimensions and each choice of their signs, the signed sum of the vector's way from the centre.
	sums [][256]float32
}

func (s *space) guesser(v vector) guesser {
	g := guesser{withCentre: float32(v.dot(s.centre)), sums: make([][256]float32, s.layerSize()-floatSize)}
	way := append(v.minus(s.centre), make(vector, 7)...)
	for i := range g.sums {
		sums, eight := &g.sums[i], way[8*i:][:8]
		for _, x := range eight {
			sums[0] -= x
		}
		for signs := uint(1); signs < 256; signs++ {
			sums[signs] = sums[signs&(signs-1)] + 2*eight[bits.TrailingZeros(signs)]
		}
	}
	return g
}

func (g guesser) guess(sketch []byte) (cosine float32, filled bool) {
	if floatAt(sketch[floatSize:]) == 0 {
		return 0, false
	}
	cosine = g.withCentre + floatAt(sketch)
	for layer := sketch[floatSize:]; len(layer) > 0; layer = layer[floatSize+len(g.sums):] {
		var sum float32
		for i, signs := range layer[floatSize:][:len(g.sums)] {
			sum += g.sums[i][signs]
		}
		cosine += floatAt(layer) * sum
	}
	return cosine, true
}
