// Package smoke_test tries the built binary as its owner would, with a strict model server and a simulated phone.
package smoke_test

import (
	"cmp"
	"database/sql"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/prometheus/procfs"
	_ "modernc.org/sqlite"

	"joey/internal/llm/chattest"
	"joey/internal/proc"
	"joey/internal/server/apitest"
	"joey/internal/termux/sim"
)

type (
	object = apitest.Object
	reply  = chattest.Reply
)

var (
	say, use                = chattest.Say, chattest.Use
	must, eventually, equal = apitest.Must, apitest.Eventually, apitest.Equal
)

// joey is the binary for this machine.
var joey string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "joey-smoke")
	if err == nil {
		joey = filepath.Join(dir, "joey")
		err = build(joey, "../cmd/joey")
	}
	if err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	m.Run()
}

func build(output, source string, target ...string) error {
	command := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", output, source)
	command.Env = slices.Concat(os.Environ(), []string{"CGO_ENABLED=0"}, target)
	if text, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("building %s: %w\n%s", source, err, text)
	}
	return nil
}

// rig is one data folder, with its model, its phone and at most one daemon.
type rig struct {
	apitest.Client
	t     *testing.T
	model *chattest.Server
	phone sim.Phone
	// dir is the user's home, and holds the data folder.
	dir, home string
	// program and env are how the command is run. Nothing of the test's own environment is passed on.
	program, env []string
	daemon       *exec.Cmd
}

// newRig prepares a data folder, and makes the test a parallel one.
func newRig(t *testing.T) *rig {
	t.Parallel()
	r := &rig{Client: apitest.Client{T: t}, t: t, model: chattest.Start(t), dir: t.TempDir(), program: []string{joey}}
	var err error
	r.phone, err = sim.Install(filepath.Join(r.dir, "phone"), joey)
	must(t, err)
	r.home, r.env = filepath.Join(r.dir, ".joey"), []string{"HOME=" + r.dir, "PATH=" + r.phone.Dir + ":/usr/bin:/bin"}
	r.configure(nil)
	t.Cleanup(func() {
		if r.daemon != nil {
			r.kill()
		}
		// A phone command that the kill orphaned would go on writing to the folder.
		_, err := proc.NewRunner(filepath.Join(r.home, "children"), "")
		must(t, err)
		if t.Failed() {
			t.Logf("the daemon printed:\n%.4000s", r.read("../console"))
		}
	})
	return r
}

// running is a rig whose daemon is up.
func running(t *testing.T) *rig { return newRig(t).start() }

func endpoint(url, key string) object {
	return object{"provider": "custom", "base_url": url, "model": chattest.Model, "api_key": key}
}

// configure writes config.json: the rig's model, and these sections.
func (r *rig) configure(sections object) {
	config := object{"llm": endpoint(r.model.URL, chattest.Key)}
	maps.Copy(config, sections)
	r.write("config.json", apitest.JSON(config))
}

// write and read take a path from the data folder. A written file may be run.
func (r *rig) write(name, content string) {
	path := filepath.Join(r.home, name)
	must(r.t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(r.t, os.WriteFile(path, []byte(content), 0o700))
}

func (r *rig) read(name string) string {
	content, _ := os.ReadFile(filepath.Join(r.home, name))
	return string(content)
}

func (r *rig) command(args ...string) *exec.Cmd {
	command := exec.CommandContext(r.t.Context(), r.program[0], slices.Concat(r.program[1:], args)...)
	command.Env, command.Dir, command.SysProcAttr = r.env, r.dir, &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGKILL}
	return command
}

// fails runs a command that must exit with 1, and returns what it printed.
func (r *rig) fails(args ...string) apitest.Doc {
	r.t.Helper()
	command := r.command(args...)
	output, _ := command.CombinedOutput()
	if command.ProcessState.ExitCode() != 1 {
		r.t.Errorf("joey %v ended with %v, want exit code 1: %s", args, command.ProcessState, output)
	}
	return apitest.Parse(r.t, string(output))
}

var listening = regexp.MustCompile(`listening on port (\d+)(?s:.*)makes another`)

// start runs a daemon, and waits until it can take a message.
func (r *rig) start() *rig {
	r.t.Helper()
	console, err := os.Create(filepath.Join(r.dir, "console"))
	must(r.t, err)
	r.daemon = r.command("serve", "--port", "0")
	r.daemon.Stdout, r.daemon.Stderr = console, console
	must(r.t, cmp.Or(r.daemon.Start(), console.Close()))
	eventually(r.t, "the daemon listens", func() bool {
		return listening.MatchString(r.read("../console")) || !alive(r.daemon.Process.Pid)
	})
	port := listening.FindStringSubmatch(r.read("../console"))
	if port == nil {
		r.t.Fatal("the daemon did not start")
	}
	r.URL = "http://127.0.0.1:" + port[1]
	r.Get("/api/health")
	if r.Token == "" {
		token, err := r.command("token").Output()
		must(r.t, err)
		r.Token = strings.TrimSpace(string(token))
	}
	return r
}

func (r *rig) kill() {
	_ = r.daemon.Process.Kill()
	_ = r.daemon.Wait()
	r.daemon = nil
}

// stop asks the daemon to shut down, which it must do cleanly.
func (r *rig) stop() {
	r.t.Helper()
	must(r.t, r.daemon.Process.Signal(syscall.SIGTERM))
	eventually(r.t, "the daemon has shut down", func() bool { return !alive(r.daemon.Process.Pid) })
	must(r.t, r.daemon.Wait())
	r.daemon = nil
}

// intact checks the database, as SQLite sees it.
func (r *rig) intact() {
	r.t.Helper()
	database, err := sql.Open("sqlite", "file:"+filepath.Join(r.home, "joey.db")+"?mode=ro&_pragma=busy_timeout(30000)")
	must(r.t, err)
	var verdict string
	must(r.t, cmp.Or(database.QueryRow("PRAGMA integrity_check").Scan(&verdict), database.Close()))
	equal(r.t, []string{verdict}, "ok")
}

// sent lists the texts that the phone has sent.
func (r *rig) sent() (texts []string) {
	acts, err := r.phone.Acts()
	must(r.t, err)
	for _, act := range acts {
		if act.Command == "termux-sms-send" {
			texts = append(texts, act.Target+" "+act.Text)
		}
	}
	return texts
}

const number = "+12025550100"

// text is a reply that sends an SMS.
func text(words string) reply {
	return use("sms_send", apitest.JSON(object{"to": number, "text": words}))
}

func shell(command string) reply { return use("shell_exec", apitest.JSON(object{"command": command})) }

// held is a reply whose stream stays open until the test closes its Hold.
func held(words string) reply { return reply{Text: words, Hold: make(chan struct{})} }

// allowTexts is a lasting grant to text the number.
func (r *rig) allowTexts() {
	r.Do("POST /api/grants", object{"tool": "sms_send", "effect": "allow", "subject": number})
}

// approved starts a conversation and allows its first card.
func (r *rig) approved(message string) *apitest.Stream {
	r.t.Helper()
	turn := r.Send("", message)
	r.Answer(turn.Until("approval"), "allow_once")
	return turn
}

// spawning starts a turn whose command has children, one in a session of its own, and returns their IDs.
func (r *rig) spawning() (turn *apitest.Stream, pids []int) {
	r.t.Helper()
	r.model.On("spawn", shell(`sleep 120 & a=$!; setsid sleep 120 & b=$!; env -i sleep 120 & echo $$ $a $b $! >pids; wait`), say("Over."))
	turn = r.approved("spawn")
	eventually(r.t, "the command runs", func() bool { return strings.HasSuffix(r.read("workspace/pids"), "\n") })
	for word := range strings.FieldsSeq(r.read("workspace/pids")) {
		pid, err := strconv.Atoi(word)
		if err != nil || !alive(pid) {
			r.t.Fatalf("the child %s does not run", word)
		}
		pids = append(pids, pid)
	}
	return turn, pids
}

func (r *rig) ended(pids []int) {
	r.t.Helper()
	eventually(r.t, "no child is left", func() bool { return !slices.ContainsFunc(pids, alive) })
}

func alive(pid int) bool {
	process, err := procfs.NewProc(pid)
	if err != nil {
		return false
	}
	status, err := process.Stat()
	return err == nil && status.State != "Z"
}

// prompts lists what the owner has said in a transcript.
func prompts(transcript apitest.Doc) (texts []string) {
	for _, message := range transcript.List("items") {
		if message.Text("role") == "user" {
			texts = append(texts, message.Text("text"))
		}
	}
	return texts
}

// approvedShell runs a command in a turn of its own, and returns the call's result.
func (r *rig) approvedShell(command string) apitest.Doc {
	r.t.Helper()
	r.model.On("run it", shell(command), say("Done."))
	return r.approved("run it").Ends("end_turn").All("tool_result").At("0.result")
}
