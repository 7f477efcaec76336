package store

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"io/fs"
	"os"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"

	"joey/internal/fault"
)

//go:embed migrations/*.sql
var embedded embed.FS

func migrate(ctx context.Context, database *sql.DB, path string) error {
	migrations, err := fs.Sub(embedded, "migrations")
	if err != nil {
		return err
	}
	return apply(ctx, database, path, migrations)
}

func apply(ctx context.Context, database *sql.DB, path string, migrations fs.FS) error {
	// `joey token` may open the database at the same moment as the daemon.
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer func() { _ = lock.Close() }()

	// A commit logs each page that it touches whole, and most of ours change one short row.
	// The size counts only for a new file, and only if it is set before the journal mode.
	if _, err := database.ExecContext(ctx, "PRAGMA page_size=1024; PRAGMA journal_mode=WAL"); err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectSQLite3, database, migrations)
	if err != nil {
		return err
	}
	current, target, err := provider.GetVersions(ctx)
	switch {
	case err != nil || current == target:
		return err
	case current > target:
		return &fault.Error{
			Code:    "database_newer",
			Message: fmt.Sprintf("A newer Joey wrote this database (format %d; this one reads up to %d).", current, target),
			Fix:     "Install the newer Joey again.",
		}
	case current > 0:
		if err := copyTo(ctx, database, fmt.Sprintf("%s.format-%d", path, current)); err != nil {
			return err
		}
	}
	_, err = provider.Up(ctx)
	return err
}

// copyTo leaves a whole copy at path or none, even if the process dies.
func copyTo(ctx context.Context, database *sql.DB, path string) error {
	partial := path + ".partial"
	if err := os.RemoveAll(partial); err != nil {
		return err
	}
	if _, err := database.ExecContext(ctx, "VACUUM INTO ?", partial); err != nil {
		return err
	}
	return os.Rename(partial, path)
}
