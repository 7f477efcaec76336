package export

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"joey/internal/config"
	"joey/internal/fault"
	"joey/internal/tool"
)

const (
	// MostBytes is the size of the largest document that an import takes.
	MostBytes     = 16 << 30
	mostItemBytes = 64 << 20
)

// ErrTooLarge is the answer to a document past either limit.
var ErrTooLarge = &fault.Error{
	Kind:    fault.TooLarge,
	Code:    "import_too_large",
	Message: "The file is over 16 GiB, or one item in it over 64 MiB. Nothing was imported.",
	Fix:     "Take the largest items out, or split the lists between several files.",
}

var errForeign = &fault.Error{
	Kind:    fault.Invalid,
	Code:    "import_foreign",
	Message: "This is not an export of Joey's, which is a JSON object with \"format\": \"joey-export\". Nothing was imported.",
	Fix:     "Pick the file that Joey's export gave you. A file from another program can go in the knowledge base.",
}

// source is a document as UTF-8, within the limits.
type source struct {
	text            io.Reader
	read, itemStart int64
	// failure is why reading stopped, if not at the end.
	failure error
}

func newReader(r io.Reader) (*reader, error) {
	buffered := bufio.NewReaderSize(r, 64<<10)
	start, err := buffered.Peek(64)
	var decoder transform.Transformer = transform.Nop
	switch ended := errors.Is(err, io.EOF); {
	case ended && len(bytes.Trim(start, " \t\r\n\x00\xEF\xBB\xBF\xFE\xFF")) == 0:
		return nil, &fault.Error{Kind: fault.Invalid, Code: "import_empty", Message: "The file is empty.", Fix: "Make the export again, and send the file as the request's body."}
	case bytes.HasPrefix(start, []byte("PK")) || bytes.HasPrefix(start, []byte("\x1F\x8B")):
		return nil, &fault.Error{
			Kind:    fault.Invalid,
			Code:    "import_archive",
			Message: "This is a ZIP or gzip file, and an import takes JSON. Nothing was imported.",
			Fix:     "If it is a backup, use `joey restore` or Restore in the Hub. Otherwise unpack it first.",
		}
	case len(start) > 1 && start[0] == 0:
		decoder = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewDecoder()
	case len(start) > 1 && start[1] == 0:
		decoder = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder()
	case err != nil && !ended:
		return nil, (&reader{source: &source{failure: err}}).broken(err)
	}
	// The JSON decoder would replace what is not UTF-8, and say nothing.
	from := &source{text: transform.NewReader(buffered, transform.Chain(unicode.BOMOverride(decoder), wholeLetters{encoding.UTF8Validator}))}
	in := &reader{Decoder: json.NewDecoder(from), source: from}
	in.DisallowUnknownFields()
	return in, nil
}

// wholeLetters never says that the text has ended, so that half a letter at the end counts as cut off, not as garbled.
type wholeLetters struct{ transform.Transformer }

func (v wholeLetters) Transform(dst, src []byte, _ bool) (nDst, nSrc int, err error) {
	return v.Transformer.Transform(dst, src, false)
}

func (s *source) Read(p []byte) (n int, err error) {
	if s.failure != nil {
		return 0, s.failure
	}
	if s.read > MostBytes || s.read-s.itemStart > mostItemBytes {
		err = ErrTooLarge
	} else {
		n, err = s.text.Read(p)
	}
	if s.read += int64(n); err != nil && !errors.Is(err, io.EOF) {
		s.failure = err
	}
	return n, err
}

// broken explains an error that reading cannot go on from.
func (in *reader) broken(err error) error {
	_, known := errors.AsType[*fault.Error](err)
	_, syntax := errors.AsType[*json.SyntaxError](err)
	switch where := placeName(tool.Clip(in.part, 60), in.place); {
	case known:
		return err
	case in.format == nil && (in.flaw != nil && syntax || in.part == "" && errors.Is(err, encoding.ErrInvalidUTF8)):
		return errForeign
	case errors.Is(err, encoding.ErrInvalidUTF8):
		return damaged(where, "it is not UTF-8 or UTF-16, so its letters would be garbled")
	case syntax:
		return damaged(where, fmt.Sprintf("it is not valid JSON (%v)", err))
	default:
		return &fault.Error{
			Kind:    fault.Invalid,
			Code:    "import_cut_off",
			Message: fmt.Sprintf("The file is cut off, after %d bytes, at %s. Nothing was imported.", in.source.read, where),
			Fix:     "Send it again. If that does not help, copy or export it again.",
		}
	}
}

// placeName counts from 0, as jq does.
func placeName(part string, place int64) string {
	switch {
	case part == "":
		return "its start"
	case place == 0:
		return part
	}
	return fmt.Sprintf("%s[%d]", part, place-1)
}

func itemError(part string, place int64, problem error) error {
	if known, ok := errors.AsType[*fault.Error](problem); ok {
		return damaged(placeName(part, place), strings.TrimSuffix(known.Message, "."))
	}
	return damaged(placeName(part, place), problem.Error())
}

func damaged(where, problem string) error {
	return &fault.Error{
		Kind:    fault.Invalid,
		Code:    "import_invalid",
		Message: fmt.Sprintf("The file cannot be imported, at %s: %s. Nothing was imported.", where, problem),
		Fix:     "Correct that, or export again. If a newer Joey wrote the file, update this one.",
	}
}

// unfit words why a value does not fit its item.
func unfit(err error) error {
	mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok {
		return errors.New(tool.Clip(strings.TrimPrefix(err.Error(), "json: "), 200))
	}
	wanted := config.Describe(mismatch.Type)
	if mismatch.Type == reflect.TypeFor[[]byte]() {
		wanted = "base64 in double quotes"
	}
	if mismatch.Field == "" {
		return fmt.Errorf("it must be %s", wanted)
	}
	return fmt.Errorf("%q must be %s", mismatch.Field[strings.LastIndex(mismatch.Field, ".")+1:], wanted)
}
