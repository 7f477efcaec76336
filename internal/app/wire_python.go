package app

import "context"

func (a *App) wirePython(_ context.Context, p *parts) error {
	return nil
}
