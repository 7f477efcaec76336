package snapshot_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sys/unix"

	"joey/internal/config"
	"joey/internal/snapshot"
	"joey/internal/store"
	"joey/internal/store/storetest"
	"joey/internal/tool"
	"joey/internal/workspace"
)

// failer is a test or one run of a property.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

// rig is a data folder with a real workspace, database and history.
type rig struct {
	*snapshot.History
	t      failer
	ctx    context.Context
	home   string
	store  *store.Store
	space  *workspace.Workspace
	limits config.Workspace
	// told is what conversations have heard of undos.
	told []string
}

func newRig(t *testing.T) *rig {
	t.Parallel()
	obeyModes(t)
	r := &rig{t: t, ctx: t.Context(), home: t.TempDir(), limits: config.Workspace{MaxFileMB: 1, MaxTotalMB: 100, HistoryMB: 100}}
	r.store = storetest.Open(t, r.home)
	var err error
	r.space, err = workspace.New(filepath.Join(r.home, "workspace"), r.store)
	r.must(err)
	r.space.Limits = func() config.Workspace { return r.limits }
	r.restart()
	t.Cleanup(func() {
		r.must(r.Close())
		r.wipe(".")
	})
	return r
}

// obeyModes makes permissions bind the test, as they do Termux's user, even where it is run by root.
func obeyModes(t *testing.T) {
	runtime.LockOSThread() // The thread ends with the test.
	if err := unix.Capset(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &new([2]unix.CapUserData)[0]); err != nil {
		t.Fatal(err)
	}
}

func (r *rig) restart() {
	if r.History != nil {
		r.must(r.Close())
	}
	var err error
	r.History, err = snapshot.Open(r.ctx, snapshot.Options{
		Dir: filepath.Join(r.home, "history"), Store: r.store, Workspace: r.space, Uploaded: "an upload", Working: func() func() { return func() {} },
		Undid: func(_ context.Context, session, paths, _ string) { r.told = append(r.told, session+": "+paths) },
	})
	r.must(err)
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatalf("%v", err)
	}
}

func (r *rig) equal(got, want any) {
	r.t.Helper()
	if difference := cmp.Diff(want, got); difference != "" {
		r.t.Fatalf("(-want +got)\n%s", difference)
	}
}

func (r *rig) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(r.space.Dir, name)
}

func (r *rig) write(name, content string) {
	r.t.Helper()
	r.must(os.MkdirAll(filepath.Dir(r.path(name)), 0o755))
	r.must(os.WriteFile(r.path(name), []byte(content), 0o644))
}

func (r *rig) read(name string) string {
	content, err := os.ReadFile(r.path(name))
	if err != nil {
		return "(none)"
	}
	return string(content)
}

// wipe removes a path, read-only folders too.
func (r *rig) wipe(name string) {
	_ = filepath.WalkDir(r.path(name), func(path string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	r.must(os.RemoveAll(r.path(name)))
}

// tree describes the workspace by a walk that shares nothing with the package.
func (r *rig) tree() map[string]string {
	r.t.Helper()
	found := map[string]string{}
	r.must(filepath.Walk(r.space.Dir, func(path string, info fs.FileInfo, err error) error {
		if err != nil || path == r.space.Dir {
			return err
		}
		name := path[len(r.space.Dir)+1:]
		if found[name] = info.Mode().String(); info.Mode().IsRegular() {
			found[name] += fmt.Sprintf(" %q at %d", r.read(path), info.ModTime().UnixNano())
		} else if target, err := os.Readlink(path); err == nil {
			found[name] += " " + target
		}
		return nil
	}))
	return found
}

// call runs change as a tool's call in a turn: one that names its paths, or with none a command.
func (r *rig) call(turn string, change func(), touches ...string) (id string, _ *tool.Changes) {
	r.t.Helper()
	call := &tool.Call{Record: tool.Record{ID: store.NewID(), Name: "test"}, Action: tool.Action{Touches: touches, RunsCode: len(touches) == 0}}
	changes, err := r.Keep(r.ctx, tool.Caller{SessionID: "chat", TurnID: turn}, call, change)
	r.must(err)
	return call.ID, changes
}

func (r *rig) writing(turn, name, content string) string {
	r.t.Helper()
	id, _ := r.call(turn, func() { r.write(name, content) }, name)
	return id
}

func (r *rig) undo(request snapshot.UndoRequest) snapshot.Undone {
	r.t.Helper()
	outcome, err := r.Undo(r.ctx, request)
	r.must(err)
	return outcome
}

// undoCall must meet no conflict.
func (r *rig) undoCall(id string) snapshot.Undone {
	r.t.Helper()
	outcome := r.undo(snapshot.UndoRequest{Call: id})
	r.equal(outcome.Conflicts, []string{})
	return outcome
}

func (r *rig) snap() string {
	r.t.Helper()
	taken, err := r.Create(r.ctx, "", "")
	r.must(err)
	return taken.ID
}

func (r *rig) restore(id string, paths ...string) snapshot.Restored {
	r.t.Helper()
	outcome, err := r.Restore(r.ctx, id, paths)
	r.must(err)
	return outcome
}

func (r *rig) snapshots() []snapshot.Snapshot {
	items, _, err := r.List(r.ctx, "", 1000)
	r.must(err)
	return items
}

// stored is all the bytes in the history folder.
func (r *rig) stored() string {
	var all []byte
	files, _ := os.ReadDir(filepath.Join(r.home, "history"))
	for _, file := range files {
		all = append(all, r.read(filepath.Join(r.home, "history", file.Name()))...)
	}
	return string(all)
}

// atFile acts in the middle of the next scan, which asks for the quota before each file that it reads.
func (r *rig) atFile(nth int, act func()) {
	r.space.Limits = func() config.Workspace {
		if nth--; nth == 0 {
			act()
		}
		return r.limits
	}
}

// age lets the clock tick, after which a scan trusts the times of the files that are there.
func age() { time.Sleep(30 * time.Millisecond) }

func noise(size int) string {
	content := make([]byte, size)
	_, _ = rand.Read(content)
	return string(content)
}
