package app

import (
	"context"
	"time"

	"joey/internal/secret"
	"joey/internal/server"
	"joey/internal/session"
	"joey/internal/tool"
)

// wiring is what the parts that keep knowledge are built from, and add to.
type wiring struct {
	*server.Options
	device Device
	vault  *secret.Vault
	now    func() time.Time
	tools  []*tool.Tool
}

func (a *App) wireKept(ctx context.Context, w *wiring) error {
	for _, wire := range []func(context.Context, *wiring) error{a.wireKnowledge, a.wireSkills, a.wireExport, a.wireBackup} {
		if err := wire(ctx, w); err != nil {
			return err
		}
	}
	return nil
}

type laterSkills struct{ session.Skills }
