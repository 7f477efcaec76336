package app

import (
	"context"

	"joey/internal/tools/python"
)

func (a *App) wirePython(_ context.Context, p *parts) error {
	p.tools = append(p.tools, python.Tools(p.device.Runner, p.space, p.Config)...)
	p.Doctor.Working = p.Working
	return nil
}
