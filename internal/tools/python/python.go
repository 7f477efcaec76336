// Package python declares the tools that run Python, on this device or on a Jupyter server.
//
// Allowed code runs as the daemon's user and can do whatever that user can. The import filter is a guard rail, not a sandbox.
package python

import (
	"context"

	"joey/internal/config"
	"joey/internal/proc"
	"joey/internal/tool"
	"joey/internal/workspace"
)

type input struct {
	Code    string `json:"code" longest:"200000"`
	Timeout int    `json:"timeout,omitempty" range:"1,1800" jsonschema:"seconds"`

	// server is the Jupyter server that the card names.
	server string
}

// Tools returns python_run and python_run_remote.
func Tools(runner *proc.Runner, space *workspace.Workspace, settings *config.File) []*tool.Tool {
	return []*tool.Tool{local(Interpreter{runner, space, settings}), remote(space, settings)}
}

func local(python Interpreter) *tool.Tool {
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
			Missing: python.Missing,
		},
		Prepare: func(in *input) (tool.Action, error) { return python.describe(in.Code), nil },
		Run: func(ctx context.Context, caller tool.Caller, in input) (*proc.Result, error) {
			return python.Run(ctx, Program{Code: in.Code, Timeout: in.Timeout}, caller.Live)
		},
	})
}
