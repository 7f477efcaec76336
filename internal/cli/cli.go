// Package cli is the joey command.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/spf13/cobra"

	"joey/internal/android"
	"joey/internal/app"
	"joey/internal/document/pdftext"
	"joey/internal/fault"
	"joey/internal/termux/sim"
)

// version is set by the release build.
var version = "dev"

// errReported ends a command that has already said what went wrong.
var errReported = errors.New("reported")

// Main runs the command line and returns the exit code.
func Main() int {
	args := os.Args[1:]
	if len(args) > 0 && args[0] == sim.Subcommand {
		return sim.Main(args[1:], os.Stdin, os.Stdout)
	}
	if len(args) > 0 && args[0] == pdftext.Subcommand {
		return pdftext.Main(args[1:])
	}
	// Whatever Joey creates is private, the socket and SQLite's side files included.
	syscall.Umask(0o077)
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	// Listening for a hangup would undo nohup.
	if !signal.Ignored(syscall.SIGHUP) {
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	defer stop()
	// A second signal ends the process at once, which loses nothing either.
	context.AfterFunc(ctx, stop)

	err := android.Prepare()
	if err == nil {
		err = root().ExecuteContext(ctx)
	}
	if err == nil {
		return 0
	}
	if problem := fault.From(err); problem.Code != "internal" {
		err = problem
	}
	if !errors.Is(err, errReported) {
		fmt.Fprintln(os.Stderr, "joey:", plain(err.Error()))
	}
	return 1
}

// globals are the flags of every command.
type globals struct{ mock bool }

func (g *globals) home() (app.Home, error) { return app.FindHome(g.mock) }

func root() *cobra.Command {
	command := &cobra.Command{
		Use:           "joey",
		Short:         "An agent that lives in your phone and asks before it acts",
		Version:       version,
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	g := &globals{}
	command.PersistentFlags().BoolVar(&g.mock, "mock", false, "use a scripted model, a simulated phone and a data folder of their own")
	command.AddCommand(serveCommand(g), askCommand(g), openCommand(g), tokenCommand(g), backupCommand(g), restoreCommand(g))
	command.AddCommand(doctorCommand(g), serviceCommand(g), shareCommand(g), tapCommand(g), &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  cobra.NoArgs,
		Run:   func(*cobra.Command, []string) { fmt.Printf("joey %s %s/%s\n", version, runtime.GOOS, runtime.GOARCH) },
	})
	return command
}
