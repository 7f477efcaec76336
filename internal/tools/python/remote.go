package python

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"

	"joey/internal/config"
	"joey/internal/fault"
	"joey/internal/jupyter"
	"joey/internal/proc"
	"joey/internal/tool"
	"joey/internal/workspace"
)

const maxPictures = 50

var (
	errNoServer = &fault.Error{
		Kind:    fault.Unsupported,
		Code:    "jupyter_not_set_up",
		Message: "No Jupyter server is set up.",
		Fix:     "Give its address and token in Settings, or as python.jupyter_url and python.jupyter_token.",
	}
	errServerChanged = &fault.Error{
		Code:    "jupyter_changed",
		Message: "The Jupyter server's address changed while the call waited, so the code was not sent.",
		Fix:     "Call it again.",
	}
)

type remoteResult struct {
	proc.Result
	Note string `json:"note,omitempty"`
}

func remote(space *workspace.Workspace, settings *config.File) *tool.Tool {
	return tool.New(tool.Spec[input, *remoteResult]{
		Info: tool.Info{
			Name: "python_run_remote", Family: "python", Title: "Run Python on a Jupyter server", Risk: tool.Danger, Sends: true, Outside: workspace.CommandOutput,
			Doc:      "Run Python in a new kernel on the owner's Jupyter server, which cannot see the workspace. Pictures that it displays are saved here.",
			Keywords: []string{"jupyter", "jupyterhub", "jupyterlab", "gpu", "~kernel", "~notebook", "~remotely", "~server", "显卡", "~远程", "~服务器"},
			Missing: func() error {
				if settings.Get().Python.JupyterURL == "" {
					return errNoServer
				}
				return nil
			},
		},
		Prepare: func(in *input) (tool.Action, error) {
			in.server = settings.Get().Python.JupyterURL
			return describeRemote(in.Code, in.server), nil
		},
		Run: func(ctx context.Context, caller tool.Caller, in input) (*remoteResult, error) {
			set := settings.Get().Python
			if set.JupyterURL != in.server {
				return nil, errServerChanged
			}
			kernel, err := jupyter.Start(ctx, in.server, settings.JupyterToken(in.server))
			if err != nil {
				return nil, err
			}
			stdout, stderr := proc.Capped{Limit: maxOutput}, proc.Capped{Limit: maxOutput}
			output := jupyter.Output{Stdout: io.MultiWriter(&stdout, caller.Live), Stderr: io.MultiWriter(&stderr, caller.Live)}
			output.Picture = pictureSaver(ctx, space, output.Stdout)
			timeout := config.Seconds(cmp.Or(in.Timeout, set.Timeout))
			ended, err := kernel.Run(ctx, in.Code, timeout, output)
			result := &remoteResult{Result: proc.Result{
				ExitCode: ended.ExitCode, TimedOut: ended.TimedOut, Stopped: ended.Stopped,
				Stdout: stdout.String(), Stderr: stderr.String(), Truncated: stdout.Dropped()+stderr.Dropped() > 0,
			}}
			if ended.KernelLeft {
				result.Note = "The kernel could not be deleted, and may still be on the server."
			}
			return result, cmp.Or(err, result.Fault(timeout))
		},
	})
}

// pictureSaver says in the output, where each picture would have stood, what became of it.
func pictureSaver(ctx context.Context, space *workspace.Workspace, output io.Writer) func(string, []byte) {
	count := 0
	return func(extension string, content []byte) {
		if count++; count > maxPictures {
			_, _ = fmt.Fprintf(output, "[a picture was not saved: one call keeps %d]\n", maxPictures)
		} else if path, err := space.Add(ctx, figures, "figure"+extension, bytes.NewReader(content), workspace.CommandOutput); err != nil {
			_, _ = fmt.Fprintf(output, "[a picture was not saved: %v]\n", fault.From(err))
		} else {
			_, _ = fmt.Fprintf(output, "[saved %s]\n", path)
		}
	}
}
