package git

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strconv"

	"joey/internal/fault"
)

const (
	indexLock = "index.lock"
	// lockMark tells a lock that a killed daemon left from one that the git program holds.
	lockMark = "joey\n"
	// scratch holds, in .git, files that are not yet whole. Each change starts and ends by removing it.
	scratch = "joey-scratch"
)

// locked takes the lock that the git program takes. The caller has the folder's turn.
func (r *repo) locked(use func(*repo) error) error {
	lock, err := r.dot.OpenFile(indexLock, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		if mark, _ := readPlain(r.dot, indexLock); string(mark) != lockMark {
			return heldByGit(indexLock)
		}
	} else if err != nil {
		return err
	}
	defer func() {
		_ = r.dot.RemoveAll(scratch)
		_ = r.dot.Remove(indexLock)
	}()
	if lock != nil {
		_, err := lock.WriteString(lockMark)
		if err := errors.Join(err, lock.Close()); err != nil {
			return err
		}
	}
	if err := errors.Join(r.dot.RemoveAll(scratch), r.dot.Mkdir(scratch, 0o700)); err != nil {
		return err
	}
	return use(r)
}

func heldByGit(lock string) error {
	return &fault.Error{
		Kind:    fault.Conflict,
		Code:    "git_locked",
		Message: fmt.Sprintf("Another git program is using the repository, or was killed and left %s.", path.Join(Dir, lock)),
		Fix:     "Wait for it to end. If none is running, delete that file.",
	}
}

// scratchName is an unused name in .git.
func (r *repo) scratchName() string {
	r.scratchFiles++
	return scratch + "/" + strconv.Itoa(r.scratchFiles)
}

// draft writes a scratch file to disk, and returns its name in .git.
func (r *repo) draft(write func(io.Writer) error) (string, error) {
	name := r.scratchName()
	file, err := r.dot.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	buffered := bufio.NewWriterSize(file, 32<<10)
	if err := write(buffered); err != nil {
		return "", err
	}
	return name, errors.Join(buffered.Flush(), file.Sync())
}

// place gives a draft its name in .git.
func (r *repo) place(draft, name string) error {
	if err := r.dot.MkdirAll(path.Dir(name), 0o700); err != nil {
		return err
	}
	return r.dot.Rename(draft, name)
}

// replace writes a small file in .git, whole or not at all.
func (r *repo) replace(name, content string) error {
	if r.has(name + ".lock") {
		return heldByGit(name + ".lock")
	}
	draft, err := r.draft(func(w io.Writer) error {
		_, err := io.WriteString(w, content)
		return err
	})
	if err != nil {
		return err
	}
	return r.place(draft, name)
}
