package app

import "context"

func (a *App) wireSkills(_ context.Context, _ *wiring) error { return nil }
