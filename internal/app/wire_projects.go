package app

import "context"

func (a *App) wireProjects(_ context.Context, p *parts) error {
	return nil
}
