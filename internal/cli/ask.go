package cli

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/tmaxmax/go-sse"
	"golang.org/x/term"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"joey/internal/agent"
	"joey/internal/fault"
	"joey/internal/server"
	"joey/internal/session"
)

func askCommand(g *globals) *cobra.Command {
	var request server.ChatRequest
	var resume, voice, plan bool
	out := &printer{}
	command := &cobra.Command{
		Use:   "ask [message]",
		Short: "Send a message and stream the answer",
		Long: "Send a message and stream the answer to standard output. Tool calls go to standard error.\n" +
			"Piped text is the message, or is added to it. Cards are answered in the terminal, or in the page.",
		Example: "  joey ask 'check my battery'\n  git diff | joey ask 'what changed?'",
		Args: func(command *cobra.Command, words []string) error {
			if voice {
				return cobra.NoArgs(command, words)
			}
			return nil
		},
		RunE: func(command *cobra.Command, words []string) (err error) {
			ctx := command.Context()
			if voice {
				defer func() { err = g.toastFailure(ctx, err) }()
			}
			daemon, err := g.reach(ctx)
			if err != nil {
				return err
			}
			if plan {
				request.Mode = "plan"
			}
			if resume {
				var latest server.List[session.Session]
				if err := daemon.call(ctx, "GET /api/sessions?limit=1", nil, &latest); err != nil {
					return err
				}
				if len(latest.Items) > 0 {
					request.SessionID = latest.Items[0].ID
				}
			}
			if voice {
				return g.askAloud(ctx, daemon, request, out)
			}
			request.Message = strings.Join(words, " ")
			if request.Piped, err = readPipe(ctx); err != nil {
				return err
			}
			if request.Message == "" {
				request.Message, request.Piped = request.Piped, ""
			}
			return ask(ctx, daemon, request, out)
		},
	}
	command.Flags().BoolVar(&out.asJSON, "json", false, "print each event as one line of JSON")
	command.Flags().BoolVar(&plan, "plan", false, "show a plan, and run nothing")
	command.Flags().BoolVar(&voice, "voice", false, "listen for the message, and speak the answer")
	command.Flags().StringVarP(&request.SessionID, "session", "s", "", "go on in the conversation with this ID")
	command.Flags().BoolVarP(&resume, "continue", "c", false, "go on in the latest conversation")
	command.MarkFlagsMutuallyExclusive("session", "continue")
	return command
}

// readPipe reads one byte past the limit, so that the daemon refuses what is too long.
func readPipe(ctx context.Context) (string, error) {
	if term.IsTerminal(int(os.Stdin.Fd())) {
		return "", nil
	}
	decoded := transform.NewReader(os.Stdin, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
	// Nothing interrupts a read of standard input, so Ctrl-C leaves it behind.
	var text []byte
	read := make(chan error, 1)
	go func() {
		var err error
		text, err = io.ReadAll(io.LimitReader(decoded, session.MaxMessage+1))
		read <- err
	}()
	select {
	case <-ctx.Done():
		return "", errReported
	case err := <-read:
		if len(text) > session.MaxMessage {
			return string(text), err
		}
		return strings.TrimRight(string(text), "\r\n"), err
	}
}

// envelope is what every event has, and what the last one adds.
type envelope struct {
	Type       string           `json:"type"`
	SessionID  string           `json:"session_id"`
	TurnID     string           `json:"turn_id"`
	StopReason agent.StopReason `json:"stop_reason"`
}

func ask(ctx context.Context, daemon *client, request server.ChatRequest, out *printer) error {
	// Ctrl-C stops the turn, and the stream then ends by itself.
	lasting := context.WithoutCancel(ctx)
	body, err := daemon.open(lasting, "POST /api/chat", request)
	if err != nil {
		return err
	}
	defer func() { _ = body.Close() }()
	owner := newPrompter(daemon)
	defer owner.close()

	for event, err := range sse.Read(body, &sse.ReadConfig{MaxEventSize: 8 * server.MaxBody}) {
		data := []byte(event.Data)
		var head envelope
		if err != nil || json.Unmarshal(data, &head) != nil {
			continue
		}
		out.print(head.Type, data)
		owner.handle(lasting, head.Type, data)
		switch {
		case head.Type == "session":
			stop := "POST /api/sessions/" + head.SessionID + "/stop?turn_id=" + head.TurnID
			defer context.AfterFunc(ctx, func() {
				if err := daemon.call(lasting, stop, nil, nil); err != nil {
					aside("joey: %v", fault.From(err))
				}
			})()
		case head.Type == "done" && head.StopReason == agent.Answered:
			return nil
		case head.Type == "done":
			return errReported
		}
	}
	out.endLine()
	return &fault.Error{
		Code:    "connection_lost",
		Message: "The daemon went away before the turn ended.",
		Fix:     "Start it with `joey serve`; the conversation then shows what was interrupted.",
	}
}
