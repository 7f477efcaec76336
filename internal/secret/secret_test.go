package secret_test

import (
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"joey/internal/fault/faulttest"
	"joey/internal/secret"
	"joey/internal/store/storetest"
)

func TestVault(t *testing.T) {
	ctx, dir, redactor := t.Context(), t.TempDir(), &secret.Redactor{}
	database, keyFile := storetest.Open(t, dir), filepath.Join(dir, "secret.key")
	open := func() *secret.Vault {
		*redactor = secret.Redactor{}
		vault, err := secret.Open(ctx, dir, database, redactor)
		faulttest.OK(t, err)
		return vault
	}
	vault := open()
	for _, pair := range [][2]string{{"kept", "hush-kept"}, {"dropped", "hush-dropped"}, {"dropped", ""}} {
		faulttest.OK(t, vault.Set(ctx, pair[0], pair[1]))
	}
	storetest.WantAbsent(t, dir, "hush-")
	if info, err := os.Stat(keyFile); err != nil || info.Mode() != 0o600 {
		t.Errorf("the key file is %v (%v)", info, err)
	}
	if vault = open(); vault.Get("kept") != "hush-kept" || vault.Get("dropped") != "" || redactor.Redact("hush-kept") != "[secret hidden by Joey]" {
		t.Errorf("after a restart: %q and %q", vault.Get("kept"), vault.Get("dropped"))
	}

	key, err := os.ReadFile(keyFile)
	faulttest.OK(t, err)
	for _, size := range []int{0, 16, 31} {
		faulttest.OK(t, os.WriteFile(keyFile, key[:size], 0o600))
		_, err = secret.Open(ctx, dir, database, redactor)
		faulttest.Want(t, err, "secret_key_damaged", keyFile)
	}
	faulttest.OK(t, os.Remove(keyFile))
	if got := open().Get("kept") + open().Get("kept"); got != "" {
		t.Errorf("a new key opened %q", got)
	}
	faulttest.OK(t, os.WriteFile(keyFile, key, 0o600))
	if got := open().Get("kept"); got != "hush-kept" {
		t.Errorf("the restored key opened %q", got)
	}
}

func TestRedactionAtTheLogSink(t *testing.T) {
	var redactor secret.Redactor
	for _, value := range []string{"hush-short", "hush-short-tail", `hush-"quo\ted"`, "none", ""} {
		redactor.Learn(value)
	}
	var sink strings.Builder
	for _, handler := range []slog.Handler{slog.NewTextHandler(redactor.Writer(&sink), nil), slog.NewJSONHandler(redactor.Writer(&sink), nil)} {
		sink.Reset()
		slog.New(handler).Info(`none joey_notes hush-short-tail hush-"quo\ted" joey_` + strings.Repeat("A7", 13))
		if !strings.Contains(sink.String(), `"none joey_notes [secret hidden by Joey] [secret hidden by Joey] [secret hidden by Joey]"`) {
			t.Errorf("logged %s", &sink)
		}
	}
}

func TestMask(t *testing.T) {
	for value, want := range map[string]string{"": "", "short-key": "••••", "sk-0123456789abcdefghij": "••••ghij"} {
		if got := secret.Mask(value); got != want || secret.IsMask(value) || secret.IsMask(got) != (value != "") {
			t.Errorf("Mask(%q) = %q", value, got)
		}
	}
}
