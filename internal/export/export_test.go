package export_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"joey/internal/config"
	"joey/internal/export"
	"joey/internal/fault/faulttest"
	"joey/internal/llm"
	"joey/internal/secret"
	"joey/internal/store/storetest"
	"joey/internal/tool"
)

func TestVersionOneOpensWholeAndComesOutTheSame(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	added := counts{
		"conversations": 2, "calls": 2, "messages": 6, "memories": 3, "daily_log": 1, "documents": 1, "passages": 2, "grants": 3,
		"projects": 1, "spending": 1, "counters": 1, "disclosures": 1, "inbox": 1, "skills": 1, "settings": 3,
	}
	want := export.ImportReport{
		Added: added, Skipped: counts{}, SwitchedOff: counts{"grants": 2, "skills": 1},
		Held: []string{"llm", "llm.routes", "memory.retention_days", "permissions.mode", "workspace.roots", "conversations.models"},
	}
	empty := h.export()
	checked, err := h.Check(t.Context(), strings.NewReader(sample(t)), export.Options{})
	ok(t, err)
	same(t, checked, want)
	same(t, h.export(), empty)
	same(t, h.take(sample(t)), want)

	// A later release may write more parts than the sample has.
	var got, frozen map[string]json.RawMessage
	first := h.export()
	ok(t, errors.Join(json.Unmarshal([]byte(first), &got), json.Unmarshal([]byte(sample(t)), &frozen)))
	for name, part := range frozen {
		same(t, string(got[name]), string(part))
	}

	added["settings"] += 5
	same(t, h.take(sample(t)), export.ImportReport{Added: counts{}, Skipped: added, SwitchedOff: counts{}, Held: []string{}})
	same(t, h.export(), first)
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

// longChat is a conversation of questions and answers, each of about a kilobyte.
func longChat(id string, turns int) string {
	const at = `"created_at":"2026-01-01T00:00:00Z"`
	var messages []string
	for n := range 2 * turns {
		messages = append(messages, fmt.Sprintf(`{"conversation":%q,"turn":"t%d",%s,"summarised":%t,"body":{"role":%q,"text":"%d %s"}}`,
			id, n/2, at, n < turns, []string{"user", "assistant"}[n%2], n, strings.Repeat("word ", 200)))
	}
	return document(fmt.Sprintf(`"conversations":[{"id":%q,"title":"Long",%s,"updated_at":"2026-01-01T00:00:00Z","state":{"summary":"So far."}}],"messages":[%s]`,
		id, at, strings.Join(messages, ",")))
}

func TestStalledExportsHoldUpNothingAndShowOneMoment(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	h.take(longChat("long", 100))
	before := h.export()
	var stalled, ended sync.WaitGroup
	resume := make(chan struct{})
	for range 4 { // The read pool has three connections.
		stalled.Add(1)
		ended.Go(func() {
			var out bytes.Buffer
			err := h.Write(t.Context(), writerFunc(func(p []byte) (int, error) {
				if out.Len() == 0 {
					stalled.Done()
					<-resume
				}
				return out.Write(p)
			}), export.Options{})
			if err != nil || out.String() != before {
				t.Errorf("the export has %d bytes, not %d: %v", out.Len(), len(before), err)
			}
		})
	}
	stalled.Wait()
	_, err := h.Store.Read.GetSession(t.Context(), "long")
	ok(t, err)
	h.exec("DELETE FROM sessions")
	h.take(document(`"memories":[{"id":"m","text":"Later.","at":"2026-01-01T00:00:00Z"}]`))
	close(resume)
	ended.Wait()
}

func TestAnExportThatFailsSaysSo(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	h.take(longChat("long", 100))
	if err := h.Write(t.Context(), writerFunc(func([]byte) (int, error) { return 0, io.ErrClosedPipe }), export.Options{}); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
	h.exec("INSERT INTO messages (session_id, turn_id, created_at, body) VALUES ('long', 't', 1, '{')")
	var out bytes.Buffer
	if err := h.Write(t.Context(), &out, export.Options{}); err == nil || out.Len() == 0 || json.Valid(out.Bytes()) {
		t.Errorf("got %v after %d bytes", err, out.Len())
	}
}

func TestASummaryEndsAtTheSameMessageAndTheLogShrinks(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	h.take(sample(t))
	h.take(longChat("long", 600)) // It takes several batches.
	h.wantRows(`SELECT substr(body ->> 'text', 1, 8), state ->> 'summary' FROM session_states JOIN messages ON id = state ->> 'summarised_to'
		WHERE messages.session_id = 'long'`, "599 word So far.")
	if log, err := os.Stat(filepath.Join(h.dir, "joey.db-wal")); err != nil || log.Size() > 0 {
		t.Errorf("the log is left with %d bytes: %v", log.Size(), err)
	}
	if _, err := os.Stat(h.Scratch); err == nil {
		t.Error("the staged copy is still there")
	}
}

func TestNoSecretLeaves(t *testing.T) {
	t.Parallel()
	const key = `kEy/5ecret"<é>\tail`
	once := string(tool.JSON(key))
	escaped := strings.NewReplacer("kEy/", `k\u0045y\/`, "<", `\u003c`, "é", `\u00e9`).Replace(once)
	forms := []string{key, once, string(tool.JSON(once)), escaped, `He said "go. {"a":` + string(tool.JSON(escaped)) + "}", secret.TokenPrefix + "5ECRET" + strings.Repeat("A", 26)}
	text := strings.Join(forms, " ")
	quoted, nested := string(tool.JSON(text)), string(tool.JSON(string(tool.JSON(map[string]string{"a": text}))))

	h := newHome(t)
	h.take(edited(t,
		`"Texts from the Plumber"`, quoted, `"The owner asked what the Plumber wrote."`, quoted, `"Confirm Tuesday"`, quoted, `"Read texts"`, quoted,
		`"{\"path\":\"notes.txt\"}"`, nested, `"The owner said no."`, quoted, `"code":"denied"`, `"data":`+nested, `"What did the Plumber write?"`, quoted,
		`"thinking":"Look it up."`, `"thinking":`+quoted, `"arguments":"{\"limit\":1,\"from\":\"Plumber\"}"`, `"arguments":`+nested,
		`"Prefers short answers."`, quoted, `"Keep it at 1.5 bar."`, quoted, `"python3 app.py"`, quoted, `"menu.pdf"`, quoted,
		`"print('fern')\n"`, quoted, `"AAH/"`, string(tool.JSON([]byte("\xFF"+key))), `"name":"Roo"`, `"personality":`+quoted, `"make"`, quoted,
	))
	if got := strings.Count(h.export(), "5ecret"); got < 17*5 {
		t.Fatalf("the secret was planted only %d times", got)
	}
	ok(t, h.Vault.Set(t.Context(), "git:example.com", key))
	ok(t, os.WriteFile(filepath.Join(h.dir, "config.json"), []byte(`{"llm":{"provider":"groq","api_key":"typed-5ecret-key"}}`), 0o600))
	h.exec(`UPDATE session_states SET state = json_set(state, '$.held_model.api_key', 'stray-5ecret-key')`)

	out := h.export()
	if i := strings.Index(strings.ToLower(out), "5ecret"); i >= 0 {
		t.Errorf("the export has %s", out[max(i-200, 0):i+20])
	}
	if !strings.Contains(out, string(tool.JSON([]byte("\xFF"+secret.Placeholder)))) {
		t.Error("a skill's binary file was not redacted")
	}
	fresh := newHome(t)
	fresh.take(out)
	same(t, fresh.export(), out)
}

func TestSecretsTravelOnlyWhenAskedFor(t *testing.T) {
	t.Parallel()
	from, to, withSecrets := newHome(t), newHome(t), export.Options{Secrets: true}
	model := llm.Endpoint{Provider: "custom", BaseURL: "http://127.0.0.1:9/v1", Model: "small"}
	ok(t, from.Config.Update(t.Context(), func(s *config.Settings) error {
		s.LLM.Endpoint, s.LLM.APIKey = model, "the-model-key"
		return nil
	}))
	ok(t, errors.Join(from.Vault.Set(t.Context(), "telegram", "the-old-token"), to.Vault.Set(t.Context(), "telegram", "the-new-token")))
	var out strings.Builder
	ok(t, from.Write(t.Context(), &out, withSecrets))

	same(t, to.take(out.String()).Skipped, counts{"secrets": 2})
	checked, err := to.Check(t.Context(), strings.NewReader(out.String()), withSecrets)
	ok(t, err)
	same(t, to.Vault.Names(""), []string{"telegram"})
	report, err := to.Import(t.Context(), strings.NewReader(out.String()), withSecrets)
	ok(t, err)
	same(t, checked, report)
	same(t, []int64{report.Added["secrets"], report.Skipped["secrets"]}, []int64{1, 1})
	same(t, to.Vault.Get("telegram"), "the-new-token")
	storetest.WantAbsent(t, to.dir, "the-model-key")

	ok(t, to.Apply(t.Context(), "llm", to.appliers()))
	same(t, to.Config.Get().LLM.Endpoint, model)
	same(t, to.Config.Key(model), "the-model-key")
	faulttest.Want(t, to.Apply(t.Context(), "llm", to.appliers()), "no_such_held_setting")
}
