package sim_test

import (
	"io"
	"slices"
	"strings"
	"testing"

	"joey/internal/termux/sim"
)

// The simulator is only a check on its callers if it punishes what the real commands punish.
func TestCarelessCallsGoWrong(t *testing.T) {
	for _, row := range []struct {
		args     []string
		exitCode int
		want     []sim.Act
	}{
		{[]string{"termux-sms-send", "-n", "+1 555 0100", `C:\new`}, 0, []sim.Act{{Command: "termux-sms-send", Target: "+1", Text: "C:\new"}}},
		{[]string{"termux-sms-send", "-n", "5550100", "-5 degrees"}, 1, nil},
		{[]string{"termux-sms-send"}, 1, nil},
		{[]string{"termux-notification", "--title", `a\`}, 0, nil},
		{[]string{"termux-sms-list", "--unknown"}, 1, nil},
		{[]string{"termux-unknown"}, 127, nil},
	} {
		phone := sim.Phone{Dir: t.TempDir()}
		exitCode := sim.Main(append([]string{phone.Dir}, row.args...), strings.NewReader(""), io.Discard)
		if acts, err := phone.Acts(); exitCode != row.exitCode || !slices.Equal(acts, row.want) || err != nil {
			t.Errorf("%q: exit code %d, %q and %v", row.args, exitCode, acts, err)
		}
	}
}
