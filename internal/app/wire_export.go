package app

import "context"

func (a *App) wireExport(_ context.Context, _ *wiring) error { return nil }
