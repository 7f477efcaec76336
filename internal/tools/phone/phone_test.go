package phone_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"joey/internal/approval"
	"joey/internal/approval/gatetest"
	"joey/internal/fault/faulttest"
	"joey/internal/proc"
	"joey/internal/termux"
	"joey/internal/termux/sim"
	"joey/internal/tool"
	"joey/internal/tools/phone"
)

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == sim.Subcommand {
		// Under the race detector, os.Exit would sleep for a second.
		syscall.Exit(sim.Main(os.Args[2:], os.Stdin, os.Stdout))
	}
	m.Run()
}

func setUp(t *testing.T, timeout time.Duration) (*gatetest.Rig, sim.Phone) {
	self, err := os.Executable()
	faulttest.OK(t, err)
	device, err := sim.Install(filepath.Join(t.TempDir(), "the owner's phone"), self)
	faulttest.OK(t, err)
	runner, err := proc.NewRunner(t.TempDir(), device.Dir)
	faulttest.OK(t, err)
	rig := gatetest.New(t)
	rig.Add(phone.Tools(termux.New(runner, timeout))...)
	return rig, device
}

func wantActs(t *testing.T, device sim.Phone, want ...sim.Act) {
	t.Helper()
	if acts, err := device.Acts(); !slices.Equal(acts, want) {
		t.Errorf("the phone did %q (%v), want %q", acts, err, want)
	}
}

func text(to string) tool.Request { return gatetest.Request("sms_send", "to", to, "text", "hi") }

func TestBatteryInEveryAppVersion(t *testing.T) {
	rig, device := setUp(t, time.Minute)
	for _, version := range []sim.Fault{"", sim.OldApp, sim.Slow} {
		faulttest.OK(t, device.Misbehave("termux-battery-status", version))
		record, card := rig.Call(approval.Deny, gatetest.Request("android_battery"))
		const want = `{"percentage":76,"status":"DISCHARGING","plugged":"UNPLUGGED","health":"GOOD","temperature":29.4}`
		if string(record.Result.Data) != want || card != nil {
			t.Errorf("%s: got %s", version, record.Result.Text())
		}
	}
}

func TestListingMessages(t *testing.T) {
	rig, device := setUp(t, time.Minute)
	faulttest.OK(t, device.Misbehave("termux-sms-list", sim.OldApp))
	for _, row := range []struct {
		limit      int
		from, want string
	}{
		{0, "", "Dinner Your C Reminder:"},
		{2, "", "Dinner Your"},
		{1, "+1 202 555 0100", "Dinner"},
		{1, "(202) 555-0142", "Reminder:"},
		{0, " dentist", "Reminder:"},
		{0, "4273", ""},
	} {
		result := rig.Do("sms_list", "limit", row.limit, "from", row.from)
		var first []string
		for _, message := range gatetest.Data[struct{ Items []termux.SMS }](t, result).Items {
			first = append(first, strings.Fields(message.Text)[0])
		}
		if got := strings.Join(first, " "); got != row.want || result.Outside == "" {
			t.Errorf("%+v: got %q, marked %q", row, got, result.Outside)
		}
	}
}

func TestTextArrivesByteForByte(t *testing.T) {
	rig, device := setUp(t, time.Minute)
	var want []sim.Act
	for _, words := range []string{`-n 5550199 C:\new\table`, "$(id) `id` \"a\" 'b' * %s\r\n你好 👍", "--title"} {
		gatetest.Want(t, rig.Do("sms_send", "to", "+1 (202) 555-0100", "text", words), tool.OK, "")
		gatetest.Want(t, rig.Do("notify_send", "title", words, "text", words), tool.OK, "")
		want = append(want, sim.Act{Command: "termux-sms-send", Target: "+12025550100", Text: words},
			sim.Act{Command: "termux-notification", Target: words, Text: words})
	}
	gatetest.Want(t, rig.Do("notify_send", "title", `C:\`, "text", ""), tool.OK, "")
	wantActs(t, device, append(want, sim.Act{Command: "termux-notification", Target: `C:\ `})...)
}

func TestGrantsFollowTheNumberHoweverItIsTyped(t *testing.T) {
	rig, _ := setUp(t, time.Minute)
	rig.Call(approval.AllowAlways, text("+1 202 555 0100"))
	_, err := rig.Grant(t.Context(), rig.Tools.Get("sms_send"), approval.Terms{Tool: "sms_send", Effect: approval.Refuse, Subject: "+1 202 555 0101"})
	faulttest.OK(t, err)
	for to, want := range map[string]tool.Decision{"+1-202-555-0100": approval.ByGrant, "+1(202)5550101": approval.ByRule, "+12025550102": approval.Deny} {
		if record, _ := rig.Call(approval.Deny, text(to)); record.Decision != want {
			t.Errorf("%s: %s, want %s", to, record.Decision, want)
		}
	}
}

func TestUnfitCallsRaiseNoCard(t *testing.T) {
	rig, device := setUp(t, time.Minute)
	records, cards := rig.Step(t.Context(), rig.Says(approval.AllowOnce),
		text("Mum"), text("5550100,5550101"),
		gatetest.Request("sms_send", "to", "5550100", "text", " "),
		gatetest.Request("sms_send", "to", "5550100", "text", strings.Repeat("a", 5001)),
		gatetest.Request("sms_list", "limit", -1),
		gatetest.Request("notify_send", "title", "a\x00", "text", "b"))
	for _, record := range records {
		if record.Decision != tool.Rejected || len(cards) > 0 {
			t.Errorf("%s was %s", tool.Clip(string(record.Input), 60), record.Decision)
		}
	}
	wantActs(t, device)
}

func TestFaultsAreNeverSuccess(t *testing.T) {
	rig, device := setUp(t, time.Minute)
	for fault, code := range map[sim.Fault]string{
		sim.NoPermission: "android_permission", sim.APIError: "termux_failed", sim.Silent: "termux_bad_answer", sim.CutOff: "termux_bad_answer",
	} {
		for _, command := range []string{"termux-battery-status", "termux-sms-list", "termux-sms-send", "termux-notification"} {
			faulttest.OK(t, device.Misbehave(command, fault))
		}
		gatetest.Want(t, rig.Do("android_battery"), tool.Failed, code)
		gatetest.Want(t, rig.Do("sms_list"), tool.Failed, code)
		if code != "termux_bad_answer" { // An action's silence is its success.
			gatetest.Want(t, rig.Do("sms_send", "to", "5550100", "text", "hi"), tool.Failed, code)
			gatetest.Want(t, rig.Do("notify_send", "title", "a", "text", "b"), tool.Failed, code)
		}
	}
	wantActs(t, device)

	faulttest.OK(t, os.Remove(filepath.Join(device.Dir, "termux-sms-send")))
	record, _ := rig.Call(approval.Deny, text("5550100"))
	gatetest.Want(t, record.Result, tool.Unsupported, "termux_api_missing")
}

func TestHungReadFailsAndHungSendIsUnknown(t *testing.T) {
	rig, device := setUp(t, 300*time.Millisecond)
	faulttest.OK(t, device.Misbehave("termux-battery-status", sim.Hang))
	faulttest.OK(t, device.Misbehave("termux-sms-send", sim.Hang))
	gatetest.Want(t, rig.Do("android_battery"), tool.Failed, "termux_no_answer")
	gatetest.Want(t, rig.Do("sms_send", "to", "5550100", "text", "hi"), tool.Unknown, "termux_unconfirmed")
}

func TestStoppedSendIsUnknownAndIsNotSentAgainUnasked(t *testing.T) {
	rig, device := setUp(t, time.Minute)
	faulttest.OK(t, device.Misbehave("termux-sms-send", sim.Hang))
	ctx, stop := context.WithCancel(t.Context())
	go func() {
		defer stop()
		for acts := []sim.Act{}; len(acts) == 0 && ctx.Err() == nil; acts, _ = device.Acts() {
			time.Sleep(5 * time.Millisecond)
		}
	}()
	records, _ := rig.Step(ctx, rig.Says(approval.AllowAlways), text("5550100"))
	gatetest.Want(t, records[0].Result, tool.Unknown, "termux_unconfirmed")
	rig.Call(approval.Deny, text("555-0100"))
	wantActs(t, device, sim.Act{Command: "termux-sms-send", Target: "5550100", Text: "hi"})
}
