package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"unicode"

	"joey/internal/session"
	"joey/internal/tool"
)

// plain drops control characters, with which a model's words could redraw the terminal and fake a card.
func plain(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text)
}

func decode[Event any](data []byte) (event Event) {
	_ = json.Unmarshal(data, &event) // The daemon encoded this same type.
	return event
}

// printer shows a turn: the answer on standard output, and the rest on standard error.
type printer struct {
	// asJSON prints each event as it came instead.
	asJSON    bool
	midLine   bool
	summaries map[string]string
	output    liveOutput
	// lastWords is the answer since the last call, or why there is none.
	lastWords strings.Builder
}

func (p *printer) print(kind string, data []byte) {
	switch kind {
	case "tool_start":
		p.lastWords.Reset()
	case "text":
		p.lastWords.WriteString(decode[session.Text](data).Text)
	case "notice", "error":
		p.lastWords.WriteString(" " + decode[session.Remark](data).Message)
	}
	if p.asJSON {
		fmt.Println(string(data))
		return
	}
	p.output.clear()
	if kind == "text" {
		text := plain(decode[session.Text](data).Text)
		fmt.Print(text)
		p.midLine = !strings.HasSuffix(text, "\n")
		return
	}
	if kind != "thinking" && kind != "answered" {
		p.endLine()
	}
	switch kind {
	case "queued":
		aside("Waiting for the conversation's earlier turn.")
	case "tool_start":
		start := decode[session.ToolStart](data)
		if p.summaries == nil {
			p.summaries = map[string]string{}
		}
		p.summaries[start.ID] = start.Summary
	case "tool_output":
		p.output.print(decode[session.ToolOutput](data).Text)
	case "tool_result":
		p.output = liveOutput{}
		call := decode[session.ToolResult](data)
		switch summary := p.summaries[call.ID]; {
		case call.Result.Status == tool.OK:
			aside("✓ %s (%d ms)", summary, call.Result.DurationMS)
		case call.Result.Code == "denied_by_owner":
			aside("✗ %s: denied.", summary) // The rest of its error is for the model.
		default:
			aside("✗ %s: %s. %s", summary, call.Result.Status, call.Result.Error)
		}
	case "plan":
		for _, call := range decode[session.Plan](data).Calls {
			aside("• %s", strings.TrimSpace(call.Summary+" "+call.Problem))
		}
		aside("Nothing has run. Approve or edit the plan in the page.")
	case "todo":
		for _, item := range decode[session.Todos](data).Items {
			aside("[%s] %s", map[string]string{"pending": " ", "doing": "…", "done": "x"}[item.Status], item.Text)
		}
	case "notice", "error", "status":
		aside("joey: %s", decode[session.Remark](data).Message)
	}
}

func (p *printer) endLine() {
	if p.midLine {
		fmt.Println()
		p.midLine = false
	}
}

func aside(format string, args ...any) { fmt.Fprintln(os.Stderr, plain(fmt.Sprintf(format, args...))) }
