package android

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"
	_ "time/tzdata"

	"joey/internal/fault/faulttest"
)

func TestShebangsPointAtTermux(t *testing.T) {
	path := filepath.Join(t.TempDir(), "program")
	for content, want := range map[string]string{
		"#!/bin/sh\necho":             "/p/bin/sh ",
		"#! /usr/bin/env python3\r\n": "/p/bin/env python3 ",
		"#!/bin/bash -e":              "/p/bin/bash -e ",
		"#!/p/bin/sh\n":               "",
		"#!/system/bin/sh\n":          "",
		"#!\n":                        "",
		"\x7fELF":                     "",
	} {
		faulttest.OK(t, os.WriteFile(path, []byte(content), 0o600))
		if got := strings.Join(mendShebang("/p", path), " "); got != want+path {
			t.Errorf("%q starts as %s", content, got)
		}
	}
}

func TestDefaultsFillOnlyWhatIsUnsetAndExists(t *testing.T) {
	prefix := t.TempDir()
	for _, path := range []string{"tmp", "etc/tls/cert.pem"} {
		faulttest.OK(t, os.MkdirAll(filepath.Join(prefix, path), 0o700))
	}
	want := map[string]string{"SSL_CERT_FILE": prefix + "/etc/tls/cert.pem", "TMPDIR": "/chosen", "LD_PRELOAD": "", "PREFIX": prefix}
	for name := range want {
		t.Setenv(name, "")
	}
	t.Setenv("TMPDIR", "/chosen")
	faulttest.OK(t, setDefaults(prefix))
	for name, value := range want {
		if got := os.Getenv(name); got != value {
			t.Errorf("%s is %q, want %q", name, got, value)
		}
	}
}

func TestLinuxBuildUnderTermuxNamesTheRightFile(t *testing.T) {
	t.Setenv("TERMUX_VERSION", "0.118.0")
	faulttest.Want(t, Prepare(), "wrong_build", "joey-android-arm64")
}

func TestZoneFollowsTheSettingThenTheDevice(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		configured, device, reads := "", "Asia/Shanghai\n", 0
		zone := &Zone{Configured: func() string { return configured }, Property: func(context.Context, string) string { reads++; return device }}
		want := func(name string, wantReads int) {
			t.Helper()
			if got := zone.Now().Location().String(); got != name || reads != wantReads {
				t.Errorf("got %s after %d reads, want %s after %d", got, reads, name, wantReads)
			}
		}
		want("Asia/Shanghai", 1)
		device = "Europe/Lisbon\n"
		want("Asia/Shanghai", 1)
		time.Sleep(zoneLifetime + time.Second)
		want("Europe/Lisbon", 2)

		device = "" // A busy phone fails to answer, and has not thereby moved to UTC.
		time.Sleep(zoneLifetime + time.Second)
		want("Europe/Lisbon", 3)
		configured = "Europe/Berlin"
		want("Europe/Berlin", 3)
	})
}
