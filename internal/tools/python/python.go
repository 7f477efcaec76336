// Package python declares the tools that run Python, on this device or on a Jupyter server.
//
// Allowed code runs as the daemon's user and can do whatever that user can. The import filter is a guard rail, not a sandbox.
package python

import (
	"cmp"
	"context"
	"crypto/rand"
	_ "embed"
	"fmt"
	"strings"

	"joey/internal/config"
	"joey/internal/doctor"
	"joey/internal/fault"
	"joey/internal/proc"
	"joey/internal/tool"
	"joey/internal/workspace"
)

const (
	maxOutput = 128 << 10
	// figures is the workspace's folder for the pictures that code shows.
	figures = "figures"
)

//go:embed runner.py
var runnerSource string

// environment is set this way, not by flags, so that a Python that the code starts has it too.
var environment = []string{
	"PYTHONUNBUFFERED=1", "PYTHONUTF8=1", "PYTHONDONTWRITEBYTECODE=1", "MPLBACKEND=Agg",
	// From 3.13, Python imports linecache from the working folder before the runner's first line.
	"PYTHONSAFEPATH=1",
}

type input struct {
	Code    string `json:"code" longest:"200000"`
	Timeout int    `json:"timeout,omitempty" range:"1,1800" jsonschema:"seconds"`

	// server is the Jupyter server that the card names.
	server string
}

// Tools returns python_run and python_run_remote.
func Tools(runner *proc.Runner, space *workspace.Workspace, settings *config.File) []*tool.Tool {
	return []*tool.Tool{local(runner, space, settings), remote(space, settings)}
}

func local(runner *proc.Runner, space *workspace.Workspace, settings *config.File) *tool.Tool {
	return tool.New(tool.Spec[input, *proc.Result]{
		Info: tool.Info{
			Name: "python_run", Family: "python", Title: "Run Python", Risk: tool.Danger, Sends: true, Outside: workspace.CommandOutput,
			Doc: "Run Python code in the workspace, and get what it prints. Variables do not last. " +
				"The owner sees pictures that it saves; plt.show() saves the figures.",
			Keywords: []string{
				"run_python", "python_exec", "py", "pandas", "numpy", "matplotlib", "plot", "chart", "histogram", "spreadsheet", "excel", "xlsx",
				"~script", "~graph", "~csv", "~calculate", "~compute", "~analyse", "~analyze", "~code",
				"画图", "图表", "数据分析", "折线图", "柱状图", "~脚本", "~代码", "~计算", "~表格",
			},
			Subject: func(typed string) (string, error) { return label(typed), nil },
			Missing: func() error {
				_, err := doctor.FindPython(runner)
				return err
			},
		},
		Prepare: func(in *input) (tool.Action, error) { return describeLocal(in.Code, space), nil },
		Run: func(ctx context.Context, caller tool.Caller, in input) (*proc.Result, error) {
			python, err := doctor.FindPython(runner)
			if err != nil {
				return nil, err
			}
			// The mark is new each time, so that no code that has run can pass for refused by what it prints.
			set, mark := settings.Get().Python, rand.Text()
			command := proc.Command{
				Name: python, Args: append([]string{"-c", runnerSource, mark, figures}, set.BlockedImports...), Env: environment,
				Stdin: in.Code, Dir: space.Dir, Timeout: config.Seconds(cmp.Or(in.Timeout, set.Timeout)),
				MaxOutput: maxOutput, Long: true, Live: caller.Live,
			}
			var result proc.Result
			if err := space.Expose(ctx, func() (err error) {
				result, err = runner.Run(ctx, command)
				return err
			}); err != nil {
				return nil, err
			}
			if _, refusal, refused := strings.Cut(result.Stderr, mark+" "); refused {
				return nil, blocked(refusal)
			}
			return &result, result.Fault(command.Timeout)
		},
	})
}

func blocked(refusal string) error {
	line, module, _ := strings.Cut(refusal, " ")
	return &fault.Error{
		Kind:    fault.Denied,
		Code:    "python_import_blocked",
		Message: fmt.Sprintf("Line %s imports %s, which is blocked, so none of the code ran.", line, module),
		Fix:     "Do without that module, or have the owner take it off the setting python.blocked_imports.",
	}
}
