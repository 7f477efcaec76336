package smoke_test

import (
	"strconv"
	"strings"
	"testing"
)

func TestBackgroundCommandEndsWithTheDaemon(t *testing.T) {
	const command = `sleep 120 & a=$!; setsid sleep 120 & echo $$ $a $! >pids; wait`
	for signal, end := range endings {
		t.Run(signal, func(t *testing.T) {
			r := running(t)
			r.model.On("start", use("shell_exec", `{"command":"`+command+`","background":true}`), say("Started."))
			r.approved("start").Ends("end_turn").All("tool_result").Is("0.result.data.state", "running")
			eventually(t, "the command runs", func() bool { return strings.HasSuffix(r.read("workspace/pids"), "\n") })
			var pids []int
			for word := range strings.FieldsSeq(r.read("workspace/pids")) {
				pid, err := strconv.Atoi(word)
				if err != nil || !alive(pid) {
					t.Fatalf("the child %s did not outlast the turn", word)
				}
				pids = append(pids, pid)
			}
			if end(r); signal == "SIGKILL" {
				r.start().Get("/api/commands").Is("items", "[]")
			}
			r.ended(pids)
		})
	}
}
