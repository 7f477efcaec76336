package app

import "context"

func (a *App) wireKnowledge(_ context.Context, _ *wiring) error { return nil }
