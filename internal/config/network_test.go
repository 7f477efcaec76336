package config_test

import (
	"testing"

	"joey/internal/config"
)

func TestHostsAreTakenAsPasted(t *testing.T) {
	for typed, want := range map[string]string{
		" NAS.local\u200b": "nas.local", "http://192.168.1.9:3000/a.git": "192.168.1.9:3000", "FD00:0::9": "fd00::9", "[fd00::9]:080": "[fd00::9]:80",
		"": "", "*.local": "", "192.168.1.0/24": "", "a,b": "", "a b": "", "nas:99999": "", "nas:0": "",
	} {
		if got, ok := config.HostAndPort(typed); ok != (want != "") || ok && got != want {
			t.Errorf("%q: got %q and %v, want %q", typed, got, ok, want)
		}
	}
}
