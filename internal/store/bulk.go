package store

import (
	"context"
	"database/sql"
	"errors"

	"joey/internal/store/db"
)

// Aside is a connection of its own, for work so long that it would starve the read pool.
// It is for one goroutine, which must close the rows of one query before it makes the next.
type Aside struct {
	db.DBTX
	store *Store
	pool  *sql.DB
}

func (s *Store) aside(ctx context.Context, setup string, args ...any) (*Aside, error) {
	pool, err := sql.Open("sqlite", addressOf(s.path))
	if err != nil {
		return nil, err
	}
	pool.SetMaxOpenConns(1)
	if _, err := pool.ExecContext(context.WithoutCancel(ctx), setup, args...); err != nil {
		return nil, errors.Join(explain(err, s.path), pool.Close())
	}
	return &Aside{DBTX: &statements{DB: pool}, store: s, pool: pool}, nil
}

// Snapshot returns a connection that sees the database as it is now, whatever is written later.
func (s *Store) Snapshot(ctx context.Context) (*Aside, error) {
	return s.aside(ctx, "PRAGMA query_only=1; BEGIN; SELECT count(*) FROM milestones")
}

// Stage returns a connection that also has the file at path, as the database "staged": a place to gather
// rows without holding the writer. The file does not survive a failure, and is the caller's to remove.
func (s *Store) Stage(ctx context.Context, path string) (*Aside, error) {
	return s.aside(ctx, "ATTACH ? AS staged; PRAGMA staged.journal_mode=OFF; PRAGMA staged.synchronous=OFF; "+
		"PRAGMA staged.secure_delete=0; PRAGMA staged.cache_size=-512", path)
}

// Merge is WriteSynced for a change that reads the staged database, and may be very large.
func (a *Aside) Merge(ctx context.Context, merge func(context.Context, db.DBTX) error) error {
	ctx = context.WithoutCancel(ctx)
	if err := a.mergeLocked(ctx, merge); err != nil {
		return a.Explain(err)
	}
	// Writers can go on during the copy. If a reader keeps the log from being emptied, a later write shortens it.
	_, _ = a.pool.ExecContext(ctx, "PRAGMA main.wal_checkpoint(PASSIVE)")
	a.store.writeMu.Lock()
	defer a.store.writeMu.Unlock()
	_, _ = a.pool.ExecContext(ctx, "PRAGMA busy_timeout=100; PRAGMA main.wal_checkpoint(TRUNCATE)")
	return nil
}

func (a *Aside) mergeLocked(ctx context.Context, merge func(context.Context, db.DBTX) error) error {
	a.store.writeMu.Lock()
	defer a.store.writeMu.Unlock()
	if _, err := a.pool.ExecContext(ctx, "PRAGMA main.synchronous=FULL; PRAGMA wal_autocheckpoint=0; BEGIN IMMEDIATE"); err != nil {
		return err
	}
	err := merge(ctx, a)
	if err == nil {
		_, err = a.pool.ExecContext(ctx, "COMMIT")
	}
	if err != nil {
		_, _ = a.pool.ExecContext(ctx, "ROLLBACK") // SQLite may have done so by itself.
	}
	return err
}

// Explain words a full disk or a damaged database for the owner.
func (a *Aside) Explain(err error) error { return explain(err, a.store.path) }

// Close ends the connection.
func (a *Aside) Close() error { return a.pool.Close() }
