package app

import "context"

func (a *App) wireBackup(_ context.Context, _ *wiring) error { return nil }
