package app_test

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"joey/internal/llm/chattest"
)

var fact = regexp.MustCompile(`fact\d+x`)

func isSummary(request chattest.Request) bool {
	return strings.HasPrefix(request.Last(), "Summary so far:")
}

// summariser keeps every fact that it is shown, and nothing else.
func summariser(server *chattest.Server) {
	server.On("Summary so far:", chattest.Reply{From: func(request chattest.Request) chattest.Reply {
		return chattest.Say("Facts: " + strings.Join(slices.Compact(fact.FindAllString(request.Last(), -1)), " "))
	}})
}

func knows(t *testing.T, request chattest.Request, facts int) {
	t.Helper()
	for n := range facts {
		if !bytes.Contains(request.Body, fmt.Appendf(nil, "fact%dx", n)) {
			t.Fatalf("fact %d of %d has been lost from %s", n, facts, request.Body)
		}
	}
}

func TestALongConversationFitsASmallModelAndLosesNothing(t *testing.T) {
	for _, provider := range chattest.EachProtocol {
		// Told, Joey summarises before the request overflows. Otherwise it learns the limit from the refusal.
		for name, window := range map[string]int{"told": 4096, "untold": 0} {
			t.Run(provider+"/"+name, func(t *testing.T) {
				d, model := parallel(t), chattest.StartAs(t, provider)
				model.Limit(4096)
				summariser(model)
				settings := named(model, "small")
				settings["context_window"] = window
				d.set("llm", settings)
				d.set("permissions", object{"mode": "auto"})
				d.Do("POST /api/tools/file_write", object{"path": "long", "content": strings.Repeat("words ", 4000)})
				read := chattest.Use("file_read", `{"path":"long"}`)
				model.On("read", read, read, chattest.Say("over"))

				var session string
				for n := range 20 {
					filler := strings.Repeat("some words ", 100)
					if n == 7 {
						filler = strings.Repeat("好长的文字 ", 3000) // This message alone is several contexts long.
					}
					session = d.chat(object{"session_id": session, "message": fmt.Sprintf("%s\n%s fact%dx %s", []string{"note", "read"}[n%2], filler, n, filler)})
				}
				knows(t, model.Latest(), 20)
				if refused := len(model.TurnedAway()); window > 0 && refused > 0 || refused > 4 {
					t.Errorf("the model refused %q", model.TurnedAway())
				}
				d.Transcript(session).Has("summary", "fact0x").Has("items.0.text", "fact0x")
				d.Get("/api/search?q=fact0x").Is("items.#", 1).Is("items.0.session_id", session)
			})
		}
	}
}

func TestASummaryWashesNothingOff(t *testing.T) {
	d, _ := withPhone(t)
	summariser(d.model)
	turn := d.calling("sms_list", object{})
	d.Answer(turn.Until("approval"), "allow_once")
	session := turn.Ends("end_turn").Session
	d.Do("PATCH /api/sessions/"+session, object{"settings": object{"compact": true}})
	for n := range 12 {
		// The others push it out of memory.
		d.chat(object{"message": "hello", "session_id": []string{session, ""}[n/7]})
	}
	second := chattest.Start(t)
	summariser(second)
	d.set("llm", named(second, "2"))
	d.chat(object{"message": "again", "session_id": session})
	d.Transcript(session).Is("session.outside", "text messages").Has("summary", "Facts")
	d.Get("/api/privacy").Is("items.#", 2)
}

func TestCompactMode(t *testing.T) {
	d, cheap := parallel(t), chattest.Start(t)
	summariser(cheap)
	d.set("llm", object{"compact": true, "routes": object{"cheap": named(cheap, "cheap")}})
	var session string
	for n := range 10 {
		session = d.chat(object{"session_id": session, "message": fmt.Sprintf("fact%dx", n)})
	}
	last := cheap.Latest()
	knows(t, last, 10)
	// The system prompt, the summary, and eight.
	if len(last.Messages) != 10 || last.MaxOutput != 512 || len(d.model.Requests()) > 0 {
		t.Errorf("it sent %d messages for %d tokens, and %d requests to the main model", len(last.Messages), last.MaxOutput, len(d.model.Requests()))
	}
}

func TestEachRequestBeginsWithTheOneBefore(t *testing.T) {
	for _, provider := range chattest.EachProtocol {
		t.Run(provider, func(t *testing.T) {
			d, _ := withPhone(t)
			model := chattest.StartAs(t, provider)
			summariser(model)
			settings := named(model, "1")
			settings["context_window"] = 8000
			d.set("llm", settings)
			model.Otherwise(chattest.Reply{Reasoning: "Let me think.", Text: strings.Repeat("An answer of some length. ", 20)})
			uses := map[string][]string{
				"check my battery": {"android_battery", "{}"}, "torch on": {"torch_set", `{"on":true}`}, "how loud is it": {"android_volume", "{}"},
				"what files are there": {"file_list", "{}"}, "how much storage is left": {"android_storage", "{}"},
			}
			for message, call := range uses {
				model.On(message, chattest.Reply{Reasoning: "A tool.", Calls: chattest.Use(call...).Calls}, chattest.Say("Here it is."))
			}
			talk := []string{
				"hello", "check my battery", "Explain how vaccines work", "torch on", "讲个笑话吧", "what files are there", "thanks", "how loud is it",
				"Write a haiku about autumn", "how much storage is left",
			}
			var session string
			for n := range 50 {
				// The clock that the model is shown moves on by hours.
				d.set("identity", object{"timezone": fmt.Sprintf("Etc/GMT-%d", 1+n/7)})
				session = d.chat(object{"session_id": session, "message": talk[n%len(talk)]})
			}

			var before chattest.Request
			var sent, repeated, summaries int
			for i, request := range model.Requests() {
				sent += len(request.Body)
				switch {
				case isSummary(request):
					summaries++
				case bytes.HasPrefix(request.Body, before.Prefix):
					repeated += len(before.Prefix)
				case !isSummary(before) && len(request.Tools) <= len(before.Tools):
					t.Fatalf("request %d does not begin with the one before:\n%s\n%s", i, before.Body, request.Body)
				}
				before = request
			}
			t.Logf("%d%% of %d bytes repeat a prefix, with %d summaries", 100*repeated/sent, sent, summaries)
			if 100*repeated < 80*sent || summaries == 0 {
				t.Fail()
			}
		})
	}
}

func TestASmallFallbackTakesOverALongConversation(t *testing.T) {
	d, local := parallel(t), chattest.StartAs(t, "ollama")
	local.Limit(4096)
	summariser(local)
	d.set("llm", object{"context_window": 200_000, "fallback": []object{named(local, "local")}})
	var session string
	for range 20 {
		session = d.chat(object{"session_id": session, "message": strings.Repeat("some words ", 400)})
	}
	d.set("budget", object{"ceiling_usd": 1}) // The main model has no price, so it is passed over.
	d.Send(session, "hello").Ends("end_turn").All("answered").Is("0.model", "ollama/scripted-local")
}

func TestAnOverflowThatNamesNoSizeShrinksOnlyItsOwnTurn(t *testing.T) {
	d := parallel(t)
	d.set("llm", object{"context_window": 128_000})
	d.model.Otherwise(chattest.Reply{Status: 413, Error: "Request Entity Too Large"})
	d.Send("", "hello").Ends("error").All("error").Is("0.code", "llm_overflow")
	d.Get("/api/models").Is("items.0.window", 128_000)
}

func TestAPartThatTheProviderWillNotSummariseIsNamedAndPassed(t *testing.T) {
	d := parallel(t)
	d.set("llm", object{"context_window": 4096})
	d.model.On("Summary so far:", chattest.Reply{Status: 400, Error: "flagged by content policy"})
	d.Send("", strings.Repeat("words ", 3000)).Ends("end_turn")
	if sent := d.model.Latest().Last(); !strings.Contains(sent, "refused to summarise") {
		t.Errorf("the model got %s", sent)
	}
}
