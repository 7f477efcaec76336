package app_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/go-chi/chi/v5"

	"joey/internal/llm/chattest"
	"joey/internal/server/apitest"
)

func TestBadRequestsGetProblems(t *testing.T) {
	d := parallel(t)
	for _, row := range []struct {
		route, body  string
		status       int
		code, detail string
	}{
		{"GET /api/nothing", "", 404, "no_such_route", "/api/nothing"},
		{"DELETE /api/chat", "", 405, "no_such_route", "DELETE"},
		{"POST /api/chat", "", 400, "bad_request", "body"},
		{"POST /api/chat", `{"message":`, 400, "bad_request", "JSON"},
		{"POST /api/chat", `null`, 422, "bad_request", "object"},
		{"POST /api/chat", `{"mesage":"hi"}`, 422, "bad_request", "mesage"},
		{"POST /api/chat", `{"message":" \n"}`, 422, "message_empty", "empty"},
		{"POST /api/chat", `{"message":"hi","session_id":"gone"}`, 404, "no_such_session", "gone"},
		{"GET /api/sessions/gone/messages", "", 404, "no_such_session", "gone"},
		{"GET /api/sessions//messages", "", 422, "bad_request", "id"},
		{"POST /api/sessions/gone/stop", "", 404, "no_such_session", "gone"},
		{"GET /api/sessions?limit=0", "", 422, "bad_request", "limit"},
		{"GET /api/sessions?cursor=x", "", 422, "bad_cursor", "next"},
		{"GET /api/audit?cursor=x", "", 422, "bad_cursor", "next"},
		{"POST /api/approvals/x", `{"decision":"yes"}`, 422, "bad_request", "allow_once"},
		{"POST /api/approvals/x", `{"decision":"deny"}`, 404, "not_waiting", "expired"},
		{"POST /api/tools/file_reed", "{}", 404, "no_such_tool", "file_"},
		{"PUT /api/tools/shell_exec/rule", `{"effect":"allow"}`, 422, "grant_needs_subject", "danger"},
		{"POST /api/grants", `{"tool":"sms_send","effect":"allow"}`, 422, "grant_needs_subject", "danger"},
		{"POST /api/grants", `{"tool":"file_write","effect":"allow","expires_at":"2001-01-01T00:00:00Z"}`, 422, "grant_expired", "past"},
		{"DELETE /api/grants/x", "", 404, "no_such_grant", "grant"},
		{"DELETE /api/devices/x", "", 404, "no_such_device", "device"},
		{"PATCH /api/settings", `{"permits":{}}`, 422, "bad_request", "permits"},
		{"PATCH /api/settings", `{"agent":{"max_steps":-1}}`, 422, "config_value", "agent.max_steps"},
		{"PATCH /api/settings", `{"identity":{"timezone":"Mars/Base"}}`, 422, "config_value", "Europe/Berlin"},
		{"POST /api/providers/test", `{"provider":"custom","base_url":"nowhere"}`, 422, "config_value", "base_url"},
	} {
		t.Run(row.route+row.body, func(t *testing.T) {
			apitest.Client{T: t, URL: d.URL, Token: d.Token}.Try(row.route, row.body).Refused(row.status, row.code).Has("detail", row.detail)
		})
	}
	for _, list := range []string{"sessions", "approvals", "questions", "grants", "audit"} {
		d.Get("/api/"+list).Is("", `{"items":[]}`)
	}
}

func TestBodyFromAFileWithABOM(t *testing.T) {
	d := parallel(t)
	d.Do("PATCH /api/settings", "\uFEFF{\"agent\":{\"max_steps\":3}}\r\n").Is("agent.max_steps", 3)
	d.Do("POST /api/tools/file_list", "\uFEFF{}\r\n").Is("status", "ok")
}

func TestSettingsChangeOnlyWhatIsGiven(t *testing.T) {
	d := parallel(t)
	d.Get("/api/settings").Is("permissions.mode", "approve").Is("server.approval_timeout", 120).Is("agent.max_steps", 15).Is("mock", false)
	d.Try("PATCH /api/settings", object{"permissions": object{"mode": "chat"}, "agent": object{"max_steps": 999}}).Refused(422, "config_value")
	settings := d.Do("PATCH /api/settings", object{"identity": object{"timezone": "Asia/Kathmandu"}}).
		Is("permissions.mode", "approve").Is("llm.model", chattest.Model)

	// A form sends the masked key back, which must leave the real one in place.
	d.Do("PATCH /api/settings", `{"llm":`+settings.Text("llm")+`}`).Is("", settings)
	d.Send("", "hello").Ends("end_turn")
	apitest.Parse(t, d.model.Latest().Last()).Has("", "+05:45")

	d.Do("DELETE /api/settings/key", nil)
	d.Get("/api/settings").Is("llm.api_key", "")
	if mask := settings.Text("llm.api_key"); mask == "" || strings.Contains(mask, chattest.Key[:12]) {
		t.Errorf("the key is shown as %q", mask)
	}
}

func TestProvidersAreTriedWithoutSaving(t *testing.T) {
	d := parallel(t)
	d.Get("/api/providers").Has("items", `"openai"`, `"groq"`, `"openrouter"`, `"custom"`)
	d.Do("POST /api/providers/models", d.endpoint("")).Is("items", `["`+chattest.Model+`"]`)
	d.Do("POST /api/providers/test", d.endpoint(" "+chattest.Key+" ")).Is("reply", chattest.Unscripted)
	// A 401 here would sign the page out.
	d.Try("POST /api/providers/test", d.endpoint(chattest.WrongKey)).Is("status", 502).Has("detail", "key")
	d.Send("", "hello").Ends("end_turn")
}

func TestToolsRunThroughTheGate(t *testing.T) {
	d := parallel(t)
	tiers := map[string]string{}
	for _, item := range d.Get("/api/tools").List("items") {
		tiers[item.Is("input_schema.type", "object").Text("name")] = item.Text("risk") + " " + item.Text("available")
	}
	apitest.Parse(t, apitest.JSON(tiers)).Is("android_battery", "safe false").Is("sms_list", "write false").Is("sms_send", "danger false").
		Is("notify_send", "safe false").Is("file_read", "safe true").Is("file_list", "safe true").Is("file_write", "write true").
		Is("file_delete", "danger true").Is("shell_exec", "danger true").Is("tool_search", "safe true").Is("request_user_input", "safe true")
	d.Do("POST /api/tools/android_battery", nil).Is("status", "unsupported")
	d.Do("POST /api/tools/file_read", `{"path":`).Is("status", "failed")

	events := d.Events("")
	write := func(content string) apitest.Doc {
		return d.Do("POST /api/tools/file_write", object{"path": "a.txt", "content": content})
	}
	asks := func(content, decision, status string) {
		t.Helper()
		var caller sync.WaitGroup
		caller.Go(func() { write(content).Is("status", status) })
		d.Answer(events.Until("approval").Is("input.content", content), decision)
		caller.Wait()
	}
	asks("1", "allow_always", "ok")
	grant := d.Get("/api/grants").Is("items.#", 1).Has("items.0.text", "Allow").Text("items.0.id")
	d.Do("PUT /api/grants/"+grant+"/limits", object{"daily_limit": 1})
	write("2").Is("status", "ok")
	asks("3", "deny", "denied")
	d.Do("DELETE /api/grants/"+grant, nil)

	d.Do("PATCH /api/settings", object{"permissions": object{"mode": "auto"}})
	write("4").Is("status", "ok")
	d.Do("PUT /api/tools/file_write/rule", object{"effect": "ask"})
	asks("5", "deny_always", "denied")
	d.Do("POST /api/grants", object{"tool": "file_write", "effect": "allow", "subject": "a.txt"})
	write("6").Is("status", "denied")
	d.Do("POST /api/tools/file_read", object{"path": "a.txt"}).Has("data", `"4"`)
	d.Do("PUT /api/tools/file_write/rule", object{})
	write("7").Is("status", "ok")
	equal(t, d.Get("/api/audit").Column("items", "decision"),
		"grant", "tier", "rule", "deny_always", "mode", "deny", "grant", "allow_always", "rejected", "rejected")
}

// pages follows a list's cursor to its end, and returns a field of each page's items.
func (d *daemon) pages(path, field string) (pages []string) {
	for cursor := ""; ; {
		page := d.Get(path + "?limit=2&cursor=" + cursor)
		pages = append(pages, strings.Join(page.Column("items", field), " "))
		if cursor = page.Text("next"); cursor == "" {
			return pages
		}
	}
}

func TestListsPageAndCountsAddUp(t *testing.T) {
	d := parallel(t)
	var sessions []string
	for _, name := range []string{"a", "b", "c", "d"} {
		d.model.On(name, chattest.Use("file_read", fmt.Sprintf(`{"path":%q}`, name)), chattest.Say("no"))
		sessions = append(sessions, d.Send("", name).Ends("end_turn").Session)
	}
	d.Send(sessions[0], "a").Ends("end_turn")
	equal(t, d.pages("/api/sessions", "title"), "a d", "c b")
	equal(t, d.pages("/api/audit", "input.path"), "a d", "c b", "a")
	equal(t, d.pages("/api/sessions/"+sessions[1]+"/messages", "role"), "tool assistant", "user assistant")

	d.Get("/api/stats").Is("turns", 5).Is("model_calls", 10).Is("input_tokens", 10*chattest.InputTokens).Is("estimated", false).
		Is("tool_failures", 5).Is("tools.file_read", 5).Is("days.#", 14).Is("version", "test")
	d.Get("/api/metrics").Has("", `joey_turns_total{stop_reason="end_turn"} 5`, `joey_tool_calls_total{tool="file_read"} 5`,
		fmt.Sprintf(`joey_tokens_total{direction="output"} %d`, 10*chattest.OutputTokens), "go_goroutines")
}

func TestQueueHasALimit(t *testing.T) {
	d := parallel(t)
	d.model.On("go", chattest.Reply{Hold: make(chan struct{})})
	session := d.Send("", "go").Session
	for range 50 {
		d.Send(session, "later").Drop()
	}
	d.Try("POST /api/chat", object{"message": "more", "session_id": session}).Refused(409, "queue_full")
}

func TestOpenAPIHasEveryRouteAndEvent(t *testing.T) {
	d := parallel(t)
	document := d.Get("/api/openapi.json")
	must(t, chi.Walk(d.Server.Routes(), func(method, path string, _ http.Handler, _ ...func(http.Handler) http.Handler) error {
		if path != "/api/openapi.json" && document.Text("paths."+path+"."+strings.ToLower(method)+".summary") == "" {
			t.Errorf("%s %s is not described", method, path)
		}
		return nil
	}))
	events := document.Column("components.schemas.Event.oneOf", "title")
	for _, kind := range []string{"session", "queued", "thinking", "text", "tool_start", "approval", "tool_result", "error", "done"} {
		if !slices.Contains(events, kind) {
			t.Errorf("the event %s is not among %v", kind, events)
		}
	}
}
