package app_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"joey/internal/llm/chattest"
	"joey/internal/server/apitest"
)

// keeper is a daemon that writes files without asking.
type keeper struct {
	*daemon
	t *testing.T
}

func keeping(t *testing.T) keeper {
	k := keeper{parallel(t), t}
	k.Do("POST /api/grants", object{"tool": "file_write", "effect": "allow"})
	return k
}

func (k keeper) put(name, content string) {
	path := filepath.Join(k.Server.Workspace.Dir, name)
	must(k.t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(k.t, os.WriteFile(path, []byte(content), 0o600))
}

func (k keeper) holds(name, want string) {
	k.t.Helper()
	content, err := os.ReadFile(filepath.Join(k.Server.Workspace.Dir, name))
	if err != nil {
		content = []byte("(none)")
	}
	equal(k.t, []string{name, string(content)}, name, want)
}

// uses starts a conversation in which the model makes one call.
func (k keeper) uses(name string, arguments object) *apitest.Stream {
	k.model.On("use "+name, chattest.Use(name, apitest.JSON(arguments)), chattest.Say("Done."))
	return k.Send("", "use "+name)
}

func (k keeper) resultOf(name string, arguments object) apitest.Doc {
	return k.Do("POST /api/tools/"+name, arguments)
}

func (k keeper) lastPrompt() string {
	messages := k.model.Latest().Messages
	return messages[len(messages)-1].Content
}

func TestTurnIsUndoneAndTheModelIsToldOnce(t *testing.T) {
	k := keeping(t)
	k.put("plan.md", "old\n")
	k.model.On("work", chattest.Use("file_write", `{"path":"plan.md","content":"new\n"}`),
		chattest.Use("shell_exec", `{"command":"mkdir out && cp plan.md out/copy"}`), chattest.Say("Done."))
	turn := k.Send("", "work")
	k.Answer(turn.Until("approval"), "allow_once")
	results := turn.Ends("end_turn").All("tool_result").Is("0.result.changed.paths", `["plan.md"]`).Is("1.result.changed.paths", `["out/copy"]`)
	calls := k.Get("/api/undo?session_id="+turn.Session).Is("items.#", 2).Is("items.0.call", results.Text("0.id")).Is("items.0.undone", false)
	k.Get("/api/undo/"+results.Text("0.id")).Is("items.0.change", "changed").Has("items.0.diff", "-old\n+new\n")
	k.Get("/api/snapshots").Is("items.#", 1).Is("items.0.automatic", true)

	whole := object{"turn": calls.Text("items.0.turn")}
	k.put("plan.md", "the owner's\n")
	k.Do("POST /api/undo", whole).Is("done", false).Is("conflicts", `["plan.md"]`)
	k.holds("out/copy", "new\n")
	whole["force"] = true
	k.Do("POST /api/undo", whole).Is("done", true).Is("restored", 2)
	k.holds("plan.md", "old\n")
	k.Get("/api/workspace/list").Is("total", 1)
	k.Get("/api/undo?session_id="+turn.Session).Is("items.#", 2).Is("items.0.undone", true).Is("items.1.undone", true)

	k.Send(turn.Session, "next").Ends("end_turn")
	apitest.Parse(t, k.lastPrompt()).Has("", "undo", `"out/copy", "plan.md"`)
	k.Chat(object{"session_id": turn.Session, "message": "again", "replace": k.Transcript(turn.Session).Text("items.-1.turn_id")}).Ends("end_turn")
	apitest.Parse(t, k.lastPrompt()).Has("", "again", "undo", `"out/copy", "plan.md"`)
	if k.Send(turn.Session, "later").Ends("end_turn"); strings.Contains(k.lastPrompt(), "undo") {
		t.Errorf("the note came twice: %s", k.lastPrompt())
	}
}

func TestUndoRefusesWhatItCannotName(t *testing.T) {
	k := keeping(t)
	k.Try("POST /api/undo", object{}).Refused(422, "undo_unfit")
	k.Try("POST /api/undo", object{"call": "a", "turn": "b"}).Refused(422, "undo_unfit")
	k.Try("POST /api/undo", object{"call": "a"}).Refused(404, "nothing_to_undo")
	k.Try("POST /api/undo", object{"turn": "b"}).Refused(404, "nothing_to_undo")
	k.Try("GET /api/undo/a", nil).Refused(404, "nothing_to_undo")

	k.resultOf("file_write", object{"path": "note", "content": "text"})
	call := k.Get("/api/undo").Is("items.0.summary", "file_write").Text("items.0.call")
	k.Try("GET /api/undo/"+call+"?cursor=-1", nil).Refused(422, "bad_cursor")
	k.Get("/api/undo/"+call+"?cursor=9").Is("items", "[]")
	k.Do("POST /api/undo", object{"call": call}).Is("restored", 1)
	k.holds("note", "(none)")
}

func TestSnapshotRoutes(t *testing.T) {
	k := keeping(t)
	k.put("notes/a.md", "one\n")
	k.put("notes/B.md", "<script>")
	k.put("gone", "")
	at := "/api/snapshots/" + k.Do("POST /api/snapshots", object{"name": " First\ndraft "}).Is("name", "First draft").Is("files", 3).Is("size", 12).Text("id")
	k.Do("POST /api/snapshots", nil).Is("automatic", false)
	k.Get("/api/snapshots?limit=1&cursor="+k.Get("/api/snapshots?limit=1").Text("next")).Is("items.0.name", "First draft").Is("next", "")
	equal(t, k.Get(at+"/list").Column("items", "path"), "notes", "gone")
	equal(t, k.Get(at+"/list?path=notes&sort=size&descending=true").Column("items", "path"), "notes/B.md", "notes/a.md")
	file := k.Try("GET "+at+"/file?path=notes/B.md", nil)
	equal(t, []string{file.String(), file.Header.Get("Content-Type"), file.Header.Get("Content-Disposition")}, "<script>", "application/octet-stream", "attachment")
	k.Try("GET "+at+"/file?path=notes", nil).Refused(422, "snapshot_wrong_kind")
	k.Try("GET "+at+"/list?path=gone", nil).Refused(422, "snapshot_wrong_kind")
	k.Try("GET "+at+"/file?path=../joey.db", nil).Refused(404, "not_in_snapshot")

	k.put("notes/a.md", "two\n")
	k.put("new/file", "")
	k.Do("POST /api/workspace/delete", object{"paths": []string{"gone"}})
	k.Get(at+"/changes?limit=2").Is("total", 3).Is("items", `[{"change":"removed","path":"gone"},{"change":"added","path":"new/file"}]`).Is("next", 2)
	k.Get(at+"/changes?cursor=2").Is("items", `[{"change":"changed","path":"notes/a.md"}]`)
	k.Get(at+"/diff?path=notes/a.md").Has("diff", "-one\n+two\n")

	k.Do("POST "+at+"/restore", object{"paths": []string{"notes"}}).Is("restored", 1)
	k.holds("notes/a.md", "one\n")
	k.holds("new/file", "")
	undo := k.Do("POST "+at+"/restore", nil).Is("restored", 2).Text("undo")
	k.Get(at+"/changes").Is("total", 0)
	k.Do("DELETE "+at, nil)
	k.Try("POST "+at+"/restore", nil).Refused(404, "no_such_snapshot")
	k.Do("POST /api/undo", object{"call": undo})
	k.holds("new/file", "")
	k.holds("gone", "(none)")
}

func TestSnapshotToolsAskBeforeTheyRestoreOrDelete(t *testing.T) {
	k := keeping(t)
	k.put("plan.md", "\xFF\xFEo\x00l\x00d\x00\n\x00")
	id := k.resultOf("snapshot_create", object{"name": "Draft"}).Text("data.id")
	k.put("plan.md", "new\n")
	k.put("extra", "text")
	k.resultOf("snapshot_list", nil).Is("data.items.0.id", id).Is("outside", "")
	k.resultOf("snapshot_browse", object{"id": id}).Is("data.items.0.name", "plan.md")
	k.resultOf("snapshot_browse", object{"id": id, "path": "plan.md"}).Is("data.content", "old\n").Is("outside", "")
	k.resultOf("snapshot_browse", object{"id": id, "path": ".ssh/key"}).Is("status", "denied")
	k.resultOf("snapshot_diff", object{"id": id}).Is("data.total", 2)
	k.resultOf("snapshot_diff", object{"id": id, "path": "plan.md"}).Has("data.diff", "-old\n+new\n")
	k.resultOf("snapshot_restore", object{"id": "none"}).Is("code", "no_such_snapshot")

	turn := k.uses("snapshot_restore", object{"id": id})
	k.Answer(turn.Until("approval").Is("risk", "danger").Has("", "Draft", "removes", "extra", "replaces", "plan.md"), "allow_once")
	result := turn.Ends("end_turn").All("tool_result").Is("0.result.data.restored", 2).Is("0.result.changed.count", 2)
	k.holds("extra", "(none)")
	k.Do("POST /api/undo", object{"call": result.Text("0.id")})
	k.holds("extra", "text")

	turn = k.uses("snapshot_delete", object{"id": id})
	k.Answer(turn.Until("approval").Is("risk", "danger"), "allow_once")
	turn.Ends("end_turn")
	k.Get("/api/snapshots").Is("items", "[]")
}

func TestADenyOnAPathHoldsInSnapshots(t *testing.T) {
	k := keeping(t)
	for _, name := range []string{"diary/today", "ledger", "open/note"} {
		k.put(name, "old")
	}
	id := k.Do("POST /api/snapshots", nil).Text("id")
	k.Do("POST /api/grants", object{"tool": "file_read", "effect": "deny", "subject": "diary"})
	k.Do("POST /api/grants", object{"tool": "file_write", "effect": "deny", "subject": "ledger"})
	for _, name := range []string{"snapshot_browse", "snapshot_diff"} {
		k.resultOf(name, object{"id": id, "path": "open/../diary/today"}).Is("code", "denied_by_rule")
		k.resultOf(name, object{"id": id, "path": "open"}).Is("status", "ok")
	}
	k.resultOf("snapshot_diff", object{"id": id}).Is("code", "denied_by_rule")
	for _, paths := range [][]string{{}, {"open", "ledger"}} {
		k.resultOf("snapshot_restore", object{"id": id, "paths": paths}).Is("code", "denied_by_rule")
	}
	turn := k.uses("snapshot_restore", object{"id": id, "paths": []string{"open", "diary"}})
	k.Answer(turn.Until("approval"), "allow_once")
	turn.Ends("end_turn").All("tool_result").Is("0.result.status", "ok")
}

func TestWhatIsReadFromASnapshotCarriesItsMark(t *testing.T) {
	k := keeping(t)
	space := k.Server.Workspace
	_, err := space.Write(t.Context(), "page", strings.NewReader("their words"), "a web page")
	must(t, err)
	k.model.On("keep it", chattest.Use("file_read", `{"path":"page"}`), chattest.Use("snapshot_create", `{"name":"their words"}`), chattest.Say("Done."))
	id := k.Send("", "keep it").Ends("end_turn").All("tool_result").Text("1.result.data.id")
	_, err = space.Write(t.Context(), "page", strings.NewReader("my words"), "")
	must(t, err)

	k.resultOf("snapshot_list", nil).Is("outside", "a web page")
	for _, name := range []string{"snapshot_browse", "snapshot_diff"} {
		for _, path := range []string{".", "page"} {
			k.resultOf(name, object{"id": id, "path": path}).Is("status", "ok").Is("outside", "a web page")
		}
	}
}

func TestNamesInAnUndoNoteCarryTheirMark(t *testing.T) {
	k := keeping(t)
	for name, outside := range map[string]string{"mine": "", "theirs": "a web page"} {
		_, err := k.Server.Workspace.Write(t.Context(), name, strings.NewReader("words"), outside)
		must(t, err)
		k.model.On("replace "+name, chattest.Use("file_write", apitest.JSON(object{"path": name, "content": "new"})), chattest.Say("Done."))
		turn := k.Send("", "replace "+name).Ends("end_turn")
		k.Transcript(turn.Session).Is("session.outside", "")
		k.Do("POST /api/undo", object{"call": turn.All("tool_result").Text("0.id")})
		k.Transcript(turn.Session).Is("session.outside", outside)
	}
}
