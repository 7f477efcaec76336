// Package proc is the one way to start a child process.
//
// A child has a deadline, its own session, capped output and no secrets in its
// environment. Nothing that it starts outlives it, and what outlives a killed
// daemon is ended by the next one.
package proc

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"joey/internal/android"
	"joey/internal/fault"
)

const (
	// maxLive stays well under the 32 processes that Android allows all apps together.
	maxLive = 10
	// maxLong leaves room for the phone's commands.
	maxLong = 4
	// drainTime is how long a finished child's own children may hold its pipes.
	drainTime = 250 * time.Millisecond
	// graceTime is how long a background command has to end by itself, once asked to.
	graceTime = 3 * time.Second
)

// Command is a program to run.
type Command struct {
	// Name is a path, or a program on the runner's PATH.
	Name    string
	Args    []string
	Dir     string
	Stdin   string
	Timeout time.Duration
	// MaxOutput bounds each of stdout and stderr. Past it, the middle is dropped.
	MaxOutput int
	// Long commands may not take every slot.
	Long bool
	// Env adds variables, each as NAME=value.
	Env []string
	// Live, if set, gets stdout and stderr as they come. It must be safe for concurrent use.
	Live io.Writer
	// Background commands are counted by their caller, and take no slot. Their output goes to Live
	// alone, and they get SIGTERM before SIGKILL.
	Background bool
	// Started, if set, is called once the process runs.
	Started func()
}

// Runner starts children.
type Runner struct {
	tagDir    string
	path      string
	slots     chan struct{}
	longSlots chan struct{}
}

// NewRunner ends whatever an earlier daemon on tagDir left running. Programs are found on path.
func NewRunner(tagDir, path string) (*Runner, error) {
	if err := os.MkdirAll(tagDir, 0o700); err != nil {
		return nil, err
	}
	tagDir, err := filepath.EvalSymlinks(tagDir)
	if err != nil {
		return nil, err
	}
	left, err := os.ReadDir(tagDir)
	for _, tag := range left {
		sweep(filepath.Join(tagDir, tag.Name()))
	}
	return &Runner{tagDir: tagDir, path: path, slots: make(chan struct{}, maxLive), longSlots: make(chan struct{}, maxLong)}, err
}

// Find returns the path of a program on the runner's PATH.
func (r *Runner) Find(name string) (string, error) {
	if filepath.IsAbs(name) {
		return name, nil
	}
	for _, dir := range filepath.SplitList(r.path) {
		candidate := filepath.Join(dir, name)
		if info, err := os.Stat(candidate); err == nil && filepath.IsAbs(dir) && !info.IsDir() && info.Mode()&0o111 != 0 {
			return candidate, nil
		}
	}
	return "", &fault.Error{
		Kind:    fault.Unsupported,
		Code:    "program_missing",
		Message: fmt.Sprintf("The program %s is not installed.", name),
		Fix:     "Install it, in a folder on PATH.",
	}
}

// Run runs a command to its end. An error means that it never started.
func (r *Runner) Run(ctx context.Context, command Command) (Result, error) {
	for _, slots := range r.slotsFor(command) {
		select {
		case slots <- struct{}{}:
			defer func() { <-slots }()
		case <-ctx.Done():
			return Result{}, context.Cause(ctx)
		}
	}
	limited, cancel := context.WithTimeout(ctx, command.Timeout)
	defer cancel()
	cmd, err := r.prepare(limited, command)
	if err != nil {
		return Result{}, err
	}
	tag, err := os.CreateTemp(r.tagDir, "")
	if err != nil {
		return Result{}, err
	}
	defer sweep(tag.Name())

	stdout, stderr := &Capped{Limit: command.MaxOutput}, &Capped{Limit: command.MaxOutput}
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = strings.NewReader(command.Stdin), stdout, stderr, drainTime
	signal, signalled := syscall.SIGKILL, false
	switch {
	case command.Background:
		cmd.Stdout, cmd.Stderr, cmd.WaitDelay, signal = command.Live, command.Live, graceTime, syscall.SIGTERM
	case command.Live != nil:
		cmd.Stdout, cmd.Stderr = io.MultiWriter(stdout, command.Live), io.MultiWriter(stderr, command.Live)
	}
	cmd.Env, cmd.ExtraFiles = append(cmd.Env, tagVariable+"="+tag.Name()), []*os.File{tag}
	cmd.SysProcAttr.Pdeathsig = syscall.SIGKILL
	cmd.Cancel = func() error {
		signalled = true
		return syscall.Kill(-cmd.Process.Pid, signal)
	}
	if err := errors.Join(cmd.Start(), tag.Close()); err != nil {
		return Result{}, err
	}
	if command.Started != nil {
		command.Started()
	}
	// The exit code says all that Wait's error would.
	_ = cmd.Wait()
	_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)

	result := Result{ExitCode: cmd.ProcessState.ExitCode(), Truncated: stdout.Dropped()+stderr.Dropped() > 0}
	result.Stdout, result.Stderr = stdout.String(), stderr.String()
	status, _ := cmd.ProcessState.Sys().(syscall.WaitStatus)
	if status.Signaled() {
		result.ExitCode = 128 + int(status.Signal())
	}
	// A program that was asked to end may do so with any code.
	if status.Signaled() || signalled && command.Background {
		result.Stopped = ctx.Err() != nil
		result.TimedOut = !result.Stopped && limited.Err() != nil
	}
	return result, nil
}

func (r *Runner) slotsFor(command Command) []chan struct{} {
	switch {
	case command.Background:
		return nil
	case command.Long:
		return []chan struct{}{r.longSlots, r.slots}
	}
	return []chan struct{}{r.slots}
}

// Quote makes one shell word of any text.
func Quote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

// Launch starts a program that is the owner's from then on, such as their browser.
func Launch(ctx context.Context, name string, args ...string) error {
	r := Runner{path: os.Getenv("PATH")}
	cmd, err := r.prepare(context.WithoutCancel(ctx), Command{Name: name, Args: args})
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	go func() { _ = cmd.Wait() }()
	return nil
}

func (r *Runner) prepare(ctx context.Context, command Command) (*exec.Cmd, error) {
	path, err := r.Find(command.Name)
	if err != nil {
		return nil, err
	}
	line := append(android.CommandLine(path), command.Args...)
	cmd := exec.CommandContext(ctx, line[0], line[1:]...)
	cmd.Dir = command.Dir
	cmd.Env = append(append(environment(), "PATH="+r.path), command.Env...)
	// A session of its own also keeps the child away from the daemon's terminal.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return cmd, nil
}
