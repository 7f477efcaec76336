package app_test

import (
	"archive/zip"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// plant saves files past the daemon, from pairs of a path and its content.
func (d *daemon) plant(pairs ...string) {
	for i := 0; i < len(pairs); i += 2 {
		path := filepath.Join(d.Server.Workspace.Dir, pairs[i])
		must(d.T, os.MkdirAll(filepath.Dir(path), 0o700))
		must(d.T, os.WriteFile(path, []byte(pairs[i+1]), 0o600))
	}
}

func (d *daemon) onDisk(path string) string {
	content, _ := os.ReadFile(filepath.Join(d.Server.Workspace.Dir, path))
	return string(content)
}

func TestTheOwnerBrowsesAndSearches(t *testing.T) {
	d := parallel(t)
	d.plant("b.txt", "Café\n", "A.txt", "longer than the others", "zoo/café menu.md", "tea", "~/odd", "", ".ssh/café", "café")
	equal(t, d.Get("/api/workspace/list").Column("items", "path"), "zoo", "~", "A.txt", "b.txt")
	page := d.Get("/api/workspace/list?sort=size&limit=3").Is("total", 4).Is("items.2.name", "b.txt")
	equal(t, d.Get("/api/workspace/list?sort=size&cursor="+page.Text("next")).Column("items", "name"), "A.txt")
	equal(t, d.Get("/api/workspace/list?path=~").Column("items", "path"), "~/odd")
	equal(t, d.Get("/api/workspace/search?q=CAF%C3%89").Column("items", "path"), "zoo/café menu.md", "b.txt")
	d.Try("GET /api/workspace/list?path=.ssh", nil).Refused(403, "path_closed")
	d.Try("GET /api/workspace/list?path=b.txt", nil).Refused(422, "file_unusable")

	// The page is for the workspace alone, whatever the tools may reach.
	beyond := t.TempDir()
	d.set("workspace", object{"roots": []string{beyond}})
	d.Try("GET /api/workspace/list?path="+beyond, nil).Refused(403, "outside_workspace")
}

func TestTheOwnersChangesRaiseNoCardAndCanBeUndone(t *testing.T) {
	d := parallel(t)
	d.plant("notes/a.txt", "\ufeffone\r\ntwo\r\n", "b.txt", "b")
	draft := d.Get("/api/workspace/text?path=notes/a.txt").Is("content", "one\ntwo\n")
	save := object{"path": "notes/a.txt", "content": "one\n2\n", "version": draft.Text("version")}
	saved := d.Do("PUT /api/workspace/text", save)
	d.Try("PUT /api/workspace/text", save).Refused(409, "file_changed")

	d.Do("POST /api/workspace/folders", object{"path": "old"})
	d.Try("POST /api/workspace/folders", object{"path": "old"}).Refused(409, "file_exists")
	d.Try("POST /api/workspace/move", object{"moves": []object{{"from": "b.txt", "to": "old/b.txt"}, {"from": "notes", "to": "old"}}}).Refused(409, "file_exists")
	d.Try("POST /api/workspace/move", object{"moves": []object{{"from": "b.txt", "to": "old/same"}, {"from": "notes", "to": "old/same"}}}).Refused(422, "bad_argument")
	moved := d.Do("POST /api/workspace/move", object{"moves": []object{{"from": "b.txt", "to": "old/b.txt"}, {"from": "notes", "to": "old/notes"}}})
	equal(t, []string{d.onDisk("old/notes/a.txt")}, "\ufeffone\r\n2\r\n")
	d.Try("POST /api/workspace/delete", object{"paths": []string{"old", "."}}).Refused(422, "file_unusable")
	deleted := d.Do("POST /api/workspace/delete", object{"paths": []string{"old", "old/b.txt"}})
	d.Get("/api/workspace").Is("files", 0)

	for _, id := range []string{deleted.Text("undo"), moved.Text("undo"), saved.Text("undo")} {
		d.Do("POST /api/undo", object{"call": id}).Is("done", true)
	}
	equal(t, []string{d.onDisk("notes/a.txt"), d.onDisk("b.txt")}, "\ufeffone\r\ntwo\r\n", "b")
}

func TestUploadsKeepToTheQuotasAndFoldersDownloadWhole(t *testing.T) {
	d := parallel(t)
	d.set("workspace", object{"max_file_mb": 1, "blocked_extensions": []string{"*.KEY"}})
	d.plant("trip/door.key", "closed")
	large := strings.Repeat("x", 1<<20+1)
	for _, body := range []io.Reader{strings.NewReader(large), io.MultiReader(strings.NewReader(large))} {
		d.Try("POST /api/uploads?folder=trip&name=large", body).Refused(413, "file_too_large")
	}
	d.Try("POST /api/uploads?folder=..&name=a", strings.NewReader("x")).Refused(403, "outside_workspace")
	d.Do("POST /api/uploads?folder=trip/day&name=plan.txt", strings.NewReader("walk")).Is("path", "trip/day/plan.txt")

	packed := d.Try("GET /api/workspace/file?path=trip", nil).String()
	archive, err := zip.NewReader(strings.NewReader(packed), int64(len(packed)))
	must(t, err)
	var found []string
	for _, file := range archive.File {
		opened, err := file.Open()
		must(t, err)
		content, err := io.ReadAll(opened)
		must(t, err)
		found = append(found, file.Name+string(content))
	}
	equal(t, found, "trip/", "trip/day/", "trip/day/plan.txtwalk")
}
