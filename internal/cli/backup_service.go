package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"os"
	"time"

	"golang.org/x/term"

	"joey/internal/app"
	"joey/internal/backup"
	"joey/internal/fault"
	"joey/internal/secret"
	"joey/internal/server"
)

// backups is a data folder's backup service, in the daemon or in this process.
type backups interface {
	Write(ctx context.Context, out io.Writer, passphrase string) (*backup.BackupSummary, error)
	Restore(ctx context.Context, file *io.SectionReader, how backup.Restoring) (*backup.RestoreReport, error)
}

// withBackups calls use with the daemon's service if it runs, and otherwise with one of its own. It shows the progress.
func (g *globals) withBackups(ctx context.Context, use func(backups) error) error {
	daemon, err := connect(g)
	if err != nil {
		return err
	}
	remote := remoteBackups{daemon}
	if _, err := remote.status(ctx); err == nil {
		defer showProgress(func() backup.BackupStatus {
			status, _ := remote.status(ctx) // The work itself meets the same error.
			return status
		})()
		return use(remote)
	} else if !fault.Is(err, "not_running") {
		return err
	}
	options := app.Options{Home: daemon.home, Version: version, Mock: g.mock, Redactor: &secret.Redactor{}}
	slog.SetDefault(daemon.home.Logger(os.Stderr, options.Redactor))
	return app.WithBackups(ctx, options, func(local *backup.Service) error {
		defer showProgress(local.Status)()
		return use(local)
	})
}

type remoteBackups struct{ daemon *client }

func (r remoteBackups) status(ctx context.Context) (status backup.BackupStatus, err error) {
	err = r.daemon.call(ctx, "GET /api/backup", nil, &status)
	return status, err
}

func (r remoteBackups) Write(ctx context.Context, out io.Writer, passphrase string) (*backup.BackupSummary, error) {
	reply, err := r.daemon.open(ctx, "POST /api/backup", server.NewBackup{Passphrase: passphrase})
	if err != nil {
		return nil, brokeOff(err)
	}
	defer func() { _ = reply.Close() }()
	if _, err := io.Copy(out, reply); err != nil {
		return nil, brokeOff(err)
	}
	status, err := r.status(ctx)
	if err == nil && status.Last == nil { // Another daemon has taken its place.
		err = io.EOF
	}
	return status.Last, brokeOff(err)
}

func (r remoteBackups) Restore(ctx context.Context, file *io.SectionReader, how backup.Restoring) (report *backup.RestoreReport, _ error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, origin+"/api/backup/restore", file)
	if err != nil {
		return nil, err
	}
	request.ContentLength = file.Size()
	request.Header.Set("Joey-Passphrase", url.PathEscape(how.Passphrase))
	reply, err := r.daemon.send(request)
	if err == nil {
		err = errors.Join(json.NewDecoder(reply).Decode(&report), reply.Close())
	}
	return report, brokeOff(err)
}

// brokeOff explains an error that is the connection's.
func brokeOff(err error) error {
	if !fault.Is(err, "internal") {
		return err
	}
	return &fault.Error{
		Code:    "backup_broke_off",
		Message: fmt.Sprintf("That broke off before it had finished (%v). What was here is whole.", err),
		Fix:     "Run the command again. If it repeats, see joey.log in the data folder.",
	}
}

// showProgress redraws one line of a terminal until stop is called.
func showProgress(status func() backup.BackupStatus) (stop func()) {
	if !term.IsTerminal(int(os.Stderr.Fd())) {
		return func() {}
	}
	stopping, ended := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(ended)
		var line liveOutput
		defer line.clear()
		for ticks := time.Tick(200 * time.Millisecond); ; {
			select {
			case <-stopping:
				return
			case <-ticks:
			}
			now := status()
			if line.clear(); now.Total > 0 {
				line.print(fmt.Sprintf("%s: %d%%\r", now.Stage, min(99, 100*now.Done/now.Total)))
			} else {
				line.print(now.Stage + "\r")
			}
		}
	}()
	return func() {
		close(stopping)
		<-ended
	}
}
