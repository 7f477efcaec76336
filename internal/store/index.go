package store

import (
	"cmp"
	"context"
	"database/sql/driver"
	"log/slog"
	"math"
	"strings"

	"modernc.org/sqlite"

	"joey/internal/store/db"
)

// Corpus is a table that has an index. Its triggers and its view are in migrations/0010_search.sql.
type Corpus string

// The corpora.
const (
	Memories Corpus = "memory"
	Passages Corpus = "passage"
	messages Corpus = "message"
)

const (
	// A turn waits for at most one batch.
	batchEntries = 64
	batchBytes   = 32 << 10
	batchPages   = 32
	// maxErased is how many bytes of text the triggers take out of an index themselves.
	maxErased = 16384
	// maxUnindexed is how many new entries Rank reads whole, rather than write to their index.
	maxUnindexed = 16
	// fewBatches are enough for one write of a memory. More work than that is an import's.
	fewBatches = 3
	unlimited  = math.MaxInt
)

// An index holds no text, so the triggers that delete from it must work out the same terms again.
func init() {
	register := func(name string, count int32, function func(args [2]string) string) {
		sqlite.MustRegisterDeterministicScalarFunction(name, count, func(_ *sqlite.FunctionContext, values []driver.Value) (driver.Value, error) {
			var args [2]string
			for i, value := range values {
				args[i], _ = value.(string)
			}
			return function(args), nil
		})
	}
	register("index_splitter", 0, func([2]string) string { return splitter })
	register("index_terms", 2, func(args [2]string) string { return indexTerms(args[0], args[1]) })
	register("said", 1, func(args [2]string) string {
		_, text := said(args[0])
		return text
	})
}

// sql puts the corpus's name for each # in a statement.
func (c Corpus) sql(statement string) string { return strings.ReplaceAll(statement, "#", string(c)) }

// indexState is a row of index_state, and the work that is waiting.
type indexState struct {
	through, entries, erased int64
	outdated, stale, missing bool
	// unindexed counts the new entries, up to one more than maxUnindexed.
	unindexed int64
}

func (st indexState) wrong() bool     { return st.outdated || st.stale || st.missing }
func (st indexState) farBehind() bool { return st.wrong() || st.unindexed > maxUnindexed }
func (st indexState) behind() bool    { return st.wrong() || st.unindexed > 0 }
func (st indexState) untidy() bool    { return st.behind() || st.erased > 0 }

func (c Corpus) state(ctx context.Context, from *statements) (st indexState, err error) {
	const statement = `SELECT through, entries, erased, splitter NOT IN ('', ?),
			EXISTS (SELECT 1 FROM index_stale WHERE corpus = '#'), EXISTS (SELECT 1 FROM index_missing WHERE corpus = '#'),
			(SELECT count(*) FROM (SELECT 1 FROM #_entries WHERE id > through LIMIT ? + 0))
		FROM index_state WHERE corpus = '#'`
	err = from.QueryRowContext(ctx, c.sql(statement), splitter, maxUnindexed+1).
		Scan(&st.through, &st.entries, &st.erased, &st.outdated, &st.stale, &st.missing, &st.unindexed)
	return st, err
}

// Index brings every index up to date, and sweeps out what a deletion left in it or in the write-ahead log.
// It works in short transactions until ctx ends, and with nothing to do it writes nothing.
func (s *Store) Index(ctx context.Context) error {
	var deleted bool
	for _, corpus := range []Corpus{Memories, Passages, messages} {
		if err := s.update(ctx, corpus, func(st indexState) bool {
			deleted = deleted || st.erased > 0
			return st.untidy()
		}, unlimited); err != nil {
			return err
		}
	}
	if deleted {
		return s.emptyLog(ctx)
	}
	return nil
}

// KeepUp does now the indexing that one write would leave the next Rank to wait for: a whole document's, or a memory's.
// After most memories there is none.
func (s *Store) KeepUp(ctx context.Context, corpus Corpus) error {
	if corpus == Passages {
		return s.update(ctx, corpus, indexState.farBehind, unlimited)
	}
	return s.update(ctx, corpus, indexState.farBehind, fewBatches)
}

// usable returns how much of an index a search can rely on, after up to so many batches of the work that is due.
// Where that fails, as on a full disk, the search reads what the index lacks.
func (s *Store) usable(ctx context.Context, corpus Corpus, due func(indexState) bool, batches int) (indexState, error) {
	st, err := corpus.state(ctx, s.readers)
	if err == nil && due(st) {
		if err := s.update(ctx, corpus, due, batches); err != nil && ctx.Err() == nil {
			slog.Warn("could not update a search index", "error", err)
		}
		st, err = corpus.state(ctx, s.readers)
	}
	if st.outdated {
		st.through, st.entries, st.unindexed = 0, 0, maxUnindexed+1
	}
	return st, cmp.Or(explain(err, s.path), ctx.Err())
}

// update works on an index for as long as work is due, up to so many batches.
func (s *Store) update(ctx context.Context, corpus Corpus, due func(indexState) bool, batches int) error {
	for ; batches > 0 && ctx.Err() == nil; batches-- {
		if st, err := corpus.state(ctx, s.readers); err != nil || !due(st) {
			return explain(err, s.path)
		}
		if err := s.Write(ctx, s.indexStep(corpus)); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// indexStep does one batch of the most pressing work. The stale go first, since their ids may be in use again.
func (s *Store) indexStep(corpus Corpus) Change {
	return func(ctx context.Context, _ *db.Queries) error {
		b := &batch{ctx: ctx, corpus: corpus, writer: s.writer}
		st, err := corpus.state(ctx, s.writer)
		switch {
		case err != nil:
			return err
		// Where more is gone than is left, it is less work to start again.
		case st.outdated, st.stale && b.number("SELECT count(*) FROM index_stale WHERE corpus = '#'") > st.entries:
			b.clear()
		case st.stale:
			b.dropStale()
		case st.missing:
			b.addMissing()
		case st.unindexed > 0:
			b.addNew(st.through)
		case st.erased <= maxErased || b.sweep():
			b.exec("UPDATE index_state SET erased = 0 WHERE corpus = '#'")
		}
		return b.err
	}
}

// batch is one transaction's work on an index. After an error it does nothing more.
type batch struct {
	ctx    context.Context
	corpus Corpus
	writer *statements
	err    error
}

func (b *batch) exec(statement string, args ...any) {
	if b.err == nil {
		_, b.err = b.writer.ExecContext(b.ctx, b.corpus.sql(statement), args...)
	}
}

func (b *batch) number(statement string, args ...any) (n int64) {
	if b.err == nil {
		b.err = b.writer.QueryRowContext(b.ctx, b.corpus.sql(statement), args...).Scan(&n)
	}
	return n
}

// last takes a query for ids and sizes, and returns the id that a batch of them ends at.
func (b *batch) last(waiting string, args ...any) int64 {
	return b.number(`SELECT max(id) FROM (
			SELECT id, sum(size) OVER (ORDER BY id) - size AS bytes_before FROM (`+waiting+` ORDER BY id LIMIT ?)
		) WHERE bytes_before < ?`, append(args, batchEntries, batchBytes)...)
}

func (b *batch) add(which string, args ...any) {
	b.exec("INSERT INTO #_index (rowid, terms) SELECT id, index_terms(text, day) FROM #_entries WHERE "+which+" ORDER BY id", args...)
	b.exec("UPDATE index_state SET entries = entries + (SELECT count(*) FROM #_entries WHERE "+which+") WHERE corpus = '#'", args...)
}

func (b *batch) addNew(through int64) {
	last := b.last("SELECT id, size FROM #_entries WHERE id > ?", through)
	b.add("id > ? AND id <= ?", through, last)
	b.exec("UPDATE index_state SET through = ?, splitter = ? WHERE corpus = '#'", last, splitter)
}

func (b *batch) addMissing() {
	last := b.last("SELECT id, coalesce(size, 0) AS size FROM index_missing LEFT JOIN #_entries USING (id) WHERE corpus = '#'")
	b.add("id IN (SELECT id FROM index_missing WHERE corpus = '#' AND id <= ?)", last)
	b.exec("DELETE FROM index_missing WHERE corpus = '#' AND id <= ?", last)
}

// dropStale only marks the terms as deleted, which is quick, and leaves them to the sweep.
func (b *batch) dropStale() {
	last := b.last("SELECT id, octet_length(text) AS size FROM index_stale WHERE corpus = '#'")
	b.exec("INSERT INTO #_index (#_index, rank) VALUES ('secure-delete', 0)")
	b.exec(`INSERT INTO #_index (#_index, rowid, terms)
		SELECT 'delete', id, index_terms(text, day) FROM index_stale WHERE corpus = '#' AND id <= ? ORDER BY id`, last)
	b.exec("INSERT INTO #_index (#_index, rank) VALUES ('secure-delete', 1)")
	b.exec("DELETE FROM index_stale WHERE corpus = '#' AND id <= ?", last)
}

func (b *batch) clear() {
	b.exec("INSERT INTO #_index (#_index) VALUES ('delete-all')")
	b.exec("DELETE FROM index_stale WHERE corpus = '#'")
	b.exec("DELETE FROM index_missing WHERE corpus = '#'")
	b.exec("UPDATE index_state SET through = 0, entries = 0, splitter = '', erased = min(erased, 1) WHERE corpus = '#'")
}

// sweep is one step of merging the index into one segment, which drops the terms that are marked as deleted.
func (b *batch) sweep() (done bool) {
	before := b.number("SELECT total_changes()")
	b.exec("INSERT INTO #_index (#_index, rank) VALUES ('merge', ?)", -batchPages)
	// FTS5 tells in no other way whether it found anything to merge.
	return b.number("SELECT total_changes()")-before < 2
}
