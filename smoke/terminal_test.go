package smoke_test

import (
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/creack/pty"

	"joey/internal/server/apitest"
)

const ctrlC = "\x03"

// terminal is a command that runs in a terminal of its own.
type terminal struct {
	*rig
	command  *exec.Cmd
	keyboard io.Writer
	// read is how much of the screen the test has seen.
	read int
}

// inTerminal starts `joey ask`, with standard input from the pipe if there is one.
func (r *rig) inTerminal(pipe io.Reader, args ...string) *terminal {
	command := r.command(append([]string{"ask"}, args...)...)
	command.Stdin = pipe
	device, err := pty.StartWithAttrs(command, nil, &syscall.SysProcAttr{Setsid: true, Setctty: true, Ctty: 1})
	must(r.t, err)
	screen, err := os.Create(r.dir + "/screen")
	must(r.t, err)
	go func() { _, _ = io.Copy(screen, device) }()
	r.t.Cleanup(func() {
		if _, _ = device.Close(), screen.Close(); r.t.Failed() {
			r.t.Logf("the screen shows:\n%s", r.read("../screen"))
		}
	})
	return &terminal{rig: r, command: command, keyboard: device}
}

// shows waits for each of the texts in turn.
func (t *terminal) shows(texts ...string) *terminal {
	t.t.Helper()
	for _, text := range texts {
		eventually(t.t, "the screen shows "+text, func() bool { return strings.Contains(t.rig.read("../screen")[t.read:], text) })
		t.read += strings.Index(t.rig.read("../screen")[t.read:], text) + len(text)
	}
	return t
}

func (t *terminal) types(keys string) *terminal {
	_, err := io.WriteString(t.keyboard, keys)
	must(t.t, err)
	return t
}

func (t *terminal) exits(code int) {
	t.t.Helper()
	eventually(t.t, "the command has ended", func() bool { return !alive(t.command.Process.Pid) })
	if _ = t.command.Wait(); t.command.ProcessState.ExitCode() != code {
		t.t.Errorf("it ended with %v, want exit code %d", t.command.ProcessState, code)
	}
}

func (r *rig) card() apitest.Doc {
	eventually(r.t, "a card waits", func() bool { return r.Get("/api/approvals").Text("items.#") == "1" })
	return r.Get("/api/approvals").At("items.0")
}

func TestCardsAndQuestionsAreAnsweredInTheTerminal(t *testing.T) {
	r := running(t)
	r.model.On("go", use("request_user_input", `{"question":"Which day?","options":["Saturday","Sunday"]}`),
		text("one\u202e\nline"), text("two"), text("three"), text("four"), say("All over."))
	term := r.inTerminal(nil, "go").shows("Which day?", "2. Sunday", "> ").types("2\n")
	term.shows("Send a text message", number, "one⟦U+202E⟧", "│   line", "Text "+number+" [danger]", "[y] allow once", "> ")
	term.types("\nmaybe\n").shows("That is no answer").types("Y\n")
	term.shows("two", "> ").types("n\n").shows("denied")
	term.shows("three", "> ")
	r.Answer(r.card(), "deny")
	term.shows("four", "> ").types("a\n").shows("All over.").exits(0)

	apitest.Parse(t, r.model.Requests()[1].Last()).Is("data.answer", "Sunday")
	equal(t, r.sent(), number+" one\u202e\nline", number+" four")
	r.Get("/api/grants").Is("items.#", 1).Is("items.0.subject", number)
	r.Get("/api/audit").Is("items.0.source", "cli")
}

func TestNeitherAPipeNorTypingAheadAnswersACard(t *testing.T) {
	r, step := running(t), reply{Text: "Wait", Calls: text("no").Calls, Hold: make(chan struct{})}
	r.model.On("go", step, say("Over."))
	term := r.inTerminal(strings.NewReader("y\ny\n"), "go").shows("Wait").types("y\n").shows("y\r\n")
	close(step.Hold)
	term.shows("> ").types("n\n").exits(0)
	equal(t, r.sent())
}

func TestWithoutATerminalTheCardWaitsForThePage(t *testing.T) {
	r := running(t)
	r.model.On("go", text("hi"), say("Over."))
	command := r.command("ask", "go")
	complaints, err := os.Create(r.dir + "/stderr")
	must(t, err)
	defer func() { _ = complaints.Close() }()
	command.Stderr = complaints
	must(t, command.Start())
	eventually(t, "it points to the page", func() bool { return strings.Contains(r.read("../stderr"), "Answer in the page") })
	r.Answer(r.card(), "allow_once")
	must(t, command.Wait())
	equal(t, r.sent(), number+" hi")
}

func TestCtrlCStopsTheTurn(t *testing.T) {
	r := running(t)
	r.model.On("go", text("no"))
	r.inTerminal(nil, "go").shows("> ").types(ctrlC).shows("This turn was stopped").exits(1)
	r.Get("/api/approvals").Is("items.#", 0)
	r.Get("/api/audit").Is("items.0.decision", "withdrawn")
}

func TestCtrlCWhileQueuedStopsOnlyItsOwnTurn(t *testing.T) {
	r, slow := running(t), held("Working")
	r.model.On("first", slow)
	r.model.On("go", text("no"))
	r.allowTexts()
	first := r.Send("", "first")
	first.Until("text")
	r.inTerminal(nil, "-c", "go").shows("earlier turn").types(ctrlC).shows("taken back").exits(1)
	close(slow.Hold)
	first.Ends("end_turn")
	r.kill()
	equal(t, prompts(r.start().Settled(first.Session)), "first")
	equal(t, r.sent())
}

func TestCtrlCEndsTheWaitForAPipe(t *testing.T) {
	r := running(t)
	pipe, writer, err := os.Pipe()
	must(t, err)
	defer func() { _, _ = pipe.Close(), writer.Close() }()
	term := r.inTerminal(pipe, "go")
	// This is more than a pipe holds, so the command is reading by the time it returns.
	_, err = writer.Write(make([]byte, 256<<10))
	must(t, err)
	term.types(ctrlC).exits(1)
	r.Get("/api/sessions").Is("items.#", 0)
}

func TestAskSaysWhenTheDaemonGoesAway(t *testing.T) {
	r := running(t)
	r.model.On("go", text("no"))
	term := r.inTerminal(nil, "go").shows("> ")
	r.kill()
	term.shows("went away", "joey serve").exits(1)
}
