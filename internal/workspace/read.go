package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"joey/internal/fault"
	"joey/internal/tool"
)

const (
	// ReadLimit is the most text that one read returns.
	ReadLimit = 256 << 10
	// ListLimit is the most entries that one listing returns.
	ListLimit = 1000
)

// Text is a file's content, or a part of it.
type Text struct {
	Path    string `json:"path"`
	Size    int64  `json:"size"`
	Content string `json:"content"`
	// NextOffset is where to read on, if there is more.
	NextOffset int64 `json:"next_offset,omitempty"`
	// Note says where the content is not faithful to the file.
	Note string `json:"note,omitempty"`

	outside string
}

// OutsideText implements tool.Sourced.
func (t *Text) OutsideText() string { return t.outside }

// Read returns a text file from a byte offset into its UTF-8 form. The path must be clean.
func (w *Workspace) Read(ctx context.Context, path string, offset int64) (*Text, error) {
	file, info, err := w.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()

	decoded, err := decodeFrom(file, offset)
	if err != nil {
		return nil, explain(path, err)
	}
	content, err := io.ReadAll(io.LimitReader(decoded, ReadLimit+utf8.UTFMax))
	if err != nil {
		return nil, explain(path, err)
	}
	if slices.Contains(content, 0) {
		return nil, &fault.Error{
			Kind:    fault.Invalid,
			Code:    "file_not_text",
			Message: fmt.Sprintf("%q is a binary file of %d bytes, not text.", path, info.Size()),
			Fix:     "Convert it to text with a program that knows its format.",
		}
	}
	text := &Text{Path: path, Size: info.Size(), Content: tool.Prefix(string(content), ReadLimit)}
	if len(text.Content) < len(content) {
		text.NextOffset = offset + int64(len(text.Content))
	}
	if text.Content = strings.ToValidUTF8(text.Content, "\uFFFD"); strings.Contains(text.Content, "\uFFFD") {
		text.Note = "Some of this file is not UTF-8, and shows as \uFFFD. Convert it, as with iconv, before you change it, or that text is lost."
	}
	if text.outside, err = w.mark(ctx, path, info); err != nil {
		return nil, err
	}
	return text, nil
}

// decodeFrom seeks where it can, so that paging through a large file does not decode it again and again.
func decodeFrom(file *os.File, offset int64) (io.Reader, error) {
	// Every byte-order mark starts with 0xEF or above.
	var first [1]byte
	if _, err := file.ReadAt(first[:], 0); err == nil && first[0] < 0xEF {
		_, err := file.Seek(offset, io.SeekStart)
		return file, err
	}
	decoded := transform.NewReader(file, unicode.BOMOverride(transform.Nop))
	if _, err := io.CopyN(io.Discard, decoded, offset); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	return decoded, nil
}

func (w *Workspace) openFile(path string) (*os.File, fs.FileInfo, error) {
	root, err := w.open()
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = root.Close() }()
	return openAtOnce(root.OpenFile, path)
}

func openAtOnce(open func(string, int, fs.FileMode) (*os.File, error), path string) (*os.File, fs.FileInfo, error) {
	// Without O_NONBLOCK, opening a named pipe would wait for ever.
	file, err := open(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, nil, err
	}
	info, err := file.Stat()
	if err != nil {
		return nil, nil, errors.Join(err, file.Close())
	}
	return file, info, nil
}

// Entry is one item of a folder.
type Entry struct {
	Name     string    `json:"name"`
	Type     string    `json:"type"`
	Size     int64     `json:"size"`
	Modified time.Time `json:"modified"`
}

// Listing is a folder's content, or a part of it.
type Listing struct {
	Path       string  `json:"path"`
	Items      []Entry `json:"items"`
	Total      int     `json:"total"`
	NextOffset int     `json:"next_offset,omitempty"`

	outside string
}

// OutsideText implements tool.Sourced: a name can carry words as well as a file can.
func (l *Listing) OutsideText() string { return l.outside }

// List returns a folder's entries by name, from an offset. The path must be clean.
func (w *Workspace) List(ctx context.Context, path string, offset int) (*Listing, error) {
	root, err := w.open()
	if err != nil {
		return nil, err
	}
	defer func() { _ = root.Close() }()
	folder, err := root.OpenFile(path, os.O_RDONLY|syscall.O_DIRECTORY, 0)
	if err != nil {
		return nil, explain(path, err)
	}
	defer func() { _ = folder.Close() }()
	names, err := folder.Readdirnames(0)
	if err != nil {
		return nil, explain(path, err)
	}
	slices.SortFunc(names, func(a, b string) int {
		return cmp.Or(cmp.Compare(strings.ToLower(a), strings.ToLower(b)), cmp.Compare(a, b))
	})

	listing := &Listing{Path: path, Items: []Entry{}, Total: len(names)}
	names = names[min(offset, len(names)):]
	if len(names) > ListLimit {
		names, listing.NextOffset = names[:ListLimit], offset+ListLimit
	}
	for _, name := range names {
		info, err := root.Lstat(path + "/" + name)
		if err != nil {
			continue // It was removed a moment ago.
		}
		if listing.outside == "" {
			if listing.outside, err = w.mark(ctx, filepath.Join(path, name), info); err != nil {
				return nil, err
			}
		}
		entry := Entry{Name: name, Type: "file", Size: info.Size(), Modified: info.ModTime().UTC().Truncate(time.Second)}
		if info.IsDir() {
			entry.Type, entry.Size = "folder", 0
		} else if info.Mode()&fs.ModeSymlink != 0 {
			entry.Type, entry.Size = "link", 0
		}
		listing.Items = append(listing.Items, entry)
	}
	return listing, nil
}
