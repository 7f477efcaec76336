// Package service keeps the daemon alive under Termux: a runit service, a boot script, a
// watchdog job, the share sheet's hooks, home-screen shortcuts and the wake lock.
//
// A file that Joey did not write, or that the owner has edited, is never changed or removed.
// Nothing starts a service that the owner has stopped, until the owner does.
package service

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"

	"joey/internal/fault"
	"joey/internal/proc"
	"joey/internal/termux"
)

const (
	// DefaultPort is the port of a first install.
	DefaultPort = 8787
	pollEvery   = 50 * time.Millisecond
)

// Options say where things are.
type Options struct {
	// Prefix is the root of Termux's programs.
	Prefix   string
	UserHome string
	DataDir  string
	// Program is the joey binary that Install points the service at.
	Program string
	Runner  *proc.Runner
	Phone   *termux.Phone
	// Healthy reports whether a daemon on DataDir answers.
	Healthy func(context.Context) bool
}

// Manager sets up and controls the service of one data folder.
type Manager struct {
	options Options
	runit   runit
}

// New fails where there is no Termux.
func New(options Options) (*Manager, error) {
	if _, err := os.Stat(filepath.Join(options.Prefix, "bin")); err != nil || !filepath.IsAbs(options.Prefix) || !filepath.IsAbs(options.UserHome) {
		return nil, &fault.Error{
			Kind:    fault.Unsupported,
			Code:    "no_termux",
			Message: fmt.Sprintf("The service needs Termux, with its programs in %s and HOME set.", options.Prefix),
			Fix:     "On other systems, run `joey serve` under the system's own service manager.",
		}
	}
	options.Prefix = filepath.Clean(options.Prefix)
	return &Manager{options: options, runit: runit{prefix: options.Prefix, dir: filepath.Join(options.Prefix, "var/service/joey")}}, nil
}

// setup is what Install chose. It is kept in the prefix, so that an upgrade finds the data
// folder from any environment.
type setup struct {
	DataDir string `json:"data_dir"`
	Program string `json:"program"`
	Port    int    `json:"port"`
	LAN     bool   `json:"lan"`
}

// The files in the state folder.
const (
	setupFile     = "setup.json"
	watchdogFile  = "watchdog"
	scheduledFile = "scheduled"
	startedFile   = "started"
	failuresFile  = "failures"
)

func statePath(prefix, name string) string { return filepath.Join(prefix, "var/lib/joey", name) }

func (m *Manager) state(name string) string { return statePath(m.options.Prefix, name) }

func readSetup(prefix string) (s setup) {
	if content, err := os.ReadFile(statePath(prefix, setupFile)); err != nil || json.Unmarshal(content, &s) != nil {
		return setup{}
	}
	return s
}

func (m *Manager) writeSetup(s setup) error {
	content, err := json.Marshal(s)
	if err != nil {
		return err
	}
	return writeFile(m.state(setupFile), content, 0o600)
}

// InstalledFor returns the data folder of the service in prefix, or "" if there is none.
func InstalledFor(prefix string) string { return readSetup(prefix).DataDir }

// Installed reports whether the service is set up for this data folder.
func (m *Manager) Installed() bool {
	dir := InstalledFor(m.options.Prefix)
	return dir == m.options.DataDir || sameFile(dir, m.options.DataDir)
}

// current is the setup in force, or else the one that a plain Install would choose.
func (m *Manager) current() setup {
	if m.Installed() {
		return readSetup(m.options.Prefix)
	}
	return setup{DataDir: m.options.DataDir, Program: m.options.Program, Port: DefaultPort}
}

// checkFolder refuses to act on the service of another data folder.
func (m *Manager) checkFolder() error {
	if dir := InstalledFor(m.options.Prefix); dir != "" && !m.Installed() {
		return &fault.Error{
			Kind:    fault.Conflict,
			Code:    "service_elsewhere",
			Message: fmt.Sprintf("The service is set up for the data folder %s, not for %s.", dir, m.options.DataDir),
			Fix:     "Unset AGENT_HOME and try again. To change folders, run `joey service uninstall` first.",
		}
	}
	return nil
}

// change runs an action on the installed service.
func (m *Manager) change(ctx context.Context, action func(context.Context) error) error {
	return m.exclusively(ctx, func(ctx context.Context) error {
		if !m.Installed() {
			return &fault.Error{
				Kind:    fault.NotFound,
				Code:    "service_not_installed",
				Message: "Joey is not set up as a service.",
				Fix:     "Run `joey service install` in Termux.",
			}
		}
		return action(ctx)
	})
}

// exclusively keeps the owner, the boot script and the watchdog from acting at once.
func (m *Manager) exclusively(ctx context.Context, action func(context.Context) error) error {
	if err := os.MkdirAll(m.runit.root(), 0o700); err != nil {
		return err
	}
	// Locking a folder leaves no file behind.
	lock := flock.New(m.runit.root(), flock.SetFlag(os.O_RDONLY))
	if _, err := lock.TryLockContext(ctx, pollEvery); err != nil {
		return err
	}
	defer func() { _ = lock.Close() }()
	if err := m.checkFolder(); err != nil {
		return err
	}
	return action(ctx)
}

// await polls until a condition holds, and reports whether it did in time.
func await(ctx context.Context, patience time.Duration, holds func() bool) bool {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for !holds() {
		select {
		case <-ctx.Done():
			return false
		case <-time.After(pollEvery):
		}
	}
	return true
}

func writeFile(path string, content []byte, mode os.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return renameio.WriteFile(path, content, mode, renameio.WithTempDir(filepath.Dir(path)), renameio.WithStaticPermissions(mode))
}

// stamp sets a file's time to now.
func stamp(path string) error { return os.WriteFile(path, nil, 0o600) }

// stamped is zero for a file that is not there.
func stamped(path string) time.Time {
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}
