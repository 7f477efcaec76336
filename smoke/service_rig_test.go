package smoke_test

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/prometheus/procfs"

	"joey/internal/server/apitest"
)

// termuxRig is a rig with a Termux prefix. Its runit and dpkg are real; pkg and termux-services are stand-ins.
type termuxRig struct {
	*rig
	prefix string
}

// standIns are scripts by their path in the prefix. Those under "packages" wait there until pkg installs them.
var standIns = map[string]string{
	"bin/pkg": `[ "$1 $2" = "install -y" ] || exit 1
shift 2
for package; do
  cp -R "$PREFIX/packages/$package/." "$PREFIX" || exit 100
  echo "$package" >>"$PREFIX/installed"
done`,
	"bin/dpkg": `exec /usr/bin/dpkg --admindir="$PREFIX/var/lib/dpkg" --log=/dev/null --force-not-root,bad-path "$@"`,
	"packages/termux-services/etc/profile.d/start-services.sh": `export SVDIR="$PREFIX/var/service" LOGDIR="$PREFIX/var/log"
service-daemon start >/dev/null 2>&1 &`,
	"packages/termux-services/bin/service-daemon": `mkdir -p "$PREFIX/var/run"
/sbin/start-stop-daemon --start --background --make-pidfile --pidfile "$PREFIX/var/run/service-daemon.pid" \
  --exec "$(command -v runsvdir)" --chdir "$PREFIX" -- "$SVDIR"`,
}

// reaper ends what runs in the prefix once its input closes, which happens even if the test binary dies.
const reaper = `cat
while pids=$(grep -lsFxz "PREFIX=$1" /proc/[0-9]*/environ | cut -d/ -f3) && [ -n "$pids" ]; do kill -9 $pids; done`

// newTermux makes a Termux that has none of Joey's packages, in a folder of this name.
func newTermux(t *testing.T, name string) *termuxRig {
	r := &termuxRig{rig: newRig(t)}
	r.prefix, r.dir = filepath.Join(r.dir, name, "usr"), filepath.Join(r.dir, name, "home")
	r.home, r.program = filepath.Join(r.dir, ".joey"), []string{r.path("bin/joey")}
	r.env = []string{"HOME=" + r.dir, "PREFIX=" + r.prefix, "PATH=" + r.path("bin") + ":/usr/bin:/bin"}
	r.configure(nil)
	for path, body := range standIns {
		r.script(r.path(path), body)
	}
	must(t, os.Symlink("/bin/sh", r.path("bin/sh")))
	must(t, os.CopyFS(r.path("packages/termux-api/bin"), os.DirFS(r.phone.Dir)))

	cleaner := exec.Command("/bin/sh", "-c", reaper, "sh", r.prefix)
	cleaner.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	input, err := cleaner.StdinPipe()
	must(t, cmp.Or(err, cleaner.Start()))
	t.Cleanup(func() {
		_ = input.Close()
		_ = cleaner.Wait()
		if t.Failed() {
			t.Logf("the service printed:\n%.4000s", contentOf(r.path("var/log/sv/joey/current")))
		}
	})
	return r
}

func (r *termuxRig) path(name string) string { return filepath.Join(r.prefix, name) }

// script has a child write the file: one that this process had open could be busy in a fork of a parallel test.
func (r *termuxRig) script(path, body string) {
	must(r.t, os.MkdirAll(filepath.Dir(path), 0o700))
	r.run("/bin/sh", "-c", `printf '#!/bin/sh\n%s\n' "$2" >"$1" && chmod 700 "$1"`, "sh", path, body)
}

func contentOf(path string) string {
	content, _ := os.ReadFile(path)
	return string(content)
}

func (r *termuxRig) try(env []string, program string, args ...string) (string, error) {
	command := exec.CommandContext(r.t.Context(), program, args...)
	command.Env, command.Dir = env, r.dir
	output, err := command.CombinedOutput()
	return string(output), err
}

// run runs a program as the owner does in a terminal, and returns what it printed.
func (r *termuxRig) run(program string, args ...string) apitest.Doc {
	r.t.Helper()
	output, err := r.try(r.env, program, args...)
	if err != nil {
		r.t.Fatalf("%s %v: %v\n%s", program, args, err, output)
	}
	return apitest.Parse(r.t, output)
}

func (r *termuxRig) refused(program string, args ...string) apitest.Doc {
	r.t.Helper()
	output, err := r.try(r.env, program, args...)
	if err == nil {
		r.t.Fatalf("%s %v succeeded:\n%s", program, args, output)
	}
	return apitest.Parse(r.t, output)
}

func (r *termuxRig) service(args ...string) apitest.Doc {
	r.t.Helper()
	return r.run(r.program[0], append([]string{"service"}, args...)...)
}

// android runs a script as an add-on app does, here with no environment at all.
func (r *termuxRig) android(path string, args ...string) {
	r.t.Helper()
	if output, err := r.try([]string{}, path, args...); err != nil {
		r.t.Fatalf("%s: %v\n%s", path, err, output)
	}
}

func (r *termuxRig) boot()     { r.t.Helper(); r.android(filepath.Join(r.dir, ".termux/boot/joey")) }
func (r *termuxRig) watchdog() { r.t.Helper(); r.android(r.path("var/lib/joey/watchdog")) }

func termuxScript(t *testing.T, name string) string {
	path, err := filepath.Abs(filepath.Join("../termux", name))
	must(t, err)
	return path
}

// release lays out a download: install.sh, a file, and its sum.
func (r *termuxRig) release(name, from string) (dir string) {
	dir = r.t.TempDir()
	r.run("cp", termuxScript(r.t, "install.sh"), dir)
	r.run("cp", from, filepath.Join(dir, name))
	sums := fmt.Sprintf("%x  %s\n", sha256.Sum256([]byte(contentOf(from))), name)
	must(r.t, os.WriteFile(filepath.Join(dir, "SHA256SUMS"), []byte(sums), 0o600))
	return dir
}

// install installs the test's binary as a release file, which is then thrown away.
func (r *termuxRig) install(args ...string) apitest.Doc {
	r.t.Helper()
	dir := r.release("joey-android-arm64", joey)
	defer func() { must(r.t, os.RemoveAll(dir)) }()
	return r.run(filepath.Join(dir, "install.sh"), args...)
}

var startedOn = regexp.MustCompile(`(?s).*msg=started version=(\S+) port=(\d+)`)

// attach points the client at the daemon that must be running now, and returns its version and port.
func (r *termuxRig) attach() (version, port string) {
	r.t.Helper()
	match := startedOn.FindStringSubmatch(r.read("joey.log"))
	if match == nil {
		r.t.Fatal("no daemon has started")
	}
	r.URL = "http://127.0.0.1:" + match[2]
	r.Get("/api/health")
	if r.Token == "" {
		r.Token = strings.TrimSpace(r.run(r.program[0], "token").Text(""))
	}
	return match[1], match[2]
}

// processes lists those of the prefix whose command line matches.
func (r *termuxRig) processes(pattern string) (pids []int) {
	all, err := procfs.AllProcs()
	must(r.t, err)
	for _, process := range all {
		environment, _ := process.Environ()
		line, _ := process.CmdLine()
		if len(line) == 0 || !slices.Contains(environment, "PREFIX="+r.prefix) {
			continue
		}
		if line[0] = filepath.Base(line[0]); regexp.MustCompile(pattern).MatchString(strings.Join(line, " ")) {
			pids = append(pids, process.PID)
		}
	}
	return pids
}

// Patterns for processes.
const (
	theDaemon   = `^joey serve `
	theRunsvdir = `^runsvdir `
	theRunsv    = `^runsv joey`
)

// only returns the one process that matches.
func (r *termuxRig) only(pattern string) int {
	r.t.Helper()
	var pids []int
	// A process that has just forked counts twice for a moment.
	eventually(r.t, "one process matches "+pattern, func() bool {
		pids = r.processes(pattern)
		return len(pids) == 1
	})
	return pids[0]
}

// killAll is Android's kill, of the oldest first.
func (r *termuxRig) killAll(patterns ...string) {
	r.t.Helper()
	for _, pattern := range patterns {
		eventually(r.t, "nothing matches "+pattern, func() bool {
			pids := r.processes(pattern)
			for _, pid := range pids {
				_ = syscall.Kill(pid, syscall.SIGKILL)
			}
			r.ended(pids)
			return len(pids) == 0
		})
	}
}

func (r *termuxRig) killTermux() { r.t.Helper(); r.killAll(theRunsvdir, theRunsv, ``) }

func (r *termuxRig) notRunning() {
	r.t.Helper()
	r.fails("service", "status").Has("", "Joey is not running")
	if pids := r.processes(theDaemon); len(pids) > 0 {
		r.t.Fatalf("the daemon %v runs", pids)
	}
}

// uninstalled checks that nothing of Joey's is left but, perhaps, its data.
func (r *termuxRig) uninstalled() {
	r.t.Helper()
	for _, pattern := range []string{"bin/joey", ".joey*", "var/service/*", "var/lib/joey", "var/log/sv/*", "../home/.termux/boot/*", "../home/.shortcuts/tasks/*"} {
		if left, _ := filepath.Glob(r.path(pattern)); len(left) > 0 {
			r.t.Errorf("left behind: %v", left)
		}
	}
	eventually(r.t, "only runsvdir is left", func() bool { return slices.Equal(r.processes(``), r.processes(theRunsvdir)) })
}

// holdPort takes a port until the listener is closed.
func holdPort(t *testing.T) (net.Listener, string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	return listener, strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}

// scheduled checks the scripts that Android's job scheduler has been left with.
func (r *termuxRig) scheduled(scripts ...string) {
	r.t.Helper()
	jobs, err := r.phone.Jobs()
	must(r.t, err)
	var got []string
	for _, job := range jobs {
		if got = append(got, job.Script); job.Period != 15*time.Minute || !job.Persisted || job.Network != "none" || job.BatteryNotLow {
			r.t.Errorf("the job is %+v", job)
		}
	}
	equal(r.t, got, scripts...)
}
