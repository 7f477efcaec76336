package git

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"syscall"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"

	"joey/internal/workspace"
)

// switcher takes the folder and the index from one commit to another. It touches only the files
// in which the two differ, so other changes are carried along, as git does.
type switcher struct {
	*repo
	stage    *stage
	from, to listing
	// names are the files to change, and found is how each looked when it was seen to hold no work.
	names []string
	found map[string]workspace.Info
	// hollow has, for a file that takes the place of a folder, that folder and those in it.
	hollow map[string][]string
	// drafts are the new files, in .git.
	drafts map[string]string
	// folders are known to be real ones.
	folders map[string]bool
	undo    []func() error
}

// switchTo changes the files, calls moveHead, and returns how many it changed. If anything fails, all is as it was.
// A kill leaves some files old and some new, and the same call then finishes the work.
func (r *repo) switchTo(from, to plumbing.Hash, moveHead func() error) (count int, err error) {
	w := &switcher{repo: r, drafts: map[string]string{}, folders: map[string]bool{".": true}}
	if w.stage, err = r.settledStage(); err != nil {
		return 0, err
	}
	if from == to {
		return 0, moveHead()
	}
	if w.from, err = r.files(from); err != nil {
		return 0, err
	}
	if w.to, err = r.files(to); err != nil {
		return 0, err
	}
	if err := w.plan(); err != nil {
		return 0, err
	}
	if err := r.Space.Expose(r.ctx, func() error {
		if err := w.prepare(); err != nil {
			return err
		}
		// Preparing can take long enough for the owner to save a file.
		if err := w.checkWay(); err != nil {
			return err
		}
		err := w.apply(moveHead)
		if err != nil {
			for _, undo := range slices.Backward(w.undo) {
				err = errors.Join(err, undo())
			}
		}
		return err
	}); err != nil {
		return 0, err
	}
	return len(w.names), nil
}

// prepare writes every new file aside, so that a full disk, the quota or Stop changes nothing.
func (w *switcher) prepare() error {
	for _, info := range w.found {
		if err := w.spend(-info.Size); err != nil {
			return err
		}
	}
	for _, name := range w.names {
		if v := w.to[name]; v.exists() && v.mode != filemode.Submodule {
			w.drafts[name] = w.scratchName()
			if err := w.unpack(v, w.drafts[name]); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *switcher) unpack(v version, draft string) error {
	blob, err := w.store.EncodedObject(plumbing.BlobObject, v.hash)
	if err != nil {
		return err
	}
	if err := cmp.Or(w.Space.Fits(blob.Size()), w.spend(blob.Size())); err != nil {
		return err
	}
	if v.mode == filemode.Symlink {
		var target strings.Builder
		if blob.Size() > syscall.PathMax {
			return syscall.ENAMETOOLONG
		} else if err := w.pour(blob, &target); err != nil {
			return err
		}
		return w.dot.Symlink(target.String(), draft)
	}
	mode := fs.FileMode(0o600)
	if v.mode == filemode.Executable {
		mode = 0o700
	}
	file, err := w.dot.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	hasher := plumbing.NewHasher(plumbing.BlobObject, blob.Size())
	if err = errors.Join(w.pour(blob, io.MultiWriter(file, hasher)), file.Close()); err == nil && hasher.Sum() != v.hash {
		return fmt.Errorf("the object %s is damaged", short(v.hash))
	}
	return err
}

func (w *switcher) apply(moveHead func() error) error {
	for _, name := range slices.Sorted(maps.Keys(w.found)) {
		if err := w.move(name, path.Join(Dir, w.scratchName())); err != nil {
			return err
		}
	}
	for _, name := range w.names {
		if !w.to[name].exists() {
			w.stage.note(name, version{}, workspace.Info{})
			for folder := name; folder != "." && (w.removeEmpty(folder) || folder == name); {
				folder = path.Dir(folder)
			}
		}
	}
	for _, name := range w.names {
		if w.to[name].exists() {
			if err := w.put(name); err != nil {
				return err
			}
		}
	}
	draft, err := w.draftStage(w.stage)
	if err != nil {
		return err
	}
	// HEAD comes last: before it, the index differs from it only by what the next try will find done.
	old, err := readPlain(w.dot, "index")
	if err != nil {
		return err
	}
	if err := w.place(draft, "index"); err != nil {
		return err
	}
	w.undo = append(w.undo, func() error {
		if old == nil {
			return w.dot.Remove("index")
		}
		return w.dot.WriteFile("index", old, 0o600)
	})
	return moveHead()
}

func (w *switcher) move(from, to string) error {
	err := w.tree.Rename(from, to)
	if err == nil {
		w.undo = append(w.undo, func() error { return w.tree.Rename(to, from) })
	}
	return err
}

// removeEmpty removes a folder that holds nothing.
func (w *switcher) removeEmpty(folder string) bool {
	info := w.stat(folder)
	if !info.Mode.IsDir() || w.tree.Remove(folder) != nil {
		return false
	}
	w.undo = append(w.undo, func() error { return w.tree.Mkdir(folder, info.Mode.Perm()) })
	return true
}

// makeFolder follows no link, which could lead into .git.
func (w *switcher) makeFolder(folder string) error {
	if w.folders[folder] {
		return nil
	}
	if err := w.makeFolder(path.Dir(folder)); err != nil {
		return err
	}
	if !w.stat(folder).Mode.IsDir() {
		if err := w.tree.Mkdir(folder, 0o700); err != nil {
			return err
		}
		w.undo = append(w.undo, func() error { return w.tree.Remove(folder) })
	}
	w.folders[folder] = true
	return nil
}

func (w *switcher) put(name string) error {
	if w.to[name].mode == filemode.Submodule {
		w.stage.note(name, w.to[name], workspace.Info{})
		return w.makeFolder(name)
	}
	if err := w.makeFolder(path.Dir(name)); err != nil {
		return err
	}
	for _, folder := range slices.Backward(w.hollow[name]) {
		w.removeEmpty(folder)
	}
	if err := w.move(path.Join(Dir, w.drafts[name]), name); err != nil {
		return err
	}
	w.stage.note(name, w.to[name], w.stat(name))
	return nil
}
