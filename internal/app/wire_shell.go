package app

import (
	"context"

	"joey/internal/background"
	"joey/internal/tools/shell"
)

func (a *App) wireShell(_ context.Context, p *parts) error {
	p.Background = background.New(p.device.Runner, p.space, a.clock.WithDeadline)
	a.closers = append(a.closers, p.Background.Close)
	p.tools = append(p.tools, shell.Tools(p.device.Runner, p.space, p.Background)...)
	return nil
}
