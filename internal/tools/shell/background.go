package shell

import (
	"cmp"
	"context"
	"time"

	"joey/internal/background"
	"joey/internal/proc"
	"joey/internal/tool"
	"joey/internal/workspace"
)

const (
	usualLifetime = time.Hour
	// settleTime is how long a start is watched, so that a command that fails at once is not called a success.
	settleTime = 500 * time.Millisecond
	// usualOutput is how much of the end of a command's output the model reads, in bytes.
	usualOutput = 4 << 10
)

// inBackground sets a background call apart from the same command in the foreground: no rule allows it.
func inBackground(action tool.Action) tool.Action {
	commands := action.Commands
	action.Summary += ", in the background"
	action.Identity += "\x00background"
	action.Commands = func() []tool.Command {
		all := commands()
		for i := range all {
			all[i].Obstacle = cmp.Or(all[i].Obstacle, tool.InBackground)
		}
		return all
	}
	return action
}

type started struct {
	background.ProcessOutput
	Note string `json:"note,omitempty"`
}

func start(ctx context.Context, commands *background.Commands, spec background.Spec) (*started, error) {
	id, err := commands.Start(ctx, spec)
	if err != nil {
		return nil, err
	}
	settling, cancel := context.WithTimeout(ctx, settleTime)
	defer cancel()
	_, _ = commands.Wait(settling, id) // It is meant to outlast this.
	process, err := commands.Output(id, usualOutput)
	if err == nil && process.ExitCode != nil {
		err = proc.Result{ExitCode: *process.ExitCode}.Fault(spec.Lifetime)
	}
	return &started{process, leftBehind(spec.Line)}, err
}

type processInput struct {
	ID string `json:"id" jsonschema:"from shell_exec or shell_list"`
}

type outputInput struct {
	processInput
	Bytes int `json:"bytes,omitempty" range:"1,65536" jsonschema:"how much of the end; default 4096"`
}

type processList struct {
	Items []background.Process `json:"items"`
}

func backgroundTools(commands *background.Commands) []*tool.Tool {
	output := func(id string, limit int) (*background.ProcessOutput, error) {
		process, err := commands.Output(id, limit)
		if err != nil {
			return nil, err
		}
		return &process, nil
	}
	return []*tool.Tool{
		tool.New(tool.Spec[struct{}, processList]{
			Info: tool.Info{
				Name: "shell_list", Family: "shell", Title: "List background commands", Risk: tool.Safe, ReadOnly: true,
				Doc:      "List the background commands that run, and those that lately ended.",
				Keywords: []string{"background commands", "background processes", "still running", "后台命令", "后台进程"},
			},
			Run: func(context.Context, tool.Caller, struct{}) (processList, error) {
				return processList{commands.List()}, nil
			},
		}),
		tool.New(tool.Spec[outputInput, *background.ProcessOutput]{
			Info: tool.Info{
				Name: "shell_output", Family: "shell", Title: "Read a background command's output", Risk: tool.Safe, ReadOnly: true,
				Outside:  workspace.CommandOutput,
				Doc:      "Get a background command's state and the end of its output.",
				Keywords: []string{"background output", "background log", "后台输出", "后台日志"},
			},
			Run: func(_ context.Context, _ tool.Caller, in outputInput) (*background.ProcessOutput, error) {
				return output(in.ID, cmp.Or(in.Bytes, usualOutput))
			},
		}),
		tool.New(tool.Spec[processInput, *background.ProcessOutput]{
			Info: tool.Info{
				Name: "shell_stop", Family: "shell", Title: "Stop a background command", Risk: tool.Write,
				Outside:  workspace.CommandOutput,
				Doc:      "Stop a background command, with all that it started.",
				Keywords: []string{"kill process", "stop background", "停止后台", "结束进程"},
			},
			Prepare: func(in *processInput) (tool.Action, error) {
				process, err := commands.Output(in.ID, 0)
				return tool.Action{
					Summary: "Stop " + tool.Clip(process.Command, 120), Notes: []tool.Field{{Name: "command", Value: process.Command}},
				}, err
			},
			Run: func(ctx context.Context, _ tool.Caller, in processInput) (*background.ProcessOutput, error) {
				if _, err := commands.Stop(ctx, in.ID); err != nil {
					return nil, err
				}
				return output(in.ID, usualOutput)
			},
		}),
	}
}

// OutsideText implements tool.Sourced: the commands may have been written in a marked conversation.
func (list processList) OutsideText() string {
	if len(list.Items) == 0 {
		return ""
	}
	return workspace.CommandOutput
}
