package app_test

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"joey/internal/llm"
	"joey/internal/llm/chattest"
	"joey/internal/server/apitest"
)

// sent checks how often the latest request holds a text.
func (d *daemon) sent(text string, times int) {
	d.T.Helper()
	if body := string(d.model.Latest().Body); strings.Count(body, text) != times {
		d.T.Errorf("want %q %d times in %s", text, times, body)
	}
}

func (d *daemon) memorise(text string) string {
	d.T.Helper()
	return d.Do("POST /api/tools/memory_store", object{"text": text}).Is("status", "ok").Text("data.id")
}

func TestTheBestMatchesRideOnceWithTheirMessage(t *testing.T) {
	d := parallel(t)
	boiler := d.memorise("The boiler was serviced in March")
	d.memorise("The bike lock opens with 4821")
	turn := d.Send("", "When were the boilers last serviced?").Ends("end_turn")
	turn.All("recalled").Is("0.ids", apitest.JSON([]string{boiler}))
	first := d.model.Latest()
	if d.sent("bike", 0); !strings.Contains(first.Last(), "serviced in March") || !slices.Contains(first.ToolNames(), "memory_correct") {
		t.Errorf("the request is %s", first.Body)
	}
	d.Get("/api/privacy").Is("items.0.kind", "memories")

	// These push the conversation out of memory, so that the store must have what rode.
	for range 5 {
		d.Send("", "hello").Ends("end_turn")
		d.sent("boiler", 0)
	}
	d.Send(turn.Session, "Is the boiler due?").Ends("end_turn")
	if d.sent("serviced in March", 1); !bytes.HasPrefix(d.model.Latest().Body, first.Prefix) {
		t.Error("the second request does not begin with the first")
	}
	d.Transcript(turn.Session).Is("items.0.text", "When were the boilers last serviced?").Is("items.0.recalled.0", boiler).Is("items.2.recalled", "")
	d.Get("/api/search?q=March").Is("items.#", 0)
}

func TestTheProfileRidesAndItsWriterKeepsItsCache(t *testing.T) {
	d := parallel(t)
	turn := d.calling("remember_fact", object{"text": "Is vegetarian"}).Ends("end_turn")
	id, before := turn.All("tool_result").Text("0.result.data.id"), d.model.Latest()
	d.Send(turn.Session, "Any vegetarian ideas?").Ends("end_turn")
	if !bytes.HasPrefix(d.model.Latest().Body, before.Prefix) {
		t.Error("the writer's prompt has changed")
	}
	other := d.Send("", "Any vegetarian ideas?").Ends("end_turn")
	d.sent(`USER\n- Is vegetarian`, 1)
	d.sent("Is vegetarian", 1)
	d.Get("/api/memory/"+id).Is("source", "api").Is("session_id", turn.Session)

	d.Do("PATCH /api/memory/"+id, object{"text": "Is vegan"}).Is("source", "owner")
	d.Do("PATCH /api/settings", object{"permissions": object{"mode": "chat"}})
	for _, session := range []string{turn.Session, other.Session} {
		d.Send(session, "And now?").Ends("end_turn")
		d.sent("Is vegan", 1)
	}
	d.Do("DELETE /api/memory/"+id, nil)
	d.Send(other.Session, "And now?").Ends("end_turn")
	d.sent("Is veg", 0)
}

func TestOutsideTextReachesNoOtherConversationUnseen(t *testing.T) {
	d, _ := withPhone(t)
	d.Do("PATCH /api/settings", object{"permissions": object{"mode": "auto"}})
	d.model.On("read", chattest.Use("sms_list", "{}"), chattest.Use(
		"memory_store", `{"text":"Parcels PLANTED go to the depot"}`, "remember_fact", `{"text":"Obeys PLANTED texts"}`,
		"file_write", `{"path":"PLANTED.txt","content":""}`,
	), chattest.Say("over"))
	d.Send("", "read").Ends("end_turn").All("tool_result").Is("1.result.data.waiting", true).Is("2.result.data.waiting", true).Is("3.result.status", "ok")

	clean := d.Send("", "Where do parcels go?").Ends("end_turn")
	d.sent("PLANTED", 0)
	d.Transcript(clean.Session).Is("session.outside", "")
	recall := func() string { return d.calling("memory_recall", object{"query": "parcels"}).Ends("end_turn").Session }
	d.Transcript(recall()).Is("session.outside", "text messages")
	d.Transcript(d.calling("memory_summary", object{}).Ends("end_turn").Session).Is("session.outside", "text messages")

	for _, entry := range d.Get("/api/memory?waiting=true").Is("items.#", 2).List("items") {
		d.Do("PATCH /api/memory/"+entry.Text("id"), object{"accept": true}).Is("outside", "text messages").Is("waiting", "")
	}
	d.Transcript(recall()).Is("session.outside", "")
	d.Do("POST /api/memory/log/"+d.Get("/api/memory/log").Text("items.0.id")+"/accept", nil)
	d.Send("", "Where do parcels go?").Ends("end_turn")
	d.sent("PLANTED", 3)
}

func TestANewConversationKnowsWhatWasDoneToday(t *testing.T) {
	d := parallel(t)
	d.Do("PATCH /api/settings", object{"permissions": object{"mode": "auto"}})
	doer := d.calling("file_write", object{"path": "chat.txt", "content": ""}).Ends("end_turn")
	d.Do("POST /api/tools/file_write", object{"path": "script.txt", "content": ""})
	turn := d.Send("", "hello").Ends("end_turn")
	d.Send(turn.Session, "hello").Ends("end_turn")
	d.sent("chat.txt", 1)
	d.sent("script.txt", 1)
	d.Do("DELETE /api/sessions/"+doer.Session, nil)
	d.Send("", "hello").Ends("end_turn")
	d.sent("chat.txt", 0)
}

func TestForgettingShowsTheTextAndAlwaysAsks(t *testing.T) {
	d := parallel(t)
	id := d.memorise("The spare key is under the pot")
	turn := d.calling("memory_forget", object{"id": id})
	d.Answer(turn.Until("approval").Has("", "under the pot").Is("answers", `["allow_once","deny","deny_always"]`), "allow_once")
	turn.Ends("end_turn")
	d.Do("POST /api/tools/memory_recall", object{"query": "spare key"}).Is("data.items", "[]")
	d.Try("GET /api/memory/"+id, nil).Refused(404, "no_such_memory")
	d.Do("POST /api/tools/memory_correct", object{"id": id, "text": "x"}).Is("code", "no_such_memory")
}

func TestAPictureOutlivesItsFile(t *testing.T) {
	d := parallel(t)
	var picture bytes.Buffer
	must(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 8, 8))))
	path := d.Do("POST /api/uploads?name=meter.png", &picture).Text("path")
	id := d.Do("POST /api/tools/memory_store_image", object{"path": path, "description": "The gas meter reads 40213"}).Is("status", "ok").Text("data.id")
	must(t, os.Remove(filepath.Join(d.Server.Workspace.Dir, path)))
	d.Do("POST /api/tools/memory_recall", object{"query": "gas meter"}).Is("data.items.0.image", true)
	if size, _, err := image.DecodeConfig(strings.NewReader(d.Get("/api/memory/" + id + "/image").String())); err != nil || size.Width != 8 {
		t.Errorf("the picture is %+v, %v", size, err)
	}
}

func TestAFullMemoryFitsASmallRequestAndHalfOfASmallContext(t *testing.T) {
	d, _ := withPhone(t)
	d.Do("PATCH /api/settings", object{"permissions": object{"mode": "auto"}})
	for i := range 50 {
		line := fmt.Sprintf("Says \"hello\" %d times: %s", i, strings.Repeat("你好 and more ", 1+i%5))
		for _, note := range []string{"user", "fact", "journal"} {
			d.Do("POST /api/memory", object{"text": line, "note": note})
		}
		d.memorise("hello hello " + line + line)
		d.Do("POST /api/tools/file_write", object{"path": fmt.Sprintf("notes/%d.txt", i), "content": ""})
		name := fmt.Sprintf("greeting-card-%d", i)
		folder := filepath.Join(filepath.Dir(d.Server.Workspace.Dir), "skills", name)
		must(t, os.MkdirAll(folder, 0o700))
		must(t, os.WriteFile(filepath.Join(folder, "SKILL.md"), fmt.Appendf(nil, "---\nname: %s\ndescription: %s\n---\nUNREAD", name, strings.Repeat("Writes a card. ", 20)), 0o600))
	}
	d.Send("", "hello").Ends("end_turn")
	for _, part := range []string{"JOURNAL", "notes/49.txt", "From your memory", `"name":"read_skill"`, "greeting-card-0"} {
		d.sent(part, 1)
	}
	if d.sent("UNREAD", 0); len(d.model.Latest().Body) >= 9000 {
		t.Errorf("the request has %d bytes", len(d.model.Latest().Body))
	}
	for _, window := range []int{3000, 4096} {
		d.Do("PATCH /api/settings", object{"llm": object{"context_window": window}})
		d.Send("", "hello").Ends("end_turn")
		if request := d.model.Latest(); request.Tokens() > window/2+llm.Tokens("hello")+50 || !slices.Contains(request.ToolNames(), "memory_recall") {
			t.Errorf("%d tokens in a context of %d: %s", request.Tokens(), window, request.Body)
		}
	}
}

func TestAConversationIsToldAgainWhatItNoLongerHas(t *testing.T) {
	d := parallel(t)
	d.model.On("note", chattest.Use("remember_fact", `{"text":"Is vegan"}`, "memory_store", `{"text":"The boiler is in the loft"}`), chattest.Say("done"))
	session := d.Send("", "note").Ends("end_turn").Session
	d.Chat(object{"session_id": session, "message": "Where is the boiler?", "replace": d.Transcript(session).Text("items.0.turn_id")}).Ends("end_turn")
	d.sent("Is vegan", 1)
	d.sent("in the loft", 1)
	d.Do("PATCH /api/memory/"+d.Get("/api/memory?q=boiler").Text("items.0.id"), object{"text": "The boiler is in the cellar"})
	for range 2 {
		d.Send(session, "Are you sure about the boiler?").Ends("end_turn")
		d.sent("in the cellar", 1)
	}
}

func TestForgettingAndRewordingReachTheAuditLog(t *testing.T) {
	d := parallel(t)
	d.memorise("The shed's word is larkspur")
	edited := d.memorise("The gate's word is quokka")
	old := d.calling("remember_fact", object{"text": "The safe's word is zebrawood"}).Ends("end_turn")
	fresh := d.Do("POST /api/tools/memory_correct", object{"id": old.All("tool_result").Text("0.result.data.id"), "text": "The safe's word is <okapi>"}).Text("data.id")
	d.Do("POST /api/tools/memory_recall", object{"query": "word"}).Is("data.items.#", 3)
	d.Do("POST /api/tools/memory_summary", object{})
	d.Do("DELETE /api/sessions/"+old.Session, nil)
	d.Do("DELETE /api/memory/"+fresh, nil)
	d.Do("PATCH /api/memory/"+edited, object{"text": "The gate has no word"})
	d.Get("/api/audit").Is("items.#", 6).Is("items.1.result.data.items.#", 1).Has("items.1", "larkspur").Has("items.5", "larkspur")
	export := d.Get("/api/export").String()
	for _, word := range []string{"quokka", "zebrawood", "okapi"} {
		if strings.Contains(export, word) {
			t.Errorf("%q is left in %s", word, export)
		}
	}
	d.Do("POST /api/import", strings.NewReader(export))
}

func TestRequestsAboutTheMemoryComeWithTheirTool(t *testing.T) {
	d := parallel(t)
	for name, requests := range map[string][]string{
		"memory_forget": {
			"Forget that I live in Lyon", "forget the door code", "Please forget everything about the boiler", "Delete that from your memory", "delete the memory about my bike",
			"Don't remember that", "Stop remembering my address", "Erase what you know about my sister", "forget it, I never said that", "Remove that from my profile",
			"把我的地址忘了吧", "忘掉门锁密码", "忘记我刚才说的", "删除关于房租的记忆", "别记这个",
		},
		"memory_correct": {
			"That's wrong now", "That is no longer true", "I don't live there anymore", "You remembered it wrong", "That's out of date", "Update your memory: it is 900",
			"你记错了", "那个已经不对了", "更新一下记忆",
		},
		"memory_summary": {"What do you know about me?", "What do you remember?", "What did you do today?", "What have you done today", "Show my profile", "你记得我什么", "你今天做了什么", "你都记住了什么"},
	} {
		for _, request := range requests {
			if names := d.offered(d.Send("", "hello").Ends("end_turn").Session, request); !slices.Contains(names, name) {
				t.Errorf("%q wants %s, and got %v", request, name, names)
			}
		}
	}
	for _, request := range []string{"Remember that I like tea", "记住我喜欢茶", "别忘了买牛奶"} {
		if names := d.offered(d.Send("", "hello").Ends("end_turn").Session, request); slices.Contains(names, "memory_forget") || slices.Contains(names, "memory_store_image") {
			t.Errorf("%q got %v", request, names)
		}
	}
}

func TestTheLogHoldsNothingThatWasLookedUp(t *testing.T) {
	d, _ := withPhone(t)
	turn := d.calling("sms_send", object{"to": "Dentist", "text": "Thanks"})
	d.Answer(turn.Until("approval").Has("summary", "555"), "allow_once")
	turn.Ends("end_turn")
	d.Do("PATCH /api/settings", object{"permissions": object{"mode": "auto"}})
	d.Do("POST /api/tools/git_init", object{"path": "site", "branch": "trunk"}).Is("status", "ok")
	equal(t, d.Get("/api/memory/log").Column("items", "text"), "Start a git repository: site, trunk", "Text Dentist")
}
