package app_test

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"joey/internal/document/pdftest"
	"joey/internal/ragflow/ragflowtest"
)

func TestDocumentsAreAddedReadEditedAndDeleted(t *testing.T) {
	d := parallel(t)
	file := pdftest.Pages(pdftest.Lines("Bleed the radiators."), pdftest.Lines("Cover the pipes."), pdftest.Lines("Call the plumber."))
	id := d.Do("POST /api/knowledge/files?name=boiler.pdf", file).Is("title", "boiler").Is("format", "pdf").Is("outside", "attached files").Text("id")
	address := "/api/knowledge/" + id
	d.Do("POST /api/knowledge/files?name=copy.pdf", file).Is("id", id).Is("duplicate", true)

	hit := d.Get("/api/knowledge/search?q=pipe").Is("items.#", 1).At("items.0").Is("place", "page 2").Is("snippet", "Cover the pipes.").Is("marks.0.0", 10)
	next := d.Get(address+"/passages?limit=1&cursor="+hit.Text("id")).Is("items.0.place", "page 2").Text("next")
	d.Get(address+"/passages?cursor="+next).Is("items.#", 1).Is("items.0.place", "page 3").Is("next", "")

	d.Do("PATCH "+address, object{"title": " The\nboiler "})
	d.Do("PATCH "+address+"/passages/"+hit.Text("id"), object{"text": "Wrap the taps.\r\n"})
	d.Get("/api/knowledge/search?q=pipe").Is("items", "[]")
	d.Get("/api/knowledge/search?q=taps").Is("items.0.title", "The boiler").Is("items.0.outside", "attached files")
	const texts = "Bleed the radiators.\x00Wrap the taps.\x00Call the plumber.\x00"
	row, err := d.Server.Store.Read.GetDocument(t.Context(), id)
	must(t, err)
	equal(t, []string{row.Hash, fmt.Sprint(row.Size)}, fmt.Sprintf("%x", sha256.Sum256([]byte(texts))), fmt.Sprint(len(texts)-3))

	d.Do("DELETE "+address, nil)
	d.Get("/api/knowledge/search?q=taps").Is("items", "[]")
	d.Get("/api/knowledge").Is("items", "[]")
	for _, call := range []string{"GET " + address, "DELETE " + address, "GET " + address + "/passages"} {
		d.Try(call, nil).Refused(http.StatusNotFound, "document_missing")
	}
}

func TestAnUploadNeitherReplacesNorIsReplaced(t *testing.T) {
	d := parallel(t)
	d.Do("POST /api/knowledge/files?name=notes.txt", "One")
	d.Do("POST /api/knowledge/files?name=home/notes.txt", "Two").Is("source", "notes.txt")
	d.Do("POST /api/uploads?name=notes.txt&folder=.", "Three")
	d.Do("POST /api/knowledge", object{"path": "notes.txt"}).Is("source", "./notes.txt").Is("replaced", "").Is("outside", "attached files")
	d.Get("/api/knowledge").Is("items.#", 3)
}

func TestABadEditChangesNothing(t *testing.T) {
	d := parallel(t)
	other := d.Do("POST /api/knowledge", object{"text": "The pump hums."}).Is("outside", "").Text("id")
	id := d.Do("POST /api/knowledge", object{"text": "The valve drips.", "title": "Valve"}).Text("id")
	passages := "/api/knowledge/" + id + "/passages"
	passage := "/" + d.Get(passages).Text("items.0.id")
	d.Try("PATCH "+passages+passage, object{"text": "The pump hums."}).Refused(http.StatusConflict, "document_duplicate")
	d.Try("PATCH "+passages+passage, object{"text": " \n"}).Refused(http.StatusUnprocessableEntity, "bad_argument")
	d.Try("PATCH /api/knowledge/"+other+"/passages"+passage, object{"text": "New"}).Refused(http.StatusNotFound, "document_missing")
	d.Try("PATCH /api/knowledge/"+id, object{"title": " "}).Refused(http.StatusUnprocessableEntity, "bad_argument")
	d.Get(passages).Is("items.0.text", "The valve drips.")
	d.Get("/api/knowledge/"+id).Is("title", "Valve")
}

func TestAnUploadMayBeLargerThanOtherBodies(t *testing.T) {
	d := parallel(t)
	d.Do("POST /api/knowledge/files?name=a.html", "<p>Words<script>"+strings.Repeat(" ", 9<<20)).Is("size", 5)
	d.Try("POST /api/knowledge/files?name=a.docx", "PK\x03\x04"+strings.Repeat("\x00", 20<<20)).Refused(http.StatusUnprocessableEntity, "document_format")
}

func TestTheRAGFlowKeyStaysWithItsAddress(t *testing.T) {
	d, server := parallel(t), ragflowtest.Start(t)
	const test = "POST /api/knowledge/ragflow/test"
	set := func(knowledge object) string {
		return d.Do("PATCH /api/settings", object{"knowledge": knowledge}).Text("knowledge")
	}
	d.Try(test, nil).Refused(http.StatusNotImplemented, "ragflow_not_set_up")
	shown := set(object{"ragflow_url": " " + server.URL + "/api/v1/ ", "ragflow_key": "Bearer " + ragflowtest.Key, "ragflow_datasets": []string{ragflowtest.Dataset}})
	if strings.Contains(shown, ragflowtest.Key) || !strings.Contains(shown, "••••cdef") {
		t.Errorf("the settings show %s", shown)
	}
	set(object{"ragflow_url": server.URL, "ragflow_key": "••••cdef"})
	d.Do(test, nil).Is("datasets", 1)

	set(object{"ragflow_url": ragflowtest.Start(t).URL})
	d.Try(test, nil).Refused(http.StatusBadGateway, "ragflow_key")
	equal(t, []string{d.Server.Config.RAGFlowKey(server.URL)}, "")

	for _, bad := range []object{{"ragflow_url": "ragflow.example"}, {"ragflow_datasets": []string{"a, b"}}, {"ragflow_url": "", "ragflow_key": "k"}} {
		d.Try("PATCH /api/settings", object{"knowledge": bad}).Refused(http.StatusUnprocessableEntity, "config_value")
	}
}
