package picture

import (
	"image"
	"math"
)

// planesOf returns the luma and chroma of a picture that has them.
func planesOf(picture image.Image) *image.YCbCr {
	switch picture := picture.(type) {
	case *image.YCbCr:
		return picture
	case *image.NYCbCrA:
		return &picture.YCbCr
	}
	return nil
}

// widenRange mends a lossy WebP. Its black is 16 and its white 235, which package image would show as greys.
func widenRange(planes *image.YCbCr) {
	stretch(planes.Y, 16, 0, 255.0/219)
	stretch(planes.Cb, 128, 128, 255.0/224)
	stretch(planes.Cr, 128, 128, 255.0/224)
}

func stretch(plane []uint8, oldZero, newZero, factor float64) {
	var wide [256]uint8
	for value := range wide {
		wide[value] = uint8(min(max(math.Round((float64(value)-oldZero)*factor+newZero), 0), 255))
	}
	for i, value := range plane {
		plane[i] = wide[value]
	}
}
