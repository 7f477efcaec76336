package app_test

import (
	"bytes"
	"net/http"
	"strings"
	"sync"
	"testing"

	"joey/internal/llm/chattest"
)

func TestEditingDropsWhatFollowsAndRegeneratingSendsNoTextTwice(t *testing.T) {
	d, phone := withPhone(t)
	d.Do("POST /api/grants", object{"tool": "sms_send", "effect": "allow", "subject": "5550100"})
	d.model.On("text", chattest.Use("sms_send", `{"to":"5550100","text":"hi"}`), chattest.Say("Sent."))
	session := d.chat(object{"message": "first"})
	for _, message := range []string{"text", "later"} {
		d.chat(object{"message": message, "session_id": session})
	}
	for range 2 {
		turn := d.Chat(object{"session_id": session, "message": "", "replace": d.Transcript(session).Text("items.2.turn_id")})
		card := turn.Until("approval").Is("reasons.0.code", "repeat")
		d.Try("POST /api/chat", object{"session_id": session, "message": "x", "replace": "any"}).Refused(http.StatusConflict, "session_busy")
		d.Try("DELETE /api/sessions/"+session, nil).Refused(http.StatusConflict, "session_busy")
		d.Answer(card, "deny")
		turn.Ends("end_turn")
		if sent := d.model.Latest().Messages[3].Content; !strings.Contains(sent, "stays done") || !strings.Contains(sent, "5550100") {
			t.Errorf("the model was told %q", sent)
		}
	}
	equal(t, did(t, phone, "termux-sms-send"), "5550100")

	d.chat(object{"session_id": session, "message": "edited", "replace": d.Transcript(session).Text("items.0.turn_id")})
	equal(t, d.Transcript(session).Column("items", "text"), "edited", chattest.Unscripted)
	d.Get("/api/search?q=later").Is("items", "[]")
	d.Try("POST /api/chat", object{"session_id": session, "message": "x", "replace": "none"}).Is("code", "no_such_turn")
}

func TestRenamePinSaveAndDelete(t *testing.T) {
	d, _ := withPhone(t)
	turn := d.calling("sms_list", object{})
	d.Answer(turn.Until("approval"), "allow_session")
	session, other := turn.Ends("end_turn").Session, d.chat(object{"message": "other"})
	d.Do("PATCH /api/sessions/"+session, object{"title": " My\ntexts ", "pinned": true})
	equal(t, d.Get("/api/sessions?pinned=true").Column("items", "title"), "My texts")
	equal(t, d.Get("/api/sessions").Column("items", "id"), other, session)
	d.Get("/api/sessions/"+session+"/markdown").Has("", "# My texts\n\n## You, ", "## Joey\n\n> Read your latest 10 text messages: ok\n\nover")

	d.Do("DELETE /api/sessions/"+session, nil)
	d.Try("GET /api/sessions/"+session+"/messages", nil).Is("code", "no_such_session")
	d.Try("POST /api/chat", object{"session_id": session, "message": "x"}).Is("code", "no_such_session")
	d.Get("/api/search?q=over").Is("items", "[]")
	d.Get("/api/grants").Is("items", "[]")
	d.Get("/api/audit").Is("items.0.result.status", "ok").Has("items.0.result", `"data":null`)
	d.Get("/api/cost").Is("conversations.#", 2)
}

func TestIdentityAndTitles(t *testing.T) {
	d := parallel(t)
	d.set("identity", object{"name": "Roo", "personality": "Dry wit.", "language": "German"})
	d.chat(object{"message": "a first message"})
	if requests := d.model.Requests(); len(requests) != 1 {
		t.Fatalf("a title took %d requests", len(requests)-1)
	}
	for _, part := range []string{"You are Roo,", "in German.", "Dry wit."} {
		if system := d.model.Latest().Messages[0].Content; !strings.Contains(system, part) {
			t.Errorf("%q lacks %q", system, part)
		}
	}
	d.set("agent", object{"model_titles": true})
	d.Transcript(d.chat(object{"message": "another"})).Is("session.title", chattest.Unscripted)
	d.Try("PATCH /api/settings", object{"identity": object{"name": strings.Repeat("a", 41)}}).Is("code", "config_value")
}

func TestRegeneratingNeverRepeatsATextUnasked(t *testing.T) {
	d, phone := withPhone(t)
	d.Do("POST /api/grants", object{"tool": "sms_send", "effect": "allow", "subject": "5550100"})
	d.model.On("text", chattest.Use("sms_send", `{"to":"5550100","text":"hi"}`), chattest.Say("Sent."))
	session := d.chat(object{"message": "text"})
	for range 2 {
		turn := d.Chat(object{"session_id": session, "message": "", "replace": d.Transcript(session).Text("items.0.turn_id")})
		queued := d.Send(session, "thanks")
		d.Answer(turn.Until("approval"), "deny")
		queued.Ends("end_turn")
	}
	equal(t, did(t, phone, "termux-sms-send"), "5550100")
}

func TestAnEditThatRacesAMessageIsSentOnce(t *testing.T) {
	d := parallel(t)
	for range 60 {
		session := d.chat(object{"message": "first"})
		edit := object{"session_id": session, "message": "edited", "replace": d.Transcript(session).Text("items.0.turn_id")}
		var senders sync.WaitGroup
		senders.Go(func() { d.Try("POST /api/chat", edit) })
		senders.Go(func() { d.Try("POST /api/chat", object{"session_id": session, "message": "other"}) })
		senders.Wait()
		if sent := d.model.Latest().Body; bytes.Count(sent, []byte("edited")) > 1 {
			t.Fatalf("the model got %s", sent)
		}
	}
}
