package app

import (
	"cmp"
	"context"
	"errors"
	"os"

	"joey/internal/android"
	"joey/internal/backup"
	"joey/internal/config"
	"joey/internal/export"
	"joey/internal/secret"
	"joey/internal/skill"
	"joey/internal/store"
	"joey/internal/workspace"
)

// data is an open data folder: what the daemon shares with a command that runs in its absence.
type data struct {
	store    *store.Store
	device   Device
	vault    *secret.Vault
	settings *config.File
	space    *workspace.Workspace
	zone     *android.Zone
}

// open locks the data folder, and recovers its files from however the last user of it ended.
func (a *App) open(ctx context.Context) error {
	home := a.options.Home
	lock, err := home.lock(ctx)
	if err != nil {
		return err
	}
	a.closers = append(a.closers, lock.Close)
	// The runner comes first: it ends what a killed daemon left running, even if this start then fails.
	runner, err := home.Runner(home.path("children"), cmp.Or(a.options.Path, os.Getenv("PATH")), a.options.Mock)
	if err != nil {
		return err
	}
	if a.store, err = store.Open(ctx, string(home)); err != nil {
		return err
	}
	a.closers, a.device = append(a.closers, a.store.Close), home.Device(runner)
	if a.vault, err = secret.Open(ctx, string(home), a.store, a.options.Redactor); err != nil {
		return err
	}
	if a.settings, err = config.Open(ctx, string(home), a.vault); err != nil {
		return err
	}
	a.zone = &android.Zone{Configured: func() string { return a.settings.Get().Identity.Timezone }}
	if android.Native {
		a.zone.Property = a.device.Phone.Property
	}
	if a.space, err = workspace.New(home.path("workspace"), a.store); err != nil {
		return err
	}
	a.space.Home, a.space.Data = os.Getenv("HOME"), string(home)
	a.space.Limits = func() config.Workspace { return a.settings.Get().Workspace }
	return a.store.Write(ctx, workspace.Recover)
}

// backups returns what saves and merges the data folder, as a document and as a ZIP.
func (a *App) backups(skills *skill.Library, working func() (done func())) (*export.Service, *backup.Service, error) {
	exports := &export.Service{
		Store: a.store, Config: a.settings, Vault: a.vault, Skills: skills, Redact: a.options.Redactor.Redact,
		Scratch: a.options.Home.path("importing"), Now: a.zone.Now, Tidy: func(context.Context) {}, Imported: func(context.Context) {},
	}
	return exports, backup.New(backup.Options{
		Dir: string(a.options.Home), Store: a.store, Workspace: a.space, Exports: exports, Now: a.zone.Now, Working: working,
	}), exports.Recover()
}

// WithBackups calls use with the backups of a data folder that no daemon has. It listens nowhere and runs no turn.
func WithBackups(ctx context.Context, options Options, use func(*backup.Service) error) (err error) {
	a := &App{options: options}
	defer func() { err = errors.Join(err, a.close()) }()
	if err := a.open(ctx); err != nil {
		return err
	}
	_, backups, err := a.backups(skill.New(options.Home.path("skills"), nil), func() func() { return func() {} })
	if err != nil {
		return err
	}
	return use(backups)
}
