package smoke_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"joey/internal/llm/chattest"
	"joey/internal/server/apitest"
)

// mainJob is a safe call and an approved one, which every build must manage.
func mainJob(r *rig) {
	r.model.On("check my battery", use("android_battery", ""), reply{Reasoning: "It says 76.", Text: "Your battery is at 76%. 电量充足。"})
	turn := r.Send("", "check my battery").Ends("end_turn")
	equal(r.t, turn.Types(), "session", "answered", "tool_start", "tool_result", "thinking", "text", "answered", "done")
	turn.All("tool_result").Is("0.name", "android_battery").Is("0.result.status", "ok").Is("0.result.data.percentage", 76)
	turn.Said("thinking").Is("", "It says 76.")
	turn.Said("text").Is("", "Your battery is at 76%. 电量充足。")
	turn.All("done").Is("0.usage.input_tokens", 2*chattest.InputTokens).Is("0.usage.output_tokens", 2*chattest.OutputTokens).Is("0.usage.estimated", false)
	r.told().Is("status", "ok").Is("data.percentage", 76)

	const words = `-n "On my way" \n $(id) 在路上`
	r.model.On("text home", text(words), say("Sent."))
	turn = r.Send(turn.Session, "text home")
	card := turn.Until("approval").Is("name", "sms_send").Is("risk", "danger").Is("input.text", words).Has("summary", number)
	equal(r.t, r.sent())
	r.Answer(card, "allow_once")
	turn.Ends("end_turn").All("tool_result").Is("0.result.status", "ok")
	equal(r.t, r.sent(), number+" "+words)
	r.Get("/api/audit").Is("items.#", 2).Is("items.0.decision", "allow_once").Is("items.0.source", "api").Is("items.1.decision", "tier")
}

// told is the last message that the model was given.
func (r *rig) told() apitest.Doc { return apitest.Parse(r.t, r.model.Latest().Last()) }

func TestMainJob(t *testing.T) { mainJob(running(t)) }

func TestTextArrivesWhileTheModelWrites(t *testing.T) {
	r, slow := running(t), held("One moment")
	r.model.On("hello", slow)
	turn := r.Send("", "hello")
	turn.Until("text")
	close(slow.Hold)
	turn.Ends("end_turn")
	r.Transcript(turn.Session).Is("items.1.text", "One moment").Is("items.1.usage.input_tokens", chattest.InputTokens)
}

func TestUnreportedUsageIsMarkedAsEstimated(t *testing.T) {
	r := running(t)
	r.model.On("hello", reply{Text: "Hello to you too.", NoUsage: true})
	turn := r.Send("", "hello").Ends("end_turn")
	usage := turn.All("done").At("0.usage").Is("estimated", true)
	if usage.Text("input_tokens") == "0" || usage.Text("output_tokens") == "0" {
		t.Errorf("the estimate is %s", usage)
	}
	r.Transcript(turn.Session).Is("items.1.usage", usage)
}

func TestSafeCallsRunSideBySideAndResultsKeepTheirOrder(t *testing.T) {
	r := running(t)
	r.write("workspace/a.txt", "alpha")
	r.model.On("go", use("request_user_input", `{"question":"Which?"}`, "file_read", `{"path":"a.txt"}`), say("Done."))
	turn := r.Send("", "go")
	turn.Until("tool_result").Is("name", "file_read")
	eventually(t, "the question waits", func() bool { return r.Get("/api/questions").Text("items.#") == "1" })
	question := r.Get("/api/questions").At("items.0").Is("question", "Which?").Is("session_id", turn.Session)
	r.Do("POST /api/questions/"+question.Text("id"), object{"answer": "The blue one"})
	r.Try("POST /api/questions/"+question.Text("id"), object{"answer": "Again"}).Refused(404, "not_waiting")
	turn.Ends("end_turn")
	apitest.Parse(t, string(r.model.Latest().Body)).Has("messages.-2.content", "The blue one").Has("messages.-1.content", "alpha")
}

func TestLikeCallsShareACard(t *testing.T) {
	r := running(t)
	r.model.On("go", reply{Calls: slices.Concat(text("one").Calls, text("two").Calls)}, say("Sent."))
	r.approved("go").Ends("end_turn").All("approval").Is("#", 1).Is("0.calls.#", 2)
	equal(t, r.sent(), number+" one", number+" two")
}

func TestRefusedCallNeverRunsAndIsNotPutToTheOwnerAgain(t *testing.T) {
	for decision, settle := range map[string]func(*rig, *apitest.Stream, apitest.Doc){
		"deny":    func(r *rig, _ *apitest.Stream, card apitest.Doc) { r.Answer(card, "deny") },
		"expired": func(*rig, *apitest.Stream, apitest.Doc) {},
		"withdrawn": func(r *rig, turn *apitest.Stream, _ apitest.Doc) {
			r.Do("POST /api/sessions/"+turn.Session+"/stop", nil)
		},
	} {
		t.Run(decision, func(t *testing.T) {
			r := running(t)
			if decision == "expired" {
				r.Do("PATCH /api/settings", object{"server": object{"approval_timeout": 1}})
			}
			r.model.On("go", text("no"), text("no"), say("I did not."))
			turn := r.Send("", "go")
			card := turn.Until("approval")
			settle(r, turn, card)
			turn.Until("done")
			turn.All("approval").Is("#", 1)
			r.Try("POST /api/approvals/"+card.Text("id"), object{"decision": "allow_once"}).Refused(404, "not_waiting")
			r.Get("/api/audit").Is("items.-1.decision", decision).Is("items.-1.result.status", "denied")
			r.Send(turn.Session, "hello").Ends("end_turn")
			equal(t, r.sent())
		})
	}
}

func TestNoGrantCoversTheSameTextTwiceInATurn(t *testing.T) {
	twins := reply{Calls: slices.Concat(text("once").Calls, text("once").Calls)}
	for name, script := range map[string][]reply{"in two steps": {text("once"), text("once\n")}, "in one step": {twins}} {
		t.Run(name, func(t *testing.T) {
			r := running(t)
			r.allowTexts()
			r.model.On("go", append(script, say("Sent."))...)
			r.model.On("again", text("once"), say("Sent."))
			turn := r.Send("", "go")
			r.Answer(turn.Until("approval").Is("reasons.0.code", "repeat"), "deny")
			turn.Ends("end_turn")
			equal(t, r.sent(), number+" once")
			r.Send(turn.Session, "again").Ends("end_turn")
			equal(t, r.sent(), number+" once", number+" once")
		})
	}
}

func TestFifteenStepsThenASummary(t *testing.T) {
	for name, summary := range map[string]reply{"in words": say("I listed a lot."), "or none": use("file_list", "{}"), "or a broken one": {Broken: true}} {
		t.Run(name, func(t *testing.T) {
			r := running(t)
			r.model.On("go", append(slices.Repeat([]reply{use("file_list", "{}")}, 15), summary)...)
			turn := r.Send("", "go").Ends("max_steps")
			turn.All("tool_result").Is("#", 15)
			turn.All("notice").Has("0.message", "15 steps", "15 of 15")
			turn.Said("text").Is("", summary.Text)
			apitest.Parse(t, string(r.model.Latest().Body)).Is("tool_choice", "none").Has("messages.-1.content", "what is left")
			r.Send(turn.Session, "hello").Ends("end_turn")
		})
	}
}

func TestRepeatingAFailingCallStopsTheTurn(t *testing.T) {
	for name, script := range map[string][]reply{
		"the same bytes": {use("file_read", `{"path":"missing.txt"}`)},
		"between reads":  slices.Repeat([]reply{use("file_read", `{"path":"missing.txt"}`), use("file_list", "{}")}, 5),
		"no such tool":   {use("make.coffee", "{}")},
	} {
		t.Run(name, func(t *testing.T) {
			r := running(t)
			r.model.On("go", script...)
			turn := r.Send("", "go").Ends("repeated_failure")
			turn.All("error").Has("0.message", "3 times")
			r.Get("/api/stats").Is("tool_failures", 3)
			r.Send(turn.Session, "hello").Ends("end_turn")
		})
	}
}

func TestWrongArgumentsGoBackToTheModel(t *testing.T) {
	r := running(t)
	r.model.On("go", use("sms_send", `{"to":`), use("sms_send", `{"to":"+12025550100"}`), use("sms_send", `["hi"]`), text("mended"), say("Sent."))
	turn := r.approved("go").Ends("end_turn")
	equal(t, turn.All("tool_result").Column("", "result.status"), "failed", "failed", "failed", "ok")
	apitest.Parse(t, r.model.Requests()[2].Last()).Is("status", "failed").Has("error", "text")
	equal(t, r.sent(), number+" mended")
}

func TestUnfinishedReplyRunsNothingAndTheConversationGoesOn(t *testing.T) {
	for name, row := range map[string]struct {
		reply        reply
		reason, code string
	}{
		"broken stream":   {reply{Text: "Sending", Calls: text("no").Calls, Broken: true}, "error", "llm_stream_broken"},
		"length limit":    {reply{Text: "Sending", Calls: text("no").Calls, Finish: "length"}, "max_tokens", "llm_cut_off"},
		"empty":           {reply{}, "error", "llm_empty"},
		"only blank text": {reply{Reasoning: "Hm.", Text: "\n\n"}, "error", "llm_empty"},
	} {
		t.Run(name, func(t *testing.T) {
			r := running(t)
			r.allowTexts()
			r.model.Otherwise(row.reply)
			r.model.On("hello", say("Hello."))
			turn := r.Send("", "go").Ends(row.reason)
			r.Transcript(turn.Session).Is("items.0.text", "go").Has("items.1.text", strings.TrimSpace(row.reply.Text)).Is("items.1.notice.code", row.code)
			r.Send(turn.Session, "hello").Ends("end_turn")
			equal(t, r.sent())
		})
	}
}

func TestStopEndsChildren(t *testing.T) {
	r := running(t)
	turn, pids := r.spawning()
	r.Do("POST /api/sessions/"+turn.Session+"/stop", nil)
	turn.Ends("stopped").All("tool_result").Is("0.result.status", "unknown")
	r.ended(pids)
	r.Send(turn.Session, "hello").Ends("end_turn")
}

func TestMessagesQueueBehindTheirOwnConversationOnly(t *testing.T) {
	r, slow := running(t), held("Working")
	r.model.On("first", slow)
	first := r.Send("", "first")
	first.Until("text")
	second, third := r.Send(first.Session, "second"), r.Send(first.Session, "third")
	r.Transcript(first.Session).Is("session.busy", true).Is("items.-2.text", "second").Is("items.-2.queued", true)
	r.Send("", "elsewhere").Ends("end_turn")

	close(slow.Hold)
	first.Ends("end_turn")
	equal(t, second.Ends("end_turn").Types(), "session", "queued", "started", "text", "answered", "done")
	third.Ends("end_turn")
	equal(t, r.Transcript(first.Session).Column("items", "text"), "first", "Working", "second", chattest.Unscripted, "third", chattest.Unscripted)
}

func TestChatModeOffersAndRunsNoTools(t *testing.T) {
	r := running(t)
	r.Do("PATCH /api/settings", object{"permissions": object{"mode": "chat"}})
	r.model.On("check my battery", use("android_battery", "{}"), say("I cannot."))
	r.Send("", "check my battery").Ends("end_turn").All("tool_result").Is("0.result.status", "denied")
	for _, request := range r.model.Requests() {
		equal(t, request.ToolNames())
	}
}

func TestRequestsAreSmallAndKeepTheirPrefix(t *testing.T) {
	r := running(t)
	session := r.Send("", "hello").Ends("end_turn").Session
	if size := len(r.model.Latest().Body); size > 6000 {
		t.Errorf(`"hello" takes %d bytes, want at most 6000`, size)
	}
	offers := func(name string, want bool) {
		t.Helper()
		if names := r.model.Latest().ToolNames(); slices.Contains(names, name) != want {
			t.Errorf("offered %v; want %s among them: %v", names, name, want)
		}
	}
	offers("android_battery", false)
	r.Send(session, "how is my battery?").Ends("end_turn")
	offers("android_battery", true)
	offers("sms_send", false)
	r.model.On("go", use("tool_search", `{"query":"sms"}`), say("Found."))
	r.Send(session, "go").Ends("end_turn")
	offers("sms_send", true)
	r.kill()
	r.start().Send(session, "hello").Ends("end_turn")

	requests := r.model.Requests()
	for i, after := range requests[1:] {
		before := requests[i]
		equal(t, after.ToolNames()[:len(before.Tools)], before.ToolNames()...)
		equal(t, []string{apitest.JSON(after.Messages[:len(before.Messages)])}, apitest.JSON(before.Messages))
		if len(after.Tools) == len(before.Tools) && !strings.HasPrefix(string(after.Body), strings.TrimSuffix(string(before.Body), "]}")) {
			t.Errorf("request %d does not start with the bytes of the one before", i+1)
		}
	}
}

func TestToolsThatTheDeviceLacksAreNotOffered(t *testing.T) {
	r := newRig(t)
	r.env = append(r.env, "PATH=/usr/bin:/bin")
	r.model.On("check my battery", use("android_battery", "{}"), say("I cannot."))
	r.start().Send("", "check my battery").Ends("end_turn")
	r.told().Is("status", "unsupported").Has("error", "pkg install termux-api")
	if names := r.model.Latest().ToolNames(); slices.Contains(names, "android_battery") {
		t.Errorf("offered %v", names)
	}
}

func TestLongResultIsPagedWhole(t *testing.T) {
	r := running(t)
	note := regexp.MustCompile(`\n\[Cut at .* call result_read with (.*)\]$`)
	r.model.On("go", shell("seq 9000"), reply{From: func(request chattest.Request) reply {
		if more := note.FindStringSubmatch(request.Last()); more != nil && slices.Contains(request.ToolNames(), "result_read") {
			return use("result_read", more[1])
		}
		return say("Read it all.")
	}})
	turn := r.approved("go").Ends("end_turn")

	var want, paged strings.Builder
	for line := range 9000 {
		fmt.Fprintln(&want, line+1)
	}
	for _, request := range r.model.Requests()[1:] {
		if len(request.Last()) > 16<<10 {
			t.Errorf("the model was given %d bytes at once", len(request.Last()))
		}
		paged.WriteString(regexp.MustCompile(`^\[untrusted: .*\]\n`).ReplaceAllString(note.ReplaceAllString(request.Last(), ""), ""))
	}
	apitest.Parse(t, paged.String()).Is("data.stdout", want.String())
	r.Transcript(turn.Session).Is("items.2.call.result.data.stdout", want.String())
}

func TestOutsideTextMarkSurvivesARestart(t *testing.T) {
	r := running(t)
	r.model.On("read", use("sms_list", "{}"), held("You have"))
	r.model.On("send", text("hi"), say("Over."))
	turn := r.approved("read")
	turn.Until("text")
	r.kill()
	r.start().Transcript(turn.Session).Is("session.outside", "text messages")
	r.Send(turn.Session, "send").Until("approval").Is("reasons.0.code", "outside")
	r.Send("", "send").Until("approval").Is("reasons.#", 0)
}

func TestResultsOfOneStepShareABudgetAndLargeOnesEndAPage(t *testing.T) {
	r := running(t)
	r.write("workspace/big.txt", strings.Repeat("0123456789", 20_000))
	r.model.On("go", use(slices.Repeat([]string{"file_read", `{"path":"big.txt"}`}, 12)...), say("Read."))
	turn := r.Send("", "go").Ends("end_turn")
	size := 0
	for _, message := range r.model.Latest().Messages {
		size += len(message.Content)
	}
	if size > 28<<10 {
		t.Errorf("the model was sent %d bytes", size)
	}
	for _, path := range []string{"/api/sessions/" + turn.Session + "/messages", "/api/audit"} {
		if page := r.Get(path); len(page.List("items")) > 7 || page.Text("next") == "" {
			t.Errorf("%s has %d items on one page", path, len(page.List("items")))
		}
	}
}
