package workspace_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"joey/internal/fault/faulttest"
	"joey/internal/store/storetest"
	"joey/internal/workspace"
)

const page = "a web page"

func wantMarks(t *testing.T, space *workspace.Workspace, marks map[string]string) {
	t.Helper()
	for path, want := range marks {
		if got := read(t, space, path).OutsideText(); got != want {
			t.Errorf("%s is marked %q, want %q", path, got, want)
		}
	}
}

// apart keeps what comes next out of the slack that file times are given.
func apart() { time.Sleep(50 * time.Millisecond) }

func TestMarkLastsAsLongAsTheContent(t *testing.T) {
	space := newSpace(t)
	for _, path := range []string{"kept", "rewritten", "deleted", "edited", "folder/moved"} {
		write(t, space, path, "x", page)
	}
	write(t, space, "rewritten", "y", "")
	faulttest.OK(t, space.Delete(t.Context(), "deleted"))
	apart()
	put(t, space, "deleted", "the owner's")
	put(t, space, "edited", "x and more")
	faulttest.OK(t, os.Rename(filepath.Join(space.Dir, "folder"), filepath.Join(space.Dir, "renamed")))
	write(t, space, "folder/moved", "z", "")
	wantMarks(t, space, map[string]string{"kept": page, "rewritten": "", "deleted": "", "edited": page, "renamed/moved": page, "folder/moved": ""})
}

func TestWhatACommandWritesIsMarked(t *testing.T) {
	space := newSpace(t)
	put(t, space, "before", "x")
	apart()
	faulttest.OK(t, space.Expose(t.Context(), func() error {
		put(t, space, "during", "x")
		put(t, space, "backdated", "x")
		return os.Chtimes(filepath.Join(space.Dir, "backdated"), time.Unix(1, 0), time.Unix(1, 0))
	}))
	apart()
	put(t, space, "after", "x")
	wantMarks(t, space, map[string]string{"before": "", "during": workspace.CommandOutput, "backdated": workspace.CommandOutput, "after": ""})
}

func TestRecoverEndsTheSpanOfAKilledCommand(t *testing.T) {
	database := storetest.New(t)
	space, err := workspace.New(t.TempDir(), database)
	faulttest.OK(t, err)
	faulttest.OK(t, space.Expose(t.Context(), func() error {
		put(t, space, "during", "x")
		faulttest.OK(t, database.Write(t.Context(), workspace.Recover))
		apart()
		put(t, space, "after", "x")
		wantMarks(t, space, map[string]string{"during": workspace.CommandOutput, "after": ""})
		return nil
	}))
}

func TestMarksOutlastEditsAndMovesAndReachSearches(t *testing.T) {
	space := newSpace(t)
	write(t, space, "folder/planted", "x", page)
	put(t, space, "downloads/fetched", "x")
	put(t, space, "clean", "z")
	for from, to := range map[string]string{"folder": "renamed", "downloads/fetched": "kept", "clean": "still clean"} {
		faulttest.OK(t, space.Move(t.Context(), from, to, workspace.Moving{}))
	}
	_, err := space.Edit(t.Context(), "renamed/planted", workspace.Replacement{Old: "x", New: "y"}, "")
	faulttest.OK(t, err)
	wantMarks(t, space, map[string]string{"renamed/planted": page, "kept": workspace.Downloaded, "still clean": ""})
	for source, want := range map[string]string{"y": page, "z": ""} {
		if got := grep(t, space, ".", source).OutsideText(); got != want {
			t.Errorf("a search for %s is marked %q", source, got)
		}
	}
}

func TestWhatAKilledWriteLeftIsHiddenAndRemoved(t *testing.T) {
	earlier := newSpace(t)
	const left = ".joey-ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	put(t, earlier, left, "half")
	put(t, earlier, ".joey-notes", "the owner's")
	apart()
	space, err := workspace.New(earlier.Dir, storetest.New(t))
	faulttest.OK(t, err)
	if entries, err := space.Entries(t.Context(), "."); len(entries) != 1 || entries[0].Name != ".joey-notes" {
		t.Errorf("listed %v and %v", entries, err)
	}
	faulttest.Want(t, space.Exists(left), "file_missing")
	_, err = space.Reach(left + "/hidden")
	faulttest.Want(t, err, "file_unusable")
}

func TestAShortCommandWithinALongOneHidesNothing(t *testing.T) {
	space := newSpace(t)
	put(t, space, "before", "x")
	apart()
	want := map[string]string{"before": "", "during": workspace.CommandOutput}
	faulttest.OK(t, space.Expose(t.Context(), func() error {
		put(t, space, "during", "x")
		apart()
		faulttest.OK(t, space.Expose(t.Context(), func() error { return nil }))
		wantMarks(t, space, want)
		return nil
	}))
	apart()
	put(t, space, "between", "x")
	apart()
	faulttest.OK(t, space.Expose(t.Context(), func() error { return nil }))
	want["between"] = ""
	wantMarks(t, space, want)
}
