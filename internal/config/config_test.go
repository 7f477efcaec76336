package config_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"joey/internal/config"
	"joey/internal/fault/faulttest"
	"joey/internal/llm"
	"joey/internal/secret"
	"joey/internal/store/storetest"
)

type home struct {
	t     *testing.T
	dir   string
	vault *secret.Vault
}

func newHome(t *testing.T) home {
	dir := t.TempDir()
	vault, err := secret.Open(t.Context(), dir, storetest.Open(t, dir), &secret.Redactor{})
	faulttest.OK(t, err)
	return home{t, dir, vault}
}

func (h home) path() string { return filepath.Join(h.dir, "config.json") }

func (h home) save(text string) { faulttest.OK(h.t, os.WriteFile(h.path(), []byte(text), 0o600)) }

func (h home) saved() string {
	text, _ := os.ReadFile(h.path())
	return string(text)
}

func (h home) open() *config.File {
	h.t.Helper()
	file, err := config.Open(h.t.Context(), h.dir, h.vault)
	faulttest.OK(h.t, err)
	return file
}

const full = `{
  "llm": {"provider": "custom", "base_url": "http://127.0.0.1:9000/v1", "model": "modèle", "api_key": "hush-main",
          "fallback": [{"provider": "anthropic", "model": "m", "api_key": "hush-fallback"}]},
  "permissions": {"mode": "approve"},
  "server": {"approval_timeout": 120, "hosts": ["joey.example.com", "fd00::1"]},
  "network": {"allow_private": ["127.0.0.1:9001"], "dns": ["192.0.2.1:53"]},
  "identity": {"timezone": "Europe/Berlin"},
  "telegram": {"token": "hush-telegram", "base_url": "https://api.telegram.org", "allowed_chats": [123]},
  "mcpServers": {"name": {"command": "c", "args": [], "env": {}}, "other": {"url": "u"}}
}`

func TestFileAsPeopleSaveIt(t *testing.T) {
	load := func(text string) config.Config {
		h := newHome(t)
		h.save(text)
		h.open()
		storetest.WantAbsent(t, h.dir, "hush-")
		file := h.open() // This reads what Joey wrote back.
		if key := file.Key(file.Get().LLM.Endpoint); key != "hush-main" || h.vault.Get("telegram") != "hush-telegram" {
			t.Errorf("the key is %q", key)
		}
		return file.Get()
	}
	clean := load(full)
	if clean.LLM.Model != "modèle" || len(clean.Unused()) != 2 || !strings.Contains(string(clean.MCPServers), `"other"`) {
		t.Errorf("got %+v", clean)
	}
	utf16 := func(order unicode.Endianness) string {
		text, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(full)
		return text
	}
	for form, text := range map[string]string{
		"BOM and CRLF": "\ufeff" + strings.ReplaceAll(full, "\n", "\r\n"),
		"UTF-16LE":     utf16(unicode.LittleEndian),
		"UTF-16BE":     utf16(unicode.BigEndian),
		"pasted": strings.NewReplacer(`"hush-main"`, `" hush-main\u200b\n"`, `9000/v1"`, `9000/v1/ "`, "custom", " Custom", "approve\"", "Approve \"",
			"joey.example.com", "https://Joey.example.com:8443/", "fd00::1", "[fd00::1]:8787", "192.0.2.1:53", "192.0.2.1").Replace(full),
		"from a curl line": strings.NewReplacer("hush-main", "Bearer hush-main", "/v1", "/v1/chat/completions", `"provider": "custom",`, "").Replace(full),
	} {
		if diff := cmp.Diff(clean, load(text)); diff != "" {
			t.Errorf("%s:\n%s", form, diff)
		}
	}
}

func TestNoFileOrAnEmptyOneGivesSafeDefaults(t *testing.T) {
	h := newHome(t)
	for i, text := range []string{"no file", "", "\ufeff\r\n", "{}"} {
		if i > 0 {
			h.save(text)
		}
		if c := h.open().Get(); c.Permissions.Mode != config.Approve || c.Server.ApprovalTimeout != 120 || c.Agent.MaxSteps != 15 {
			t.Errorf("%q: got %+v", text, c)
		}
	}
}

func TestBrokenFileIsExplainedAndLeftAlone(t *testing.T) {
	h := newHome(t)
	for _, row := range []struct{ text, code, words string }{
		{"{\n\"llm\": {},\n}", "config_syntax", "line 3"},
		{"{\n// note\n}", "config_syntax", "line 2"},
		{"{“llm”: {}}", "config_syntax", "curly quotes"},
		{"{} {}", "config_syntax", "line 1"},
		{`{"permissions": {"mode": "chat"}, "permissions": {"mode": "auto"}}`, "config_repeated_key", `"permissions" twice`},
		{`{"llm": {"api_key": "hush-`, "config_syntax", "line 1"},
		{"{\n\"llm\": {\n\"apikey\": \"hush-\"}}", "config_unknown_key", `line 3: unknown key "apikey"`},
		{`{"server": {"approval_timeout": "60"}}`, "config_type", "1: server.approval_timeout has"},
		{`{"llm": {"model": 4}}`, "config_type", "1: llm.model has"},
		{`[]`, "config_type", "an object"},
		{`{"server": {"approval_timeout": -1}}`, "config_value", "server.approval_timeout is -1"},
		{`{"permissions": {"mode": "yolo"}}`, "config_value", "approve, auto or chat"},
		{`{"identity": {"timezone": "Berlin"}}`, "config_value", "Europe/Berlin"},
		{`{"server": {"hosts": ["*.example.com"]}}`, "config_value", "server.hosts"},
		{`{"network": {"dns": ["dns.example.com"]}}`, "config_value", "network.dns"},
		{`{"llm": {"provider": "opnai", "api_key": "hush-"}}`, "config_value", "openai"},
		{`{"llm": {"api_key": "hush-"}}`, "config_value", "llm.provider"},
		{`{"llm": {"provider": "groq", "api_key": "hush-\nrest"}}`, "config_value", "line break"},
		{`{"llm": {"provider": "custom"}}`, "config_value", "llm.base_url"},
		{`{"llm": {"base_url": "localhost:8080"}}`, "config_value", "in full"},
		{`{"llm": {"fallback": [{"base_url": "http://me:hush-@host"}]}}`, "config_value", "llm.fallback[0].base_url"},
	} {
		h.save(row.text)
		_, err := config.Open(t.Context(), h.dir, h.vault)
		faulttest.Want(t, err, row.code, row.words, h.path())
		if h.saved() != row.text || strings.Contains(err.Error(), "hush-") {
			t.Errorf("%s became %s, with %v", row.text, h.saved(), err)
		}
	}
}

func TestKeyIsBoundToItsServer(t *testing.T) {
	h := newHome(t)
	h.save(`{"llm": {"provider": "groq", "api_key": "hush-groq"}}`)
	file := h.open()
	for address, want := range map[string]string{
		"": "hush-groq", "https://api.groq.com/other": "hush-groq",
		"http://api.groq.com/openai/v1": "", "https://api.groq.co": "", "https://api.groq.com.example": "", "https://api.groq.com:8443": "",
	} {
		if got := file.Key(llm.Endpoint{Provider: "groq", BaseURL: address}); got != want {
			t.Errorf("%q would get %q", address, got)
		}
	}
	if got := file.Key(llm.Endpoint{Provider: "openai"}); got != "" {
		t.Errorf("another provider would get %q", got)
	}
}

func TestKeyLeavesTheFileBehindALink(t *testing.T) {
	h, elsewhere := newHome(t), t.TempDir()
	faulttest.OK(t, os.Symlink(filepath.Join(elsewhere, "dotfile"), h.path()))
	h.save(full)
	h.open()
	storetest.WantAbsent(t, elsewhere, "hush-")
}

func TestUpdate(t *testing.T) {
	h := newHome(t)
	file := h.open()
	update := func(change func(*config.Settings)) error {
		return file.Update(t.Context(), func(s *config.Settings) error { change(s); return nil })
	}
	h.save(full) // By hand, while the daemon runs.
	faulttest.OK(t, update(func(s *config.Settings) {
		s.LLM.BaseURL, s.LLM.APIKey = "http://127.0.0.1:1/", secret.Mask("hush-main")
	}))
	storetest.WantAbsent(t, h.dir, "hush-")
	c, before := file.Get(), h.saved()
	if c.Identity.Timezone != "Europe/Berlin" || file.Key(c.LLM.Endpoint) != "" || file.Key(llm.Endpoint{BaseURL: "http://127.0.0.1:9000"}) != "hush-main" {
		t.Errorf("got %+v with the key %q", c, file.Key(c.LLM.Endpoint))
	}

	faulttest.Want(t, update(func(s *config.Settings) { s.Permissions.Mode, s.Agent.MaxSteps = config.Auto, -1 }), "config_value")
	if err := file.Update(t.Context(), func(s *config.Settings) error { s.Server.Hosts[0] = "x"; return errors.ErrUnsupported }); err == nil {
		t.Error("a failed change counted")
	}
	if h.saved() != before || !cmp.Equal(file.Get(), c) || c.Server.Hosts[0] == "x" {
		t.Errorf("refused changes left %s", h.saved())
	}

	h.save("{")
	if faulttest.Want(t, update(func(*config.Settings) {}), "config_syntax"); h.saved() != "{" {
		t.Errorf("a half-made edit became %s", h.saved())
	}
}
