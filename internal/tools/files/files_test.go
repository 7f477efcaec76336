package files_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"joey/internal/approval"
	"joey/internal/approval/gatetest"
	"joey/internal/fault/faulttest"
	"joey/internal/tool"
	"joey/internal/tools/files"
	"joey/internal/workspace"
)

func setUp(t *testing.T) (*gatetest.Rig, string) {
	rig := gatetest.New(t)
	space, err := workspace.New(filepath.Join(t.TempDir(), "space"), rig.Store)
	faulttest.OK(t, err)
	rig.Add(files.Tools(space)...)
	return rig, space.Dir
}

func TestCardsNameTheRealFile(t *testing.T) {
	rig, dir := setUp(t)
	faulttest.OK(t, os.Symlink("notes/a.md", filepath.Join(dir, "link")))
	write := func(path string) tool.Request { return gatetest.Request("file_write", "path", path, "content", "x") }
	remove := func(path string) tool.Request { return gatetest.Request("file_delete", "path", path) }
	for _, row := range []struct {
		request    tool.Request
		card, code string
	}{
		{write("./notes//a.md"), "Create notes/a.md", ""},
		{write("link"), "Replace notes/a.md", ""},
		{remove("link"), "Delete link", ""},
		{gatetest.Request("file_read", "path", dir+"/notes/a.md"), "", ""},
		{remove("notes"), "", "bad_argument"},
		{remove("nothing"), "", "file_missing"},
		{remove("notes/a.md"), "Delete notes/a.md", ""},
		{remove("notes/.."), "", "bad_argument"},
		{write("../x"), "", "outside_workspace"},
		{remove(".."), "", "outside_workspace"},
		{gatetest.Request("file_list", "path", "/"), "", "outside_workspace"},
		{gatetest.Request("file_list", "offset", -1), "", "bad_argument"},
	} {
		var shown string
		record, card := rig.Call(approval.AllowOnce, row.request)
		if card != nil {
			shown = card.Summary
		}
		if shown != row.card || record.Result.Code != row.code {
			t.Errorf("%s %s: the card said %q, and then %s", record.Name, row.request.Arguments, shown, record.Result.Text())
		}
	}
}

func TestDenyHoldsUnderEveryNameOfAFile(t *testing.T) {
	rig, dir := setUp(t)
	rig.Do("file_write", "path", "diary", "content", "x")
	faulttest.OK(t, os.Symlink("diary", filepath.Join(dir, "link")))
	_, err := rig.Grant(t.Context(), rig.Tools.Get("file_read"), approval.Terms{Tool: "file_read", Effect: approval.Refuse, Subject: "./diary"})
	faulttest.OK(t, err)
	for _, path := range []string{"diary", "a/../diary", "link", dir + "/diary"} {
		gatetest.Want(t, rig.Do("file_read", "path", path), tool.Denied, "denied_by_rule")
	}
}

func TestMarkPassesFromWriterToReader(t *testing.T) {
	rig, _ := setUp(t)
	for _, outside := range []string{"text messages", ""} {
		rig.Caller.Outside = outside
		rig.Do("file_write", "path", "note", "content", "x")
		rig.Caller.Outside = ""
		if got := rig.Do("file_read", "path", "note"); got.Outside != outside || got.Status != tool.OK {
			t.Errorf("written under %q, read as %s", outside, got.Text())
		}
	}
}

func TestLargeFileAndFolderComeInPages(t *testing.T) {
	rig, dir := setUp(t)
	whole := strings.Repeat("你", workspace.ReadLimit/3+10)
	faulttest.OK(t, os.WriteFile(filepath.Join(dir, "Large"), []byte("\ufeff"+whole), 0o600))
	first := gatetest.Data[workspace.Text](t, rig.Do("file_read", "path", "Large"))
	second := gatetest.Data[workspace.Text](t, rig.Do("file_read", "path", "Large", "offset", first.NextOffset))
	if first.Content+second.Content != whole || second.NextOffset != 0 || first.Note+second.Note != "" {
		t.Errorf("got %d and %d bytes of %d", len(first.Content), len(second.Content), len(whole))
	}

	for i := range workspace.ListLimit {
		faulttest.OK(t, os.WriteFile(filepath.Join(dir, fmt.Sprint("file", i)), nil, 0o600))
	}
	start := gatetest.Data[workspace.Listing](t, rig.Do("file_list"))
	rest := gatetest.Data[workspace.Listing](t, rig.Do("file_list", "offset", start.NextOffset))
	if len(start.Items) != workspace.ListLimit || len(rest.Items) != 1 || rest.Items[0].Name != "Large" || rest.NextOffset != 0 {
		t.Errorf("got %d entries, then %+v", len(start.Items), tool.Clip(fmt.Sprint(rest), 200))
	}
}

func TestDenyOnAFolderCoversItsFiles(t *testing.T) {
	rig, _ := setUp(t)
	_, err := rig.Grant(t.Context(), rig.Tools.Get("file_write"), approval.Terms{Tool: "file_write", Effect: approval.Refuse, Subject: "notes/"})
	faulttest.OK(t, err)
	for path, code := range map[string]string{"notes/deep/a": "denied_by_rule", "notes2/a": "", "folder/": "bad_argument"} {
		if result := rig.Do("file_write", "path", path, "content", "x"); result.Code != code {
			t.Errorf("%s: %+v", path, result)
		}
	}
}

func TestNamesWrittenUnderTheMarkMarkWhoeverListsThem(t *testing.T) {
	rig, _ := setUp(t)
	rig.Do("file_write", "path", "clean/a", "content", "x")
	rig.Caller.Outside = "text messages"
	rig.Do("file_write", "path", "planted/b", "content", "x")
	rig.Caller.Outside = ""
	for path, want := range map[string]string{"clean": "", "planted": "text messages", ".": "text messages"} {
		if got := rig.Do("file_list", "path", path).Outside; got != want {
			t.Errorf("%s is marked %q", path, got)
		}
	}
}

func TestRedactedTextCannotOverwriteTheSecret(t *testing.T) {
	rig, _ := setUp(t)
	rig.Do("file_write", "path", ".env", "content", "KEY=sk-0123456789")
	rig.Redactor.Learn("sk-0123456789")
	seen := gatetest.Data[workspace.Text](t, rig.Do("file_read", "path", ".env")).Content
	if result := rig.Do("file_write", "path", ".env", "content", seen+"\nMORE=1"); result.Code != "bad_argument" {
		t.Errorf("wrote back %q: %+v", seen, result)
	}
}

func TestFoldersNamedByAMoveUnderTheMarkCarryIt(t *testing.T) {
	rig, _ := setUp(t)
	for _, path := range []string{"one/a", "two/clean/b", "c"} {
		rig.Do("file_write", "path", path, "content", path)
	}
	rig.Caller.Outside = "text messages"
	rig.Do("file_move", "from", "one/a", "to", "one/planted/a")
	rig.Do("file_move", "from", "two/clean", "to", "two/planted")
	rig.Caller.Outside = ""
	for _, result := range []*tool.Result{rig.Do("file_list", "path", "one"), rig.Do("file_glob", "pattern", "b"), rig.Do("file_grep", "pattern", "clean")} {
		if result.Outside == "" || !strings.Contains(string(result.Data), "planted") {
			t.Errorf("got %s", result.Text())
		}
	}
	if result := rig.Do("file_glob", "pattern", "c"); result.Outside != "" {
		t.Errorf("got %s", result.Text())
	}
}
