package server

import (
	"context"

	"joey/internal/snapshot"
)

type undoablesInput struct {
	SessionID string `query:"session_id" doc:"Left out, the changes that were made in no conversation"`
}

type callChangesInput struct {
	Paged
	Call string `path:"call"`
}

func (s *Server) undoRoutes() {
	route(s, "POST /api/undo", "Put back the files that a call or a turn changed", func(ctx context.Context, in *withBody[snapshot.UndoRequest]) (snapshot.Undone, error) {
		defer s.Working()()
		return s.History.Undo(ctx, in.Body)
	})
	route(s, "GET /api/undo", "List the calls that can be undone, or were, oldest first", func(ctx context.Context, in *undoablesInput) (List[snapshot.Undoable], error) {
		items, err := s.History.Undoables(ctx, in.SessionID)
		return List[snapshot.Undoable]{Items: items}, err
	})
	route(s, "GET /api/undo/{call}", "Show what a call changed in files", func(ctx context.Context, in *callChangesInput) (Counted[snapshot.PathDiff], error) {
		start, err := in.start()
		if err != nil {
			return Counted[snapshot.PathDiff]{}, err
		}
		items, total, err := s.History.CallChanges(ctx, in.Call, start, in.Limit)
		return counted(items, start, total), err
	})
}
