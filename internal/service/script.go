package service

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"joey/internal/android"
	"joey/internal/proc"
)

// script is a shell script that Joey keeps in a place that the owner may also use.
type script struct {
	path string
	body string
	// line is what a script of the owner's needs in order to do the same job, and sign finds it there.
	// A script with no sign leaves the job to whatever the owner has put in its place.
	line string
	sign *regexp.Regexp
}

// The marker is a script's second line. Its sum covers the other lines, so an edit shows.
// Changing its words would make Joey disown the scripts of earlier versions.
const marker = "# Written by Joey, which leaves this file alone once you edit it. "

func sealed(shebang, body string) string {
	return fmt.Sprintf("%s\n%s%.8x\n%s", shebang, marker, sha256.Sum256([]byte(shebang+body)), body)
}

func (s script) content() string { return sealed("#!"+android.Shell(), s.body) }

// read returns the start of what is at the path, and whether that is Joey's own, unedited.
func (s script) read() (content string, ours bool) {
	const longest = 64 << 10
	if info, err := os.Stat(s.path); err != nil || !info.Mode().IsRegular() {
		return "", false
	}
	file, err := os.Open(s.path)
	if err != nil {
		return "", false
	}
	defer func() { _ = file.Close() }()
	start, _ := io.ReadAll(io.LimitReader(file, longest))
	content = string(start)
	lines := strings.SplitN(content, "\n", 3)
	info, err := os.Lstat(s.path)
	return content, err == nil && info.Mode().IsRegular() && len(lines) == 3 && content == sealed(lines[0], lines[2])
}

func (s script) check() (State, string) {
	content, ours := s.read()
	switch {
	case !exists(s.path):
		return Absent, s.path + " is missing."
	case ours && (content != s.content() || !executable(s.path)):
		return Absent, s.path + " is out of date."
	case ours:
		return Present, ""
	case s.sign == nil || s.sign.MatchString(content):
		return Present, s.path + " is your own, and Joey leaves it as it is."
	}
	return Foreign, fmt.Sprintf("%s is your own. Add this line to it: %s", s.path, s.line)
}

func executable(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode()&0o100 != 0
}

func (s script) write() error {
	if state, _ := s.check(); state != Absent {
		return nil
	}
	return writeFile(s.path, []byte(s.content()), 0o700)
}

func (s script) remove() error {
	if _, ours := s.read(); !ours {
		return nil
	}
	return os.Remove(s.path)
}

// environment is what a script needs when Android starts it, with no login shell.
func (m *Manager) environment(s setup) string {
	return fmt.Sprintf("export PREFIX=%s\nexport HOME=%s\nexport AGENT_HOME=%s\nexport PATH=\"$PREFIX/bin${PATH:+:$PATH}\"\n",
		proc.Quote(m.options.Prefix), proc.Quote(m.options.UserHome), proc.Quote(s.DataDir))
}

// calls matches a line that runs the program with these first words.
func calls(program, words string) *regexp.Regexp {
	return regexp.MustCompile(`(?m)^[ \t]*([^#\s].*)?` + regexp.QuoteMeta(filepath.Base(program)) + `['"]? +` + words + `\b`)
}

// scripts lists the files of one part.
func (m *Manager) scripts(s setup, part string) []script {
	hook := func(path, command, arguments string) script {
		call := proc.Quote(s.Program) + " " + command + arguments
		return script{
			path: path, body: m.environment(s) + "exec " + call + "\n",
			line: "AGENT_HOME=" + proc.Quote(s.DataDir) + " " + call, sign: calls(s.Program, command),
		}
	}
	home := func(path string) string { return filepath.Join(m.options.UserHome, path) }
	switch part {
	case PartService:
		return m.runitScripts(s, m.runit.dir)
	case PartBoot:
		return []script{hook(home(".termux/boot/joey"), "service boot", "")}
	case PartWatchdog:
		return []script{hook(m.state(watchdogFile), "service watchdog", "")}
	case PartShare:
		return []script{hook(home("bin/termux-url-opener"), "share", ` -- "$1"`), hook(home("bin/termux-file-editor"), "share", ` -- "$1"`)}
	case PartWidgets:
		// Termux:Widget runs what is in "tasks" without a terminal.
		return []script{hook(home(".shortcuts/tasks/Open Joey"), "open", ""), hook(home(".shortcuts/tasks/Ask Joey"), "ask", " --voice")}
	}
	return nil
}

// runitScripts are the files of the service, for the folder dir. The first is run.
func (m *Manager) runitScripts(s setup, dir string) []script {
	program, logs := proc.Quote(s.Program), proc.Quote(m.runit.logDir())
	serve := fmt.Sprintf("%s serve --service --port %d", program, s.Port)
	if s.LAN {
		serve += " --lan"
	}
	return []script{{
		path: filepath.Join(dir, "run"),
		body: m.environment(s) + fmt.Sprintf("export %s=%s\nexec 2>&1\necho $$ >%s\nexec %s service standby -- %s\n",
			tagVariable, proc.Quote(m.runit.dir), proc.Quote(m.state(startedFile)), program, serve),
		line: "AGENT_HOME=" + proc.Quote(s.DataDir) + " exec " + serve, sign: calls(s.Program, "serve"),
	}, {
		path: filepath.Join(dir, "finish"),
		body: m.environment(s) + fmt.Sprintf("exec sleep \"$(%s service finish -- \"$1\" \"$2\" || echo %d)\"\n", program, int(longestPause.Seconds())),
	}, {
		// A logger can outlive its supervisor. With chpst the next one waits for it, and does not fail every second.
		path: filepath.Join(dir, "log/run"),
		body: m.environment(s) + fmt.Sprintf("mkdir -p %[1]s\nexec chpst -l %[1]s/turn svlogd -tt %[1]s\n", logs),
	}}
}
