package document_test

import (
	"context"
	"errors"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"joey/internal/document"
	"joey/internal/document/pdftest"
	"joey/internal/document/pdftext"
	"joey/internal/fault/faulttest"
	"joey/internal/proc"
)

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == pdftext.Subcommand {
		syscall.Exit(pdftext.Main(os.Args[2:]))
	}
	m.Run()
}

func reader(t *testing.T) document.Reader {
	t.Helper()
	runner, err := proc.NewRunner(t.TempDir(), "")
	faulttest.OK(t, err)
	return document.Reader{Runner: runner}
}

const picture = "q BI /W 1/H 1/BPC 8/CS/G ID \x80 EI Q"

func TestAPDFIsPlacedByItsPages(t *testing.T) {
	file := pdftest.Pages(pdftest.Lines("Bleed it", "now."), picture, pdftest.Lines("Cover it."))
	content := want(t, "download", file, passages{{"page 1", "Bleed it\nnow."}, {"page 3", "Cover it."}})
	if content.Format != document.PDF || !strings.Contains(content.Note, "1 of its 3 pages") {
		t.Errorf("got %+v", content)
	}
}

func TestABadPDFIsNamedAndHarmsNothing(t *testing.T) {
	const root, page = "<</Type/Pages/Count 1/Kids[2 0 R]>>", "<</Type/Page/Contents 3 0 R>>"
	whole, key := pdftest.Pages(pdftest.Lines("Words")), "("+strings.Repeat("k", 32)+")"
	for name, c := range map[string]struct{ file, code string }{
		"scanned":             {pdftest.Pages(picture), "pdf_no_text"},
		"unknown letters":     {pdftest.Pages(pdftest.Lines("\x01\x02\x03")), "pdf_no_text"},
		"cut short":           {whole[:len(whole)-40], "pdf_damaged"},
		"a password":          {pdftest.File("/ID[(a)(a)]/Encrypt<</Filter/Standard/V 2/R 3/Length 128/O"+key+"/U"+key+">>", root, page), "pdf_encrypted"},
		"a panic":             {pdftest.File("", root, page, pdftest.Stream("/Filter/Secret", "x")), "pdf_damaged"},
		"pages within itself": {pdftest.File("", "<</Type/Pages/Count 1/Kids[1 0 R]>>"), "pdf_damaged"},
		"a gigabyte, packed":  {pdftest.File("", root, "<</Type/Page/Contents["+strings.Repeat("3 0 R ", 100)+"]>>", pdftest.Stream("/Filter/FlateDecode", pdftest.Pack(strings.Repeat(" ", 10<<20)))), "pdf_heavy"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := read(t, "a.pdf", c.file)
			faulttest.Want(t, err, c.code)
		})
	}
}

func TestAnEndlessPDFIsEnded(t *testing.T) {
	endless := pdftest.File("", "<</Type/Pages/Count 1/Kids[2 0 R]/Resources<</XObject<</X 3 0 R>>>>>>", "<</Type/Page/Contents 3 0 R>>",
		pdftest.Stream("/Subtype/Form", strings.Repeat("/X Do ", 9)))
	hasty := reader(t)
	hasty.PDFTime = 200 * time.Millisecond
	_, err := hasty.Read(t.Context(), "a.pdf", strings.NewReader(endless), -1)
	faulttest.Want(t, err, "pdf_heavy")

	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	if _, err := reader(t).Read(ctx, "a.pdf", strings.NewReader(endless), -1); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a stopped read gave %v", err)
	}
}
