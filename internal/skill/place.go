package skill

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	"joey/internal/tool"
)

const (
	// asideFolder holds what is on its way in or out. What a kill leaves there goes at the next first use.
	asideFolder = ".aside"
	// replacedFolder holds a skill between the two renames that replace it. Android has no call that swaps two folders.
	replacedFolder = ".replaced"
)

// recover puts back a skill whose replacement never came, and clears the rest. The caller holds the lock.
func (l *Library) recover() error {
	if l.recovered {
		return nil
	}
	replaced := filepath.Join(l.dir, replacedFolder)
	entries, err := os.ReadDir(replaced)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return unreadable(err)
	}
	for _, entry := range entries {
		if target := filepath.Join(l.dir, entry.Name()); !exists(target) {
			if err := os.Rename(filepath.Join(replaced, entry.Name()), target); err != nil {
				return err
			}
		}
	}
	discard(replaced)
	discard(filepath.Join(l.dir, asideFolder))
	l.recovered = true
	return nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// discard leaves what it cannot remove to the next start.
func discard(dir string) { _ = os.RemoveAll(dir) }

// aside makes an empty folder from which a rename reaches the library.
func (l *Library) aside() (string, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.asideLocked()
}

func (l *Library) asideLocked() (string, error) {
	parent := filepath.Join(l.dir, asideFolder)
	if err := cmp.Or(l.recover(), os.MkdirAll(parent, 0o700)); err != nil {
		return "", err
	}
	return os.MkdirTemp(parent, "")
}

// prepare writes a whole skill aside, ready for place.
func (l *Library) prepare(f Folder, kept state) (string, error) {
	if err := f.check(); err != nil {
		return "", err
	}
	dir, err := l.aside()
	if err != nil {
		return "", err
	}
	if err := cmp.Or(f.write(dir), writeState(dir, kept)); err != nil {
		discard(dir)
		return "", err
	}
	return dir, nil
}

func writeState(dir string, kept state) error {
	return os.WriteFile(filepath.Join(dir, stateFile), tool.JSON(kept), 0o600)
}

// add renames a prepared folder into the library, under a name that nothing there has. The caller holds the lock.
func (l *Library) add(prepared, name string) error {
	target := filepath.Join(l.dir, name)
	if exists(target) {
		return nameTaken(name)
	}
	if err := os.Rename(prepared, target); err != nil {
		return err
	}
	return syncOne(l.dir)
}

// replace puts a prepared folder in the place of a skill. The caller holds the lock.
func (l *Library) replace(old Skill, prepared string) error {
	delete(l.known, old.folder)
	kept := filepath.Join(l.dir, replacedFolder, old.folder)
	if err := os.MkdirAll(filepath.Dir(kept), 0o700); err != nil {
		return err
	}
	if err := os.Rename(filepath.Join(l.dir, old.folder), kept); err != nil {
		return err
	}
	if err := l.add(prepared, old.folder); err != nil {
		return errors.Join(err, os.Rename(kept, filepath.Join(l.dir, old.folder)))
	}
	return l.remove(kept)
}

// remove takes a folder away in one rename, so that no kill leaves a part of it. The caller holds the lock.
func (l *Library) remove(path string) error {
	bin, err := l.asideLocked()
	if err != nil {
		return err
	}
	defer discard(bin)
	return os.Rename(path, filepath.Join(bin, "gone"))
}

// rewrite replaces one file of a skill. The caller holds the lock.
func (l *Library) rewrite(s Skill, file File) error {
	aside, err := l.asideLocked()
	if err != nil {
		return err
	}
	defer discard(aside)
	delete(l.known, s.folder)
	return renameio.WriteFile(filepath.Join(l.dir, s.folder, file.Path), file.Data, file.mode(), renameio.WithTempDir(aside))
}

// syncAll puts a folder and all in it on disk, so that a loss of power cannot empty it once it has been renamed.
func syncAll(dir string) error {
	return filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error { return cmp.Or(err, syncOne(path)) })
}

func syncOne(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}
