package smoke_test

import (
	"strings"
	"testing"
)

func TestTheTerminalShowsADiffAndLiveOutput(t *testing.T) {
	r := running(t)
	r.write("workspace/list.txt", "bread\nmilk\n")
	r.model.On("go", use("file_write", `{"path":"list.txt","content":"bread\ntea\n"}`),
		shell(`printf '\033[31mred\033[0m\n%s\r' $((5*2))%; until [ -e seen ]; do sleep 0.05; done; printf '%s\r\n' $((50*2))%; until [ -e end ]; do sleep 0.05; done`),
		say("All over."))
	term := r.inTerminal(nil, "go").shows("│    bread", "│   -milk", "│   +tea", "> ").types("y\n")
	term.shows("sleep", "> ").types("y\n").shows("  ┊ red\r\n  ┊ 10%")
	r.write("workspace/seen", "")
	term.shows("\r\x1b[K  ┊ 100%\r\n")
	r.write("workspace/end", "")
	term.shows("All over.").exits(0)
	if strings.Contains(r.read("../screen"), "\x1b[31m") {
		t.Error("the command's colour code reached the terminal")
	}
}
