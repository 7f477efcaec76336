package git

import (
	"cmp"
	"io"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"
)

// lacking collects the objects of the commits that a remote does not have, less those of the commits that they build on.
func (r *repo) lacking(tip plumbing.Hash, theirs tips) (batch, error) {
	commits, err := r.only(tip, theirs.hashes()...)
	if err != nil {
		return nil, err
	}
	objects, seen := batch{}, map[plumbing.Hash]bool{}
	take := func(hash plumbing.Hash) error {
		found, err := r.store.EncodedObject(plumbing.AnyObject, hash)
		if err != nil {
			return err
		}
		// The store reads a small object whole, and many small ones add up.
		objects[hash] = &streamed{hash: hash, kind: found.Type(), size: found.Size(), open: func() (io.ReadCloser, error) {
			again, err := r.store.EncodedObject(plumbing.AnyObject, hash)
			if err != nil {
				return nil, err
			}
			return again.Reader()
		}}
		return nil
	}
	walk := func(tree plumbing.Hash, each func(name string, hash plumbing.Hash) error) error {
		return r.walkTree(tree, "", func(name string, entry object.TreeEntry) (bool, error) {
			if seen[entry.Hash] || entry.Mode == filemode.Submodule {
				return false, nil
			}
			seen[entry.Hash] = true
			return true, each(name, entry.Hash)
		})
	}
	for _, commit := range commits {
		if err := cmp.Or(take(commit.hash), take(commit.tree)); err != nil {
			return nil, err
		}
	}
	for _, commit := range commits {
		for _, parent := range commit.parents {
			if objects[parent] != nil {
				continue
			}
			base, err := object.GetCommit(r.store, parent)
			if err == nil {
				err = walk(base.TreeHash, func(string, plumbing.Hash) error { return nil })
			}
			if err != nil {
				return nil, err
			}
		}
	}
	for _, commit := range commits {
		if err := walk(commit.tree, func(name string, hash plumbing.Hash) error {
			if r.closed(name) != nil {
				return errHoldsClosed
			}
			return take(hash)
		}); err != nil {
			return nil, err
		}
	}
	return objects, nil
}
