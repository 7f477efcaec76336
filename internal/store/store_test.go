package store

import (
	"context"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"joey/internal/fault"
	"joey/internal/fault/faulttest"
	"joey/internal/store/db"
)

func open(t *testing.T, dir string) *Store {
	t.Helper()
	s, err := Open(t.Context(), dir)
	faulttest.OK(t, err)
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func put(name, value string) Change {
	return func(ctx context.Context, q *db.Queries) error {
		return q.PutSecret(ctx, db.PutSecretParams{Name: name, Sealed: []byte(value)})
	}
}

func wantNames(t *testing.T, read *db.Queries, want string) {
	t.Helper()
	rows, err := read.ListSecrets(t.Context())
	var got string
	for _, row := range rows {
		got += row.Name
	}
	if got != want || err != nil {
		t.Errorf("the database holds %q (%v), want %q", got, err, want)
	}
}

func TestWriteIsAllOrNothing(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "a b?c#d%20é")
	faulttest.OK(t, os.Mkdir(dir, 0o700))
	s := open(t, dir)
	stopped, stop := context.WithCancel(t.Context())
	stop()
	faulttest.OK(t, s.Write(stopped, put("a", "x")))
	err := s.WriteSynced(stopped, put("b", "x"), func(context.Context, *db.Queries) error {
		wantNames(t, s.Read, "a") // A reader neither waits nor sees half.
		return errors.ErrUnsupported
	})
	if !errors.Is(err, errors.ErrUnsupported) || put("c", "x")(t.Context(), s.Read) == nil {
		t.Errorf("a failed change gave %v, or a reader could write", err)
	}
	func() {
		defer func() { _ = recover() }()
		_ = s.Write(t.Context(), put("d", "x"), func(context.Context, *db.Queries) error { panic("boom") })
	}()
	faulttest.OK(t, s.WriteSynced(t.Context(), put("e", "x")))
	faulttest.OK(t, s.Close())
	if wantNames(t, open(t, dir).Read, "ae"); s.Size() == 0 {
		t.Error("the database is not in its folder")
	}
}

func TestOnlySyncedWritesWaitForTheDisk(t *testing.T) {
	s := open(t, t.TempDir())
	var levels []int
	note := func(ctx context.Context, _ *db.Queries) error {
		levels = append(levels, 0)
		return s.writer.DB.QueryRowContext(ctx, "PRAGMA synchronous").Scan(&levels[len(levels)-1])
	}
	faulttest.OK(t, errors.Join(s.WriteSynced(t.Context(), note), s.Write(t.Context(), note), s.WriteSynced(t.Context(), note)))
	if normal, full := 1, 2; [3]int(levels) != [3]int{full, normal, full} {
		t.Errorf("got the levels %v", levels)
	}
}

func TestFullDiskLosesNothing(t *testing.T) {
	s := open(t, t.TempDir())
	faulttest.OK(t, s.Write(t.Context(), put("a", "x")))
	_, err := s.writer.DB.ExecContext(t.Context(), "PRAGMA max_page_count=1")
	faulttest.OK(t, err)
	faulttest.Want(t, s.Write(t.Context(), put("b", "x"), put("c", strings.Repeat("x", 1<<20))), "disk_full")
	faulttest.OK(t, s.Write(t.Context(), put("d", "x")))
	wantNames(t, s.Read, "ad")
}

func TestTwoOpenersAtOnce(t *testing.T) {
	dir := t.TempDir()
	var openers sync.WaitGroup
	for _, name := range []string{"a", "b", "c", "d"} {
		openers.Go(func() {
			s, err := Open(t.Context(), dir)
			if err == nil {
				err = errors.Join(s.Write(t.Context(), put(name, "x")), s.Close())
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	openers.Wait()
	wantNames(t, open(t, dir).Read, "abcd")
}

// upgrade applies a later release's migration, as that release would.
func upgrade(t *testing.T, s *Store, statements string) error {
	first, err := embedded.ReadFile("migrations/0001_core.sql")
	faulttest.OK(t, err)
	return apply(t.Context(), s.writer.DB, s.path, fstest.MapFS{
		"0001_core.sql": {Data: first}, "9999_later.sql": {Data: []byte("-- +goose Up\n" + statements)},
	})
}

func TestUpgradeKeepsACopyAndCannotBeOpenedByThisVersion(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir)
	faulttest.OK(t, s.Write(t.Context(), put("a", "x")))
	if upgrade(t, s, "DELETE FROM secrets;\nNONSENSE;") == nil {
		t.Error("a broken migration passed")
	}
	wantNames(t, s.Read, "a")
	faulttest.OK(t, upgrade(t, s, "DELETE FROM secrets;"))
	wantNames(t, s.Read, "")

	copies, _ := filepath.Glob(s.path + ".format-*")
	if len(copies) != 1 {
		t.Fatalf("the copies are %q", copies)
	}
	kept, err := sql.Open("sqlite", copies[0])
	faulttest.OK(t, err)
	defer func() { _ = kept.Close() }()
	wantNames(t, db.New(kept), "a")

	_, err = Open(t.Context(), dir)
	faulttest.Want(t, err, "database_newer", "format 9999")
}

func TestTheFirstFormatOpensWhole(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, fileName)
	first, err := embedded.ReadFile("migrations/0001_core.sql")
	faulttest.OK(t, err)
	old, err := sql.Open("sqlite", path)
	faulttest.OK(t, err)
	faulttest.OK(t, apply(t.Context(), old, path, fstest.MapFS{"0001_core.sql": {Data: first}}))
	_, err = old.ExecContext(t.Context(), `
		INSERT INTO sessions (id, title, created_at, updated_at) VALUES ('s', 'Old', 1, 1);
		INSERT INTO messages VALUES (1, 's', 't', 1, '{"role":"user","text":"Where is the café?"}');
		INSERT INTO command_spans VALUES (1, 10, 40), (2, 20, 30), (3, 50, 60);
		INSERT INTO grants (id, tool, session_id, subject, code_hash, effect, expires_at, daily_limit, created_at)
		VALUES ('g', 'shell_exec', '', 'rm', '', 'deny', 0, 0, 1);
		INSERT INTO counters VALUES ('2026-12-01', 'tokens', 'input', 70), ('2026-12-01', 'tokens', 'output', 9),
			('2026-12-01', 'model_calls', 'true', 1), ('2026-12-01', 'model_calls', 'false', 2)`)
	faulttest.OK(t, errors.Join(err, put("a", "x")(t.Context(), db.New(old)), old.Close()))

	s := open(t, dir)
	wantNames(t, s.Read, "a")
	if hits, _, err := s.SearchMessages(t.Context(), "cafe", "", 0); len(hits) != 1 || hits[0].Title != "Old" {
		t.Errorf("the search found %v (%v)", hits, err)
	}
	want := db.SpendingByModelRow{Model: "unknown", InputTokens: 70, OutputTokens: 9, UnpricedCalls: 3}
	if bill, err := s.Read.SpendingByModel(t.Context()); len(bill) != 1 || bill[0] != want {
		t.Errorf("the bill is %+v (%v)", bill, err)
	}
	for at, want := range map[int64]int64{15: 10, 45: 50} {
		if start, err := s.Read.NextSpanStart(t.Context(), at); start != want {
			t.Errorf("the commands after %d began at %d (%v)", at, start, err)
		}
	}
	if grants, err := s.Read.MatchingGrants(t.Context(), db.MatchingGrantsParams{Tool: "shell_exec", Subject: "rm"}); len(grants) != 1 {
		t.Errorf("the grants are %v (%v)", grants, err)
	}
	_, inboxErr := s.Read.ListInbox(t.Context())
	_, copyErr := os.Stat(path + ".format-1")
	faulttest.OK(t, errors.Join(inboxErr, copyErr, Verify(t.Context(), dir)))
}

func TestDamagedDatabaseIsNamedAndLeftAlone(t *testing.T) {
	path, junk := filepath.Join(t.TempDir(), fileName), strings.Repeat("not a database ", 100)
	faulttest.OK(t, os.WriteFile(path, []byte(junk), 0o600))
	_, err := Open(t.Context(), filepath.Dir(path))
	faulttest.Want(t, err, "database_damaged", path)
	if left, _ := os.ReadFile(path); string(left) != junk {
		t.Error("the file was changed")
	}
}

func TestAWriteThatFillsTheDiskGivesItsSpaceBack(t *testing.T) {
	s := open(t, t.TempDir())
	exec(t, s, "PRAGMA max_page_count = 3000")
	err := s.Write(t.Context(), func(ctx context.Context, _ *db.Queries) error {
		_, err := s.writer.ExecContext(ctx, "INSERT INTO milestones VALUES (hex(zeroblob(4000000)))")
		return err
	})
	if !fault.Is(err, "disk_full") || s.Size() > 1<<20 {
		t.Errorf("after %v the database takes %d bytes", err, s.Size())
	}
}
