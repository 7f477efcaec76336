package phone_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"joey/internal/approval/gatetest"
	"joey/internal/fault/faulttest"
	"joey/internal/notify"
	"joey/internal/proc"
	"joey/internal/termux"
	"joey/internal/termux/sim"
	"joey/internal/termux/sim/simtest"
	"joey/internal/tool"
	"joey/internal/tools/phone"
	"joey/internal/workspace"
)

func TestMain(m *testing.M) { simtest.Main(m) }

// now is a Monday morning, five hours behind UTC.
var now = time.Date(2027, 3, 1, 9, 0, 0, 0, time.FixedZone("Etc/GMT+5", -5*3600))

// rig is the phone's tools behind the real gate, on a simulated phone.
type rig struct {
	*gatetest.Rig
	t         *testing.T
	device    sim.Phone
	workspace string
	// seen counts the acts that the test has had.
	seen int
}

// setUp gives a command all the time that a loaded machine could need.
func setUp(t *testing.T, edits ...func(*sim.State)) *rig {
	return setUpWithin(t, time.Minute, edits...)
}

func setUpWithin(t *testing.T, timeout time.Duration, edits ...func(*sim.State)) *rig {
	r := &rig{Rig: gatetest.New(t), t: t, device: simtest.New(t)}
	r.change(append([]func(*sim.State){fixCalendar}, edits...)...)
	runner, err := proc.NewRunner(t.TempDir(), r.device.Dir)
	faulttest.OK(t, err)
	space, err := workspace.New(filepath.Join(t.TempDir(), "the owner's files"), r.Store)
	faulttest.OK(t, err)
	r.workspace = space.Dir
	r.write("a song.mp3", "ID3")
	r.write("a view.jpg", "\xff\xd8\xff\xe0")

	device := termux.New(runner, timeout)
	centre := notify.New(notify.Options{
		Store: r.Store, Events: r.Events, Phone: device, Gate: r.Gate, Tools: r.Tools, Journal: r.Audit,
		Command: func(token string) string { return "tap " + token },
	})
	r.Add(phone.Tools(phone.Options{Phone: device, Workspace: space, Gate: r.Gate, Notify: centre, Now: func() time.Time { return now }})...)
	return r
}

func (r *rig) write(name, content string) {
	faulttest.OK(r.t, os.WriteFile(filepath.Join(r.workspace, name), []byte(content), 0o600))
}

func (r *rig) change(edits ...func(*sim.State)) {
	faulttest.OK(r.t, r.device.Change(func(s *sim.State) {
		for _, edit := range edits {
			if edit != nil {
				edit(s)
			}
		}
	}))
}

func (r *rig) state() sim.State {
	state, err := r.device.State()
	faulttest.OK(r.t, err)
	return state
}

func misbehaving(command string, fault sim.Fault) func(*sim.State) {
	return func(s *sim.State) { s.Faults[command] = fault }
}

func withShell(shell sim.Shell) func(*sim.State) { return func(s *sim.State) { s.Shell = shell } }

// acts returns what the phone has done since it was last asked.
func (r *rig) acts() []sim.Act {
	all, err := r.device.Acts()
	faulttest.OK(r.t, err)
	fresh := all[r.seen:]
	r.seen = len(all)
	return fresh
}

// did is acts as lines of "command|target|text|detail", with ~ for the workspace.
func (r *rig) did() string {
	var lines []string
	for _, act := range r.acts() {
		lines = append(lines, strings.TrimRight(strings.Join([]string{act.Command, act.Target, act.Text, act.Detail}, "|"), "|"))
	}
	return strings.ReplaceAll(strings.Join(lines, "\n"), r.workspace, "~")
}

func (r *rig) wantDid(want string) {
	r.t.Helper()
	if did := r.did(); !like(did, want) {
		r.t.Errorf("the phone did %q, want %q", did, want)
	}
}

// like compares texts, where … in the pattern stands for anything.
func like(text, pattern string) bool {
	return regexp.MustCompile(`(?s)^` + strings.ReplaceAll(regexp.QuoteMeta(pattern), "…", ".*") + `$`).MatchString(text)
}

// outcome is a result's data if it is ok, and else its status, code and words.
func outcome(result *tool.Result) string {
	if result.Status == tool.OK {
		return string(result.Data)
	}
	return string(result.Status) + " " + result.Code + ": " + result.Error
}

// want calls a tool, allowing it if it asks, and checks its outcome.
func (r *rig) want(pattern, name string, args ...any) {
	r.t.Helper()
	if got := outcome(r.Do(name, args...)); !like(got, pattern) {
		r.t.Errorf("%s %q\n got %s\nwant %s", name, args, got, pattern)
	}
}

// until waits for something that is sure to come.
func until(t *testing.T, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("it never happened")
		}
	}
}

func TestEveryToolHasARow(t *testing.T) {
	t.Parallel()
	for _, declared := range setUp(t).Tools.All() {
		if !slices.ContainsFunc(rows(), func(r row) bool { return r.tool == declared.Name }) {
			t.Errorf("%s has no row", declared.Name)
		}
	}
}
