package export_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"joey/internal/export"
)

func TestWhateverJoeyHoldsItsExportCanBeImported(t *testing.T) {
	t.Parallel()
	rows := func(statement string) func(*home) { return func(h *home) { h.exec(statement) } }
	set := func(patch string) func(*home) {
		return func(h *home) { ok(h.t, h.appliers().Settings(h.t.Context(), []byte(patch))) }
	}
	for name, row := range map[string]struct {
		oddity     func(*home)
		has, lacks string
	}{
		"a provider's wild count":   {rows("UPDATE spending SET input_tokens = 1 << 62, nano_usd = -5"), `"input_tokens":1000000000000000,`, `-5`},
		"an expiry past JSON's end": {rows("UPDATE grants SET expires_at = 1 << 50"), `"9999-12-31T23:59:59.999Z"`, `"2999-`},
		"a grant that has expired":  {rows("UPDATE grants SET expires_at = 1 WHERE id = 'g1'"), `"g2"`, `"g1"`},
		"a model named like a key":  {set(`{"llm":{"models":{"custom/long-token":{"context":4096}}}}`), "long-token", "hidden"},
		"a password in an address":  {set(`{"llm":{"catalog_url":"https://me:5ecret@example.com","timeout":9}}`), `"timeout":9`, "5ecret"},
		"a key in an address":       {set(`{"llm":{"catalog_url":"https://example.com/?key=5ecret","timeout":9}}`), `"timeout":9`, "5ecret"},
		"a key that is a host":      {set(`{"llm":{"provider":"groq","api_key":"127.0.0.1","fallback":[{"base_url":"http://127.0.0.1"}]}}`), `"large"`, "fallback"},
		"broken skills named alike": {func(h *home) {
			broken := &fstest.MapFile{Data: []byte("---\n: [")}
			ok(h.t, os.CopyFS(filepath.Join(h.dir, "skills"), fstest.MapFS{"Notes/SKILL.md": broken, "notes/SKILL.md": broken}))
		}, `"name":"Notes"`, "hidden"},
	} {
		t.Run(name, func(t *testing.T) {
			from, to := newHome(t), newHome(t)
			from.take(sample(t))
			row.oddity(from)
			out := from.export()
			if !strings.Contains(out, row.has) || strings.Contains(out, row.lacks) {
				t.Errorf("want %s and not %s in %s", row.has, row.lacks, out)
			}
			to.take(out)
			same(t, to.export(), out)
		})
	}
}

func TestWhatHasLapsedIsSkipped(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	ok(t, h.appliers().Settings(t.Context(), []byte(`{"memory":{"retention_days":30}}`)))
	h.Now = func() time.Time { return time.Date(2026, 3, 4, 12, 0, 0, 0, time.UTC) }
	same(t, h.take(edited(t, `"2999-01-01T`, `"2001-01-01T`)).Skipped, counts{"memories": 1, "grants": 1, "settings": 1})
	h.wantRows("SELECT id FROM memories ORDER BY id", "m2", "m3")

	h.exec("DELETE FROM memories; DELETE FROM daily_log")
	h.Now = func() time.Time { return time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC) }
	same(t, h.take(sample(t)).Added, counts{"memories": 1, "grants": 1})
	h.wantRows("SELECT note FROM memories", "user")
}

func TestAFileRewritesNoRecordOfACall(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	h.take(sample(t))
	h.exec("DELETE FROM sessions WHERE id = 'c1'; UPDATE calls SET result = json_set(result, '$.data', NULL)")
	before := h.rows("SELECT * FROM calls")
	h.take(edited(t, `"result":{"status":"ok"`, `"result":{"status":"denied"`))
	same(t, h.rows("SELECT * FROM calls"), before)
}

func TestAConversationFromTheFutureDatesNoLaterOne(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	h.take(edited(t, "2026-03-01T09:05:00.25Z", "9999-12-31T23:59:59.999Z"))
	h.wantRows("SELECT abs(max(updated_at) / 1000 - unixepoch()) < 3600 FROM sessions", "1")
}

func TestADoubtedFileIsMarkedAndChangesNothingInForce(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	h.take(memories("m1"))
	doubted := export.Options{Outside: "a backup"}
	checked, err := h.Check(t.Context(), strings.NewReader(sample(t)), doubted)
	ok(t, err)
	report, err := h.Import(t.Context(), strings.NewReader(sample(t)), doubted)
	ok(t, err)
	same(t, checked, report)
	h.wantRows("SELECT id, outside, waiting, superseded FROM memories ORDER BY id", "m1  0 0", "m2 a backup 1 0", "m3 a backup 1 0")
	h.wantRows("SELECT outside FROM sessions UNION SELECT outside FROM documents UNION SELECT outside FROM daily_log", "a backup")
	skills, err := h.Skills.List()
	ok(t, err)
	same(t, []any{skills[0].Outside, skills[0].On, h.Config.Get().Identity.Name}, []any{"a backup", false, "Joey"})
	h.wantRows("SELECT count(*) FROM projects", "0")
}
