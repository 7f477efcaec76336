package app

import (
	"context"
	"errors"
	"os"

	"joey/internal/android"
	"joey/internal/backup"
	"joey/internal/config"
	"joey/internal/event"
	"joey/internal/secret"
	"joey/internal/server"
	"joey/internal/store"
	backuptools "joey/internal/tools/backup"
	"joey/internal/workspace"
)

func (a *App) wireBackup(_ context.Context, w *wiring) error {
	w.Backups = backup.New(backup.Options{
		Dir: string(w.device.Home), Store: a.store, Workspace: w.Workspace, Exports: w.Exports, Now: w.now, Working: w.Working,
	})
	w.tools = append(w.tools, backuptools.Tools(w.Backups, w.Workspace, w.now)...)
	return nil
}

// WithBackups calls use with the backups of a data folder that no daemon has. It listens nowhere and runs no turn.
func WithBackups(ctx context.Context, options Options, use func(*backup.Service) error) error {
	a := &App{options: options}
	backups, err := a.openBackups(ctx)
	if err == nil {
		err = use(backups)
	}
	return errors.Join(err, a.close())
}

func (a *App) openBackups(ctx context.Context) (*backup.Service, error) {
	home := a.options.Home
	lock, err := home.lock(ctx)
	if err != nil {
		return nil, err
	}
	a.closers = append(a.closers, lock.Close)
	// As at a start, the commands of a killed daemon end here, so that no restored file passes for their output.
	runner, err := home.Runner(home.path("children"), os.Getenv("PATH"), a.options.Mock)
	if err != nil {
		return nil, err
	}
	if a.store, err = store.Open(ctx, string(home)); err != nil {
		return nil, err
	}
	a.closers = append(a.closers, a.store.Close)
	w := &wiring{device: home.Device(runner), Options: &server.Options{
		Events: event.NewLog(), Redact: a.options.Redactor.Redact, OnSettings: func() {}, Working: func() func() { return func() {} },
	}}
	if w.vault, err = secret.Open(ctx, string(home), a.store, a.options.Redactor); err != nil {
		return nil, err
	}
	if w.Config, err = config.Open(ctx, string(home), w.vault); err != nil {
		return nil, err
	}
	if w.Workspace, err = workspace.New(home.path("workspace"), a.store); err != nil {
		return nil, err
	}
	w.Workspace.Home, w.Workspace.Data = os.Getenv("HOME"), string(home)
	w.Workspace.Limits = func() config.Workspace { return w.Config.Get().Workspace }
	zone := &android.Zone{Configured: func() string { return w.Config.Get().Identity.Timezone }}
	if w.now = zone.Now; android.Native {
		zone.Property = w.device.Phone.Property
	}
	if err := errors.Join(a.store.Write(ctx, workspace.Recover), a.wireSkills(ctx, w), a.wireExport(ctx, w), a.wireBackup(ctx, w)); err != nil {
		return nil, err
	}
	w.Exports.Tidy = func(context.Context) {} // That is left to the daemon, which has the memory.
	return w.Backups, nil
}
