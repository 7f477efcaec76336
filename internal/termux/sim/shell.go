package sim

import (
	"context"
	"io"
	"os"
	"os/exec"
	"strings"

	"joey/internal/android"
)

// Shell is the owner's way to Android's shell user.
type Shell string

// The ways.
const (
	Rish Shell = "rish"
	// ADB is connected to this phone, and lists someone else's first.
	ADB Shell = "adb"
	// ShellStopped has both installed, and neither running.
	ShellStopped Shell = "stopped"
	// ForeignDevice is adb with only someone else's phone. What is run there shows in Acts.
	ForeignDevice Shell = "foreign"
	NoShell       Shell = "none"
)

const ownSerial, foreignSerial = "127.0.0.1:37215", "192.0.2.7:5555"

func rish(c *call) reply {
	switch {
	case c.Shell != Rish:
		return complain(1, "Server is not running")
	case len(c.args) != 2 || c.args[0] != "-c":
		return complain(1, "rish: unknown option")
	}
	return reply{script: c.args[1]}
}

func adb(c *call) reply {
	if len(c.args) == 1 && c.args[0] == "devices" {
		return say("List of devices attached\n%s", map[Shell]string{
			ADB:           foreignSerial + "\tdevice\n" + ownSerial + "\tdevice\n",
			ForeignDevice: foreignSerial + "\tdevice\n",
			ShellStopped:  ownSerial + "\toffline\n",
		}[c.Shell])
	}
	if len(c.args) < 4 || c.args[0] != "-s" || c.args[2] != "shell" {
		return complain(1, "adb: unknown command")
	}
	// It joins its words without quoting them.
	serial, script := c.args[1], strings.Join(c.args[3:], " ")
	switch {
	case serial == ownSerial && c.Shell == ADB:
		return reply{script: script}
	case serial == foreignSerial && c.Shell != ShellStopped:
		c.did(serial, script, "")
		return reply{}
	}
	return complain(1, "adb: device '%s' not found", serial)
}

// runAsShellUser gives a script to a real shell that has only the simulated system's programs on its PATH.
func (p Phone) runAsShellUser(script string, stdout io.Writer) (exitCode int) {
	shell := exec.CommandContext(context.Background(), android.Shell(), "-c", script)
	shell.Dir, shell.Env = p.path("system"), append(os.Environ(), "PATH="+p.path("system"))
	shell.Stdout, shell.Stderr = stdout, os.Stderr
	_ = shell.Run()
	return shell.ProcessState.ExitCode()
}
