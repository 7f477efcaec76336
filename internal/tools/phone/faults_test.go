package phone_test

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"joey/internal/termux/sim"
)

// endings are a call's outcomes, by the fault of its command.
type endings map[sim.Fault]string

const (
	// same is the outcome on a healthy phone, where nothing can tell the fault from success.
	same          = "same"
	refused       = "failed termux_failed: …gave up…"
	badAnswer     = "failed termux_bad_answer: …"
	noAnswer      = "failed termux_no_answer: …"
	unanswered    = "failed dialog_unanswered: …"
	unconfirmed   = "unknown termux_unconfirmed: …"
	shellRefused  = "failed android_shell_failed: …"
	unknownOutput = "unsupported android_output_unknown: …"
	needsShell    = "unsupported needs_android_shell: …Shizuku…"
	formOpened    = `{"outcome":"opened the form only…"}`
)

// The kinds of command.
var (
	readsJSON    = endings{sim.APIError: refused, sim.Prose: refused, sim.BadExit: refused, sim.Silent: badAnswer, sim.CutOff: badAnswer, sim.Hang: noAnswer}
	actsSilently = endings{sim.APIError: refused, sim.Prose: refused, sim.BadExit: refused, sim.Silent: same, sim.Hang: unconfirmed}
	actsInWords  = endings{sim.APIError: refused, sim.Prose: refused, sim.BadExit: refused, sim.Silent: unconfirmed, sim.CutOff: unconfirmed, sim.Hang: unconfirmed}
	opens        = endings{sim.Prose: refused, sim.BadExit: refused, sim.Silent: unconfirmed, sim.OldApp: same, sim.Hang: unconfirmed}
	shellReads   = endings{sim.APIError: unknownOutput, sim.Prose: unknownOutput, sim.BadExit: shellRefused, sim.Silent: unknownOutput, sim.Hang: noAnswer}
	shellWrites  = endings{sim.Prose: shellRefused, sim.BadExit: shellRefused, sim.NoPermission: shellRefused, sim.Silent: unconfirmed, sim.Hang: unconfirmed}
)

// The older phones.
const (
	android12 = "Android 12, app 0.51.0, adb"
	android9  = "Android 9, app 0.50.1"
)

func (r row) endings() endings {
	all := endings{}
	maps.Copy(all, r.kind)
	if r.setting != "" {
		all[sim.NoPermission] = "failed android_permission: …" + r.setting + ", then try again."
	}
	maps.Copy(all, r.except)
	maps.DeleteFunc(all, func(_ sim.Fault, ending string) bool { return ending == "" })
	return all
}

func (r row) needsShell() bool {
	return maps.Equal(r.kind, shellReads) || maps.Equal(r.kind, shellWrites)
}

// try makes a row's call on a phone in a given state.
func (r *rig) try(call row, fresh sim.State, edit func(*sim.State)) (got, did string) {
	r.change(func(s *sim.State) {
		fresh.Channels = s.Channels // Joey makes each only once.
		*s = fresh
	})
	r.change(edit)
	return outcome(r.Do(call.tool, call.args...)), r.did()
}

func TestEveryToolOnEveryPhoneAndWithEveryFault(t *testing.T) {
	t.Parallel()
	for _, call := range rows() {
		t.Run(call.tool, func(t *testing.T) {
			t.Parallel()
			r := setUp(t, call.given)
			fresh := r.state()
			for name, phone := range map[string]func(*sim.State){
				"a new phone": nil,
				android12:     func(s *sim.State) { s.SDK, s.Builds[sim.API], s.Shell = 31, sim.Build51, sim.ADB },
				android9:      func(s *sim.State) { s.SDK, s.Builds[sim.API] = 28, sim.Build50 },
			} {
				want := cmp.Or(call.older[name], call.data)
				if got, did := r.try(call, fresh, phone); !like(got, want) || !like(did, call.did) {
					t.Errorf("on %s\n got %s\nwant %s\n did %q\nwant %q", name, got, want, did, call.did)
				}
			}
			for fault, want := range call.endings() {
				if fault == sim.Hang {
					continue
				} else if want == same {
					want = call.data
				}
				got, did := r.try(call, fresh, misbehaving(call.command, fault))
				// A dialog may have been shown, but nothing else may have happened in a call that says it failed.
				if !like(got, want) || strings.HasPrefix(got, "failed") && did != "" && call.command != "termux-dialog" {
					t.Errorf("with the fault %s\n got %s\nwant %s\n did %q", fault, got, want, did)
				}
			}
			r.without(call, fresh)
		})
	}
}

// without takes away what a call rests on.
func (r *rig) without(call row, fresh sim.State) {
	if call.needsShell() {
		want, wantDid := needsShell, ""
		if strings.Contains(call.tool, "_create") {
			want, wantDid = formOpened, "am|android.intent.action.INSERT|…"
		}
		for _, shell := range []sim.Shell{sim.NoShell, sim.ShellStopped, sim.ForeignDevice} {
			if got, did := r.try(call, fresh, withShell(shell)); !like(got, want) || !like(did, wantDid) || strings.Contains(did, "adb|") {
				r.t.Errorf("with the shell user %s\n got %s\nwant %s\n did %q", shell, got, want, did)
			}
		}
	} else if command, _, _ := strings.Cut(call.command, " "); os.Remove(filepath.Join(r.device.Dir, command)) == nil {
		if got, did := r.try(call, fresh, nil); !like(got, "unsupported …"+command+" is not installed…") || did != "" {
			r.t.Errorf("with no %s\n got %s\n did %q", command, got, did)
		}
	}
}

func TestAShellUserThatBreaksOffIsNeverSuccess(t *testing.T) {
	t.Parallel()
	for way, command := range map[sim.Shell]string{sim.Rish: "rish", sim.ADB: "adb -s"} {
		r := setUp(t, withShell(way), misbehaving(command, sim.CutOff))
		r.want(unknownOutput, "calendar_list_events")
		r.want(unknownOutput, "media_get_info")
		r.want(unconfirmed, "media_next")
		r.wantDid("cmd|com.spotify.music|next")
	}
}
