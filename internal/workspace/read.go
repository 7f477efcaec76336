package workspace

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"unicode/utf8"

	"joey/internal/tool"
)

// ReadLimit is the most text that one read returns.
const ReadLimit = 256 << 10

// privateFiles is the personal data that anything from beyond the workspace may be.
const privateFiles = "files"

// Source says what a result has taken from the files that it shows. It implements tool.Sourced and tool.Personal.
type Source struct{ outside, private string }

// OutsideText implements tool.Sourced.
func (s *Source) OutsideText() string { return s.outside }

// PrivateData implements tool.Personal.
func (s *Source) PrivateData() string { return s.private }

// show notes that a result shows an entry. A name can carry words as well as a file can.
func (w *Workspace) show(ctx context.Context, source *Source, path string, info Info) (err error) {
	if filepath.IsAbs(path) {
		source.private = privateFiles
	}
	if source.outside == "" {
		source.outside, err = w.Mark(ctx, path, info)
	}
	return err
}

// Text is a file's content, or a part of it.
type Text struct {
	Path    string `json:"path"`
	Size    int64  `json:"size"`
	Content string `json:"content"`
	// NextLine and NextOffset are where to read on, if there is more. A line longer than a page has only the second.
	NextLine   int   `json:"next_line,omitempty"`
	NextOffset int64 `json:"next_offset,omitempty"`
	// Note says where the content is not faithful to the file.
	Note string `json:"note,omitempty"`

	Source
}

// Part picks a part of a text. The zero value is its start.
type Part struct {
	// Line counts from 1. Lines is 0 for as many as fit.
	Line, Lines int
	// Offset is in bytes, after the file's byte-order mark has been applied.
	Offset int64
}

// Read returns a part of a text file. The path must be clean.
func (w *Workspace) Read(ctx context.Context, path string, part Part) (*Text, error) {
	file, _, err := w.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	info, err := infoOf(file)
	if err != nil {
		return nil, explain(path, err)
	}
	text, err := ReadText(file, path, info.Size, part)
	if err != nil {
		return nil, err
	}
	return text, w.show(ctx, &text.Source, path, info)
}

// OpenMarked opens the file at a clean path, and gives its size and the outside text that it holds.
func (w *Workspace) OpenMarked(ctx context.Context, path string) (file *os.File, size int64, outside string, err error) {
	if file, _, err = w.Open(path); err != nil {
		return nil, 0, "", err
	}
	info, err := infoOf(file)
	if err == nil {
		outside, err = w.Mark(ctx, path, info)
	}
	if err != nil {
		return nil, 0, "", errors.Join(explain(path, err), file.Close())
	}
	return file, info.Size, outside, nil
}

// ReadText is Read for a file that is open already, and leaves its marks to the caller.
func ReadText(file *os.File, path string, size int64, part Part) (*Text, error) {
	stream, offset, err := seek(file, part)
	if err != nil {
		return nil, explain(path, err)
	}
	content, err := io.ReadAll(io.LimitReader(stream, ReadLimit+utf8.UTFMax))
	if err != nil {
		return nil, explain(path, err)
	}
	if bytes.IndexByte(content, 0) >= 0 {
		return nil, NotText(path, size)
	}
	page := firstLines(content, part.Lines)
	read := decodeUnmarked(page)
	text := &Text{Path: path, Size: size, Content: read.readable(), Note: read.note}
	switch {
	case len(page) < len(content):
		text.NextOffset = offset + int64(len(page))
		if part.Offset == 0 && bytes.HasSuffix(page, newline) {
			text.NextLine = max(part.Line, 1) + bytes.Count(page, newline)
		}
	case len(content) == 0 && offset > 0:
		text.Note = "The file ends before this."
	}
	return text, nil
}

var newline = []byte("\n")

// firstLines is the start of content: so many lines, or all that fit, or as much of the first as fits.
func firstLines(content []byte, count int) []byte {
	if count == 0 && len(content) <= ReadLimit {
		return content
	}
	end, taken := 0, 0
	for line := range bytes.Lines(content) {
		if taken++; end+len(line) > ReadLimit || count > 0 && taken > count {
			break
		}
		end += len(line)
	}
	if end == 0 {
		return tool.Prefix(content, ReadLimit)
	}
	return content[:end]
}

// seek jumps where it can, so that paging through a large file does not decode it again and again.
func seek(file *os.File, part Part) (stream io.Reader, offset int64, err error) {
	var first [1]byte
	n, _ := file.ReadAt(first[:], 0) // Reading on meets the same error.
	if stream, offset = file, part.Offset; mayHaveMark(first[:n]) {
		stream = withoutMark(file)
		_, err = io.CopyN(io.Discard, stream, offset)
	} else {
		_, err = file.Seek(offset, io.SeekStart)
	}
	if part.Line > 1 {
		lines := bufio.NewReaderSize(stream, 64<<10)
		stream = lines
		for line := 1; line < part.Line && err == nil; {
			var skipped []byte
			skipped, err = lines.ReadSlice('\n')
			if offset += int64(len(skipped)); errors.Is(err, bufio.ErrBufferFull) {
				err = nil
			} else {
				line++
			}
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return stream, offset, err
}

// head returns up to limit bytes from the start of a file, which are not nil.
func (w *Workspace) head(path string, limit int64) ([]byte, Info, error) {
	file, _, err := w.Open(path)
	if err != nil {
		return nil, Info{}, err
	}
	defer func() { _ = file.Close() }()
	info, statErr := infoOf(file)
	content, err := io.ReadAll(io.LimitReader(file, limit))
	return content, info, explain(path, errors.Join(statErr, err))
}
