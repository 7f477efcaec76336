package git

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/index"

	"joey/internal/fault"
	"joey/internal/workspace"
)

// stage is git's index: the next commit, and how each file looked when it was last read.
type stage struct {
	entries    map[string]*index.Entry
	conflicted map[string]bool
}

func (r *repo) readStage() (*stage, error) {
	info, err := r.dot.Stat("index")
	if absent(err) {
		return &stage{entries: map[string]*index.Entry{}}, nil
	}
	content, unread := readPlain(r.dot, "index")
	if err := errors.Join(err, unread); err != nil {
		return nil, err
	}
	var decoded index.Index
	err = index.NewDecoder(bytes.NewReader(content)).Decode(&decoded)
	switch {
	case errors.Is(err, index.ErrUnknownExtension):
		return nil, unsupported("its index is split or sparse")
	// With feature.manyFiles, git leaves the checksum zero.
	case err != nil && (!errors.Is(err, index.ErrInvalidChecksum) || !bytes.HasSuffix(content, plumbing.ZeroHash[:])):
		return nil, fmt.Errorf("index: %w", err)
	case hidesChanges(&decoded, content):
		return nil, unsupported("some of its files are marked skip-worktree or assume-unchanged")
	}
	s := &stage{entries: make(map[string]*index.Entry, len(decoded.Entries)), conflicted: map[string]bool{}}
	for _, entry := range decoded.Entries {
		if s.entries[entry.Name] = entry; entry.Stage != 0 {
			s.conflicted[entry.Name] = true
		}
		// A file can change again within the tick in which it was noted, and look the same.
		if !entry.ModifiedAt.Before(info.ModTime()) {
			entry.ModifiedAt = time.Time{}
		}
	}
	return s, nil
}

// hidesChanges finds files whose changes the owner keeps out of commits. go-git drops the flag
// for assume-unchanged, so that is read from the bytes, where the format fixes its place.
func hidesChanges(decoded *index.Index, content []byte) bool {
	const header, flags, assumed, extended = 12, 60, 0x80, 0x40
	rest := content[header:]
	for _, entry := range decoded.Entries {
		if entry.SkipWorktree || rest[flags]&assumed != 0 {
			return true
		}
		size := flags + 2
		if rest[flags]&extended != 0 {
			size += 2
		}
		if decoded.Version < 4 {
			size = (size + len(entry.Name) + 8) &^ 7
		} else { // A number says how much of the last name to drop, and a NUL ends what is put in its place.
			_, length := binary.Uvarint(rest[size:])
			size += length + bytes.IndexByte(rest[size+length:], 0) + 1
		}
		rest = rest[size:]
	}
	return false
}

// settledStage is readStage for a change, which must not meddle with a merge.
func (r *repo) settledStage() (*stage, error) {
	s, err := r.readStage()
	if err != nil {
		return nil, err
	}
	what := r.busy()
	if what == "" && len(s.conflicted) > 0 {
		what = "merge"
	}
	if what != "" {
		return nil, &fault.Error{
			Kind:    fault.Conflict,
			Code:    "git_unfinished",
			Message: fmt.Sprintf("The git program has left a %s unfinished, so nothing was changed.", what),
			Fix:     "Finish or abort it with the git program. `git status` says how.",
		}
	}
	return s, nil
}

// files is what would be committed.
func (s *stage) files() listing {
	files := make(listing, len(s.entries))
	for name, entry := range s.entries {
		if !entry.IntentToAdd {
			files[name] = version{entry.Mode, entry.Hash}
		}
	}
	return files
}

func (s *stage) sorted() []*index.Entry {
	return slices.SortedFunc(maps.Values(s.entries), func(a, b *index.Entry) int { return strings.Compare(a.Name, b.Name) })
}

// note records a file's version, and how it looks on disk while it has that version.
func (s *stage) note(name string, v version, info workspace.Info) {
	if !v.exists() {
		delete(s.entries, name)
		return
	}
	s.entries[name] = &index.Entry{
		Name: name, Mode: v.mode, Hash: v.hash, Size: uint32(info.Size), Inode: uint32(info.Inode),
		CreatedAt: info.Changed, UID: uint32(os.Getuid()), GID: uint32(os.Getgid()),
	}
	if info.Modified.Unix() > 0 { // The index has no room for an earlier time.
		s.entries[name].ModifiedAt = info.Modified
	}
}

func looksAsNoted(entry *index.Entry, info workspace.Info) bool {
	return entry.Size == uint32(info.Size) && entry.Inode == uint32(info.Inode) && entry.ModifiedAt.Equal(info.Modified) && entry.CreatedAt.Equal(info.Changed)
}

// draftStage returns a scratch file that is ready to become the index.
func (r *repo) draftStage(s *stage) (string, error) {
	encoded := &index.Index{Version: 2, Entries: s.sorted()}
	if slices.ContainsFunc(encoded.Entries, func(entry *index.Entry) bool { return entry.IntentToAdd }) {
		encoded.Version = 3
	}
	return r.draft(func(w io.Writer) error { return index.NewEncoder(w).Encode(encoded) })
}
