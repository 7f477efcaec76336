package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sys/unix"
)

// Info is what the file system says of an entry. The zero value stands for none.
type Info struct {
	// Mode has the permissions, and ModeDir, ModeSymlink or ModeIrregular.
	Mode  fs.FileMode
	Size  int64
	Inode uint64
	// Changed moves with the content, name or mode, and cannot be set.
	Modified, Changed time.Time
}

func infoFrom(stat *unix.Stat_t) Info {
	info := Info{
		Mode: fs.FileMode(stat.Mode).Perm(), Size: stat.Size, Inode: stat.Ino,
		Modified: time.Unix(stat.Mtim.Unix()), Changed: time.Unix(stat.Ctim.Unix()),
	}
	switch stat.Mode & unix.S_IFMT {
	case unix.S_IFREG:
	case unix.S_IFDIR:
		info.Mode |= fs.ModeDir
	case unix.S_IFLNK:
		info.Mode |= fs.ModeSymlink
	default:
		info.Mode |= fs.ModeIrregular
	}
	return info
}

func infoOf(file *os.File) (Info, error) {
	var stat unix.Stat_t
	err := unix.Fstat(int(file.Fd()), &stat)
	return infoFrom(&stat), err
}

func (i Info) exists() bool { return i != Info{} }

// Version differs whenever the content may. It is empty where there is no entry.
func (i Info) Version() string {
	if !i.exists() {
		return ""
	}
	return fmt.Sprintf("%x-%x-%x", i.Inode, i.Size, i.Changed.UnixNano())
}

// Stat describes the entry at a clean path, which may be a link.
func (w *Workspace) Stat(path string) (info Info, err error) {
	err = w.at(path, false, func(parent folder, name string) (err error) {
		info, err = parent.stat(name)
		return err
	})
	return info, err
}

// Exists says, as a fault, if there is nothing at a clean path.
func (w *Workspace) Exists(path string) error {
	_, err := w.Stat(path)
	return err
}

// Open opens a file, and refuses a folder or a device. The path must be clean.
func (w *Workspace) Open(path string) (file *os.File, info fs.FileInfo, err error) {
	err = w.at(path, false, func(parent folder, name string) (err error) {
		file, info, err = parent.open(name)
		return err
	})
	return file, info, err
}

// Node is an entry that a walk has come to. It is good only until the visit returns.
type Node struct {
	Path string
	Info
	// Err says why a folder cannot be entered, or an entry examined.
	Err error

	parent folder
	name   string
}

// Open opens the node, if it is still a plain file.
func (n *Node) Open() (*os.File, error) {
	file, _, err := n.parent.open(n.name)
	return file, explain(n.Path, err)
}

// Target is where the node leads, if it is a link.
func (n *Node) Target() (string, error) {
	target, err := n.parent.target(n.name)
	return target, explain(n.Path, err)
}

// Walk visits a clean path and then all below it, by name, each folder before its content. It follows
// no link, and leaves out only Joey's unfinished files. A visit may return fs.SkipDir for a folder, or fs.SkipAll.
func (w *Workspace) Walk(ctx context.Context, path string, visit func(*Node) error) error {
	parent, name, err := w.locate(path, false)
	if err != nil {
		return err
	}
	defer parent.close()
	info, err := parent.stat(name)
	if err != nil {
		return explain(path, err)
	}
	walk := walker{ctx: ctx, visit: visit, opened: w.opened, buffer: make([]byte, 16<<10)}
	if err := walk.node(&Node{Path: path, Info: info, parent: parent, name: name}); !errors.Is(err, fs.SkipAll) {
		return err
	}
	return nil
}

// WalkOpen is Walk without what is closed.
func (w *Workspace) WalkOpen(ctx context.Context, path string, visit func(*Node) error) error {
	isClosed := w.closer(filepath.IsAbs(path))
	return w.Walk(ctx, path, func(node *Node) error {
		if isClosed(node.Path) {
			return fs.SkipDir
		}
		return visit(node)
	})
}

type walker struct {
	ctx    context.Context
	visit  func(*Node) error
	opened time.Time
	buffer []byte
}

func (w *walker) node(node *Node) error {
	if w.ctx.Err() != nil {
		return context.Cause(w.ctx)
	}
	var inside folder
	if node.Mode.IsDir() {
		if inside, node.Err = node.parent.enter(node.name); node.Err == nil {
			defer inside.close()
		}
	}
	switch err := w.visit(node); {
	case errors.Is(err, fs.SkipDir):
		return nil
	case err != nil || !node.Mode.IsDir() || node.Err != nil:
		return err
	}
	return w.content(inside, node.Path)
}

func (w *walker) content(inside folder, path string) error {
	names, err := inside.names(w.buffer)
	if err != nil {
		return explain(path, err)
	}
	slices.Sort(names)
	prefix := path + "/"
	if path == "." {
		prefix = ""
	}
	var child Node
	for _, name := range names {
		info, err := inside.stat(name)
		switch {
		case errors.Is(err, fs.ErrNotExist): // It was removed a moment ago.
			continue
		case err != nil:
			info.Mode = fs.ModeIrregular
		case isStaged(name):
			if info.Changed.Before(w.opened.Add(-clockSlack)) { // A killed daemon left it.
				_ = unix.Unlinkat(int(inside), name, 0)
			}
			continue
		}
		child = Node{Path: prefix + name, Info: info, Err: err, parent: inside, name: name}
		if err := w.node(&child); err != nil {
			return err
		}
	}
	return nil
}
