package smoke_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"joey/internal/document/pdftest"
)

func TestAKillWhileReplacingLeavesOneWholeDocument(t *testing.T) {
	const paragraphs = 12_000
	r := running(t)
	r.write("workspace/book.txt", "The old text.")
	id := r.Do("POST /api/knowledge", object{"path": "book.txt"}).Text("id")
	r.write("workspace/book.txt", strings.Repeat(strings.Repeat("new words ", 90)+"\n\n", paragraphs))

	r.Do("PATCH /api/settings", object{"permissions": object{"mode": "auto"}})
	r.model.On("go", use("kb_add", `{"path":"book.txt"}`))
	r.Send("", "go")
	eventually(t, "passages are being written", func() bool {
		log, err := os.Stat(filepath.Join(r.home, "joey.db-wal"))
		return err == nil && log.Size() > 5<<20
	})
	r.kill()
	r.start()

	passages := r.Get("/api/knowledge").Is("items.#", 1).Is("items.0.id", id).Text("items.0.passages")
	if passages == "1" {
		r.Get("/api/knowledge/search?q=old+words").Is("items.#", 1).Is("items.0.text", "The old text.")
	} else if passages != fmt.Sprint(paragraphs) {
		t.Errorf("the document has %s passages", passages)
	}
}

func TestTheBinaryReadsAPDFAndOutlivesABadOne(t *testing.T) {
	r := running(t)
	r.Try("POST /api/knowledge/files?name=a.pdf", pdftest.File("", "<</Type/Pages/Kids[1 0 R]>>")).Refused(422, "pdf_damaged")
	r.Do("POST /api/knowledge/files?name=a.pdf", pdftest.Pages(pdftest.Lines("Words"))).Is("size", 5)
}
