package proc_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"joey/internal/fault/faulttest"
	"joey/internal/proc"
)

const daemonRole = "act-as-daemon"

func TestMain(m *testing.M) {
	if len(os.Args) == 4 && os.Args[1] == daemonRole {
		runner, _ := proc.NewRunner(filepath.Join(os.Args[2], "tags"), os.Getenv("PATH"))
		_, _ = runner.Run(context.Background(), sh(os.Args[2], os.Args[3]))
		return
	}
	m.Run()
}

func sh(dir, script string) proc.Command {
	return proc.Command{Name: "sh", Args: []string{"-c", script}, Dir: dir, Timeout: time.Minute, MaxOutput: 1 << 16}
}

func newRunner(t *testing.T, dir string) *proc.Runner {
	runner, err := proc.NewRunner(filepath.Join(dir, "tags"), os.Getenv("PATH"))
	faulttest.OK(t, err)
	return runner
}

func eventually(t *testing.T, claim string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("never true: " + claim)
		}
	}
}

// sleepers counts the processes that have written their ID to dir, and those that still live.
func sleepers(dir string) (started, alive int) {
	text, _ := os.ReadFile(filepath.Join(dir, "pids"))
	for pid := range strings.FieldsSeq(string(text)) {
		started++
		if stat, err := os.ReadFile("/proc/" + pid + "/stat"); err == nil && !strings.Contains(string(stat), ") Z") {
			alive++
		}
	}
	return started, alive
}

const sleeper = `sh -c 'echo $$ >>pids; exec sleep 60'`

// escapees leave the group, the environment or the descriptors behind, each in its own way.
const escapees = sleeper + " & env -i " + sleeper + " 3>&- & setsid " + sleeper + " 3>&- & setsid env -i " + sleeper + " & " +
	`until [ "$(cat pids 2>/dev/null | wc -l)" -eq 4 ]; do sleep 0.01; done; `

func wantEscapees(t *testing.T, dir string, alive int) {
	t.Helper()
	eventually(t, fmt.Sprint(alive, " of four children live"), func() bool {
		started, living := sleepers(dir)
		return started == 4 && living == alive
	})
}

func TestResults(t *testing.T) {
	runner := newRunner(t, t.TempDir())
	for script, want := range map[string]proc.Result{
		"cat; echo no >&2; exit 3":           {ExitCode: 3, Stdout: "in\n", Stderr: "no\n"},
		"kill -TERM $$":                      {ExitCode: 143},
		`printf 'a\377'`:                     {Stdout: "a\uFFFD"},
		"printf 0123456789":                  {Stdout: "0123456789"},
		"printf 0123456789a":                 {Stdout: "01234\n[1 bytes left out]\n6789a", Truncated: true},
		"yes | head -c 5000000; printf last": {Stdout: "y\ny\n\n[4999995 bytes left out]\n\nlast", Truncated: true},
		"printf 'a secret-key b'":            {Stdout: "a \n[10 bytes left out]\n b", Truncated: true},
	} {
		command := sh("", script)
		command.Stdin, command.MaxOutput = "in\n", 10
		if got, err := runner.Run(t.Context(), command); got != want || err != nil {
			t.Errorf("%s: got %+v and %v, want %+v", script, got, err, want)
		}
	}
}

func TestDeadline(t *testing.T) {
	command := sh("", "trap '' TERM; sleep 60")
	command.Timeout = 300 * time.Millisecond
	if got, err := newRunner(t, t.TempDir()).Run(t.Context(), command); got != (proc.Result{ExitCode: 137, TimedOut: true}) {
		t.Errorf("got %+v and %v", got, err)
	}
}

func TestNothingOutlivesACommand(t *testing.T) {
	dir := t.TempDir()
	if got, err := newRunner(t, dir).Run(t.Context(), sh(dir, escapees+"echo done")); got != (proc.Result{Stdout: "done\n"}) {
		t.Errorf("got %+v and %v", got, err)
	}
	wantEscapees(t, dir, 0)
}

func TestStopEndsOneCommandAndSparesAnother(t *testing.T) {
	runner := newRunner(t, t.TempDir())
	start := func() (dir string, stop func()) {
		dir = t.TempDir()
		ctx, cancel := context.WithCancel(t.Context())
		result := make(chan proc.Result, 1)
		go func() { got, _ := runner.Run(ctx, sh(dir, escapees+"wait")); result <- got }()
		wantEscapees(t, dir, 4)
		return dir, func() {
			cancel()
			if got := <-result; !got.Stopped || got.TimedOut {
				t.Errorf("got %+v", got)
			}
			wantEscapees(t, dir, 0)
		}
	}
	_, stopFirst := start()
	second, stopSecond := start()
	stopFirst()
	wantEscapees(t, second, 4)
	stopSecond()
}

func TestNextDaemonEndsWhatAKilledOneLeft(t *testing.T) {
	dir := t.TempDir()
	daemon := exec.CommandContext(t.Context(), os.Args[0], daemonRole, dir, escapees+"wait")
	faulttest.OK(t, daemon.Start())
	wantEscapees(t, dir, 4)
	faulttest.OK(t, daemon.Process.Kill())
	_ = daemon.Wait()
	wantEscapees(t, dir, 4)
	newRunner(t, dir)
	wantEscapees(t, dir, 0)
	if tags, _ := os.ReadDir(filepath.Join(dir, "tags")); len(tags) > 0 {
		t.Errorf("tags are left: %v", tags)
	}
}

func TestEleventhChildWaits(t *testing.T) {
	dir := t.TempDir()
	runner := newRunner(t, dir)
	ctx, stop := context.WithCancel(t.Context())
	var running sync.WaitGroup
	defer running.Wait()
	defer stop()
	for range 10 {
		running.Go(func() { _, _ = runner.Run(ctx, sh(dir, sleeper)) })
	}
	eventually(t, "ten children live", func() bool { _, alive := sleepers(dir); return alive == 10 })
	brief, cancel := context.WithTimeout(ctx, 200*time.Millisecond)
	defer cancel()
	if got, err := runner.Run(brief, sh(dir, "true")); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %+v and %v", got, err)
	}
	stop()
	_, err := runner.Run(t.Context(), sh(dir, "true"))
	faulttest.OK(t, err)
}

func TestLongCommandsLeaveRoomForOthers(t *testing.T) {
	dir := t.TempDir()
	runner := newRunner(t, dir)
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	var running sync.WaitGroup
	defer running.Wait()
	defer stop()
	long := sh(dir, sleeper)
	long.Long = true
	for range 6 {
		running.Go(func() { _, _ = runner.Run(ctx, long) })
	}
	eventually(t, "four children live", func() bool { _, alive := sleepers(dir); return alive >= 4 })
	_, err := runner.Run(ctx, sh(dir, "true"))
	faulttest.OK(t, err)
	if _, alive := sleepers(dir); alive != 4 {
		t.Errorf("%d long commands run", alive)
	}
}

func TestEnvironmentKeepsAndroidAndDropsTheRest(t *testing.T) {
	kept := map[string]bool{
		"BOOTCLASSPATH": true, "ANDROID_DATA": true, "PREFIX": true, "TERMUX_VERSION": true, "TMPDIR": true, "LC_PAPER": true,
		"OPENAI_API_KEY": false, "ANYTHING": false, "HOME_TOKEN": false, "ANDROID_KEYSTORE_PASSWORD": false, "AGENT_HOME": false,
	}
	runner := newRunner(t, t.TempDir())
	for name := range kept {
		t.Setenv(name, "set")
	}
	got, err := runner.Run(t.Context(), sh("", "echo; env"))
	faulttest.OK(t, err)
	for name, want := range kept {
		if strings.Contains(got.Stdout, "\n"+name+"=set") != want {
			t.Error(name + " passed on: " + strconv.FormatBool(!want))
		}
	}
}

func TestProgramsComeOnlyFromAbsoluteFoldersOnPath(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	faulttest.OK(t, os.WriteFile("planted", []byte("#!/bin/sh\n"), 0o700))
	runner, err := proc.NewRunner(filepath.Join(dir, "tags"), ".::/none")
	faulttest.OK(t, err)
	_, err = runner.Run(t.Context(), proc.Command{Name: "planted", Timeout: time.Minute})
	faulttest.Want(t, err, "program_missing", "planted")
}
