package cli

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"rsc.io/qr"

	"joey/internal/proc"
	"joey/internal/server"
)

func openCommand(g *globals) *cobra.Command {
	return &cobra.Command{
		Use:   "open",
		Short: "Open the page, with a one-time pairing link",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			var invitation server.Invitation
			daemon, err := g.reach(command.Context())
			if err == nil {
				err = daemon.call(command.Context(), "POST /api/invitations", nil, &invitation)
			}
			if err != nil {
				return g.toastFailure(command.Context(), err)
			}
			printInvitation(invitation)
			openBrowser(command.Context(), invitation.Links[0])
			return nil
		},
	}
}

func printInvitation(invitation server.Invitation) {
	fmt.Printf("\n  Open  %s\n", invitation.Links[0])
	for _, link := range invitation.Links[1:] {
		fmt.Printf("  or    %s\n\n%s\n", link, qrCode(link))
	}
	fmt.Printf("  Code  %s\n\nThe link or the code works once, for ten minutes. `joey open` makes another.\n", invitation.Code)
}

// qrCode draws two rows per line, black on white whatever the terminal's colours.
func qrCode(text string) string {
	const margin = 2
	code, err := qr.Encode(text, qr.L)
	if err != nil {
		return ""
	}
	blocks := map[[2]bool]string{{false, false}: " ", {true, false}: "▀", {false, true}: "▄", {true, true}: "█"}
	var out strings.Builder
	for y := -margin; y < code.Size+margin; y += 2 {
		out.WriteString("  \x1b[30;107m")
		for x := -margin; x < code.Size+margin; x++ {
			out.WriteString(blocks[[2]bool{code.Black(x, y), code.Black(x, y+1)}])
		}
		out.WriteString("\x1b[0m\n")
	}
	return out.String()
}

// openBrowser does its best; the link is on the screen either way.
func openBrowser(ctx context.Context, link string) {
	if proc.Launch(ctx, "termux-open-url", link) != nil && os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY") != "" {
		_ = proc.Launch(ctx, "xdg-open", link)
	}
}
