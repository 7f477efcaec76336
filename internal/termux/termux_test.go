package termux_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"joey/internal/fault/faulttest"
	"joey/internal/proc"
	"joey/internal/termux"
)

// scripted is a phone whose commands all run one shell script.
func scripted(t *testing.T, script string) *termux.Phone {
	dir := t.TempDir()
	for _, command := range []termux.Command{termux.BatteryStatus, termux.SMSList, termux.SMSSend, termux.Dialog} {
		faulttest.OK(t, os.WriteFile(filepath.Join(dir, string(command)), []byte("#!/bin/sh\n"+script), 0o700))
	}
	runner, err := proc.NewRunner(t.TempDir(), dir)
	faulttest.OK(t, err)
	return termux.New(runner, time.Minute)
}

func TestWhatASendPrintsDecidesItsResult(t *testing.T) {
	for _, row := range []struct{ script, code, words string }{
		{`echo 'Unsupported options' >&2`, "", ""},
		{`echo 'ERROR: no SIM'`, "termux_failed", "no SIM"},
		{`echo; echo 'Error sending'`, "termux_failed", "Error sending"},
		{`echo 'bad flag' >&2; exit 64`, "termux_failed", "bad flag"},
		{`echo '{"error":"Please grant: android.permission.SEND_SMS ,android.permission.READ_PHONE_STATE"}'`, "android_permission", "SMS and Phone"},
		{`printf '{"error":"Please gr'`, "termux_unconfirmed", "may or may not"},
		{`kill -KILL $$`, "termux_unconfirmed", "may or may not"},
	} {
		if err := scripted(t, row.script).SendSMS(t.Context(), "5550100", "hi", 0); err != nil || row.code != "" {
			faulttest.Want(t, err, row.code, row.words)
		}
	}
}

func TestAnswersAreDecodedLoosely(t *testing.T) {
	battery, err := scripted(t, `echo '{"percentage":"7","temperature":null,"health":null,"new":[]}'`).Battery(t.Context())
	if err != nil || *battery != (termux.Battery{Percentage: 7}) {
		t.Errorf("got %+v and %v", battery, err)
	}
	_, err = scripted(t, `echo '{"status":"FULL"}'`).Battery(t.Context())
	faulttest.Want(t, err, "termux_bad_answer")

	// A message's own words are never the command's error.
	messages, err := scripted(t, `echo '[{"number":null,"body":"error android.permission.X"}]'`).Messages(t.Context(), 5, "")
	if err != nil || fmt.Sprint(messages) != "[{    error android.permission.X}]" {
		t.Errorf("got %+v and %v", messages, err)
	}
}

func TestNumbersAsPeopleTypeThem(t *testing.T) {
	for typed, want := range map[string]string{
		"+1 (202) 555-0100": "+12025550100", " 202.555.0100\n": "2025550100", "tel:+1-202-555-0100": "+12025550100",
		"+44 (0)20 7946 0000": "+442079460000", "(0)20 7946 0000": "02079460000", "＋１ ２０２－５５５－０１００": "+12025550100",
		"\u202a+1\u00a0202\u2011555\u20130100\u202c": "+12025550100", "202\u2212555\u22120100": "2025550100", "24273": "24273",
	} {
		if got, err := termux.Number(typed); got != want {
			t.Errorf("%q: got %q and %v, want %q", typed, got, err, want)
		}
	}
	for _, typed := range []string{"", "Mum", "5550100,5550101", "+1 555 0100 +1 555 0101", "*#06#", "5550100 x12", "5550100 --es a b", "1-800-FLOWERS"} {
		_, err := termux.Number(typed)
		faulttest.Want(t, err, "bad_phone_number")
	}
}

func TestSpeechThatIsNotMadeOut(t *testing.T) {
	_, err := scripted(t, `echo '{"code":0,"text":"","error":"ERROR_UNKNOWN"}'`).Listen(t.Context(), "Speak")
	faulttest.Want(t, err, "speech_not_understood")
}

func TestADeadCommandsOutputStaysOutOfItsError(t *testing.T) {
	_, err := scripted(t, `echo '[{"body":"Your code is 482913'; exit 137`).Messages(t.Context(), 1, "")
	if err == nil || strings.Contains(err.Error(), "482913") {
		t.Errorf("got %v", err)
	}
}

func TestNamesFitHoweverTheyAreSpelt(t *testing.T) {
	for query, name := range map[string]string{"lodz office": "Łódź Office", "strasse": "Straße ❤️", "ΓΙΑΤΡΟΣ": "Γιατρός", "mums doctor": "Mum’s doctor"} {
		if got := termux.Fit(query)(name); got != termux.WholeName {
			t.Errorf("%q fits %q by %d", query, name, got)
		}
	}
	if got := termux.Fit("Mum")("Mum's doctor"); got != termux.PartOfWord {
		t.Errorf("Mum fits her doctor by %d", got)
	}
}
