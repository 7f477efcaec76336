package picture

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/color/palette"
	"image/draw"
	"image/gif"
	"image/jpeg"
	"image/png"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"joey/internal/fault"
	"joey/internal/fault/faulttest"
	"joey/internal/proptest"
)

// Go writes no WebP. The first three are 16 pixels square: white or clear on the left, black on the right.
var (
	lossyWebP    = fromBase64("UklGRigAAABXRUJQVlA4IBwAAABQAQCdASoQABAAAMASJaQABHQAAP6D///0cYAA")
	losslessWebP = fromBase64("UklGRiIAAABXRUJQVlA4TBYAAAAvD8ADEA8QEfMfQiyYzF+6O4OI/ocu")
	alphaWebP    = fromBase64("UklGRlIAAABXRUJQVlA4WAoAAAAQAAAADwAADwAAQUxQSBIAAAABDzD/ERFCLJjMX7o7g4j+hy5WUDggGgAAADABAJ0BKhAAEAAAwBIlpAADcAD+/u6qAAAA")
	animatedWebP = fromBase64("UklGRoQAAABXRUJQVlA4WAoAAAACAAAAAwAAAwAAQU5JTQYAAAD/////AABBTk1GKAAAAAAAAAAAAAMAAAMAAGQAAAJWUDhMDwAAAC8DwAAABxD9" +
		"j/4HIqL/AQBBTk1GKAAAAAAAAAAAAAMAAAMAAGQAAABWUDhMDwAAAC8DwAAABxDR//4HIqL/AQA=")
)

var (
	red, green   = color.RGBA{255, 0, 0, 255}, color.RGBA{0, 255, 0, 255}
	blue, black  = color.RGBA{0, 0, 255, 255}, color.RGBA{0, 0, 0, 255}
	white, place = color.RGBA{255, 255, 255, 255}, "GPS 51.5N 0.1W"
)

func fromBase64(text string) []byte {
	data, _ := base64.StdEncoding.DecodeString(text)
	return data
}

// quarters paints the top left, top right, bottom left and bottom right.
func quarters(width, height int, colours ...color.Color) *image.NRGBA {
	picture := image.NewNRGBA(image.Rect(0, 0, width, height))
	for i, colour := range colours {
		corner := image.Pt(i%2*width/2, i/2*height/2)
		draw.Draw(picture, picture.Rect.Add(corner), image.NewUniform(colour), image.Point{}, draw.Src)
	}
	return picture
}

func noise(width, height int) *image.NRGBA {
	picture := image.NewNRGBA(image.Rect(0, 0, width, height))
	_, _ = rand.NewChaCha8([32]byte{}).Read(picture.Pix)
	for i := 3; i < len(picture.Pix); i += 4 {
		picture.Pix[i] = 255
	}
	return picture
}

func asJPEG(picture image.Image) []byte {
	var out bytes.Buffer
	_ = jpeg.Encode(&out, picture, nil)
	return out.Bytes()
}

func asPNG(picture image.Image) []byte {
	var out bytes.Buffer
	_ = (&png.Encoder{CompressionLevel: png.NoCompression}).Encode(&out, picture)
	return out.Bytes()
}

func asGIF(frame *image.Paletted) []byte {
	var out bytes.Buffer
	later := image.NewPaletted(frame.Rect, palette.WebSafe)
	_ = gif.EncodeAll(&out, &gif.GIF{Image: []*image.Paletted{frame, later}, Delay: []int{1, 1}})
	return out.Bytes()
}

func tiff(order binary.AppendByteOrder, orientation uint16) []byte {
	block := []byte(map[bool]string{true: "II", false: "MM"}[order == binary.LittleEndian])
	block = order.AppendUint16(order.AppendUint32(order.AppendUint16(block, 42), 8), 2)
	for _, entry := range [][2]uint16{{0x0100, 7}, {0x0112, orientation}} {
		block = order.AppendUint32(order.AppendUint16(order.AppendUint16(block, entry[0]), 3), 1)
		block = append(order.AppendUint16(block, entry[1]), 0, 0)
	}
	return append(block, "\x00\x00\x00\x00"+place...)
}

func jpegWith(picture image.Image, tiff []byte) []byte {
	app1 := func(body string) []byte {
		return append(binary.BigEndian.AppendUint16([]byte{0xff, 0xe1}, uint16(2+len(body))), body...)
	}
	return slices.Insert(asJPEG(picture), 2, slices.Concat(app1("XMP "+place), []byte{0xff}, app1("Exif\x00\x00"+string(tiff)))...)
}

func pngChunk(kind string, body []byte) []byte {
	chunk := slices.Concat(binary.BigEndian.AppendUint32(nil, uint32(len(body))), []byte(kind), body)
	return binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk[4:]))
}

func pngWith(picture image.Image, tiff []byte) []byte {
	const afterHeader = 33
	return slices.Insert(asPNG(picture), afterHeader, pngChunk("eXIf", tiff)...)
}

func webpWith(tiff []byte) []byte {
	data := slices.Concat(alphaWebP, binary.LittleEndian.AppendUint32([]byte("EXIF"), uint32(len(tiff))), tiff)
	binary.LittleEndian.PutUint32(data[4:], uint32(len(data)-8))
	return data
}

func pngHeader(width, height uint32) []byte {
	size := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, width), height)
	return append([]byte("\x89PNG\r\n\x1a\n"), pngChunk("IHDR", append(size, 8, 2, 0, 0, 0))...)
}

func fit(t *testing.T, data []byte, wantType string, width, height int) image.Image {
	t.Helper()
	scaled, mediaType, err := Fit(data)
	faulttest.OK(t, err)
	picture, format, err := image.Decode(bytes.NewReader(scaled))
	faulttest.OK(t, err)
	if size := picture.Bounds().Size(); mediaType != wantType || "image/"+format != wantType || size != image.Pt(width, height) {
		t.Fatalf("got a %s of %v called %s, want %s of %dx%d", format, size, mediaType, wantType, width, height)
	}
	if bytes.Contains(scaled, []byte(place)) || len(scaled) > 3<<20 {
		t.Errorf("the result has metadata, or is too large at %d bytes", len(scaled))
	}
	return picture
}

func wantQuarters(t *testing.T, picture image.Image, want ...color.RGBA) {
	t.Helper()
	size := picture.Bounds().Size()
	near := func(a, b uint8) bool { return max(a, b)-min(a, b) <= 4 }
	for i, w := range want {
		got := color.RGBAModel.Convert(picture.At(size.X*(1+i%2*2)/4, size.Y*(1+i/2*2)/4)).(color.RGBA)
		if !near(got.R, w.R) || !near(got.G, w.G) || !near(got.B, w.B) || got.A != 255 {
			t.Errorf("quarter %d is %v, want %v", i, got, w)
		}
	}
}

func TestFitTurnsAPictureUpright(t *testing.T) {
	stored := quarters(64, 32, red, green, blue, black)
	for orientation, want := range [][]color.RGBA{
		{red, green, blue, black},
		{red, green, blue, black},
		{green, red, black, blue},
		{black, blue, green, red},
		{blue, black, red, green},
		{red, blue, green, black},
		{blue, red, black, green},
		{black, green, blue, red},
		{green, black, red, blue},
		{red, green, blue, black},
	} {
		width, height := 64, 32
		if orientation >= 5 && orientation <= 8 {
			width, height = height, width
		}
		for _, order := range []binary.AppendByteOrder{binary.BigEndian, binary.LittleEndian} {
			exif := tiff(order, uint16(orientation))
			wantQuarters(t, fit(t, jpegWith(stored, exif), "image/jpeg", width, height), want...)
			wantQuarters(t, fit(t, pngWith(stored, exif), "image/png", width, height), want...)
		}
	}
	wantQuarters(t, fit(t, webpWith(tiff(binary.BigEndian, 6)), "image/jpeg", 16, 16), white, white, black, black)
}

func TestFitScalesTheLongerSide(t *testing.T) {
	photo := jpegWith(quarters(2000, 1500, red, green, blue, white), tiff(binary.LittleEndian, 6))
	wantQuarters(t, fit(t, photo, "image/jpeg", 1176, 1568), blue, red, white, green)
	wantQuarters(t, fit(t, asPNG(quarters(1, maxSourceSide, white)), "image/png", 1, 1568), white)
	fit(t, asPNG(quarters(1569, 100, red)), "image/png", 1568, 100)
	fit(t, asPNG(noise(1568, 1568)), "image/jpeg", 1568, 1568)
}

func TestThinLinesAreAveragedAndNotDropped(t *testing.T) {
	lines := image.NewGray(image.Rect(0, 0, 3*longestSide, 12))
	for i := 0; i < len(lines.Pix); i += 3 {
		lines.Pix[i] = 255
	}
	grey := color.RGBA{85, 85, 85, 255}
	wantQuarters(t, fit(t, asPNG(lines), "image/png", longestSide, 4), grey, grey, grey, grey)
}

func TestASmallScreenshotKeepsEveryPixel(t *testing.T) {
	screenshot := noise(301, 200)
	if got := fit(t, asPNG(screenshot), "image/png", 301, 200); !bytes.Equal(got.(*image.RGBA).Pix, screenshot.Pix) {
		t.Error("the pixels changed")
	}
}

func TestWhatIsClearBecomesWhite(t *testing.T) {
	layers := quarters(16, 16, color.NRGBA{R: 255}, color.NRGBA{B: 255, A: 128}, black, color.Transparent)
	wantQuarters(t, fit(t, asPNG(layers), "image/png", 16, 16), white, color.RGBA{127, 127, 255, 255}, black, white)
	frame := image.NewPaletted(image.Rect(4, 4, 20, 20), color.Palette{color.Transparent, red})
	draw.Draw(frame, image.Rect(12, 4, 20, 20), image.NewUniform(red), image.Point{}, draw.Src)
	wantQuarters(t, fit(t, asGIF(frame), "image/png", 16, 16), white, red)
	wantQuarters(t, fit(t, losslessWebP, "image/png", 16, 16), white, black)
	wantQuarters(t, fit(t, alphaWebP, "image/jpeg", 16, 16), white, black)
}

func TestALossyWebPKeepsItsContrast(t *testing.T) {
	wantQuarters(t, fit(t, lossyWebP, "image/jpeg", 16, 16), white, black)
}

func TestFitRefuses(t *testing.T) {
	photo := asJPEG(noise(64, 64))
	for _, row := range []struct {
		data        []byte
		code, words string
	}{
		{nil, "not_a_picture", "JPEG"},
		{[]byte("<svg/>"), "not_a_picture", "JPEG"},
		{[]byte("\x00\x00\x00\x18ftypisom\x00\x00\x00\x00mp42isom"), "not_a_picture", "JPEG"},
		{[]byte("\x00\x00\x00\x18ftypheic\x00\x00\x00\x00mif1heic"), "picture_heic", "camera"},
		{[]byte("\x00\x00\x00\x18ftypmif1\x00\x00\x00\x00mif1heix"), "picture_heic", "Convert"},
		{photo[:10], "picture_unreadable", "cut short"},
		{photo[:len(photo)/2], "picture_unreadable", "cut short"},
		{animatedWebP, "picture_unreadable", "animated"},
		{pngHeader(10000, 10000), "picture_unreadable", "cut short"},
		{pngHeader(10001, 10000), "picture_too_large", "10001 by 10000"},
		{pngHeader(1, 70000), "picture_too_large", "65535"},
	} {
		_, _, err := Fit(row.data)
		faulttest.Want(t, err, row.code, row.words)
	}
}

func TestDamageGivesAPictureOrAFault(t *testing.T) {
	small, exif := noise(8, 8), tiff(binary.BigEndian, 6)
	files := [][]byte{jpegWith(small, exif), pngWith(small, exif), webpWith(exif), losslessWebP}
	proptest.Check(t, func(t *rapid.T) {
		for _, file := range files {
			damaged := slices.Clone(file)
			damaged[rapid.IntRange(0, len(file)-1).Draw(t, "at")] = rapid.Byte().Draw(t, "byte")
			if scaled, _, err := Fit(damaged); (err == nil) == (len(scaled) == 0) || fault.Is(err, "internal") {
				t.Fatalf("got %d bytes and %v", len(scaled), err)
			}
		}
	})
}

func TestIs(t *testing.T) {
	for name, want := range map[string]bool{"a/IMG_1.JPG": true, "b.webp": true, "c.heic": true, "png": false, "d.png.txt": false, "e.svg": false} {
		if Is(name) != want {
			t.Errorf("Is(%q) = %v", name, !want)
		}
	}
}
