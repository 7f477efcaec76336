package snapshot_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"joey/internal/snapshot"
	"joey/internal/workspace"
)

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

func TestRunningCommandDoesNotCostTheLatestTurnItsUndo(t *testing.T) {
	r := newRig(t)
	r.limits.HistoryMB, r.limits.MaxFileMB = 1, 2
	r.write("video", noise(1500<<10))
	id, _ := r.call("one", func() { r.wipe("video") }, "video")
	r.call("two", func() { r.must(r.Prune()) })
	r.equal(r.undoCall(id).Restored.Restored, 1)
}

func TestPruningKeepsAChangeTogetherWithItsUndos(t *testing.T) {
	r := newRig(t)
	r.limits.HistoryMB, r.limits.MaxFileMB = 1, 2
	r.write("video", noise(1500<<10))
	id, _ := r.call("turn", func() { r.wipe("video") }, "video")
	r.undoCall(r.undoCall(id).Undo)
	r.must(r.Prune())
	r.equal(r.undone(), []bool{false})
	r.equal(r.undoCall(id).Restored.Restored, 1)
}
