package cli

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"

	"joey/internal/proc"
)

// outputMark starts each line that a call prints, so that none can pass for a card or a result.
const outputMark = "  ┊ "

// liveOutput shows what a running call prints, on standard error.
type liveOutput struct {
	// redrawn is the last state of a line that has yet to end, such as a progress bar.
	redrawn string
	drawn   bool
}

// print takes text that ends in a line feed or a carriage return.
func (o *liveOutput) print(text string) {
	for line := range strings.Lines(proc.Plain(text)) {
		for state := range strings.FieldsFuncSeq(line, func(r rune) bool { return r == '\r' || r == '\n' }) {
			o.redrawn = state
		}
		if strings.HasSuffix(line, "\n") {
			aside("%s%s", outputMark, o.redrawn)
			o.redrawn = ""
		}
	}
	// Only a terminal can take a line back, and only one that did not wrap.
	if width, _, err := term.GetSize(int(os.Stderr.Fd())); err == nil && o.redrawn != "" {
		fmt.Fprintf(os.Stderr, "%.*s", cmp.Or(width, 80)-1, plain(outputMark+o.redrawn))
		o.drawn = true
	}
}

// clear takes an unfinished line off the screen.
func (o *liveOutput) clear() {
	if o.drawn {
		fmt.Fprint(os.Stderr, "\r\x1b[K")
		o.drawn = false
	}
}
