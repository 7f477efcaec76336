// Package document turns a file into passages, each with its place in it.
//
// The same content gives the same passages, however it was saved. A file that cannot be read
// rightly gives a fault that says why, and no fault quotes the file.
package document

import (
	"context"
	"errors"
	"io"
	"path"
	"strings"
	"time"

	"joey/internal/fault"
	"joey/internal/proc"
)

// The limits. MaxText is about five times War and Peace, and MaxOther has room for that as UTF-16.
const (
	MaxPDF      = 100 << 20
	MaxOther    = 32 << 20
	MaxText     = 16 << 20
	MaxPassages = 50_000
	MaxColumns  = 20_000
)

// Passage is a paragraph, or a few.
type Passage struct {
	// Place is "page 3", "rows 2–14", "line 120", or the headings above it. It may be empty.
	Place, Text string
}

// Content is what a file says.
type Content struct {
	Format Format
	// Title is the file's own, if it has one.
	Title    string
	Passages []Passage
	// Note says where the passages may not be faithful to the file.
	Note string
}

// Reader reads files.
type Reader struct {
	Runner *proc.Runner
	// PDFTime is how long a PDF may take. Zero is two minutes.
	PDFTime time.Duration
}

var (
	errTooLarge = &fault.Error{
		Kind:    fault.TooLarge,
		Code:    "document_too_large",
		Message: "The document is too large: a PDF may have 100 MB and another file 32 MB, with 16 MB of text in 50,000 passages or 20,000 columns.",
		Fix:     "Split it, and add each part.",
	}
	errEmpty = &fault.Error{Kind: fault.Invalid, Code: "document_empty", Message: "The document holds no text.", Fix: "Check that it is the right one, and was saved whole."}
)

// Read tells the format by the content and the name. The size is -1 if it is not known.
func (r Reader) Read(ctx context.Context, name string, file io.Reader, size int64) (*Content, error) {
	if size > MaxPDF {
		return nil, errTooLarge
	}
	var whole strings.Builder
	if _, err := io.CopyN(&whole, file, sniffed); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	extension := strings.ToLower(path.Ext(name))
	format, err := formatOf(extension, whole.String())
	if err != nil {
		return nil, err
	}
	limit := int64(MaxOther)
	if format == PDF {
		limit = MaxPDF
	}
	if size > limit {
		return nil, errTooLarge
	}
	whole.Grow(int(max(size, 0)))
	switch _, err := io.Copy(&whole, io.LimitReader(file, limit)); {
	case err != nil:
		return nil, err
	case int64(whole.Len()) > limit:
		return nil, errTooLarge
	case format == PDF:
		return r.readPDF(ctx, whole.String())
	}
	content, err := fromBytes([]byte(whole.String()), format)
	if err == nil && format == Text && extension == "" {
		content.Note = strings.TrimSpace(content.Note + " Its name has no ending such as .md or .csv, so it was read as plain text.")
	}
	return content, err
}

func fromBytes(raw []byte, format Format) (_ *Content, err error) {
	if format == webArchive {
		if raw, err = pageIn(raw); err != nil {
			return nil, err
		}
		format = HTML
	}
	text, note, err := decode(raw, format)
	if err != nil {
		return nil, err
	}
	content, err := FromText(text, format)
	if err == nil {
		content.Note = note
	}
	return content, err
}

// FromText is Read for text that is decoded already.
func FromText(text string, format Format) (*Content, error) {
	if format != HTML && len(text) > MaxText {
		return nil, errTooLarge
	}
	var out packer
	var err error
	switch format {
	case HTML:
		readHTML(text, &out)
	case CSV:
		err = readCSV(cleanLines(text), &out)
	case Markdown:
		readMarkdown(Clean(text), &out)
	default:
		readPlain(cleanLines(text), &out)
	}
	if err != nil {
		return nil, err
	}
	return out.finish(format)
}
