package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"
)

// program is what differs between Joey and its peer.
type program struct {
	name, binary string
	health       string
	// page is empty for a program that serves none.
	page string
	// workspace is relative to the home folder.
	workspace string
	// pace is the rest that it needs after a turn, for each reply of the model in it.
	pace time.Duration
	// diskTurns are enough for its occasional writes, such as checkpoints, to be shared among them.
	diskTurns int
	// install configures a new home folder, and returns the arguments that serve it.
	install func(*daemon, settings) ([]string, error)
	// open starts a conversation, or goes on with the one that has this ID.
	open func(d *daemon, id string) (*chat, error)
	// unreachable names the tools that a model given this request could not get at.
	unreachable func(*daemon, *request) ([]string, error)

	read  func(path string) call
	write func(path, content string) call
	shell func(command string) call
}

type settings int

const (
	defaults settings = iota
	// wholeHistory keeps a program from summarising, so that both send the model the same conversation.
	wholeHistory
)

// daemon is a program with a home folder, a port and a model of its own.
type daemon struct {
	*program
	lab     *lab
	model   *model
	client  *http.Client
	home    string
	port    int
	token   string
	args    []string
	process *exec.Cmd
	// ready is when the next turn may begin.
	ready time.Time
}

func (l *lab) launch(p *program, s settings) (*daemon, error) {
	d := &daemon{program: p, lab: l, model: newModel(), client: &http.Client{Transport: &http.Transport{}, Timeout: patience}}
	l.daemons = append(l.daemons, d)
	var err error
	if d.home, err = os.MkdirTemp(l.dir, ""); err != nil {
		return nil, err
	}
	if d.port, err = freePort(); err != nil {
		return nil, err
	}
	if d.args, err = p.install(d, s); err != nil {
		return nil, err
	}
	_, err = d.start()
	return d, err
}

func freePort() (int, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return 0, err
	}
	return listener.Addr().(*net.TCPAddr).Port, listener.Close()
}

// command inherits only PATH, so that no key, proxy or Go setting of the caller's reaches the program.
func (d *daemon) command(ctx context.Context, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, d.binary, args...)
	command.Dir = d.home
	command.Env = []string{"HOME=" + d.home, "PATH=" + filepath.Join(d.home, "bin") + ":" + os.Getenv("PATH")}
	command.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	return command
}

// output runs one of the program's other commands.
func (d *daemon) output(args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(d.lab.ctx, patience)
	defer cancel()
	text, err := d.command(ctx, args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("%s: %w: %s", args[0], err, exit.Stderr)
	}
	return string(text), err
}

// start returns the time from starting the process to its first healthy answer.
func (d *daemon) start() (time.Duration, error) {
	complaints, err := os.Create(filepath.Join(d.home, "stderr"))
	if err != nil {
		return 0, err
	}
	defer func() { _ = complaints.Close() }()
	process := d.command(d.lab.ctx, d.args...)
	process.Stderr = complaints
	took, err := stopwatch(func() error {
		if err := process.Start(); err != nil {
			return err
		}
		d.process = process
		return d.lab.await("a healthy answer", func() bool {
			_, err := d.fetch(d.health)
			return err == nil
		})
	})
	if err != nil {
		said, _ := os.ReadFile(complaints.Name())
		return 0, fmt.Errorf("%w: %s", err, said)
	}
	return took, nil
}

func (d *daemon) stop(signal syscall.Signal) {
	if process := d.process; process != nil {
		defer time.AfterFunc(patience, func() { _ = process.Process.Kill() }).Stop()
		_ = process.Process.Signal(signal)
		_ = process.Wait()
		d.process = nil
	}
	d.client.CloseIdleConnections()
}

// path is where a workspace file is.
func (d *daemon) path(name string) string { return filepath.Join(d.home, d.workspace, name) }

func writeFile(path, content string) error {
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o700))
}
