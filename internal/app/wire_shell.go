package app

import (
	"context"

	"joey/internal/tools/shell"
)

func (a *App) wireShell(_ context.Context, p *parts) error {
	p.tools = append(p.tools, shell.Tool(p.device.Runner, p.space))
	return nil
}
