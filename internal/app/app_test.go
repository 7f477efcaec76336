// These tests run the daemon in the test's process, where the race detector and the check for leaks can see it.
package app_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"sync"
	"syscall"
	"testing"

	"go.uber.org/goleak"

	"joey/internal/access"
	"joey/internal/app"
	"joey/internal/document/pdftext"
	"joey/internal/llm/chattest"
	"joey/internal/secret"
	"joey/internal/server/apitest"
	"joey/internal/termux/sim"
)

type object = apitest.Object

var must, equal = apitest.Must, apitest.Equal

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == sim.Subcommand {
		// os.Exit would wait a second for the race detector.
		syscall.Exit(sim.Main(os.Args[2:], os.Stdin, os.Stdout))
	}
	if len(os.Args) > 1 && os.Args[1] == pdftext.Subcommand {
		syscall.Exit(pdftext.Main(os.Args[2:]))
	}
	goleak.VerifyTestMain(m)
}

type daemon struct {
	apitest.Client
	*app.App
	model *chattest.Server
	stop  func()
}

// start runs a daemon on loopback. Outside mock mode it has the strict model and no phone.
func start(t *testing.T, mock bool) *daemon {
	return startWith(t, app.Options{Home: app.Home(t.TempDir()), Mock: mock, Path: "/usr/bin:/bin"})
}

// withPhone runs a daemon that has the strict model and a simulated phone.
func withPhone(t *testing.T) (*daemon, sim.Phone) { return onPhone(t, app.Options{}) }

func onPhone(t *testing.T, options app.Options) (*daemon, sim.Phone) {
	t.Parallel()
	self, err := os.Executable()
	must(t, err)
	phone, err := sim.Install(t.TempDir(), self)
	must(t, err)
	options.Home, options.Path = app.Home(t.TempDir()), phone.Dir+":/usr/bin:/bin"
	return startWith(t, options), phone
}

func startWith(t *testing.T, options app.Options) *daemon {
	d := &daemon{model: chattest.Start(t)}
	ctx, cancel := context.WithCancel(context.Background())
	t.Cleanup(cancel)
	var err error
	options.Version, options.Redactor = "test", &secret.Redactor{}
	d.App, err = app.Start(ctx, options)
	must(t, err)
	ended := make(chan error)
	go func() { ended <- d.Run(ctx) }()
	d.stop = sync.OnceFunc(func() {
		cancel()
		must(t, <-ended)
	})
	t.Cleanup(d.stop)

	issued, err := d.Server.Tokens.Mint(ctx, "Tests", access.Owner, false)
	must(t, err)
	d.Client = apitest.Client{T: t, URL: fmt.Sprint("http://127.0.0.1:", d.Port), Token: issued.Token}
	if !options.Mock {
		d.Do("PATCH /api/settings", object{"llm": d.endpoint(chattest.Key)})
	}
	return d
}

func parallel(t *testing.T) *daemon {
	t.Parallel()
	return start(t, false)
}

func (d *daemon) endpoint(key string) object {
	return object{"provider": "custom", "base_url": d.model.URL, "model": chattest.Model, "api_key": key}
}

func TestConcurrentTurnsStayWholeAndInOrder(t *testing.T) {
	d := parallel(t)
	d.model.On("go", chattest.Use("file_list", "{}", "tool_search", `{"query":"file"}`), chattest.Reply{
		From: func(request chattest.Request) chattest.Reply { return chattest.Say(fmt.Sprint(len(request.Messages))) },
	})
	// There are more conversations than are kept in memory, and two senders to each.
	const conversations, messages = 6, 3
	var senders sync.WaitGroup
	var sessions []string
	for range conversations {
		session := d.Send("", "hello").Session
		sessions = append(sessions, session)
		for range 2 {
			senders.Go(func() {
				for range messages {
					turn := d.Send(session, "go")
					d.Transcript(session)
					d.Get("/api/sessions")
					turn.Ends("end_turn").All("tool_result").Is("#", 2)
				}
			})
		}
	}
	senders.Wait()
	for _, session := range sessions {
		// Each answer is the number of messages that the model saw, the system's included.
		equal(t, d.Transcript(session).Column("items", "text"),
			"hello", chattest.Unscripted, "go", "7", "go", "12", "go", "17", "go", "22", "go", "27", "go", "32")
	}
	d.Get("/api/stats").Is("turns", conversations*(1+2*messages))
}

func TestDroppedStreamsLeaveNoGoroutine(t *testing.T) {
	d, hold := start(t, false), make(chan struct{})
	d.model.On("go", chattest.Reply{Text: strings.Repeat("word ", 1000), Hold: hold})
	warm := d.Send("", "hello").Ends("end_turn")
	before := goleak.IgnoreCurrent()
	for range 5 {
		events, turn := d.Events(warm.LastID), d.Send(warm.Session, "go")
		events.Next()
		events.Drop()
		turn.Drop()
		d.Events("").Drop()
	}
	close(hold)
	d.Settled(warm.Session).Is("items.#", 12)
	d.Server.Router.Close()
	apitest.Eventually(t, "no goroutine is left", func() bool { return goleak.Find(before) == nil })
}

// TestMain checks that nothing outlives this.
func TestShutdownWithEverythingOpen(t *testing.T) {
	d := parallel(t)
	d.model.On("go", chattest.Use("shell_exec", `{"command":"true"}`))
	events, turn := d.Events(""), d.Send("", "go")
	events.Until("approval")
	queued := d.Send(turn.Session, "later")
	var caller sync.WaitGroup
	caller.Go(func() { d.Do("POST /api/tools/shell_exec", object{"command": "true"}).Is("status", "denied") })
	events.Until("approval")

	d.Server.Sessions.Interrupt()
	turn.Ends("interrupted")
	queued.Ends("interrupted").All("notice").Has("0.message", "runs once Joey is back")
	for _, session := range []string{turn.Session, ""} {
		d.Try("POST /api/chat", object{"message": "too late", "session_id": session}).Refused(409, "shutting_down")
	}
	d.stop()
	caller.Wait()
}

func TestMockModeDoesWhatItsExamplesSay(t *testing.T) {
	t.Parallel()
	d := start(t, true)
	d.Get("/api/settings").Is("mock", true)
	for _, row := range []struct{ english, chinese, tool, waits, status string }{
		{"Check my battery", "查看电量", "android_battery", "", "ok"},
		{"Read my texts", "查看短信", "sms_list", "approval", "ok"},
		{"Text 202-555-0100 I'm on my way", "给 202-555-0100 发短信：我在路上", "sms_send", "approval", "ok"},
		{"Save a note: buy bread", "记下：买面包", "file_write", "approval", "ok"},
		{"Read missing.txt", "读取 missing.txt", "file_read", "", "failed"},
		{"Run uname -a", "运行 uname -a", "shell_exec", "approval", "ok"},
		{"Ask me something", "问我一个问题", "request_user_input", "question", "ok"},
	} {
		for _, prompt := range []string{row.english, row.chinese} {
			turn := d.Send("", prompt)
			switch row.waits {
			case "approval":
				d.Answer(turn.Until("approval"), "allow_once")
			case "question":
				d.Do("POST /api/questions/"+turn.Until("question").Text("id"), object{"answer": "Sunday"})
			}
			turn.Ends("end_turn").All("tool_result").Is("0.name", row.tool).Is("0.result.status", row.status)
		}
	}
	d.Send("", "hello").Ends("end_turn").Said("text").Has("", "mock mode", "Check my battery")

	turn := d.Send("", "Text 202-555-0100 that is fine")
	d.Answer(turn.Until("approval").Is("input.to", "2025550100"), "deny")
	turn.Ends("end_turn").Said("text").Has("", "did not")
}
