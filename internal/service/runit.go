package service

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/prometheus/procfs"

	"joey/internal/android"
	"joey/internal/fault"
	"joey/internal/proc"
)

const (
	// tagVariable marks what the run script became, so that it can be found once its supervisor is dead.
	tagVariable = "JOEY_SERVICE"
	// supervisorPatience allows for runsvdir, which looks for new services every five seconds.
	supervisorPatience = 20 * time.Second
	// stopPatience allows a daemon to end its requests and give up the wake lock.
	stopPatience = 15 * time.Second
)

// runit is one service folder, driven through the files that runsv(8) describes.
type runit struct{ prefix, dir string }

func (r runit) root() string     { return filepath.Dir(r.dir) }
func (r runit) logDir() string   { return filepath.Join(r.prefix, "var/log/sv/joey") }
func (r runit) downFile() string { return filepath.Join(r.dir, "down") }
func (r runit) profile() string  { return filepath.Join(r.prefix, "etc/profile.d/start-services.sh") }

// hidden is the same service under a name that runsvdir passes over.
func (r runit) hidden() runit { return runit{prefix: r.prefix, dir: filepath.Join(r.root(), ".joey")} }

// create has fill write the service's files. A new folder appears whole, or runsv would start without its logger.
func (r runit) create(fill func(dir string) error) error {
	if exists(r.dir) {
		return fill(r.dir)
	}
	stage := r.hidden().dir
	if err := errors.Join(os.RemoveAll(stage), fill(stage)); err != nil {
		return err
	}
	return os.Rename(stage, r.dir)
}

// tell writes to one of runsv's pipes. That fails if no runsv reads it, whatever files a killed one left.
func (r runit) tell(pipe, letters string) error {
	file, err := os.OpenFile(filepath.Join(r.dir, "supervise", pipe), os.O_WRONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return err
	}
	if letters != "" {
		_, err = file.WriteString(letters)
	}
	return errors.Join(err, file.Close())
}

func (r runit) supervised() bool { return r.tell("ok", "") == nil }

// switchedOff is true after `joey service stop`, `sv-disable joey` and `sv down joey`.
func (r runit) switchedOff() bool {
	const wantByte = 17
	status, _ := os.ReadFile(filepath.Join(r.dir, "supervise/status"))
	return exists(r.downFile()) || r.supervised() && len(status) > wantByte && status[wantByte] == 'd'
}

// child is the process that runsv is running, or 0.
func (r runit) child() int {
	if !r.supervised() {
		return 0
	}
	return readNumber(filepath.Join(r.dir, "supervise/pid"))
}

func readNumber(path string) int {
	content, _ := os.ReadFile(path)
	number, _ := strconv.Atoi(strings.TrimSpace(string(content)))
	return number
}

func (r runit) checkInstalled() error {
	if !exists(r.profile()) {
		return &fault.Error{
			Kind:    fault.Unsupported,
			Code:    "termux_services_missing",
			Message: "The termux-services package is not installed.",
			Fix:     "Run `pkg install termux-services`, then try again.",
		}
	}
	return nil
}

// supervise makes sure that a runsv looks after the service.
func (r runit) supervise(ctx context.Context) error {
	// A new runsvdir beside a runsv that outlived the old one would fail to replace it every second.
	if r.supervised() {
		return nil
	}
	if err := r.checkInstalled(); err != nil {
		return err
	}
	if len(processes(r.isRunsvdir)) == 0 {
		const asAtLogin = `export PREFIX="$1" PATH="$1/bin${PATH:+:$PATH}"; . "$2"`
		if err := proc.Launch(ctx, android.Shell(), "-c", asAtLogin, "sh", r.prefix, r.profile()); err != nil {
			return err
		}
	}
	if !await(ctx, supervisorPatience, r.supervised) {
		return &fault.Error{
			Code:    "service_unsupervised",
			Message: "Termux's service supervisor, runit, did not start.",
			Fix:     "Run `service-daemon restart` in a new Termux session to see why, or `pkg reinstall termux-services runit`.",
		}
	}
	return nil
}

func (r runit) isRunsvdir(process procfs.Proc) bool {
	line, _ := process.CmdLine()
	return len(line) > 1 && filepath.Base(line[0]) == "runsvdir" && slices.ContainsFunc(line[1:], func(word string) bool { return sameFile(word, r.root()) })
}

// members lists the service's processes, whether or not they still have a supervisor.
func (r runit) members() []int {
	child := r.child()
	return processes(func(process procfs.Proc) bool {
		environment, _ := process.Environ()
		return process.PID == child || slices.Contains(environment, tagVariable+"="+r.dir)
	})
}

func processes(matches func(procfs.Proc) bool) (pids []int) {
	all, _ := procfs.AllProcs()
	for _, process := range all {
		if matches(process) {
			pids = append(pids, process.PID)
		}
	}
	return pids
}

// commandLine is empty for a process that has ended.
func commandLine(pid int) []string {
	process, err := procfs.NewProc(pid)
	if err != nil {
		return nil
	}
	line, _ := process.CmdLine()
	return line
}

// serving reports whether one of the service's processes has become the daemon.
func (r runit) serving() bool {
	return slices.ContainsFunc(r.members(), func(pid int) bool {
		line := commandLine(pid)
		return len(line) > 1 && line[1] == "serve"
	})
}

// skipPause ends the wait that the finish script makes after a failure.
func (r runit) skipPause() {
	pid := r.child()
	if line := commandLine(pid); len(line) > 0 && line[0] == "sleep" {
		_ = syscall.Kill(pid, syscall.SIGTERM)
	}
}

// end stops the processes that the service has now. The letters, for runsv, must make it signal its child.
func (r runit) end(ctx context.Context, letters string) error {
	pids, child := r.members(), r.child()
	if r.tell("control", letters) != nil {
		child = 0
	}
	// Each gets one signal, since a second makes the daemon quit without tidying up.
	for _, pid := range pids {
		if pid != child {
			_ = syscall.Kill(pid, syscall.SIGTERM)
		}
	}
	gone := func() bool {
		r.skipPause()
		pids = slices.DeleteFunc(pids, func(pid int) bool { return len(commandLine(pid)) == 0 })
		return len(pids) == 0
	}
	if !await(ctx, stopPatience, gone) && ctx.Err() == nil {
		for _, pid := range pids {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
		await(ctx, stopPatience, gone)
	}
	return ctx.Err()
}

// destroy ends the supervisor of a stopped service, and removes its folder.
func (r runit) destroy(ctx context.Context) error {
	old := r.hidden()
	// Out of runsvdir's sight first, or it would start another runsv.
	if err := errors.Join(os.RemoveAll(old.dir), os.Rename(r.dir, old.dir)); err != nil {
		return err
	}
	_ = old.tell("control", "x")
	await(ctx, stopPatience, func() bool {
		old.skipPause()
		return !old.supervised()
	})
	return os.RemoveAll(old.dir)
}

// holdsOnlyState reports whether the folder has nothing left but what runit keeps there.
func (r runit) holdsOnlyState() bool {
	return filepath.WalkDir(r.dir, func(path string, entry fs.DirEntry, err error) error {
		switch name := strings.TrimPrefix(path, r.dir); {
		case err != nil:
			return err
		case entry.IsDir() && (name == "/supervise" || name == "/log/supervise"):
			return fs.SkipDir
		case name == "/down", entry.IsDir() && (name == "" || name == "/log"):
			return nil
		}
		return fs.ErrExist
	}) == nil
}
