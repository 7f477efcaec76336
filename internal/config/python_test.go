package config_test

import (
	"strings"
	"testing"

	"joey/internal/config"
	"joey/internal/fault"
	"joey/internal/fault/faulttest"
	"joey/internal/store/storetest"
)

func TestJupyterAddressAsPeoplePasteIt(t *testing.T) {
	for pasted, want := range map[string]string{
		"http://192.0.2.10:8888/?token=hush-jupyter":                             "http://192.0.2.10:8888",
		`\tHTTP://Desk.test:8888/lab?token=hush-jupyter \n`:                      "http://desk.test:8888",
		"http://desk.test/jupyter/tree/work?token=hush-jupyter#files":            "http://desk.test/jupyter",
		"https://hub.test/user/lab/lab/tree/a.ipynb?token=hush-jupyter":          "https://hub.test/user/lab",
		"https://hub.test/user/home%40hub.test/gpu/notebooks?token=hush-jupyter": "https://hub.test/user/home%40hub.test/gpu",
	} {
		h := newHome(t)
		h.save(`{"python": {"jupyter_url": "` + pasted + `"}}`)
		h.open()
		storetest.WantAbsent(t, h.dir, "hush-")
		file := h.open()
		if got := file.Get().Python.JupyterURL; got != want || file.JupyterToken(got) != "hush-jupyter" {
			t.Errorf("%s became %s, with the token %q", pasted, got, file.JupyterToken(got))
		}
	}
}

func TestPythonSettingsThatCannotBeMeant(t *testing.T) {
	for _, section := range []string{
		`"jupyter_url": "desk.test:8888/?token=hush"`, `"jupyter_url": "http://me:hush@desk.test"`, `"jupyter_token": "hush"`,
		`"jupyter_url": "http://desk.test", "jupyter_token": "hush\nhush"`, `"blocked_imports": ["os, sys"]`, `"blocked_imports": [""]`, `"timeout": 1801`,
	} {
		h := newHome(t)
		h.save(`{"python": {` + section + `}}`)
		if _, err := config.Read(h.dir); !fault.Is(err, "config_value") || strings.Contains(err.Error(), "hush") {
			t.Errorf("%s gave %v", section, err)
		}
	}
}

func TestAnEmptyListOfBlockedImportsOutlastsARestart(t *testing.T) {
	h := newHome(t)
	faulttest.OK(t, h.open().Update(t.Context(), func(s *config.Settings) error {
		s.Python.BlockedImports = []string{}
		return nil
	}))
	if blocked := h.open().Get().Python.BlockedImports; len(blocked) > 0 {
		t.Errorf("%v are blocked", blocked)
	}
}
