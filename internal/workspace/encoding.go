package workspace

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"joey/internal/fault"
)

// The notes on text that may not read as it was meant.
const (
	noteWindows = "This is not UTF-8, and was read as Western Windows text (1252). If it looks wrong, convert the file, as with iconv."
	noteDamaged = "Some of this file is not UTF-8, and shows as \uFFFD. Convert it, as with iconv, before you change it, or that text is lost."
)

// marked are the encodings that a byte-order mark names.
var marked = []struct {
	mark     string
	encoding encoding.Encoding
}{
	{"\xEF\xBB\xBF", encoding.Nop},
	{"\xFF\xFE", unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)},
	{"\xFE\xFF", unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)},
}

// mayHaveMark spares most files a decoder.
func mayHaveMark(start []byte) bool { return len(start) > 0 && start[0] >= 0xEF }

// withoutMark decodes a stream by its byte-order mark, if it has one.
func withoutMark(stream io.Reader) io.Reader {
	return transform.NewReader(stream, unicode.BOMOverride(transform.Nop))
}

// decoded is text with the way that it was saved.
type decoded struct {
	// text keeps the bytes that are not UTF-8 in a file that partly is.
	text     string
	mark     string
	encoding encoding.Encoding
	note     string
}

func decode(raw []byte) decoded {
	for _, known := range marked {
		if rest, has := bytes.CutPrefix(raw, []byte(known.mark)); has {
			text, _ := known.encoding.NewDecoder().Bytes(rest) // These replace what they cannot read.
			d := decoded{text: string(text), mark: known.mark, encoding: known.encoding}
			if !utf8.Valid(text) {
				d.note = noteDamaged
			}
			return d
		}
	}
	return decodeUnmarked(raw)
}

// Decode reads a whole text as the file tools do. Guessed means that it was taken for Windows-1252.
// A file that is only partly UTF-8 keeps its other bytes.
func Decode(raw []byte) (text string, guessed bool) {
	d := decode(raw)
	return d.text, d.note == noteWindows
}

func decodeUnmarked(raw []byte) decoded {
	switch {
	case utf8.Valid(raw):
		return decoded{text: string(raw), encoding: encoding.Nop}
	case !isASCII(string(bytes.ToValidUTF8(raw, nil))):
		return decoded{text: string(raw), encoding: encoding.Nop, note: noteDamaged}
	}
	text, _ := charmap.Windows1252.NewDecoder().Bytes(raw)
	return decoded{text: string(text), encoding: charmap.Windows1252, note: noteWindows}
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}

func (d decoded) isBinary() bool { return strings.ContainsRune(d.text, 0) }

func (d decoded) readable() string { return strings.ToValidUTF8(d.text, "\uFFFD") }

// encode saves other text the same way, and reports whether the encoding can hold it.
func (d decoded) encode(text string) ([]byte, bool) {
	encoded, err := d.encoding.NewEncoder().Bytes([]byte(text))
	return slices.Concat([]byte(d.mark), encoded), err == nil
}

// lineEnd is the one that most lines of a text have.
func lineEnd(text string) string {
	windows := strings.Count(text, "\r\n")
	switch unix, mac := strings.Count(text, "\n")-windows, strings.Count(text, "\r")-windows; {
	case windows > unix:
		return "\r\n"
	case mac > 0 && unix == 0:
		return "\r"
	}
	return "\n"
}

var toUnix = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// NotText is the fault for a binary file.
func NotText(path string, size int64) error {
	return &fault.Error{
		Kind:    fault.Invalid,
		Code:    "file_not_text",
		Message: fmt.Sprintf("%q is a binary file of %d bytes, not text.", path, size),
		Fix:     "Convert it to text with a program that knows its format.",
	}
}
