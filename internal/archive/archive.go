// Package archive reads ZIP files that came from elsewhere.
//
// The whole directory is checked before anything is unpacked. No path leads out of the folder that it is
// joined to, or through a file or a link of the same archive, and no entry yields more than its stated size.
package archive

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"joey/internal/fault"
	"joey/internal/tool"
)

// Limits are the most entries that an archive may have, and the most bytes that they may unpack to.
type Limits struct {
	Files int
	Bytes int64
}

// Entry is a file, a folder or a link. A link's content is its target.
type Entry struct {
	// Path is clean and relative, with slashes.
	Path     string
	Mode     fs.FileMode
	Modified time.Time
	Size     int64
	// Top is the folder that held the whole archive and is left off Path, if there was one.
	Top string

	file *zip.File
}

// Read lists an archive, less what macOS adds beside the content, and less the top folder if all is in one.
func Read(ctx context.Context, r io.ReaderAt, size int64, limits Limits) ([]Entry, error) {
	directory, err := zip.NewReader(r, size)
	if err != nil {
		return nil, unreadable("it is some other kind of file, or was cut short", err)
	}
	if len(directory.File) > limits.Files {
		return nil, tooLarge(fmt.Sprintf("has more than %d files and folders", limits.Files))
	}
	slashed := slices.ContainsFunc(directory.File, func(file *zip.File) bool { return strings.Contains(file.Name, "/") })
	entries, room := make([]Entry, 0, len(directory.File)), uint64(limits.Bytes)
	for _, file := range directory.File {
		entry, err := newEntry(file, nameOf(file, slashed))
		switch {
		case err != nil:
			return nil, err
		case ctx.Err() != nil:
			return nil, context.Cause(ctx)
		case file.UncompressedSize64 > room:
			return nil, tooLarge(fmt.Sprintf("would unpack to more than %.4g MB", float64(limits.Bytes)/(1<<20)))
		case entry.Path != ".":
			entries, room = append(entries, entry), room-file.UncompressedSize64
		}
	}
	if err := checkTree(entries); err != nil {
		return nil, err
	}
	return withoutLitter(withoutTop(withoutLitter(entries))), nil
}

func newEntry(file *zip.File, name string) (Entry, error) {
	const encrypted = 1
	entry := Entry{Path: path.Clean(name), Mode: file.Mode(), Modified: file.Modified, Size: int64(file.UncompressedSize64), file: file}
	if strings.HasSuffix(name, "/") {
		entry.Mode = fs.ModeDir | entry.Mode.Perm()
	}
	switch kind := entry.Mode.Type(); {
	case leaves(name):
		return entry, unsafe(name, "leads out of its folder")
	case len(name) > longestPath || strings.ContainsRune(name, 0):
		return entry, unsafe(name, "cannot be a file's")
	case kind != 0 && kind != fs.ModeDir && kind != fs.ModeSymlink:
		return entry, unsafe(name, "is a device or a pipe")
	case file.Flags&encrypted != 0:
		return entry, unreadable("it has a password", nil)
	case file.Method != zip.Store && file.Method != zip.Deflate:
		return entry, unreadable("it is compressed by another method than Deflate", nil)
	}
	entry.Mode &= fs.ModeType | fs.ModePerm
	return entry, nil
}

func checkTree(entries []Entry) error {
	isFolder := make(map[string]bool, len(entries))
	for _, entry := range entries {
		if folder, seen := isFolder[entry.Path]; seen && (!folder || !entry.Mode.IsDir()) {
			return unsafe(entry.Path, "is there twice")
		}
		isFolder[entry.Path] = entry.Mode.IsDir()
	}
	for _, entry := range entries {
		for above := entry.Path; strings.Contains(above, "/"); {
			above = above[:strings.LastIndexByte(above, '/')]
			if folder, seen := isFolder[above]; seen && !folder {
				return unsafe(entry.Path, "leads through a file or a link")
			}
		}
	}
	return nil
}

func withoutLitter(entries []Entry) []Entry {
	return slices.DeleteFunc(entries, func(entry Entry) bool {
		return entry.Path == ".DS_Store" || strings.HasPrefix(entry.Path+"/", "__MACOSX/")
	})
}

func withoutTop(entries []Entry) []Entry {
	var inside []Entry
	for _, entry := range entries {
		top, _, _ := strings.Cut(entries[0].Path, "/")
		if rest, below := strings.CutPrefix(entry.Path, top+"/"); below {
			entry.Path, entry.Top = rest, top
			inside = append(inside, entry)
		} else if entry.Path != top || !entry.Mode.IsDir() {
			return entries
		}
	}
	return inside
}

// Open unpacks an entry. Reading fails past its stated size, and at its end if the checksum is wrong.
func (e Entry) Open() (io.ReadCloser, error) {
	stream, err := e.file.Open()
	if err != nil {
		return nil, damaged(e.Path, err)
	}
	return content{stream, e.Path}, nil
}

// content tells a damaged archive from a failure of whatever it is copied to.
type content struct {
	io.ReadCloser
	path string
}

func (c content) Read(p []byte) (int, error) {
	n, err := c.ReadCloser.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = damaged(c.path, err)
	}
	return n, err
}

func damaged(name string, cause error) error {
	return unreadable(fmt.Sprintf("%q in it is damaged, or is not of its stated size", tool.Clip(name, 100)), cause)
}

func unreadable(why string, cause error) error {
	return &fault.Error{
		Kind:    fault.Invalid,
		Code:    "zip_unreadable",
		Message: fmt.Sprintf("The file cannot be read as a ZIP: %s.", why),
		Fix:     "Copy or download it again, or pack it again as a plain ZIP with no password.",
		Cause:   cause,
	}
}

func unsafe(name, why string) error {
	return &fault.Error{
		Kind:    fault.Invalid,
		Code:    "zip_unsafe_path",
		Message: fmt.Sprintf("The ZIP has the path %q, which %s. Nothing was unpacked.", tool.Clip(name, 100), why),
		Fix:     "If you trust where it came from, pack its files again from inside their folder.",
	}
}

func tooLarge(why string) error {
	return &fault.Error{
		Kind:    fault.TooLarge,
		Code:    "zip_too_large",
		Message: fmt.Sprintf("The ZIP %s. Nothing was unpacked.", why),
		Fix:     "Pack less into it.",
	}
}
