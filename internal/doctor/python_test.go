package doctor_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"joey/internal/doctor"
	"joey/internal/fault"
	"joey/internal/fault/faulttest"
	"joey/internal/proc"
	"joey/internal/termux/sim"
)

// The stand-ins know the packages that the real ones do, and refuse what those would.
// What they install cannot be imported, only found.
const (
	standIn = `#!/bin/sh
PATH=/usr/bin:/bin
root=$(dirname "$0")/..
fail() { echo "$1" >&2; echo "A last line." >&2; exit 100; }
provide() { [ -e "$root/astray" ] || echo 'raise SystemExit(9)' >"$root/site/$1.py"; }
`
	pkg = standIn + `echo "pkg $*" | sed 's/ -y -o [^ ]*//' >>"$root/log"
[ "$1 $2 $3 $4" = "install -y -o Dpkg::Options::=--force-confold" ] || fail "Abort."
while [ -e "$root/hold" ]; do sleep 0.05; done
[ ! -e "$root/offline" ] || fail "Error: None of the mirrors are accessible"
shift 4
for name; do
  case $name in
    python) [ -e "$root/bin/python3" ] || ln -s "$root/spare/python3" "$root/bin/python3" ;;
    python-pip) touch "$root/pip" ;;
    tur-repo) ;;
    python-numpy | python-lxml | python-psutil) provide "${name#python-}" ;;
    python-pillow) provide PIL ;;
    python-pandas) [ -e "$root/tur" ] || fail "E: Unable to locate package $name"; provide pandas ;;
    *) fail "E: Unable to locate package $name" ;;
  esac
done
case " $* " in *" tur-repo "*) touch "$root/tur" ;; esac
`
	// python is the real one with no packages but the stand-ins', and a stand-in for pip.
	python = standIn + `[ "$1" = -m ] || PYTHONPATH=$root/site exec /usr/bin/python3 -S "$@"
[ -e "$root/pip" ] || fail "No module named pip"
[ "$2 $3 $4" = "pip install --no-input" ] || fail "ERROR: unknown command"
shift 4
echo "pip install $*" >>"$root/log"
for name; do
  case $name in
    requests | openpyxl | xlrd | xlwt) provide "$name" ;;
    beautifulsoup4) provide bs4 ;;
    pyyaml) provide yaml ;;
    python-dateutil) provide dateutil ;;
    numpy | pandas | pillow | lxml | psutil)
      [ ! -e "$root/bin/pkg" ] || fail "ERROR: Failed building wheel for $name"
      provide "$(echo "$name" | sed s/pillow/PIL/)" ;;
    *) fail "ERROR: No matching distribution found for $name" ;;
  esac
done
`
)

type prefix struct {
	*surgery
	root string
}

// newPrefix is not parallel: a script cannot be started while another test's child still holds it open for writing.
func newPrefix(t *testing.T, programs map[string]string) prefix {
	p := prefix{inOrder(t, func(*sim.State) {}), t.TempDir()}
	for _, folder := range []string{"bin", "spare", "site"} {
		faulttest.OK(t, os.Mkdir(p.path(folder), 0o700))
	}
	for name, script := range programs {
		faulttest.OK(t, os.WriteFile(p.path(name), []byte(script), 0o700))
	}
	var err error
	p.Runner, err = proc.NewRunner(t.TempDir(), p.path("bin"))
	faulttest.OK(t, err)
	return p
}

func freshTermux(t *testing.T) prefix {
	return newPrefix(t, map[string]string{"bin/pkg": pkg, "spare/python3": python})
}

func (p prefix) path(name string) string { return filepath.Join(p.root, name) }

func (p prefix) touch(name string) { faulttest.OK(p.t, os.WriteFile(p.path(name), nil, 0o600)) }

// ran checks the commands since it was last called.
func (p prefix) ran(want ...string) {
	p.t.Helper()
	log, _ := os.ReadFile(p.path("log"))
	p.touch("log")
	if diff := cmp.Diff(strings.Join(want, "\n"), strings.TrimSpace(string(log))); diff != "" {
		p.t.Error(diff)
	}
}

func (p prefix) fix(id string) doctor.Report {
	p.t.Helper()
	report, err := p.Fix(p.t.Context(), id)
	faulttest.OK(p.t, err)
	return report
}

func (p prefix) packages() doctor.Check {
	checks := p.Examine(p.t.Context()).Checks
	return checks[slices.IndexFunc(checks, func(c doctor.Check) bool { return c.ID == doctor.PackagesCheck })]
}

func TestTheDataStackIsInstalledOnlyOnRequest(t *testing.T) {
	p := freshTermux(t)
	p.want(p.fix(""), true, unreadable, "python missing", "python_packages missing")
	p.ran()
	if check := p.packages(); len(check.Packages) != 12 || check.Repair != doctor.Installs || !strings.Contains(check.Detail, "Termux User Repository") {
		t.Errorf("the check is %+v", check)
	}
	p.want(p.fix(doctor.PackagesCheck), true, unreadable)
	p.ran("pkg install python python-pip python-numpy python-pillow python-lxml python-psutil",
		"pip install requests beautifulsoup4 openpyxl xlrd xlwt pyyaml python-dateutil", "pkg install tur-repo", "pkg install python-pandas")

	faulttest.OK(t, os.Remove(p.path("site/yaml.py")))
	if check := p.packages(); !slices.Equal(check.Packages, []string{"pyyaml"}) || strings.Contains(check.Detail, "Repository") {
		t.Errorf("the check is %+v", check)
	}
	p.want(p.fix(doctor.PackagesCheck), true, unreadable)
	p.ran("pkg install python python-pip", "pip install pyyaml")
}

func TestPythonAloneIsInstalled(t *testing.T) {
	p := freshTermux(t)
	p.want(p.fix(doctor.PythonCheck), true, unreadable, "python_packages missing")
	p.ran("pkg install python python-pip")
}

func TestOutsideTermuxPipInstallsEverything(t *testing.T) {
	p := newPrefix(t, map[string]string{"bin/python3": python, "pip": ""})
	p.want(p.fix(doctor.PackagesCheck), true, unreadable)
	p.ran("pip install numpy pandas pillow requests beautifulsoup4 lxml openpyxl xlrd xlwt pyyaml python-dateutil psutil")
}

func TestAnInstallationThatFailsSaysWhy(t *testing.T) {
	for trouble, want := range map[string]string{
		"offline": "None of the mirrors are accessible. Run `pkg install python python-pip python-numpy",
		"astray":  "numpy was installed, but Python does not find it",
	} {
		p := freshTermux(t)
		p.touch(trouble)
		if _, err := p.Fix(t.Context(), doctor.PackagesCheck); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v", trouble, err)
		}
	}
}

func TestABrokenPythonIsNoFailureOfJoeys(t *testing.T) {
	p := newPrefix(t, map[string]string{"bin/python3": "#!/bin/sh\nexit 1"})
	p.want(p.Examine(t.Context()), true, unreadable, "python missing")
}

func TestAnInstallationOutlastsItsRequestAndRunsOnce(t *testing.T) {
	p := freshTermux(t)
	p.touch("hold")
	ctx, leave := context.WithCancel(t.Context())
	defer leave()
	done := make(chan struct{})
	p.Working = func() func() {
		leave()
		return func() { close(done) }
	}
	if _, err := p.Fix(ctx, doctor.PackagesCheck); err == nil {
		t.Error("an unfinished installation counts as done")
	}
	if _, err := p.Fix(t.Context(), doctor.PackagesCheck); !fault.Is(err, "install_running") || p.packages().Repair != "" {
		t.Errorf("a second request gave %v", err)
	}
	faulttest.OK(t, os.Remove(p.path("hold")))
	<-done
	p.want(p.Examine(t.Context()), true, unreadable)
}
