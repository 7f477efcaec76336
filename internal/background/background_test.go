package background_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"joey/internal/background"
	"joey/internal/fault/faulttest"
	"joey/internal/proc"
	"joey/internal/store/storetest"
	"joey/internal/workspace"
)

type rig struct {
	*background.Commands
	t      *testing.T
	runner *proc.Runner
	space  *workspace.Workspace
}

func setUp(t *testing.T) rig {
	t.Parallel()
	space, err := workspace.New(t.TempDir(), storetest.New(t))
	faulttest.OK(t, err)
	runner, err := proc.NewRunner(t.TempDir(), os.Getenv("PATH"))
	faulttest.OK(t, err)
	commands := background.New(runner, space, context.WithDeadline)
	t.Cleanup(func() { _ = commands.Close() })
	return rig{commands, t, runner, space}
}

func (r rig) start(spec background.Spec) string {
	ctx, cancel := context.WithCancel(r.t.Context())
	defer cancel()
	id, err := r.Start(ctx, spec)
	faulttest.OK(r.t, err)
	return id
}

// printed waits for a command's first line.
func (r rig) printed(id string) string {
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		if got, _ := r.Output(id, 100); strings.HasSuffix(got.Output, "\n") {
			return strings.TrimSpace(got.Output)
		}
	}
	r.t.Fatal("it printed nothing")
	return ""
}

func (r rig) ended(id string) background.ProcessOutput {
	_, err := r.Wait(r.t.Context(), id)
	faulttest.OK(r.t, err)
	got, err := r.Output(id, 1<<30)
	faulttest.OK(r.t, err)
	return got
}

func alive(pid string) bool {
	stat, err := os.ReadFile("/proc/" + pid + "/stat")
	return err == nil && !strings.Contains(string(stat), ") Z")
}

func TestCommandRunsWhereAndAsItIsTold(t *testing.T) {
	r := setUp(t)
	dir := filepath.Join(r.space.Dir, "site")
	faulttest.OK(t, os.Mkdir(dir, 0o700))
	got := r.ended(r.start(background.Spec{Line: "echo $PORT; echo no >&2; echo yes | tee out; exit 3", Dir: dir, Env: []string{"PORT=80"}, Label: "site"}))
	if got.State != background.Exited || *got.ExitCode != 3 || got.Output != "80\nno\nyes\n" || got.Label != "site" {
		t.Errorf("got %+v", got)
	}
	file, err := r.space.Stat("site/out")
	faulttest.OK(t, err)
	if mark, err := r.space.Mark(t.Context(), "site/out", file); mark != workspace.CommandOutput {
		t.Errorf("its file is marked %q (%v)", mark, err)
	}
	if _, err := r.Start(t.Context(), background.Spec{Line: "true", Dir: dir + "-gone"}); err == nil || len(r.List()) != 1 {
		t.Errorf("got %v, and the list %+v", err, r.List())
	}
}

func TestOnlyTheEndOfLongOutputIsKept(t *testing.T) {
	r := setUp(t)
	got := r.ended(r.start(background.Spec{Line: "yes 123456789 | head -c 5000000; echo last"}))
	if len(got.Output) > background.MaxOutput || got.LeftOut+int64(len(got.Output)) != 5_000_005 ||
		!strings.HasPrefix(got.Output, "123456789\n") || !strings.HasSuffix(got.Output, "9\nlast\n") {
		t.Errorf("kept %d bytes and left out %d: %.30q", len(got.Output), got.LeftOut, got.Output)
	}
}

func TestStopLetsACommandTidyUp(t *testing.T) {
	r := setUp(t)
	id := r.start(background.Spec{Line: `sh -c 'trap "sleep 0.2; echo tidied; exit" TERM; echo ready; while :; do sleep 0.05 & wait; done'; true`})
	r.printed(id)
	_, err := r.Stop(t.Context(), id)
	if got := r.ended(id); err != nil || got.State != background.Stopped || got.ExitCode != nil || got.Output != "ready\ntidied\n" {
		t.Errorf("got %+v and %v", got, err)
	}
}

func TestStopKillsWhatWillNotEnd(t *testing.T) {
	r := setUp(t)
	id := r.start(background.Spec{Line: `trap '' TERM; setsid sh -c 'echo $$; exec sleep 60' & wait`})
	child := r.printed(id)
	if got, err := r.Stop(t.Context(), id); err != nil || got.State != background.Stopped || alive(child) {
		t.Errorf("got %+v and %v; its child lives: %v", got, err, alive(child))
	}
}

func TestCommandExpires(t *testing.T) {
	r := setUp(t)
	if got := r.ended(r.start(background.Spec{Line: "sleep 60", Lifetime: time.Second})); got.State != background.Expired {
		t.Errorf("got %+v", got)
	}
	r.start(background.Spec{Line: "sleep 60", Lifetime: 99 * time.Hour})
	if got := r.List()[0]; got.EndsAt.Sub(got.StartedAt) != 24*time.Hour {
		t.Errorf("got %+v", got)
	}
}

func TestFourRunAndLeaveRoomForOthers(t *testing.T) {
	r := setUp(t)
	sleeper := background.Spec{Line: "echo $$; exec sleep 60"}
	var ids []string
	for range 4 {
		ids = append(ids, r.start(sleeper))
	}
	_, err := r.Start(t.Context(), sleeper)
	faulttest.Want(t, err, "too_many_commands")
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	_, err = r.runner.Run(ctx, proc.Command{Name: "true", Timeout: time.Minute, Long: true})
	faulttest.OK(t, err)
	_, err = r.Stop(ctx, ids[0])
	faulttest.OK(t, err)
	pid := r.printed(r.start(sleeper))

	faulttest.OK(t, r.Close())
	if _, err := r.Start(t.Context(), sleeper); err == nil || alive(pid) {
		t.Errorf("after closing, a start gave %v; the last command lives: %v", err, alive(pid))
	}
}

func TestTheLastTenToEndAreRemembered(t *testing.T) {
	r := setUp(t)
	running, first := r.start(background.Spec{Line: "sleep 60"}), r.ended(r.start(background.Spec{Line: "true"})).ID
	var last string
	for range 10 {
		last = r.ended(r.start(background.Spec{Line: "true"})).ID
	}
	if list := r.List(); len(list) != 11 || list[0].ID != running || list[1].ID != last {
		t.Errorf("got %+v", list)
	}
	_, err := r.Output(first, 1)
	faulttest.Want(t, err, "no_such_command")
}
