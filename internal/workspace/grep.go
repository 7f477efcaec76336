package workspace

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/sys/unix"

	"joey/internal/tool"
)

const (
	// grepChunk is how much of a file is held. A longer line is searched in pieces that overlap by grepOverlap.
	grepChunk   = 256 << 10
	grepOverlap = 4 << 10
	// longestHit is the most of a line that is shown.
	longestHit = 300
)

// Query is a search of files' lines.
type Query struct {
	Pattern *Pattern
	Glob    Glob
	// Limit is the most lines in all, and PerFile, unless 0, the most from one file.
	Limit, PerFile int
}

// Grep searches the text files at and below a clean path.
func (w *Workspace) Grep(ctx context.Context, path string, query Query) (*FileHits, error) {
	s := &scanner{Pattern: query.Pattern, buffer: make([]byte, grepChunk)}
	return w.search(ctx, path, func(hits *FileHits, node *Node, relative string) error {
		if !node.Mode.IsRegular() || node.Size == 0 || !query.Glob.picks(relative) {
			return nil
		}
		before := len(hits.Items)
		err := s.file(ctx, node, func(line int, text string) error {
			if query.PerFile > 0 && len(hits.Items)-before == query.PerFile {
				return io.EOF
			}
			return hits.add(FileHit{Path: node.Path, Line: line, Text: text}, query.Limit)
		})
		if len(hits.Items) > before {
			if err := w.show(ctx, &hits.Source, node.Path, node.Info); err != nil {
				return err
			}
		}
		switch {
		case errors.Is(err, errBinary) && node.Path == path:
			return NotText(path, node.Size)
		case errors.Is(err, fs.SkipAll) || ctx.Err() != nil:
			return err
		case !errors.Is(err, io.EOF) && !errors.Is(err, errBinary):
			hits.Unreadable++
		}
		return nil
	})
}

var errBinary = errors.New("binary file")

// descriptor reads without an os.File, whose setting up costs more than a small file's search.
type descriptor int

func (d descriptor) Read(p []byte) (int, error) {
	n, err := unix.Read(int(d), p)
	switch {
	case errors.Is(err, unix.EINTR):
		return 0, nil
	case n == 0:
		return 0, io.EOF
	}
	return max(n, 0), err
}

// scanner searches one file after another with the same buffers.
type scanner struct {
	*Pattern
	buffer, lowered []byte
	// line is the number of the chunk's first line, and reported that of the last match.
	line, reported int
	// resumed and unfinished mean that the chunk starts, or ends, within a line.
	resumed, unfinished bool
}

// file calls found with each matching line, and ends with io.EOF if all went well.
func (s *scanner) file(ctx context.Context, node *Node, found func(line int, text string) error) error {
	fd, err := node.parent.openAt(node.name, readFlags)
	if err != nil {
		return err
	}
	defer func() { _ = unix.Close(fd) }()
	stream := io.LimitReader(descriptor(fd), node.Size)
	held, err := io.ReadFull(stream, s.buffer)
	if mayHaveMark(s.buffer[:held]) {
		stream = withoutMark(io.MultiReader(bytes.NewReader(bytes.Clone(s.buffer[:held])), stream))
		held, err = io.ReadFull(stream, s.buffer)
	}
	if bytes.IndexByte(s.buffer[:held], 0) >= 0 {
		return errBinary
	}
	for s.line, s.reported, s.resumed = 1, 0, false; err == nil && ctx.Err() == nil; {
		searched := bytes.LastIndexByte(s.buffer, '\n') + 1
		done := searched
		if s.unfinished = searched == 0; s.unfinished {
			searched, done = len(tool.Prefix(s.buffer, grepChunk-1)), len(tool.Prefix(s.buffer, grepChunk-grepOverlap))
		}
		if err := s.chunk(ctx, s.buffer[:searched], found); err != nil {
			return err
		}
		s.line, s.resumed = s.line+bytes.Count(s.buffer[:done], newline), s.unfinished
		kept := copy(s.buffer, s.buffer[done:])
		held, err = io.ReadFull(stream, s.buffer[kept:])
		held += kept
	}
	if !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		return cmp.Or(err, context.Cause(ctx))
	}
	s.unfinished = false
	return cmp.Or(s.chunk(ctx, s.buffer[:held], found), io.EOF)
}

func (s *scanner) chunk(ctx context.Context, chunk []byte, found func(line int, text string) error) error {
	if !utf8.Valid(chunk) {
		chunk = []byte(decodeUnmarked(chunk).readable())
	}
	lowered := chunk
	if s.caseless {
		s.lowered = lower(s.lowered, chunk)
		lowered = s.lowered
	}
	line, counted := s.line, 0
	for start, end := range s.candidates(lowered) {
		text := bytes.TrimSuffix(chunk[start:end], []byte("\r"))
		if !s.shape.fits(text) {
			continue
		}
		at := index(ctx, s.amid(s.resumed && start == 0, s.unfinished), text)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		} else if at < 0 {
			continue
		}
		if line, counted = line+bytes.Count(chunk[counted:start], newline), start; line == s.reported {
			continue
		}
		s.reported = line
		if err := found(line, excerpt(text, at)); err != nil {
			return err
		}
	}
	return nil
}

// index is negative if a line has no match. Otherwise it is where the match is, or 0 in a line that is shown whole.
func index(ctx context.Context, expression *regexp.Regexp, line []byte) int {
	var match []int
	switch {
	case len(line) > grepOverlap: // A slow expression can take minutes over it.
		match = expression.FindReaderIndex(&stoppable{ctx, bytes.NewReader(line)})
	case len(line) > longestHit:
		match = expression.FindIndex(line)
	case expression.Match(line):
		return 0
	}
	if match == nil {
		return -1
	}
	return match[0]
}

// stoppable ends its text early once the search is stopped.
type stoppable struct {
	ctx  context.Context
	text *bytes.Reader
}

func (s *stoppable) ReadRune() (rune, int, error) {
	if err := s.ctx.Err(); err != nil {
		return 0, 0, err
	}
	return s.text.ReadRune()
}

// excerpt is a line, or of a long one the part around its match.
func excerpt(line []byte, at int) string {
	if len(line) <= longestHit {
		return string(line)
	}
	text := string(line)
	if skipped := tool.Prefix(text, max(at-longestHit/3, 0)); skipped != "" {
		text = "…" + text[len(skipped):]
	}
	return strings.Clone(tool.Clip(text, longestHit))
}
