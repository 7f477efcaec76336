package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"joey/internal/android"
	"joey/internal/fault"
	"joey/internal/service"
)

// manager controls the service of this data folder. The func cleans up. Where there is no Termux it fails.
func (g *globals) manager() (*service.Manager, func(), error) {
	daemon, err := connect(g)
	if err != nil {
		return nil, nil, err
	}
	device, cleanUp, err := g.device()
	if err != nil {
		return nil, nil, err
	}
	manager, err := device.Service(daemon.healthy)
	if err != nil {
		cleanUp()
		return nil, nil, err
	}
	return manager, cleanUp, nil
}

func (c *client) healthy(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	return c.call(ctx, "GET /api/health", nil, nil) == nil
}

// serviceAction is the work of one `joey service` command.
type serviceAction func(*cobra.Command, *service.Manager) error

func (g *globals) serviceVerb(name, short string, action serviceAction) *cobra.Command {
	return &cobra.Command{Use: name, Short: short, Args: cobra.NoArgs, RunE: func(command *cobra.Command, _ []string) error {
		if g.mock {
			return &fault.Error{Code: "service_mock", Message: "The service runs the real Joey only.", Fix: "Leave out --mock, or run `joey serve --mock`."}
		}
		// There is one service, and these commands mean it, wherever it keeps its data.
		dir := cmp.Or(os.Getenv("AGENT_HOME"), service.InstalledFor(android.Prefix()))
		if err := os.Setenv("AGENT_HOME", dir); err != nil {
			return err
		}
		home, err := g.home()
		if err != nil {
			return err
		}
		if dir == "" {
			// Finding the default folder creates it, even after a purge. This removes it only if it is empty.
			defer func() { _ = syscall.Rmdir(string(home)) }()
		}
		manager, cleanUp, err := g.manager()
		if err != nil {
			return err
		}
		defer cleanUp()
		return action(command, manager)
	}}
}

func serviceCommand(g *globals) *cobra.Command {
	quietly := func(change func(*service.Manager, context.Context) error) serviceAction {
		return func(command *cobra.Command, manager *service.Manager) error {
			return change(manager, command.Context())
		}
	}
	aloud := func(change func(*service.Manager, context.Context) error) serviceAction {
		return func(command *cobra.Command, manager *service.Manager) error {
			err := change(manager, command.Context())
			if err == nil {
				printRunning(command.Context(), manager)
			}
			return err
		}
	}
	command := &cobra.Command{
		Use: "service", Short: "Keep Joey running under Termux", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(
		installCommand(g), uninstallCommand(g), serviceLogCommand(g), standbyCommand(g), finishCommand(),
		g.serviceVerb("start", "Start the service, and keep it running", aloud((*service.Manager).Start)),
		g.serviceVerb("stop", "Stop the service until you start it, across reboots too", aloud((*service.Manager).Stop)),
		g.serviceVerb("restart", "Restart the service", aloud((*service.Manager).Restart)),
		g.serviceVerb("boot", "Start the service unless you stopped it (for Termux:Boot)", quietly((*service.Manager).Boot)),
		g.serviceVerb("watchdog", "Bring the service back if Android killed it (for the job scheduler)", quietly((*service.Manager).Watchdog)),
		g.serviceVerb("status", "Show each part of the service; exit with 1 unless Joey runs", func(command *cobra.Command, manager *service.Manager) error {
			if manager.Installed() {
				printParts(manager.Parts(command.Context()))
			} else {
				fmt.Println("Joey is not set up as a service. `joey service install` does that.")
			}
			if !printRunning(command.Context(), manager) {
				return errReported
			}
			return nil
		}),
	)
	return command
}

func printParts(parts []service.Part) {
	const row = "  %-9s %-8s %s"
	for _, part := range parts {
		for line := range strings.SplitSeq(part.Detail, "\n") {
			fmt.Println(strings.TrimRight(fmt.Sprintf(row, part.ID, part.State, plain(line)), " "))
			part.ID, part.State = "", ""
		}
	}
}

func printRunning(ctx context.Context, manager *service.Manager) (running bool) {
	running, byHand := manager.Running(ctx)
	switch {
	case byHand:
		fmt.Println("A Joey that was started by hand is running. The service cannot start or stop that one, and waits for it to end.")
	case running:
		fmt.Println("Joey is running.")
	default:
		fmt.Println("Joey is not running.")
	}
	return running
}

func installCommand(g *globals) *cobra.Command {
	var port int
	var lan bool
	command := g.serviceVerb("install", "Set up and start the service, or upgrade it to this binary", func(command *cobra.Command, manager *service.Manager) error {
		var settings service.Settings
		if command.Flags().Changed("port") {
			settings.Port = &port
		}
		if command.Flags().Changed("lan") {
			settings.LAN = &lan
		}
		fmt.Println("Setting up the service. That takes up to a minute.")
		report, err := manager.Install(command.Context(), settings)
		if err != nil {
			return err
		}
		fmt.Printf("Joey %s is installed.\n", version)
		printParts(report.Parts)
		if !printRunning(command.Context(), manager) {
			return nil
		}
		if report.LAN {
			fmt.Println("Other devices on this network can reach it, over plain HTTP. `joey service install --lan=false` ends that.")
		}
		fmt.Println("`joey open` opens its page, and `joey doctor` shows what the phone still needs.")
		if !report.First || !term.IsTerminal(int(os.Stdout.Fd())) {
			return nil
		}
		open := openCommand(g)
		open.SetContext(command.Context())
		return open.RunE(open, nil)
	})
	command.Flags().IntVar(&port, "port", service.DefaultPort, "the port of the page and the API; an upgrade keeps it")
	command.Flags().BoolVar(&lan, "lan", false, "also listen on the local network; an upgrade keeps it")
	return command
}

func uninstallCommand(g *globals) *cobra.Command {
	var purge bool
	command := g.serviceVerb("uninstall", "Take the service down, and keep the data", func(command *cobra.Command, manager *service.Manager) error {
		home, err := g.home()
		if err != nil {
			return err
		}
		installed := manager.Installed()
		notes, err := manager.Uninstall(command.Context(), purge)
		for _, note := range notes {
			fmt.Println(plain(note))
		}
		switch {
		case err != nil:
		case purge:
			fmt.Printf("The service and the data in %s are removed.\n", home)
		case installed:
			fmt.Printf("The service is removed. Your data stays in %s\n", home)
		}
		return err
	})
	command.Flags().BoolVar(&purge, "purge", false, "also delete the data folder: conversations, keys and the workspace")
	return command
}

func serviceLogCommand(g *globals) *cobra.Command {
	var count uint16
	command := g.serviceVerb("log", "Print what the service last said", func(_ *cobra.Command, manager *service.Manager) error {
		for _, line := range manager.Log(int(count)) {
			fmt.Println(plain(line))
		}
		return nil
	})
	command.Flags().Uint16VarP(&count, "lines", "n", 40, "how many lines")
	return command
}

// standbyCommand is for runit's run script.
func standbyCommand(g *globals) *cobra.Command {
	return &cobra.Command{Use: "standby -- COMMAND", Hidden: true, Args: cobra.MinimumNArgs(1), RunE: func(command *cobra.Command, args []string) error {
		// A signal that was caught here would never reach the daemon.
		signal.Reset(os.Interrupt, syscall.SIGTERM)
		home, err := g.home()
		if err != nil || command.Context().Err() != nil {
			return err
		}
		return service.Standby(string(home), args)
	}}
}

// finishCommand is for runit's finish script. It prints the seconds to wait before the next start.
func finishCommand() *cobra.Command {
	return &cobra.Command{Use: "finish -- EXIT_CODE STATUS", Hidden: true, Args: cobra.ExactArgs(2), RunE: func(_ *cobra.Command, args []string) error {
		exitCode, codeErr := strconv.Atoi(args[0])
		status, statusErr := strconv.Atoi(args[1])
		if err := errors.Join(codeErr, statusErr); err != nil {
			return err
		}
		pause, err := service.Finish(android.Prefix(), exitCode, syscall.WaitStatus(status).Signal())
		if err == nil {
			fmt.Println(int(pause.Seconds()))
		}
		return err
	}}
}
