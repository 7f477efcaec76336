package snapshot_test

import (
	"maps"
	"os"
	"strings"
	"testing"

	"joey/internal/tool"
	"joey/internal/workspace"
)

func TestNamedPathsAreKeptWhateverTheirSize(t *testing.T) {
	r := newRig(t)
	r.write("videos/clip", noise(workspace.MB+1))
	r.write("film", noise(workspace.MB+1))
	r.write("bystander", noise(workspace.MB+1))
	age()
	before := r.tree()
	id, err := r.Track(r.ctx, "Delete", []string{"videos"}, func() error { r.wipe("videos"); return nil })
	r.must(err)
	r.equal(r.undoCall(id).Note, "")
	r.equal(maps.Equal(r.tree(), before), true)

	// The command's scans leave out what the other calls keep.
	_, changes := r.call("turn", func() { r.must(os.Rename(r.path("film"), r.path("moved"))) }, "film", "moved")
	r.equal(changes, &tool.Changes{Count: 2, Paths: []string{"moved"}})
	r.writing("turn", "videos/clip", "short")
	r.call("turn", func() { r.write("built", "text") })
	after, undone := r.tree(), r.undo(request{Turn: "turn"})
	r.equal([]any{undone.Done, undone.Note, maps.Equal(r.tree(), before)}, []any{true, "", true})
	r.equal([]any{r.undoCall(undone.Undo).Note, maps.Equal(r.tree(), after)}, []any{"", true})
	r.equal(strings.Contains(r.stored(), r.read("bystander")), false)
}

func TestFileThatACommandGrewPastTheQuotaGoesBack(t *testing.T) {
	r := newRig(t)
	large := noise(workspace.MB + 1)
	r.write("notes", "small")
	id, changes := r.call("turn", func() { r.write("notes", large) })
	r.equal(changes.Note, "")
	r.write("notes", large+"and the owner's")
	r.equal(r.undo(request{Call: id}).Conflicts, []string{"notes"})
	forced := r.undo(request{Call: id, Force: true})
	r.equal(r.read("notes") == "small", true)
	r.undoCall(forced.Undo)
	r.equal(r.read("notes") == large+"and the owner's", true)
}

func TestChangeToANamedPathThatCannotBeReadIsRefused(t *testing.T) {
	r := newRig(t)
	r.write("papers/sealed", "text")
	r.must(os.Chmod(r.path("papers/sealed"), 0))
	for _, path := range []string{"papers", "papers/sealed"} {
		_, err := r.Track(r.ctx, "Delete", []string{path}, func() error { r.wipe(path); return nil })
		r.fails(err, "cannot_keep")
	}
	r.must(r.space.Exists("papers/sealed"))
}

func TestWhatCannotBeKeptIsNamedAndNeverRemoved(t *testing.T) {
	r := newRig(t)
	large := strings.Repeat("x", workspace.MB+1)
	r.write("goes", large)
	r.write("locked/file", "text")
	r.must(os.Chmod(r.path("locked"), 0))
	taken, err := r.Create(r.ctx, "", "")
	r.must(err)
	r.equal([]any{taken.Files, taken.Note}, []any{int64(0), "Left out as too large or unreadable: 2."})

	id, changes := r.call("turn", func() {
		r.write("made/large", large)
		r.write("made/small", "text")
		r.write("sealed", "text")
		r.must(os.Chmod(r.path("sealed"), 0))
		r.wipe("goes")
	})
	const names = `"goes", "made/large", "sealed".`
	for _, note := range []string{changes.Note, r.undoCall(id).Note, r.restore(taken.ID).Note} {
		if !strings.HasSuffix(note, names) {
			t.Errorf("the note is %q", note)
		}
	}
	r.must(os.Chmod(r.path("locked"), 0o700))
	r.must(os.Chmod(r.path("sealed"), 0o600))
	r.restore(taken.ID, "locked")
	r.restore(taken.ID, "locked/file")
	r.equal([]string{r.read("made/large"), r.read("made/small"), r.read("locked/file"), r.read("sealed")}, []string{large, "(none)", "text", "text"})
}

func TestFileIsKeptOnceTheQuotaAllows(t *testing.T) {
	r := newRig(t)
	r.write("videos/clip", strings.Repeat("x", workspace.MB+1))
	age()
	r.snap()
	r.limits.MaxFileMB = 2
	r.snap()
	r.equal([]int64{r.snapshots()[1].Files, r.snapshots()[0].Files}, []int64{0, 1})
}

func TestUndoThatLeftAFileCanBeTriedAgain(t *testing.T) {
	r := newRig(t)
	r.write("plan", "first")
	id := r.writing("turn", "plan", "second")
	r.must(os.Chmod(r.path("plan"), 0))
	r.equal(strings.HasSuffix(r.undoCall(id).Note, `"plan".`), true)
	r.equal(r.undone(), []bool{false})
	r.must(os.Chmod(r.path("plan"), 0o644))
	r.undoCall(id)
	r.equal([]any{r.read("plan"), r.undone()}, []any{"first", []bool{true}})
}

func TestBackupIsKeptAsAnyFileIs(t *testing.T) {
	r := newRig(t)
	const path = "exports/joey-backup-2026-03-01-093000.zip"
	r.write(path, "the only copy")
	id, _ := r.call("turn", func() { r.must(os.Rename(r.path(path), r.path("mine.zip"))) }, path, "mine.zip")
	r.undoCall(id)
	r.equal([]string{r.read(path), r.read("mine.zip")}, []string{"the only copy", "(none)"})
}
