package workspace

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"joey/internal/store/db"
)

// The kinds of outside text that a file holds for where it is, or for what wrote it.
const (
	// CommandOutput is what a command prints or writes: Joey cannot see where it came from.
	CommandOutput = "command output"
	Downloaded    = "a download"
	FromBeyond    = "files from outside the workspace"
)

// clockSlack allows for file times, which come from a coarser clock than time.Now.
const clockSlack = 10 * time.Millisecond

// markKeys are what a file's mark is kept under: its path, which outlasts an edit, and its
// identity, which outlasts a move of the file or its folder.
func markKeys(path string, info Info) []string {
	if !info.exists() {
		return []string{path}
	}
	return []string{path, identity(info)}
}

// identity starts with a slash, as no path in the workspace does. The time tells apart the users of one inode.
func identity(info Info) string {
	return fmt.Sprintf("/%d/%d", info.Inode, info.Modified.UnixNano())
}

// Mark returns the outside text that the entry at a clean path holds, or "".
func (w *Workspace) Mark(ctx context.Context, path string, info Info) (string, error) {
	switch {
	case filepath.IsAbs(path):
		return FromBeyond, nil
	case strings.HasPrefix(path, Downloads+"/"):
		return Downloaded, nil
	}
	for _, key := range markKeys(path, info) {
		if outside, err := w.keptMark(ctx, key); outside != "" || err != nil {
			return outside, err
		}
	}
	// A command can set the first time to anything, and a later rename moves the second.
	for _, at := range slices.Compact([]int64{info.Modified.UnixNano(), info.Changed.UnixNano()}) {
		if start, err := w.store.Read.NextSpanStart(ctx, at); start <= at && !errors.Is(err, sql.ErrNoRows) {
			return CommandOutput, err
		}
	}
	return "", nil
}

func (w *Workspace) keptMark(ctx context.Context, key string) (string, error) {
	outside, err := w.store.Read.FileMark(ctx, key)
	if errors.Is(err, sql.ErrNoRows) {
		return "", nil
	}
	return outside, err
}

func (w *Workspace) setMark(ctx context.Context, keys []string, outside string) error {
	return w.store.WriteSynced(ctx, func(ctx context.Context, q *db.Queries) error {
		for _, key := range keys {
			if err := q.MarkFile(ctx, db.MarkFileParams{Path: key, Outside: outside}); err != nil {
				return err
			}
		}
		return nil
	})
}

// clearMark may fail without harm: a mark too many only costs a card.
func (w *Workspace) clearMark(ctx context.Context, keys []string) {
	if err := w.store.Write(ctx, func(ctx context.Context, q *db.Queries) error {
		for _, key := range keys {
			if err := q.UnmarkFile(ctx, key); err != nil {
				return err
			}
		}
		return nil
	}); err != nil {
		slog.Warn("could not clear a file's mark", "error", err)
	}
}

// Expose runs a command that may change any file, and marks whatever changes meanwhile.
// Keeping the span of time, not the files, costs the same for a workspace of any size.
func (w *Workspace) Expose(ctx context.Context, command func() error) error {
	if err := os.MkdirAll(w.Dir, 0o700); err != nil {
		return err
	}
	defer w.tally.forget()
	var id int64
	start := time.Now().Add(-clockSlack).UnixNano()
	if err := w.store.Write(ctx, func(ctx context.Context, q *db.Queries) (err error) {
		id, err = q.OpenSpan(ctx, db.OpenSpanParams{StartNs: start, EndNs: math.MaxInt64})
		return err
	}); err != nil {
		return err
	}
	defer func() {
		if err := w.store.Write(ctx, func(ctx context.Context, q *db.Queries) error {
			// A span takes the start of any that outlasts it, so that one look answers for all.
			return errors.Join(q.CloseSpan(ctx, db.CloseSpanParams{ID: id, EndNs: time.Now().UnixNano()}), q.WidenSpans(ctx, start))
		}); err != nil {
			slog.Warn("could not record the end of a command", "error", err)
		}
	}()
	return command()
}

// Recover ends the spans of commands that died with an earlier daemon.
func Recover(ctx context.Context, q *db.Queries) error {
	return q.CloseOpenSpans(ctx, db.CloseOpenSpansParams{NowNs: time.Now().UnixNano(), OpenNs: math.MaxInt64})
}
