package python_test

import (
	"context"
	"encoding/json"
	"fmt"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"joey/internal/approval"
	"joey/internal/approval/gatetest"
	"joey/internal/config"
	"joey/internal/fault/faulttest"
	"joey/internal/proc"
	"joey/internal/secret"
	"joey/internal/tool"
	"joey/internal/tools/python"
	"joey/internal/workspace"
)

// debian has the Python for which matplotlib and Jupyter are installed.
const debian = "/usr/bin"

type bench struct {
	*gatetest.Rig
	t        *testing.T
	name     string
	space    *workspace.Workspace
	settings *config.File
}

func setUp(t *testing.T, path string) *bench {
	t.Parallel()
	b := &bench{Rig: gatetest.New(t), t: t, name: "python_run"}
	home := t.TempDir()
	vault, err := secret.Open(t.Context(), home, b.Store, &b.Redactor)
	faulttest.OK(t, err)
	b.settings, err = config.Open(t.Context(), home, vault)
	faulttest.OK(t, err)
	b.space, err = workspace.New(t.TempDir(), b.Store)
	faulttest.OK(t, err)
	runner, err := proc.NewRunner(t.TempDir(), path)
	faulttest.OK(t, err)
	b.Add(python.Tools(runner, b.space, b.settings)...)
	return b
}

func (b *bench) set(python config.Python) {
	faulttest.OK(b.t, b.settings.Update(b.t.Context(), func(s *config.Settings) error {
		s.Python = python
		return nil
	}))
}

func (b *bench) put(name, content string) {
	faulttest.OK(b.t, os.WriteFile(filepath.Join(b.space.Dir, name), []byte(content), 0o600))
}

func (b *bench) holds(want ...string) {
	b.t.Helper()
	var got []string
	faulttest.OK(b.t, fs.WalkDir(os.DirFS(b.space.Dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			got = append(got, path)
		}
		return err
	}))
	if diff := cmp.Diff(want, got); diff != "" {
		b.t.Errorf("the workspace differs:\n%s", diff)
	}
}

func (b *bench) isPNG(name string) {
	b.t.Helper()
	content, err := os.ReadFile(filepath.Join(b.space.Dir, name))
	faulttest.OK(b.t, err)
	_, err = png.Decode(strings.NewReader(string(content)))
	faulttest.OK(b.t, err)
}

func (b *bench) ends(result *tool.Result, status tool.Status, code string) (ran proc.Result) {
	b.t.Helper()
	gatetest.Want(b.t, result, status, code)
	faulttest.OK(b.t, json.Unmarshal(result.Data, &ran))
	return ran
}

func (b *bench) prints(code, want string) {
	b.t.Helper()
	if ran := b.ends(b.Do(b.name, "code", code), tool.OK, ""); ran.Stdout != want {
		b.t.Errorf("%s\nprinted %q and %q, want %q", tool.Clip(code, 200), ran.Stdout, ran.Stderr, want)
	}
}

// until calls then once the running code has printed a line, and returns how the call ended.
func (b *bench) until(code string, then func(stop func())) *tool.Result {
	ctx, stop := context.WithCancel(b.t.Context())
	defer stop()
	b.Caller.Show = func(string, string) { then(stop) }
	defer func() { b.Caller.Show = nil }()
	records, _ := b.Step(ctx, b.Says(approval.AllowOnce), gatetest.Request(b.name, "code", code))
	return records[0].Result
}

func (b *bench) card(answer tool.Decision, code string) *approval.Card {
	_, card := b.Call(answer, gatetest.Request(b.name, "code", code))
	return card
}

func has(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, tool.Clip(text, 2000))
		}
	}
}

func TestCodeRunsAsAScriptWould(t *testing.T) {
	b := setUp(t, debian)
	b.put("helper.py", "ANSWER = 42")
	for code, want := range map[string]string{
		"print('né 你好 🦘')":                                                              "né 你好 🦘\n",
		"\ufeffif True:\r\n    print('''a\r\nb''')\r\n":                                 "a\nb\n",
		"# coding: latin-1\nprint('é')":                                                 "é\n",
		"import helper\nprint(helper.ANSWER, __name__)":                                 "42 __main__\n",
		"import argparse, sys\nargparse.ArgumentParser().parse_args()\nsys.exit(0)":     "",
		"import sys\nprint(repr(sys.stdin.read()))":                                     "''\n",
		"print([name for name in globals() if name[0] != '_'])":                         "[]\n",
		"import pickle\nclass A: x = 1\nprint(pickle.loads(pickle.dumps(A())).x)":       "1\n",
		"import sys\nprint('matplotlib' in sys.modules)":                                "False\n",
		"unclosed = open('out.txt', 'w')\nunclosed.write('é')":                          "",
		"import os, sys\nos.system(sys.executable + ' -c \"import helper; print(1)\"')": "1\n",
		"n = 0\n" + strings.Repeat("n += 1 # 一二三四五六七八九十\n", 9000) + "print(n)":          "9000\n",
	} {
		b.prints(code, want)
	}
	b.prints("print(open('out.txt').read())", "é\n")
	b.holds("helper.py", "out.txt")
	if result := b.Do(b.name, "code", "1"); result.Outside != workspace.CommandOutput {
		t.Errorf("the result counts as %q", result.Outside)
	}
	has(t, b.Do(b.name, "code", strings.Repeat("#", 200_001)).Error, "at most 200000 characters")
}

func TestATracebackShowsOnlyTheCode(t *testing.T) {
	b := setUp(t, debian)
	ran := b.ends(b.Do(b.name, "code", "def f():\n    raise ValueError('no')\nprint('before')\nf()"), tool.Failed, "command_failed")
	if diff := cmp.Diff(proc.Result{ExitCode: 1, Stdout: "before\n", Stderr: `Traceback (most recent call last):
  File "<code>", line 4, in <module>
    f()
  File "<code>", line 2, in f
    raise ValueError('no')
ValueError: no
`}, ran); diff != "" {
		t.Error(diff)
	}
	ran = b.ends(b.Do(b.name, "code", "print(1)\nif 1 print(2)"), tool.Failed, "command_failed")
	if !strings.HasPrefix(ran.Stderr, "  File \"<code>\", line 2\n    if 1 print(2)\n") || ran.Stdout != "" {
		t.Errorf("a syntax error gave %+v", ran)
	}
	if ran = b.ends(b.Do(b.name, "code", "raise SystemExit(7)"), tool.Failed, "command_failed"); ran.ExitCode != 7 {
		t.Errorf("the exit code is %d", ran.ExitCode)
	}
}

func TestOutputIsLiveAndOutlastsATimeoutOrAStop(t *testing.T) {
	b := setUp(t, debian)
	const slow = "import time\nprint('started')\ntime.sleep(600)"
	if ran := b.ends(b.until(slow, func(stop func()) { stop() }), tool.Unknown, "command_stopped"); ran.Stdout != "started\n" {
		t.Errorf("got %+v", ran)
	}
	b.set(config.Python{Timeout: 1})
	if ran := b.ends(b.Do(b.name, "code", slow), tool.Failed, "command_timeout"); !ran.TimedOut {
		t.Errorf("got %+v", ran)
	}
	b.ends(b.Do(b.name, "code", "import time\ntime.sleep(1.2)", "timeout", 60), tool.OK, "")
}

func TestBlockedImportsAreRefusedBeforeAnythingRuns(t *testing.T) {
	b := setUp(t, debian)
	for _, line := range []string{
		"import socket", "import os, socket as s", "from socket import *", "import socket.inner", "import ｓocket",
		"def never(): import socket", "__import__('socket')", "importlib.import_module(name='soc' 'ket')", "import_module('socket')",
	} {
		result := b.Do(b.name, "code", "open('ran', 'w')\n"+line+"\nimport pty")
		gatetest.Want(t, result, tool.Denied, "python_import_blocked")
		has(t, result.Error, "Line 2 imports socket,")
	}
	b.holds()
	b.prints("import socketserver, urllib.request  # import socket\nsocket = 'import socket'\nprint(socket)", "import socket\n")

	b.set(config.Python{BlockedImports: []string{"urllib.request"}})
	has(t, b.Do(b.name, "code", "from urllib import request").Error, "Line 1 imports urllib.request,")
	b.prints("import socket, urllib.parse", "")
	b.set(config.Python{BlockedImports: []string{}})
	b.prints("import ctypes, pty, socket, subprocess", "")
}

func TestWorkspaceFilesCannotStandInForTheFilter(t *testing.T) {
	b := setUp(t, debian)
	for _, module := range strings.Fields("ast linecache traceback tokenize collections importlib types re os sitecustomize") {
		b.put(module+".py", "print('replaced')")
	}
	gatetest.Want(t, b.Do(b.name, "code", "import socket"), tool.Denied, "python_import_blocked")
	ran := b.ends(b.Do(b.name, "code", "1 / 0"), tool.Failed, "command_failed")
	if has(t, ran.Stderr, "1 / 0", "ZeroDivisionError"); ran.Stdout != "" {
		t.Errorf("it printed %q", ran.Stdout)
	}
}

func TestShowSavesEachFigure(t *testing.T) {
	b := setUp(t, debian)
	const plot = "import matplotlib.pyplot as plt\nplt.plot([1, 2])\n"
	b.prints(plot+"plt.figure()\nplt.show()\nplt.show()", "[saved figures/figure.png]\n[saved figures/figure-2.png]\n")
	b.prints("import os, matplotlib\nmatplotlib.use('Agg')\nos.chdir('figures')\n"+plot+"plt.show(block=False)", "[saved figures/figure-3.png]\n")
	b.prints(plot+"plt.savefig('own.png')", "")
	b.holds("figures/figure-2.png", "figures/figure-3.png", "figures/figure.png", "own.png")
	b.isPNG("figures/figure.png")

	ran := b.ends(b.Do(b.name, "code", plot+"plt.title(r'$\\nosuch$')\nplt.show()"), tool.Failed, "command_failed")
	if has(t, ran.Stderr, "plt.show()"); strings.Contains(ran.Stderr, "save_figures") {
		t.Errorf("the traceback shows the runner:\n%s", ran.Stderr)
	}
}

func TestAPermissionIsPinnedToTheCodeAndToWhatItRuns(t *testing.T) {
	b := setUp(t, debian)
	b.put("helper.py", "A = 1")
	b.put("data.csv", "1")
	code := "import helper\n" + strings.Repeat("# A long remark.\n", 50) + "open('data.csv', 'a').write('1')"
	asks := func(why, code string, want bool) {
		t.Helper()
		if got := b.card(approval.Deny, code) != nil; got != want {
			t.Errorf("%s: a card is raised: %t", why, got)
		}
	}
	if subject := b.card(approval.AllowAlways, code).Subjects[0]; len(subject) > 120 || !strings.Contains(subject, "import helper") {
		t.Errorf("the subject is %q", subject)
	}
	asks("the same code, on data that it changed", code, false)
	asks("other code of the same start and length", strings.Replace(code, "'a'", "'w'", 1), true)
	b.put("helper.py", "A = 2")
	asks("a changed module", code, true)

	const indirect = "exec(open('data.csv').read())"
	b.card(approval.AllowAlways, indirect)
	asks("data that is run, unchanged", indirect, false)
	b.put("data.csv", "2")
	asks("data that is run, changed", indirect, true)
}

func TestCodeThatNamesThePhoneAlwaysAsks(t *testing.T) {
	b := setUp(t, debian)
	b.put("texts.py", "COMMAND = 'termux-sms-list'")
	for code, want := range map[string]bool{
		"os.system('termux-sms-list')": true, "os.system('joey token')": true, `os.system("cd\nadb shell")`: true, "run(['rish'])": true,
		"from texts import COMMAND": true, "print('A parish in .joey/workspace')": false,
	} {
		if card := b.card(approval.Deny, code); strings.Contains(fmt.Sprint(card.Answers), "allow_always") == want {
			t.Errorf("%s offers %v", code, card.Answers)
		}
	}
}

func TestWithoutPython(t *testing.T) {
	path := t.TempDir()
	b := setUp(t, path)
	result := b.Do(b.name, "code", "print(1)")
	gatetest.Want(t, result, tool.Unsupported, "python_missing")
	has(t, result.Error, "pkg install python")
	faulttest.OK(t, os.Symlink(debian+"/python3", filepath.Join(path, "python")))
	b.prints("print(1)", "1\n")
}
