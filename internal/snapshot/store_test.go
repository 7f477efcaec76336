package snapshot_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"joey/internal/snapshot"
	"joey/internal/workspace"
)

func TestUnchangedContentIsStoredOnceAndNotReadAgain(t *testing.T) {
	r := newRig(t)
	photo := noise(200 << 10)
	r.write("photos/a", photo)
	r.write("photos/b", photo)
	r.must(unix.Mkfifo(r.path("pipe"), 0o600))
	age()
	r.snap()
	size := len(r.stored())
	r.equal(strings.Count(r.stored(), photo), 1)

	watch, err := unix.InotifyInit1(unix.IN_NONBLOCK | unix.IN_CLOEXEC)
	r.must(err)
	defer func() { _ = unix.Close(watch) }()
	_, err = unix.InotifyAddWatch(watch, r.path("photos/a"), unix.IN_OPEN)
	r.must(err)
	opened := func() bool {
		n, _ := unix.Read(watch, make([]byte, 4096))
		return n > 0
	}
	r.restart()
	r.snap()
	r.equal([]any{len(r.stored()), opened(), r.snapshots()[0].Files}, []any{size, false, int64(2)})
	r.must(os.Chmod(r.path("photos/a"), 0o600))
	r.snap()
	r.equal(opened(), true)
}

func TestEditThatKeepsSizeAndTimeIsSeen(t *testing.T) {
	r := newRig(t)
	const name = "a/b/c/d/e/counter"
	for i := range 50 {
		r.write(name, fmt.Sprintf("%02d", i))
		r.must(os.Chtimes(r.path(name), time.Time{}, time.Unix(1e9, 0)))
		if i%5 == 0 {
			age()
		}
		text, err := r.Read(r.ctx, r.snap(), name, workspace.Part{})
		r.must(err)
		r.equal(text.Content, fmt.Sprintf("%02d", i))
	}
}

func TestOneAutomaticSnapshotBeforeATurnsFirstCommand(t *testing.T) {
	r := newRig(t)
	r.writing("one", "script", "text")
	r.equal(len(r.snapshots()), 0)
	r.call("one", func() { r.write("a", "") })
	r.call("one", func() { r.write("b", "") })
	r.equal([]any{len(r.snapshots()), r.snapshots()[0].Automatic, r.snapshots()[0].Files}, []any{1, true, int64(1)})
	r.call("two", func() {})
	r.call("three", func() {})
	r.equal([]any{len(r.snapshots()), r.snapshots()[0].Files}, []any{2, int64(3)})
}

func TestDiffSaysWhatLinesCannot(t *testing.T) {
	r := newRig(t)
	r.limits.MaxFileMB = 10
	long := strings.Repeat("line\n", workspace.DiffLimit/4)
	for _, name := range []string{"lines", "mode", "time", "kind", "long", "same"} {
		r.write(name, map[bool]string{true: long, false: "old\n"}[name == "long"])
	}
	id := r.snap()
	r.write("lines", "new\n")
	r.write("long", long+"more")
	r.must(os.Chmod(r.path("mode"), 0o700))
	r.must(os.Chtimes(r.path("time"), time.Time{}, time.Unix(1e9, 0)))
	r.wipe("kind")
	r.write("kind/file", "")
	for name, want := range map[string]string{
		"lines": "-old\n+new\n", "mode": "to 700\n", "time": "Only the time", "kind": "From a file to a folder", "long": "Too large to compare",
	} {
		changed, err := r.Diff(r.ctx, id, name)
		if r.must(err); !strings.Contains(changed.Diff, want) {
			t.Errorf("the diff of %s is %q", name, changed.Diff)
		}
	}
	unchanged, err := r.Diff(r.ctx, id, "same")
	r.must(err)
	r.equal(unchanged.Diff, "")
	for _, paths := range [][]string{{"typo"}, {""}, {"../joey.db"}} {
		_, err = r.Restore(r.ctx, id, paths)
		r.fails(err, "not_in_snapshot")
	}
	r.equal(r.read("lines"), "new\n")
}

func TestDamagedContentIsNeverRestored(t *testing.T) {
	r := newRig(t)
	r.write("letter", "the kept words")
	id := r.snap()
	packs, err := filepath.Glob(r.home + "/history/*")
	r.must(err)
	r.write(packs[0], strings.Replace(r.read(packs[0]), "kept", "lost", 1))
	r.write("letter", "today's")
	_, err = r.Restore(r.ctx, id, nil)
	r.fails(err, "history_damaged")
	r.equal(r.read("letter"), "today's")
	content, _, err := r.Open(r.ctx, id, "letter")
	r.must(err)
	_, err = io.ReadAll(content)
	r.fails(err, "history_damaged")
	r.must(content.Close())
}

func TestHistoryStartsAfreshWhenItsFolderIsEmptied(t *testing.T) {
	r := newRig(t)
	r.write("notes/letter", "words")
	age()
	r.snap()
	r.wipe(r.home + "/history")
	id, _ := r.call("turn", func() { r.wipe("notes") })
	r.undoCall(id)
	r.equal(r.read("notes/letter"), "words")
}

func TestPruningKeepsTheNewestWithinTheLimit(t *testing.T) {
	r := newRig(t)
	r.limits.HistoryMB = 1
	present, named := noise(900<<10), noise(900<<10)
	r.write("present", present)
	r.write("named", named)
	kept := r.snap()
	r.wipe("named")
	var versions []string
	for i := range 6 {
		versions = append(versions, noise(300<<10))
		r.call(fmt.Sprint(i), func() { r.write("draft", versions[i]) })
	}
	r.must(r.Prune())
	// Three earlier versions fit, so three turns can go back.
	r.equal([]int{len(r.undone()), len(r.snapshots())}, []int{3, 1 + 3})
	for i, version := range versions {
		r.equal([]any{i, strings.Contains(r.stored(), version)}, []any{i, i >= 2})
	}
	_, err := r.Undo(r.ctx, request{Turn: "2"})
	r.fails(err, "nothing_to_undo")
	for _, turn := range []string{"5", "4", "3"} {
		r.undo(request{Turn: turn})
	}
	r.equal(r.read("draft") == versions[2], true)
	r.restore(kept)
	r.equal(r.read("named") == named && r.read("present") == present, true)
}

func TestNewestTurnStaysWhateverItCosts(t *testing.T) {
	r := newRig(t)
	r.limits.HistoryMB = 1
	for _, name := range []string{"a", "b", "c"} {
		r.write(name, noise(900<<10))
	}
	r.writing("older", "note", "text")
	before := r.tree()
	for _, name := range []string{"a", "b", "c"} {
		r.call("newest", func() { r.wipe(name) }, name)
	}
	r.must(r.Prune())
	r.equal(len(r.undone()), 3)
	r.undo(request{Turn: "newest"})
	r.equal(r.tree(), before)
}

func TestPruningHoldsToTheCounts(t *testing.T) {
	r := newRig(t)
	r.snap()
	for i := range snapshot.MostAutomatic + 5 {
		r.call(fmt.Sprint(i), func() { r.write("counter", fmt.Sprint(i)) })
	}
	r.must(r.Prune())
	r.equal([]int{len(r.snapshots()), len(r.undone())}, []int{1 + snapshot.MostAutomatic, snapshot.MostAutomatic + 5})
	for i := range snapshot.MostRecords {
		r.writing(fmt.Sprint("writes", i/100), "counter", fmt.Sprint(i%2))
	}
	r.must(r.Prune())
	r.equal([]int{len(r.snapshots()), len(r.undone())}, []int{1, snapshot.MostRecords})
}

func TestDeletedSnapshotsContentLeavesTheDisk(t *testing.T) {
	r := newRig(t)
	r.write("stays", "common words")
	r.write("secret-name", "secret words")
	id := r.snap()
	r.wipe("secret-name")
	r.write(r.home+"/history/123", "left by a kill")
	r.must(r.Delete(r.ctx, id))
	r.fails(r.Delete(r.ctx, id), "no_such_snapshot")
	r.restart()
	r.must(r.Prune())
	for text, want := range map[string]bool{"common words": true, "secret": false, "kill": false} {
		r.equal([]any{text, strings.Contains(r.stored(), text)}, []any{text, want})
	}
}

func TestPruningBesideScansLosesNothing(t *testing.T) {
	r := newRig(t)
	stop := make(chan struct{})
	var pruning sync.WaitGroup
	defer pruning.Wait()
	defer close(stop)
	pruning.Go(func() {
		for {
			select {
			case <-stop:
				return
			case <-time.After(100 * time.Microsecond):
				_ = r.Prune() // It mostly has to give way.
			}
		}
	})
	// The same few contents keep losing their last holder, and being found again.
	for i := range 100 {
		r.write("file", fmt.Sprint("version ", i%3))
		id := r.snap()
		r.write("file", "other")
		time.Sleep(time.Duration(i%10) * time.Millisecond)
		text, err := r.Read(r.ctx, id, "file", workspace.Part{})
		r.must(err)
		r.equal(text.Content, fmt.Sprint("version ", i%3))
		r.must(r.Delete(r.ctx, id))
		time.Sleep(time.Duration(i%7) * time.Millisecond)
	}
}
