package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"
)

// folder is an open folder. Its methods take one name in it and follow no link. An os.Root
// would follow one that stays inside, so a link swapped in could reach a closed path.
type folder int

const folderFlags = unix.O_RDONLY | unix.O_DIRECTORY | unix.O_CLOEXEC

// locate opens the folder that holds a clean path, and returns its name there.
func (w *Workspace) locate(path string, makeFolders bool) (folder, string, error) {
	root, relative := w.Dir, filepath.Clean(path)
	if filepath.IsAbs(path) {
		root = w.rootOf(relative)
		relative, _ = below(root, relative)
	}
	if root == "" || !filepath.IsLocal(relative) {
		return 0, "", outside(path)
	}
	fd, err := unix.Open(root, folderFlags, 0)
	// A command may have removed the workspace.
	if errors.Is(err, fs.ErrNotExist) && root == w.Dir && os.MkdirAll(root, 0o700) == nil {
		fd, err = unix.Open(root, folderFlags, 0)
	}
	at := folder(fd)
	for err == nil {
		name, rest, deeper := strings.Cut(relative, "/")
		if !deeper {
			return at, name, nil
		}
		parent := at
		if at, err = parent.enter(name); makeFolders && errors.Is(err, fs.ErrNotExist) {
			at, err = parent.make(name)
		}
		parent.close()
		relative = rest
	}
	return 0, "", explain(path, err)
}

// at calls use with the folder that holds a clean path, and explains its error.
func (w *Workspace) at(path string, makeFolders bool, use func(parent folder, name string) error) error {
	parent, name, err := w.locate(path, makeFolders)
	if err != nil {
		return err
	}
	defer parent.close()
	return explain(path, use(parent, name))
}

func (f folder) close() { _ = unix.Close(int(f)) }

// openAt tries again after a signal, which shared storage does not hide.
func (f folder) openAt(name string, flags int) (int, error) {
	for {
		if fd, err := unix.Openat(int(f), name, flags|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0o600); !errors.Is(err, unix.EINTR) {
			return fd, err
		}
	}
}

func (f folder) enter(name string) (folder, error) {
	fd, err := f.openAt(name, folderFlags)
	return folder(fd), err
}

// make enters a folder, and first creates it if need be.
func (f folder) make(name string) (folder, error) {
	if err := unix.Mkdirat(int(f), name, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return 0, err
	}
	return f.enter(name)
}

// readFlags keep a named pipe from making its reader wait for ever.
const readFlags = unix.O_RDONLY | unix.O_NONBLOCK

func (f folder) open(name string) (*os.File, fs.FileInfo, error) {
	fd, err := f.openAt(name, readFlags)
	if err != nil {
		return nil, nil, err
	}
	return plainOnly(os.NewFile(uintptr(fd), name))
}

func plainOnly(file *os.File) (*os.File, fs.FileInfo, error) {
	info, err := file.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = errNotPlain
	}
	if err != nil {
		_ = file.Close()
		return nil, nil, err
	}
	return file, info, nil
}

func (f folder) stat(name string) (Info, error) {
	var stat unix.Stat_t
	if err := unix.Fstatat(int(f), name, &stat, unix.AT_SYMLINK_NOFOLLOW); err != nil {
		return Info{}, err
	}
	return infoFrom(&stat), nil
}

// names reads the folder once, in no order.
func (f folder) names(buffer []byte) (names []string, err error) {
	for {
		n, err := unix.ReadDirent(int(f), buffer)
		if errors.Is(err, unix.EINTR) {
			continue
		} else if n <= 0 {
			return names, err
		}
		_, _, names = unix.ParseDirent(buffer[:n], -1, names)
	}
}

func (f folder) target(name string) (string, error) {
	buffer := make([]byte, unix.PathMax)
	n, err := unix.Readlinkat(int(f), name, buffer)
	return string(buffer[:max(n, 0)]), err
}
