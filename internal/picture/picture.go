// Package picture makes a photo or a screenshot ready for a model.
//
// The result is drawn anew from the pixels, so nothing else in the file, such as where it was taken, is in it.
package picture

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	_ "image/gif" // for image.Decode
	"image/jpeg"
	"image/png"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	_ "golang.org/x/image/webp" // for image.Decode

	"joey/internal/fault"
)

const (
	longestSide   = 1568
	maxMegapixels = 100
	// maxSourceSide is JPEG's own limit. It bounds the rows that shrink holds.
	maxSourceSide = 65535
	// maxPNGBytes tells a screenshot from a photo, which JPEG holds in far less.
	maxPNGBytes = 1 << 20

	photoQuality = 85
	// sharpQuality is for a picture that keeps its size, and may have small print.
	sharpQuality = 92
)

// oneAtATime keeps a batch of photos from being in memory together.
var oneAtATime sync.Mutex

// Is reports whether a file's name is a picture's. HEIC counts, so that Fit gets to say what to do about it.
func Is(name string) bool {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".gif", ".webp", ".heic", ".heif":
		return true
	}
	return false
}

// Fit returns a JPEG, PNG, GIF or WebP picture upright, on white and at most 1568 pixels a side, as a JPEG or a PNG.
func Fit(data []byte) (scaled []byte, mediaType string, err error) {
	if err := checkHeader(data); err != nil {
		return nil, "", err
	}
	oneAtATime.Lock()
	defer oneAtATime.Unlock()
	source, format, err := image.Decode(bytes.NewReader(data))
	if err != nil || source.Bounds().Empty() {
		return nil, "", unreadable(err)
	}
	lossy := format == "jpeg"
	if planes := planesOf(source); format == "webp" && planes != nil {
		lossy = true
		widenRange(planes)
	}
	size := source.Bounds().Size()
	quality := photoQuality
	if size == fitted(size) {
		quality = sharpQuality
	}
	return encode(turn(shrink(source, fitted(size)), orientation(data, format)), lossy, quality)
}

func checkHeader(data []byte) error {
	header, _, err := image.DecodeConfig(bytes.NewReader(data))
	switch {
	case isHEIC(data):
		return &fault.Error{
			Kind:    fault.Unsupported,
			Code:    "picture_heic",
			Message: "This picture is in the HEIC format, which Joey cannot read.",
			Fix:     "Convert it to JPEG, or turn off HEIC (also called HEIF or high efficiency) in the camera's settings.",
		}
	case errors.Is(err, image.ErrFormat):
		return &fault.Error{
			Kind:    fault.Invalid,
			Code:    "not_a_picture",
			Message: "This file is not a JPEG, PNG, GIF or WebP picture.",
			Fix:     "Save it in one of those formats, or take a screenshot of it.",
		}
	case err != nil:
		return unreadable(err)
	case max(header.Width, header.Height) > maxSourceSide || int64(header.Width)*int64(header.Height) > maxMegapixels*1e6:
		return &fault.Error{
			Kind: fault.TooLarge,
			Code: "picture_too_large",
			Message: fmt.Sprintf("This picture is %d by %d pixels. Joey reads up to %d megapixels, and %d pixels a side.",
				header.Width, header.Height, maxMegapixels, maxSourceSide),
			Fix: "Crop or shrink it, or choose a lower resolution in the camera.",
		}
	}
	return nil
}

// isHEIC looks among the brands in the file's first box.
func isHEIC(data []byte) bool {
	if len(data) < 12 || string(data[4:8]) != "ftyp" {
		return false
	}
	brands := data[8:min(len(data), 64)]
	return slices.ContainsFunc([]string{"heic", "heix", "hevc", "hevx"}, func(brand string) bool {
		return bytes.Contains(brands, []byte(brand))
	})
}

func unreadable(cause error) error {
	return &fault.Error{
		Kind:    fault.Invalid,
		Code:    "picture_unreadable",
		Message: "This picture is damaged, cut short, or of a rare kind such as an animated WebP.",
		Fix:     "Save it again as a JPEG or PNG, or take a screenshot of it.",
		Cause:   cause,
	}
}

func encode(picture *image.RGBA, lossy bool, quality int) (encoded []byte, mediaType string, err error) {
	var out bytes.Buffer
	if !lossy {
		if err := png.Encode(&out, picture); err != nil || out.Len() <= maxPNGBytes {
			return out.Bytes(), "image/png", err
		}
		out = bytes.Buffer{}
	}
	err = jpeg.Encode(&out, picture, &jpeg.Options{Quality: quality})
	return out.Bytes(), "image/jpeg", err
}
