package smoke_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"joey/internal/llm/chattest"
	"joey/internal/server/apitest"
	"joey/internal/termux/sim"
)

// endings are the two ways in which a daemon goes. The owner must find the same after either.
var endings = map[string]func(*rig){"SIGKILL": (*rig).kill, "SIGTERM": (*rig).stop}

// smsRunning starts a turn whose text has gone out, while the command has not yet said so.
func (r *rig) smsRunning() *apitest.Stream {
	must(r.t, r.phone.Misbehave("termux-sms-send", sim.Hang))
	r.allowTexts()
	turn := r.Send("", "go")
	eventually(r.t, "the text is out", func() bool { return len(r.sent()) == 1 })
	must(r.t, r.phone.Misbehave("termux-sms-send", ""))
	return turn
}

func TestEndingAtEachPointOfATurn(t *testing.T) {
	points := map[string]struct {
		script []reply
		reach  func(*rig) *apitest.Stream
		// statuses are those of the turn's calls afterwards, and texts is how many were sent.
		statuses []string
		texts    int
	}{
		"after the ack": {script: []reply{held("")}, reach: func(r *rig) *apitest.Stream { return r.Send("", "go") }},
		"mid-stream": {script: []reply{held("Half an ans")}, reach: func(r *rig) *apitest.Stream {
			turn := r.Send("", "go")
			turn.Until("text")
			return turn
		}},
		"card waiting": {
			script: []reply{{Calls: slices.Concat(text("once").Calls, shell("true").Calls)}}, statuses: []string{"denied", "denied"},
			reach: func(r *rig) *apitest.Stream {
				turn := r.Send("", "go")
				turn.Until("approval")
				return turn
			},
		},
		"SMS command running": {script: []reply{text("once")}, statuses: []string{"unknown"}, texts: 1, reach: (*rig).smsRunning},
		"after the result": {script: []reply{text("once"), held("")}, statuses: []string{"ok"}, texts: 1, reach: func(r *rig) *apitest.Stream {
			turn := r.approved("go")
			turn.Until("tool_result")
			return turn
		}},
	}
	for signal, end := range endings {
		for name, point := range points {
			t.Run(signal+" "+name, func(t *testing.T) {
				r := running(t)
				r.model.On("go", point.script...)
				turn := point.reach(r)
				end(r)
				if signal == "SIGTERM" {
					turn.Ends("interrupted")
				}
				r.start()

				transcript := r.Transcript(turn.Session).Is("session.busy", false).Is("items.-1.notice.code", "interrupted")
				equal(t, prompts(transcript), "go")
				equal(t, transcript.Column("items", "call.result.status"), point.statuses...)
				r.Get("/api/approvals").Is("items.#", 0)
				r.Send(turn.Session, "hello").Ends("end_turn")
				if sent := r.sent(); len(sent) != point.texts {
					t.Errorf("sent %q, want %d", sent, point.texts)
				}
				r.intact()
			})
		}
	}
}

func TestNoChildOutlivesTheDaemon(t *testing.T) {
	for signal, end := range endings {
		t.Run(signal, func(t *testing.T) {
			r := running(t)
			turn, pids := r.spawning()
			end(r)
			if signal == "SIGKILL" {
				r.start().Transcript(turn.Session).Is("items.2.call.result.status", "unknown").Is("items.3.notice.code", "interrupted")
				r.Send(turn.Session, "hello").Ends("end_turn")
			}
			r.ended(pids)
		})
	}
}

func TestQueuedMessagesRunAfterARestart(t *testing.T) {
	for signal, end := range endings {
		t.Run(signal, func(t *testing.T) {
			r := running(t)
			r.model.On("first", held("Working"))
			session := r.Send("", "first").Session
			r.Send(session, "second")
			r.Send(session, "third")
			end(r)
			transcript := r.start().Settled(session).Is("items.1.notice.code", "interrupted")
			equal(t, transcript.Column("items", "text")[len(transcript.Column("items", "text"))-4:], "second", chattest.Unscripted, "third", chattest.Unscripted)
			equal(t, prompts(transcript), "first", "second", "third")
		})
	}
}

func TestNoGrantSendsAnInterruptedTextAgain(t *testing.T) {
	for signal, end := range endings {
		for _, where := range []string{"the same conversation", "a new one"} {
			t.Run(signal+" "+where, func(t *testing.T) {
				r := running(t)
				r.model.On("go", text("once"), use("sms_send", `{"text":"once","to":"+1 (202) 555-0100"}`), say("I did not."))
				session := r.smsRunning().Session
				end(r)
				if where == "a new one" {
					session = ""
				}
				turn := r.start().Send(session, "go")
				turn.Until("tool_start")
				card := turn.Next().Is("type", "approval").Is("reasons.0.code", "maybe_done")
				r.Answer(card, "deny")
				turn.Ends("end_turn")
				equal(t, r.sent(), number+" once")
			})
		}
	}
}

func TestRandomKills(t *testing.T) {
	r, random := running(t), rand.New(rand.NewPCG(1, 2))
	must(t, r.phone.Misbehave("termux-sms-send", sim.Slow))
	r.allowTexts()
	var session string
	var acknowledged []string
	for round := range 25 {
		for i := range 1 + random.IntN(3) {
			message := fmt.Sprint("message ", round, ".", i)
			r.model.On(message, use("file_list", "{}", "android_battery", "{}"), text(message), say("Sent."))
			session, acknowledged = r.Send(session, message).Session, append(acknowledged, message)
		}
		time.Sleep(time.Duration(random.IntN(120_000)) * time.Microsecond)
		r.kill()
		r.start()
	}

	transcript, sent := r.Settled(session), r.sent()
	equal(t, prompts(transcript), acknowledged...)
	equal(t, slices.Compact(slices.Clone(sent)), sent...)
	accounted := 0
	for _, message := range transcript.List("items") {
		status, wasSent := message.Text("call.result.status"), slices.Contains(sent, number+" "+message.Text("call.input.text"))
		if message.Text("call.name") == "sms_send" && status != "unknown" && (status == "ok") != wasSent {
			t.Errorf("the phone sent it: %v, but the record is %s", wasSent, message)
		}
		if wasSent {
			accounted++
		}
	}
	if accounted != len(sent) {
		t.Errorf("the transcript shows %d of the %d texts that were sent", accounted, len(sent))
	}
	r.Get("/api/stats").Is("turns", len(acknowledged))
	r.Send(session, "hello").Ends("end_turn")
	r.intact()
}

func TestStartWaitsForALockThatADyingChildStillHolds(t *testing.T) {
	r := running(t)
	r.kill()
	lock := flock.New(filepath.Join(r.home, "joey.lock"))
	must(t, lock.Lock())
	time.AfterFunc(300*time.Millisecond, func() { _ = lock.Close() })
	r.start().Send("", "hello").Ends("end_turn")
}

func TestShutdownEndsWhatWaits(t *testing.T) {
	r := running(t)
	events := r.Events("")
	r.stop()
	events.Closes()
	if log := r.read("joey.log"); !strings.Contains(log, "stopped") || strings.Contains(log, "ERROR") {
		t.Errorf("the log is:\n%s", log)
	}
}

func TestHangupShutsDownUnlessUnderNohup(t *testing.T) {
	r := newRig(t)
	r.program = []string{"nohup", joey}
	r.start()
	// A signal that is ignored is dropped when it is sent, so the turn cannot overtake it.
	must(t, r.daemon.Process.Signal(syscall.SIGHUP))
	r.approvedShell("sleep 0.2").Is("status", "ok")
	r.stop()

	r.program = []string{"env", "--default-signal=HUP", joey}
	must(t, r.start().daemon.Process.Signal(syscall.SIGHUP))
	must(t, r.daemon.Wait())
}

func TestNoGrantRepeatsAnInterruptedCommand(t *testing.T) {
	for signal, end := range endings {
		t.Run(signal, func(t *testing.T) {
			const command = "echo ran >>log.txt; sleep 600"
			r := running(t)
			r.Do("POST /api/grants", object{"tool": "shell_exec", "effect": "allow", "subject": command})
			r.model.On("go", shell(command), use("shell_exec", apitest.JSON(object{"command": command + "\n", "timeout": 99})))
			session := r.Send("", "go").Session
			eventually(t, "the command has begun", func() bool {
				_, err := os.Stat(filepath.Join(r.home, "workspace/log.txt"))
				return err == nil
			})
			end(r)
			r.start().Send(session, "go").Until("approval").Is("reasons.0.code", "maybe_done")
		})
	}
}

func TestAnswerToAQuestionOutlastsAKill(t *testing.T) {
	r := running(t)
	r.model.On("go", use("request_user_input", `{"question":"Which?"}`), held(""))
	turn := r.Send("", "go")
	r.Do("POST /api/questions/"+turn.Until("question").Text("id"), object{"answer": "this one"})
	turn.Until("tool_result")
	r.kill()
	r.start().Transcript(turn.Session).Is("items.2.call.result.data.answer", "this one")
}

func TestMessageSentAgainWithItsKeyStartsNoSecondTurn(t *testing.T) {
	const key = "0123456789abcdef"
	r := running(t)
	r.Do("POST /api/chat", object{"message": "hello", "key": key})
	r.kill()
	r.start().Try("POST /api/chat", object{"message": "hello", "key": key}).Refused(409, "already_sent")
	equal(t, prompts(r.Transcript(key)), "hello")
}
