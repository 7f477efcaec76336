package document

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"joey/internal/document/pdftext"
	"joey/internal/fault"
)

func (r Reader) readPDF(ctx context.Context, file string) (*Content, error) {
	pages, err := pdftext.Pages(ctx, r.Runner, file, MaxText, cmp.Or(r.PDFTime, 2*time.Minute))
	if errors.Is(err, pdftext.ErrTooLong) {
		return nil, errTooLarge
	} else if err != nil {
		return nil, err
	}
	var out packer
	var blank, characters, lost int
	var backwards bool
	for i, page := range pages {
		page = Clean(page)
		count, unknown := utf8.RuneCountInString(page), strings.Count(page, "\uFFFD")
		if count == 0 || unknown > count/3 {
			blank++
			continue
		}
		characters, lost, backwards = characters+count, lost+unknown, backwards || strings.ContainsFunc(page, isRightToLeft)
		out.begin(fmt.Sprint("page ", i+1))
		for paragraph := range strings.SplitSeq(page, "\n\n") {
			out.add(paragraph)
		}
	}
	if blank == len(pages) {
		return nil, &fault.Error{
			Kind:    fault.Invalid,
			Code:    "pdf_no_text",
			Message: "The PDF has no text that can be read: it is scanned, or its fonts do not say which letters they draw.",
			Fix:     "Put it through text recognition (OCR), as scanner apps offer, and add the result.",
		}
	}
	var notes []string
	if blank > 0 {
		notes = append(notes, fmt.Sprintf("%d of its %d pages had no text that can be read: they are blank or scanned.", blank, len(pages)))
	}
	if lost > characters/200 {
		notes = append(notes, noteLost)
	}
	if backwards {
		notes = append(notes, "Arabic and Hebrew may be in reverse order, as they are drawn.")
	}
	out.note = strings.Join(notes, " ")
	return out.finish(PDF)
}

func isRightToLeft(r rune) bool { return unicode.In(r, unicode.Arabic, unicode.Hebrew) }
