package termux_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"joey/internal/fault/faulttest"
	"joey/internal/proc"
	"joey/internal/termux"
	"joey/internal/termux/sim"
	"joey/internal/termux/sim/simtest"
)

func TestMain(m *testing.M) { simtest.Main(m) }

// simulated is a phone, and a function that reads its state.
func simulated(t *testing.T, edit func(*sim.State)) (*termux.Phone, sim.Phone, func() sim.State) {
	device := simtest.New(t)
	faulttest.OK(t, device.Change(edit))
	runner, err := proc.NewRunner(t.TempDir(), device.Dir)
	faulttest.OK(t, err)
	return termux.New(runner, time.Minute), device, func() sim.State {
		state, err := device.State()
		faulttest.OK(t, err)
		return state
	}
}

func TestAJobRunsOfflineAndCanBeCancelled(t *testing.T) {
	t.Parallel()
	script := filepath.Join(t.TempDir(), "the owner's $(watchdog)")
	faulttest.OK(t, os.WriteFile(script, nil, 0o700))
	for _, sdk := range []int{27, 34} {
		phone, _, state := simulated(t, func(s *sim.State) { s.SDK = sdk })
		for range 2 {
			faulttest.OK(t, phone.ScheduleJob(t.Context(), 7, script, 15*time.Minute))
		}
		if want := (sim.Job{ID: 7, Script: script, Period: 15 * time.Minute, Network: "none", Persisted: true}); !slices.Equal(state().Jobs, []sim.Job{want}) {
			t.Errorf("the jobs are %+v", state().Jobs)
		}
		for range 2 {
			faulttest.OK(t, phone.CancelJob(t.Context(), 7))
		}
		faulttest.Want(t, phone.ScheduleJob(t.Context(), 8, script+"-absent", time.Hour), "termux_failed", "No such file")
		if jobs := state().Jobs; len(jobs) > 0 {
			t.Errorf("the jobs left are %+v", jobs)
		}
	}
}

func TestTheWakeLockIsTakenAndDropped(t *testing.T) {
	t.Parallel()
	phone, device, state := simulated(t, func(*sim.State) {})
	for _, held := range []bool{true, true, false} {
		if err := phone.SetWakeLock(t.Context(), held); err != nil || state().WakeLocked != held {
			t.Errorf("it is not %t: %v", held, err)
		}
	}
	faulttest.OK(t, device.Misbehave("termux-wake-lock", sim.BadExit))
	faulttest.Want(t, phone.SetWakeLock(t.Context(), true), "termux_failed")
}

func TestOnlyARecognisedFingerAuthenticates(t *testing.T) {
	t.Parallel()
	const reason = `-t "Text" $(id) C:\new`
	phone, device, _ := simulated(t, func(*sim.State) {})
	faulttest.OK(t, phone.Authenticate(t.Context(), reason))
	if acts, _ := device.Acts(); len(acts) != 1 || acts[0].Text != reason {
		t.Errorf("the prompts were %q", acts)
	}
	for fault, code := range map[sim.Fault]string{sim.Silent: "termux_bad_answer", sim.CutOff: "termux_bad_answer", sim.APIError: "termux_failed"} {
		faulttest.OK(t, device.Misbehave("termux-fingerprint", fault))
		faulttest.Want(t, phone.Authenticate(t.Context(), reason), code)
	}
	for finger, code := range map[sim.Finger]string{
		sim.Unrecognised: "fingerprint_failed", sim.Untouched: "fingerprint_failed", sim.NoSensor: "fingerprint_unset", sim.NoneEnrolled: "fingerprint_unset",
	} {
		phone, _, _ := simulated(t, func(s *sim.State) { s.Finger = finger })
		faulttest.Want(t, phone.Authenticate(t.Context(), reason), code)
	}
}

func TestAskingForAPermissionDoesNothingElse(t *testing.T) {
	t.Parallel()
	for id, manifest := range map[string]string{
		"contacts": "READ_CONTACTS", "sms": "READ_SMS", "phone": "READ_PHONE_STATE", "call_log": "READ_CALL_LOG",
		"location": "ACCESS_FINE_LOCATION", "camera": "CAMERA", "microphone": "RECORD_AUDIO",
	} {
		permission := termux.Permissions[slices.IndexFunc(termux.Permissions, func(p termux.Permission) bool { return p.ID == id })]
		phone, device, _ := simulated(t, func(s *sim.State) { s.Withheld, s.Shell = []string{manifest}, sim.NoShell })
		faulttest.Want(t, phone.Request(t.Context(), permission), "android_permission", permission.Name)
		before := phone.Granted(t.Context())
		faulttest.OK(t, device.Change(func(s *sim.State) { s.Withheld = nil }))
		faulttest.OK(t, phone.Request(t.Context(), permission))
		granted, known := before[id]
		if acts, _ := device.Acts(); len(acts) > 0 || granted || !known || !phone.Granted(t.Context())[id] {
			t.Errorf("%s: the phone did %q, and was known as %v", id, acts, before)
		}
	}
}

func TestTheAppsVersionComesFromItsBuild(t *testing.T) {
	t.Parallel()
	for build, want := range map[int]termux.AppVersion{sim.Build50: 50, sim.Build51: 51, sim.Build52: 52, sim.Build53: 53} {
		phone, _, _ := simulated(t, func(s *sim.State) { s.Builds[sim.API] = build })
		if got := phone.App(t.Context()); got != want {
			t.Errorf("build %d is %v, want %v", build, got, want)
		}
	}
}

func TestANotificationArrivesWhole(t *testing.T) {
	t.Parallel()
	phone, _, state := simulated(t, func(s *sim.State) { s.SDK = 33 })
	const command = `'/the owner'\''s folder/joey' tap "$1" --home=a\ b`
	faulttest.OK(t, phone.Notify(t.Context(), termux.Note{
		ID: "card", Title: "--id", Text: "one\n-n", OnTap: command, Channel: termux.Channel{ID: "asks", Name: "Two words", Urgent: true},
		Buttons: []termux.Button{{Label: "-n", Command: command + " 1"}, {Label: `"Deny" 👎`, Command: command + " 2"}},
	}))
	want := []sim.Notification{{
		App: sim.API, ID: "card", Title: "--id", Text: "one\n-n", OnTap: command, Channel: "asks", Priority: "high",
		Buttons: []sim.Button{{Label: "-n", Command: command + " 1"}, {Label: `"Deny" 👎`, Command: command + " 2"}},
	}}
	if diff := cmp.Diff(want, state().Notifications, cmpopts.IgnoreFields(sim.Notification{}, "Time")); diff != "" {
		t.Error(diff)
	}
	if channel := state().Channels["asks"]; channel != (sim.Channel{Name: "Two words", Priority: "high"}) {
		t.Errorf("the channel is %+v", channel)
	}
}
