// Package store is Joey's SQLite database: one writer beside a pool of readers.
//
// A finished Write survives the death of the process. A finished WriteSynced
// also survives the loss of power, as does everything written before it.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/google/uuid"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"joey/internal/fault"
	"joey/internal/store/db"
)

const (
	fileName    = "joey.db"
	maxReaders  = 3
	busyTimeout = "busy_timeout(5000)"
	pragmas     = "_pragma=" + busyTimeout + "&_pragma=foreign_keys(1)&_pragma=synchronous(NORMAL)" +
		"&_pragma=cache_size(-512)&_pragma=journal_size_limit(4194304)&_pragma=temp_store(MEMORY)&_pragma=secure_delete(1)"
	readOnly = "&_pragma=query_only(1)"
)

// Change is one part of a transaction.
type Change func(ctx context.Context, q *db.Queries) error

// Store is an open database.
type Store struct {
	// Read runs queries on the read pool.
	Read *db.Queries

	path    string
	readers *statements
	writeMu sync.Mutex
	writer  *statements
}

// Open opens the database in dir, creating or migrating it as needed.
func Open(ctx context.Context, dir string) (*Store, error) {
	path := filepath.Join(dir, fileName)
	address := addressOf(path)
	writer, err := sql.Open("sqlite", address)
	if err != nil {
		return nil, err
	}
	// With one lasting connection, BEGIN and COMMIT can be prepared statements too.
	writer.SetMaxOpenConns(1)
	if err := migrate(ctx, writer, path); err != nil {
		return nil, errors.Join(explain(err, path), writer.Close())
	}
	readers, err := sql.Open("sqlite", address+readOnly)
	if err != nil {
		return nil, errors.Join(err, writer.Close())
	}
	readers.SetMaxOpenConns(maxReaders)
	readers.SetMaxIdleConns(maxReaders)
	s := &Store{path: path, readers: &statements{DB: readers}, writer: &statements{DB: writer}}
	s.Read = db.New(s.readers)
	return s, nil
}

func addressOf(path string) string {
	return "file:" + (&url.URL{Path: path}).EscapedPath() + "?" + pragmas
}

// Write applies the changes in one transaction. Cancelling ctx does not abandon it.
func (s *Store) Write(ctx context.Context, changes ...Change) error {
	s.writeMu.Lock()
	defer s.writeMu.Unlock()
	return s.transact(ctx, changes)
}

// WriteSynced is Write, returning only once the disk has the data.
func (s *Store) WriteSynced(ctx context.Context, changes ...Change) error {
	s.writeMu.Lock()
	defer s.writeMu.Unlock()
	// SQLite applies this pragma when it is prepared, so it must bypass the statement cache.
	ctx = context.WithoutCancel(ctx)
	if _, err := s.writer.DB.ExecContext(ctx, "PRAGMA synchronous=FULL"); err != nil {
		return explain(err, s.path)
	}
	defer func() { _, _ = s.writer.DB.ExecContext(ctx, "PRAGMA synchronous=NORMAL") }()
	return s.transact(ctx, changes)
}

func (s *Store) transact(ctx context.Context, changes []Change) (err error) {
	if _, err := s.writer.ExecContext(ctx, "BEGIN IMMEDIATE"); err != nil {
		return explain(err, s.path)
	}
	committed := false
	defer func() {
		if !committed {
			// This fails, harmlessly, where SQLite has rolled back by itself.
			_, _ = s.writer.ExecContext(ctx, "ROLLBACK")
			// The log would otherwise keep the last of the disk for pages that were never committed.
			if err = explain(err, s.path); fault.Is(err, "disk_full") {
				_ = s.truncateLog(ctx)
			}
		}
	}()
	queries := db.New(s.writer)
	for _, change := range changes {
		if err := change(ctx, queries); err != nil {
			return err
		}
	}
	_, err = s.writer.ExecContext(ctx, "COMMIT")
	committed = err == nil
	return err
}

// emptyLog drops the earlier forms of pages, which hold what has been deleted. It does not wait for a long read to end.
func (s *Store) emptyLog(ctx context.Context) error {
	s.writeMu.Lock()
	defer s.writeMu.Unlock()
	return s.truncateLog(ctx)
}

func (s *Store) truncateLog(ctx context.Context) error {
	_, err := s.writer.DB.ExecContext(context.WithoutCancel(ctx), "PRAGMA busy_timeout(50); PRAGMA wal_checkpoint(TRUNCATE)")
	_, restoring := s.writer.DB.ExecContext(context.WithoutCancel(ctx), "PRAGMA "+busyTimeout)
	return explain(errors.Join(err, restoring), s.path)
}

// Size is the bytes that the database takes on disk.
func (s *Store) Size() int64 {
	var size int64
	for _, suffix := range []string{"", "-wal"} {
		if info, err := os.Stat(s.path + suffix); err == nil {
			size += info.Size()
		}
	}
	return size
}

// Close closes the database.
func (s *Store) Close() error {
	s.writeMu.Lock()
	defer s.writeMu.Unlock()
	return errors.Join(s.readers.Close(), s.writer.Close())
}

func explain(err error, path string) error {
	cause, ok := errors.AsType[*sqlite.Error](err)
	if !ok {
		return err
	}
	switch cause.Code() {
	case sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE, sqlite3.SQLITE_IOERR_SHMSIZE, sqlite3.SQLITE_IOERR_FSYNC:
		return fault.DiskFull(err)
	case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB:
		return damaged(path, err)
	}
	return err
}

func damaged(path string, cause error) error {
	return &fault.Error{
		Code:    "database_damaged",
		Message: fmt.Sprintf("The database %s is damaged.", path),
		Fix:     "Restore a copy of it, or move it away to start afresh.",
		Cause:   cause,
	}
}

// NewID returns a unique ID. Later IDs sort later, which keeps index writes on one page.
func NewID() string { return uuid.Must(uuid.NewV7()).String() }

// Time turns a stored time into a value, with 0 for none.
func Time(milliseconds int64) time.Time {
	if milliseconds == 0 {
		return time.Time{}
	}
	return time.UnixMilli(milliseconds).UTC()
}

// Millis is the inverse of Time.
func Millis(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMilli()
}
