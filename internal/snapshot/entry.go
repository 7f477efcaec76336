package snapshot

import (
	"crypto/sha256"
	"encoding/binary"
	"io/fs"
	"slices"
	"strings"
)

type hash [sha256.Size]byte

type kind byte

// These values are stored.
const (
	missing kind = iota
	file
	folder
	link
	// leftOut is there, but is too large or cannot be read.
	leftOut
)

// entry is what was at one path. A folder's content is its entries, in order of name, and a link's is its target.
type entry struct {
	name     string
	kind     kind
	mode     fs.FileMode
	content  hash
	modified int64
	// size, files and omitted count all that is below a folder.
	size, files, omitted int64
	outside              string
	// inode and changed let a later scan see that it need not read the file. They are 0 where it must.
	inode   uint64
	changed int64
	// stamps is the sum of those of all that is below a folder.
	stamps uint64
}

// state is a folder whose entries are named by clean paths, none of which lies within another.
type state []entry

func (e entry) hasContent() bool { return e.kind != missing && e.kind != leftOut }

// alike reports whether nothing but a time differs, without looking into a folder.
func (e entry) alike(other entry) bool {
	switch {
	case e.kind == missing || other.kind == missing:
		return e.kind == other.kind
	case e.mode != other.mode: // That holds the type too.
		return false
	case e.kind == leftOut || other.kind == leftOut: // One scan may keep a large file that another leaves out.
		return e.size == other.size && e.modified == other.modified
	}
	return e.kind == folder || e.content == other.content
}

// same is alike, with a file's time too.
func (e entry) same(other entry) bool {
	return e.alike(other) && (e.kind != file || e.modified == other.modified)
}

func byName(a, b entry) int { return strings.Compare(a.name, b.name) }

// named returns a missing entry if there is none.
func named(entries []entry, name string) entry {
	if i, found := slices.BinarySearchFunc(entries, name, func(e entry, name string) int { return strings.Compare(e.name, name) }); found {
		return entries[i]
	}
	return entry{}
}

func (s state) paths() (paths []string) {
	for _, e := range s {
		paths = append(paths, e.name)
	}
	return paths
}

// above returns the folders that lead to a path, from the top, without "." or "/".
func above(path string) (folders []string) {
	for i := 1; i < len(path); i++ {
		if path[i] == '/' {
			folders = append(folders, path[:i])
		}
	}
	return folders
}

func encode(entries []entry) []byte {
	out := make([]byte, 0, 80*len(entries))
	for _, e := range entries {
		for _, number := range [...]int64{
			int64(e.kind), int64(e.mode), e.modified, e.size, e.files, e.omitted, int64(e.inode), e.changed, int64(e.stamps),
			int64(len(e.name)), int64(len(e.outside)),
		} {
			out = binary.AppendVarint(out, number)
		}
		out = append(append(append(out, e.content[:]...), e.name...), e.outside...)
	}
	return out
}

// decode takes only what encode has made.
func decode(data []byte) (entries []entry) {
	text, at := string(data), 0
	number := func() int64 {
		value, length := binary.Varint(data[at:])
		at += length
		return value
	}
	next := func(length int64) string {
		at += int(length)
		return text[at-int(length) : at]
	}
	entries = make([]entry, 0, len(data)/64)
	for at < len(data) {
		e := entry{
			kind: kind(number()), mode: fs.FileMode(number()), modified: number(), size: number(), files: number(), omitted: number(),
			inode: uint64(number()), changed: number(), stamps: uint64(number()),
		}
		name, outside := number(), number()
		copy(e.content[:], next(sha256.Size))
		e.name, e.outside = next(name), next(outside)
		entries = append(entries, e)
	}
	return entries
}
