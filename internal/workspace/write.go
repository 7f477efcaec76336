package workspace

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"joey/internal/fault"
)

const stagedPrefix = ".joey-"

func stagedName() string { return stagedPrefix + rand.Text()[:26] }

func isStaged(name string) bool {
	random, ours := strings.CutPrefix(name, stagedPrefix)
	return ours && len(random) == 26 && random == strings.ToUpper(random)
}

// Placing is how a file is put in place.
type Placing struct {
	Mode fs.FileMode
	// Modified is now, if zero.
	Modified time.Time
	// Outside marks the file as holding outside text.
	Outside string
	// Over, if set, is the Version that must still be there.
	Over *string
}

// Write replaces or creates a file, and the folders above it, within the quotas. The path must be clean.
// A non-empty outside marks the file as holding outside text.
func (w *Workspace) Write(ctx context.Context, path string, content io.Reader, outside string) (created bool, err error) {
	return w.WriteOver(ctx, path, content, outside, nil)
}

// WriteOver is Write that fails unless the file still has this version, where one is given.
func (w *Workspace) WriteOver(ctx context.Context, path string, content io.Reader, outside string, version *string) (created bool, err error) {
	old, _ := w.Stat(path) // Put meets the same error.
	placing := Placing{Mode: 0o600, Outside: outside, Over: version}
	if old.exists() && old.Mode.IsRegular() {
		placing.Mode = old.Mode
	}
	return !old.exists(), w.Put(ctx, path, &metered{Reader: content, check: func(size int64) error {
		if err := w.Fits(size); err != nil || filepath.IsAbs(path) {
			return err
		}
		return w.Room(ctx, size-old.Size)
	}}, placing)
}

// Put replaces or creates a file, and the folders above it, whatever the quotas say. The path must be clean.
func (w *Workspace) Put(ctx context.Context, path string, content io.Reader, placing Placing) error {
	return w.atNew(ctx, path, placing.Outside, func(parent folder, name string) error {
		staged := stagedName()
		info, err := parent.create(staged, content, placing)
		// The mark goes on before the content and comes off after it, so that a kill cannot wash it off.
		if err == nil && placing.Outside != "" {
			err = w.setMark(ctx, markKeys(path, info), placing.Outside)
		}
		var old Info
		if err == nil {
			old, err = w.place(parent, staged, name, path, placing.Over)
		}
		switch {
		case err != nil:
			_ = unix.Unlinkat(int(parent), staged, 0)
			return err
		case placing.Outside == "":
			w.clearMark(ctx, markKeys(path, old))
		case old.exists():
			w.clearMark(ctx, []string{identity(old)})
		}
		w.tally.add(info.Size - old.Size)
		return nil
	})
}

// atNew is at for a path that is to be filled. The folders that it makes get the mark, and go again if use fails.
func (w *Workspace) atNew(ctx context.Context, path, outside string, use func(parent folder, name string) error) (err error) {
	var newFolders []string
	for above := filepath.Dir(path); above != "." && IsMissing(w.Exists(above)); above = filepath.Dir(above) {
		newFolders = append(newFolders, above)
	}
	if outside != "" && newFolders != nil {
		err = w.setMark(ctx, newFolders, outside)
	}
	if err == nil {
		err = w.at(path, true, use)
	}
	for i := 0; err != nil && i < len(newFolders); i++ {
		_ = w.Delete(ctx, newFolders[i])
	}
	return err
}

func (f folder) create(name string, content io.Reader, placing Placing) (Info, error) {
	fd, err := f.openAt(name, unix.O_WRONLY|unix.O_CREAT|unix.O_EXCL)
	if err != nil {
		return Info{}, err
	}
	file := os.NewFile(uintptr(fd), name)
	_, err = io.Copy(file, content)
	// Shared storage keeps no modes, and may keep no times.
	_ = file.Chmod(placing.Mode.Perm())
	if !placing.Modified.IsZero() {
		modified := unix.NsecToTimespec(placing.Modified.UnixNano())
		_ = unix.UtimesNanoAt(int(f), name, []unix.Timespec{modified, modified}, unix.AT_SYMLINK_NOFOLLOW)
	}
	if err == nil {
		err = file.Sync()
	}
	info, statErr := infoOf(file)
	return info, errors.Join(err, statErr, file.Close())
}

// place gives a staged entry its name, and returns what had it.
func (w *Workspace) place(parent folder, staged, name, path string, version *string) (Info, error) {
	w.placing.Lock()
	defer w.placing.Unlock()
	old, _ := parent.stat(name) // Renaming meets the same error.
	switch {
	case old.Mode.IsDir():
		return old, unix.EISDIR
	case version != nil && *version != old.Version():
		return old, changed(path)
	}
	return old, unix.Renameat(int(parent), staged, int(parent), name)
}

func changed(path string) error {
	return &fault.Error{
		Kind:    fault.Conflict,
		Code:    "file_changed",
		Message: fmt.Sprintf("%q has been created, changed or removed since it was last seen, so it was left as it is.", path),
		Fix:     "Look at it again, and then repeat the change.",
	}
}

// Link replaces or creates a link at a clean path.
func (w *Workspace) Link(path, target string) error {
	return w.at(path, true, func(parent folder, name string) error {
		staged := stagedName()
		err := unix.Symlinkat(target, int(parent), staged)
		if err == nil {
			_, err = w.place(parent, staged, name, path, nil)
		}
		if err != nil {
			_ = unix.Unlinkat(int(parent), staged, 0)
		}
		return err
	})
}

// MakeFolder sees to it that there is a folder with this mode at a clean path.
func (w *Workspace) MakeFolder(path string, mode fs.FileMode) error {
	return w.at(path, true, func(parent folder, name string) error {
		made, err := parent.make(name)
		if err == nil {
			_ = unix.Fchmod(int(made), uint32(mode.Perm())) // Shared storage keeps no modes.
			made.close()
		}
		return err
	})
}

// Delete removes a file, a link or an empty folder. The path must be clean.
func (w *Workspace) Delete(ctx context.Context, path string) error {
	var info Info
	err := w.at(path, false, func(parent folder, name string) (err error) {
		if info, err = parent.stat(name); err != nil {
			return err
		}
		return parent.remove(name, info)
	})
	if err == nil {
		w.clearMark(ctx, markKeys(path, info))
	}
	return err
}

func (f folder) remove(name string, info Info) error {
	if info.Mode.IsDir() {
		return unix.Unlinkat(int(f), name, unix.AT_REMOVEDIR)
	}
	return unix.Unlinkat(int(f), name, 0)
}
