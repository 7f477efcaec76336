package workspace

import (
	"cmp"
	"context"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// ListLimit is the most entries that one listing returns.
const ListLimit = 1000

// Entry is one item of a folder.
type Entry struct {
	Name     string    `json:"name"`
	Type     string    `json:"type" enum:"file,folder,link"`
	Size     int64     `json:"size"`
	Modified time.Time `json:"modified"`

	info Info
}

// NewEntry describes an item.
func NewEntry(name string, info Info) Entry {
	entry := Entry{Name: name, Type: "file", Size: info.Size, Modified: info.Modified.UTC().Truncate(time.Second), info: info}
	switch info.Mode.Type() {
	case fs.ModeDir:
		entry.Type, entry.Size = "folder", 0
	case fs.ModeSymlink:
		entry.Type, entry.Size = "link", 0
	}
	return entry
}

// Entries returns all of a folder that is not closed, by name. The path must be clean.
func (w *Workspace) Entries(ctx context.Context, path string) ([]Entry, error) {
	entries := []Entry{}
	err := w.WalkOpen(ctx, path, func(node *Node) error {
		switch {
		case node.Path != path:
			entries = append(entries, NewEntry(node.name, node.Info))
			return fs.SkipDir
		case !node.Mode.IsDir():
			return unusable(path, "it is not a folder")
		}
		return explain(path, node.Err)
	})
	slices.SortStableFunc(entries, func(a, b Entry) int { return cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)) })
	return entries, err
}

// Listing is a folder's content, or a part of it.
type Listing struct {
	Path       string  `json:"path"`
	Items      []Entry `json:"items"`
	Total      int     `json:"total"`
	NextOffset int     `json:"next_offset,omitempty"`

	Source
}

// List returns a folder's entries by name, from an offset. The path must be clean.
func (w *Workspace) List(ctx context.Context, path string, offset int) (*Listing, error) {
	entries, err := w.Entries(ctx, path)
	if err != nil {
		return nil, err
	}
	listing := &Listing{Path: path, Items: entries[min(offset, len(entries)):], Total: len(entries)}
	if len(listing.Items) > ListLimit {
		listing.Items, listing.NextOffset = listing.Items[:ListLimit], offset+ListLimit
	}
	for _, entry := range listing.Items {
		if err := w.show(ctx, &listing.Source, filepath.Join(path, entry.Name), entry.info); err != nil {
			return nil, err
		}
	}
	return listing, nil
}
