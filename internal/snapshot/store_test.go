package snapshot_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"joey/internal/workspace"
)

// watch returns whether a file has been opened since the last time of asking.
func (r *rig) watch(t *testing.T, name string) (opened func() bool) {
	watch, err := unix.InotifyInit1(unix.IN_NONBLOCK | unix.IN_CLOEXEC)
	r.must(err)
	t.Cleanup(func() { _ = unix.Close(watch) })
	_, err = unix.InotifyAddWatch(watch, r.path(name), unix.IN_OPEN)
	r.must(err)
	return func() bool {
		n, _ := unix.Read(watch, make([]byte, 4096))
		return n > 0
	}
}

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

	opened := r.watch(t, "photos/a")
	r.restart()
	r.snap()
	r.equal([]any{len(r.stored()), opened(), r.snapshots()[0].Files}, []any{size, false, int64(2)})
	r.must(os.Chmod(r.path("photos/a"), 0o600))
	r.snap()
	r.equal(opened(), true)
}

// A second change within one tick of the clock would leave every time as it is.
func TestFileThatChangedAsItWasScannedIsReadOnceMore(t *testing.T) {
	r := newRig(t)
	r.write("first", "text")
	r.write("then/counter", "1")
	r.atFile(1, func() { r.write("then/counter", "2") })
	r.snap()
	opened := r.watch(t, "then/counter")
	age()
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
