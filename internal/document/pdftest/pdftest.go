// Package pdftest writes small PDFs.
package pdftest

import (
	"bytes"
	"compress/zlib"
	"fmt"
	"strings"
)

// Helvetica is a font that needs no other object.
const Helvetica = "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>"

// Pack compresses as FlateDecode undoes.
func Pack(content string) string {
	var packed bytes.Buffer
	writer, _ := zlib.NewWriterLevel(&packed, zlib.BestSpeed)
	_, _ = writer.Write([]byte(content))
	_ = writer.Close()
	return packed.String()
}

// Stream is an object with these entries and bytes.
func Stream(entries, data string) string {
	return fmt.Sprintf("<<%s/Length %d>>\nstream\n%s\nendstream", entries, len(data), data)
}

// File numbers the objects from 1. The first is the root of the pages.
func File(trailer string, objects ...string) string {
	var file, table strings.Builder
	file.WriteString("%PDF-1.7\n")
	objects = append(objects, "<</Type/Catalog/Pages 1 0 R>>")
	for i, object := range objects {
		fmt.Fprintf(&table, "%010d 00000 n \n", file.Len())
		fmt.Fprintf(&file, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Sprintf("%sxref\n0 %d\n0000000000 65535 f \n%strailer\n<</Size %[2]d/Root %[4]d 0 R%s>>\nstartxref\n%d\n%%%%EOF\n",
		&file, len(objects)+1, &table, len(objects), trailer, file.Len())
}

// Pages has a page for each content stream, in which /F is Helvetica.
func Pages(contents ...string) string {
	objects, kids := []string{""}, ""
	for _, content := range contents {
		kids += fmt.Sprintf("%d 0 R ", len(objects)+1)
		objects = append(objects, fmt.Sprintf("<</Type/Page/Parent 1 0 R/Contents %d 0 R>>", len(objects)+2), Stream("/Filter/FlateDecode", Pack(content)))
	}
	objects[0] = fmt.Sprintf("<</Type/Pages/Count %d/Kids[%s]/MediaBox[0 0 600 800]/Resources<</Font<</F %s>>>>>>", len(contents), kids, Helvetica)
	return File("", objects...)
}

// Lines is a content stream that shows each line below the last.
func Lines(lines ...string) string {
	return "BT /F 10 Tf 12 TL 50 750 Td (" + strings.Join(lines, ")' (") + ")' ET"
}
