package workspace

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"joey/internal/tool"
)

const (
	// DiffLimit is the size of the largest file that is compared line by line.
	DiffLimit = 2 << 20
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
	if max(len(before), len(after)) > DiffLimit {
		return remark("Too large to compare line by line")
	}
	old, next := decode(before), decode(after)
	if old.isBinary() || next.isBinary() {
		return remark(fmt.Sprintf("Binary file, from %d to %d bytes", len(before), len(after)))
	}
	lines := func(d decoded) string { return strings.ReplaceAll(d.readable(), "\r\n", "\n") }
	diff := udiff.Unified(from, to, lines(old), lines(next))
	switch {
	case diff == "" && (before == nil || after == nil):
		return remark("Empty file")
	case diff == "":
		return remark("Only the line ends or the encoding differ")
	case len(diff) > longestDiff:
		diff = tool.Prefix(diff, longestDiff) + "\n\\ The rest is too long to show\n"
	}
	if strings.Contains(old.text, "\n") && strings.Contains(next.text, "\n") && (old.mark != next.mark || lineEnd(old.text) != lineEnd(next.text)) {
		diff += "\\ The line ends or the encoding differ too\n"
	}
	return diff
}

// DiffTo compares the file at a clean path with other content, where nil is none, and returns the file's version.
func (w *Workspace) DiffTo(path string, after []byte) (diff, version string, err error) {
	var before []byte
	info, err := w.Stat(path)
	switch {
	case isMissing(err):
	case info.Mode.IsDir():
		return "", "", unusable(path, "it is a folder")
	case err != nil || !info.Mode.IsRegular():
		return "", info.Version(), err
	default:
		if before, info, err = w.head(path, DiffLimit+1); err != nil {
			return "", "", err
		}
	}
	return Diff(path, before, after), info.Version(), nil
}
