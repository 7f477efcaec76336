package phone_test

import (
	"image/jpeg"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"joey/internal/approval"
	"joey/internal/approval/gatetest"
	"joey/internal/fault/faulttest"
	"joey/internal/termux/sim"
	"joey/internal/tool"
)

func TestWhatThePhonesStateMakesOfACall(t *testing.T) {
	t.Parallel()
	background := func(s *sim.State) { s.Background = true }
	noOverlay := func(s *sim.State) { s.Overlay = false }
	bluetoothOff := func(s *sim.State) { s.Settings["global bluetooth_on"] = "0" }
	answers := func(answer sim.Answer) func(*sim.State) { return func(s *sim.State) { s.Answer = answer } }
	asks := func(kind string, options ...string) []any {
		return with("kind", kind, "title", "a", "options", append([]string{}, options...))
	}
	r := setUp(t)
	fresh := r.state()
	for _, call := range []row{
		{tool: "camera_take_photo", given: background, data: "failed capture_empty: …"},
		{tool: "clipboard_get", given: background, data: `{"text":"","note":"…withheld…"}`},
		{tool: "clipboard_set", data: handed, did: "termux-clipboard-set"},
		{tool: "url_open", args: with("url", "example.com"), given: noOverlay, data: "unknown screen_unconfirmed: …Display over other apps."},
		{tool: "contacts_create", args: with("name", "Vet"), given: func(s *sim.State) { s.Overlay, s.Shell = false, sim.NoShell }, data: "unknown screen_unconfirmed: …"},
		{tool: "call_make", args: with("to", "5550100"), given: noOverlay, data: "unknown screen_unconfirmed: …"},
		{tool: "share_send", args: with("text", "a"), given: noOverlay, data: "unknown screen_unconfirmed: …"},
		{tool: "call_make", args: with("to", "1 1 2"), data: "unsupported emergency_number: …"},
		{tool: "url_open", args: with("url", "tel:**21*5550100%23"), data: "failed bad_phone_number: …"},
		{tool: "url_open", args: with("url", "mailto:vet@example.com"), data: "failed no_app_for_it: …"},
		{tool: "android_launch_app", args: with("app", "chess"), data: "failed no_such_app: …"},
		{tool: "android_list_apps", given: func(s *sim.State) { s.PackagesRefused = true }, data: `{"items":["com.android.chrome",…]}`},
		{tool: "android_list_apps", given: func(s *sim.State) { s.PackagesRefused, s.Shell = true, sim.NoShell }, data: needsShell},
		{tool: "android_snapshot", given: withShell(sim.NoShell), data: `{"battery":{…},"unread":{"screen":"…shell user…"}}`},
		{tool: "call_list", given: func(s *sim.State) { s.Builds[sim.API] = sim.Build50 }, data: badAnswer + "update that app…"},
		{tool: "location_get", given: func(s *sim.State) { s.LastFix = time.Hour }, data: `{…"provider":"network","age_seconds":0}`},
		{tool: "location_get", args: with("precise", true), given: func(s *sim.State) { s.LastFix = -1 }, data: `{…"accuracy_m":5,…"provider":"gps",…}`},
		{tool: "sensor_read", args: with("sensors", []string{"humidity"}), data: "failed no_such_sensor: …"},
		{tool: "sensor_read", args: with("sensors", []string{" step "}), data: `{"items":[{"name":"Step Counter","values":[6482],"unit":"steps…"}]}`},
		{tool: "wifi_get_info", given: func(s *sim.State) { s.WifiOff = true }, data: `{"connected":false}`},
		{tool: "bluetooth_get_state", given: bluetoothOff, data: `{"on":false}`},
		{tool: "bluetooth_list_devices", given: bluetoothOff, data: "failed bluetooth_off: …"},
		{tool: "media_get_info", given: func(s *sim.State) { s.MusicPaused = true }, data: `{"items":[{…"state":"paused",…}]}`},
		{tool: "infrared_list_frequencies", given: func(s *sim.State) { s.Infrared = false }, data: `{"items":[]}`},
		{tool: "infrared_transmit", args: with("frequency", 38000, "pattern", []int{1}), given: func(s *sim.State) { s.Infrared = false }, data: "unsupported no_hardware: …"},
		{tool: "android_set_volume", args: with("change", -1), data: `{…"volume":8,…}`, did: "termux-volume|music|8"},
		{tool: "android_set_volume", args: with("stream", "alarm", "change", 100), data: `{"stream":"alarm","percent":100,…}`, did: "termux-volume|alarm|7"},
		{tool: "android_set_volume", args: with("stream", "ring", "percent", 0), given: func(s *sim.State) { s.DoNotDisturb = true }, data: "failed volume_unchanged: …"},
		{tool: "brightness_set", data: handed, did: "termux-brightness|auto"},
		{tool: "microphone_stop", data: `{"outcome":"nothing was being recorded"}`},
		{tool: "wallpaper_set", args: with("path", "a song.mp3"), data: "failed termux_failed: …Invalid image file…"},
		{tool: "player_control", args: with("action", "play", "path", "a view.jpg"), data: "failed termux_failed: …Prepare failed…"},
		{tool: "player_control", args: with("action", "play"), data: "failed termux_failed: …No previous track…"},
		{tool: "dialog_show", args: asks("confirm"), given: answers(sim.Answer{Text: "no"}), data: `{"text":"no"}`, did: "…"},
		{tool: "dialog_show", args: asks("text"), given: answers(sim.Answer{Cancel: true}), data: `{"cancelled":true}`, did: "…"},
		{tool: "dialog_show", args: asks("checkbox", "a, b", "c", "d"), given: answers(sim.Answer{Choices: []int{0, 2}}), data: `{"chosen":["a, b","d"]}`, did: "…"},
		{tool: "dialog_show", args: asks("date"), data: `{"text":"2…-…-…"}`, did: "…"},
		{tool: "speech_listen", given: answers(sim.Answer{Cancel: true}), data: `{"text":""}`, did: "…"},
	} {
		if got, did := r.try(call, fresh, call.given); !like(got, call.data) || !like(did, call.did) {
			t.Errorf("%s %v\n got %s\nwant %s\n did %q", call.tool, call.args, got, call.data, did)
		}
	}
}

func TestPhotosAndRecordingsLandInTheWorkspace(t *testing.T) {
	t.Parallel()
	r := setUp(t)
	r.want(`{"path":"photos/2027-03-01_09-00-00.jpg",…}`, "camera_take_photo")
	r.want(`{"path":"photos/2027-03-01_09-00-00-2.jpg",…}`, "camera_take_photo")
	photo, err := os.ReadFile(filepath.Join(r.workspace, "photos/2027-03-01_09-00-00.jpg"))
	faulttest.OK(t, err)
	_, err = jpeg.Decode(strings.NewReader(string(photo)))
	faulttest.OK(t, err)

	r.want(`{"path":"recordings/2027-03-01_09-00-00.m4a","outcome":"still recording"}`, "microphone_record", "seconds", 3600)
	r.want("failed termux_failed: …already in progress…", "microphone_record", "seconds", 1)
	r.want(`{"path":"recordings/2027-03-01_09-00-00.m4a","outcome":"stopped"}`, "microphone_stop")
	r.want(`{"path":"recordings/2027-03-01_09-00-00-2.m4a","size":24}`, "microphone_record", "seconds", 1)
	r.change(func(s *sim.State) { s.Background = true })
	r.want("failed capture_empty: …", "microphone_record", "seconds", 1)
}

func TestThePlayerKeepsItsTrack(t *testing.T) {
	t.Parallel()
	r := setUp(t)
	r.want(`{"state":"playing","track":"a song.mp3"}`, "player_control", "action", "play", "path", "a song.mp3")
	for _, step := range [][2]string{
		{"pause", `{"state":"paused"}`},
		{"info", `{"state":"paused","track":"a song.mp3","position":"00:07 / 03:12"}`},
		{"play", `{"state":"playing","track":"a song.mp3",…}`},
		{"stop", `{"state":"stopped"}`},
		{"pause", `{"state":"stopped"}`},
	} {
		r.want(step[1], "player_control", "action", step[0])
	}
}

func TestTheClockGetsItsTime(t *testing.T) {
	t.Parallel()
	r := setUp(t)
	const extra = "android.intent.extra.alarm."
	r.want(handed, "clock_set_alarm", "time", "7:05 pm")
	r.want(handed, "clock_set_timer", "seconds", 90)
	for i, want := range []map[string]string{{extra + "HOUR": "19", extra + "MINUTES": "5"}, {extra + "LENGTH": "90"}} {
		if want[extra+"SKIP_UI"] = "true"; !maps.Equal(r.state().Opened[i].Extras, want) {
			t.Errorf("the Clock app got %v, want %v", r.state().Opened[i].Extras, want)
		}
	}
}

func TestANotificationIsReplacedListedAndRemoved(t *testing.T) {
	t.Parallel()
	// An app that does not know channels would hang if asked for one, and show nothing on one.
	for build, channel := range map[int]string{sim.Build53: "…jobs…", sim.Build50: ""} {
		r := setUp(t, func(s *sim.State) { s.Builds[sim.API] = build })
		for _, words := range []string{"Boiling", "Ready"} {
			r.want(`{"id":"tea",…}`, "notify_send", "id", "tea", "text", words, "channel", "jobs")
		}
		if notes := r.state().Notifications; len(notes) != 1 || !like(notes[0].Channel, channel) {
			t.Errorf("the shade has %+v", notes)
		}
		r.want(`{"items":[{"app":"com.termux.api","text":"Ready","time":"…","id":"tea"}]}`, "notify_list", "app", "termux")
		r.want(handed, "notify_remove", "id", "tea")
		r.want(`{"items":[]}`, "notify_list", "app", "termux")
	}
}

func TestButtonsNeedAnAppThatKeepsThemApart(t *testing.T) {
	t.Parallel()
	args := with("text", "Dark?", "buttons", []any{map[string]any{"tool": "torch_set", "args": map[string]any{"on": true}}})
	old := setUp(t, func(s *sim.State) { s.Builds[sim.API] = sim.Build51 })
	old.want("unsupported buttons_unsafe: …", "notify_send", args...)
	old.wantDid("")

	r := setUp(t)
	r.want(`{"id":…}`, "notify_send", args...)
	if notes := r.state().Notifications; len(notes) != 1 || len(notes[0].Buttons) != 1 || notes[0].Buttons[0].Label != "Switch the torch on" {
		t.Errorf("the shade has %+v", notes)
	}
}

func TestUnfitCallsRaiseNoCardAndDoNothing(t *testing.T) {
	t.Parallel()
	r, call := setUp(t), gatetest.Request
	records, cards := r.Step(t.Context(), r.Says(approval.AllowOnce),
		text("5550100,5550101"), text("*#06#"), text("12"), call("call_make", "to", "**21*5550100#"),
		call("sms_send", "to", "5550100", "text", " "),
		call("sms_send", "to", "5550100", "text", strings.Repeat("a", 5001)),
		call("sms_send", "to", "5550100", "text", "a", "sim", 3),
		call("sms_list", "limit", -1),
		call("notify_send", "title", "a\x00", "text", "b"),
		call("notify_remove", "id", "a b"),
		call("tts_speak", "text", "a", "language", "en --es engine x"),
		call("url_open", "url", "intent:#Intent;end"), call("url_open", "url", "file:///sdcard/a"),
		call("share_send", "path", "../joey.db"), call("wallpaper_set", "path", "absent.jpg"),
		call("android_set_volume", "percent", 101), call("android_set_volume"),
		call("clock_set_alarm", "time", "25:00"),
		call("dialog_show", "kind", "radio", "title", "a"),
		call("infrared_transmit", "frequency", 38000, "pattern", []int{}),
		call("sensor_read", "sensors", []string{"a,b"}), call("sensor_read", "sensors", []string{" "}),
		call("contacts_create", "name", "Vet", "email", "none"), call("contacts_update", "contact", "Mum"),
		call("calendar_create_event", "title", "a", "start", "tomorrow"),
		call("calendar_create_event", "title", "a", "start", "2027-03-02", "end", "2027-03-01"))
	for _, record := range records {
		if record.Decision != tool.Rejected && record.Decision != tool.Refused || len(cards) > 0 {
			t.Errorf("%s %s was %s", record.Name, tool.Clip(string(record.Input), 60), record.Decision)
		}
	}
	r.wantDid("")
}
