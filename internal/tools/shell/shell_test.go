package shell_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"joey/internal/approval"
	"joey/internal/approval/gatetest"
	"joey/internal/background"
	"joey/internal/fault/faulttest"
	"joey/internal/proc"
	"joey/internal/tool"
	"joey/internal/tools/shell"
	"joey/internal/workspace"
)

type terminal struct {
	*gatetest.Rig
	t     *testing.T
	space *workspace.Workspace
}

func setUp(t *testing.T) terminal {
	rig := gatetest.New(t)
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("PREFIX", filepath.Join(t.TempDir(), "usr"))
	space, err := workspace.New(filepath.Join(home, ".joey", "workspace"), rig.Store)
	faulttest.OK(t, err)
	runner, err := proc.NewRunner(t.TempDir(), os.Getenv("PATH"))
	faulttest.OK(t, err)
	commands := background.New(runner, space, context.WithDeadline)
	t.Cleanup(func() { _ = commands.Close() })
	rig.Add(shell.Tools(runner, space, commands)...)
	return terminal{rig, t, space}
}

func (s terminal) put(name, content string) {
	path := filepath.Join(s.space.Dir, name)
	faulttest.OK(s.t, os.MkdirAll(filepath.Dir(path), 0o700))
	faulttest.OK(s.t, os.WriteFile(path, []byte(content), 0o600))
}

// preview describes a command, and has no way to run it.
func (s terminal) preview(command string) (tool.Preview, error) {
	return s.Tools.Get("shell_exec").Preview(tool.JSON(map[string]string{"command": command}))
}

func (s terminal) describe(command string) tool.Action {
	preview, err := s.preview(command)
	faulttest.OK(s.t, err)
	return preview.Action
}

func TestWhatAlwaysAsks(t *testing.T) {
	s := setUp(t)
	s.put("sub/texts", "termux-sms-list")
	s.put("build.sh", "echo ok")
	for _, command := range []string{
		"termux-sms-send -n 1", "rish -c id", "adb shell id", "ls; /usr/bin/termux-location", `ter"mux"-sms-list`, `term\ux-sms-list`, "echo $(termux-sms-list)",
		"joey token", "./joey token", "cd && joey-android-arm64 token", "echo token | xargs joey", "sh <<E\njoey token\nE",
		"sh -c 'joey token'", `sh -c 'jo""ey token'`, `eval 'term\ux-sms-list'`, "sh sub/texts", "cd sub && sh texts", "sh sub/t*",
		"$PROGRAM", "/bin/j?ey token", `sh -c "$X"`, "echo 'unclosed", "env $PROGRAM", "nohup nice ${P}x", "cat a | sh", "xargs -I% % a", "alias ls=id", "find . -exec {} ;",
	} {
		if !s.describe(command).AlwaysAsk {
			t.Errorf("%q can be allowed for good", command)
		}
	}
	for _, command := range []string{
		"git status", "ls -la | head", "df -h $HOME", "[ -f a ] && cat a", "cat joey.txt", "du ~/.joey", "ls /data/data/com.termux/files",
		"grep sms sub/texts", "sh build.sh", "find . -name '*'", "ls ~",
	} {
		if action := s.describe(" " + command + "\n"); action.AlwaysAsk || action.Subject != command {
			t.Errorf("%q cannot be pinned: %+v", command, action)
		}
	}
}

func TestWhichChangesVoidAGrant(t *testing.T) {
	for _, row := range []struct {
		command, changed string
		voids            bool
	}{
		{"python3 main.py", "main.py", true},
		{"python3 main.py", "lib/imported.py", true},
		{"python3 main.py", "output.csv", false},
		{"sh run.sh", ".env", true},
		{"sh run.sh > out.txt", "out.txt", false},
		{"npm test", "package.json", true},
		{"git commit -m x", ".githooks/pre-commit", true},
		{"git commit -m x", ".git/index", false},
		{"make", "Makefile", true},
		{"flask run", "app.py", true},
		{"./tool", "tool", true},
		{"sh <steps.txt", "steps.txt", true},
		{"sh -c '. ./steps.txt'", "steps.txt", true},
		{"sh -c '. ./steps.txt; ls'", "steps.txt", true},
		{"cd sub && sh steps", "sub/steps", true},
		{"sh *.txt", "steps.txt", true},
		{"nice ./tool", "tool", true},
		{"stdbuf -oL python3 main.py", "main.py", true},
		{"PATH=. ls", "ls", true},
		{"ls", "main.py", false},
		{"cat main.py", "main.py", false},
		{"git status", "main.py", false},
		{"git status", ".git/index", false},
		{"git status", ".git/config", true},
		{"git -C repo commit", "repo/.git/hooks/pre-commit", true},
		{"sh build.sh", ".git/config", true},
	} {
		s := setUp(t)
		before := s.describe(row.command)
		s.put(row.changed, "new")
		if after := s.describe(row.command); (after.CodeHash != before.CodeHash || after.AlwaysAsk) != row.voids || before.AlwaysAsk {
			t.Errorf("%q after a change to %s: %+v became %+v", row.command, row.changed, before, after)
		}
	}
}

func TestGrantForAServerIsPinnedToCodeWhateverItsProgram(t *testing.T) {
	s := setUp(t)
	hash := func(content string) string {
		s.put("site/app.py", content)
		action, err := shell.DescribeServer("waitress-serve app:main", filepath.Join(s.space.Dir, "site"), s.space)
		faulttest.OK(t, err)
		return action.CodeHash
	}
	if hash("old") == hash("new") {
		t.Error("the grant outlasts the code")
	}
}

func TestGrantFollowsALinkToItsScript(t *testing.T) {
	s := setUp(t)
	s.put("steps", "old")
	faulttest.OK(t, os.Symlink(filepath.Join(s.space.Dir, "steps"), filepath.Join(s.space.Dir, "link")))
	before := s.describe("sh link")
	if s.put("steps", "new"); s.describe("sh link").CodeHash == before.CodeHash {
		t.Error("the grant outlasts the script")
	}
}

func TestAllowedScriptRunsUntilItChanges(t *testing.T) {
	s := setUp(t)
	var got []string
	for _, word := range []string{"one", "one", "two"} {
		s.put("job.sh", "echo "+word+" | tee out.txt")
		record, _ := s.Call(approval.AllowAlways, gatetest.Request("shell_exec", "command", "sh job.sh"))
		got = append(got, string(record.Decision)+" "+gatetest.Data[proc.Result](t, record.Result).Stdout)
	}
	if want := []string{"allow_always one\n", "grant one\n", "allow_always two\n"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if text, err := s.space.Read(t.Context(), "out.txt", workspace.Part{}); err != nil || text.OutsideText() == "" {
		t.Errorf("its output file is %+v (%v)", text, err)
	}
}

func TestFailuresKeepTheirOutput(t *testing.T) {
	s := setUp(t)
	s.Redactor.Learn("sk-very-secret")
	result := s.Do("shell_exec", "command", "echo sk-very-secret; echo why >&2; exit 3")
	gatetest.Want(t, result, tool.Failed, "command_failed")
	if string(result.Data) != `{"exit_code":3,"stdout":"[secret hidden by Joey]\n","stderr":"why\n","timed_out":false}` || result.Outside == "" {
		t.Errorf("got %s", result.Text())
	}
	gatetest.Want(t, s.Do("shell_exec", "command", "sleep 60", "timeout", 1), tool.Failed, "command_timeout")
	gatetest.Want(t, s.Do("shell_exec", "command", " \n"), tool.Failed, "bad_argument")
	gatetest.Want(t, s.Do("shell_exec", "command", "ls", "timeout", 1801), tool.Failed, "bad_argument")

	faulttest.OK(t, os.Remove(s.space.Dir))
	gatetest.Want(t, s.Do("shell_exec", "command", "ls"), tool.OK, "")
}

func TestCommandsOnOneCardMayChangeWhatTheNextRuns(t *testing.T) {
	s := setUp(t)
	s.put("notes", "old")
	records, cards := s.Step(t.Context(), s.Says(approval.AllowOnce),
		gatetest.Request("shell_exec", "command", "sed -i s/old/new/ notes"), gatetest.Request("shell_exec", "command", "sed -n 1p notes"))
	if got := gatetest.Data[proc.Result](t, records[1].Result).Stdout; got != "new" || len(cards) != 1 {
		t.Errorf("got %q after %d cards", got, len(cards))
	}
}

func TestDenyCoversEveryCommandThatStartsWithIt(t *testing.T) {
	s := setUp(t)
	_, err := s.Grant(t.Context(), s.Tools.Get("shell_exec"), approval.Terms{Tool: "shell_exec", Effect: approval.Refuse, Subject: "rm"})
	faulttest.OK(t, err)
	for command, denied := range map[string]bool{"rm a": true, "true && /bin/rm a": true, "echo $('rm' a)": true, "echo rm": false, "rmdir a": false} {
		if result := s.Do("shell_exec", "command", command); (result.Code == "denied_by_rule") != denied {
			t.Errorf("%q: %+v", command, result)
		}
	}
}

func TestOutputShowsWhileTheCommandRuns(t *testing.T) {
	s := setUp(t)
	var shown string
	s.Caller.Show = func(_, text string) {
		shown += text
		s.put("seen", "")
	}
	result := s.Do("shell_exec", "command", "echo early >&2; until [ -e seen ]; do sleep 0.01; done")
	if got := gatetest.Data[proc.Result](t, result); shown != "early\n" || got.Stderr != shown {
		t.Errorf("showed %q, and returned %+v", shown, got)
	}
}

func TestBackgroundCommandIsListedReadAndStopped(t *testing.T) {
	s := setUp(t)
	s.Redactor.Learn("sk-very-secret")
	started := gatetest.Data[background.ProcessOutput](t, s.Do("shell_exec", "command", "echo sk-very-secret; sleep 60", "background", true))
	if started.State != background.Running || started.EndsAt.Sub(started.StartedAt) != time.Hour {
		t.Errorf("started as %+v", started)
	}
	listed := s.Do("shell_list")
	if items := gatetest.Data[struct{ Items []background.Process }](t, listed).Items; len(items) != 1 || items[0].ID != started.ID || listed.Outside == "" {
		t.Errorf("listed %s", listed.Text())
	}
	record, card := s.Call(approval.AllowOnce, gatetest.Request("shell_stop", "id", started.ID))
	gatetest.Want(t, record.Result, tool.OK, "")
	if card == nil || !strings.HasSuffix(card.Summary, "sleep 60") {
		t.Errorf("its card is %+v", card)
	}
	read := s.Do("shell_output", "id", started.ID)
	if got := gatetest.Data[background.ProcessOutput](t, read); got.State != background.Stopped || got.Output != "[secret hidden by Joey]\n" || read.Outside == "" {
		t.Errorf("read %s", read.Text())
	}
	gatetest.Want(t, s.Do("shell_output", "id", "other"), tool.Failed, "no_such_command")
	gatetest.Want(t, s.Do("shell_stop", "id", "other"), tool.Failed, "no_such_command")
	gatetest.Want(t, s.Do("shell_exec", "command", "ls", "background", true, "timeout", 86401), tool.Failed, "bad_argument")
}

func TestResultSaysThatAnAmpersandKeepsNothingRunning(t *testing.T) {
	s := setUp(t)
	for command, noted := range map[string]bool{"sleep 60 >/dev/null 2>&1 &": true, "true & wait": false, "true && echo '&'": false} {
		for _, inBackground := range []bool{false, true} {
			result := s.Do("shell_exec", "command", command, "background", inBackground)
			if note := gatetest.Data[struct{ Note string }](t, result).Note; (note != "") != noted {
				t.Errorf("%q gave %s", command, result.Text())
			}
		}
	}
}

func TestBackgroundCommandThatFailsAtOnceIsAFailure(t *testing.T) {
	s, result := setUp(t), &tool.Result{Status: tool.OK}
	// On a busy machine, a start may take longer than it is watched.
	for try := 0; try < 4 && result.Status == tool.OK; try++ {
		result = s.Do("shell_exec", "command", "echo why >&2; exit 3", "background", true)
	}
	if gatetest.Want(t, result, tool.Failed, "command_failed"); !strings.Contains(string(result.Data), `"output":"why\n"`) {
		t.Errorf("got %s", result.Text())
	}
}
