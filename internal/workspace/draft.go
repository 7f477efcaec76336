package workspace

import (
	"context"
	"strings"

	"joey/internal/tool"
)

// DraftLimit is the most of a file that the owner's editor holds, in bytes.
const DraftLimit = MB

// Draft is a file as the owner's editor has it.
type Draft struct {
	Path     string `json:"path"`
	Size     int64  `json:"size"`
	Content  string `json:"content" doc:"The first 1 MiB, with LF line ends"`
	Version  string `json:"version"`
	Editable bool   `json:"editable"`
	Note     string `json:"note,omitempty"`
}

// Draft reads a text file for the owner. The path must be clean.
func (w *Workspace) Draft(path string) (*Draft, error) {
	raw, info, err := w.head(path, DraftLimit+1)
	if err != nil {
		return nil, err
	}
	raw = tool.Prefix(raw, DraftLimit)
	doc := &document{decoded: decode(raw), raw: raw, info: info}
	if doc.isBinary() {
		return nil, NotText(path, info.Size)
	}
	return &Draft{
		Path: path, Size: info.Size, Content: toUnix.Replace(doc.readable()), Version: info.Version(),
		Editable: doc.isFaithful() && doc.note != noteDamaged, Note: doc.note,
	}, nil
}

// Save stores a draft over the version that it was made from, as that was encoded, and returns the new version.
// An empty version creates the file.
func (w *Workspace) Save(ctx context.Context, path, content, version string) (string, error) {
	var err error
	if version == "" {
		_, err = w.WriteOver(ctx, path, strings.NewReader(content), "", &version)
	} else {
		err = w.saveOver(ctx, path, content, version)
	}
	if err != nil {
		return "", err
	}
	info, err := w.Stat(path)
	return info.Version(), err
}

func (w *Workspace) saveOver(ctx context.Context, path, content, version string) error {
	if info, _ := w.Stat(path); info.Version() != version {
		return changed(path)
	}
	doc, err := w.document(path)
	if err != nil {
		return err
	} else if doc.info.Version() != version {
		return changed(path)
	}
	// What is unchanged at the start and the end keeps its own line ends, which may be mixed.
	old, next := toUnix.Replace(doc.text), toUnix.Replace(content)
	head, tail := 0, 0
	for head < min(len(old), len(next)) && old[head] == next[head] {
		head++
	}
	for tail < min(len(old), len(next))-head && old[len(old)-1-tail] == next[len(next)-1-tail] {
		tail++
	}
	added := strings.ReplaceAll(next[head:len(next)-tail], "\n", lineEnd(doc.text))
	raw, err := doc.with(doc.text[:spanOf(doc.text, head)]+added+doc.text[spanOf(doc.text, len(old)-tail):], added)
	if err != nil {
		return err
	}
	return w.rewrite(ctx, doc, raw, "")
}
