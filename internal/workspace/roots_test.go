package workspace_test

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"pgregory.net/rapid"

	"joey/internal/config"
	"joey/internal/fault/faulttest"
	"joey/internal/proptest"
	"joey/internal/store/storetest"
	"joey/internal/workspace"
)

// newPhone lays out Termux's home with the workspace in Joey's folder, and shared storage beside it.
func newPhone(t *testing.T, change func(limits *config.Workspace, top string)) (space *workspace.Workspace, top string) {
	top, err := filepath.EvalSymlinks(t.TempDir())
	faulttest.OK(t, err)
	space, err = workspace.New(top+"/home/data/workspace", storetest.New(t))
	faulttest.OK(t, err)
	limits := space.Limits()
	change(&limits, top)
	space.Home, space.Data, space.Limits = top+"/home", top+"/home/data", func() config.Workspace { return limits }
	for _, name := range []string{"home/notes", "shared/Download/a", "private/notes", "home/data/workspace/open/notes"} {
		put(t, space, "../../../"+name, "open")
	}
	for _, name := range []string{"home/.ssh/notes", "home/data/notes", "shared/Taxes [old]/notes", "home/data/workspace/Diary/notes", "home/data/workspace/a.KDBX"} {
		put(t, space, "../../../"+name, "closed")
	}
	faulttest.OK(t, os.Mkdir(top+"/home/storage", 0o700))
	faulttest.OK(t, os.Symlink(top+"/shared", top+"/home/storage/shared"))
	return space, top
}

func everything(limits *config.Workspace, _ string) {
	limits.Roots, limits.BlockedExtensions = []string{"~", "~/storage", "/etc"}, []string{".kdbx"}
	limits.BlockedPaths = []string{"diary", "~/storage/shared/Taxes [old]", "**/*.key", "open/draft-*"}
}

func TestOnlyTheOwnersRootsAreReached(t *testing.T) {
	for _, row := range []struct {
		roots       []string
		typed, want string
	}{
		{nil, "~/notes", ""},
		{nil, "~/data/workspace/open", "open"},
		{[]string{"~"}, "~/notes", "/home/notes"},
		{[]string{"~"}, "../../notes", "/home/notes"},
		{[]string{"~"}, "~/../private/notes", ""},
		{[]string{"~"}, "~/storage/shared/Download/a", ""},
		{[]string{"~/storage"}, "~/storage/shared/Download/a", "/shared/Download/a"},
		{[]string{"~/storage"}, "~/notes", ""},
	} {
		space, top := newPhone(t, func(limits *config.Workspace, _ string) { limits.Roots = row.roots })
		got, err := space.Reach(row.typed)
		if strings.TrimPrefix(got, top) != row.want {
			t.Errorf("%s with %v: got %q and %v", row.typed, row.roots, got, err)
		}
		if row.want == "" {
			faulttest.Want(t, err, "outside_workspace")
		} else if filepath.IsAbs(got) {
			_, err = space.Clean(row.typed)
			faulttest.Want(t, err, "outside_workspace")
			if text := read(t, space, got); text.OutsideText() != workspace.FromBeyond || text.PrivateData() == "" {
				t.Errorf("%s is not marked: %+v", got, text)
			}
		}
	}
}

func TestClosedPathsAreClosedInAnyCase(t *testing.T) {
	space, top := newPhone(t, everything)
	faulttest.OK(t, os.Symlink("Diary", space.Dir+"/alias"))
	faulttest.OK(t, os.Symlink("open", space.Dir+"/.gnupg"))
	for _, typed := range []string{
		"~/.ssh/notes", "~/.SSH/new", "copy/.ssh/id", ".gnupg/notes", "~/data/notes", "~/DATA/notes", "..", "~/.joey-mock/joey.db", "/etc/passwd",
		"Diary/notes", "DIARY", "dia\u200dry", "alias/notes", "a.KDBX", "~/b.kdbx", top + "/shared/taxes [OLD]/notes", "deep/a.Key", "~/a.key/b", "open/Draft-1/a",
	} {
		_, err := space.Reach(typed)
		faulttest.Want(t, err, "path_closed")
	}
	for _, typed := range []string{"diary2", "open/diary", "a.kdbx.txt", "~/database", ".sshrc", "open/drafts"} {
		_, err := space.Reach(typed)
		faulttest.OK(t, err)
	}
}

func TestNothingShowsOrTakesWhatIsClosed(t *testing.T) {
	space, top := newPhone(t, everything)
	for _, path := range []string{".", top + "/home", top + "/shared"} {
		if hits := grep(t, space, path, "open|closed"); len(hits.Items) != 1 || hits.Items[0].Text != "open" {
			t.Errorf("searching %s found %+v", path, hits.Items)
		}
	}
	if entries, err := space.Entries(t.Context(), "."); len(entries) != 1 {
		t.Errorf("listed %+v and %v", entries, err)
	}
	put(t, space, "box/my.key", "closed")
	_, err := space.DeleteAll(t.Context(), "box")
	faulttest.Want(t, err, "holds_closed")
	faulttest.Want(t, space.Move(t.Context(), "box", "crate", workspace.Moving{}), "holds_closed")
}

func TestNoPathReachesWhatIsClosedOrBeyond(t *testing.T) {
	space, top := newPhone(t, everything)
	put(t, space, "../../../private/notes", "closed")
	for name, target := range map[string]string{"up": "..", "keys": top + "/home/.ssh", "alias": "Diary", "away": top + "/private", "house": top + "/home"} {
		faulttest.OK(t, os.Symlink(target, filepath.Join(space.Dir, name)))
	}
	starts := rapid.SampledFrom([]string{".", "~", top, "house", "~/storage/shared"})
	parts := rapid.SampledFrom([]string{"..", "up", "keys", "alias", "away", "open", "Diary", ".ssh", "data", "workspace", "private", "Taxes [old]", "home"})
	reached := 0
	proptest.Check(t, func(r *rapid.T) {
		typed := strings.Join(append([]string{starts.Draw(r, "start")}, rapid.SliceOfN(parts, 0, 3).Draw(r, "path")...), "/") + "/notes"
		if path, err := space.Reach(typed); err == nil {
			if text, err := space.Read(t.Context(), path, workspace.Part{}); err == nil && text.Content != "open" {
				r.Fatalf("read %s", path)
			} else if err == nil {
				reached++
			}
		}
	})
	if reached == 0 {
		t.Error("no path reached an open file either")
	}
}

func TestALinkSwappedInMidCallLeadsNowhere(t *testing.T) {
	space, top := newPhone(t, everything)
	put(t, space, "../../../private/notes", "closed")
	var done atomic.Bool
	var swapper sync.WaitGroup
	swapper.Go(func() {
		for i := 0; !done.Load(); i++ {
			_ = os.Rename(space.Dir+"/open", space.Dir+"/aside")
			_ = os.Symlink([]string{"Diary", top + "/private"}[i%2], space.Dir+"/open")
			_ = os.RemoveAll(space.Dir + "/open")
			_ = os.Rename(space.Dir+"/aside", space.Dir+"/open")
		}
	})
	for i := range 3000 {
		if text, err := space.Read(t.Context(), "open/notes", workspace.Part{}); err == nil && text.Content == "closed" {
			t.Error("read through the link")
		}
		if i%30 == 0 {
			_, _ = space.Write(t.Context(), "open/notes", strings.NewReader("open"), "")
			_ = space.Delete(t.Context(), "open/notes")
		}
	}
	done.Store(true)
	swapper.Wait()
	for _, path := range []string{space.Dir + "/Diary/notes", top + "/private/notes"} {
		if content, _ := os.ReadFile(path); string(content) != "closed" {
			t.Errorf("%s now holds %q", path, content)
		}
	}
}

func TestQuotas(t *testing.T) {
	space, top := newPhone(t, func(limits *config.Workspace, _ string) {
		limits.Roots, limits.MaxFileMB, limits.MaxTotalMB = []string{"~"}, 2, 3
	})
	try := func(path string, size int) error {
		_, err := space.Write(t.Context(), path, strings.NewReader(strings.Repeat("x", size)), "")
		return err
	}
	faulttest.Want(t, try("new/a", 2*workspace.MB+1), "file_too_large")
	faulttest.Want(t, space.Exists("new"), "file_missing")
	faulttest.OK(t, try("a", 2*workspace.MB))
	faulttest.Want(t, try("b", workspace.MB), "workspace_full")
	faulttest.OK(t, try("a", 2*workspace.MB))
	faulttest.OK(t, try(top+"/home/b", workspace.MB))
	faulttest.Want(t, space.Move(t.Context(), top+"/home/b", "b", workspace.Moving{}), "workspace_full")
	faulttest.OK(t, os.Remove(space.Dir+"/a"))
	faulttest.OK(t, try("b", workspace.MB))

	faulttest.OK(t, space.Expose(t.Context(), func() error {
		put(t, space, "made", strings.Repeat("x", 3*workspace.MB))
		return nil
	}))
	faulttest.Want(t, try("c", 1), "workspace_full")
	faulttest.OK(t, try("b", 1))
}

func TestAMoveCrossesFileSystemsWithItsMark(t *testing.T) {
	workspace.OpenSystemFolders(t)
	card, err := os.MkdirTemp("/dev/shm", "")
	faulttest.OK(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(card) })
	space, _ := newPhone(t, func(limits *config.Workspace, _ string) { limits.Roots = []string{card} })
	faulttest.OK(t, os.Chmod(space.Dir+"/open/notes", 0o750))
	faulttest.OK(t, space.Move(t.Context(), "open", card+"/there", workspace.Moving{}))
	faulttest.Want(t, space.Exists("open"), "file_missing")
	faulttest.OK(t, space.Move(t.Context(), card+"/there", "back", workspace.Moving{}))
	info, _ := space.Stat("back/notes")
	if text := read(t, space, "back/notes"); text.Content != "open" || text.OutsideText() != workspace.FromBeyond || info.Mode != 0o750 {
		t.Errorf("got %+v with the mode %v", text, info.Mode)
	}
	faulttest.Want(t, space.Exists(card+"/there"), "file_missing")
}

func TestABlockedLinkStaysAndAGlobDoesNotCloseTheWorkspace(t *testing.T) {
	space, _ := newPhone(t, func(limits *config.Workspace, _ string) { limits.BlockedPaths = []string{"alias", "**/data", "**/.*"} })
	faulttest.OK(t, os.Symlink("Diary", space.Dir+"/alias"))
	for _, typed := range []string{"alias", "Diary/notes", "data", "open/Data/a", ".env"} {
		_, err := space.ReachEntry(typed)
		faulttest.Want(t, err, "path_closed")
	}
	for _, typed := range []string{".", "open/notes"} {
		_, err := space.Reach(typed)
		faulttest.OK(t, err)
	}
	space.Limits = func() config.Workspace { return config.Workspace{BlockedPaths: []string{"open"}} }
	faulttest.Want(t, space.Closed("open/notes"), "path_closed")
}
