package git

import (
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/plumbing/storer"

	"joey/internal/fault"
	"joey/internal/tool"
)

// The folders of refs.
const (
	heads   = "refs/heads/"
	remotes = "refs/remotes/"
	tags    = "refs/tags/"
)

// tips are refs by name.
type tips map[string]plumbing.Hash

func (t tips) hashes() []plumbing.Hash { return slices.Collect(maps.Values(t)) }

func (t tips) names() []string { return slices.Sorted(maps.Keys(t)) }

func validRef(name string) bool { return plumbing.ReferenceName(name).Validate() == nil }

// CheckName says, as a fault about an argument, if git allows no branch or remote of this name.
func CheckName(argument, name string) error {
	if len(name) > 200 || name == "HEAD" || !validRef(heads+name) {
		return tool.BadArgument(argument, `must be a name that git allows, with no space, "..", or any of ~^:?*[\`)
	}
	return nil
}

// head is the branch that is checked out, if any, and its commit, if any.
func (r *repo) head() (branch string, commit plumbing.Hash, err error) {
	ref, err := r.store.Reference(plumbing.HEAD)
	switch {
	case err != nil:
		return "", commit, fmt.Errorf("HEAD: %w", err)
	case ref.Type() == plumbing.HashReference:
		return "", ref.Hash(), nil
	case !ref.Target().IsBranch() || !validRef(ref.Target().String()):
		return "", commit, errors.New("HEAD names no branch")
	}
	commit, err = r.ref(ref.Target().String())
	return strings.TrimPrefix(ref.Target().String(), heads), commit, err
}

// ref is zero if there is none of this name.
func (r *repo) ref(name string) (plumbing.Hash, error) {
	if !validRef(name) {
		return plumbing.ZeroHash, nil
	}
	// go-git takes a ref that it cannot read for an older, packed one, or for none.
	info, err := r.dot.Stat(name)
	if err != nil && !absent(err) {
		return plumbing.ZeroHash, err
	}
	ref, missing := storer.ResolveReference(r.store, plumbing.ReferenceName(name))
	switch {
	case err == nil && !info.IsDir() && (info.Size() == 0 || missing == nil && ref.Hash().IsZero()):
		return plumbing.ZeroHash, fmt.Errorf("%s is damaged", name)
	case errors.Is(missing, plumbing.ErrReferenceNotFound):
		return plumbing.ZeroHash, nil
	case missing != nil:
		return plumbing.ZeroHash, missing
	}
	return ref.Hash(), nil
}

// refs are those in a folder, named from it on.
func (r *repo) refs(folder string) (tips, error) {
	all, err := r.store.IterReferences()
	if err != nil {
		return nil, err
	}
	found := tips{}
	return found, all.ForEach(func(ref *plumbing.Reference) error {
		if name, in := strings.CutPrefix(ref.Name().String(), folder); in && !ref.Hash().IsZero() && validRef(folder+name) {
			found[name] = ref.Hash()
		}
		return nil
	})
}

func (r *repo) setRef(name string, commit plumbing.Hash) error {
	return r.replace(name, commit.String()+"\n")
}

// setRefs changes many refs in one write, and removes those that are zero.
func (r *repo) setRefs(changes tips) error {
	if len(changes) == 0 {
		return nil
	}
	old, err := readPlain(r.dot, "packed-refs")
	if err != nil {
		return err
	}
	// The header goes, and with it the promise of order and the peeled tags, which git then works out again.
	var packed strings.Builder
	for line := range strings.Lines(string(old)) {
		hash, name, _ := strings.Cut(strings.TrimSpace(line), " ")
		if _, changed := changes[name]; !changed && plumbing.IsHash(hash) {
			fmt.Fprintln(&packed, hash, name)
		}
	}
	for _, name := range changes.names() {
		if !changes[name].IsZero() {
			fmt.Fprintln(&packed, changes[name], name)
		}
	}
	if err := r.replace("packed-refs", packed.String()); err != nil {
		return err
	}
	for name, commit := range changes {
		if err := r.dot.Remove(name); err != nil && !absent(err) && !r.isFolder(name) {
			return err
		}
		if commit.IsZero() { // The git program could not move a later name/x while this log is in the way.
			_ = r.dot.Remove("logs/" + name)
		}
		for folder := path.Dir(name); strings.Count(folder, "/") > 1 && r.isFolder(folder) && r.dot.Remove(folder) == nil; {
			folder = path.Dir(folder)
		}
	}
	return nil
}

func (r *repo) isFolder(name string) bool {
	info, err := r.dot.Lstat(name)
	return err == nil && info.IsDir()
}

// resolve finds the commit for a branch, a tag or the start of a hash, less the parents that ~N counts.
func (r *repo) resolve(revision string) (plumbing.Hash, error) {
	name, count, goesBack := strings.Cut(revision, "~")
	back, notNumber := strconv.ParseUint(count, 10, 16)
	hash, err := r.named(name)
	if err == nil {
		hash, err = r.peel(hash, back)
	}
	if err == nil && (hash.IsZero() || goesBack && notNumber != nil) {
		return plumbing.ZeroHash, &fault.Error{
			Kind:    fault.NotFound,
			Code:    "git_no_revision",
			Message: fmt.Sprintf("%q does not name one branch, tag or commit.", revision),
			Fix:     "See git_branch or git_log for what there is. The commit before the last is HEAD~1. git_checkout makes a new branch with create.",
		}
	}
	return hash, err
}

// peel follows tags to a commit, and goes back from it by first parents. It is zero if that leads to none.
func (r *repo) peel(hash plumbing.Hash, back uint64) (plumbing.Hash, error) {
	for !hash.IsZero() {
		found, err := object.GetObject(r.store, hash)
		switch found := found.(type) {
		case *object.Tag:
			hash = found.Target
		case *object.Commit:
			if back == 0 {
				return hash, nil
			}
			hash, back = append(r.parents(found), plumbing.ZeroHash)[0], back-1
		default:
			return plumbing.ZeroHash, err
		}
	}
	return hash, nil
}

func (r *repo) named(name string) (plumbing.Hash, error) {
	if name == "HEAD" {
		_, commit, err := r.head()
		return commit, err
	}
	for _, folder := range []string{"refs/", heads, tags, remotes} {
		if hash, err := r.ref(folder + name); err != nil || !hash.IsZero() {
			return hash, err
		}
	}
	prefix, notHex := hex.DecodeString(name[:len(name)&^1])
	if notHex != nil || len(name) < 4 {
		return plumbing.ZeroHash, nil //nolint:nilerr // It is some other name, which nothing has.
	}
	hashes, err := r.store.HashesWithPrefix(prefix)
	slices.SortFunc(hashes, func(a, b plumbing.Hash) int { return slices.Compare(a[:], b[:]) })
	hashes = slices.DeleteFunc(slices.Compact(hashes), func(hash plumbing.Hash) bool {
		return !strings.HasPrefix(hash.String(), strings.ToLower(name))
	})
	if len(hashes) != 1 {
		return plumbing.ZeroHash, err
	}
	return hashes[0], err
}

func short(hash plumbing.Hash) string {
	if hash.IsZero() {
		return ""
	}
	return hash.String()[:10]
}
