package snapshot_test

import (
	"os"
	"strings"
	"testing"

	"joey/internal/fault"
	"joey/internal/snapshot"
	"joey/internal/tool"
	"joey/internal/workspace"
)

type request = snapshot.UndoRequest

func (r *rig) fails(err error, code string) {
	r.t.Helper()
	if !fault.Is(err, code) {
		r.t.Fatalf("got %v, want %s", err, code)
	}
}

func (r *rig) undone() (states []bool) {
	items, err := r.Undoables(r.ctx, "chat")
	r.must(err)
	for _, item := range items {
		states = append(states, item.Undone)
	}
	return states
}

func TestUndoTakesBackNewFoldersAndTwiceIsHarmless(t *testing.T) {
	r := newRig(t)
	id, changes := r.call("turn", func() { r.write("a/b/note", "text") }, "a/b/note")
	r.equal(changes, &tool.Changes{Count: 1, Paths: []string{"a/b/note"}})
	first := r.undoCall(id)
	r.equal(first.Restored.Restored, 1)
	r.equal(r.tree(), map[string]string{})
	r.equal(r.told, []string{`chat: "a/b/note"`})

	r.write("a/b/note", "text")
	r.equal(r.undoCall(id), snapshot.Undone{Done: true, Conflicts: []string{}})
	r.equal(r.read("a/b/note"), "text")
	r.wipe("a")

	r.equal(r.undone(), []bool{true})
	redo := r.undoCall(first.Undo)
	r.equal(r.undone(), []bool{false})
	r.undoCall(redo.Undo)
	r.equal(r.undone(), []bool{true})
}

func TestLaterWorkIsNamedAndRecoverable(t *testing.T) {
	r := newRig(t)
	r.write("plan", "first")
	r.writing("turn", "plan", "second")
	r.writing("turn", "other", "new")
	r.write("plan", "the owner's")
	r.equal(r.undo(request{Turn: "turn"}), snapshot.Undone{Conflicts: []string{"plan"}})
	r.equal(r.read("other"), "new")
	r.equal(len(r.told), 0)

	forced := r.undo(request{Turn: "turn", Force: true})
	r.equal([]string{r.read("plan"), r.read("other")}, []string{"first", "(none)"})
	r.undoCall(forced.Undo)
	r.equal(r.read("plan"), "the owner's")
}

func TestWorkBetweenTheCallsOfATurnIsAConflict(t *testing.T) {
	r := newRig(t)
	r.writing("turn", "plan", "one")
	r.write("plan", "one, and the owner's")
	r.writing("turn", "plan", "one, and the owner's, and two")
	r.equal(r.undo(request{Turn: "turn"}).Conflicts, []string{"plan"})
}

func TestFolderStaysForFilesPutThereSince(t *testing.T) {
	r := newRig(t)
	id := r.writing("turn", "notes/a", "a")
	r.write("notes/deeper/b", "b")
	r.equal(r.undoCall(id).Note, "")
	r.equal([]string{r.read("notes/a"), r.read("notes/deeper/b")}, []string{"(none)", "b"})
}

func TestReadOnlyFoldersGoAndComeBack(t *testing.T) {
	r := newRig(t)
	id, _ := r.call("turn", func() {
		r.write("cache/module/file", "text")
		r.must(os.Chmod(r.path("cache/module"), 0o555))
		r.must(os.Chmod(r.path("cache"), 0o555))
	})
	made, undo := r.tree(), r.undoCall(id).Undo
	r.equal(r.tree(), map[string]string{})
	r.undoCall(undo)
	r.equal(r.tree(), made)
}

func TestUndoWritesThroughNoLink(t *testing.T) {
	r := newRig(t)
	r.write("notes/a", "old")
	r.write("elsewhere/a", "new")
	id := r.writing("turn", "notes/a", "new")
	r.wipe("notes")
	r.must(os.Symlink("elsewhere", r.path("notes")))
	r.equal(r.undo(request{Call: id}).Conflicts, []string{"notes", "notes/a"})
	r.undo(request{Call: id, Force: true})
	r.equal([]string{r.read("notes/a"), r.read("elsewhere/a")}, []string{"old", "new"})
}

func TestUndoReachesTheOwnersRoots(t *testing.T) {
	r := newRig(t)
	root := t.TempDir()
	r.limits.Roots = []string{root}
	r.write(root+"/old", "text")
	id, _ := r.call("turn", func() {
		r.write(root+"/new/file", "text")
		r.write("copy", "text")
		r.wipe(root + "/old")
	}, root+"/old", root+"/new/file", "copy")
	r.limits.Roots = nil
	_, err := r.Undo(r.ctx, request{Call: id})
	r.fails(err, "outside_workspace")

	r.limits.Roots = []string{root}
	r.undoCall(id)
	left, _ := os.ReadDir(root)
	r.equal([]any{len(left), r.read(root + "/old"), r.read("copy")}, []any{1, "text", "(none)"})
}

func TestMarkIsNeitherWashedOffNorAdded(t *testing.T) {
	r := newRig(t)
	put := func(name, content, outside string) {
		_, err := r.space.Write(r.ctx, name, strings.NewReader(content), outside)
		r.must(err)
	}
	marks := func() (found []string) {
		for _, name := range []string{"web", "web/page", "mine", "built"} {
			info, err := r.space.Stat(name)
			r.must(err)
			mark, err := r.space.Mark(r.ctx, name, info)
			r.must(err)
			found = append(found, mark)
		}
		return found
	}
	put("web/page", "theirs", "a web page")
	put("mine", "mine", "")
	age() // A command's span starts a little early.
	r.must(r.space.Expose(r.ctx, func() error { r.write("built", "made"); return nil }))
	want, id := []string{"a web page", "a web page", "", workspace.CommandOutput}, r.snap()
	r.equal(marks(), want)

	age()
	swap := func() {
		r.must(r.space.Delete(r.ctx, "web/page"))
		r.must(r.space.Delete(r.ctx, "web"))
		put("mine", "theirs", "a web page")
		put("built", "mine", "")
	}
	call, _ := r.call("turn", swap, "web", "mine", "built")
	r.undoCall(call)
	r.equal(marks(), want)
	swap()
	r.restore(id)
	r.equal(marks(), want)
}

func TestClosedPathsAreUndoneAndNeverShown(t *testing.T) {
	r := newRig(t)
	r.limits.BlockedExtensions = []string{".kdbx"}
	r.write(".ssh/key", "one")
	r.write("vault.kdbx", "one")
	taken := r.snap()
	id, changes := r.call("turn", func() {
		r.write(".ssh/key", "two")
		r.write("vault.kdbx", "two")
	})
	r.equal(changes, &tool.Changes{Count: 2, Paths: []string{}})
	diffs, _, diffsErr := r.CallChanges(r.ctx, id, 0, 10)
	since, sinceErr := r.Changes(r.ctx, taken)
	listed, listErr := r.Browse(r.ctx, taken, "")
	r.equal([]any{len(diffs), len(since), len(listed), diffsErr, sinceErr, listErr}, []any{0, 0, 0, nil, nil, nil})
	for _, path := range []string{".ssh/key", "x/../.ssh", "vault.kdbx", r.path("vault.kdbx")} {
		_, _, err := r.Open(r.ctx, taken, path)
		r.fails(err, "path_closed")
		_, err = r.Diff(r.ctx, taken, path)
		r.fails(err, "path_closed")
	}

	r.write("vault.kdbx", "three")
	r.equal(r.undo(request{Call: id}).Conflicts, []string{"(closed files)"})
	r.undo(request{Call: id, Force: true})
	r.equal([]string{r.read(".ssh/key"), r.read("vault.kdbx"), r.told[0]}, []string{"one", "one", "chat: closed files"})
}

func TestRestoreLeavesClosedPathsAndSaysSo(t *testing.T) {
	r := newRig(t)
	r.limits.BlockedExtensions = []string{".kdbx"}
	r.write("vault.kdbx", "old")
	r.write("note", "old")
	id := r.snap()
	for _, name := range []string{"vault.kdbx", "note", ".ssh/key"} {
		r.write(name, "new")
	}
	r.equal(strings.HasSuffix(r.restore(id).Note, "closed files."), true)
	r.equal([]string{r.read("vault.kdbx"), r.read(".ssh/key"), r.read("note")}, []string{"new", "new", "old"})
}
