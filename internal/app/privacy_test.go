package app_test

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"joey/internal/llm/chattest"
	"joey/internal/server/apitest"
	"joey/internal/termux/sim"
)

func TestACodeReachesTheModelOnlyOnceRevealed(t *testing.T) {
	d, phone := withPhone(t)
	must(t, phone.Change(func(s *sim.State) {
		s.Texts = append(s.Texts[:0], sim.Text{Box: "inbox", Number: "24273", Body: "Your code is 739104"})
	}))
	d.Do("PATCH /api/settings", object{"permissions": object{"mode": "auto"}})
	d.model.On("code?", chattest.Use("sms_list", "{}"), chattest.Reply{From: func(request chattest.Request) chattest.Reply {
		return chattest.Use("sms_reveal_code", apitest.JSON(object{"id": regexp.MustCompile(`\[hidden code \w+\]`).FindString(request.Last())}))
	}}, chattest.Say("over"))

	for _, answer := range []string{"deny", "allow_once"} {
		turn := d.Send("", "code?")
		d.Answer(turn.Until("approval").Is("answers", `["allow_once","deny","deny_always"]`), answer)
		turn.Ends("end_turn")
		for place, text := range map[string]string{"request": string(d.model.Latest().Body), "audit log": d.Get("/api/audit").String()} {
			if strings.Contains(text, "739104") != (answer == "allow_once") {
				t.Errorf("after %s the %s is %s", answer, place, text)
			}
		}
	}
	d.Get("/api/privacy").Is("items.#", 2).Has("items", `"kind":"one-time codes"`)
}

func TestDisclosuresFollowTheHistoryToEachProvider(t *testing.T) {
	d, _ := withPhone(t)
	host := func(server *chattest.Server) string { return strings.Split(server.URL, "/")[2] }
	denied := d.calling("contacts_list", object{})
	d.Answer(denied.Until("approval"), "deny")
	denied.Ends("end_turn")
	d.calling("android_battery", object{}).Ends("end_turn")
	d.Get("/api/privacy").Is("items", "[]")

	turn := d.calling("location_get", object{})
	d.Answer(turn.Until("approval"), "allow_once")
	turn.Ends("end_turn")
	d.Send(turn.Session, "and now?").Ends("end_turn")
	// These push the conversation out of memory.
	for range 5 {
		d.Send("", "hello").Ends("end_turn")
	}
	second := chattest.Start(t)
	d.Do("PATCH /api/settings", object{"llm": object{"base_url": second.URL, "api_key": chattest.Key}})
	d.Send(turn.Session, "again").Ends("end_turn")

	newest := d.Get("/api/privacy/log?limit=1")
	newest.At("items.0").Is("kind", "location").Is("provider", host(second)).Is("turns", 1).Is("session_id", turn.Session).Has("title", "location_get")
	rest := d.Get("/api/privacy/log?cursor="+newest.Text("next")).Is("items.#", 1)
	rest.At("items.0").Is("provider", host(d.model)).Is("turns", 2)
	d.Get("/api/privacy").Is("items.#", 2).Is("items.0.conversations", 1)
	d.Try("GET /api/privacy/log?cursor=x", nil).Is("code", "bad_cursor")
}

func TestASharedLinkIsOutsideText(t *testing.T) {
	d := parallel(t)
	link := d.Do("POST /api/shares", object{"text": " https://example.com/a?b=$(c) "}).Text("link")
	item := d.Get("/api/inbox").Is("items.#", 1).At("items.0").Is("kind", "share")
	if !strings.HasSuffix(link, "/share/"+item.Text("id")) || len(d.model.Requests()) > 0 {
		t.Errorf("got the link %s and %d requests", link, len(d.model.Requests()))
	}
	d.Do("POST /api/chat", object{"message": "Sum up", "share_id": item.Text("id")})
	if got := d.model.Latest().Last(); !strings.HasPrefix(got, "Sum up\n\nhttps://example.com/a?b=$(c)\n") {
		t.Errorf("the model got %q", got)
	}
	d.Get("/api/sessions").Is("items.0.outside", "shared content")
	d.Get("/api/inbox").Is("items", "[]")
	d.Try("POST /api/chat", object{"message": "again", "share_id": item.Text("id")}).Refused(http.StatusNotFound, "no_such_item")
	// A token may not have Joey read a file of its choice.
	d.Try("POST /api/shares", object{"path": "/etc/passwd"}).Is("code", "share_unfit")
}

func TestWorkspaceFilesAreOnlyDownloads(t *testing.T) {
	d := parallel(t)
	d.Do("PATCH /api/settings", object{"permissions": object{"mode": "auto"}})
	d.Do("POST /api/tools/file_write", object{"path": "a/b.html", "content": "<script>"})
	got := d.Try("GET /api/workspace/file?path=a/b.html", nil)
	equal(t, []string{got.String(), got.Header.Get("Content-Type"), got.Header.Get("Content-Disposition")}, "<script>", "application/octet-stream", "attachment")
	for path, code := range map[string]string{"../secret.key": "outside_workspace", "none": "file_missing"} {
		d.Try("GET /api/workspace/file?path="+path, nil).Is("code", code)
	}
}

func TestPagesOfALongResultShareTheStepsBudget(t *testing.T) {
	d := parallel(t)
	d.Do("PATCH /api/settings", object{"permissions": object{"mode": "auto"}})
	d.Do("POST /api/tools/file_write", object{"path": "long", "content": strings.Repeat("x", 200_000)})
	d.model.On("go", chattest.Use("file_read", `{"path":"long"}`), chattest.Reply{From: func(request chattest.Request) chattest.Reply {
		id, calls := regexp.MustCompile(`"id":"([^"]+)"`).FindStringSubmatch(request.Last())[1], []string{}
		for page := range 10 {
			calls = append(calls, "result_read", apitest.JSON(object{"id": id, "offset": page * 12_000}))
		}
		return chattest.Use(calls...)
	}}, chattest.Say("over"))
	d.Send("", "go").Ends("end_turn")
	if size := len(d.model.Latest().Body); size > 50_000 {
		t.Errorf("one page and a step of ten made a request of %d bytes", size)
	}
}
