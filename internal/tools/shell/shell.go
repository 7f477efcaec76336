// Package shell declares the tool that runs commands.
//
// An allowed command runs as the daemon's user and can do whatever that user can. Nothing here is a sandbox.
package shell

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"joey/internal/android"
	"joey/internal/proc"
	"joey/internal/tool"
	"joey/internal/workspace"
)

const (
	usualSeconds = 30
	mostSeconds  = 1800
	maxOutput    = 128 << 10
	// maxCommand stays under Linux's limit for one argument.
	maxCommand = 100 << 10
)

type input struct {
	Command string `json:"command"`
	Timeout int    `json:"timeout,omitempty" jsonschema:"seconds; default 30"`
}

// Tool returns shell_exec.
func Tool(runner *proc.Runner, space *workspace.Workspace) *tool.Tool {
	return tool.New(tool.Spec[input, *proc.Result]{
		Info: tool.Info{
			Name: "shell_exec", Family: "shell", Title: "Run a shell command", Risk: tool.Danger,
			Core: true, Sends: true, Outside: workspace.CommandOutput,
			Doc:      "Run a POSIX sh command in the workspace. Nothing that it starts outlives it.",
			Keywords: []string{"run_shell", "bash", "terminal", "command", "命令", "终端"},
			Subject:  func(typed string) (string, error) { return trim(typed), nil },
			Within:   starts,
		},
		Prepare: func(in *input) (tool.Action, error) {
			if in.Timeout < 0 || in.Timeout > mostSeconds {
				return tool.Action{}, tool.BadArgument("timeout", fmt.Sprintf("must be from 1 to %d", mostSeconds))
			}
			return Describe(in.Command, space.Dir, space)
		},
		Run: func(ctx context.Context, caller tool.Caller, in input) (*proc.Result, error) {
			timeout := time.Duration(cmp.Or(in.Timeout, usualSeconds)) * time.Second
			var result proc.Result
			if err := space.Expose(ctx, func() (err error) {
				result, err = runner.Run(ctx, proc.Command{
					Name: android.Shell(), Args: []string{"-c", "--", in.Command}, Dir: space.Dir, Timeout: timeout, MaxOutput: maxOutput, Long: true,
					Live: caller.Live,
				})
				return err
			}); err != nil {
				return nil, err
			}
			return &result, result.Fault(timeout)
		},
	})
}

// Describe gives the action of a command line that would run in the folder dir, an absolute path.
// A fault of kind Denied is a built-in refusal.
func Describe(command, dir string, space *workspace.Workspace) (tool.Action, error) {
	if strings.TrimSpace(command) == "" || len(command) > maxCommand || strings.ContainsRune(command, 0) {
		return tool.Action{}, tool.BadArgument("command", "must be text of 1 byte to 100 KiB")
	}
	action := describe(command, space)
	action.RunsCode = true
	return action, nil
}
