package app_test

import (
	"os"
	"path/filepath"
	"testing"

	"joey/internal/git/gittest"
)

func TestUndoingOneGitCallLeavesWhatLaterOnesNeed(t *testing.T) {
	d, _, _, _ := withGitHost(t)
	last := func(name string, arguments object) string {
		d.gitTool(name, arguments).Is("status", "ok")
		return d.Get("/api/audit").Text("items.0.id")
	}
	created := last("init", object{})
	must(t, os.WriteFile(filepath.Join(d.Server.Workspace.Dir, "a.txt"), []byte("one\n"), 0o600))
	calls := []string{last("add", object{}), last("commit", object{"message": "First"})}
	last("branch", object{"name": "side"})
	d.Do("POST /api/undo", object{"call": created}).Is("done", false).Has("conflicts", ".git/HEAD")
	for _, call := range calls {
		d.Do("POST /api/undo", object{"call": call}).Is("done", true)
		gittest.Run(t, d.Server.Workspace.Dir, "fsck")
	}
	equal(t, []string{gittest.Run(t, d.Server.Workspace.Dir, "show", "side:a.txt")}, "one")
}
