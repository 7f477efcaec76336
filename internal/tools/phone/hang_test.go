package phone_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"joey/internal/approval"
	"joey/internal/approval/gatetest"
	"joey/internal/termux/sim"
	"joey/internal/tool"
)

// impatiently runs a check that expects a hang, with a short timeout. On a loaded machine that can end
// a healthy command too, so a complaint counts only once the timeout has grown past all doubt.
func impatiently(t *testing.T, check func(*rig) (complaint string), edits ...func(*sim.State)) {
	t.Helper()
	for timeout := 200 * time.Millisecond; ; timeout *= 3 {
		r := setUpWithin(t, timeout, edits...)
		complaint := check(r)
		r.wantNoProcess()
		if complaint == "" && len(r.state().Hung) > 0 {
			return
		} else if timeout > 10*time.Second {
			t.Fatalf("%d commands hung: %s", len(r.state().Hung), complaint)
		}
	}
}

func (r *rig) wantNoProcess() {
	r.t.Helper()
	for _, pid := range r.state().Hung {
		// A process that has ended has no command line, even before it is reaped.
		until(r.t, func() bool {
			line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
			return !strings.Contains(string(line), sim.Subcommand)
		})
	}
}

func (r *rig) differs(pattern, name string, args ...any) string {
	if got := outcome(r.Do(name, args...)); !like(got, pattern) {
		return fmt.Sprintf("%s\n got %s\nwant %s", name, got, pattern)
	}
	return ""
}

func TestAHangEndsAtItsDeadlineAndLeavesNoProcess(t *testing.T) {
	t.Parallel()
	// These mostly wait, so more run at once than there are cores.
	var checks errgroup.Group
	checks.SetLimit(4)
	for _, call := range rows() {
		want := call.endings()[sim.Hang]
		if call.command == "" {
			continue
		}
		checks.Go(func() error {
			t.Run(call.tool, func(t *testing.T) {
				impatiently(t, func(r *rig) string {
					complaint := r.differs(want, call.tool, call.args...)
					// The phone has done the work, or its first step, and just once.
					if did := r.did(); want == unconfirmed && !like(did, call.did) && did != strings.Split(call.did, "\n")[0] {
						complaint += "\nthe phone did " + did
					}
					return complaint
				}, call.given, misbehaving(call.command, sim.Hang))
			})
			return nil
		})
	}
	_ = checks.Wait()
}

// begin starts a call, waits until it hangs, and returns a function that stops it.
func (r *rig) begin(request tool.Request) (stop func() *tool.Result) {
	ctx, cancel := context.WithCancel(r.t.Context())
	before, ended := len(r.state().Hung), make(chan *tool.Result, 1)
	go func() {
		records, _ := r.Step(ctx, r.Says(approval.AllowAlways), request)
		ended <- records[0].Result
	}()
	until(r.t, func() bool { return len(r.state().Hung) > before })
	return func() *tool.Result {
		if len(ended) > 0 {
			r.t.Errorf("%s ended before it was stopped", request.Name)
		}
		cancel()
		return <-ended
	}
}

func TestAHangHoldsUpNoOtherTool(t *testing.T) {
	t.Parallel()
	r := setUpWithin(t, time.Hour, misbehaving("termux-battery-status", sim.Hang), misbehaving("termux-sms-send", sim.Hang), misbehaving("dumpsys", sim.Hang))
	stops := []func() *tool.Result{r.begin(gatetest.Request("android_battery")), r.begin(text("5550100")), r.begin(gatetest.Request("android_screen"))}
	// These can only end while those three hang, since nothing ends them for an hour.
	r.want(handed, "torch_set", "on", true)
	r.want(`{"items":[…]}`, "sms_list")
	r.want(`{"on":true}`, "bluetooth_get_state")
	for i, want := range []string{"failed stopped_running: …", unconfirmed, "failed stopped_running: …"} {
		if got := outcome(stops[i]()); !like(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	r.wantNoProcess()
}

func TestAnUnknownSendOrCallIsNotMadeAgainUnasked(t *testing.T) {
	t.Parallel()
	for command, request := range map[string]func(string) tool.Request{
		"termux-sms-send":       text,
		"termux-telephony-call": func(to string) tool.Request { return gatetest.Request("call_make", "to", to) },
	} {
		r := setUp(t, misbehaving(command, sim.Hang))
		gatetest.Want(t, r.begin(request("5550100"))(), tool.Unknown, "termux_unconfirmed")
		// The lasting grant would otherwise cover it.
		if _, card := r.Call(approval.Deny, request("555-0100")); card == nil || len(r.acts()) != 1 {
			t.Errorf("%s ran again", command)
		}
	}
}

func TestAStoppedReaderOrRecorderIsSwitchedOff(t *testing.T) {
	t.Parallel()
	r := setUp(t, misbehaving("termux-sensor -s", sim.Hang), misbehaving("termux-microphone-record -f", sim.Hang))
	r.begin(gatetest.Request("sensor_read", "sensors", []string{"light"}))()
	r.begin(gatetest.Request("microphone_record", "seconds", 60))()
	if state := r.state(); state.SensorsBusy || state.Recording != "" {
		t.Errorf("the sensors are busy: %t; recording: %q", state.SensorsBusy, state.Recording)
	}
}

func TestWhatHangsByItsNature(t *testing.T) {
	t.Parallel()
	for name, row := range map[string]struct {
		given      func(*sim.State)
		tool, want string
		args       []any
	}{
		"no app":            {func(s *sim.State) { delete(s.Builds, sim.API) }, "notify_list", noAnswer + "same store…", nil},
		"no app at all":     {func(s *sim.State) { delete(s.Builds, sim.API) }, "android_snapshot", noAnswer, nil},
		"no access":         {func(s *sim.State) { s.Withheld = []string{sim.NotificationAccess} }, "notify_list", "…" + special("Notification access") + "…", nil},
		"no fix":            {func(s *sim.State) { s.NoFix, s.LastFix = true, -1 }, "location_get", "failed no_location: …", nil},
		"only an old fix":   {func(s *sim.State) { s.NoFix, s.LastFix = true, time.Hour }, "location_get", `{…"age_seconds":3600,"stale":true}`, nil},
		"a frozen Shizuku":  {misbehaving("rish", sim.Hang), "bluetooth_get_state", needsShell, nil},
		"no overlay to ask": {func(s *sim.State) { s.Overlay = false }, "dialog_show", unanswered + "Display over other apps.", with("kind", "text", "title", "a")},
		"a recorder that is slow to say that it has begun": {
			misbehaving("termux-microphone-record -f", sim.Hang), "microphone_record", unconfirmed, with("seconds", 60),
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			impatiently(t, func(r *rig) string { return r.differs(row.want, row.tool, row.args...) + r.state().Recording }, row.given)
		})
	}
}
