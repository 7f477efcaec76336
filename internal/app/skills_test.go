package app_test

import (
	"bytes"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"joey/internal/archive/archivetest"
	"joey/internal/git/gittest"
	"joey/internal/llm/chattest"
	"joey/internal/server/apitest"
)

func skillText(name, description string) string {
	return "---\nname: " + name + "\ndescription: " + description + "\n---\nThe steps.\n"
}

func (d *daemon) installSkills(preview apitest.Doc, names ...string) {
	d.T.Helper()
	d.Do("POST /api/skills/previews/"+preview.Text("id")+"/install", object{"names": names})
}

func TestASkillIsWrittenEditedSwitchedAndDeletedThroughTheAPI(t *testing.T) {
	d := parallel(t)
	d.Get("/api/skills").Is("items", "[]")
	for _, name := range []string{"previews", "周报"} {
		d.Do("POST /api/skills", object{"name": name, "description": "On Fridays: a report", "instructions": "Be brief."}).Is("origin", "owner").Is("on", true)
		file := d.Get("/api/skills/"+name+"/file?path=SKILL.md").Has("text", "Be brief.")
		edit := object{"path": "SKILL.md", "text": skillText(name, "Edited"), "hash": file.Text("hash")}
		d.Do("PUT /api/skills/"+name+"/file", edit).Is("description", "Edited")
		d.Try("PUT /api/skills/"+name+"/file", edit).Refused(409, "skill_changed")
		d.Do("PATCH /api/skills/"+name, object{"on": false})
		d.Get("/api/skills/"+name).Is("on", false)
		d.Do("DELETE /api/skills/"+name, nil)
		d.Try("GET /api/skills/"+name, nil).Refused(404, "skill_missing")
	}
}

func TestAnUploadedSkillRunsInTheWorkspaceAndCanBeUndone(t *testing.T) {
	d := parallel(t)
	packed := archivetest.Pack("notes/SKILL.md", skillText("notes", "Keeps notes"), "notes/add.py", "import sys\nopen('note.txt', 'w').write(sys.argv[1])")
	d.installSkills(d.Do("POST /api/skills/previews/upload?name=notes.skill", bytes.NewReader(packed)).Has("items.0.files.1.text", "import sys"), "notes")
	d.Try("POST /api/skills/previews/upload", "").Refused(422, "skill_front_matter")

	d.model.On("go", chattest.Use("read_skill", `{"name":"notes"}`, "skill_run", `{"name":"notes","args":["bread"]}`), chattest.Say("Noted."))
	turn := d.Send("", "go")
	d.Answer(turn.Until("approval").Is("risk", "danger").Is("subjects.0", "notes").Has("calls.0.fields.0.value", "sys.argv"), "allow_once")
	results := turn.Ends("end_turn").All("tool_result").Has("0.result.data.content", "The steps.").Is("1.result.changed.paths.0", "note.txt")
	d.Do("POST /api/undo", object{"turn": results.Text("1.turn_id")}).Is("done", true)
	if _, err := os.Stat(filepath.Join(d.Server.Workspace.Dir, "note.txt")); err == nil {
		t.Error("the undo left the note")
	}
}

func TestTheFileToolsCannotReachTheSkills(t *testing.T) {
	d := parallel(t)
	home := filepath.Dir(d.Server.Workspace.Dir)
	d.Do("POST /api/skills", object{"name": "mine", "description": "Mine", "instructions": ""})
	d.Do("PATCH /api/settings", object{"permissions": object{"mode": "auto"}, "workspace": object{"roots": []string{filepath.Dir(home)}}})
	must(t, os.Symlink(filepath.Join(home, "skills"), filepath.Join(d.Server.Workspace.Dir, "link")))
	for _, folder := range []string{"../skills", home + "/skills", "link"} {
		d.Do("POST /api/tools/file_write", object{"path": folder + "/new/SKILL.md", "content": skillText("new", "New")}).Is("status", "denied")
		d.Do("POST /api/tools/file_read", object{"path": folder + "/mine/SKILL.md"}).Is("status", "denied")
	}
	d.Get("/api/skills").Is("items.#", 1)
}

func TestSkillsComeFromGitAsTheirLinksArePasted(t *testing.T) {
	d, server, _, _ := withGitHost(t)
	address, bare := server.Create("owner/tree")
	work, page := t.TempDir(), strings.TrimSuffix(address, ".git")
	commit := func(pairs ...string) string {
		for pair := range slices.Chunk(pairs, 2) {
			must(t, os.MkdirAll(filepath.Join(work, filepath.Dir(pair[0])), 0o700))
			must(t, os.WriteFile(filepath.Join(work, pair[0]), []byte(pair[1]), 0o600))
		}
		gittest.Run(t, work, "add", "-A")
		gittest.Run(t, work, "commit", "-qm", "Change")
		return gittest.Run(t, work, "rev-parse", "HEAD")
	}
	gittest.Run(t, work, "init", "-q")
	must(t, os.Symlink("SKILL.md", filepath.Join(work, "link")))
	first := commit("skills/a b/SKILL.md", skillText("a", "First"), "skills/c/SKILL.md", skillText("c", "Other"))
	gittest.Run(t, work, "tag", "-am", "One", "v1")
	commit("skills/a b/SKILL.md", skillText("a", "Second"))
	gittest.Run(t, work, "checkout", "-qb", "feature/x")
	commit("skills/a b/SKILL.md", skillText("a", "Third"))
	gittest.Run(t, work, "push", "-q", "--tags", bare, "main", "feature/x")
	gittest.Run(t, bare, "config", "uploadpack.allowReachableSHA1InWant", "true")
	look := func(link string) apitest.Response { return d.Try("POST /api/skills/previews/git", object{"url": link}) }

	for link, descriptions := range map[string]string{
		address: "Second Other", " " + page + "/?tab=readme#top ": "Second Other", page + "/tree/main/skills/": "Second Other",
		page + "/tree/main/skills/a%20b": "Second", page + "/tree/feature/x/skills/a%20b": "Third", page + "/blob/v1/skills/a%20b/SKILL.md": "First",
		page + "/tree/" + first + "/skills/a%20b": "First", page + "/-/tree/main/skills/c?ref_type=heads": "Other", page + "/src/branch/main/skills/c": "Other",
	} {
		equal(t, append(look(link).Column("items", "description"), link), append(strings.Fields(descriptions), link)...)
	}
	look(page+"/tree/gone/skills").Refused(404, "git_link_missing").Has("detail", "no such branch")
	look(page+"/tree/main/skills/a").Refused(404, "git_link_missing").Has("detail", "no such folder")
	look(server.URL+"/none.git").Refused(404, "git_not_there")
	look("git@example.com:owner/name.git").Refused(422, "git_address")

	preview := look(page + "/tree/feature/x/skills/a%20b").Doc
	gittest.Run(t, work, "push", "-q", bare, commit("skills/a b/SKILL.md", skillText("a", "Pushed meanwhile"))+":refs/heads/feature/x")
	d.installSkills(preview, "a")
	d.Get("/api/skills/a").Is("description", "Third").Is("origin", page+"/tree/feature/x/skills/a b")

	// Only the tip is asked for, so a part of the history that the server has lost is not missed.
	old := gittest.Run(t, bare, "rev-parse", "v1:skills/a b/SKILL.md")
	must(t, os.Remove(filepath.Join(bare, "objects", old[:2], old[2:])))
	look(address).Is("items.#", 2)

	d.Do("DELETE /api/git/tokens/"+server.Host, nil)
	look(address).Refused(401, "git_token_missing")
	server.Intercept(func(http.ResponseWriter, *http.Request, http.Handler) { t.Error("a private address was reached") })
	d.Do("PATCH /api/settings", object{"network": object{"allow_private": []string{}}})
	if refused := look(address); refused.Status < 400 {
		t.Errorf("got %s", refused)
	}
}

func TestADownloadForSkillsStopsAtItsLimitAndLeavesNothing(t *testing.T) {
	d, server, _, _ := withGitHost(t)
	address, bare := server.Create("owner/large")
	gittest.Run(t, bare, "update-ref", "refs/heads/main", gittest.Run(t, bare, "commit-tree", "-m", "Empty", gittest.Run(t, bare, "mktree")))
	server.Intercept(func(w http.ResponseWriter, r *http.Request, backend http.Handler) {
		if r.Method == http.MethodGet {
			backend.ServeHTTP(w, r)
			return
		}
		w.Header().Set("Content-Type", "application/x-git-upload-pack-result")
		_, _ = w.Write([]byte("00000008NAK\n"))
		packet := append([]byte("8005\x01"), make([]byte, 32<<10)...)
		for range 101 * 32 {
			_, _ = w.Write(packet)
		}
	})
	d.Try("POST /api/skills/previews/git", object{"url": address}).Refused(413, "git_link_too_large")
	if left, err := os.ReadDir(filepath.Join(d.Server.Workspace.Dir, "../skills/.aside")); err != nil || len(left) > 0 {
		t.Errorf("the download left %v, %v", left, err)
	}
}
