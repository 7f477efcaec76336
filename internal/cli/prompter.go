package cli

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"joey/internal/approval"
	"joey/internal/server"
	"joey/internal/tool"
)

var answerKeys = map[tool.Decision]struct{ key, label string }{
	approval.AllowOnce:    {"y", "allow once"},
	approval.Deny:         {"n", "deny"},
	approval.AllowSession: {"s", "allow in this conversation"},
	approval.AllowAlways:  {"a", "always allow"},
	approval.DenyAlways:   {"d", "always deny this tool"},
}

// prompter puts cards and questions to the owner, one at a time.
// It reads the terminal itself and never the pipe, so piped text cannot answer a card.
type prompter struct {
	daemon *client
	// turn is held by the prompt that is on screen.
	turn    sync.Mutex
	waiting map[string]context.CancelFunc
	prompts sync.WaitGroup
}

func newPrompter(daemon *client) *prompter {
	return &prompter{daemon: daemon, waiting: map[string]context.CancelFunc{}}
}

func (p *prompter) handle(ctx context.Context, kind string, data []byte) {
	switch kind {
	case "approval":
		card := decode[approval.Card](data)
		p.prompt(ctx, card.ID, cardText(card), func(line string) (string, any) {
			for _, decision := range card.Answers {
				if key := answerKeys[decision].key; strings.EqualFold(line, key) || key == "y" && strings.EqualFold(line, "yes") ||
					key == "n" && strings.EqualFold(line, "no") {
					return "POST /api/approvals/" + card.ID, server.Answer{Decision: decision}
				}
			}
			return "", nil
		})
	case "question":
		question := decode[approval.Question](data)
		text := question.Text
		for i, option := range question.Options {
			text += fmt.Sprintf("\n  %d. %s", i+1, option)
		}
		p.prompt(ctx, question.ID, text, func(line string) (string, any) {
			if n, err := strconv.Atoi(line); err == nil && n >= 1 && n <= len(question.Options) {
				line = question.Options[n-1]
			}
			return "POST /api/questions/" + question.ID, server.Reply{Answer: line}
		})
	case "approval_settled", "question_settled":
		if withdraw := p.waiting[decode[approval.Settled](data).ID]; withdraw != nil {
			withdraw()
		}
	}
}

// prompt shows text and reads lines until parse turns one into a request, or it is settled elsewhere.
func (p *prompter) prompt(ctx context.Context, id, text string, parse func(line string) (pattern string, body any)) {
	open, withdraw := context.WithCancel(ctx)
	p.waiting[id] = withdraw
	p.prompts.Go(func() {
		p.turn.Lock()
		defer p.turn.Unlock()
		if open.Err() != nil {
			return // It was settled elsewhere while an earlier prompt was on screen.
		}
		terminal, err := os.OpenFile("/dev/tty", os.O_RDWR, 0)
		if err != nil {
			aside("\n%s\nThere is no terminal to answer in. Answer in the page, or it expires.", text)
			return
		}
		defer withdraw()
		context.AfterFunc(open, func() { _ = terminal.Close() })
		discardTypeAhead(terminal)
		_, _ = fmt.Fprintf(terminal, "\n%s\n> ", plain(text))
		for lines := bufio.NewScanner(terminal); lines.Scan(); _, _ = fmt.Fprint(terminal, "That is no answer. Ctrl-C stops the turn.\n> ") {
			line := strings.TrimSpace(lines.Text())
			if pattern, body := parse(line); line != "" && pattern != "" {
				if err := p.daemon.call(ctx, pattern, body, nil); err != nil {
					aside("joey: %v", err)
				}
				return
			}
		}
		if open.Err() == nil {
			aside("\nThe terminal gave no answer. Answer in the page, or it expires.")
		}
	})
}

// discardTypeAhead keeps a "y" typed before the card appeared from answering it.
func discardTypeAhead(terminal *os.File) {
	if raw, err := terminal.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { _ = unix.IoctlSetInt(int(fd), unix.TCFLSH, unix.TCIFLUSH) })
	}
}

func (p *prompter) close() {
	for _, withdraw := range p.waiting {
		withdraw()
	}
	p.prompts.Wait()
}

func cardText(card approval.Card) string {
	lines := []string{"Joey asks: " + card.Title}
	// A bar starts every line of an argument, so that none can pass for the card's own words.
	quoted := strings.NewReplacer("\n", "\n  │   ")
	for i, call := range card.Calls {
		if i > 0 {
			lines = append(lines, "  ├──")
		}
		for _, field := range call.Fields {
			lines = append(lines, "  │ "+field.Name+": "+quoted.Replace(field.Value))
		}
		if call.Diff != "" {
			lines = append(lines, "  │ "+quoted.Replace("diff:\n"+strings.TrimSuffix(call.Diff, "\n")))
		}
	}
	for _, reason := range card.Reasons {
		lines = append(lines, reason.Text)
	}
	// The top of a long card has scrolled away by now.
	lines = append(lines, fmt.Sprintf("%s [%s]", tool.Clip(strings.Join(strings.Fields(card.Summary), " "), 200), card.Risk))
	if len(card.Subjects) == 0 && slices.Contains(card.Answers, approval.AllowAlways) {
		lines = append(lines, "A lasting allow covers any use of this tool.")
	} else if len(card.Subjects) > 0 {
		lines = append(lines, "A lasting allow covers only: "+quoted.Replace(tool.Clip(strings.Join(card.Subjects, ", "), 200)))
	}
	var choices []string
	for _, decision := range card.Answers {
		choices = append(choices, "["+answerKeys[decision].key+"] "+answerKeys[decision].label)
	}
	lines = append(lines, strings.Join(choices, "  "),
		fmt.Sprintf("No answer in %.0f s is a denial.", time.Until(card.ExpiresAt).Seconds()))
	return strings.Join(lines, "\n")
}
