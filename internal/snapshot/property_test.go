package snapshot_test

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"joey/internal/proptest"
	"joey/internal/snapshot"
	"joey/internal/store"
	"joey/internal/workspace"
)

// Few names make for many collisions. "a-b" sorts between "a" and "a/a".
var anyPath = rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{"a", "a-b", ".git", "\xff é\n"}), 1, 3), func(names []string) string {
	return strings.Join(names, "/")
})

// operation draws a change, which may fail or do nothing, and the paths that it touches.
func (r *rig) operation(t *rapid.T) (change func(), touches []string) {
	name, other := anyPath.Draw(t, "path"), anyPath.Draw(t, "other")
	content := rapid.SampledFrom([]string{"", "one", "two", "three"}).Draw(t, "content")
	mode := rapid.SampledFrom([]fs.FileMode{0o700, 0o755, 0o555}).Draw(t, "mode")
	verb := rapid.SampledFrom([]string{"write", "write", "write", "folder", "link", "remove", "move", "chmod", "touch"}).Draw(t, "verb")
	path := r.path(name)
	// A tool is given paths with no link in them.
	reachable := func(name string) bool {
		if !r.behindLink(name) {
			_ = os.MkdirAll(filepath.Dir(r.path(name)), 0o750)
		}
		return !r.behindLink(name)
	}
	return func() {
		if !reachable(name) {
			return
		}
		info, err := os.Lstat(path)
		isLink := err == nil && info.Mode()&fs.ModeSymlink != 0
		switch {
		case verb == "write" && !isLink:
			_ = os.WriteFile(path, []byte(content), 0o640)
		case verb == "folder":
			_ = os.Remove(path)
			_ = os.Mkdir(path, 0o711)
		case verb == "link":
			_ = os.RemoveAll(path)
			_ = os.Symlink(other, path)
		case verb == "remove":
			_ = os.RemoveAll(path)
		case verb == "move" && reachable(other):
			_ = os.Rename(path, r.path(other))
		case verb == "chmod" && !isLink:
			_ = os.Chmod(path, mode)
		case verb == "touch" && !isLink:
			_ = os.Chtimes(path, time.Time{}, time.Unix(1e9, int64(len(content))))
		}
	}, []string{name, other}
}

func (r *rig) behindLink(name string) bool {
	for parent := filepath.Dir(name); parent != "."; parent = filepath.Dir(parent) {
		if _, err := os.Readlink(r.path(parent)); err == nil {
			return true
		}
	}
	return false
}

func (r *rig) shuffle(t *rapid.T, most int) {
	for range rapid.IntRange(0, most).Draw(t, "operations") {
		change, _ := r.operation(t)
		change()
	}
}

// check gives each run a random workspace, and the history of all the runs before it.
func check(t *testing.T, property func(*rig, *rapid.T)) {
	r := newRig(t)
	proptest.Check(t, func(run *rapid.T) {
		r.t = run
		defer func() { r.t = t }()
		r.wipe(".")
		r.must(os.Mkdir(r.space.Dir, 0o700))
		r.shuffle(run, 20)
		if rapid.Bool().Draw(run, "aged") {
			age()
		}
		property(r, run)
	})
}

func TestAnySnapshotIsRestoredExactlyAndTheRestoreUndone(t *testing.T) {
	check(t, func(r *rig, t *rapid.T) {
		then, id := r.tree(), r.snap()
		r.shuffle(t, 5)
		spare := r.snap()
		r.shuffle(t, 5)
		if rapid.Bool().Draw(t, "prune") {
			r.must(r.Delete(r.ctx, spare))
			r.must(r.Prune())
			r.restart()
		}
		now, outcome := r.tree(), r.restore(id)
		r.equal(r.tree(), then)
		r.equal(outcome.Note, "")
		if r.equal(outcome.Undo == "", maps.Equal(now, then)); outcome.Undo != "" {
			r.undoCall(outcome.Undo)
			r.equal(r.tree(), now)
		}
	})
}

func TestRestoringOnePathLeavesTheRest(t *testing.T) {
	check(t, func(r *rig, t *rapid.T) {
		then, id := r.tree(), r.snap()
		if len(then) == 0 {
			return
		}
		chosen := rapid.SampledFrom(slices.Sorted(maps.Keys(then))).Draw(t, "chosen")
		r.shuffle(t, 10)
		want := r.tree()
		maps.DeleteFunc(want, func(path, _ string) bool { return workspace.Within(path, chosen) })
		for path, what := range then {
			if workspace.Within(path, chosen) || workspace.Within(chosen, path) && !strings.HasPrefix(want[path], "d") {
				want[path] = what
			}
		}
		r.restore(id, chosen)
		r.equal(r.tree(), want)
	})
}

// calls runs a turn, and returns the calls that changed something, each with the tree before it.
func (r *rig) calls(t *rapid.T, turn string, between func()) (ids []string, trees []map[string]string) {
	for range rapid.IntRange(1, 5).Draw(t, "calls") {
		change, touches := r.operation(t)
		if rapid.Bool().Draw(t, "command") {
			touches = nil
		}
		before := r.tree()
		id, changes := r.call(turn, change, touches...)
		if r.equal(changes == nil, maps.Equal(before, r.tree())); changes != nil {
			ids, trees = append(ids, id), append(trees, before)
		}
		between()
	}
	return ids, trees
}

func TestAnyTurnIsUndoneExactlyWholeOrCallByCall(t *testing.T) {
	check(t, func(r *rig, t *rapid.T) {
		turn := store.NewID()
		ids, trees := r.calls(t, turn, func() {})
		if len(ids) == 0 {
			return
		}
		end, whole := r.tree(), r.undo(snapshot.UndoRequest{Turn: turn})
		r.equal(whole.Conflicts, []string{})
		r.equal(r.tree(), trees[0])
		if whole.Undo == "" {
			return // The calls cancelled out.
		}
		r.undoCall(whole.Undo)
		r.equal(r.tree(), end)
		for i, id := range slices.Backward(ids) {
			r.undoCall(id)
			r.equal(r.tree(), trees[i])
		}
	})
}

func TestUndoNeverLosesOtherWorkUnannounced(t *testing.T) {
	check(t, func(r *rig, t *rapid.T) {
		turn := store.NewID()
		ids, _ := r.calls(t, turn, func() { r.shuffle(t, 1) })
		if len(ids) == 0 {
			return
		}
		r.shuffle(t, 2)
		var mine []string
		for _, name := range rapid.SliceOfN(anyPath, 0, 3).Draw(t, "later") {
			if _, err := os.Readlink(r.path(name)); err != nil && !r.behindLink(name) && os.WriteFile(r.path(name), []byte("mine"), 0o600) == nil {
				mine = append(mine, name)
			}
		}
		now, outcome := r.tree(), r.undo(snapshot.UndoRequest{Turn: turn})
		if !outcome.Done {
			r.equal(r.tree(), now)
			outcome = r.undo(snapshot.UndoRequest{Turn: turn, Force: true})
		}
		for _, name := range mine {
			if r.tree()[name] != now[name] && !slices.Contains(outcome.Conflicts, name) {
				t.Fatalf("%q was overwritten, and the conflicts were %q", name, outcome.Conflicts)
			}
		}
		if r.equal(outcome.Done, true); outcome.Undo != "" {
			r.undoCall(outcome.Undo)
		}
		r.equal(r.tree(), now)
	})
}
