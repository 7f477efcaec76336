package app_test

import (
	"bytes"
	"image"
	"image/png"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"joey/internal/app"
	"joey/internal/fault/faulttest"
	"joey/internal/llm"
	"joey/internal/llm/chattest"
	"joey/internal/server/apitest"
)

// named is a server's endpoint under a model name of its own.
func named(server *chattest.Server, model string) object {
	endpoint := server.Endpoint()
	return object{"provider": endpoint.Provider, "base_url": endpoint.BaseURL, "api_key": endpoint.APIKey, "model": "scripted-" + model}
}

func (d *daemon) set(section string, values object) {
	d.Do("PATCH /api/settings", object{section: values})
}

// chat sends a request to the end of its turn, and returns its conversation.
func (d *daemon) chat(request object) string { return d.Chat(request).Ends("end_turn").Session }

func TestAFallbackTakesOverMidTurnWithoutRepeating(t *testing.T) {
	for _, provider := range chattest.EachProtocol {
		t.Run(provider, func(t *testing.T) {
			d, spare := parallel(t), chattest.StartAs(t, provider)
			d.set("llm", object{"fallback": []object{named(spare, "spare")}})
			d.set("permissions", object{"mode": "auto"})
			write := chattest.Use("file_write", `{"path":"a","content":"b"}`)
			d.model.On("go", write, chattest.Reply{Text: "I have saved the", Calls: write.Calls, Broken: true})
			spare.Otherwise(chattest.Say("I have saved the file."))

			turn := d.Send("", "go").Ends("end_turn")
			turn.Said("text").Is("", "I have saved the file.")
			turn.All("tool_result").Is("#", 1)
			turn.All("status").Is("0.code", "fallback").Has("0.message", "broke off")
			d.Transcript(turn.Session).At("items.3").Is("text", "I have saved the file.").Is("model", provider+"/scripted-spare").Has("detour", "custom/scripted-1")

			d.Send(turn.Session, "more").Ends("end_turn")
			if asked := len(d.model.Requests()); asked != 2 {
				t.Errorf("the model that is cooling down got %d requests", asked)
			}
			d.Get("/api/settings").Has("llm.fallback.0.api_key", "•").Is("llm.fallback.0.provider", provider)
		})
	}
}

func TestBudgetAndCeilingHoldAcrossRestarts(t *testing.T) {
	t.Parallel()
	options := app.Options{Home: app.Home(t.TempDir()), Path: "/usr/bin:/bin"}
	d, cheap, free := startWith(t, options), chattest.Start(t), chattest.StartAs(t, "ollama")
	// A reply costs a dollar, or half of one. The prompt is free, so the ceiling has nothing to foresee.
	price := func(dollars float64) object {
		return object{"price": object{"input": 0, "output": dollars * 1e6 / chattest.OutputTokens}}
	}
	d.set("llm", object{"routes": object{"cheap": named(cheap, "cheap")}, "models": object{"custom/scripted-1": price(1), "custom/scripted-cheap": price(0.5)}})
	d.set("budget", object{"daily_usd": 2, "ceiling_usd": 3})
	restart := func() {
		d.stop()
		d = startWith(t, options)
	}

	var who []string
	for range 4 {
		who = append(who, d.Send("", "hello").Ends("end_turn").All("answered").Text("0.model"))
		restart()
	}
	equal(t, who, "custom/scripted-1", "custom/scripted-1", "custom/scripted-cheap", "custom/scripted-cheap")
	d.Send("", "hello").Ends("error").All("error").Is("0.code", "llm_ceiling")
	d.Try("POST /api/providers/test", named(cheap, "cheap")).Refused(http.StatusForbidden, "llm_ceiling")
	d.Try("POST /api/providers/test", named(free, "big-cloud")).Refused(http.StatusForbidden, "llm_unpriced")
	if asked := len(d.model.Requests()) + len(cheap.Requests()); asked != 2 {
		t.Errorf("%d requests passed the ceiling", asked-2)
	}
	d.set("llm", object{"fallback": []object{named(free, "local")}})
	d.Send("", "hello").Ends("end_turn").All("answered").Is("0.model", "ollama/scripted-local").Has("0.detour", "budget", "ceiling")

	d.Get("/api/cost?days=2").Is("lifetime.usd", 3).Is("days.1.priced_calls", 5).Is("models.0.usd", 2).Is("conversations.0.title", "hello")
	d.Get("/api/metrics").Has("", `joey_cost_usd_total{model="custom/scripted-cheap"} 1`)
}

func TestAnUnknownPriceIsNotZeroAndCachedTokensCostLess(t *testing.T) {
	d := parallel(t)
	d.model.Otherwise(chattest.Reply{Text: "hi", Cached: 80})
	session := d.chat(object{"message": "a"})
	d.set("llm", object{"models": object{"custom/scripted-1": object{"price": object{"input": 1000, "cache_read": 100, "output": 2000}}}})
	d.Send(session, "b").Ends("end_turn").All("done").Is("0.usage.usd", 0.042)
	d.Transcript(session).Is("items.1.usage.unpriced_calls", 1).At("cost").Is("usd", 0.042).Is("unpriced_calls", 1).Is("cached_tokens", 160)
}

func TestRefreshingTheCatalogue(t *testing.T) {
	d := parallel(t)
	source := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte(`{"groq":{"models":{"new":{"id":"new","tool_call":true,"cost":{"input":3,"output":9},"limit":{"context":99000,"output":900}}}}}`))
	}))
	defer source.Close()
	d.set("llm", object{"catalog_url": source.URL})
	d.set("permissions", object{"mode": "auto"})
	describe := func() apitest.Doc {
		return d.Do("POST /api/models/describe", object{"provider": "groq", "model": "new"})
	}
	describe().Is("facts", "{}").Has("ignores", "top_k")
	d.Do("POST /api/tools/model_cache_refresh", nil).Is("data.models", 1)
	describe().Is("facts.price.output", 9).Is("window", 8000)
}

func TestSamplingGoesByMessageThenConversationThenModel(t *testing.T) {
	d := parallel(t)
	sent := func() string {
		settings := d.model.Latest().Settings
		return apitest.JSON([]any{settings["temperature"], settings["top_k"], settings["seed"], settings["top_p"]})
	}
	d.set("llm", object{"models": object{"custom/scripted-1": object{"sampling": object{"temperature": 1, "top_k": 5, "seed": 1}}}})
	session := d.chat(object{"message": "a", "settings": object{"sampling": object{"temperature": 0.5, "top_k": 9}}, "sampling": object{"temperature": 0}})
	first := sent()
	d.chat(object{"message": "b", "session_id": session})
	equal(t, []string{first, sent()}, "[0,9,1,null]", "[0.5,9,1,null]")

	other := chattest.StartAs(t, "anthropic")
	d.set("llm", object{"fallback": []object{named(other, "other")}})
	chosen := named(other, "other")
	d.Try("PATCH /api/sessions/"+session, object{"settings": object{"model": chosen}}).Is("code", "session_key")
	delete(chosen, "api_key")
	d.Do("PATCH /api/sessions/"+session, object{"settings": object{"model": chosen}})
	d.Send(session, "c").Ends("end_turn").All("answered").Is("0.model", "anthropic/scripted-other")
}

func (d *daemon) upload(name string, content []byte) string {
	return d.Do("POST /api/uploads?name="+name, bytes.NewReader(content)).Text("path")
}

func picture(t *testing.T) []byte {
	var encoded bytes.Buffer
	must(t, png.Encode(&encoded, image.NewGray(image.Rect(0, 0, 3000, 20))))
	return encoded.Bytes()
}

func TestPicturesGoToAModelThatSees(t *testing.T) {
	d, looker := parallel(t), chattest.StartAs(t, "openai")
	path := d.upload("../a.png", picture(t))
	session := d.chat(object{"message": "", "attachments": []string{path, d.upload("b.txt", []byte("\xff\xfea\x00"))}})
	sent := d.model.Latest().Messages[1]
	if size, _, err := image.DecodeConfig(bytes.NewReader(sent.Images[0])); err != nil || size.Width != 1568 || !strings.Contains(sent.Content, "uploads/b.txt") {
		t.Errorf("the model got %q, with a picture of %+v (%v)", sent.Content, size, err)
	}
	d.Transcript(session).Is("session.title", "a.png").Is("session.outside", "attached files").Is("items.0.attachments.0", "uploads/a.png")
	d.Get("/api/workspace/file?path=uploads/b.txt").Is("", "\xff\xfea\x00")
	d.Try("POST /api/chat", object{"message": "x", "attachments": []string{d.upload("c.png", []byte("words"))}}).Is("code", "not_a_picture")

	d.model.Blind()
	d.Send(session, "still there?").Ends("end_turn")
	d.set("llm", object{"routes": object{"vision": named(looker, "eyes")}})
	d.model.On("look", chattest.Use("image_analyze", apitest.JSON(object{"path": path})), chattest.Say("over"))
	turn := d.Send(session, "look")
	d.Answer(turn.Until("approval"), "allow_once")
	turn.Until("tool_result").Is("result.data.model", "openai/scripted-eyes")
	if len(looker.Latest().Messages[1].Images) != 1 || len(d.model.TurnedAway()) != 1 {
		t.Errorf("the blind model refused %d times", len(d.model.TurnedAway()))
	}
	d.Get("/api/privacy").Is("items.#", 2).Is("items.0.kind", "photos")
}

func TestSpeechAndEmbeddingsHaveRoutesOfTheirOwn(t *testing.T) {
	d, other := parallel(t), chattest.StartAs(t, "openai")
	d.set("permissions", object{"mode": "auto"})
	recording := object{"path": d.upload("a.m4a", []byte("sound"))}
	d.Do("POST /api/tools/audio_transcribe", recording).Is("status", "unsupported").Is("code", "llm_route_unset")
	d.set("llm", object{"routes": object{"speech": named(other, "ears")}})
	d.Do("POST /api/tools/audio_transcribe", recording).Is("status", "ok").Is("outside", "a recording")
	trial := named(other, "vectors")
	trial["route"] = "embedding"
	d.Do("POST /api/providers/test", trial)
	d.Get("/api/cost").Is("models.#", 2).Is("lifetime.unpriced_calls", 2)
}

func TestAKeyStaysWithItsEntryAndGoesWithIt(t *testing.T) {
	d := parallel(t)
	entry := func(model, key string) object { return object{"provider": "groq", "model": model, "api_key": key} }
	fallback := func(entries ...object) []string {
		d.set("llm", object{"fallback": append([]object{}, entries...)})
		return d.Get("/api/settings").Column("llm.fallback", "api_key")
	}
	masks := fallback(entry("a", "the-first-key-of-groq-1111"), entry("b", "the-second-key-of-groq-2222"))
	if masks[0] == masks[1] {
		t.Fatalf("both entries show the key %s", masks[0])
	}
	equal(t, fallback(entry("a", ""), entry("c", "")), masks...)
	equal(t, fallback(entry("a", "")), masks[0])
	equal(t, fallback(entry("a", ""), entry("c", "")), masks[0], masks[0])
	fallback()
	equal(t, fallback(entry("a", "")))

	fallback(entry("a", "the-first-key-of-groq-1111"))
	d.set("llm", entry("b", "the-second-key-of-groq-2222"))
	d.Get("/api/settings").Is("llm.fallback.0.api_key", masks[0])
	d.set("llm", d.endpoint(chattest.Key))
	fallback()
	d.set("llm", entry("b", ""))
	d.Get("/api/settings").Is("llm.api_key", masks[1])

	d.Try("PATCH /api/settings", object{"llm": object{"fallback": []object{entry("a", "one"), entry("a", "two")}}}).Has("detail", "twice")
	d.Try("PATCH /api/settings", object{"llm": object{"routes": object{"speech": object{"provider": "anthropic", "model": "m"}}}}).
		Refused(http.StatusUnprocessableEntity, "config_value").Has("detail", "Anthropic", "does not offer")
}

func TestCallsAtOnceShareTheCeilingAndAStoppedOneIsBilled(t *testing.T) {
	d := parallel(t)
	d.set("llm", object{"models": object{"custom/scripted-1": object{"price": object{"input": 1, "output": 1000}}}})
	d.set("budget", object{"ceiling_usd": 0.5})
	d.model.Otherwise(chattest.Reply{Text: "x", Hold: make(chan struct{})})
	first := d.Send("", "a")
	first.Until("text")
	d.Send("", "b").Ends("error").All("error").Is("0.code", "llm_ceiling")
	d.Do("POST /api/sessions/"+first.Session+"/stop", nil)
	first.Ends("stopped")

	d.set("llm", object{"timeout": 1})
	d.model.Otherwise(chattest.Reply{Hold: make(chan struct{})})
	d.Send("", "c").Ends("error").All("error").Is("0.code", "llm_stalled")
	d.Get("/api/cost").Is("lifetime.priced_calls", 2)
}

func TestEmbeddingsGoByTheirOwnRouteAndOnTheBill(t *testing.T) {
	d, embedder := parallel(t), chattest.StartAs(t, "openai")
	_, err := d.Server.Router.Embed(t.Context(), llm.Request{}, []string{"a"})
	faulttest.Want(t, err, "llm_route_unset")

	d.set("llm", object{"routes": object{"embedding": named(embedder, "vectors")}})
	vectors, err := d.Server.Router.Embed(t.Context(), llm.Request{Job: "index"}, []string{"a", "b"})
	if must(t, err); len(vectors) != 2 || len(vectors[0]) == 0 {
		t.Errorf("got %v", vectors)
	}
	d.Get("/api/cost").Is("models.0.name", "openai/scripted-vectors").Is("jobs.0.name", "index").Is("jobs.0.unpriced_calls", 1)
}
