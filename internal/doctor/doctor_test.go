package doctor_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"joey/internal/config"
	"joey/internal/doctor"
	"joey/internal/fault/faulttest"
	"joey/internal/proc"
	"joey/internal/store"
	"joey/internal/termux"
	"joey/internal/termux/sim"
)

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == sim.Subcommand {
		// Under the race detector, os.Exit would sleep for a second.
		syscall.Exit(sim.Main(os.Args[2:], os.Stdin, os.Stdout))
	}
	m.Run()
}

type surgery struct {
	*doctor.Doctor
	t      *testing.T
	device sim.Phone
	looked []string
}

func setUp(t *testing.T, state func(*sim.State)) *surgery {
	t.Parallel()
	return inOrder(t, state)
}

func inOrder(t *testing.T, state func(*sim.State)) *surgery {
	self, err := os.Executable()
	faulttest.OK(t, err)
	s, dir := &surgery{t: t}, t.TempDir()
	s.device, err = sim.Install(t.TempDir(), self)
	faulttest.OK(t, err)
	faulttest.OK(t, s.device.Change(state))
	runner, err := proc.NewRunner(t.TempDir(), s.device.Dir)
	faulttest.OK(t, err)
	s.Doctor = &doctor.Doctor{
		DataDir: dir, Phone: termux.New(runner, time.Minute), Config: func() (config.Config, error) { return config.Read(dir) },
		Lookup: func(_ context.Context, host string) ([]string, error) {
			if s.looked = append(s.looked, host); host != "known.test" {
				return nil, errors.New("no such host")
			}
			return []string{"192.0.2.1"}, nil
		},
	}
	s.Phone.RememberIn(dir)
	s.save("config.json", `{"llm":{"base_url":"http://127.0.0.1:1/v1","model":"m"}}`)
	return s
}

func (s *surgery) save(name, content string) {
	faulttest.OK(s.t, os.WriteFile(filepath.Join(s.DataDir, name), []byte(content), 0o600))
}

func (s *surgery) state() sim.State {
	state, err := s.device.State()
	faulttest.OK(s.t, err)
	return state
}

// want compares the checks that are not ok, each as "id status", or "id ?" if it is unconfirmed.
func (s *surgery) want(report doctor.Report, healthy bool, problems ...string) {
	s.t.Helper()
	var got []string
	for _, check := range report.Checks {
		switch {
		case check.Status != doctor.OK && (check.Fix == "" || check.Detail == ""):
			s.t.Errorf("%s has no cause or no fix: %+v", check.ID, check)
		case check.Unconfirmed:
			got = append(got, check.ID+" ?")
		case check.Status != doctor.OK:
			got = append(got, check.ID+" "+string(check.Status))
		}
	}
	slices.Sort(got)
	slices.Sort(problems)
	if diff := cmp.Diff(problems, got); diff != "" || report.Healthy != healthy {
		s.t.Errorf("healthy is %t\n%s", report.Healthy, diff)
	}
}

// Only the shell user could tell this one, and not on every phone.
const unreadable = "system_settings ?"

func neglected(s *sim.State) {
	s.Withheld, s.Overlay, s.BatteryExempt = []string{"CAMERA", "READ_SMS", sim.NotificationAccess}, false, nil
	s.Builds = map[string]int{"com.termux": 1002, sim.API: sim.Build51}
	s.Settings["global settings_enable_monitor_phantom_procs"] = "true"
	delete(s.Properties, "persist.sys.fflag.override.settings_enable_monitor_phantom_procs")
}

func TestAPhoneThatIsSetUp(t *testing.T) {
	s := setUp(t, func(*sim.State) {})
	s.want(s.Examine(t.Context()), true, unreadable)
}

func TestANeglectedPhoneIsMendedAsFarAsTheShellUserCan(t *testing.T) {
	s := setUp(t, neglected)
	byHand := []string{
		unreadable, "camera restricted", "sms restricted", "notification_access restricted", "overlay restricted",
		"boot_app missing", "widget_app missing", "termux_api_version restricted",
	}
	s.want(s.Examine(t.Context()), false, append([]string{"phantom_killer restricted", "battery_exemption restricted"}, byHand...)...)
	report, err := s.Fix(t.Context(), "")
	faulttest.OK(t, err)
	s.want(report, false, byHand...)
	_, err = s.Fix(t.Context(), "boot_app")
	faulttest.Want(t, err, "fix_by_hand")
	_, err = s.Fix(t.Context(), "nothing")
	faulttest.Want(t, err, "no_such_check")
}

func TestExaminingTouchesNothingThatPrompts(t *testing.T) {
	s := setUp(t, func(s *sim.State) { neglected(s); s.Shell = sim.NoShell })
	// Every command but the harmless ones leaves a trace.
	trace := filepath.Join(t.TempDir(), "trace")
	commands, _ := filepath.Glob(filepath.Join(s.device.Dir, "termux-*"))
	for _, command := range commands {
		if filepath.Base(command) != "termux-battery-status" {
			faulttest.OK(t, errors.Join(os.Remove(command), os.WriteFile(command, []byte("#!/bin/sh\necho $0 >>"+trace), 0o700)))
		}
	}
	report, err := s.Fix(t.Context(), "")
	faulttest.OK(t, err)
	unknown := []string{"android_shell missing", "overlay restricted", "boot_app missing", "widget_app missing", "termux_api_version restricted", "phantom_killer ?", "battery_exemption ?"}
	for _, permission := range termux.Permissions {
		unknown = append(unknown, permission.ID+" ?")
	}
	s.want(report, false, unknown...)
	if ran, _ := os.ReadFile(trace); len(ran) > 0 || len(s.state().Opened) > 0 || len(commands) < 30 {
		t.Errorf("it ran %s and opened %v", ran, s.state().Opened)
	}
}

func TestAskingAndroidShowsHowAPermissionStands(t *testing.T) {
	s := setUp(t, func(s *sim.State) { s.Shell, s.Withheld = sim.NoShell, []string{"CAMERA"} })
	status := func(report doctor.Report, id string) string {
		check := report.Checks[slices.IndexFunc(report.Checks, func(c doctor.Check) bool { return c.ID == id })]
		if check.Unconfirmed {
			return "unconfirmed"
		}
		return string(check.Status)
	}
	for id, want := range map[string]string{"camera": "restricted", "sms": "ok", "location": "ok", "microphone": "ok", "phone": "ok", "notification_access": "ok"} {
		if report, err := s.Fix(t.Context(), id); err != nil || status(report, id) != want {
			t.Errorf("%s is %s (%v), want %s", id, status(report, id), err, want)
		}
	}
	faulttest.OK(t, s.device.Change(func(s *sim.State) { s.Withheld = nil }))
	if report, err := s.Fix(t.Context(), "camera"); err != nil || status(report, "camera") != "ok" {
		t.Errorf("the camera is %s (%v)", status(report, "camera"), err)
	}
	if acts, err := s.device.Acts(); len(acts) > 0 || err != nil {
		t.Errorf("asking made the phone do %v (%v)", acts, err)
	}
	if saved, _ := os.ReadFile(filepath.Join(s.DataDir, "permissions.json")); !strings.Contains(string(saved), `"camera":true`) {
		t.Errorf("it remembers %s", saved)
	}
}

func TestWithoutTheApp(t *testing.T) {
	s := setUp(t, func(s *sim.State) { delete(s.Builds, sim.API) })
	report := s.Examine(t.Context())
	if app := report.Checks[1]; app.ID != "termux_api" || app.Status != doctor.Missing || report.Healthy {
		t.Errorf("got %+v", app)
	}
}

func TestAFrozenAppEndsAtTheDeadline(t *testing.T) {
	s := setUp(t, func(*sim.State) {})
	faulttest.OK(t, s.device.Misbehave("termux-battery-status", sim.Hang))
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	s.want(s.Pulse(ctx), false, "termux_api missing")
}

func TestSettingsDNSAndDatabase(t *testing.T) {
	s := setUp(t, func(*sim.State) {})
	database, err := store.Open(t.Context(), s.DataDir)
	faulttest.OK(t, errors.Join(err, database.Close()))
	for saved, problems := range map[string][]string{
		`{"llm":{"base_url":"https://known.test/v1","model":"m"}}`:   nil,
		`{"llm":{"base_url":"https://unknown.test/v1","model":"m"}}`: {"dns missing"},
		`{}`:      {"model missing"},
		`{"llm":`: {"model missing"},
	} {
		s.save("config.json", saved)
		s.want(s.Examine(t.Context()), problems == nil, append(problems, unreadable)...)
	}
	if slices.Sort(s.looked); !slices.Equal(s.looked, []string{"known.test", "unknown.test"}) {
		t.Errorf("it looked up %v", s.looked)
	}

	s.Mock = true
	s.save("config.json", "{}")
	whole, err := os.ReadFile(filepath.Join(s.DataDir, "joey.db"))
	faulttest.OK(t, err)
	s.save("joey.db", string(whole[:len(whole)-2048])+strings.Repeat("damage!!", 256))
	s.want(s.Examine(t.Context()), false, unreadable, "database missing")
}

func TestThePlayStoresTermux(t *testing.T) {
	t.Setenv("TERMUX_VERSION", "googleplay.2025.10.05")
	s := inOrder(t, func(*sim.State) {})
	s.want(s.Examine(t.Context()), false, unreadable, "termux restricted")
}
