package picture

import (
	"image"
	"image/draw"
)

const channels = 4

func fitted(size image.Point) image.Point {
	longer := max(size.X, size.Y)
	if longer <= longestSide {
		return size
	}
	scale := func(side int) int { return max((side*longestSide+longer/2)/longer, 1) }
	return image.Pt(scale(size.X), scale(size.Y))
}

// shrink lays source on white, and makes each new pixel the mean of the area that it covers.
// It holds one row at a time, where the filters of x/image/draw take hundreds of megabytes for a photo.
func shrink(source image.Image, to image.Point) *image.RGBA {
	bounds := source.Bounds()
	from := bounds.Size()
	result := image.NewRGBA(image.Rectangle{Max: to})
	row := image.NewRGBA(image.Rect(0, 0, from.X, 1))
	_, opaque := source.(*image.YCbCr)
	sums := make([]uint32, len(row.Pix))
	drawn := -1
	for y := range to.Y {
		clear(sums)
		for sourceY, weight := range covered(y, from.Y, to.Y) {
			if sourceY != drawn {
				drawn = sourceY
				draw.Draw(row, row.Rect, source, bounds.Min.Add(image.Pt(0, sourceY)), draw.Src)
				if !opaque {
					whiten(row.Pix)
				}
			}
			for i, value := range row.Pix {
				sums[i] += uint32(value) * uint32(weight)
			}
		}
		narrow(result.Pix[y*result.Stride:][:result.Stride], sums, from)
	}
	return result
}

// covered yields the source pixels under new pixel i, with weights that add up to from.
func covered(i, from, to int) func(yield func(index, weight int) bool) {
	return func(yield func(index, weight int) bool) {
		start, end := i*from, (i+1)*from
		for index := start / to; index*to < end; index++ {
			if !yield(index, min(end, (index+1)*to)-max(start, index*to)) {
				return
			}
		}
	}
}

// whiten lays premultiplied pixels on white.
func whiten(row []uint8) {
	for ; len(row) >= channels; row = row[channels:] {
		behind := 0xff - row[3]
		row[0], row[1], row[2], row[3] = row[0]+behind, row[1]+behind, row[2]+behind, 0xff
	}
}

// narrow fills a row of the result from the sums of the columns.
func narrow(row []uint8, sums []uint32, from image.Point) {
	width, area := len(row)/channels, uint64(from.X)*uint64(from.Y)
	for x := range width {
		red, green, blue := area/2, area/2, area/2
		for sourceX, weight := range covered(x, from.X, width) {
			column := sums[sourceX*channels:][:channels]
			red += uint64(column[0]) * uint64(weight)
			green += uint64(column[1]) * uint64(weight)
			blue += uint64(column[2]) * uint64(weight)
		}
		pixel := row[x*channels:][:channels]
		pixel[0], pixel[1], pixel[2], pixel[3] = uint8(red/area), uint8(green/area), uint8(blue/area), 0xff
	}
}
