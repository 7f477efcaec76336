package sim_test

import (
	"bytes"
	"image/jpeg"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"joey/internal/fault/faulttest"
	"joey/internal/termux/sim"
)

// rig runs commands in this process, and so only those that end.
type rig struct {
	sim.Phone
	t *testing.T
}

func newRig(t *testing.T, edit func(*sim.State)) rig {
	phone, err := sim.Install(t.TempDir(), "/unused")
	faulttest.OK(t, err)
	if edit != nil {
		faulttest.OK(t, phone.Change(edit))
	}
	return rig{phone, t}
}

func (r rig) run(stdin string, words ...string) (output string, exitCode int) {
	if !strings.Contains(words[0], "/") {
		words[0] = "bin/" + words[0]
	}
	var stdout strings.Builder
	exitCode = sim.Main(append([]string{filepath.Dir(r.Dir)}, words...), strings.NewReader(stdin), &stdout)
	return stdout.String(), exitCode
}

// prints runs a line whose words have no spaces. An empty want is silence.
func (r rig) prints(line, want string) {
	r.t.Helper()
	if output, _ := r.run("", strings.Fields(line)...); !strings.Contains(output, want) || want == "" && output != "" {
		r.t.Errorf("%s printed %q, want %q", line, output, want)
	}
}

// The simulator is only a check on its callers if it punishes what the real commands punish.
func TestCarelessCallsGoWrong(t *testing.T) {
	for _, row := range []struct {
		args     []string
		stdin    string
		exitCode int
		// did is the target and the text of the one act, if there is one.
		did []string
	}{
		{[]string{"termux-sms-send", "-n", "+1 555 0100", `C:\new`}, "", 0, []string{"+1", "C:\new"}},
		{[]string{"termux-sms-send", "-n", "5550100"}, " hi\n", 0, []string{"5550100", "hi"}},
		{[]string{"termux-sms-send", "-n", "5550100", "-s", "2"}, "hi", 0, nil},
		{[]string{"termux-sms-send", "-n", "5550100", "-5 degrees"}, "", 1, nil},
		{[]string{"termux-sms-send"}, "", 1, nil},
		{[]string{"termux-toast"}, "-n\n", 0, []string{"", ""}},
		{[]string{"termux-notification", "--title", "a"}, "-neE", 0, []string{"a", ""}},
		{[]string{"termux-notification", "--title", `a\`}, "", 0, nil},
		{[]string{"termux-notification", "--title", "a", "--channel", "unknown"}, "", 0, nil},
		{[]string{"termux-tts-speak", "-l", "en GB", "-n", "US"}, "hi", 0, []string{"en", "hi"}},
		{[]string{"termux-dialog", "radio", "-v", `a, b\,c `}, "", 0, []string{"", "a\nb,c"}},
		{[]string{"termux-volume", "music", "loud"}, "", 0, nil},
		{[]string{"termux-volume", "music", "80"}, "", 0, []string{"music", "15"}},
		{[]string{"termux-brightness", "50%"}, "", 0, nil},
		{[]string{"termux-sms-list", "--unknown"}, "", 1, nil},
		{[]string{"termux-unknown"}, "", 127, nil},
	} {
		phone := newRig(t, func(s *sim.State) { s.SDK = 33 })
		_, exitCode := phone.run(row.stdin, row.args...)
		acts, err := phone.Acts()
		var did []string
		for _, act := range acts {
			did = append(did, act.Target, act.Text)
		}
		if exitCode != row.exitCode || !slices.Equal(did, row.did) || err != nil {
			t.Errorf("%q: exit code %d, %q and %v", row.args, exitCode, acts, err)
		}
	}
}

func TestAPhotoIsRealOrEmpty(t *testing.T) {
	phone, dir := newRig(t, nil), t.TempDir()
	take := func(name string) []byte {
		phone.run("", "termux-camera-photo", filepath.Join(dir, name))
		picture, err := os.ReadFile(filepath.Join(dir, name))
		faulttest.OK(t, err)
		return picture
	}
	_, err := jpeg.Decode(bytes.NewReader(take("one.jpg")))
	faulttest.OK(t, err)
	split := take("a space.jpg")
	faulttest.OK(t, phone.Change(func(s *sim.State) { s.Background = true }))
	if len(split)+len(take("two.jpg")) > 0 {
		t.Error("a split path or a phone in the background gave a photo")
	}
}

func TestAJobThatNeedsNoNetworkCannotBePrintedOrCancelled(t *testing.T) {
	phone := newRig(t, nil)
	script := filepath.Join(phone.Dir, "true")
	phone.prints("termux-job-scheduler --job-id 7 --network none -s "+script, "")
	phone.prints("termux-job-scheduler -p", "")
	phone.prints("termux-job-scheduler --cancel --job-id 7", "")
	if jobs, err := phone.Jobs(); len(jobs) != 1 {
		t.Errorf("the jobs are %v (%v)", jobs, err)
	}
	phone.prints("termux-job-scheduler --job-id 7 -s "+script, "response 1")
	phone.prints("termux-job-scheduler --cancel --job-id 7", "Cancelling Job 7")
	phone.prints("termux-job-scheduler -p", "No jobs found")
}

func TestAnswersAreAsAwkwardAsTheRealOnes(t *testing.T) {
	phone := newRig(t, func(s *sim.State) { s.Withheld = []string{"READ_SMS", "READ_CONTACTS"} })
	phone.prints("termux-sms-list", "permissions to use this command: android.permission.READ_SMS ,android.permission.READ_CONTACTS")
	phone.prints("termux-sensor -s light -d 200 -n 2", "{}\n{\n")
	phone.prints("termux-media-player play", "No previous track")

	const insert = "system/content insert --uri content://com.android.contacts/raw_contacts --bind sync4:s:"
	const query = "system/content query --uri content://com.android.contacts/raw_contacts --projection sync4"
	phone.prints(insert+"a:b", "[ERROR] Binding not well formed")
	phone.prints(insert+`a\:b\c`, "")
	phone.prints(query, "sync4=a:bc\n")

	old := newRig(t, func(s *sim.State) { s.SDK, s.Builds[sim.API] = 29, sim.Build51 })
	old.prints(insert+`a\:b:c`, "")
	old.prints(query, `sync4=a\:b:c`)
	old.prints("termux-battery-status", `"temperature": "29,4"`)
	old.prints("termux-notification --button1 Allow --button1-action yes --button2 Deny --button2-action no", "")
	if notes, err := old.Notifications(); len(notes) != 1 || notes[0].Buttons[1] != (sim.Button{Label: "Deny", Command: "yes"}) {
		t.Errorf("the shade has %+v (%v)", notes, err)
	}
}
