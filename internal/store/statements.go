package store

import (
	"context"
	"database/sql"
	"sync"
)

// statements prepares each query once: parsing SQL costs more than running most of ours.
// It also drops cancellation, for which the driver would start a goroutine per query.
type statements struct {
	*sql.DB
	prepared sync.Map
}

func (s *statements) statement(ctx context.Context, query string) (*sql.Stmt, error) {
	if known, ok := s.prepared.Load(query); ok {
		return known.(*sql.Stmt), nil
	}
	fresh, err := s.PrepareContext(ctx, query)
	if err != nil {
		return nil, err
	}
	s.prepared.Store(query, fresh)
	return fresh, nil
}

func (s *statements) ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error) {
	ctx = context.WithoutCancel(ctx)
	statement, err := s.statement(ctx, query)
	if err != nil {
		return nil, err
	}
	return statement.ExecContext(ctx, args...)
}

func (s *statements) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	ctx = context.WithoutCancel(ctx)
	statement, err := s.statement(ctx, query)
	if err != nil {
		return nil, err
	}
	return statement.QueryContext(ctx, args...)
}

func (s *statements) QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row {
	ctx = context.WithoutCancel(ctx)
	statement, err := s.statement(ctx, query)
	if err != nil {
		// Only database/sql can put an error in a Row, so let it meet the same one.
		return s.DB.QueryRowContext(ctx, query, args...)
	}
	return statement.QueryRowContext(ctx, args...)
}
