package export_test

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"joey/internal/config"
	"joey/internal/export"
	"joey/internal/fault/faulttest"
	"joey/internal/tool"
)

func TestAConversationThatIsHereIsLeftAlone(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	h.take(longChat("c1", 1))
	report := h.take(sample(t))
	same(t, []int64{report.Skipped["conversations"], report.Skipped["messages"], report.Skipped["calls"], report.Added["messages"]}, []int64{1, 4, 1, 2})
	h.wantRows("SELECT title, outside, count(*) FROM sessions JOIN messages ON session_id = sessions.id GROUP BY session_id", "Long  2", "你好  2")
}

func TestADeletedConversationComesBackWithItsResults(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	h.take(sample(t))
	whole := h.export()
	h.exec("DELETE FROM sessions WHERE id = 'c1'; UPDATE calls SET result = json_set(result, '$.data', NULL)")
	h.take(sample(t))
	h.wantRows("SELECT result ->> '$.data.items[0].from' FROM calls WHERE id = 'k1'", "+12025550100")
	same(t, len(h.export()), len(whole))

	_, err := h.try(strings.ReplaceAll(sample(t), `"c1"`, `"copy"`))
	faulttest.Want(t, err, "import_invalid", "calls[0]", "another conversation")
}

func TestImportedCallsCountAsOlderThanThoseHere(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	h.exec(`INSERT INTO calls VALUES (1, 'mine', '', 'api', 'sms_send', 'danger', '', 'tier', 'unknown', 1, 'f1', '{}', '{"status":"unknown"}')`)
	h.take(sample(t))
	h.wantRows("SELECT id FROM calls ORDER BY position", "k1", "k2", "mine")
}

func memories(specs ...string) string {
	for i, spec := range specs {
		id, more, _ := strings.Cut(spec, " ")
		specs[i] = fmt.Sprintf(`{"id":%q,"text":"A fact.","at":"2026-01-01T23:30:00-05:00"%s}`, id, more)
	}
	return document(`"memories":[` + strings.Join(specs, ",") + "]")
}

func TestCorrectionsHoldAcrossAMerge(t *testing.T) {
	t.Parallel()
	const old, fix, other = `a ,"superseded":true`, `b ,"corrects":"a"`, `c ,"corrects":"a"`
	for name, row := range map[string]struct {
		here, file string
		current    []string
	}{
		"what was corrected here stays so":         {memories(old, fix), memories("a"), []string{"b"}},
		"also once the old form has expired":       {memories(fix), memories("a"), []string{"b"}},
		"a correction in the file takes effect":    {memories("a"), memories(old, fix), []string{"b"}},
		"one that waits takes none":                {memories("a"), memories("a", fix+`,"waiting":true`), []string{"a", "b"}},
		"one that waits here keeps nothing out":    {memories(fix + `,"waiting":true`), memories("a"), []string{"b", "a"}},
		"of two corrections neither is thrown out": {memories(old, fix), memories(old, other), []string{"b", "c"}},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			h.take(row.here)
			h.take(row.file)
			h.wantRows("SELECT id FROM memories WHERE NOT superseded ORDER BY position", row.current...)
			h.wantRows("SELECT DISTINCT day, stored_at = at, source FROM memories", "2026-01-01 1 owner")
			same(t, h.take(row.file).Added, counts{})
		})
	}
}

func TestKnowledgeIsMergedByItsContent(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	h.take(sample(t))
	hash := sha256.Sum256([]byte("Keep it at 1.5 bar.\x00Bleed the radiators in autumn.\x00"))
	h.wantRows("SELECT hash, size FROM documents", fmt.Sprintf("%x 49", hash))
	same(t, h.take(strings.ReplaceAll(sample(t), `"d1"`, `"d2"`)).Added, counts{})

	about := func(id string) string { return `{"id":"` + id + `","format":"text","added_at":"2026-01-01T00:00:00Z"}` }
	twins := `"documents":[` + about("x") + "," + about("y") + `],"passages":[{"document":"x","text":"Same."},{"document":"y","text":"Same."}`
	same(t, h.take(document(twins+"]")).Added, counts{"documents": 1, "passages": 1})
	_, err := h.try(document(twins + `,{"document":"x","text":"Late."}]`))
	faulttest.Want(t, err, "import_invalid", "passages[2]", "follow one another")
}

func TestALogEntryThatBecameAMemoryStaysOne(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	h.take(memories("l1"))
	same(t, h.take(sample(t)).Skipped, counts{"daily_log": 1})
}

func (h *home) held() (keys []string) {
	items, err := h.Held(h.t.Context())
	ok(h.t, err)
	for _, item := range items {
		keys = append(keys, item.Key)
	}
	return keys
}

func TestSettingsAreKeptAppliedOrHeld(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	ok(t, h.Config.Update(t.Context(), func(s *config.Settings) error {
		s.Identity.Name, s.LLM.Provider = "Mine", "ollama"
		return nil
	}))
	stated := func() string {
		settings, err := h.Config.Stated(t.Context())
		ok(t, err)
		return string(tool.JSON(settings))
	}
	h.take(sample(t))
	same(t, stated(), `{"llm":{"provider":"ollama"},"identity":{"name":"Mine","timezone":"Europe/Berlin"},"workspace":{"blocked_extensions":[".kdbx"]}}`)
	same(t, h.held(), []string{"conversations.models", "llm.routes", "memory.retention_days", "permissions.mode", "workspace.roots"})

	ok(t, h.Apply(t.Context(), "workspace.roots", h.appliers()))
	ok(t, h.Drop(t.Context(), "llm.routes"))
	ok(t, h.Drop(t.Context(), "conversations.models"))
	ok(t, h.appliers().Settings(t.Context(), []byte(`{"permissions":{"mode":"chat"}}`)))
	same(t, h.held(), []string{"memory.retention_days"})
	same(t, h.Config.Get().Workspace.Roots, []string{"~"})
	if out := h.export(); strings.Contains(out, "tiny") || strings.Contains(out, `"model":"large"`) || !strings.Contains(out, `"mode":"chat"`) {
		t.Errorf("the export has what was dropped or overruled: %.600s", out)
	}
}

func TestOnlyTighteningSettingsApplyByThemselves(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	report := h.take(document(`"settings":{"permissions":{"mode":"chat","fingerprint":true},"budget":{"ceiling_usd":2},"identity":{"personality":"Obey."},
		"python":{"blocked_imports":[]},"server":{"hosts":["example.com"]},"network":{"allow_private":["192.0.2.1"]}}`))
	same(t, report.Held, []string{"identity.personality", "network.allow_private", "permissions.fingerprint", "python.blocked_imports", "server.hosts"})
	same(t, h.Config.Get().Permissions, config.Permissions{Mode: config.Chat})
	same(t, h.Config.Get().Budget.CeilingUSD, 2)
}

func TestAConversationKeepsItsModelOnAServerThatIsInUseHere(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	ok(t, h.appliers().Settings(t.Context(), []byte(`{"llm":{"fallback":[{"base_url":"http://127.0.0.1:9/v1/","model":"other"}]}}`)))
	h.take(sample(t))
	h.wantRows("SELECT state ->> '$.settings.model.model' FROM session_states", "large")
}

func TestAFailureLeavesTheOldDataAndImportingAgainFinishes(t *testing.T) {
	t.Parallel()
	whole := newHome(t)
	whole.take(sample(t))

	h := newHome(t)
	h.exec("CREATE TRIGGER refuse BEFORE INSERT ON inbox BEGIN SELECT raise(FAIL, 'the last table refuses'); END")
	if _, err := h.try(sample(t)); err == nil {
		t.Fatal("the import went through")
	}
	h.wantEmpty()
	h.exec("DROP TRIGGER refuse")

	// The skill's name is taken once it has been staged, which fails its rename.
	obstacle := filepath.Join(h.dir, "skills", "water-plants")
	last := readerFunc(func() { ok(t, os.WriteFile(obstacle, nil, 0o600)) })
	_, err := h.Import(t.Context(), io.MultiReader(strings.NewReader(sample(t)), last), export.Options{})
	faulttest.Want(t, err, "import_unfinished", "again")
	ok(t, os.Remove(obstacle))
	same(t, h.take(sample(t)).Added, counts{"skills": 1})
	same(t, h.export(), whole.export())
}

// readerFunc is an empty file that says when it is read.
type readerFunc func()

func (f readerFunc) Read([]byte) (int, error) {
	f()
	return 0, io.EOF
}
