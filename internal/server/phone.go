package server

import (
	"context"

	"joey/internal/doctor"
	"joey/internal/privacy"
)

// FixRequest picks what to mend.
type FixRequest struct {
	Check string `json:"check,omitempty" doc:"One check's ID. Leave out for every automatic repair"`
}

func (s *Server) phoneRoutes() {
	route(s, "GET /api/diagnostics", "Check what Joey can do on this device, without prompting", func(ctx context.Context, _ *nothing) (doctor.Report, error) {
		return s.Doctor.Examine(ctx), nil
	})
	route(s, "POST /api/diagnostics/fix", "Mend what can be mended, and check again", func(ctx context.Context, in *withBody[FixRequest]) (doctor.Report, error) {
		return s.Doctor.Fix(ctx, in.Body.Check)
	})

	route(s, "GET /api/privacy", "Sum up which kinds of private data went to which provider", func(ctx context.Context, _ *nothing) (List[privacy.Total], error) {
		totals, err := privacy.Totals(ctx, s.Store)
		return List[privacy.Total]{Items: totals}, err
	})
	route(s, "GET /api/privacy/log", "List the same by conversation, latest first", func(ctx context.Context, in *Paged) (List[privacy.Disclosure], error) {
		items, next, err := privacy.List(ctx, s.Store, in.Cursor, in.Limit)
		return List[privacy.Disclosure]{items, next}, err
	})
}
