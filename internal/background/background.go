// Package background runs shell commands that outlast the call that started them.
//
// Few run at once, none runs for more than a day, and all end with the daemon. They take none of
// the slots that other children wait for. Whatever they change in the workspace is marked as command output.
package background

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"joey/internal/android"
	"joey/internal/fault"
	"joey/internal/proc"
	"joey/internal/store"
	"joey/internal/workspace"
)

const (
	// MaxRunning keeps Joey well under the 32 processes that Android allows all apps together.
	MaxRunning = 4
	// MaxLifetime is the longest that a command runs.
	MaxLifetime = 24 * time.Hour
	// maxEnded is how many commands are remembered after their end.
	maxEnded = 10
)

// Deadline is context.WithDeadline, by a clock that runs while the phone sleeps.
type Deadline func(context.Context, time.Time) (context.Context, context.CancelFunc)

// Commands are the daemon's background commands.
type Commands struct {
	runner   *proc.Runner
	space    *workspace.Workspace
	deadline Deadline

	mu     sync.Mutex
	all    []*entry // oldest first
	closed bool
}

type entry struct {
	Process
	output tail
	stop   context.CancelFunc
	ended  chan struct{}
}

// New returns a set with no commands in it.
func New(runner *proc.Runner, space *workspace.Workspace, deadline Deadline) *Commands {
	return &Commands{runner: runner, space: space, deadline: deadline}
}

// Start returns once the command runs. The command outlasts ctx.
func (c *Commands) Start(ctx context.Context, spec Spec) (id string, err error) {
	now := time.Now().Truncate(time.Millisecond)
	e := &entry{ended: make(chan struct{}), Process: Process{
		ID: store.NewID(), Command: spec.Line, Label: spec.Label, State: Running,
		StartedAt: now, EndsAt: now.Add(min(cmp.Or(spec.Lifetime, MaxLifetime), MaxLifetime)),
	}}
	ctx = context.WithoutCancel(ctx)
	life, stop := c.deadline(ctx, e.EndsAt)
	e.stop = stop
	if err := c.admit(e); err != nil {
		stop()
		return "", err
	}
	started := make(chan error, 1)
	go func() {
		defer close(e.ended)
		defer stop()
		var result proc.Result
		err := c.space.Expose(ctx, func() (err error) {
			result, err = c.runner.Run(life, proc.Command{
				Name: android.Shell(), Args: []string{"-c", "--", spec.Line}, Dir: cmp.Or(spec.Dir, c.space.Dir), Env: spec.Env,
				Timeout: 2 * MaxLifetime, Background: true, Live: &e.output, Started: func() { started <- nil },
			})
			return err
		})
		c.finish(e, result, errors.Is(context.Cause(life), context.DeadlineExceeded), err)
		if err != nil {
			started <- err
		}
	}()
	if err := <-started; err != nil {
		return "", err
	}
	return e.ID, nil
}

func (c *Commands) admit(e *entry) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.closed:
		return context.Canceled
	case c.running() >= MaxRunning:
		return &fault.Error{
			Kind:    fault.Conflict,
			Code:    "too_many_commands",
			Message: fmt.Sprintf("%d commands already run in the background, which is the most that may.", MaxRunning),
			Fix:     "Stop one of them, or a project that is being served.",
		}
	}
	c.all = append(c.all, e)
	return nil
}

func (c *Commands) running() (count int) {
	for _, e := range c.all {
		if e.State == Running {
			count++
		}
	}
	return count
}

// finish records how a command ended, and moves it last. One that never started is forgotten.
func (c *Commands) finish(e *entry, result proc.Result, late bool, notStarted error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch e.EndsAt = time.Now().Truncate(time.Millisecond); {
	case result.Stopped && late:
		e.State = Expired
	case result.Stopped:
		e.State = Stopped
	default:
		e.State, e.ExitCode = Exited, &result.ExitCode
	}
	if c.all = slices.DeleteFunc(c.all, func(other *entry) bool { return other == e }); notStarted == nil {
		c.all = append(c.all, e)
	}
	if len(c.all)-c.running() > maxEnded {
		oldest := slices.IndexFunc(c.all, func(other *entry) bool { return other.State != Running })
		c.all = slices.Delete(c.all, oldest, oldest+1)
	}
}

// List returns the commands that run and then those that lately ended, each newest first.
func (c *Commands) List() []Process {
	c.mu.Lock()
	defer c.mu.Unlock()
	running, ended := []Process{}, []Process{}
	for _, e := range slices.Backward(c.all) {
		if e.State == Running {
			running = append(running, e.Process)
		} else {
			ended = append(ended, e.Process)
		}
	}
	return append(running, ended...)
}

// Output returns a command with up to limit bytes from the end of what it has printed. It is not redacted.
func (c *Commands) Output(id string, limit int) (ProcessOutput, error) {
	e, err := c.find(id)
	if err != nil {
		return ProcessOutput{}, err
	}
	process := c.view(e) // First, so that a command that shows as ended has all its output.
	text, leftOut := e.output.last(limit)
	return ProcessOutput{Process: process, Output: text, LeftOut: leftOut}, nil
}

// Wait returns once a command has ended, with all that it started.
func (c *Commands) Wait(ctx context.Context, id string) (Process, error) {
	e, err := c.find(id)
	if err != nil {
		return Process{}, err
	}
	select {
	case <-e.ended:
		return c.view(e), nil
	case <-ctx.Done():
		return Process{}, context.Cause(ctx)
	}
}

// Stop asks a command to end, kills it if it has not within three seconds, and waits. One that has ended stays as it is.
func (c *Commands) Stop(ctx context.Context, id string) (Process, error) {
	if e, err := c.find(id); err == nil {
		e.stop()
	}
	return c.Wait(ctx, id)
}

// Close stops every command, and lets no other start.
func (c *Commands) Close() error {
	c.mu.Lock()
	c.closed = true
	all := slices.Clone(c.all)
	c.mu.Unlock()
	for _, e := range all {
		e.stop()
	}
	for _, e := range all {
		<-e.ended
	}
	return nil
}

func (c *Commands) view(e *entry) Process {
	c.mu.Lock()
	defer c.mu.Unlock()
	return e.Process
}

func (c *Commands) find(id string) (*entry, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if i := slices.IndexFunc(c.all, func(e *entry) bool { return e.ID == id }); i >= 0 {
		return c.all[i], nil
	}
	return nil, &fault.Error{
		Kind:    fault.NotFound,
		Code:    "no_such_command",
		Message: "There is no such background command. Joey forgets them when it stops, and all but the last ten that ended.",
		Fix:     "List the commands again.",
	}
}
