package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"joey/internal/fault"
)

// Tree is an entry with all below it, as a move or a delete would take it.
type Tree struct {
	Extent
	// RunsLater is true if any of it can run by itself, where it is or where it would be.
	RunsLater bool

	entries []treeEntry
}

type treeEntry struct {
	path string
	Info
}

// Survey looks at what a move would take, or a delete if to is empty. It refuses a root,
// and a folder with something closed in it. The paths must be clean.
func (w *Workspace) Survey(ctx context.Context, from, to string) (*Tree, error) {
	if w.IsRoot(from) {
		return nil, unusable(from, "it is the workspace or a root, which stays where it is")
	}
	tree, closedHere, closedThere := &Tree{}, w.closer(filepath.IsAbs(from)), w.closer(filepath.IsAbs(to))
	return tree, w.Walk(ctx, from, func(node *Node) error {
		moved := to + strings.TrimPrefix(node.Path, from)
		if closedHere(node.Path) || to != "" && closedThere(moved) {
			return &fault.Error{
				Kind:    fault.Denied,
				Code:    "holds_closed",
				Message: fmt.Sprintf("Something in %q is closed to Joey, or would be.", from),
				Fix:     "Take its other files one by one.",
			}
		}
		tree.add(node)
		tree.entries = append(tree.entries, treeEntry{node.Path, node.Info})
		tree.RunsLater = tree.RunsLater || w.RunsLater(node.Path) || to != "" && w.RunsLater(moved)
		return explain(node.Path, node.Err)
	})
}

// DeleteAll removes a clean path with all below it.
func (w *Workspace) DeleteAll(ctx context.Context, path string) (Extent, error) {
	tree, err := w.Survey(ctx, path, "")
	if err != nil {
		return Extent{}, err
	}
	return tree.Extent, w.remove(ctx, tree)
}

func (w *Workspace) remove(ctx context.Context, tree *Tree) error {
	var keys []string
	defer func() { w.clearMark(context.WithoutCancel(ctx), keys) }()
	for _, entry := range slices.Backward(tree.entries) {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if err := w.at(entry.path, false, func(parent folder, name string) error { return parent.remove(name, entry.Info) }); err != nil {
			return err
		}
		keys = append(keys, markKeys(entry.path, entry.Info)...)
	}
	return nil
}

// Vacant says, as a fault, if there is something at a clean path.
func (w *Workspace) Vacant(path string) error {
	if w.Exists(path) != nil {
		return nil //nolint:nilerr // Whatever is wrong with the path shows when it is used.
	}
	return &fault.Error{
		Kind:    fault.Conflict,
		Code:    "file_exists",
		Message: fmt.Sprintf("There is already something at %q.", path),
		Fix:     "Choose another name, or delete that first.",
	}
}

// Receives says, as a fault, if an entry cannot take another clean path.
func (w *Workspace) Receives(from, to string) error {
	if Within(to, from) {
		return unusable(from, "it cannot be moved to itself or into itself")
	}
	// On shared storage a name in another case is the same entry.
	source, _ := w.Stat(from)
	if taken, _ := w.Stat(to); taken.Inode == source.Inode && strings.EqualFold(from, to) {
		return nil
	}
	return w.Vacant(to)
}

// Moving is how an entry is moved.
type Moving struct {
	// Outside marks the new name as outside text.
	Outside string
	// MayRunLater lets the move take files that can run by themselves.
	MayRunLater bool
}

// Move gives an entry another clean path, and replaces nothing. Its marks go with it.
func (w *Workspace) Move(ctx context.Context, from, to string, moving Moving) error {
	tree, err := w.Survey(ctx, from, to)
	if err == nil && tree.RunsLater && !moving.MayRunLater {
		err = changed(from)
	} else if err == nil && filepath.IsAbs(from) && !filepath.IsAbs(to) {
		err = w.admit(ctx, tree)
	}
	if err := cmp.Or(err, w.Receives(from, to)); err != nil {
		return err
	}
	if err := w.carryMarks(ctx, tree, to, moving.Outside); err != nil {
		return err
	}
	return w.at(from, false, func(source folder, oldName string) error {
		return w.atNew(ctx, to, moving.Outside, func(target folder, newName string) error {
			w.placing.Lock()
			err := w.Receives(from, to)
			if err == nil {
				err = unix.Renameat(int(source), oldName, int(target), newName)
			}
			w.placing.Unlock()
			if errors.Is(err, unix.EXDEV) {
				return w.moveByCopy(ctx, tree, to)
			}
			return explain(from+" to "+to, err) // Either end may be at fault.
		})
	})
}

func (w *Workspace) admit(ctx context.Context, tree *Tree) error {
	for _, entry := range tree.entries {
		if err := w.Fits(entry.Size); err != nil {
			return err
		}
	}
	defer w.tally.forget()
	return w.Room(ctx, tree.Size)
}

func (w *Workspace) carryMarks(ctx context.Context, tree *Tree, to, outside string) error {
	from, marked := tree.entries[0].path, map[string][]string{}
	for _, entry := range tree.entries {
		mark, err := w.Mark(ctx, entry.path, entry.Info)
		if err != nil {
			return err
		}
		if mark == "" && entry.path == from {
			mark = outside
		}
		if mark != "" {
			marked[mark] = append(marked[mark], markKeys(to+strings.TrimPrefix(entry.path, from), entry.Info)...)
		}
	}
	for mark, keys := range marked {
		if err := w.setMark(ctx, keys, mark); err != nil {
			return err
		}
	}
	return nil
}

// moveByCopy crosses file systems. It removes nothing until all has arrived, and takes back a copy that failed.
func (w *Workspace) moveByCopy(ctx context.Context, tree *Tree, to string) error {
	from := tree.entries[0].path
	if err := w.Walk(ctx, from, func(node *Node) error {
		return w.copyNode(ctx, node, to+strings.TrimPrefix(node.Path, from))
	}); err != nil {
		_, _ = w.DeleteAll(context.WithoutCancel(ctx), to)
		return err
	}
	return w.remove(context.WithoutCancel(ctx), tree)
}

func (w *Workspace) copyNode(ctx context.Context, node *Node, to string) error {
	// Two names that differ in case are one on shared storage.
	if err := w.Vacant(to); err != nil {
		return err
	}
	switch node.Mode.Type() {
	case fs.ModeDir:
		return w.MakeFolder(to, node.Mode|0o700)
	case fs.ModeSymlink:
		target, err := node.Target()
		if err != nil {
			return err
		}
		return w.Link(to, target)
	}
	file, err := node.Open()
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	mark, err := w.Mark(ctx, node.Path, node.Info)
	if err != nil {
		return err
	}
	return w.Put(ctx, to, file, Placing{Mode: node.Mode, Modified: node.Modified, Outside: mark})
}
