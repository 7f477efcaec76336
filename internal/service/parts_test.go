package service

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"joey/internal/fault/faulttest"
	"joey/internal/proc"
	"joey/internal/termux"
)

func put(t *testing.T, path, content string) {
	t.Helper()
	faulttest.OK(t, writeFile(path, []byte(content), 0o700))
}

func content(path string) string {
	text, _ := os.ReadFile(path)
	return string(text)
}

// installed has the record of an install, awkward paths, and a joey that prints how it was called. Nothing runs.
func installed(t *testing.T) *Manager {
	root := filepath.Join(t.TempDir(), `it's "a" $(phone) 电话`)
	prefix, home := filepath.Join(root, "usr"), filepath.Join(root, "home")
	options := Options{
		Prefix: prefix, UserHome: home, DataDir: filepath.Join(home, "my data"), Program: filepath.Join(prefix, "bin/joey"),
		Healthy: func(context.Context) bool { return false },
	}
	put(t, options.Program, "#!/bin/sh\nprintf '%s|' \"$AGENT_HOME\" \"$@\"\n")
	put(t, filepath.Join(options.DataDir, "joey.db"), "data")
	var err error
	options.Runner, err = proc.NewRunner(t.TempDir(), filepath.Join(prefix, "bin")+":/usr/bin:/bin")
	faulttest.OK(t, err)
	options.Phone = termux.New(options.Runner, termux.DefaultTimeout)
	m, err := New(options)
	faulttest.OK(t, err)
	faulttest.OK(t, m.writeSetup(m.current()))
	return m
}

func expectPart(t *testing.T, m *Manager, id string, want State) Part {
	t.Helper()
	part := m.part(id)
	if part.State != want {
		t.Fatalf("got %+v, want %s", part, want)
	}
	return part
}

const awkward = "-n it's \"$(id)\" \\n\n*"

func expectCall(t *testing.T, m *Manager, path, want string) {
	t.Helper()
	// The shell reads the script, so a write that another test's fork still holds open cannot make it busy.
	command := exec.Command("/bin/sh", filepath.Join(m.options.UserHome, path), awkward)
	command.Env = []string{}
	if got, err := command.CombinedOutput(); err != nil || string(got) != m.options.DataDir+"|"+want+"|" {
		t.Errorf("%s ran %q (%v), want %q", path, got, err, want)
	}
}

func TestHooksCallJoeyFromABareEnvironment(t *testing.T) {
	m := installed(t)
	for _, id := range []string{PartBoot, PartShare, PartWidgets} {
		expectPart(t, m, id, Absent)
		faulttest.OK(t, m.Repair(t.Context(), id))
		expectPart(t, m, id, Present)
	}
	expectCall(t, m, ".termux/boot/joey", "service|boot")
	expectCall(t, m, "bin/termux-url-opener", "share|--|"+awkward)
	expectCall(t, m, "bin/termux-file-editor", "share|--|"+awkward)
	expectCall(t, m, ".shortcuts/tasks/Open Joey", "open")
	expectCall(t, m, ".shortcuts/tasks/Ask Joey", "ask|--voice")
}

func TestTheOwnersFilesAreNeverTouched(t *testing.T) {
	for claim, row := range map[string]struct {
		make func(path, ours string) error
		want State
	}{
		"their own":         {func(path, _ string) error { return os.WriteFile(path, []byte("yt-dlp \"$1\"\n"), 0o600) }, Foreign},
		"a comment is idle": {func(path, _ string) error { return os.WriteFile(path, []byte("  # joey share\n"), 0o600) }, Foreign},
		"an empty file":     {func(path, _ string) error { return os.WriteFile(path, nil, 0o600) }, Foreign},
		"a broken link":     {func(path, _ string) error { return os.Symlink("nowhere", path) }, Foreign},
		"a folder":          {func(path, _ string) error { return os.Mkdir(path, 0o700) }, Foreign},
		"ours, edited":      {func(path, ours string) error { return os.WriteFile(path, []byte(ours+"echo\n"), 0o700) }, Present},
		"a link to ours":    {func(path, _ string) error { return os.Symlink("termux-file-editor", path) }, Present},
	} {
		t.Run(claim, func(t *testing.T) {
			m := installed(t)
			faulttest.OK(t, m.Repair(t.Context(), PartShare))
			path := filepath.Join(m.options.UserHome, "bin/termux-url-opener")
			ours := content(path)
			faulttest.OK(t, os.Remove(path))
			faulttest.OK(t, row.make(path, ours))
			before, err := os.Lstat(path)
			faulttest.OK(t, err)

			expectPart(t, m, PartShare, row.want)
			if err := m.Repair(t.Context(), PartShare); row.want == Foreign {
				faulttest.Want(t, err, "service_file_yours", path)
			}
			_, err = m.Uninstall(t.Context(), false)
			faulttest.OK(t, err)
			after, err := os.Lstat(path)
			if err != nil || !os.SameFile(before, after) || before.Mode() != after.Mode() || !before.ModTime().Equal(after.ModTime()) {
				t.Errorf("the file was changed (%v)", err)
			}
			if exists(filepath.Join(m.options.UserHome, "bin/termux-file-editor")) {
				t.Error("Joey's own hook is still there")
			}
		})
	}
}

func TestTheLineToAddWorks(t *testing.T) {
	m := installed(t)
	path := filepath.Join(m.options.UserHome, "bin/termux-url-opener")
	put(t, path, "true\n")
	faulttest.Want(t, m.Repair(t.Context(), PartShare), "service_file_yours")
	_, line, _ := strings.Cut(expectPart(t, m, PartShare, Foreign).Detail, "Add this line to it: ")
	put(t, path, "true\n"+line+"\n")
	expectPart(t, m, PartShare, Present)
	expectCall(t, m, "bin/termux-url-opener", "share|--|"+awkward)
}

func TestAnEarlierVersionsScriptIsReplaced(t *testing.T) {
	m := installed(t)
	put(t, filepath.Join(m.options.UserHome, ".termux/boot/joey"),
		"#!/bin/sh\n# Written by Joey, which leaves this file alone once you edit it. 49117adfd40a3a8e\nold\n")
	expectPart(t, m, PartBoot, Absent)
	faulttest.OK(t, m.Repair(t.Context(), PartBoot))
	expectCall(t, m, ".termux/boot/joey", "service|boot")
}

func TestTheWatchdogIsJudgedByItsStamps(t *testing.T) {
	m := installed(t)
	scheduler := filepath.Join(m.options.Prefix, "bin/termux-job-scheduler")
	reported := func(words string) {
		t.Helper()
		if parts := m.putExtras(t.Context(), m.current()); parts[2].State != Absent || !strings.Contains(parts[2].Detail, words) || parts[3].State != Present {
			t.Fatalf("the report is %+v", parts)
		}
	}
	reported("pkg install termux-api")
	put(t, scheduler, "#!/bin/sh\nsleep 600\n")
	patient := m.options.Phone
	m.options.Phone = termux.New(m.options.Runner, 100*time.Millisecond)
	reported("Termux:API")

	m.options.Phone = patient
	put(t, scheduler, "#!/bin/sh\n")
	faulttest.OK(t, m.Repair(t.Context(), PartWatchdog))
	expectPart(t, m, PartWatchdog, Present)
	backdate(t, m.state(scheduledFile), 48*time.Hour)
	expectPart(t, m, PartWatchdog, Stalled)
	faulttest.OK(t, m.Stop(t.Context()))
	faulttest.OK(t, m.Watchdog(t.Context()))
	expectPart(t, m, PartWatchdog, Present)
	backdate(t, watchdogStampIn(m.options.DataDir), 7*time.Hour)
	expectPart(t, m, PartWatchdog, Stalled)
	faulttest.OK(t, m.Watchdog(t.Context()))
	expectPart(t, m, PartWatchdog, Present)
}

func TestRefusals(t *testing.T) {
	m := installed(t)
	_, err := New(Options{Prefix: filepath.Join(m.options.Prefix, "none"), UserHome: m.options.UserHome})
	faulttest.Want(t, err, "no_termux")
	_, err = m.Install(t.Context(), Settings{Port: new(80)})
	faulttest.Want(t, err, "service_port_invalid")
	_, err = m.Install(t.Context(), Settings{})
	faulttest.Want(t, err, "termux_services_missing")

	put(t, m.runit.profile(), "")
	put(t, filepath.Join(m.runit.dir, "run"), "exec another-joey-altogether\n")
	_, err = m.Install(t.Context(), Settings{})
	faulttest.Want(t, err, "service_file_yours")

	other := *m
	other.options.DataDir = t.TempDir()
	faulttest.Want(t, other.Repair(t.Context(), PartShare), "service_elsewhere", m.options.DataDir)
	faulttest.OK(t, other.Revive(t.Context()))
	expectPart(t, &other, PartService, Absent)

	_, err = m.Uninstall(t.Context(), false)
	faulttest.OK(t, err)
	faulttest.Want(t, m.Start(t.Context()), "service_not_installed")
}

func TestPurgeTakesOnlyWhatIsPlainlyJoeys(t *testing.T) {
	for _, row := range []struct {
		claim, dir, linkTo string
		files              []string
		refused            bool
	}{
		{"Joey's files alone", "data", "", []string{"joey.db", "joey.db-wal", "config.json", "secret.key", "workspace/notes"}, false},
		{"the default folder", ".joey", "", []string{"joey.db", "config.json~"}, false},
		{"a link to Joey's files", ".joey", "data", []string{"joey.db"}, false},
		{"the home folder", ".", "", []string{"joey.db"}, true},
		{"above the home folder", "..", "", []string{"joey.db"}, true},
		{"a shared folder", "documents", "", []string{"joey.db", "thesis.tex"}, true},
		{"a link to a shared folder", ".joey", "documents", []string{"joey.db", "thesis.tex"}, true},
		{"another program's", "project", "", []string{"config.json", "workspace/main.c"}, true},
	} {
		t.Run(row.claim, func(t *testing.T) {
			m := installed(t)
			dir := filepath.Join(m.options.UserHome, row.dir)
			m.options.DataDir = dir
			if row.linkTo != "" {
				dir = filepath.Join(m.options.UserHome, row.linkTo)
				faulttest.OK(t, os.Symlink(dir, m.options.DataDir))
			}
			for _, name := range row.files {
				put(t, filepath.Join(dir, name), "kept")
			}
			faulttest.OK(t, m.writeSetup(m.current()))
			_, err := m.Uninstall(t.Context(), true)
			if row.refused {
				faulttest.Want(t, err, "purge_refused")
			} else {
				faulttest.OK(t, err)
			}
			if exists(filepath.Join(dir, row.files[0])) != row.refused || exists(m.options.DataDir) != row.refused || m.Installed() != row.refused {
				t.Errorf("what is left does not match refused=%v", row.refused)
			}
		})
	}
}
