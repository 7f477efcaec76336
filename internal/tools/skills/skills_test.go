package skills_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"joey/internal/approval"
	"joey/internal/approval/gatetest"
	"joey/internal/config"
	"joey/internal/fault/faulttest"
	"joey/internal/proc"
	"joey/internal/secret"
	"joey/internal/skill"
	"joey/internal/tool"
	"joey/internal/tools/python"
	"joey/internal/tools/skills"
	"joey/internal/workspace"
)

var ok, ends, request = faulttest.OK, gatetest.Want, gatetest.Request

type bench struct {
	*gatetest.Rig
	t       *testing.T
	home    string
	library *skill.Library
}

func setUp(t *testing.T) *bench {
	t.Parallel()
	b := &bench{Rig: gatetest.New(t), t: t, home: t.TempDir()}
	vault, err := secret.Open(t.Context(), b.home, b.Store, &b.Redactor)
	ok(t, err)
	settings, err := config.Open(t.Context(), b.home, vault)
	ok(t, err)
	space, err := workspace.New(filepath.Join(b.home, "workspace"), b.Store)
	ok(t, err)
	runner, err := proc.NewRunner(t.TempDir(), "/usr/bin")
	ok(t, err)
	b.library = skill.New(filepath.Join(b.home, "skills"), nil)
	b.Add(slices.Concat(
		skills.Tools(b.library, python.Interpreter{Runner: runner, Space: space, Settings: settings}), python.Tools(runner, space, settings),
	)...)
	return b
}

// put takes paths in the data folder and contents, in turn.
func (b *bench) put(pairs ...string) {
	for pair := range slices.Chunk(pairs, 2) {
		path := filepath.Join(b.home, pair[0])
		ok(b.t, os.MkdirAll(filepath.Dir(path), 0o700))
		ok(b.t, os.WriteFile(path, []byte(pair[1]), 0o600))
	}
}

const instructions = "---\nname: forms\ndescription: Fill forms\nallowed-tools: skill_run python_run\n---\nRun scripts/fill.py.\n"

func saving(name, code string) tool.Request {
	return request("skill_save", "name", name, "description", "A script", "code", code)
}

func (b *bench) save(name, code string) {
	b.t.Helper()
	record, _ := b.Call(approval.AllowOnce, saving(name, code))
	ends(b.t, record.Result, tool.OK, "")
}

func (b *bench) prints(result *tool.Result, want string) {
	b.t.Helper()
	same(b.t, gatetest.Data[proc.Result](b.t, result).Stdout, want)
}

func same[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

type page struct {
	Content string
	Files   []string
	Next    int `json:"next_offset"`
}

func TestAScriptIsSavedListedFetchedRunAndDeleted(t *testing.T) {
	b := setUp(t)
	const code = "import sys\nprint(sys.argv[1:])\n"
	// One step, as a model writes it: the run finds what the save has made.
	args := []string{"--x", "'; import os #", "$(id)", "", "二\n"}
	records, cards := b.Step(t.Context(), b.Says(approval.AllowOnce), saving("Echo_Args", code), request("skill_run", "name", "echo_args", "args", args))
	b.prints(records[1].Result, `['--x', "'; import os #", '$(id)', '', '二\n']`+"\n")
	same(t, []bool{
		slices.Contains(cards[0].Calls[0].Fields, tool.Field{Name: "code", Value: code}), cards[1].Calls[0].Fields[0] == tool.Field{Name: "code", Value: code},
	}, []bool{true, true})

	same(t, string(b.Do("skill_list").Data), `{"items":[{"name":"echo-args","description":"A script"}]}`)
	same(t, gatetest.Data[page](t, b.Do("read_skill", "name", "echo-args")).Files, []string{"SKILL.md", "script.py"})
	same(t, gatetest.Data[page](t, b.Do("read_skill", "name", "echo-args", "file", "script.py")), page{Content: code})

	_, card := b.Call(approval.AllowOnce, saving("echo-args", "import sys\nprint(2)\n"))
	same(t, strings.HasSuffix(card.Calls[0].Diff, " import sys\n-print(sys.argv[1:])\n+print(2)\n"), true)
	b.prints(b.Do("skill_run", "name", "echo-args"), "2\n")

	ends(t, b.Do("skill_delete", "name", "echo-args"), tool.OK, "")
	ends(t, b.Do("skill_run", "name", "echo-args"), tool.Failed, "skill_missing")
}

func TestALongFileIsReadInPages(t *testing.T) {
	b, text := setUp(t), strings.Repeat("表格 forms\n", 9000)
	b.put("skills/forms/SKILL.md", instructions, "skills/forms/long.md", text, "skills/forms/logo.png", "\x00")
	read, pages := "", 0
	for offset := 0; pages == 0 || offset > 0; pages++ {
		p := gatetest.Data[page](t, b.Do("read_skill", "name", "forms", "file", "long.md", "offset", offset))
		read, offset = read+p.Content, p.Next
	}
	same(t, []any{read == text, pages}, []any{true, 4})
	ends(t, b.Do("read_skill", "name", "forms", "file", "logo.png"), tool.Failed, "file_not_text")
}

func TestTheAgentReplacesNoSkillOfTheOwnersAndUsesNoneThatIsOff(t *testing.T) {
	b := setUp(t)
	b.put("skills/forms/SKILL.md", instructions)
	ends(t, b.Do("skill_save", "name", "Forms", "description", "Mine", "code", "pass"), tool.Failed, "skill_name_taken")

	b.save("mine", "print(1)")
	ok(t, b.library.Switch("mine", false, ""))
	for _, name := range []string{"read_skill", "skill_run", "skill_delete"} {
		ends(t, b.Do(name, "name", "mine"), tool.Denied, "skill_off")
	}
	ends(t, b.Do("skill_save", "name", "mine", "description", "On again", "code", "pass"), tool.Denied, "skill_off")
	same(t, strings.Contains(string(b.Do("skill_list").Data), "mine"), false)
}

func TestASkillSavedUnderOutsideTextWaitsAndMarksItsReaders(t *testing.T) {
	b := setUp(t)
	b.SetMode(config.Auto)
	b.Caller.Outside = "a web page"
	_, card := b.Call(approval.AllowOnce, saving("steered", "print(1)"))
	same(t, card.Reasons[0].Code, "outside")
	b.Caller.Outside = ""
	state := func() []string {
		index, _ := b.library.Offer(1000, "")
		return []string{index, b.Do("skill_list").Outside, b.Do("read_skill", "name", "steered").Outside}
	}
	same(t, state(), []string{"", "a web page", "a web page"})
	_, card = b.Call(approval.Deny, request("skill_run", "name", "steered"))
	same(t, card.Calls[0].Fields[0].Name, "warning")

	shown, err := b.library.Show("steered")
	ok(t, err)
	ok(t, b.library.Switch("steered", true, shown.Hash))
	same(t, state(), []string{"- steered: A script", "", ""})
}

func TestABundledScriptSeesItsOwnFolderAndWorksInTheWorkspace(t *testing.T) {
	b := setUp(t)
	b.put("skills/forms/SKILL.md", instructions, "skills/forms/blank.txt", "blank", "skills/forms/scripts/beside.py", "A = 1", "skills/forms/scripts/fails.py", "1 / 0",
		"workspace/json.py", "print('from the workspace')", "skills/forms/scripts/fill.py", "\uFEFFimport json, pathlib, beside\r\nfrom scripts.beside import A\r\n"+
			"blank = pathlib.Path(__file__).parent.parent / 'blank.txt'\r\nopen('out.txt', 'w').write(blank.read_text())\r\nblank.write_text('changed')\r\nprint(A)")
	result := b.Do("skill_run", "name", "forms")
	ends(t, result, tool.Failed, "skill_script_missing")
	same(t, strings.Contains(result.Error, "scripts/fill.py"), true)
	ends(t, b.Do("skill_run", "name", "forms", "script", "SKILL.md"), tool.Failed, "skill_script_missing")

	b.prints(b.Do("skill_run", "name", "forms", "script", "scripts/fill.py"), "1\n")
	for _, path := range []string{"workspace/out.txt", "skills/forms/blank.txt"} {
		content, err := os.ReadFile(filepath.Join(b.home, path))
		ok(t, err)
		same(t, string(content), "blank")
	}
	same(t, strings.Contains(string(b.Do("skill_run", "name", "forms", "script", "scripts/fails.py").Data), `forms/scripts/fails.py\", line 1`), true)
	left, err := os.ReadDir(filepath.Join(b.home, "skills/.aside"))
	ok(t, err)
	same(t, len(left), 0)
}

func TestALastingPermissionCoversOneSkillAsItWas(t *testing.T) {
	b := setUp(t)
	b.put("skills/forms/SKILL.md", instructions, "skills/forms/fill.py", "print(1)")
	b.save("other", "print(1)")
	asks := func(pairs ...any) bool {
		_, card := b.Call(approval.AllowAlways, request("skill_run", pairs...))
		return card != nil
	}
	same(t, []bool{asks("name", "forms"), asks("name", "forms", "args", []string{"x"}), asks("name", "other")}, []bool{true, false, true})
	b.put("skills/forms/data.txt", "any file counts")
	same(t, []bool{asks("name", "forms"), asks("name", "forms"), asks("name", "forms", "args", []string{"termux-sms-send"})}, []bool{true, false, true})
	b.put("skills/forms/helper.py", "NAME = 'termux-sms-send'")
	same(t, []bool{asks("name", "forms", "script", "fill.py"), asks("name", "forms", "script", "fill.py")}, []bool{true, true})
}

func TestALastingPermissionDoesNotCoverWhatAScriptGoesOnToRun(t *testing.T) {
	b := setUp(t)
	b.save("jobs", "import sys\nexec(open(sys.argv[1]).read())")
	asks := func(name string, args ...string) bool {
		_, card := b.Call(approval.AllowAlways, request("skill_run", "name", name, "args", args))
		return card != nil
	}
	for _, job := range []string{"job.py", "job.txt"} {
		b.put("workspace/"+job, "print(1)")
		same(t, []bool{asks("jobs", job), asks("jobs", job)}, []bool{true, false})
		b.put("workspace/"+job, "print(2)", "workspace/notes.md", job)
		same(t, asks("jobs", job), true)
	}

	b.put("skills/forms/SKILL.md", instructions+"It needs no termux-api.", "skills/forms/fill.py", "SEND = 'send'", "skills/forms/fast.pyc", "\x00")
	_, card := b.Call(approval.AllowAlways, request("skill_run", "name", "forms"))
	same(t, slices.Contains(card.Calls[0].Fields, tool.Field{Name: "can_import", Value: "fast.pyc"}), true)
	same(t, asks("forms", "x"), false)
	b.put("skills/forms/bin/send", "termux-sms-send")
	same(t, []bool{asks("forms", "x"), asks("forms", "x")}, []bool{true, true})
}

func TestWhatChangesWhileItsCardWaitsIsNotRunOrReplaced(t *testing.T) {
	b := setUp(t)
	b.save("mine", "print(1)")
	meanwhile := func(change func(), requests ...tool.Request) []tool.Record {
		records, _ := b.Step(t.Context(), func(card approval.Card) {
			change()
			b.Says(approval.AllowOnce)(card)
		}, requests...)
		return records
	}
	run := func(arg string) tool.Request { return request("skill_run", "name", "mine", "args", []string{arg}) }
	records := meanwhile(func() { b.put("skills/mine/script.py", "print(2)") }, run("first"), run("second"))
	ends(t, records[0].Result, tool.Failed, "code_changed")
	ends(t, records[1].Result, tool.Failed, "skill_changed")
	ends(t, meanwhile(func() { b.put("skills/mine/script.py", "print(3)") }, saving("mine", "pass"))[0].Result, tool.Failed, "skill_changed")
	off := func() { ok(t, b.library.Switch("mine", false, "")) }
	ends(t, meanwhile(off, run("off"), run("off too"))[1].Result, tool.Denied, "skill_off")
}

func TestTheOwnersLimitsOnPythonHold(t *testing.T) {
	b := setUp(t)
	b.save("net", "print(1)\nimport socket")
	ends(t, b.Do("skill_run", "name", "net"), tool.Denied, "python_import_blocked")
	_, err := b.Grant(t.Context(), b.Tools.Get("python_run"), approval.Terms{Tool: "python_run", Effect: approval.Refuse})
	ok(t, err)
	ends(t, b.Do("skill_run", "name", "net"), tool.Denied, "denied_by_rule")
}
