package server

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"path/filepath"
	"strconv"

	"joey/internal/snapshot"
	"joey/internal/workspace"
)

// NewSnapshot names a snapshot.
type NewSnapshot struct {
	Name string `json:"name,omitempty" maxLength:"200"`
}

// InSnapshot names a path in a snapshot.
type InSnapshot struct {
	ByID
	Path string `query:"path"`
}

type snapshotPageInput struct {
	InSnapshot
	Paged
}

type snapshotListInput struct {
	InSnapshot
	Sorted
}

// SnapshotDiff is how a file has changed since a snapshot.
type SnapshotDiff struct {
	Diff string `json:"diff"`
}

// SnapshotPaths chooses what to restore.
type SnapshotPaths struct {
	Paths []string `json:"paths,omitempty" maxItems:"1000" doc:"Left out, the whole workspace"`
}

func (s *Server) snapshotsRoutes() {
	s.undoRoutes()
	route(s, "GET /api/snapshots", "List snapshots, newest first", func(ctx context.Context, in *Paged) (List[snapshot.Snapshot], error) {
		items, next, err := s.History.List(ctx, in.Cursor, in.Limit)
		return List[snapshot.Snapshot]{items, next}, err
	})
	route(s, "POST /api/snapshots", "Take a snapshot of the workspace", func(ctx context.Context, in *withBody[*NewSnapshot]) (snapshot.Snapshot, error) {
		defer s.Working()()
		return s.History.Create(ctx, cmp.Or(in.Body, &NewSnapshot{}).Name, "")
	})
	command(s, "DELETE /api/snapshots/{id}", "Delete a snapshot", func(ctx context.Context, in *ByID) error { return s.History.Delete(ctx, in.ID) })
	route(s, "GET /api/snapshots/{id}/list", "List a folder of a snapshot, folders first", func(ctx context.Context, in *snapshotListInput) (Counted[FolderItem], error) {
		items, err := s.History.Browse(ctx, in.ID, in.Path)
		if err != nil {
			return Counted[FolderItem]{}, err
		}
		folder, entries := "", make([]workspace.Entry, len(items))
		for i, item := range items {
			folder, entries[i] = filepath.Dir(item.Path), item.Entry
		}
		return in.arrange(folder, entries)
	})
	raw(s, "GET /api/snapshots/{id}/file", "Download a file of a snapshot", "application/octet-stream", s.downloadKept)
	route(s, "GET /api/snapshots/{id}/changes", "List what has changed since a snapshot", func(ctx context.Context, in *snapshotPageInput) (Counted[snapshot.PathChange], error) {
		defer s.Working()()
		changes, err := s.History.Changes(ctx, in.ID, cmp.Or(in.Path, "."))
		if err != nil {
			return Counted[snapshot.PathChange]{}, err
		}
		return partOf(changes, in.Paged)
	})
	route(s, "GET /api/snapshots/{id}/diff", "Show how a file has changed since a snapshot", func(ctx context.Context, in *InSnapshot) (SnapshotDiff, error) {
		changed, err := s.History.Diff(ctx, in.ID, in.Path)
		return SnapshotDiff{changed.Diff}, err
	})
	route(s, "POST /api/snapshots/{id}/restore", "Put the workspace, or some paths, back as a snapshot has them", func(ctx context.Context, in *idAndBody[*SnapshotPaths]) (snapshot.Restored, error) {
		defer s.Working()()
		return s.History.Restore(ctx, in.ID, cmp.Or(in.Body, &SnapshotPaths{}).Paths)
	})
}

func (s *Server) downloadKept(ctx context.Context, in *InSnapshot) (http.HandlerFunc, error) {
	content, file, err := s.History.Open(ctx, in.ID, in.Path)
	return func(w http.ResponseWriter, _ *http.Request) {
		defer func() { _ = content.Close() }()
		asAttachment(w)
		w.Header().Set("Content-Length", strconv.FormatInt(file.Size, 10))
		_, _ = io.Copy(w, content) // A short body tells the client.
	}, err
}
