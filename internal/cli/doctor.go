package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"joey/internal/android"
	"joey/internal/config"
	"joey/internal/doctor"
	"joey/internal/server"
	"joey/internal/tool"
)

func doctorCommand(g *globals) *cobra.Command {
	var fix, asJSON bool
	command := &cobra.Command{
		Use:   "doctor [--fix [CHECK]]",
		Short: "Check what Joey can do on this device, and say how to mend the rest",
		Long: "Check what Joey can do on this device. Checking sends nothing and opens no prompt, and works while Joey is down.\n" +
			"--fix mends all that needs nothing from you. With a check's name, it may have Android ask you, or install\n" +
			"something: python is Python itself, and python_packages is numpy, pandas and their like.",
		Args: func(command *cobra.Command, args []string) error {
			if fix {
				return cobra.MaximumNArgs(1)(command, args)
			}
			return cobra.NoArgs(command, args)
		},
		RunE: func(command *cobra.Command, args []string) error {
			check := strings.Join(args, "")
			if check == doctor.PythonCheck || check == doctor.PackagesCheck {
				aside("Installing what is missing. This can take several minutes.")
			}
			report, err := g.examine(command.Context(), fix, check)
			switch {
			case report.Checks == nil:
			case asJSON:
				fmt.Println(string(tool.JSON(report)))
			default:
				printReport(report)
			}
			if err == nil && !report.Healthy {
				return errReported
			}
			return err
		},
	}
	command.Flags().BoolVar(&fix, "fix", false, "mend what can be mended")
	command.Flags().BoolVar(&asJSON, "json", false, "print the report as JSON")
	return command
}

// examine asks the daemon, since it is its view of the phone that counts, or else looks for itself.
func (g *globals) examine(ctx context.Context, fix bool, check string) (report doctor.Report, err error) {
	daemon, err := connect(g)
	if err != nil {
		return report, err
	}
	if daemon.healthy(ctx) {
		if fix {
			if err = daemon.call(ctx, "POST /api/diagnostics/fix", server.FixRequest{Check: check}, &report); err == nil {
				return report, nil
			}
		}
		if unread := daemon.call(ctx, "GET /api/diagnostics", nil, &report); unread != nil {
			return report, unread
		}
		return report, err
	}

	aside("Joey is not running on %s.", daemon.home)
	device, cleanUp, err := g.device()
	if err != nil {
		return report, err
	}
	defer cleanUp()
	saved, _ := config.Read(string(daemon.home)) // The doctor reports a file that cannot be read.
	android.UseDNS(saved.Network.DNS)
	examiner := device.Doctor(g.mock, daemon.healthy)
	if fix {
		return examiner.Fix(ctx, check)
	}
	return examiner.Examine(ctx), nil
}

func printReport(report doctor.Report) {
	marks := map[doctor.Status]string{doctor.OK: "✓", doctor.Restricted: "!", doctor.Missing: "✗"}
	for _, check := range report.Checks {
		mark, status := marks[check.Status], string(check.Status)
		if check.Unconfirmed {
			mark, status = "?", status+", unconfirmed"
		}
		lines := []string{fmt.Sprintf("%s %s: %s", mark, check.Title, status)}
		if check.Status != doctor.OK {
			lines = append(lines, check.Detail)
			if len(check.Packages) > 0 {
				lines = append(lines, "Missing: "+strings.Join(check.Packages, ", ")+".")
			}
			lines = append(lines, check.Fix)
		}
		if check.Repair != "" && !strings.Contains(check.Fix, "--fix") {
			lines = append(lines, "Or run `joey doctor --fix "+check.ID+"`.")
		}
		fmt.Println(plain(strings.ReplaceAll(strings.Join(lines, "\n"), "\n", "\n    ")))
	}
}
