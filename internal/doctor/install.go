package doctor

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"joey/internal/fault"
	"joey/internal/proc"
	"joey/internal/tool"
)

// installTime is for one command, on a slow connection.
const installTime = 30 * time.Minute

var errInstalling = &fault.Error{
	Kind:    fault.Conflict,
	Code:    "install_running",
	Message: "Joey is installing packages.",
	Fix:     "Check again in a few minutes.",
}

func (d *Doctor) hasPkg() bool {
	_, err := d.Runner.Find("pkg")
	return err == nil
}

// installable lets Fix mend a check by installing Python, if there is none, and these libraries.
func (d *Doctor) installable(check Check, libraries []library) Check {
	if d.installing.Load() {
		check = check.failed(errInstalling)
		check.mend = func(context.Context) error { return errInstalling }
		return check
	}
	return check.mendedBy(Installs, func(ctx context.Context) error {
		if d.installing.Swap(true) {
			return errInstalling
		}
		// A page that sleeps drops its request, and dpkg must not be cut short for that.
		ended := make(chan error, 1)
		go func() {
			if d.Working != nil {
				defer d.Working()()
			}
			err := d.install(context.WithoutCancel(ctx), libraries)
			d.installing.Store(false)
			ended <- err
		}()
		select {
		case err := <-ended:
			return err
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	})
}

// install takes from Termux what Termux has, since pip would have to compile it, and then looks for the libraries.
func (d *Doctor) install(ctx context.Context, libraries []library) error {
	var fromTermux, fromPip []string
	onTermux := d.hasPkg()
	for _, wanted := range libraries {
		if !onTermux || wanted.termux == "" {
			fromPip = append(fromPip, wanted.pip)
		} else if wanted != pandas {
			fromTermux = append(fromTermux, wanted.termux)
		}
	}
	var err error
	step := func(needed bool, run func(context.Context, ...string) error, names ...string) {
		if needed && err == nil {
			err = run(ctx, names...)
		}
	}
	step(onTermux, d.pkg, append([]string{"python", "python-pip"}, fromTermux...)...)
	step(len(fromPip) > 0, d.pip, fromPip...)
	// The first adds the repository that the second comes from.
	for _, name := range []string{"tur-repo", pandas.termux} {
		step(onTermux && slices.Contains(libraries, pandas), d.pkg, name)
	}
	if err != nil {
		return err
	}
	_, lacking, err := d.surveyPython(ctx)
	if i := slices.IndexFunc(lacking, func(l library) bool { return slices.Contains(libraries, l) }); err == nil && i >= 0 {
		return &fault.Error{
			Code:    "install_not_found",
			Message: fmt.Sprintf("%s was installed, but Python does not find it.", lacking[i].pip),
			Fix:     "Run `pkg upgrade` in Termux, so that Python and its packages match, and check which python3 is first on PATH.",
		}
	}
	return err
}

// pkg answers in advance the two questions that apt asks: whether to go on, and whether to keep changed settings.
func (d *Doctor) pkg(ctx context.Context, names ...string) error {
	return d.runInstaller(ctx, "pkg", []string{"install", "-y", "-o", "Dpkg::Options::=--force-confold"}, "pkg", names)
}

func (d *Doctor) pip(ctx context.Context, names ...string) error {
	python, err := FindPython(d.Runner)
	if err != nil {
		return err
	}
	return d.runInstaller(ctx, python, []string{"-m", "pip", "install", "--no-input"}, "pip", names)
}

func (d *Doctor) runInstaller(ctx context.Context, program string, args []string, called string, names []string) error {
	path, err := d.Runner.Find(program)
	if err != nil {
		return err
	}
	result, err := d.Runner.Run(ctx, proc.Command{
		Name: path, Args: append(args, names...), Dir: filepath.Dir(path), Timeout: installTime, MaxOutput: 16 << 10, Long: true,
	})
	if err != nil || result.ExitCode == 0 {
		return err
	}
	return &fault.Error{
		Code:    "install_failed",
		Message: fmt.Sprintf("The installation failed: %s", complaint(result)),
		Fix:     fmt.Sprintf("Run `%s` yourself to see more.", called+" install "+strings.Join(names, " ")),
	}
}

// complaint is an installer's first line of error, or else its last line.
func complaint(result proc.Result) (line string) {
	if result.TimedOut {
		return "it took too long."
	}
	for line = range strings.SplitSeq(strings.TrimSpace(result.Stdout+"\n"+result.Stderr), "\n") {
		if lower := strings.ToLower(line); strings.HasPrefix(lower, "e: ") || strings.HasPrefix(lower, "error") {
			break
		}
	}
	return strings.TrimSuffix(tool.Clip(cmp.Or(strings.TrimSpace(line), "it gave no reason"), 300), ".") + "."
}
