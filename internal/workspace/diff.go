package workspace

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/aymanbagabas/go-udiff/lcs"

	"joey/internal/tool"
)

const (
	// DiffLimit is the size of the largest file that is compared line by line.
	DiffLimit = 2 << 20
	// mostDiffLines bounds the memory of a comparison, which goes by lines and not by bytes.
	mostDiffLines = 200_000
	// longestDiff is the most of a comparison that is shown.
	longestDiff = 256 << 10
)

// Diff compares two versions of a file, where nil is none, as a unified diff. What lines cannot show,
// such as a change in a binary file, is in a line that starts with a backslash.
func Diff(path string, before, after []byte) string {
	if bytes.Equal(before, after) && (before == nil) == (after == nil) {
		return ""
	}
	label := func(side string, content []byte) string {
		if content == nil {
			return "/dev/null"
		}
		return side + "/" + strings.NewReplacer("\n", `\n`, "\r", `\r`).Replace(strings.TrimPrefix(path, "/"))
	}
	from, to := label("a", before), label("b", after)
	remark := func(text string) string { return fmt.Sprintf("--- %s\n+++ %s\n\\ %s\n", from, to, text) }
	if max(len(before), len(after)) > DiffLimit || max(bytes.Count(before, newline), bytes.Count(after, newline)) > mostDiffLines {
		return remark("Too large to compare line by line")
	}
	old, next := decode(before), decode(after)
	if old.isBinary() || next.isBinary() {
		return remark(fmt.Sprintf("Binary file, from %d to %d bytes", len(before), len(after)))
	}
	lines := func(d decoded) string { return strings.ReplaceAll(d.readable(), "\r\n", "\n") }
	diff, err := unified(from, to, lines(old), lines(next))
	switch {
	case err != nil:
		return remark("Could not be compared")
	case diff == "" && (before == nil || after == nil):
		return remark("Empty file")
	case diff == "":
		return remark("Only the line ends or the encoding differ")
	case len(diff) > longestDiff:
		diff = tool.Prefix(diff, longestDiff) + "\n\\ The rest is too long to show\n"
	}
	recoded := len(before) > 0 && len(after) > 0 && old.mark != next.mark ||
		old.encoding != next.encoding && !isASCII(old.text) && !isASCII(next.text)
	if recoded || strings.Contains(old.text, "\n") && strings.Contains(next.text, "\n") && lineEnd(old.text) != lineEnd(next.text) {
		diff += "\\ The line ends or the encoding differ too\n"
	}
	return diff
}

// unified compares again each part that differs, since the library gives up after
// a hundred lines and then takes all that lies between for one change.
func unified(from, to, before, after string) (string, error) {
	old, next := slices.Collect(strings.Lines(before)), slices.Collect(strings.Lines(after))
	starts := make([]int, len(old)+1)
	for i, line := range old {
		starts[i+1] = starts[i] + len(line)
	}
	var edits []udiff.Edit
	var refine func(part lcs.Diff, rounds int)
	refine = func(part lcs.Diff, rounds int) {
		for _, d := range lcs.DiffLines(old[part.Start:part.End], next[part.ReplStart:part.ReplEnd]) {
			d = lcs.Diff{Start: part.Start + d.Start, End: part.Start + d.End, ReplStart: part.ReplStart + d.ReplStart, ReplEnd: part.ReplStart + d.ReplEnd}
			if rounds > 0 && d != part && d.Start < d.End && d.ReplStart < d.ReplEnd {
				refine(d, rounds-1)
			} else {
				edits = append(edits, udiff.Edit{Start: starts[d.Start], End: starts[d.End], New: strings.Join(next[d.ReplStart:d.ReplEnd], "")})
			}
		}
	}
	// So many rounds find more changes than are shown.
	refine(lcs.Diff{End: len(old), ReplEnd: len(next)}, 200)
	return udiff.ToUnified(from, to, before, edits, udiff.DefaultContextLines)
}

// DiffTo compares the file at a clean path with other content, where nil is none, and returns the file's version.
func (w *Workspace) DiffTo(path string, after []byte) (diff, version string, err error) {
	var before []byte
	info, err := w.Stat(path)
	switch {
	case IsMissing(err):
	case info.Mode.IsDir():
		return "", "", unusable(path, "it is a folder")
	case err != nil:
		return "", "", err
	case info.Mode.IsRegular():
		if before, info, err = w.head(path, DiffLimit+1); err != nil {
			return "", "", err
		}
	}
	return Diff(path, before, after), info.Version(), nil
}
