package python

import (
	"cmp"
	"context"
	"crypto/rand"
	_ "embed"
	"fmt"
	"io"
	"strings"

	"joey/internal/config"
	"joey/internal/doctor"
	"joey/internal/fault"
	"joey/internal/proc"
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

// Interpreter is the one way to run Python on this device: in the workspace, under the owner's limits.
type Interpreter struct {
	Runner   *proc.Runner
	Space    *workspace.Workspace
	Settings *config.File
}

// Program is code to run.
type Program struct {
	Code string
	// Timeout is in seconds, or 0 for the owner's setting.
	Timeout int
	// Script, if set, is the path that the code has in Folder. It then imports from there, and not from the workspace.
	Folder, Script string
	// Args follow the script's name in sys.argv.
	Args []string
}

// Missing says why this device cannot run Python.
func (p Interpreter) Missing() error {
	_, err := doctor.FindPython(p.Runner)
	return err
}

// Run runs a program, and writes what it prints to live as it goes.
func (p Interpreter) Run(ctx context.Context, program Program, live io.Writer) (*proc.Result, error) {
	python, err := doctor.FindPython(p.Runner)
	if err != nil {
		return nil, err
	}
	// The mark is new each time, so that no code that has run can pass for refused by what it prints.
	set, mark := p.Settings.Get().Python, rand.Text()
	args := []string{"-c", runnerSource, mark, figures, strings.Join(set.BlockedImports, " "), program.Folder, program.Script}
	command := proc.Command{
		Name: python, Args: append(args, program.Args...), Env: environment,
		Stdin: program.Code, Dir: p.Space.Dir, Timeout: config.Seconds(cmp.Or(program.Timeout, set.Timeout)),
		MaxOutput: maxOutput, Long: true, Live: live,
	}
	var result proc.Result
	if err := p.Space.Expose(ctx, func() (err error) {
		result, err = p.Runner.Run(ctx, command)
		return err
	}); err != nil {
		return nil, err
	}
	if _, refusal, refused := strings.Cut(result.Stderr, mark+" "); refused {
		return nil, blocked(refusal)
	}
	return &result, result.Fault(command.Timeout)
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
