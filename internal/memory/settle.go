package memory

import (
	"context"
	"log/slog"
	"time"

	"joey/internal/store/db"
)

// The day turns, and entries expire, when the memory is next used, so that an idle phone is never woken for it.

type settlement struct {
	day       string
	retention int
}

// settle is Tidy, once for each day and retention.
func (s *Service) settle(ctx context.Context) {
	if s.settled.Load() != (settlement{s.Now().Format(time.DateOnly), s.Config().Memory.RetentionDays}) {
		s.Tidy(ctx)
	}
}

// Tidy promotes what mattered on earlier days, and deletes what is past the retention. With nothing to do it writes nothing.
// A failure, as on a full disk, stops no recall.
func (s *Service) Tidy(ctx context.Context) {
	now, retention := s.Now(), s.Config().Memory.RetentionDays
	day := now.Format(time.DateOnly)
	past, err := s.Store.Read.PastLog(ctx, day)
	if len(past) > 0 {
		err = s.write(ctx, s.turnDay)
	}
	if err == nil && retention > 0 {
		err = s.expire(ctx, now.AddDate(0, 0, -retention).UnixMilli())
	}
	if err != nil {
		slog.Warn("could not tidy the memory", "error", err)
		return
	}
	s.settled.Store(settlement{day, retention})
}

// expire works in short transactions, so that a turn waits for one at most.
func (s *Service) expire(ctx context.Context, before int64) error {
	for {
		if some, err := s.Store.Read.HasExpired(ctx, before); err != nil || !some {
			return err
		}
		if err := s.write(ctx, func(ctx context.Context, q *db.Queries) error { return q.ExpireMemories(ctx, before) }); err != nil {
			return err
		}
	}
}
