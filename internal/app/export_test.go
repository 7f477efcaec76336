package app_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"joey/internal/app"
	"joey/internal/llm/chattest"
	"joey/internal/server/apitest"
	"joey/internal/store/db"
	"joey/internal/termux/sim"
)

func (d *daemon) openExport() *http.Response {
	request, err := http.NewRequestWithContext(d.T.Context(), http.MethodGet, d.URL+"/api/export", nil)
	must(d.T, err)
	request.Header.Set("Authorization", "Bearer "+d.Token)
	request.Close = true
	response, err := http.DefaultTransport.RoundTrip(request)
	must(d.T, err)
	return response
}

func (d *daemon) exported() string {
	response := d.openExport()
	defer func() { _ = response.Body.Close() }()
	text, err := io.ReadAll(response.Body)
	must(d.T, err)
	return string(text)
}

func exportWith(parts object) object {
	parts["format"], parts["version"] = "joey-export", 1
	return parts
}

func TestAnImportedConversationCanBeShownSearchedAndContinued(t *testing.T) {
	from, to := parallel(t), start(t, false)
	from.model.On("list the aubergines", chattest.Use("file_list", "{}", "no_such_tool", "{broken"), chattest.Say("None."))
	from.model.On("tasks", chattest.Use("todo_write", `{"items":[{"text":"Water","status":"doing"}]}`), chattest.Say("Noted."))
	session := from.Send("", "list the aubergines").Ends("end_turn").Session
	from.Send(session, "tasks").Ends("end_turn")
	from.Do("PATCH /api/sessions/"+session, object{"settings": object{"compact": true}})
	from.Send(session, "my key is "+chattest.Key).Ends("end_turn")
	from.Send(session, "hello").Ends("end_turn")
	document := from.exported()
	if strings.Contains(document, chattest.Key) {
		t.Error("the export has the key")
	}

	// Row numbers differ in a daemon that has been used.
	to.Send("", "hello").Ends("end_turn")
	events := to.Events("")
	to.Do("POST /api/import", document).Is("added.conversations", 1).Is("skipped.settings", 1)
	events.Until("reset")
	before, after := from.Transcript(session), to.Transcript(session)
	for _, path := range []string{"session", "todos", "summary", "settings", "cost", "items.#"} {
		after.Is(path, before.Text(path))
	}
	equal(t, after.Column("items", "call"), before.Column("items", "call")...)
	covered := func(transcript apitest.Doc) int {
		return slices.Index(transcript.Column("items", "id"), transcript.Text("summarised_to"))
	}
	if covered(before) < 1 || covered(after) != covered(before) {
		t.Errorf("the summary ended at message %d, and now ends at %d", covered(before), covered(after))
	}
	to.Get("/api/search?q=aubergine").Has("items", session)
	to.Do("PATCH /api/sessions/"+session, object{"settings": object{}})
	to.Send(session, "hello").Ends("end_turn")
	if got, want := len(to.model.Latest().Messages), len(before.List("items"))-covered(before); got < want {
		t.Errorf("the model got %d messages, and %d are not summarised", got, want)
	}
}

func TestATurnUnderWayIsExportedAsEndedAndNothingRuns(t *testing.T) {
	from, to := parallel(t), start(t, false)
	const write = `{"path":"a.txt","content":"a"}`
	from.model.On("write", chattest.Use("file_list", "{}", "file_write", write, "file_delete", `{"path":"a.txt"}`))
	planned := from.Chat(object{"message": "write", "mode": "plan"})
	planned.Until("done")
	from.Transcript(planned.Session).Has("plan", "file_write")
	turn := from.Send("", "write")
	turn.Until("approval")
	must(t, os.WriteFile(filepath.Join(from.Server.Workspace.Data, "workspace", "menu.txt"), []byte("Soup"), 0o600))
	from.Chat(object{"session_id": turn.Session, "message": "and then this", "attachments": []string{"menu.txt"}}).Until("queued")

	to.Do("POST /api/import", from.exported())
	to.stop()
	to = startWith(t, app.Options{Home: app.Home(to.Server.Workspace.Data), Path: "/usr/bin:/bin"})
	to.Transcript(planned.Session).Is("plan", "")
	shown := to.Transcript(turn.Session).Is("session.busy", false).Is("items.-2.text", "and then this").Has("items.-1.notice.message", "still queued")
	equal(t, shown.Column("items", "role"), "user", "assistant", "tool", "tool", "tool", "assistant", "user", "assistant")
	shown.Is("items.3.call.result.status", "unknown").Is("items.-2.attachments.0", "menu.txt")
	to.Get("/api/approvals").Is("items.#", 0)
	if len(to.model.Requests()) > 0 || to.Server.Workspace.Exists("a.txt") == nil {
		t.Error("something ran")
	}
	to.Send(turn.Session, "hello").Ends("end_turn")
}

func TestImportedAllowsAreOffUntilTheOwnerSwitchesEachOn(t *testing.T) {
	d, phone := withPhone(t)
	finger := func(next sim.Finger) { must(t, phone.Change(func(s *sim.State) { s.Finger = next })) }
	grant := func(id, tool, effect, subject, pattern string) object {
		return object{"id": id, "tool": tool, "effect": effect, "subject": subject, "pattern": pattern, "created_at": "2026-01-01T00:00:00Z"}
	}
	document := exportWith(object{"grants": []object{
		grant("write", "file_write", "allow", "", ""), grant("echo", "shell_exec", "allow", "echo", "prefix"),
		grant("whole", "shell_exec", "allow", "", ""), grant("gone", "no_such_tool", "allow", "", ""),
		grant("deny", "file_list", "deny", "", ""), grant("ask", "android_battery", "ask", "", ""),
	}})
	d.Do("POST /api/import", document).Is("switched_off.grants", 4)
	equal(t, d.Get("/api/grants").Column("items", "id"), "deny", "ask")
	d.Do("POST /api/tools/file_list", object{}).Is("code", "denied_by_rule")
	write, echo := object{"path": "a.txt", "content": "a"}, object{"command": "echo hi"}
	for name, arguments := range map[string]object{"file_write": write, "shell_exec": echo, "android_battery": {}} {
		turn := d.calling(name, arguments)
		d.Answer(turn.Until("approval"), "deny")
		turn.Until("done")
	}

	finger(sim.Recognised)
	d.set("permissions", object{"fingerprint": true})
	finger(sim.Untouched)
	d.Try("POST /api/grants/echo/on", nil).Refused(403, "fingerprint_failed")
	d.Try("POST /api/grants/whole/on", nil).Refused(422, "grant_needs_subject")
	d.Try("POST /api/grants/gone/on", nil).Is("status", 404)
	d.Try("POST /api/grants/deny/on", nil).Refused(404, "no_such_grant")
	d.Do("POST /api/grants/write/on", nil)
	finger(sim.Recognised)
	d.Do("POST /api/grants/echo/on", nil)
	d.Do("POST /api/tools/file_write", write).Is("status", "ok")
	d.Do("POST /api/tools/shell_exec", echo).Is("status", "ok")
	d.Do("DELETE /api/grants/gone", nil)
	equal(t, d.Get("/api/grants/off").Column("items", "id"), "whole")
	d.Do("POST /api/import", document).Is("skipped.grants", 5)
	d.Get("/api/grants").Is("items.#", 4)
}

func TestHeldSettingsApplyByTheOwnersUsualPath(t *testing.T) {
	d, phone := withPhone(t)
	other := chattest.Start(t)
	model := object{"provider": "custom", "base_url": other.URL, "model": chattest.Model}
	const at = "2026-01-01T00:00:00Z"
	d.Do("POST /api/import", exportWith(object{
		"settings":      object{"permissions": object{"mode": "auto", "fingerprint": true}, "llm": object{"fallback": []object{model}}},
		"conversations": []object{{"id": "c", "title": "Mine", "created_at": at, "updated_at": at, "state": object{"settings": object{"model": model, "compact": false}}}},
	}))
	held := d.Get("/api/import/held").Is("items.3.value", "auto")
	equal(t, held.Column("items", "key"), "conversations.models", "llm.fallback", "permissions.fingerprint", "permissions.mode")
	d.Get("/api/settings").Is("permissions", `{"mode":"approve"}`).Is("llm.fallback", "")
	d.Do("PATCH /api/sessions/c", object{"settings": object{"compact": false, "sampling": object{"temperature": 1}}})
	d.Try("POST /api/chat", object{"session_id": "c", "message": "hello"}).Refused(409, "model_held")
	if len(other.Requests())+len(d.model.Requests()) > 0 {
		t.Error("a conversation went to a model that the owner has not chosen for it")
	}

	must(t, phone.Change(func(s *sim.State) { s.Finger = sim.NoSensor }))
	d.Try("POST /api/import/held/permissions.fingerprint", nil).Is("code", "fingerprint_unset")
	for _, key := range []string{"permissions.mode", "llm.fallback", "conversations.models"} {
		d.Do("POST /api/import/held/"+key, nil)
	}
	// The key that is here belongs to another server.
	d.Get("/api/settings").Is("permissions", `{"mode":"auto"}`).Is("llm.fallback.0", apitest.JSON(model))
	d.Transcript("c").Is("settings.model", apitest.JSON(model)).Is("settings.compact", false)
	d.set("llm", object{"fallback": []object{{"base_url": other.URL, "model": chattest.Model, "api_key": chattest.Key}}})
	d.Send("c", "hello").Ends("end_turn")
	if len(other.Requests()) == 0 {
		t.Error("the conversation's own model was not asked")
	}

	d.Do("POST /api/import", exportWith(object{"conversations": []object{{
		"id": "d", "title": "Mine", "created_at": at, "updated_at": at, "state": object{"settings": object{"model": object{"base_url": "http://127.0.0.1:9", "model": "m"}}},
	}}}))
	d.Try("POST /api/chat", object{"session_id": "d", "message": "hello"}).Refused(409, "model_held")
	d.Do("DELETE /api/import/held/conversations.models", nil)
	d.Send("d", "hello").Ends("end_turn")
	d.Do("DELETE /api/import/held/permissions.fingerprint", nil)
	d.Get("/api/import/held").Is("items", "[]")
	d.Try("DELETE /api/import/held/permissions.mode", nil).Refused(404, "no_such_held_setting")
}

func TestAnOldLogBecomesMemoriesOnce(t *testing.T) {
	d := parallel(t)
	entry := func(id, day string, matters bool) object {
		return object{"id": id, "day": day, "at": "2026-01-01T09:00:00Z", "text": "Texted the Dentist", "times": 1, "matters": matters}
	}
	document := exportWith(object{"daily_log": []object{
		entry("first", "2026-01-01", true), entry("twin", "2026-01-01", true), entry("lapsed", "2026-01-01", false), entry("fresh", "2999-01-01", false),
	}})
	d.Do("POST /api/import", document).Is("added.daily_log", 3)
	once := d.Get("/api/export").Is("memories.#", 1).Is("daily_log.#", 1)
	d.Do("POST /api/import", document).Is("added", "{}")
	d.Get("/api/export").Is("", once)
	d.Do("POST /api/tools/memory_recall", object{"query": "dentist"}).Is("data.items.0.id", "first")
}

func TestARefusedImportIsA400(t *testing.T) {
	d := parallel(t)
	sample, err := os.ReadFile("../export/testdata/version-1.json")
	must(t, err)
	before := d.exported()
	for body, code := range map[string]string{
		"": "import_empty", "PK\x03\x04": "import_archive", `{"messages":[]}`: "import_foreign", string(sample[:len(sample)-9]): "import_cut_off",
		strings.Replace(string(sample), `"version":1`, `"version":2`, 1) + strings.Repeat(" ", 4<<20): "import_newer",
		strings.Replace(string(sample), `"inbox"`, `"outbox"`, 1):                                     "import_invalid",
	} {
		d.Try("POST /api/import", body).Refused(http.StatusBadRequest, code)
	}
	equal(t, []string{d.exported()}, before)
}

func TestAnExportThatFailsIsNeverTakenForWhole(t *testing.T) {
	d := parallel(t)
	session := d.Send("", "hello").Ends("end_turn").Session
	store := func(body string) {
		must(t, d.Server.Store.Write(t.Context(), func(ctx context.Context, q *db.Queries) error {
			return errors.Join(
				q.DeleteMessagesFrom(ctx, db.DeleteMessagesFromParams{SessionID: session}),
				q.AddMessage(ctx, db.AddMessageParams{SessionID: session, Body: body}), q.AddMessage(ctx, db.AddMessageParams{SessionID: session, Body: `{"text":1}`}),
			)
		}))
	}
	store(`{"role":"user"}`)
	d.Try("GET /api/export", nil).Refused(http.StatusInternalServerError, "internal")

	store(apitest.JSON(object{"role": "user", "text": strings.Repeat("long ", 100_000)}))
	response := d.openExport()
	defer func() { _ = response.Body.Close() }()
	if _, err := io.ReadAll(response.Body); response.StatusCode != http.StatusOK || err == nil {
		t.Errorf("the response has the status %d, and ends with %v", response.StatusCode, err)
	}
}
