package smoke_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"joey/internal/service"
)

const awkwardFolder = `it's "my" $phone`

func TestServiceComesBackUnlessTheOwnerStoppedIt(t *testing.T) {
	r := newTermux(t, awkwardFolder)
	r.install("--port", "0").Has("", "Joey is running").Has("", "joey open").Has("", "joey doctor")
	equal(t, strings.Fields(contentOf(r.path("installed"))), "termux-api", "termux-services")
	r.attach()
	if status := r.service("status").Text(""); strings.Count(status, " present") != 5 {
		t.Errorf("the status is:\n%s", status)
	}
	r.scheduled(r.path("var/lib/joey/watchdog"))

	first := r.only(theDaemon)
	r.watchdog()
	r.boot()
	if r.only(theDaemon) != first || time.Since(service.LastWatchdog(r.home)) > time.Hour {
		t.Error("a healthy daemon was restarted, or the watchdog left no stamp")
	}

	must(t, syscall.Kill(first, syscall.SIGKILL))
	r.ended([]int{first})
	eventually(t, "runit has brought it back", func() bool { return r.command("service", "status").Run() == nil })

	for _, bringBack := range []func(){r.watchdog, r.boot} {
		r.killTermux()
		r.fails("service", "status").Has("", "runit, is not running")
		bringBack()
		r.attach()
		r.only(theRunsvdir)
	}
	// The daemon that the boot script started finds the phone's commands.
	mainJob(r.rig)
	if log := r.service("log").Text(""); !strings.Contains(log, "listening") || strings.Contains(log, "Code") {
		t.Errorf("the log lacks the start, or holds a pairing code:\n%s", log)
	}

	r.service("stop").Has("", "Joey is not running")
	r.watchdog()
	r.notRunning()
	r.killTermux()
	r.boot()
	r.watchdog()
	r.run(termuxScript(t, "boot.sh"))
	r.fails("open")
	r.install("--lan")
	r.install().Has("", "You have stopped the service")
	r.notRunning()
	if run := contentOf(r.path("var/service/joey/run")); !strings.Contains(run, "--port 0 --lan") {
		t.Errorf("an upgrade lost a setting:\n%s", run)
	}
	r.install("--lan=false")
	r.run(termuxScript(t, "start.sh")).Has("", "Joey is running")

	// runit's own way to stop it counts too.
	r.run("sv", "-w", "60", "down", r.path("var/service/joey"))
	r.watchdog()
	r.notRunning()
}

func TestServiceSurvivesItsSupervisors(t *testing.T) {
	r := newTermux(t, "termux")
	r.install("--port", "0")
	orphan := r.only(theDaemon)

	// Without its pid file, termux-services would start a second runsvdir.
	must(t, os.Remove(r.path("var/run/service-daemon.pid")))
	r.killAll(theRunsvdir)
	r.watchdog()
	if len(r.processes(theRunsvdir)) > 0 {
		t.Error("a new runsvdir fights the runsv that is still there")
	}

	r.killAll(theRunsv)
	r.watchdog()
	r.only(`service standby`)
	r.only(`^chpst`)
	if r.only(theDaemon) != orphan {
		t.Error("a daemon that outlived its supervisor was interrupted")
	}
	must(t, syscall.Kill(orphan, syscall.SIGKILL))
	r.ended([]int{orphan})
	orphan = r.only(theDaemon)
	r.service("start")

	must(t, os.Remove(r.path("var/run/service-daemon.pid")))
	must(t, syscall.Kill(r.only(theRunsv), syscall.SIGKILL))
	r.watchdog()
	r.only(`service standby`)
	r.only(theRunsvdir)
	r.service("restart").Has("", "Joey is running")
	if r.only(theDaemon) == orphan {
		t.Error("a restart spared the daemon that had no supervisor")
	}

	// Once is runit's word for "do not restart", which leaves the time of death to be read here.
	r.run("sv", "once", r.path("var/service/joey"))
	eventually(t, "runit has heard", func() bool {
		return strings.Contains(contentOf(r.path("var/service/joey/supervise/stat")), "want down")
	})
	r.killAll(theDaemon)
	r.run("sv", "-w", "60", "down", r.path("var/service/joey"))
	if _, downtime, err := service.BeginPulse(r.home); err != nil || downtime == nil || !downtime.Exact {
		t.Errorf("the downtime is %+v (%v), want an exact one", downtime, err)
	}

	r.service("start")
	r.killAll(theRunsvdir, theRunsv)
	r.service("stop")
	r.notRunning()
}

func TestServiceThatCannotStartSaysWhyAndWaits(t *testing.T) {
	r := newTermux(t, "termux")
	listener, taken := holdPort(t)
	r.refused(termuxScript(t, "install.sh"), joey, "--port", taken).Has("", "Port "+taken+" is already in use")
	r.only(`^sleep ([2-9]|\d\d+)$`)
	must(t, listener.Close())
	r.service("install", "--port", "0")
	r.attach()

	_, taken = holdPort(t)
	r.fails("service", "install", "--port", taken).Has("", "Port "+taken+" is already in use")
	r.attach()

	r.write("config.json", "{broken")
	r.fails("service", "restart").Has("", "config.json")
	r.configure(nil)
	r.watchdog()
	r.attach()
}

func TestServiceWaitsForADaemonStartedByHand(t *testing.T) {
	r := newTermux(t, "termux")
	r.program = []string{joey}
	r.start()
	r.install("--port", "0").Has("", "started by hand")
	r.fails("service", "uninstall", "--purge").Has("", "started by hand")
	r.Get("/api/health")
	r.stop()
	r.service("start").Has("", "Joey is running")
}

func TestUninstallKeepsWhatIsTheOwners(t *testing.T) {
	r := newTermux(t, awkwardFolder)
	hook := filepath.Join(r.dir, "bin/termux-url-opener")
	r.script(hook, `yt-dlp "$1"`)
	theirs, terminal := contentOf(hook), r.env
	// The service remembers its data folder for shells that do not set it.
	r.home = filepath.Join(r.dir, "joey's data")
	r.configure(nil)
	r.env = append(r.env, "AGENT_HOME="+r.home)
	r.install("--port", "0").Has("", "foreign").Has("", `share -- "$1"`)
	r.attach()
	// The main job leaves its files in the folder, all of which a purge must know.
	mainJob(r.rig)
	r.model.On("hello", say("Hello."))
	session := r.Send("", "hello").Ends("end_turn").Session
	custom := r.env
	r.env = terminal
	r.install()
	r.attach()
	r.Transcript(session).Is("items.1.text", "Hello.")

	r.run(termuxScript(t, "uninstall.sh")).Has("", r.home)
	r.uninstalled()
	r.scheduled()
	r.intact()

	r.env = custom
	r.install("--port", "0")
	r.attach()
	r.Transcript(session).Is("items.1.text", "Hello.")
	r.env = terminal
	r.write("thesis.tex", "mine")
	r.refused(termuxScript(t, "uninstall.sh"), "--purge").Has("", "thesis.tex")
	r.Get("/api/health")
	must(t, os.Remove(filepath.Join(r.home, "thesis.tex")))
	r.run(termuxScript(t, "uninstall.sh"), "--purge")
	r.uninstalled()
	if _, err := os.Stat(r.home); err == nil {
		t.Error("the data is still there")
	}
	hooks, _ := filepath.Glob(filepath.Join(r.dir, "bin/*"))
	equal(t, hooks, hook)
	equal(t, []string{contentOf(hook)}, theirs)
}

func TestAndroidsEntrancesWakeAKilledService(t *testing.T) {
	r := newTermux(t, awkwardFolder)
	r.configure(object{"power": object{"wake_lock": "always"}})
	r.install("--port", "0")
	locked := func(want bool) {
		t.Helper()
		eventually(t, fmt.Sprint("the wake lock is held: ", want), func() bool {
			held, err := r.phone.WakeLocked()
			return err == nil && held == want
		})
	}
	locked(true)

	r.killTermux()
	r.android(filepath.Join(r.dir, ".shortcuts/tasks/Open Joey"))
	r.attach()

	r.killTermux()
	shared := filepath.Join(r.dir, "-my notes.txt")
	must(t, os.WriteFile(shared, []byte("Milk"), 0o600))
	r.android(filepath.Join(r.dir, "bin/termux-file-editor"), shared)
	r.android(filepath.Join(r.dir, "bin/termux-url-opener"), "https://example.com/?a=1&b=$(id)")
	r.attach()
	if copies, _ := filepath.Glob(filepath.Join(r.home, "workspace/*/*notes.txt")); len(copies) != 1 || contentOf(copies[0]) != "Milk" {
		t.Errorf("the shared file arrived as %v", copies)
	}

	r.service("stop")
	locked(false)
	r.service("start")
	locked(true)
	// No later daemon would release what this one leaves.
	r.killTermux()
	r.service("uninstall")
	locked(false)
}
