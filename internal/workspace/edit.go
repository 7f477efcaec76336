package workspace

import (
	"bytes"
	"context"
	"fmt"
	"strings"

	"joey/internal/fault"
	"joey/internal/tool"
)

// EditLimit is the size of the largest file that can be edited, in bytes.
const EditLimit = 10 * MB

// Replacement is an edit. The line ends in its texts stand for the file's own.
type Replacement struct {
	Old, New string
	// All replaces every match. Otherwise there must be just one.
	All bool
}

// document is a whole text file.
type document struct {
	decoded
	path string
	raw  []byte
	info Info
}

func tooLargeToEdit(path string) error {
	return &fault.Error{
		Kind:    fault.TooLarge,
		Code:    "edit_too_large",
		Message: fmt.Sprintf("%q is, or would become, larger than the 10 MB that can be edited.", path),
		Fix:     "Change it with a command, such as sed.",
	}
}

func (w *Workspace) document(path string) (*document, error) {
	if info, err := w.Stat(path); err == nil && info.Size > EditLimit {
		return nil, tooLargeToEdit(path)
	}
	raw, info, err := w.head(path, EditLimit)
	if err != nil {
		return nil, err
	}
	doc := &document{decoded: decode(raw), path: path, raw: raw, info: info}
	if doc.isBinary() {
		return nil, NotText(path, info.Size)
	}
	return doc, nil
}

// isFaithful reports whether saving the text would give the same bytes back.
func (d *document) isFaithful() bool {
	again, fits := d.encode(d.text)
	return fits && bytes.Equal(again, d.raw) && int64(len(d.raw)) == d.info.Size
}

// with returns the file's bytes for other text, of which added is the part that is new.
func (d *document) with(text, added string) ([]byte, error) {
	raw, fits := d.encode(text)
	if !fits || !d.isFaithful() || d.note == noteDamaged && !isASCII(added) {
		return nil, &fault.Error{
			Kind:    fault.Invalid,
			Code:    "file_encoding",
			Message: fmt.Sprintf("%q is not UTF-8, and its encoding cannot hold this change, so it was left as it is.", d.path),
			Fix:     "Convert it to UTF-8 first, as with iconv.",
		}
	}
	return raw, nil
}

func (d *document) replace(edit Replacement) (raw []byte, count int, err error) {
	// Matching ignores the kind of each line end, and all that is not matched keeps its own.
	text, old := toUnix.Replace(d.text), toUnix.Replace(edit.Old)
	added := strings.ReplaceAll(toUnix.Replace(edit.New), "\n", lineEnd(d.text))
	switch count = strings.Count(text, old); {
	case old == toUnix.Replace(edit.New):
		return nil, 0, tool.BadArgument("new", "must differ from old, and in more than line ends, which an edit keeps")
	case count == 0:
		return nil, 0, &fault.Error{
			Kind:    fault.Invalid,
			Code:    "edit_no_match",
			Message: fmt.Sprintf("%q does not hold the text to replace.", d.path),
			Fix:     "Read the file, and copy the text exactly, with its spaces and tabs.",
		}
	case !edit.All && strings.Index(text, old) != strings.LastIndex(text, old):
		return nil, 0, &fault.Error{
			Kind:    fault.Invalid,
			Code:    "edit_ambiguous",
			Message: fmt.Sprintf("%q holds the text to replace %d times.", d.path, max(count, 2)),
			Fix:     "Give more of the text around it, or set all to replace each.",
		}
	case int64(len(d.raw))+int64(count)*int64(len(added)-len(old)) > EditLimit:
		return nil, 0, tooLargeToEdit(d.path)
	}
	var out strings.Builder
	rest := d.text
	for range count {
		at := strings.Index(text, old)
		before := spanOf(rest, at)
		out.WriteString(rest[:before])
		out.WriteString(added)
		text, rest = text[at+len(old):], rest[before+spanOf(rest[before:], len(old)):]
	}
	raw, err = d.with(out.String()+rest, added)
	return raw, count, err
}

// spanOf is how many bytes of text make its first n, where a CRLF counts as one.
func spanOf(text string, n int) (span int) {
	for ; n > 0; n-- {
		if span++; strings.HasPrefix(text[span-1:], "\r\n") {
			span++
		}
	}
	return span
}

// PreviewEdit returns the diff that Edit would make now.
func (w *Workspace) PreviewEdit(path string, edit Replacement) (string, error) {
	doc, err := w.document(path)
	if err != nil {
		return "", err
	}
	raw, _, err := doc.replace(edit)
	if err != nil || max(len(raw), len(doc.raw)) > DiffLimit {
		return edit.Diff(path), err
	}
	return Diff(path, doc.raw, raw), nil
}

// Diff shows the replacement without the file around it.
func (r Replacement) Diff(path string) string {
	return Diff(path, []byte(r.Old+"\n"), []byte(r.New+"\n")) + "\\ Only the text to replace is shown, not its place in the file\n"
}

// Edit replaces text in a file, which keeps its encoding, line ends, mode and mark. The path must be clean.
func (w *Workspace) Edit(ctx context.Context, path string, edit Replacement, outside string) (count int, err error) {
	doc, err := w.document(path)
	if err != nil {
		return 0, err
	}
	raw, count, err := doc.replace(edit)
	if err != nil {
		return 0, err
	}
	return count, w.rewrite(ctx, doc, raw, outside)
}

func (w *Workspace) rewrite(ctx context.Context, doc *document, raw []byte, outside string) (err error) {
	if outside == "" {
		if outside, err = w.Mark(ctx, doc.path, doc.info); err != nil {
			return err
		}
	}
	_, err = w.WriteOver(ctx, doc.path, bytes.NewReader(raw), outside, new(doc.info.Version()))
	return err
}
