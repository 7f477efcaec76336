package app

import "context"

func (a *App) wireGit(_ context.Context, p *parts) error {
	return nil
}
