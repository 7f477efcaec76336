package app

import (
	"context"
	"time"

	"joey/internal/git"
	"joey/internal/netguard"
	gittools "joey/internal/tools/git"
)

func (a *App) wireGit(_ context.Context, p *parts) error {
	p.Git = &git.Service{
		Space: p.space, Vault: p.vault, Patience: time.Minute,
		Guard:     netguard.Guard{Listed: func() []string { return p.Config.Get().Network.AllowPrivate }, OwnPort: a.Port},
		AgentName: func() string { return p.Config.Get().Identity.Name },
	}
	p.tools = append(p.tools, gittools.Tools(p.Git)...)
	return nil
}
