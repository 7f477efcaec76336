package store

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Verify reads the database in dir through for damage, beside any daemon that has it open. None at all is no damage.
func Verify(ctx context.Context, dir string) error {
	path := filepath.Join(dir, fileName)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	database, err := sql.Open("sqlite", addressOf(path)+readOnly)
	if err != nil {
		return err
	}
	defer func() { _ = database.Close() }()
	var verdict string
	if err := database.QueryRowContext(ctx, "PRAGMA quick_check(1)").Scan(&verdict); err != nil {
		return explain(err, path)
	}
	if verdict != "ok" {
		return damaged(path, errors.New(verdict))
	}
	return nil
}
