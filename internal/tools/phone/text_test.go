package phone_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"joey/internal/approval/gatetest"
	"joey/internal/termux/sim"
	"joey/internal/tool"
)

// awkward are texts that a shell, echo, getopt, am or content would take for something else. Run, one would make the file.
func awkward(file string) []string {
	return []string{
		"-n",
		`--title -e C:\new\\table \c a\,b \: "q" 'r' it's %s * ~ a:s:b, title=c, ` + "\r\n\n\t你好 👩‍👩‍👧 Row: 1 end",
		"$(: >" + file + ") `: >" + file + "` '; : >" + file + "; ' \"; : >" + file + "; \" $HOME $REPLY",
		`C:\`,
	}
}

// sending is one tool's way to take free text, and where on the phone each copy of it ends up.
type sending struct {
	tool    string
	shell   sim.Shell
	args    func(text string) []any
	arrived func(*rig) []string
	// titled has the text of the first copy in an option, where a final backslash gets a space after it.
	titled bool
}

func lastAct(r *rig) sim.Act {
	acts := r.acts()
	if len(acts) == 0 {
		r.t.Fatal("the phone did nothing")
	}
	return acts[len(acts)-1]
}

func actText(r *rig) []string { return []string{lastAct(r).Text} }

func last[T any](all []T) T { return all[len(all)-1] }

func columns(values map[string]string, names ...string) (found []string) {
	for _, name := range names {
		found = append(found, values[name])
	}
	return found
}

func extras(names ...string) func(*rig) []string {
	return func(r *rig) []string { return columns(last(r.state().Opened).Extras, names...) }
}

func sendings() []sending {
	as := func(name string, fixed ...any) func(string) []any {
		return func(text string) []any { return slices.Concat(fixed, with(name, text)) }
	}
	event := func(text string) []any {
		return with("start", "2027-03-02", "title", text, "place", text, "notes", text)
	}
	const label = "android.intent.extra.alarm.MESSAGE"
	return []sending{
		{tool: "sms_send", args: as("text", "to", "5550100"), arrived: actText},
		{tool: "tts_speak", args: as("text"), arrived: actText},
		{tool: "toast_show", args: as("text"), arrived: actText},
		{tool: "clipboard_set", args: as("text"), arrived: actText},
		{tool: "share_send", args: as("text"), arrived: actText},
		{tool: "clock_set_alarm", args: as("label", "time", "07:30"), arrived: extras(label)},
		{tool: "clock_set_timer", args: as("label", "seconds", 60), arrived: extras(label)},
		{
			tool: "notify_send", titled: true, args: func(text string) []any { return with("title", text, "text", text) },
			arrived: func(r *rig) []string { act := lastAct(r); return []string{act.Target, act.Text} },
		},
		{
			tool: "dialog_show", titled: true,
			args: func(text string) []any {
				return with("kind", "radio", "title", text, "options", []string{text, "other"})
			},
			arrived: func(r *rig) []string {
				act := lastAct(r)
				return []string{strings.TrimPrefix(act.Target, "Joey: "), strings.TrimSuffix(act.Text, "\nother")}
			},
		},
		{tool: "calendar_create_event", shell: sim.NoShell, args: event, arrived: extras("title", "eventLocation", "description")},
		{
			tool: "calendar_create_event", args: event,
			arrived: func(r *rig) []string {
				return columns(last(r.state().Tables["events"]), "title", "eventLocation", "description")
			},
		},
		{tool: "contacts_create", shell: sim.NoShell, args: as("name"), arrived: extras("name")},
		{tool: "contacts_create", args: as("name"), arrived: actText},
		{
			tool: "contacts_update", args: as("name", "contact", "Dentist"),
			arrived: func(r *rig) []string {
				defer r.change(func(s *sim.State) { s.Tables["data"][0]["data1"] = "Dentist" })
				return actText(r)
			},
		},
	}
}

func TestTextArrivesByteForByteAndIsNeverRun(t *testing.T) {
	t.Parallel()
	for _, way := range sendings() {
		t.Run(way.tool, func(t *testing.T) {
			t.Parallel()
			// The file has a short name, so that each text fits every limit.
			dir, err := os.MkdirTemp("", "")
			if err != nil {
				t.Fatal(err)
			}
			r, file := setUp(t), filepath.Join(dir, "ran")
			for _, phone := range []struct {
				sdk   int
				shell sim.Shell
			}{{29, sim.ADB}, {33, sim.Rish}} {
				if way.shell != "" {
					phone.shell = way.shell
				}
				r.change(func(s *sim.State) { s.SDK, s.Shell = phone.sdk, phone.shell })
				for _, text := range awkward(file) {
					gatetest.Want(t, r.Do(way.tool, way.args(text)...), tool.OK, "")
					for i, got := range way.arrived(r) {
						if padded := way.titled && i == 0 && strings.HasSuffix(text, `\`); padded && got != text+" " || !padded && got != text {
							t.Errorf("%+v: %q arrived as %q", phone, text, got)
						}
					}
				}
			}
			if err := os.Remove(dir); err != nil {
				t.Errorf("the text was run: %v", err)
			}
		})
	}
}

func TestAwkwardFileNamesAndLinksArriveWhole(t *testing.T) {
	t.Parallel()
	r := setUp(t)
	const stem = `-n $(id) "a" 'b' * C:\new, 你好 👍`
	r.write(stem+".jpg", "\xff\xd8\xff\xe0")
	r.write(stem+".mp3", "ID3")
	r.want(handed, "share_send", "path", stem+".jpg")
	r.want(`{"outcome":"set"}`, "wallpaper_set", "path", stem+".jpg")
	r.want(`{"state":"playing",…}`, "player_control", "action", "play", "path", stem+".mp3")
	r.wantDid("termux-share|~/" + stem + ".jpg||send\ntermux-wallpaper|~/" + stem + ".jpg||home\ntermux-media-player|play|" + stem + ".mp3")

	const link = "https://example.com/?q=$(id)&r='a'`b`;c,d:--es"
	r.want(opened, "url_open", "url", link)
	r.wantDid("am|android.intent.action.VIEW|" + link)
	r.want("failed no_such_sensor: …", "sensor_read", "sensors", []string{"-c", "$(id) --ez all true", `C:\`})
}

func TestAwkwardTextComesBackWhole(t *testing.T) {
	t.Parallel()
	r := setUp(t)
	for _, text := range append(awkward("/nowhere"), `{"error":"no"}`, "ERROR: android.permission.CAMERA", " padded\n") {
		r.change(func(s *sim.State) {
			s.Clipboard, s.Answer.Text, s.Texts[len(s.Texts)-1].Body, s.Tables["events"][0]["title"] = text, text, text, text
		})
		quoted := string(tool.JSON(text))
		r.want(`{"text":`+quoted+`}`, "clipboard_get")
		r.want(`{"text":`+quoted+`}`, "dialog_show", "kind", "text", "title", "Say")
		r.want(`{"items":[{…"text":`+quoted+`}]}`, "sms_list", "limit", 1)
		r.want(`{"items":[{"id":1,"title":`+quoted+`,"start":…,"place":"Dentist, first floor"}]}`, "calendar_list_events", "days", 1)
	}
}
