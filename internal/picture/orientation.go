package picture

import (
	"bytes"
	"encoding/binary"
	"image"
)

const (
	upright        = 1
	orientationTag = 0x0112
	exifPrefix     = "Exif\x00\x00"
)

// turn undoes an EXIF orientation.
func turn(source *image.RGBA, orientation int) *image.RGBA {
	if orientation <= upright || orientation > 8 {
		return source
	}
	sideways := orientation >= 5
	flipX := orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8
	flipY := orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7
	size := source.Rect.Size()
	result := image.NewRGBA(source.Rect)
	if sideways {
		result.Rect, result.Stride = image.Rect(0, 0, size.Y, size.X), size.Y*channels
	}
	for y := range size.Y {
		for x := range size.X {
			to := image.Pt(x, y)
			if flipX {
				to.X = size.X - 1 - x
			}
			if flipY {
				to.Y = size.Y - 1 - y
			}
			if sideways {
				to.X, to.Y = to.Y, to.X
			}
			result.SetRGBA(to.X, to.Y, source.RGBAAt(x, y))
		}
	}
	return result
}

// orientation reads how the camera was held. Damaged metadata is no reason to refuse a picture.
func orientation(data []byte, format string) int {
	tiff := bytes.TrimPrefix(exif(data, format), []byte(exifPrefix))
	if len(tiff) < 8 {
		return upright
	}
	var order binary.ByteOrder = binary.BigEndian
	if tiff[0] == 'I' {
		order = binary.LittleEndian
	}
	directory := after(tiff, int64(order.Uint32(tiff[4:])))
	if len(directory) < 2 {
		return upright
	}
	const entrySize = 12
	for left, entry := order.Uint16(directory), directory[2:]; left > 0 && len(entry) >= entrySize; left, entry = left-1, entry[entrySize:] {
		if order.Uint16(entry) == orientationTag {
			return int(order.Uint16(entry[8:]))
		}
	}
	return upright
}

// exif returns data from the start of its EXIF block on, or nil.
func exif(data []byte, format string) []byte {
	switch format {
	case "jpeg":
		const app1, startOfScan, padding = 0xe1, 0xda, 0xff
		for rest := after(data, 2); len(rest) >= 4 && rest[1] != startOfScan; {
			switch {
			case rest[0] != padding || rest[1] == padding:
				rest = rest[1:]
			case rest[1] == app1 && bytes.HasPrefix(rest[4:], []byte(exifPrefix)):
				return rest[4:]
			default:
				rest = after(rest, 2+int64(binary.BigEndian.Uint16(rest[2:])))
			}
		}
	case "png":
		for rest := after(data, 8); len(rest) >= 8; rest = after(rest, 12+int64(binary.BigEndian.Uint32(rest))) {
			if string(rest[4:8]) == "eXIf" {
				return rest[8:]
			}
		}
	case "webp":
		for rest := after(data, 12); len(rest) >= 8; rest = after(rest, (9+int64(binary.LittleEndian.Uint32(rest[4:])))&^1) {
			if string(rest[:4]) == "EXIF" {
				return rest[8:]
			}
		}
	}
	return nil
}

func after(data []byte, skip int64) []byte { return data[min(skip, int64(len(data))):] }
