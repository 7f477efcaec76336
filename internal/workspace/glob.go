package workspace

import (
	"context"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"joey/internal/tool"
)

// Glob picks paths. Without a slash it is matched on names, at any depth.
type Glob string

// NewGlob checks a pattern that was given as this argument.
func NewGlob(argument, pattern string) (Glob, error) {
	if !doublestar.ValidatePattern(pattern) {
		return "", tool.BadArgument(argument, "must be a glob such as *.md or src/**/*.{go,ts}")
	}
	// Each way through the braces is tried at each place in a name, and that cannot be stopped.
	groups, ways := strings.Split(pattern, "{")[1:], 1
	for _, group := range groups {
		ways *= strings.Count(group, ",") + 1
	}
	if len(groups) > 3 || ways > 256 {
		return "", tool.BadArgument(argument, "must have at most 3 pairs of braces, which make at most 256 choices together")
	}
	if strings.HasPrefix(pattern, "/") || strings.HasPrefix(pattern, "~/") || strings.HasPrefix(pattern, "../") {
		return "", tool.BadArgument(argument, "must be relative, with the folder given as path")
	}
	return Glob(pattern), nil
}

// picks takes a path from the folder of the search on. The empty glob picks all.
func (g Glob) picks(relative string) bool {
	if !strings.Contains(string(g), "/") {
		relative = filepath.Base(relative)
	}
	return g == "" || doublestar.MatchUnvalidated(strings.TrimPrefix(string(g), "./"), relative)
}

// FileHit is an entry or a line that a search has found.
type FileHit struct {
	Path string `json:"path"`
	Type string `json:"type,omitempty" enum:"file,folder,link"`
	Line int    `json:"line,omitempty"`
	Text string `json:"text,omitempty"`
}

// FileHits are what a search has found, in the order of their paths.
type FileHits struct {
	Items []FileHit `json:"items"`
	// Truncated means that there are more.
	Truncated bool `json:"truncated,omitempty"`
	// Unreadable counts the files and folders that could not be searched.
	Unreadable int `json:"unreadable,omitempty"`

	Source
}

// add returns fs.SkipAll once there is one hit too many.
func (h *FileHits) add(hit FileHit, limit int) error {
	if h.Truncated = len(h.Items) >= limit; h.Truncated {
		return fs.SkipAll
	}
	h.Items = append(h.Items, hit)
	return nil
}

// search visits what is open at and below a path, with its path from there on, and leaves out git's own files.
func (w *Workspace) search(ctx context.Context, path string, visit func(hits *FileHits, node *Node, relative string) error) (*FileHits, error) {
	hits, prefix := &FileHits{Items: []FileHit{}}, path+"/"
	if err := w.WalkOpen(ctx, path, func(node *Node) error {
		switch {
		case node.Path == path && node.Mode.IsDir():
			return explain(path, node.Err)
		case node.name == ".git":
			return fs.SkipDir
		case node.Err != nil:
			hits.Unreadable++
		}
		return visit(hits, node, strings.TrimPrefix(node.Path, prefix))
	}); err != nil {
		return nil, err
	}
	return hits, w.showFolders(ctx, hits, path)
}

// showFolders notes the marks of the folders between the start of a search and its hits, whose paths show their names.
func (w *Workspace) showFolders(ctx context.Context, hits *FileHits, start string) (err error) {
	seen := map[string]bool{start: true, ".": true}
	for _, hit := range hits.Items {
		for above := filepath.Dir(hit.Path); hits.outside == "" && hit.Path != start && !seen[above]; above = filepath.Dir(above) {
			seen[above] = true
			if hits.outside, err = w.keptMark(ctx, above); err != nil {
				return err
			}
		}
	}
	return nil
}

// Find returns up to limit entries below a clean path that a glob picks.
func (w *Workspace) Find(ctx context.Context, path string, glob Glob, limit int) (*FileHits, error) {
	return w.find(ctx, path, glob.picks, limit)
}

func (w *Workspace) find(ctx context.Context, path string, picks func(relative string) bool, limit int) (*FileHits, error) {
	return w.search(ctx, path, func(hits *FileHits, node *Node, relative string) error {
		if !picks(relative) {
			return nil
		}
		if err := hits.add(FileHit{Path: node.Path, Type: NewEntry("", node.Info).Type}, limit); err != nil {
			return err
		}
		return w.show(ctx, &hits.Source, node.Path, node.Info)
	})
}

// Look is the owner's search below a clean path: names that hold the words, and then lines that do.
func (w *Workspace) Look(ctx context.Context, path, words string, limit int) (*FileHits, error) {
	pattern, err := NewPattern(words, true, true)
	if err != nil {
		return nil, err
	}
	folded := tool.Fold(words)
	names, err := w.find(ctx, path, func(relative string) bool { return strings.Contains(fold(filepath.Base(relative)), folded) }, limit)
	if err != nil || names.Truncated {
		return names, err
	}
	lines, err := w.Grep(ctx, path, Query{Pattern: pattern, Limit: limit - len(names.Items), PerFile: 3})
	if err != nil {
		return nil, err
	}
	for _, hit := range lines.Items {
		hit.Type = "file"
		names.Items = append(names.Items, hit)
	}
	names.Truncated, names.Unreadable = lines.Truncated, lines.Unreadable
	return names, nil
}
