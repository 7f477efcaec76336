package embedding

import (
	"cmp"
	"encoding/binary"
	"math"
)

type vector []float32

// unit scales v in place, unless it is all zeros.
func unit(v vector) vector {
	length := cmp.Or(math.Sqrt(v.dot(v)), 1)
	for i := range v {
		v[i] = float32(float64(v[i]) / length)
	}
	return v
}

func (v vector) isZero() bool { return v.dot(v) == 0 }

func (v vector) dot(w vector) (sum float64) {
	for i, x := range v {
		sum += float64(x) * float64(w[i])
	}
	return sum
}

func (v vector) minus(w vector) vector {
	rest := make(vector, len(v))
	for i, x := range v {
		rest[i] = x - w[i]
	}
	return rest
}

const floatSize = 4

func putFloat(data []byte, x float32) { binary.LittleEndian.PutUint32(data, math.Float32bits(x)) }

func floatAt(data []byte) float32 { return math.Float32frombits(binary.LittleEndian.Uint32(data)) }

// pack gives a step, and for each dimension a byte that counts such steps.
func pack(v vector) []byte {
	var largest float32 = 1e-20
	for _, x := range v {
		largest = max(largest, x, -x)
	}
	data, step := make([]byte, floatSize+len(v)), largest/math.MaxInt8
	putFloat(data, step)
	for i, x := range v {
		data[floatSize+i] = byte(int8(math.Round(float64(x / step))))
	}
	return data
}

// addPacked adds a packed vector to v.
func (v vector) addPacked(data []byte) vector {
	step := floatAt(data)
	for i, steps := range data[floatSize:] {
		v[i] += step * float32(int8(steps))
	}
	return v
}

// cosine is that of the unit vector v with the sum of centre and a packed vector.
func (v vector) cosine(centre vector, packed []byte) float64 {
	var along, square float64
	step := floatAt(packed)
	for i, steps := range packed[floatSize:] {
		x := float64(centre[i] + step*float32(int8(steps)))
		along, square = along+x*float64(v[i]), square+x*x
	}
	return along / cmp.Or(math.Sqrt(square), 1)
}
