package server

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"joey/internal/tool"
	"joey/internal/workspace"
)

// mostFound is the length of a search's reply.
const mostFound = 200

// ByPath names a path in the workspace.
type ByPath struct {
	Path string `query:"path" doc:"Left out, the workspace itself"`
}

// Sorted asks for a part of a folder, in some order.
type Sorted struct {
	Paged
	Sort       string `query:"sort" enum:"name,size,modified" default:"name"`
	Descending bool   `query:"descending"`
}

// FolderItem is an entry of a folder.
type FolderItem struct {
	Path string `json:"path"`
	workspace.Entry
}

// SaveRequest stores a text file.
type SaveRequest struct {
	Path    string `json:"path"`
	Content string `json:"content"`
	Version string `json:"version,omitempty" doc:"The version that was edited. Left out, the file must be new"`
}

// Reversible names a change.
type Reversible struct {
	Undo string `json:"undo" doc:"Its ID for POST /api/undo, or empty if nothing changed"`
}

// Saved is a file that has been stored.
type Saved struct {
	Version string `json:"version"`
	Reversible
}

// NewFolder names a folder to make.
type NewFolder struct {
	Path string `json:"path"`
}

// Move is one entry's old path and its new one.
type Move struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// MoveRequest moves or renames entries.
type MoveRequest struct {
	Moves []Move `json:"moves" minItems:"1" maxItems:"10000"`
}

// DeleteRequest removes entries, with all below them.
type DeleteRequest struct {
	Paths []string `json:"paths" minItems:"1" maxItems:"10000"`
}

type folderInput struct {
	ByPath
	Sorted
}

type lookInput struct {
	ByPath
	Query string `query:"q" required:"true" minLength:"1" maxLength:"500"`
}

// fileRoutes are the owner's own hands in the workspace, so they raise no card.
func (s *Server) fileRoutes() {
	s.transferRoutes()
	route(s, "GET /api/workspace", "Say how full the workspace is", func(ctx context.Context, _ *nothing) (*workspace.Occupancy, error) {
		return s.Workspace.Usage(ctx)
	})
	route(s, "GET /api/workspace/list", "List a folder, folders first", func(ctx context.Context, in *folderInput) (Counted[FolderItem], error) {
		path, err := s.Workspace.Clean(literal(in.Path))
		if err != nil {
			return Counted[FolderItem]{}, err
		}
		entries, err := s.Workspace.Entries(ctx, path)
		if err != nil {
			return Counted[FolderItem]{}, err
		}
		return in.arrange(path, entries)
	})
	route(s, "GET /api/workspace/search", "Find names and lines that hold some text", func(ctx context.Context, in *lookInput) (*workspace.FileHits, error) {
		path, err := s.Workspace.Clean(literal(in.Path))
		if err != nil {
			return nil, err
		}
		return s.Workspace.Look(ctx, path, in.Query, mostFound)
	})
	route(s, "GET /api/workspace/text", "Read a text file, to show or edit it", func(_ context.Context, in *ByPath) (*workspace.Draft, error) {
		path, err := s.Workspace.Clean(literal(in.Path))
		if err != nil {
			return nil, err
		}
		return s.Workspace.Draft(path)
	})
	route(s, "PUT /api/workspace/text", "Save a text file, unless it has changed since it was read", s.save)
	command(s, "POST /api/workspace/folders", "Make a folder", func(_ context.Context, in *withBody[NewFolder]) error {
		path, err := s.Workspace.CleanEntry(literal(in.Body.Path))
		if err == nil {
			err = s.Workspace.Vacant(path)
		}
		if err != nil {
			return err
		}
		return s.Workspace.MakeFolder(path, 0o700)
	})
	route(s, "POST /api/workspace/move", "Move or rename files and folders, replacing nothing", s.move)
	route(s, "POST /api/workspace/delete", "Delete files and folders", s.delete)
}

// literal keeps a folder named ~ from being read as the home folder.
func literal(path string) string {
	if strings.HasPrefix(path, "~") {
		return "./" + path
	}
	return path
}

// arrange takes a folder's entries by name, and puts its folders first.
func (in Sorted) arrange(path string, entries []workspace.Entry) (Counted[FolderItem], error) {
	switch in.Sort {
	case "size":
		slices.SortStableFunc(entries, func(a, b workspace.Entry) int { return cmp.Compare(a.Size, b.Size) })
	case "modified":
		slices.SortStableFunc(entries, func(a, b workspace.Entry) int { return a.Modified.Compare(b.Modified) })
	}
	if in.Descending {
		slices.Reverse(entries)
	}
	var folders, files []FolderItem
	for _, entry := range entries {
		if item := (FolderItem{filepath.Join(path, entry.Name), entry}); entry.Type == "folder" {
			folders = append(folders, item)
		} else {
			files = append(files, item)
		}
	}
	return partOf(append(folders, files...), in.Paged)
}

func (s *Server) save(ctx context.Context, in *withBody[SaveRequest]) (saved Saved, err error) {
	path, err := s.Workspace.Clean(literal(in.Body.Path))
	if err != nil {
		return saved, err
	}
	saved.Undo, err = s.History.Track(ctx, "Save "+path, []string{path}, func() (err error) {
		saved.Version, err = s.Workspace.Save(ctx, path, in.Body.Content, in.Body.Version)
		return err
	})
	return saved, err
}

func summary(verb, first string, count int) string {
	if count == 1 {
		return verb + " " + first
	}
	return fmt.Sprintf("%s %s (+%d)", verb, first, count-1)
}

func (s *Server) cleanEntries(typed []string) (paths []string, err error) {
	paths = make([]string, len(typed))
	for i := 0; i < len(typed) && err == nil; i++ {
		paths[i], err = s.Workspace.CleanEntry(literal(typed[i]))
	}
	return paths, err
}

// apart reports whether no path is within another.
func apart(paths []string) bool {
	folders := make([]string, len(paths))
	for i, path := range paths {
		folders[i] = path + "/"
	}
	slices.Sort(folders)
	for i := 1; i < len(folders); i++ {
		if strings.HasPrefix(folders[i], folders[i-1]) {
			return false
		}
	}
	return true
}

// move and delete check every entry first, so that one which cannot go stops all.
func (s *Server) move(ctx context.Context, in *withBody[MoveRequest]) (done Reversible, err error) {
	var typed []string
	for _, move := range in.Body.Moves {
		typed = append(typed, move.From, move.To)
	}
	paths, err := s.cleanEntries(typed)
	if err != nil {
		return done, err
	}
	for pair := range slices.Chunk(paths, 2) {
		_, err := s.Workspace.Survey(ctx, pair[0], pair[1])
		if err := cmp.Or(err, s.Workspace.Receives(pair[0], pair[1])); err != nil {
			return done, err
		}
	}
	if !apart(paths) {
		return done, tool.BadArgument("moves", "must not name a path twice, or one inside another, as when two files of one name go to one folder")
	}
	defer s.Working()()
	done.Undo, err = s.History.Track(ctx, summary("Move", paths[0], len(paths)/2), paths, func() error {
		for pair := range slices.Chunk(paths, 2) {
			if err := s.Workspace.Move(ctx, pair[0], pair[1], workspace.Moving{MayRunLater: true}); err != nil {
				return err
			}
		}
		return nil
	})
	return done, err
}

func (s *Server) delete(ctx context.Context, in *withBody[DeleteRequest]) (done Reversible, err error) {
	paths, err := s.cleanEntries(in.Body.Paths)
	for i := 0; i < len(paths) && err == nil; i++ {
		_, err = s.Workspace.Survey(ctx, paths[i], "")
	}
	if err != nil {
		return done, err
	}
	defer s.Working()()
	done.Undo, err = s.History.Track(ctx, summary("Delete", paths[0], len(paths)), paths, func() error {
		for _, path := range paths {
			// It may have gone with a folder that came earlier in the list.
			if _, err := s.Workspace.DeleteAll(ctx, path); err != nil && !workspace.IsMissing(err) {
				return err
			}
		}
		return nil
	})
	return done, err
}
