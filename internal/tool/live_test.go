package tool_test

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"joey/internal/approval/gatetest"
	"joey/internal/secret"
	"joey/internal/tool"
)

func watch(t *testing.T, printer func(io.Writer)) (shown []string) {
	synctest.Test(t, func(t *testing.T) {
		rig := gatetest.New(t)
		rig.Redactor.Learn("sk-0123456789")
		rig.Caller.Show = func(_, text string) { shown = append(shown, text) }
		rig.Add(tool.New(tool.Spec[struct{}, any]{
			Info: tool.Info{Name: "print", Family: "test", Title: "Print", Doc: "Print.", Risk: tool.Safe},
			Run: func(_ context.Context, caller tool.Caller, _ struct{}) (any, error) {
				printer(caller.Live)
				return "done", nil
			},
		}))
		rig.Do("print")
		time.Sleep(time.Hour)
	})
	return shown
}

func TestLiveOutputComesAsWholeRedactedLines(t *testing.T) {
	shown := watch(t, func(out io.Writer) {
		for _, piece := range []string{"one\nkey sk-01234", "56789\n", "50%\r", "sk-0123456789" + strings.Repeat("x", 4080) + "\nend\n"} {
			_, _ = io.WriteString(out, piece)
			time.Sleep(time.Second)
		}
		_, _ = io.WriteString(out, "in the result\n")
	})
	if want := []string{"one\n", "key " + secret.Placeholder + "\n", "50%\r", "…\nend\n"}; !slices.Equal(shown, want) {
		t.Errorf("got %.80q", shown)
	}
}

func TestEndlessLiveOutputStaysSmallAndRecent(t *testing.T) {
	shown := watch(t, func(out io.Writer) {
		for tick := range 18_000 {
			_, _ = io.WriteString(out, strings.Repeat(fmt.Sprintln("second", tick/10), 300))
			time.Sleep(100 * time.Millisecond)
		}
	})
	if all := strings.Join(shown, ""); len(all) > 600<<10 || !strings.Contains(all[len(all)-20:], "second 17") {
		t.Errorf("showed %d bytes, ending in %q", len(all), all[len(all)-20:])
	}
}
