package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"joey/internal/android"
	"joey/internal/app"
	"joey/internal/fault"
	"joey/internal/server"
	"joey/internal/service"
	"joey/internal/termux"
)

// device is the phone, for a command that drives it without the daemon. The func cleans up.
func (g *globals) device() (app.Device, func(), error) {
	home, err := g.home()
	if err != nil {
		return app.Device{}, nil, err
	}
	// The daemon's own folder of children is swept by whoever opens it.
	children, err := os.MkdirTemp("", "joey-children")
	if err != nil {
		return app.Device{}, nil, err
	}
	cleanUp := func() { _ = os.RemoveAll(children) }
	runner, err := home.Runner(children, os.Getenv("PATH"), g.mock)
	if err != nil {
		cleanUp()
		return app.Device{}, nil, err
	}
	return home.Device(runner), cleanUp, nil
}

// reach is connect, after starting a service that Android has killed.
func (g *globals) reach(ctx context.Context) (*client, error) {
	daemon, err := connect(g)
	if err != nil || g.mock || service.InstalledFor(android.Prefix()) == "" || daemon.healthy(ctx) {
		return daemon, err
	}
	manager, cleanUp, err := g.manager()
	if err != nil {
		return nil, err
	}
	defer cleanUp()
	if manager.Installed() {
		err = manager.Revive(ctx)
	}
	return daemon, err
}

// toastFailure also shows a command's failure on the phone, since a tap or a shortcut has no terminal.
func (g *globals) toastFailure(ctx context.Context, failure error) error {
	if failure == nil || errors.Is(failure, errReported) {
		return failure
	}
	if device, cleanUp, err := g.device(); err == nil {
		defer cleanUp()
		_ = device.Phone.ShowToast(ctx, "Joey: "+fault.From(failure).Error()) // It is on standard error too.
	}
	return failure
}

// handOver sends the daemon something from Android, and opens the page if it says to.
func (g *globals) handOver(ctx context.Context, pattern string, body any) (opening server.Opening, err error) {
	daemon, err := g.reach(ctx)
	if err == nil {
		err = daemon.call(ctx, pattern, body, &opening)
	}
	if opening.Link != "" {
		openBrowser(ctx, opening.Link)
	}
	return opening, g.toastFailure(ctx, err)
}

// tapCommand is what a notification runs.
func tapCommand(g *globals) *cobra.Command {
	return &cobra.Command{Use: "tap TOKEN", Hidden: true, Args: cobra.ExactArgs(1), RunE: func(command *cobra.Command, args []string) error {
		_, err := g.handOver(command.Context(), "POST /api/taps", server.Tap{Token: args[0]})
		return err
	}}
}

func shareCommand(g *globals) *cobra.Command {
	return &cobra.Command{
		Use:   "share LINK|FILE",
		Short: "Open the page with a link or a file, ready for your question",
		Args:  cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) (err error) {
			shared := server.Shared{Text: args[0]}
			if _, absent := os.Stat(args[0]); absent == nil || filepath.IsAbs(args[0]) {
				shared.Text = ""
				if shared.Path, err = filepath.Abs(args[0]); err != nil {
					return err
				}
			}
			opening, err := g.handOver(command.Context(), "POST /api/shares", shared)
			if err == nil {
				fmt.Printf("It waits in Joey's page: %s\n", opening.Link)
			}
			return err
		},
	}
}

// askAloud listens for a message, and speaks the answer. A card goes to the notification shade.
func (g *globals) askAloud(ctx context.Context, daemon *client, request server.ChatRequest, out *printer) error {
	device, cleanUp, err := g.device()
	if err != nil {
		return err
	}
	defer cleanUp()
	if err := device.Phone.Missing(termux.Dialog); err != nil {
		return err
	}
	if request.Message, err = device.Phone.Listen(ctx, "Ask Joey"); err != nil {
		return err
	} else if request.Message == "" {
		aside("Nothing was heard.")
		return errReported
	}
	aside("> %s", request.Message)
	err = ask(ctx, daemon, request, out)
	if words := strings.NewReplacer("*", "", "`", "", "#", "", "|", " ").Replace(out.lastWords.String()); strings.TrimSpace(words) != "" {
		err = errors.Join(err, device.Phone.Speak(ctx, words, termux.Voice{}))
	}
	return err
}
