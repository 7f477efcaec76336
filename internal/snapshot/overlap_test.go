package snapshot_test

import (
	"context"
	"errors"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"joey/internal/store/db"
)

// dieDuring runs a command whose end is never recorded, and returns its record.
func (r *rig) dieDuring(change func()) db.UndoRecord {
	var dying sync.WaitGroup
	dying.Go(func() {
		r.call("turn", func() {
			change()
			runtime.Goexit()
		})
	})
	dying.Wait()
	open, err := r.store.Read.OpenUndoRecords(r.ctx)
	r.must(err)
	return open[0]
}

func TestChangesMadeDuringACommandStayTheirMakers(t *testing.T) {
	r := newRig(t)
	var own string
	id, changes := r.call("turn", func() {
		r.write("built", "by the command")
		var err error
		own, err = r.Track(r.ctx, "Edit diary", []string{"diary"}, func() error { r.write("diary", "the owner's"); return nil })
		r.must(err)
		_, err = r.Undo(r.ctx, request{Turn: "turn"})
		r.fails(err, "undo_unfinished")
	})
	r.equal(changes.Paths, []string{"built"})
	r.undoCall(id)
	r.equal([]string{r.read("built"), r.read("diary")}, []string{"(none)", "the owner's"})
	r.undoCall(own)
	r.equal(r.read("diary"), "(none)")
}

func TestWhatEitherOfTwoCommandsMayHaveDoneIsAConflict(t *testing.T) {
	r := newRig(t)
	var inner string
	outer, _ := r.call("one", func() {
		r.write("alone", "a")
		inner, _ = r.call("two", func() { r.write("whose", "b") })
	})
	for _, id := range []string{outer, inner} {
		r.equal(r.undo(request{Call: id}).Conflicts, []string{"whose"})
	}
}

func TestCallThatNeverEndedIsUndoneAfterARestart(t *testing.T) {
	r := newRig(t)
	r.write("plan", "before")
	r.dieDuring(func() { r.write("plan", "half") })
	r.write("next day", "the owner's")
	r.must(os.Chtimes(r.path("next day"), time.Time{}, time.Now().Add(24*time.Hour)))
	r.restart()
	r.equal(r.undone(), []bool{false})
	r.write("since", "the owner's")

	r.equal(r.undo(request{Turn: "turn"}).Conflicts, []string{"next day"})
	r.undo(request{Turn: "turn", Force: true})
	r.equal([]string{r.read("plan"), r.read("since")}, []string{"before", "the owner's"})
}

func TestWorkOfACallThatIsStillRunningIsAConflict(t *testing.T) {
	r := newRig(t)
	for _, touches := range [][]string{nil, {"clone"}} {
		r.call("long", func() {
			id, _ := r.call("short", func() { r.write("clone/file", noise(8)) })
			r.equal(slices.Contains(r.undo(request{Call: id}).Conflicts, "clone/file"), true)
		}, touches...)
	}
	r.call("long", func() {
		id, _ := r.call("short", func() { r.write("elsewhere", "text") })
		r.undoCall(id)
	}, "clone")
}

func TestSaveWhileTheWorkspaceIsBeingKeptStaysTheOwners(t *testing.T) {
	r := newRig(t)
	r.write("diary", "old")
	r.write("later", "text")
	r.atFile(2, func() {
		_, err := r.Track(r.ctx, "Save", []string{"diary"}, func() error { r.write("diary", "the owner's"); return nil })
		r.must(err)
	})
	id, _ := r.call("turn", func() { r.write("built", "text") })
	r.undoCall(id)
	r.equal([]string{r.read("diary"), r.read("built")}, []string{"the owner's", "(none)"})
}

func TestUploadDuringACommandIsAConflict(t *testing.T) {
	r := newRig(t)
	upload := func(name string) {
		age()
		_, err := r.space.Add(r.ctx, "uploads", name, strings.NewReader("picture"), "an upload")
		r.must(err)
	}
	upload("earlier")
	age()
	id, _ := r.call("turn", func() {
		r.must(os.Rename(r.path("uploads/earlier"), r.path("moved")))
		upload("meanwhile")
	})
	r.equal(r.undo(request{Call: id}).Conflicts, []string{"uploads/meanwhile"})
}

func TestOldFileMovedInLongAfterAKillIsAConflict(t *testing.T) {
	r := newRig(t)
	record := r.dieDuring(func() {})
	r.must(r.store.Write(r.ctx, func(ctx context.Context, q *db.Queries) error {
		yesterday := db.OpenUndoRecordParams{ID: record.ID, RunsCode: 1, CreatedAt: time.Now().Add(-24 * time.Hour).UnixMilli()}
		return errors.Join(q.DeleteUndoRecord(ctx, record.ID), q.OpenUndoRecord(ctx, yesterday),
			q.SetStateBefore(ctx, db.SetStateBeforeParams{ID: record.ID, StateBefore: record.StateBefore}))
	}))
	r.write("photo", "the owner's")
	r.must(os.Chtimes(r.path("photo"), time.Time{}, time.Unix(1e9, 0)))
	age()
	r.restart()
	r.equal(r.undo(request{Call: record.ID}).Conflicts, []string{"photo"})
}

func TestRecordThatHasLostWhatItKeptDoesNotStayOpen(t *testing.T) {
	r := newRig(t)
	r.write("plan", "before")
	r.dieDuring(func() { r.write("plan", "half") })
	r.wipe(r.home + "/history")
	r.restart()
	open, err := r.store.Read.OpenUndoRecords(r.ctx)
	r.equal([]any{len(open), err}, []any{0, nil})
}
