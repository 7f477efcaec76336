package files_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"joey/internal/approval"
	"joey/internal/approval/gatetest"
	"joey/internal/config"
	"joey/internal/fault/faulttest"
	"joey/internal/tool"
	"joey/internal/tools/files"
	"joey/internal/workspace"
)

var request = gatetest.Request

// withHome opens a home folder to the tools, and gives them their everyday grants.
func withHome(t *testing.T) (rig *gatetest.Rig, home string) {
	rig = gatetest.New(t)
	home, err := filepath.EvalSymlinks(t.TempDir())
	faulttest.OK(t, err)
	space, err := workspace.New(home+"/.joey/workspace", rig.Store)
	faulttest.OK(t, err)
	limits := space.Limits()
	limits.Roots = []string{"~"}
	space.Home, space.Limits = home, func() config.Workspace { return limits }
	rig.Add(files.Tools(space)...)
	for _, declared := range rig.Tools.All() {
		if declared.Everyday {
			faulttest.OK(t, rig.SetRule(t.Context(), declared, approval.Allow))
		}
	}
	faulttest.OK(t, os.WriteFile(home+"/notes", []byte("pin 1234"), 0o600))
	return rig, home
}

func TestWhatRaisesTheTier(t *testing.T) {
	rig, _ := withHome(t)
	for _, row := range []struct {
		request tool.Request
		card    tool.Risk
	}{
		{request("file_write", "path", "app/config", "content", "a"), ""},
		{request("file_edit", "path", "app/config", "old", "a", "new", "b"), ""},
		{request("file_write", "path", "app/.git/hooks/pre-commit", "content", "a"), tool.Danger},
		{request("file_edit", "path", "app/.git/hooks/pre-commit", "old", "a", "new", "b"), tool.Danger},
		{request("file_write", "path", "site.git/hooks/post-receive", "content", "a"), tool.Danger},
		{request("file_write", "path", "site.git/config", "content", "a"), tool.Danger},
		{request("file_write", "path", "__pycache__/a.pyc", "content", "a"), tool.Danger},
		{request("file_write", "path", ".BashRC", "content", "a"), tool.Danger},
		{request("file_move", "from", "app/config", "to", "app/.git"), tool.Danger},
		{request("file_move", "from", "app", "to", "renamed"), tool.Danger},
		{request("file_write", "path", "plain/config", "content", "a"), ""},
		{request("file_move", "from", "plain", "to", "archive/"), ""},
		{request("file_move", "from", "archive/plain", "to", ".git"), tool.Danger},
		{request("file_read", "path", "~/notes"), tool.Write},
		{request("file_list", "path", "~"), tool.Write},
		{request("file_grep", "path", "~", "pattern", "pin"), tool.Write},
		{request("file_glob", "path", "~", "pattern", "*"), tool.Write},
		{request("file_write", "path", "~/.termux/boot/start", "content", "a"), tool.Danger},
		{request("file_write", "path", "~/new", "content", "a"), tool.Danger},
		{request("file_move", "from", "~/new", "to", "."), tool.Danger},
	} {
		record, card := rig.Call(approval.AllowOnce, row.request)
		if (card != nil) != (row.card != "") || card != nil && card.Risk != row.card || record.Result.Status != tool.OK {
			t.Errorf("%s %s: the card is %+v, and the result %s", record.Name, record.Input, card, record.Result.Text())
		}
	}
}

func TestAllowingOneFileBeyondTheWorkspaceAllowsNoOther(t *testing.T) {
	rig, _ := withHome(t)
	rig.Call(approval.AllowAlways, request("file_read", "path", "~/notes"))
	if record, card := rig.Call(approval.Deny, request("file_read", "path", "~/notes")); card != nil || record.Result.Private == "" || record.Result.Outside == "" {
		t.Errorf("got the card %+v and %+v", card, record.Result)
	}
	// A failure before the card would tell the model what the file holds, or that it is there.
	for _, probe := range []tool.Request{
		request("file_read", "path", "~/other"),
		request("file_edit", "path", "~/notes", "old", "pin 9", "new", "x"),
		request("file_move", "from", "~/none", "to", "x"),
		request("file_delete", "path", "~/none"),
	} {
		record, _ := rig.Call(approval.Deny, probe)
		gatetest.Want(t, record.Result, tool.Denied, "denied_by_owner")
	}
}

func TestTheCardShowsTheDiff(t *testing.T) {
	rig, _ := setUp(t)
	for _, row := range []struct {
		request tool.Request
		diff    string
	}{
		{request("file_write", "path", "a", "content", "one\ntwo\n"), "+one\n+two\n"},
		{request("file_edit", "path", "a", "old", "two", "new", "t\u202ewo"), " one\n-two\n+t⟦U+202E⟧wo\n"},
		{request("file_write", "path", "a", "content", "one\n"), " one\n-t⟦U+202E⟧wo\n"},
		{request("file_delete", "path", "a"), "+++ /dev/null\n@@ -1 +0,0 @@\n-one\n"},
	} {
		if record, card := rig.Call(approval.AllowOnce, row.request); card == nil || !strings.HasSuffix(card.Calls[0].Diff, row.diff) {
			t.Errorf("%s: the card is %+v", record.Input, card)
		}
	}
}

func TestAFileThatChangesUnderItsCardIsLeft(t *testing.T) {
	rig, dir := setUp(t)
	for _, waiting := range []tool.Request{request("file_write", "path", "a", "content", "the model's"), request("file_move", "from", "b", "to", "c")} {
		faulttest.OK(t, os.MkdirAll(dir+"/b", 0o700))
		records, _ := rig.Step(t.Context(), func(card approval.Card) {
			faulttest.OK(t, os.WriteFile(dir+map[string]string{"file_write": "/a", "file_move": "/b/.bashrc"}[card.Name], []byte("the owner's"), 0o600))
			rig.Says(approval.AllowOnce)(card)
		}, waiting)
		gatetest.Want(t, records[0].Result, tool.Failed, "file_changed")
	}
}

func TestCallsOfOneStepBuildOnEachOther(t *testing.T) {
	rig, dir := setUp(t)
	records, cards := rig.Step(t.Context(), rig.Says(approval.AllowOnce),
		request("file_write", "path", "a", "content", "zero"), request("file_write", "path", "a", "content", "one"),
		request("file_edit", "path", "a", "old", "one", "new", "two"), request("file_edit", "path", "a", "old", "two", "new", "three"),
		request("file_move", "from", "a", "to", "temp/"), request("file_move", "from", "temp/a", "to", "b"),
	)
	for _, record := range records {
		gatetest.Want(t, record.Result, tool.OK, "")
	}
	if content, _ := os.ReadFile(dir + "/b"); string(content) != "three" || len(cards) != 3 {
		t.Errorf("got %q after %d cards", content, len(cards))
	}
	if record, card := rig.Call(approval.AllowOnce, request("file_edit", "path", "b", "old", "four", "new", "five")); card != nil || record.Result.Code != "edit_no_match" {
		t.Errorf("an edit that cannot work raised %+v, and ended as %+v", card, record.Result)
	}
}

func TestOverviewAndScratchFiles(t *testing.T) {
	rig, _ := setUp(t)
	gatetest.Want(t, rig.Do("temp_list"), tool.OK, "")
	for _, path := range []string{"a", "temp/deep/b", "temp/c", "app/.git/HEAD"} {
		rig.Do("file_write", "path", path, "content", "12345")
	}
	gatetest.Want(t, rig.Do("file_move", "from", "a", "to", "temp/c"), tool.Failed, "file_exists")
	gatetest.Want(t, rig.Do("file_move", "from", "temp", "to", "temp/deep"), tool.Failed, "file_unusable")
	for _, row := range [][2]string{
		{"workspace_describe", `{"name":".","files":1,"size":5},{"name":"app","files":1,"size":5,"git":true},{"name":"temp","files":2,"size":10,"purpose"`},
		{"temp_list", `"total":2`},
		{"temp_clear", `{"files":2,"size":10}`},
		{"temp_list", `"total":0`},
		{"workspace_info", `"files":2,"size":10,"max_file":104857600,"max_total":2147483648`},
	} {
		if result := rig.Do(row[0]); !strings.Contains(string(result.Data), row[1]) {
			t.Errorf("%s: got %s", row[0], result.Text())
		}
	}
	gatetest.Want(t, rig.Do("file_delete", "path", "app", "recursive", true), tool.OK, "")
	gatetest.Want(t, rig.Do("file_list", "path", "app"), tool.Failed, "file_missing")
}

func TestADenyHoldsForTheToolsThatCouldStandIn(t *testing.T) {
	rig, _ := withHome(t)
	for _, path := range []string{"diary/a", "ledger", "open/a"} {
		rig.Do("file_write", "path", path, "content", "x")
	}
	for name, subject := range map[string]string{"file_read": "diary", "file_write": "ledger"} {
		_, err := rig.Grant(t.Context(), rig.Tools.Get(name), approval.Terms{Tool: name, Effect: approval.Refuse, Subject: subject})
		faulttest.OK(t, err)
	}
	for _, denied := range []tool.Request{
		request("file_grep", "pattern", "x"),
		request("file_move", "from", "diary/a", "to", "b"),
		request("file_move", "from", "ledger", "to", "b"),
		request("file_edit", "path", "ledger", "old", "x", "new", "y"),
		request("file_edit", "path", "diary/a", "old", "a guess", "new", "y"),
	} {
		record, _ := rig.Call(approval.AllowOnce, denied)
		gatetest.Want(t, record.Result, tool.Denied, "denied_by_rule")
	}
	gatetest.Want(t, rig.Do("file_grep", "pattern", "x", "path", "open"), tool.OK, "")
	// An allow does not carry over.
	faulttest.OK(t, rig.SetRule(t.Context(), rig.Tools.Get("file_edit"), ""))
	if _, card := rig.Call(approval.Deny, request("file_edit", "path", "open/a", "old", "x", "new", "y")); card == nil {
		t.Error("the grant for writing allowed an edit")
	}
}

func TestADenyBeyondTheWorkspaceHoldsInAnyCase(t *testing.T) {
	rig, _ := withHome(t)
	_, err := rig.Grant(t.Context(), rig.Tools.Get("file_read"), approval.Terms{Tool: "file_read", Effect: approval.Refuse, Subject: "~/Taxes"})
	faulttest.OK(t, err)
	gatetest.Want(t, rig.Do("file_read", "path", "~/taxes/a"), tool.Denied, "denied_by_rule")
}

func TestAFolderNamedTildeIsNotTheHomeFolder(t *testing.T) {
	rig, home := withHome(t)
	rig.Do("file_write", "path", "./~/a", "content", "x")
	rig.Do("file_edit", "path", "./~/a", "old", "x", "new", "y")
	rig.Do("file_move", "from", "./~/a", "to", "b")
	rig.Do("file_move", "from", "b", "to", "./~")
	if content, err := os.ReadFile(home + "/.joey/workspace/~/b"); string(content) != "y" {
		t.Errorf("got %q and %v", content, err)
	}
}

func TestEachFileOfASharedCardIsChecked(t *testing.T) {
	rig, dir := setUp(t)
	records, _ := rig.Step(t.Context(), func(card approval.Card) {
		faulttest.OK(t, os.WriteFile(dir+"/b", []byte("the owner's"), 0o600))
		rig.Says(approval.AllowOnce)(card)
	}, request("file_write", "path", "a", "content", "x"), request("file_write", "path", "b", "content", "x"))
	gatetest.Want(t, records[0].Result, tool.OK, "")
	gatetest.Want(t, records[1].Result, tool.Failed, "file_changed")
}
