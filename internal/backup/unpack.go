package backup

import (
	"cmp"
	"context"
	"io"
	"log/slog"
	"time"

	"golang.org/x/sync/errgroup"

	"joey/internal/fault"
	"joey/internal/store/db"
	"joey/internal/workspace"
)

// unpack takes the steps that are due. One that the workspace refuses is left, and says so.
func (s *Service) unpack(ctx context.Context, c *checked, outside string) error {
	progress := s.enter(ctx, "unpacking", c.size)
	if err := s.markNames(ctx, c.steps, outside); err != nil {
		return err
	}
	// Each file is synced, and the disk takes several syncs as one.
	const filesAtOnce = 32
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(filesAtOnce)
	for i := 0; i < len(c.steps) && running.Err() == nil; i++ {
		next := &c.steps[i]
		take := func() error {
			err := s.take(ctx, next, cmp.Or(outside, next.Outside), progress)
			if err == nil || ctx.Err() != nil || fault.Is(err, "disk_full") {
				return err
			}
			slog.Warn("could not restore a file", "error", err)
			next.left = Unwritable
			return nil
		}
		switch {
		case !next.isDue():
		case next.isFile():
			group.Go(take)
		default: // A folder must be there before its content, which would otherwise make it and pass on its mark.
			if err := take(); err != nil {
				return cmp.Or(group.Wait(), err)
			}
		}
	}
	return cmp.Or(group.Wait(), context.Cause(ctx))
}

// markNames marks what no write will: new folders and links, whose names can carry words too,
// and files that are here already, without the mark that the same content has in the backup.
func (s *Service) markNames(ctx context.Context, steps []step, outside string) error {
	var marks []db.MarkFileParams
	for _, next := range steps {
		switch mark := cmp.Or(outside, next.Outside); {
		case next.isDue() && !next.isFile() && mark != "":
			marks = append(marks, db.MarkFileParams{Path: next.target, Outside: mark})
		case next.there && !next.Folder && next.Outside != "":
			info, _ := s.options.Workspace.Stat(next.target) // If it has just gone, the mark is one too many.
			if has, err := s.options.Workspace.Mark(ctx, next.target, info); err != nil {
				return err
			} else if has == "" {
				marks = append(marks, db.MarkFileParams{Path: next.target, Outside: mark})
			}
		}
	}
	return s.options.Store.WriteSynced(ctx, func(ctx context.Context, q *db.Queries) error {
		for _, mark := range marks {
			if err := q.MarkFile(ctx, mark); err != nil {
				return err
			}
		}
		return nil
	})
}

func (s *Service) take(ctx context.Context, next *step, outside string, progress *stage) error {
	space := s.options.Workspace
	if next.Folder { // One that is read-only could not be filled, now or after a kill.
		return space.MakeFolder(next.target, next.Mode|0o700)
	} else if next.Link != "" {
		if err := space.Vacant(next.target); err != nil {
			return err
		}
		return space.Link(next.target, string(next.Link))
	}
	placing := workspace.Placing{Mode: next.Mode | 0o400, Modified: next.Modified, Outside: outside, Over: new("")}
	// A time at which a command ran here would make a clean file pass for its output.
	if outside == "" {
		if mark, err := space.Mark(ctx, next.target, workspace.Info{Modified: next.Modified, Changed: next.Modified}); err != nil {
			return err
		} else if mark == workspace.CommandOutput {
			placing.Modified = time.Time{}
		}
	}
	return reading(next.open, func(content io.Reader) error { return space.Put(ctx, next.target, progress.counting(content), placing) })
}
