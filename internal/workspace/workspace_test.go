package workspace_test

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"pgregory.net/rapid"

	"joey/internal/fault/faulttest"
	"joey/internal/proptest"
	"joey/internal/store/storetest"
	"joey/internal/workspace"
)

func newSpace(t *testing.T) *workspace.Workspace {
	space, err := workspace.New(filepath.Join(t.TempDir(), "space"), storetest.New(t))
	faulttest.OK(t, err)
	return space
}

// put saves a file as the owner or a command would, past the workspace.
func put(t *testing.T, space *workspace.Workspace, name, content string) {
	path := filepath.Join(space.Dir, name)
	faulttest.OK(t, os.MkdirAll(filepath.Dir(path), 0o700))
	faulttest.OK(t, os.WriteFile(path, []byte(content), 0o600))
}

func write(t *testing.T, space *workspace.Workspace, path, content, outside string) {
	_, err := space.Write(t.Context(), path, strings.NewReader(content), outside)
	faulttest.OK(t, err)
}

func read(t *testing.T, space *workspace.Workspace, path string) *workspace.Text {
	t.Helper()
	text, err := space.Read(t.Context(), path, workspace.Part{})
	faulttest.OK(t, err)
	return text
}

func plantLinks(t *testing.T, space *workspace.Workspace) {
	put(t, space, "sub/note", "inside")
	put(t, space, "../space2/secret", "outside")
	for name, target := range map[string]string{
		"in": filepath.Join(space.Dir, "sub"), "up": "..", "out": space.Dir + "2", "leak": "../space2/secret", "dangling": "../space2/new", "loop": "loop",
	} {
		_ = os.RemoveAll(filepath.Join(space.Dir, name))
		faulttest.OK(t, os.Symlink(target, filepath.Join(space.Dir, name)))
	}
}

func TestEachFileHasOneName(t *testing.T) {
	space := newSpace(t)
	plantLinks(t, space)
	for _, typed := range []string{"sub/note", "./sub//note/", "x/../sub/note", "in/note", "up/space/sub/note", space.Dir + "/sub/note"} {
		if got, err := space.Clean(typed); got != "sub/note" {
			t.Errorf("%s: got %q and %v", typed, got, err)
		}
	}
	for _, typed := range []string{"..", "../space2/secret", space.Dir + "2", "/", "~/x", "leak", "out/new/deep", "a\x00", strings.Repeat("a/", 3000)} {
		_, err := space.Clean(typed)
		faulttest.Want(t, err, "outside_workspace")
	}
}

func TestNoPathLeaves(t *testing.T) {
	space := newSpace(t)
	parts := rapid.SampledFrom([]string{"..", ".", "sub", "in", "up", "out", "leak", "dangling", "loop", "space", "space2", "secret", "new"})
	put(t, space, "../space2/private", "")
	put(t, space, "../private", "")
	isOutside := func(entry workspace.Entry) bool { return entry.Name == "private" }
	proptest.Check(t, func(r *rapid.T) {
		plantLinks(t, space)
		typed := strings.Join(rapid.SliceOfN(parts, 1, 3).Draw(r, "path"), "/")
		cleaned, _ := space.Clean(typed)
		// The path as typed stands for a link that appeared after the check.
		for _, path := range []string{cleaned, typed} {
			if text, err := space.Read(t.Context(), path, workspace.Part{}); err == nil && text.Content == "outside" {
				r.Fatalf("read %s", path)
			}
			if listing, err := space.List(t.Context(), path, 0); err == nil && slices.ContainsFunc(listing.Items, isOutside) {
				r.Fatalf("listed %s", path)
			}
			_, _ = space.Write(t.Context(), path, strings.NewReader("written"), "")
			_ = space.Delete(t.Context(), path)
		}
		around, _ := filepath.Glob(space.Dir + "2/*")
		beside, _ := os.ReadDir(filepath.Dir(space.Dir))
		if secret, _ := os.ReadFile(space.Dir + "2/secret"); string(secret) != "outside" || len(around) != 2 || len(beside) != 3 {
			r.Fatalf("outside there is now %q, %v and %v", secret, around, beside)
		}
		faulttest.OK(t, os.RemoveAll(space.Dir))
	})
}

func TestWriteIsWholeAndKeepsTheMode(t *testing.T) {
	space := newSpace(t)
	versions := []string{strings.Repeat("a", 100_000), strings.Repeat("b", 50_000)}
	write(t, space, "new/file", versions[0], "")
	path := filepath.Join(space.Dir, "new/file")
	faulttest.OK(t, os.Chmod(path, 0o750))
	var writer sync.WaitGroup
	writer.Go(func() {
		for i := range 20 {
			write(t, space, "new/file", versions[i%2], "")
		}
	})
	for range 500 {
		if seen, err := os.ReadFile(path); string(seen) != versions[0] && string(seen) != versions[1] {
			t.Errorf("saw %d bytes and %v", len(seen), err)
		}
	}
	writer.Wait()

	for _, unfit := range []string{"new", "new/file/below", "new/" + strings.Repeat("n", 300)} {
		_, err := space.Write(t.Context(), unfit, strings.NewReader("x"), "")
		faulttest.Want(t, err, "file_unusable")
	}
	entries, _ := os.ReadDir(filepath.Dir(path))
	if info, _ := os.Stat(path); len(entries) != 1 || info.Mode() != fs.FileMode(0o750) {
		t.Errorf("left %v, with the mode %v", entries, info.Mode())
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	space := newSpace(t)
	for _, saved := range []string{"é你\r\n", "\ufeffé你\r\n", "\xff\xfe\xe9\x00\x60\x4f\r\x00\n\x00", "\xfe\xff\x00\xe9\x4f\x60\x00\r\x00\n"} {
		put(t, space, "file", saved)
		if text := read(t, space, "file"); text.Content != "é你\r\n" || text.Note != "" {
			t.Errorf("%q: got %+v", saved, text)
		}
	}
	for saved, want := range map[string][2]string{
		"caf\xe9 \x80": {"café €", "Windows"},
		"你好 \xe4\xbd":  {"你好 \uFFFD", "Some of this file is not UTF-8"},
	} {
		put(t, space, "file", saved)
		if text := read(t, space, "file"); text.Content != want[0] || !strings.Contains(text.Note, want[1]) {
			t.Errorf("%q: got %+v", saved, text)
		}
	}

	put(t, space, "image", "\x89PNG\r\n\x1a\n\x00\x00")
	faulttest.OK(t, syscall.Mkfifo(filepath.Join(space.Dir, "pipe"), 0o600))
	for path, code := range map[string]string{"image": "file_not_text", "pipe": "file_unusable", ".": "file_unusable", "none": "file_missing"} {
		_, err := space.Read(t.Context(), path, workspace.Part{})
		faulttest.Want(t, err, code, path)
	}
}

func TestBytesThatAreNoTextEndNoReadAndNoSearch(t *testing.T) {
	space := newSpace(t)
	put(t, space, "silence", strings.Repeat("\x80", 600_000)+"needle")
	if text := read(t, space, "silence"); text.NextOffset != workspace.ReadLimit {
		t.Errorf("got %d bytes, and then %d", len(text.Content), text.NextOffset)
	}
	if hits := grep(t, space, "silence", "needle").Items; len(hits) != 1 {
		t.Errorf("found %v", hits)
	}
	put(t, space, "image", "\x89PNG\r\n\x1a\n\x00\x00")
	_, err := space.Read(t.Context(), "image", workspace.Part{Lines: 1})
	faulttest.Want(t, err, "file_not_text")
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

func TestAnUploadLeavesAFileThatCameMeanwhile(t *testing.T) {
	space := newSpace(t)
	_, err := space.Add(t.Context(), ".", "a", readerFunc(func([]byte) (int, error) {
		put(t, space, "a", "the owner's")
		return 0, io.EOF
	}), "")
	faulttest.Want(t, err, "file_changed")
	wantBytes(t, space, "a", "the owner's", "after the upload")
}

func TestAReadOnlyFolderIsNamedAsTheCause(t *testing.T) {
	if os.Getuid() == 0 {
		t.Skip("no folder is read-only to root")
	}
	space := newSpace(t)
	put(t, space, "locked/a", "x")
	faulttest.OK(t, os.Chmod(space.Dir+"/locked", 0o500))
	t.Cleanup(func() { _ = os.Chmod(space.Dir+"/locked", 0o700) })
	_, err := space.Write(t.Context(), "locked/new/b", strings.NewReader("x"), "")
	faulttest.Want(t, err, "file_unusable", "permission denied")
	faulttest.Want(t, space.Move(t.Context(), "locked/a", "new/a", workspace.Moving{}), "file_unusable", "locked/a", "permission denied")
	faulttest.Want(t, space.Exists("new"), "file_missing")
}
