package cli

import (
	"fmt"
	"log/slog"
	"os"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"joey/internal/android"
	"joey/internal/app"
	"joey/internal/secret"
)

func serveCommand(g *globals) *cobra.Command {
	options := app.Options{Version: version, Redactor: &secret.Redactor{}}
	command := &cobra.Command{
		Use:   "serve",
		Short: "Run the daemon",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) (err error) {
			ctx := command.Context()
			if options.Home, err = g.home(); err != nil {
				return err
			}
			options.Mock, runtime.MemProfileRate = g.mock, 0 // Nothing reads the heap profile.
			slog.SetDefault(options.Home.Logger(os.Stderr, options.Redactor))
			if android.FromPlayStore() {
				slog.Warn("The Play Store's Termux lets Joey start no programs and has no SMS. Install Termux from F-Droid or GitHub.")
			}
			daemon, err := app.Start(ctx, options)
			if err != nil {
				return err
			}
			// A heap this small is cheap to collect, and one that grows less leaves fewer half-empty pages behind.
			debug.SetGCPercent(50)
			slog.Info("started", "version", version, "port", daemon.Port, "lan", options.LAN, "mock", options.Mock)
			defer slog.Info("stopped")

			fmt.Printf("Joey %s is listening on port %d, with its data in %s\n", version, daemon.Port, options.Home)
			if options.Mock {
				fmt.Println("Mock mode: the model is scripted and the phone is simulated.")
			}
			if options.LAN {
				fmt.Println("Other devices on this network can reach it, over plain HTTP. Use a network that you trust.")
			}
			if options.Service { // What it prints goes into a log, which is no place for a pairing link.
				return daemon.Run(ctx)
			}
			invitation := daemon.Server.Invite()
			printInvitation(invitation)
			if daemon.FirstRun(ctx) {
				openBrowser(ctx, invitation.Links[0])
			}
			return daemon.Run(ctx)
		},
	}
	command.Flags().IntVar(&options.Port, "port", 8787, "the port of the page and the API")
	command.Flags().BoolVar(&options.LAN, "lan", false, "also listen on the local network")
	command.Flags().BoolVar(&options.Service, "service", false, "run under runit")
	_ = command.Flags().MarkHidden("service") // It fails only for a flag that does not exist.
	return command
}
