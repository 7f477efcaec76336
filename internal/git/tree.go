package git

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"syscall"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/format/index"
	"github.com/go-git/go-git/v5/plumbing/object"

	"joey/internal/fault"
	"joey/internal/tool"
)

// mostFiles bounds a commit, since a few small trees can name each other into billions.
const mostFiles = 200_000

// version is a file as a commit, the index or the folder has it. The zero value stands for none.
type version struct {
	mode filemode.FileMode
	hash plumbing.Hash
}

func (v version) exists() bool { return v != version{} }

// listing is versions by path.
type listing map[string]version

// differing names, in order, the files that two listings do not have alike.
func differing(from, to listing) (names []string) {
	for name, old := range from {
		if to[name] != old {
			names = append(names, name)
		}
	}
	for name := range to {
		if !from[name].exists() {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// safeName is false of what leads out of a folder, and of each spelling that some file system takes for .git.
func safeName(name string) bool {
	if name == "" || name == "." || name == ".." || strings.Contains(name, "/") {
		return false
	}
	plain := strings.TrimRight(strings.Map(func(r rune) rune {
		if r >= 0x200C && r <= 0x206F || r == 0xFEFF {
			return -1
		}
		return r
	}, name), ". ")
	return !strings.EqualFold(plain, Dir) && !strings.EqualFold(plain, "git~1")
}

// files lists a commit, which may be zero.
func (r *repo) files(commit plumbing.Hash) (listing, error) {
	files := listing{}
	if commit.IsZero() {
		return files, nil
	}
	found, err := object.GetCommit(r.store, commit)
	if err != nil {
		return nil, err
	}
	seen := map[string]bool{}
	return files, r.walkTree(found.TreeHash, "", func(name string, entry object.TreeEntry) (bool, error) {
		switch {
		case len(seen) == mostFiles:
			return false, unsupported("a commit has more than 200,000 files and folders")
		case !safeName(entry.Name) || seen[name]:
			return false, unsafeTree(name)
		case entry.Mode != filemode.Dir:
			files[name] = version{entry.Mode, entry.Hash}
		}
		seen[name] = true
		return true, nil
	})
}

// walkTree visits each entry, and enters the folders for which visit says so.
func (r *repo) walkTree(hash plumbing.Hash, prefix string, visit func(name string, entry object.TreeEntry) (enter bool, err error)) error {
	if len(prefix) > syscall.PathMax {
		return unsafeTree(prefix)
	} else if err := r.ctx.Err(); err != nil {
		return err
	}
	tree, err := object.GetTree(r.store, hash)
	if err != nil {
		return err
	}
	for _, entry := range tree.Entries {
		enter, err := visit(prefix+entry.Name, entry)
		if err == nil && enter && entry.Mode == filemode.Dir {
			err = r.walkTree(entry.Hash, prefix+entry.Name+"/", visit)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func unsafeTree(name string) error {
	return &fault.Error{
		Kind:    fault.Denied,
		Code:    "git_unsafe_path",
		Message: fmt.Sprintf("A commit has the path %q, which could lead out of its folder or into .git. No file was changed.", tool.Clip(name, 100)),
		Fix:     "Do not use this repository. Tell whoever keeps it.",
	}
}

// addTree adds the tree of entries, which are in order and all start with prefix.
func (b batch) addTree(entries []*index.Entry, prefix string) (plumbing.Hash, error) {
	var tree object.Tree
	for len(entries) > 0 {
		name, _, isFolder := strings.Cut(entries[0].Name[len(prefix):], "/")
		entry, taken := object.TreeEntry{Name: name, Mode: entries[0].Mode, Hash: entries[0].Hash}, 1
		if isFolder {
			folder := path.Join(prefix, name) + "/"
			for taken < len(entries) && strings.HasPrefix(entries[taken].Name, folder) {
				taken++
			}
			hash, err := b.addTree(entries[:taken], folder)
			if err != nil {
				return hash, err
			}
			entry.Mode, entry.Hash = filemode.Dir, hash
		}
		tree.Entries, entries = append(tree.Entries, entry), entries[taken:]
	}
	return b.encode(tree.Encode)
}
