// Package pdftext gives the text of a PDF's pages.
//
// The library finds, decrypts and unpacks the objects; the text is put together here. A bad file can
// make either loop, overflow the stack or fill the memory, so they run in a process of their own.
package pdftext

import (
	"bytes"
	"compress/zlib"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/ledongthuc/pdf"
)

// problem is why a file gives no pages.
type problem string

const (
	locked  problem = "locked"
	damaged problem = "damaged"
	tooLong problem = "too long"
)

// outcome is what the process hands back.
type outcome struct {
	Pages   []string
	Problem problem
	Detail  string
}

func extract(file []byte, limit int) (result outcome) {
	encrypted := false
	defer func() {
		// This is how the library reports what it cannot read.
		if cause := recover(); cause != nil {
			result = outcome{Problem: damaged, Detail: fmt.Sprint(cause)}
		}
		if result.Problem == damaged && encrypted {
			result.Problem = locked
		}
	}()
	// Viewers allow bytes before and after a file, and any version. The library does not.
	file = file[max(bytes.Index(file, []byte(Signature)), 0):]
	if end := bytes.LastIndex(file, []byte("%%EOF")); end >= 0 {
		file = file[:end+len("%%EOF")]
		encrypted = bytes.Contains(file, []byte("/Encrypt"))
	}
	copy(file, Signature+"1.7\n")
	reader, err := open(file)
	if err != nil && encrypted {
		reader, err = openStrong(file)
	}
	if err != nil {
		return outcome{Problem: damaged, Detail: err.Error()}
	}
	root, fonts := reader.Trailer().Key("Root"), map[string]*font{}
	fields := root.Key("AcroForm")
	eachPage(root.Key("Pages"), pdf.Value{}, func(page, resources pdf.Value) {
		if limit >= 0 {
			p := painter{state: state{page: identity, stretch: 1}, resources: resources, fonts: fonts, out: &typist{}}
			p.paint(contentOf(page.Key("Contents")))
			if fields.Key("Fields").Len() > 0 {
				p.drawFields(page.Key("Annots"), fields.Key("DR"))
			}
			result.Pages, limit = append(result.Pages, p.out.String()), limit-p.out.Len()
		}
	})
	switch {
	case limit < 0:
		return outcome{Problem: tooLong}
	case len(result.Pages) == 0:
		return outcome{Problem: damaged, Detail: "no pages"}
	}
	return result
}

func open(file []byte) (*pdf.Reader, error) {
	return pdf.NewReader(bytes.NewReader(file), int64(len(file)))
}

// eachPage walks the tree once, where the library would search it anew for each page.
func eachPage(node, resources pdf.Value, visit func(page, resources pdf.Value)) {
	if own := node.Key("Resources"); !own.IsNull() {
		resources = own
	}
	kids := node.Key("Kids")
	if kids.IsNull() && !node.IsNull() {
		visit(node, resources)
	}
	for i := range kids.Len() {
		eachPage(kids.Index(i), resources, visit)
	}
}

// contentOf unpacks a stream, or a list of them.
func contentOf(source pdf.Value) string {
	var content strings.Builder
	for i := range source.Len() {
		content.WriteString(contentOf(source.Index(i)) + "\n")
	}
	if source.Kind() == pdf.Stream {
		// Some makers leave out the checksum, or get it wrong.
		_, err := io.Copy(&content, source.Reader())
		if err != nil && !errors.Is(err, zlib.ErrChecksum) && !errors.Is(err, io.ErrUnexpectedEOF) {
			panic(err)
		}
	}
	return content.String()
}
