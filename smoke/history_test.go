package smoke_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"joey/internal/llm/chattest"
)

// A strict server fails the test on any request that it would refuse, so each turn here is a check of the history.
func TestAnyMixOfUpsetsLeavesAHistoryThatEveryServerAccepts(t *testing.T) {
	for seed := range uint64(4) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			r, random := newRig(t), rand.New(rand.NewPCG(seed, 0))
			thoughtful := func(calls ...string) reply { return reply{Reasoning: "Hm.", Text: "Well.", Calls: use(calls...).Calls} }
			var servers []*chattest.Server
			for _, provider := range chattest.EachProtocol {
				server := chattest.StartAs(t, provider)
				server.On("tools", thoughtful("file_list", "{}", "android_battery", "{", "no such tool", "{}"), thoughtful("file_list", "{}"), say("Done."))
				server.On("card", thoughtful("file_list", "{}", "file_write", `{"path":"a","content":"b"}`, "sms_list", "{}"), say("Done."))
				server.On("stream", thoughtful("file_list", "{}"), reply{Reasoning: "Hm.", Text: "Half", Calls: use("file_list", "{}").Calls, Hold: make(chan struct{})})
				server.On("cut", reply{Text: "Half", Calls: use("file_delete", `{"path":"a"}`).Calls, Finish: "length"})
				servers = append(servers, server)
			}
			r.start()
			speakTo := func(server *chattest.Server) {
				endpoint := server.Endpoint()
				r.Do("PATCH /api/settings", object{"llm": object{
					"provider": endpoint.Provider, "base_url": endpoint.BaseURL, "model": endpoint.Model, "api_key": endpoint.APIKey, "context_window": 4096,
				}})
			}
			session := r.Send("", "hello").Ends("end_turn").Session
			upset := func() {
				if random.IntN(2) == 0 {
					r.Do("POST /api/sessions/"+session+"/stop", nil)
				} else {
					r.kill()
					r.start()
				}
			}
			moves := []func(){
				func() { r.Send(session, "tools") },
				func() { r.Send(session, "cut") },
				func() { r.Send(session, "long\n"+strings.Repeat("many words ", 200+random.IntN(900))) },
				func() { r.Send(session, "tools"); upset() },
				func() { r.Send(session, "stream").Until("tool_result"); upset() },
				func() { r.Send(session, "card").Until("approval"); upset() },
				func() {
					turn := r.Send(session, "card")
					r.Answer(turn.Until("approval"), []string{"deny", "allow_once"}[random.IntN(2)])
					r.Answer(turn.Until("approval"), "deny")
				},
				func() {
					items := r.Transcript(session).List("items")
					r.Chat(object{"session_id": session, "message": "tools", "replace": items[len(items)-1-random.IntN(min(len(items), 12))].Text("turn_id")})
				},
				func() { r.Chat(object{"session_id": session, "message": "card", "mode": "plan"}) },
			}
			for range 20 {
				speakTo(servers[random.IntN(len(servers))])
				moves[random.IntN(len(moves))]()
				r.Settled(session)
				for _, server := range servers {
					speakTo(server)
					r.Send(session, "ok?").Ends("end_turn")
				}
			}
			if r.Transcript(session).Text("summary") == "" || strings.Contains(r.Get("/api/audit?limit=1000").String(), "file_delete") {
				t.Error("nothing was summarised, or a call that was cut off was taken up")
			}
		})
	}
}
