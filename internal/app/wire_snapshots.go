package app

import (
	"context"

	"joey/internal/session"
	"joey/internal/snapshot"
	"joey/internal/tools/snapshots"
)

func (a *App) wireSnapshots(ctx context.Context, p *parts) (err error) {
	p.History, err = snapshot.Open(ctx, snapshot.Options{
		Dir: p.device.Home.path("history"), Store: a.store, Workspace: p.space,
		Undid: a.sessions.NoteUndo, Uploaded: session.Attached, Working: p.Working,
	})
	if err != nil {
		return err
	}
	a.Tools.Keeper, a.closers = p.History, append(a.closers, p.History.Close)
	p.tools = append(p.tools, snapshots.Tools(p.History)...)
	return nil
}
