package store

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"

	"joey/internal/fault/faulttest"
	"joey/internal/proptest"
)

// tables says how to write to each corpus. An entry belongs to a group, which is deleted as a whole.
var tables = map[Corpus]struct{ add, reword, remove, removeGroup string }{
	messages: {
		`INSERT INTO sessions (id, title, created_at, updated_at) VALUES (?1, '', 1, 1) ON CONFLICT DO NOTHING;
		INSERT INTO messages (session_id, turn_id, created_at, body) VALUES (?1, '', 1, json_object('role', 'user', 'text', ?2))`,
		"UPDATE messages SET body = json_set(body, '$.text', ?2) WHERE id = ?1",
		"DELETE FROM messages WHERE id >= ?", "DELETE FROM sessions WHERE id = ?",
	},
	Memories: {
		"INSERT INTO memories VALUES (NULL, hex(randomblob(8)), '', ?2, 1, '2026-05-08', 1, '', ?1, '', 0, '', 0)",
		"UPDATE memories SET text = ?2 WHERE position = ?1",
		"DELETE FROM memories WHERE position >= ?", "DELETE FROM memories WHERE session_id = ?",
	},
	Passages: {
		`INSERT INTO documents VALUES (NULL, ?1, '', '', '', ?1, 0, '', 1) ON CONFLICT DO NOTHING;
		INSERT INTO passages (document, place, text) SELECT position, '', ?2 FROM documents WHERE id = ?1`,
		"UPDATE passages SET text = ?2 WHERE id = ?1",
		"DELETE FROM passages WHERE id >= ?", "DELETE FROM documents WHERE id = ?",
	},
}

func forEachCorpus(t *testing.T, test func(t *testing.T, s *Store, c Corpus)) {
	for c := range tables {
		t.Run(string(c), func(t *testing.T) { test(t, open(t, t.TempDir()), c) })
	}
}

func index(t failer, s *Store) {
	t.Helper()
	if err := s.Index(context.Background()); err != nil {
		t.Fatal(err)
	}
}

// blocksWith skips the first letter, since FTS5 stores a term without the start that it shares with the one before.
func blocksWith(t failer, s *Store, c Corpus, word string) int {
	t.Helper()
	return number(t, s, c.sql("SELECT count(*) FROM #_index_data WHERE instr(block, CAST('"+word[1:]+"' AS BLOB))"))
}

func wantNoWrite(t *testing.T, s *Store, work func()) {
	t.Helper()
	changes, size := number(t, s, "SELECT total_changes()"), s.Size()
	if work(); number(t, s, "SELECT total_changes()") != changes || s.Size() != size {
		t.Error("something was written")
	}
}

func TestIndexingIsBoundedAndWritesOnlyWhenBehind(t *testing.T) {
	forEachCorpus(t, func(t *testing.T, s *Store, c Corpus) {
		wantNoWrite(t, s, func() { index(t, s) })
		exec(t, s, tables[c].add, "a", strings.Repeat("long ", batchBytes/4))
		for range 2 * batchEntries {
			exec(t, s, tables[c].add, "a", "short")
		}
		if blocksWith(t, s, c, "short") != 0 {
			t.Error("storing an entry wrote to the index")
		}
		stopped, stop := context.WithCancel(t.Context())
		stop()
		wantNoWrite(t, s, func() {
			if err := s.Index(stopped); !errors.Is(err, context.Canceled) {
				t.Errorf("once stopped, Index gave %v", err)
			}
		})
		for _, want := range []int{1, 1 + batchEntries} {
			faulttest.OK(t, s.Write(t.Context(), s.indexStep(c)))
			if got := number(t, s, c.sql("SELECT through FROM index_state WHERE corpus = '#'")); got != want {
				t.Errorf("a batch ended at entry %d, want %d", got, want)
			}
		}
		index(t, s)
		wantNoWrite(t, s, func() { index(t, s) })
	})
}

func TestDeletedWordsLeaveTheFile(t *testing.T) {
	const many = maxErased / 100
	for name, row := range map[string]struct{ kept, gone int }{
		"one entry": {3 * many, 1}, "a few": {3 * many, many / 4}, "many": {3 * many, 2 * many}, "most": {2, 3 * many},
	} {
		t.Run(name, func(t *testing.T) {
			forEachCorpus(t, func(t *testing.T, s *Store, c Corpus) {
				for i := range max(row.kept, row.gone) {
					if i < row.kept {
						exec(t, s, tables[c].add, "kept", fmt.Sprintf("%dpiano %ddrum", i, i))
					}
					if i < row.gone {
						exec(t, s, tables[c].add, "gone", fmt.Sprintf("%dxylophones%100s", i, "."))
					}
				}
				index(t, s)
				before := blocksWith(t, s, c, "xylophone")
				exec(t, s, tables[c].removeGroup, "gone")
				if row.gone > many {
					index(t, s)
				}
				if after := blocksWith(t, s, c, "xylophone"); before == 0 || after != 0 {
					t.Errorf("the words were in %d blocks, and are in %d", before, after)
				}
				if n := number(t, s, c.sql("SELECT count(*) FROM #_index('1piano')")); n != 1 {
					t.Errorf("an entry that was kept is found %d times", n)
				}
				wantGone(t, s, "phone")
			})
		})
	}
}

// wantGone tidies, and looks through the files of the open database.
func wantGone(t *testing.T, s *Store, text string) {
	t.Helper()
	index(t, s)
	for _, path := range []string{s.path, s.path + "-wal"} {
		if file, err := os.ReadFile(path); err != nil || bytes.Contains(file, []byte(text)) {
			t.Errorf("%s holds %q (%v)", filepath.Base(path), text, err)
		}
	}
}

func TestAnEntryThatWasNeverIndexedLeavesTheFileToo(t *testing.T) {
	forEachCorpus(t, func(t *testing.T, s *Store, c Corpus) {
		exec(t, s, tables[c].add, "a", "xylophone")
		exec(t, s, tables[c].removeGroup, "a")
		wantGone(t, s, "xylophone")
		if waits := number(t, s, "PRAGMA busy_timeout"); waits != 5000 {
			t.Errorf("the writer now waits %d ms for another process", waits)
		}
	})
}

func TestALargeDeletionThatFailsChangesNothing(t *testing.T) {
	forEachCorpus(t, func(t *testing.T, s *Store, c Corpus) {
		exec(t, s, tables[c].add, "small", "xylophone")
		for range 4 {
			exec(t, s, tables[c].add, "large", strings.Repeat("piano ", maxErased/12))
		}
		index(t, s)
		exec(t, s, "BEGIN")
		exec(t, s, tables[c].removeGroup, "large")
		faulttest.OK(t, s.indexStep(c)(t.Context(), nil))
		exec(t, s, "ROLLBACK")
		exec(t, s, tables[c].removeGroup, "small")
		if found, left := number(t, s, c.sql("SELECT count(*) FROM #_index('piano')")), blocksWith(t, s, c, "xylophone"); found != 4 || left != 0 {
			t.Errorf("%d entries are found, and a deleted word is in %d blocks", found, left)
		}
	})
}

func TestOnlyAFullSearchWaitsForAnImport(t *testing.T) {
	s := open(t, t.TempDir())
	exec(t, s, "BEGIN")
	memorise(t, s, noon, slices.Concat(filler(3*fewBatches*batchEntries, "filler %d"), []string{"old harp"}, filler(batchEntries, "filler %d"), []string{"new harp"})...)
	exec(t, s, "COMMIT")
	faulttest.OK(t, s.KeepUp(t.Context(), Memories))
	found, err := s.Glance(t.Context(), Memories, "harp", 10)
	if indexed := number(t, s, "SELECT max(entries) FROM index_state"); err != nil || len(found) != 1 || indexed != 2*fewBatches*batchEntries {
		t.Errorf("a glance found %+v (%v), and %d entries were indexed", found, err, indexed)
	}
	wantRanked(t, s, Memories, "harp", "new harp", "old harp")
}

func TestASearchIsWholeWhenTheIndexCannotBeWritten(t *testing.T) {
	forEachCorpus(t, func(t *testing.T, s *Store, c Corpus) {
		add := func(texts ...string) {
			for _, text := range slices.Concat(texts, filler(maxUnindexed+1, "filler %d")) {
				exec(t, s, tables[c].add, "a", text)
			}
		}
		add("phone one", "smartphone one", "drum")
		index(t, s)
		add("phone two", "smartphone two")
		want := []string{"phone two", "phone one", "smartphone two", "smartphone one"}
		if c != messages {
			exec(t, s, tables[c].reword, 3, "earphone three")
			want = append(want, "earphone three")
		}
		for _, rules := range []string{splitter, "older"} {
			exec(t, s, "UPDATE index_state SET splitter = ?", rules)
			_, err := s.writer.DB.ExecContext(t.Context(), "PRAGMA query_only=1")
			faulttest.OK(t, err)
			if c == messages {
				wantFound(t, s, "phone", "[phone] two", "[phone] one", "[smartphone] two", "[smartphone] one")
			} else if got, _ := rank(t, s, c, "phone", 10); !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
				t.Errorf("found %q, want %q", got, want)
			}
			if err := s.Index(t.Context()); err == nil {
				t.Fatal("the index could be written")
			}
			_, err = s.writer.DB.ExecContext(t.Context(), "PRAGMA query_only=0")
			faulttest.OK(t, err)
		}
	})
}

func TestNewSplittingRulesRebuildTheIndex(t *testing.T) {
	forEachCorpus(t, func(t *testing.T, s *Store, c Corpus) {
		exec(t, s, tables[c].add, "a", "many more words than the index has")
		exec(t, s, c.sql("INSERT INTO #_index (rowid, terms) VALUES (1, 'stale')"))
		exec(t, s, c.sql("UPDATE index_state SET through = 1, splitter = 'older' WHERE corpus = '#'"))
		exec(t, s, tables[c].removeGroup, "a")
		exec(t, s, tables[c].add, "a", "piano")
		index(t, s)
		if stale, fresh := blocksWith(t, s, c, "stale"), blocksWith(t, s, c, "piano"); stale != 0 || fresh != 1 {
			t.Errorf("the old term is in %d blocks, and the new in %d", stale, fresh)
		}
	})
}

func TestTheFormatWithTheFirstIndexIsIndexedAgain(t *testing.T) {
	dir := t.TempDir()
	path, earlier := filepath.Join(dir, fileName), fstest.MapFS{}
	names, err := fs.Glob(embedded, "migrations/000[1-8]_*")
	faulttest.OK(t, err)
	for _, name := range names {
		data, _ := embedded.ReadFile(name)
		earlier[filepath.Base(name)] = &fstest.MapFile{Data: data}
	}
	old, err := sql.Open("sqlite", path)
	faulttest.OK(t, err)
	faulttest.OK(t, apply(t.Context(), old, path, earlier))
	_, err = old.ExecContext(t.Context(), `
		INSERT INTO sessions (id, title, created_at, updated_at) VALUES ('s', 'Old', 1, 1);
		INSERT INTO messages VALUES (1, 's', 't', 1, '{"role":"user","text":"bought smartphones"}');
		INSERT INTO message_index (rowid, words) VALUES (1, 'bought smartphones');
		UPDATE message_index_state SET through = 1, splitter = '1'`)
	faulttest.OK(t, errors.Join(err, old.Close()))
	wantFound(t, open(t, dir), "buy phone", "[bought] [smartphones]")
}

func TestIndexFollowsAnyMixOfChanges(t *testing.T) {
	vocabulary := []string{"piano", "drums", "牙医", "nul\x00harp"}
	forEachCorpus(t, func(t *testing.T, s *Store, c Corpus) {
		table := tables[c]
		proptest.Check(t, func(t *rapid.T) {
			group, word := rapid.SampledFrom([]string{"a", "b"}), rapid.SampledFrom(vocabulary)
			id := func() int {
				return number(t, s, c.sql("SELECT coalesce(max(id), 9) FROM #_entries")) - rapid.IntRange(0, 3).Draw(t, "back")
			}
			for range 30 {
				switch rapid.IntRange(0, 12).Draw(t, "step") {
				case 0:
					exec(t, s, table.removeGroup, group.Draw(t, "group"))
				case 1:
					exec(t, s, table.remove, id())
				case 2:
					exec(t, s, table.reword, id(), word.Draw(t, "word"))
				case 3:
					exec(t, s, "UPDATE memories SET superseded = 1 - superseded, day = '2025-01-02' WHERE position = ?", id()+1)
				case 4:
					exec(t, s, "INSERT OR IGNORE INTO memories VALUES (?, hex(randomblob(8)), '', 'piano', 1, '', 1, '', 'a', '', 0, '', 0)", max(id(), 1))
				case 5:
					index(t, s)
				case 6: // What is deleted next is left as stale.
					index(t, s)
					exec(t, s, c.sql("UPDATE index_state SET erased = ? WHERE corpus = '#'"), maxErased)
				case 7:
					if err := s.Write(context.Background(), s.indexStep(c)); err != nil {
						t.Fatal(err)
					}
				default:
					exec(t, s, table.add, group.Draw(t, "group"), word.Draw(t, "word"))
				}
			}
			index(t, s)
			wantIndexToMatch(t, s, c, vocabulary)
			exec(t, s, table.remove, 0)
			index(t, s)
			if blocksWith(t, s, c, "piano")+blocksWith(t, s, c, "harp") != 0 {
				t.Fatal("a deleted word is still in the index")
			}
		})
	})
}

func wantIndexToMatch(t failer, s *Store, c Corpus, texts []string) {
	t.Helper()
	ids := func(statement, arg string) (list string) {
		if err := s.writer.QueryRowContext(context.Background(), c.sql(statement), arg).Scan(&list); err != nil {
			t.Fatal(err)
		}
		return list
	}
	for _, text := range texts {
		want := ids("SELECT json_group_array(id ORDER BY id) FROM #_entries WHERE instr(text, ?)", text)
		if got := ids("SELECT json_group_array(rowid) FROM #_index(?)", exactly(split(text)).typed()); got != want {
			t.Fatal(fmt.Sprintf("%q is in %s, and the index has it in %s", text, want, got))
		}
	}
	counts := []int{
		number(t, s, c.sql("SELECT entries FROM index_state WHERE corpus = '#'")), number(t, s, c.sql("SELECT count(*) FROM #_entries")),
	}
	if len(slices.Compact(counts)) != 1 {
		t.Fatal("the index miscounts its entries: ", counts)
	}
	exec(t, s, c.sql("INSERT INTO #_index (#_index) VALUES ('integrity-check')"))
}
