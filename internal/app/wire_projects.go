package app

import (
	"context"

	"joey/internal/project"
	"joey/internal/tool"
	"joey/internal/tools/projects"
	"joey/internal/tools/shell"
)

func (a *App) wireProjects(_ context.Context, p *parts) error {
	p.Projects = project.New(project.Options{
		Store: a.store, Vault: p.vault, Workspace: p.space, Background: p.Background,
		Describe: func(command, dir string) (tool.Action, error) { return shell.DescribeServer(command, dir, p.space) },
		Listen:   listen, LANAddress: lanAddress, StayAwake: a.wakeLock.Await,
	})
	a.closers = append(a.closers, p.Projects.Close)
	p.tools = append(p.tools, projects.Tools(p.Projects)...)
	return nil
}
