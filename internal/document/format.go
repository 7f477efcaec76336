package document

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"joey/internal/document/pdftext"
	"joey/internal/fault"
	"joey/internal/workspace"
)

// Format is a kind of file.
type Format string

// The formats.
const (
	Text     Format = "text"
	Markdown Format = "markdown"
	HTML     Format = "html"
	CSV      Format = "csv"
	PDF      Format = "pdf"

	webArchive Format = "mhtml"
)

// sniffed is how much of a file's start tells its format.
const sniffed = 1024

func formatOf(extension, start string) (Format, error) {
	kind, _, _ := strings.Cut(http.DetectContentType([]byte(start)), ";")
	family, _, _ := strings.Cut(kind, "/")
	switch {
	case strings.HasPrefix(start, pdftext.Signature), extension == ".pdf" && strings.Contains(start, pdftext.Signature):
		return PDF, nil
	case extension == ".pdf" && start != "":
		return "", unsupported("named like a PDF, but is not one: a download may have failed")
	case strings.HasPrefix(start, "\xD0\xCF\x11\xE0"), strings.HasPrefix(start, `{\rtf`),
		kind == "application/zip" && slices.Contains([]string{".docx", ".xlsx", ".pptx", ".odt", ".ods", ".odp", ".epub"}, extension):
		return "", unsupported("an office document or an e-book")
	case extension == ".mht", extension == ".mhtml", strings.HasPrefix(start, "From: <Saved by "):
		return webArchive, nil
	// Some signatures are plain letters, which a text may start with too.
	case !strings.Contains(start, "\x00"):
	case family == "image":
		return "", unsupported("a picture")
	case family == "audio" || family == "video":
		return "", unsupported("sound or video")
	case strings.HasSuffix(kind, "zip") || strings.HasSuffix(kind, "compressed"):
		return "", unsupported("an archive")
	}
	switch extension {
	case ".md", ".markdown":
		return Markdown, nil
	case ".html", ".htm", ".xhtml":
		return HTML, nil
	case ".csv", ".tsv":
		return CSV, nil
	}
	if extension != ".txt" && isWholePage(start) {
		return HTML, nil
	}
	return Text, nil
}

// isWholePage asks for more than a first tag, since a text that is taken for HTML loses what looks like one.
func isWholePage(start string) bool {
	start, _ = workspace.Decode([]byte(start))
	start = strings.ToLower(strings.TrimSpace(start))
	return strings.HasPrefix(start, "<") && (strings.Contains(start, "<!doctype html") || strings.Contains(start, "<html"))
}

func unsupported(what string) error {
	return &fault.Error{
		Kind:    fault.Invalid,
		Code:    "document_format",
		Message: fmt.Sprintf("Joey cannot read this file: it is %s.", what),
		Fix:     "Save or export it as PDF, text, Markdown, HTML or CSV, and add that.",
	}
}
