package doctor

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"joey/internal/fault"
	"joey/internal/proc"
)

// The IDs of the checks that Fix mends by installing.
const (
	PythonCheck   = "python"
	PackagesCheck = "python_packages"
)

var errNoPython = &fault.Error{
	Kind:    fault.Unsupported,
	Code:    "python_missing",
	Message: "Python is not installed.",
	Fix:     "Run `pkg install python` in Termux.",
}

// FindPython returns the path of the Python that Joey uses.
func FindPython(runner *proc.Runner) (string, error) {
	for _, name := range []string{"python3", "python"} {
		if path, err := runner.Find(name); err == nil {
			return path, nil
		}
	}
	return "", errNoPython
}

// library is a Python package, by the names that import, pip and Termux know it by.
type library struct{ module, pip, termux string }

// pandas is not in Termux's own repository, and would take pip on a phone hours to compile.
var pandas = library{"pandas", "pandas", "python-pandas"}

var dataStack = []library{
	{"numpy", "numpy", "python-numpy"},
	pandas,
	{"PIL", "pillow", "python-pillow"},
	{"requests", "requests", ""},
	{"bs4", "beautifulsoup4", ""},
	{"lxml", "lxml", "python-lxml"},
	{"openpyxl", "openpyxl", ""},
	{"xlrd", "xlrd", ""},
	{"xlwt", "xlwt", ""},
	{"yaml", "pyyaml", ""},
	{"dateutil", "python-dateutil", ""},
	{"psutil", "psutil", "python-psutil"},
}

// survey prints the version, and then those of its arguments that could not be imported. It imports none of them.
const survey = `import sys, importlib.util
print(sys.version.split()[0], *(name for name in sys.argv[1:] if not importlib.util.find_spec(name)))`

// surveyPython finds the version of Python and what it lacks, which is everything if there is an error.
func (d *Doctor) surveyPython(ctx context.Context) (version string, lacking []library, err error) {
	python, err := FindPython(d.Runner)
	if err != nil {
		return "", dataStack, err
	}
	args := []string{"-c", survey}
	for _, wanted := range dataStack {
		args = append(args, wanted.module)
	}
	// Python looks in its working folder too, so that must be one without modules.
	result, err := d.Runner.Run(ctx, proc.Command{Name: python, Args: args, Dir: filepath.Dir(python), Timeout: patience, MaxOutput: 4 << 10})
	words := strings.Fields(result.Stdout)
	if err != nil || result.ExitCode != 0 || len(words) == 0 {
		return "", dataStack, &fault.Error{
			Code:    "python_broken",
			Message: fmt.Sprintf("%s does not run as Python 3.", python),
			Fix:     "Run it in Termux to see why. `pkg upgrade` mends most causes.",
			Cause:   err,
		}
	}
	return words[0], slices.DeleteFunc(slices.Clone(dataStack), func(l library) bool { return !slices.Contains(words, l.module) }), nil
}

func (d *Doctor) python(ctx context.Context) []Check {
	if d.Runner == nil {
		return nil
	}
	python := Check{ID: PythonCheck, Group: "python", Title: "Python", Optional: true}
	version, lacking, err := d.surveyPython(ctx)
	switch {
	case err == nil:
		return []Check{python.ok(fmt.Sprintf("Version %s.", version)), d.packages(lacking)}
	case fault.Is(err, errNoPython.Code) && d.hasPkg():
		return []Check{d.installable(python.failed(err), nil), d.packages(lacking)}
	}
	return []Check{python.failed(err)}
}

func (d *Doctor) packages(lacking []library) Check {
	check := Check{ID: PackagesCheck, Group: "python", Title: "Python's data packages", Optional: true}
	if len(lacking) == 0 {
		return check.ok("")
	}
	detail := "Work with tables, pictures and web pages needs these."
	if d.hasPkg() && slices.Contains(lacking, pandas) {
		detail += " For pandas, installing adds the Termux User Repository to Termux's sources."
	}
	for _, missing := range lacking {
		check.Packages = append(check.Packages, missing.pip)
	}
	return d.installable(check.is(Missing, detail, "Run `joey doctor --fix "+PackagesCheck+"`."), lacking)
}
