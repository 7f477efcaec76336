// Package shell declares the tools that run commands, and reads a command line for the gate.
//
// An allowed command runs as the daemon's user and can do whatever that user can. Nothing here is a sandbox.
package shell

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"joey/internal/android"
	"joey/internal/background"
	"joey/internal/proc"
	"joey/internal/tool"
	"joey/internal/workspace"
)

const (
	usualTime = 30 * time.Second
	mostTime  = 30 * time.Minute
	maxOutput = 128 << 10
)

type execInput struct {
	Command    string `json:"command"`
	Timeout    int    `json:"timeout,omitempty" jsonschema:"seconds; default 30"`
	Background bool   `json:"background,omitempty" jsonschema:"keep it running; default 1 h"`
}

// Tools returns the shell's tools.
func Tools(runner *proc.Runner, space *workspace.Workspace, commands *background.Commands) []*tool.Tool {
	return append([]*tool.Tool{execTool(runner, space, commands)}, backgroundTools(commands)...)
}

func execTool(runner *proc.Runner, space *workspace.Workspace, commands *background.Commands) *tool.Tool {
	return tool.New(tool.Spec[execInput, any]{
		Info: tool.Info{
			Name: "shell_exec", Family: "shell", Title: "Run a shell command", Risk: tool.Danger,
			Core: true, Sends: true, Outside: workspace.CommandOutput,
			Doc:      "Run a POSIX sh command in the workspace. Nothing that it starts outlives it.",
			Keywords: []string{"run_shell", "bash", "terminal", "command", "命令", "终端"},
			Subject:  func(typed string) (string, error) { return trim(typed), nil },
			Within:   starts,
			Rule:     func(pattern string, regex bool) (string, error) { return checkAllow(pattern, regex, space) },
		},
		Prepare: func(in *execInput) (tool.Action, error) {
			most := mostTime
			if in.Background {
				most = background.MaxLifetime
			}
			if seconds := int(most.Seconds()); in.Timeout < 0 || in.Timeout > seconds {
				return tool.Action{}, tool.BadArgument("timeout", fmt.Sprintf("must be from 1 to %d", seconds))
			}
			action, err := describe(in.Command, space.Dir, false, space)
			if err == nil && in.Background {
				action = inBackground(action)
			}
			return action, err
		},
		Run: func(ctx context.Context, caller tool.Caller, in execInput) (any, error) {
			timeout := time.Duration(in.Timeout) * time.Second
			if in.Background {
				return start(ctx, commands, background.Spec{Line: in.Command, Lifetime: cmp.Or(timeout, usualLifetime)})
			}
			timeout = cmp.Or(timeout, usualTime)
			var result proc.Result
			if err := space.Expose(ctx, func() (err error) {
				result, err = runner.Run(ctx, proc.Command{
					Name: android.Shell(), Args: []string{"-c", "--", in.Command}, Dir: space.Dir,
					Timeout: timeout, MaxOutput: maxOutput, Long: true, Live: caller.Live,
				})
				return err
			}); err != nil {
				return nil, err
			}
			return &ended{result, leftBehind(in.Command)}, result.Fault(timeout)
		},
	})
}

type ended struct {
	proc.Result
	Note string `json:"note,omitempty"`
}

// leftBehind keeps the success of `server &` from being taken to mean that a server runs.
func leftBehind(line string) string {
	found := read(line, "/")
	if !found.detaches || slices.ContainsFunc(found.commands, func(c command) bool { return c.isOneOf(" wait kill ") }) {
		return ""
	}
	return "What is started with & is ended when the command ends. To keep it running, use background and no &."
}
