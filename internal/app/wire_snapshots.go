package app

import "context"

func (a *App) wireSnapshots(_ context.Context, p *parts) error {
	return nil
}
