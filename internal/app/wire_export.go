package app

import (
	"context"

	"joey/internal/event"
	"joey/internal/export"
	"joey/internal/memory"
)

func (a *App) wireExport(_ context.Context, w *wiring) error {
	w.Exports = &export.Service{
		Store: a.store, Config: w.Config, Vault: w.vault, Skills: w.Skills, Redact: w.Redact, Scratch: w.device.Home.path("importing"),
		Now: w.now, Tidy: w.Memory.Tidy,
		Imported: func(ctx context.Context) {
			w.OnSettings()
			w.Events.Publish(ctx, memory.Changed{})
			w.Events.Publish(ctx, event.Reset{})
		},
	}
	return w.Exports.Recover()
}
