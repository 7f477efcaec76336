package git

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"syscall"

	"github.com/go-git/go-billy/v5"
)

// rootFS lets go-git read a .git folder through os.Root, which, unlike billy's own binding, holds against
// a link that is swapped in. The embedded interface is nil: it stands for the methods that only writing needs.
type rootFS struct {
	billy.Filesystem
	root *os.Root
}

func (rootFS) Join(parts ...string) string { return path.Join(parts...) }

func (f rootFS) Stat(name string) (fs.FileInfo, error) { return f.root.Stat(name) }

func (f rootFS) Open(name string) (billy.File, error) {
	file, err := openPlain(f.root, name)
	if err != nil {
		return nil, err
	}
	return rootFile{file, name}, nil
}

func (f rootFS) ReadDir(name string) ([]fs.FileInfo, error) {
	folder, err := f.root.OpenFile(name, os.O_RDONLY|syscall.O_DIRECTORY, 0)
	if err != nil {
		return nil, err
	}
	defer func() { _ = folder.Close() }()
	return folder.Readdir(0)
}

type rootFile struct {
	*os.File
	name string
}

func (f rootFile) Name() string { return f.name }
func (rootFile) Lock() error    { return errors.ErrUnsupported }
func (rootFile) Unlock() error  { return errors.ErrUnsupported }

// openPlain does not wait, as it would for ever on a named pipe.
func openPlain(root *os.Root, name string) (*os.File, error) {
	return root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

// readPlain reads a whole file, and gives nothing for one that is not there.
func readPlain(root *os.Root, name string) ([]byte, error) {
	file, err := openPlain(root, name)
	if absent(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(file)
}
