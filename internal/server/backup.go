package server

import (
	"cmp"
	"context"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humachi"

	"joey/internal/backup"
	"joey/internal/fault"
)

// restorePath takes a file of any size.
const restorePath = "/api/backup/restore"

// NewBackup asks for a backup.
type NewBackup struct {
	Passphrase string `json:"passphrase,omitempty" maxLength:"1000" doc:"Encrypts the backup, which then holds the secrets too"`
}

type restoreInput struct {
	Passphrase string `header:"Joey-Passphrase" doc:"Percent-encoded"`

	body io.Reader
	size int64
}

// Resolve takes the body as a stream, where huma would read it into memory.
func (in *restoreInput) Resolve(ctx huma.Context) []error {
	r, w := humachi.Unwrap(ctx)
	in.body, in.size = patientReader{r.Body, http.NewResponseController(w)}, r.ContentLength
	var err error
	if in.Passphrase, err = url.PathUnescape(in.Passphrase); err != nil {
		return []error{&huma.ErrorDetail{Location: "header.Joey-Passphrase", Message: "a percent sign must be written %25"}}
	}
	return nil
}

func (s *Server) backupRoutes() {
	route(s, "GET /api/backup", "Show how far a backup or a restore has come, and what the last backup left out", func(context.Context, *nothing) (backup.BackupStatus, error) {
		return s.Backups.Status(), nil
	})
	raw(s, "POST /api/backup", "Download a backup", "application/octet-stream", func(ctx context.Context, in *withBody[*NewBackup]) (http.HandlerFunc, error) {
		return func(w http.ResponseWriter, _ *http.Request) {
			s.sendBackup(ctx, w, cmp.Or(in.Body, &NewBackup{}).Passphrase)
		}, nil
	})
	route(s, "POST "+restorePath, "Merge the body, a backup or an export, into what is here", func(ctx context.Context, in *restoreInput) (*backup.RestoreReport, error) {
		ctx, cancel := s.untilClosing(ctx)
		defer cancel()
		report, err := s.Backups.RestoreStream(ctx, in.body, in.size, backup.Restoring{Passphrase: in.Passphrase})
		if fault.Is(err, "disk_full") {
			hearOut(ctx, in.body, err)
		}
		return report, err
	}, takes("application/octet-stream", &huma.Schema{Type: huma.TypeString, Format: "binary"}))
}

func (s *Server) sendBackup(ctx context.Context, w http.ResponseWriter, passphrase string) {
	ctx, cancel := s.untilClosing(ctx)
	defer cancel()
	out := &patientWriter{Writer: w, control: http.NewResponseController(w)}
	_ = out.control.SetReadDeadline(time.Time{}) // The one for the body would end a long backup.
	asAttachment(w)
	if _, err := s.Backups.Write(ctx, out, passphrase); err != nil && out.started {
		slog.Warn("could not send a backup", "error", err)
		panic(http.ErrAbortHandler) // A broken connection tells the client that it has only a part.
	} else if err != nil {
		s.fail(w, err)
	}
}
