package config_test

import (
	"fmt"
	"testing"

	"joey/internal/config"
	"joey/internal/fault/faulttest"
)

func TestWorkspaceSettingsAsPeopleTypeThem(t *testing.T) {
	h := newHome(t)
	h.save(`{"workspace": {"roots": ["$HOME", " ${HOME}/storage/ ", "\"/sdcard\""], "blocked_paths": ["./private/", "~/taxes"], "blocked_extensions": ["*.KEY", "pem"]}}`)
	if got := fmt.Sprint(h.open().Get().Workspace); got != "{[~ ~/storage /sdcard] [private ~/taxes] [.key .pem] 100 2048 500}" {
		t.Errorf("got %s", got)
	}
	for key, value := range map[string][]string{
		"roots": {`["/"]`, `["sdcard"]`, `[""]`}, "blocked_paths": {`[""]`, `["../a"]`, `["a["]`}, "blocked_extensions": {`["."]`, `["key, pem"]`}, "max_file_mb": {"-1"},
	} {
		for _, unfit := range value {
			h.save(fmt.Sprintf(`{"workspace": {%q: %s}}`, key, unfit))
			_, err := config.Read(h.dir)
			faulttest.Want(t, err, "config_value", "workspace."+key)
		}
	}
}
