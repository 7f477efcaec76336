package app

import (
	"context"
	"slices"
	"time"

	"joey/internal/background"
	"joey/internal/git"
	"joey/internal/netguard"
	"joey/internal/project"
	"joey/internal/server"
	"joey/internal/session"
	"joey/internal/snapshot"
	"joey/internal/tool"
	"joey/internal/tools/files"
	gittools "joey/internal/tools/git"
	"joey/internal/tools/projects"
	"joey/internal/tools/python"
	"joey/internal/tools/shell"
	"joey/internal/tools/snapshots"
)

// wireWork adds to parts all that works in the workspace, and returns its tools.
func (a *App) wireWork(ctx context.Context, parts *server.Options) (_ []*tool.Tool, err error) {
	space, settings, runner, vault := a.space, a.settings, a.device.Runner, a.vault
	if parts.History, err = snapshot.Open(ctx, snapshot.Options{
		Dir: a.options.Home.path("history"), Store: a.store, Workspace: space,
		Uploaded: session.Attached, Working: parts.Working,
		Undid: func(ctx context.Context, sessionID, paths, outside string) {
			a.sessions.NoteUndo(ctx, sessionID, paths, outside)
		},
	}); err != nil {
		return nil, err
	}
	a.Tools.Keeper = parts.History
	parts.Background = background.New(runner, space, a.clock.WithDeadline)
	parts.Projects = project.New(project.Options{
		Store: a.store, Vault: vault, Workspace: space, Background: parts.Background,
		Describe: func(command, dir string) (tool.Action, error) { return shell.DescribeServer(command, dir, space) },
		Listen:   listen, LANAddress: lanAddress, StayAwake: a.wakeLock.Await,
	})
	parts.Git = &git.Service{
		Space: space, Vault: vault, Patience: time.Minute,
		Guard:     netguard.Guard{Listed: func() []string { return settings.Get().Network.AllowPrivate }, OwnPort: a.Port},
		AgentName: func() string { return settings.Get().Identity.Name },
	}
	a.closers = append(a.closers, parts.Background.Close, parts.History.Close, parts.Projects.Close)
	return slices.Concat(
		files.Tools(space), shell.Tools(runner, space, parts.Background), snapshots.Tools(parts.History),
		gittools.Tools(parts.Git), python.Tools(runner, space, settings), projects.Tools(parts.Projects),
	), nil
}
