// Package termux drives the phone: through the termux-api commands, Android's intents, and
// Android's shell user where the owner has set that up.
//
// The commands exit 0 when they fail, can hang for ever, and mangle some arguments. Here each has
// a deadline, its output decides the result, and free text travels where it stays text. A command
// that hangs holds up only further calls of itself.
package termux

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"joey/internal/fault"
	"joey/internal/proc"
	"joey/internal/tool"
)

const (
	// DefaultTimeout allows for the Java VM that each call starts on Android 14 and later.
	DefaultTimeout = 20 * time.Second
	maxOutput      = 8 << 20
	// maxAtOnce leaves the runner room for shell commands when the app is frozen and every call hangs.
	maxAtOnce = 6
)

// Phone is the device that the daemon runs on.
type Phone struct {
	runner  *proc.Runner
	timeout time.Duration
	slots   chan struct{}
	// lanes holds, for each command, the one slot that it has to itself.
	lanes    sync.Map
	learned  learned
	app      atomic.Pointer[appSighting]
	contacts atomic.Pointer[[]Contact]
	channels sync.Map
}

// New returns a phone whose commands are found and run by runner.
func New(runner *proc.Runner, timeout time.Duration) *Phone {
	return &Phone{runner: runner, timeout: timeout, slots: make(chan struct{}, maxAtOnce)}
}

// Missing says how to get a command that is not installed.
func (p *Phone) Missing(command Command) error {
	if _, err := p.runner.Find(string(command)); err != nil {
		return &fault.Error{
			Kind:    fault.Unsupported,
			Code:    "termux_api_missing",
			Message: fmt.Sprintf("%s is not installed, so Joey cannot do this here.", command),
			Fix:     "On an Android phone, install the Termux:API app and run `pkg install termux-api`.",
		}
	}
	return nil
}

// call is one run of a command.
type call struct {
	command Command
	args    []string
	stdin   string
	// patience is how many more timeouts a command gets that waits for a person, a fix or a voice.
	patience int
	// lane keeps apart uses of one command that need not wait for each other.
	lane string
}

func (c call) name() string { return filepath.Base(string(c.command)) }

func (p *Phone) limit(c call) time.Duration { return p.timeout * time.Duration(1+c.patience) }

// run runs a call to its end. An error means that it never started.
func (p *Phone) run(ctx context.Context, c call) (proc.Result, error) {
	lane, _ := p.lanes.LoadOrStore(c.name()+c.lane, make(chan struct{}, 1))
	// Twice the limit lets a call outlast one hang before it, and no queue of them.
	queued := time.NewTimer(2 * p.limit(c))
	defer queued.Stop()
	for _, slots := range []chan struct{}{lane.(chan struct{}), p.slots} {
		select {
		case slots <- struct{}{}:
			defer func() { <-slots }()
		case <-ctx.Done():
			return proc.Result{}, tool.ErrNotRun
		case <-queued.C:
			return proc.Result{}, &fault.Error{
				Code:    "termux_busy",
				Message: fmt.Sprintf("%s is still busy with earlier calls, so this one did not run.", c.name()),
				Fix:     "Try again in a minute.",
			}
		}
	}
	return p.runner.Run(ctx, proc.Command{Name: string(c.command), Args: c.args, Stdin: c.stdin, Timeout: p.limit(c), MaxOutput: maxOutput})
}

// await runs a call that changes nothing, and fails unless it ends by itself.
func (p *Phone) await(ctx context.Context, c call) (proc.Result, error) {
	result, err := p.run(ctx, c)
	switch {
	case err != nil:
		return result, err
	case result.Stopped:
		return result, tool.ErrStopped
	case result.TimedOut:
		return result, noAnswer(c.name(), p.limit(c))
	}
	return result, nil
}

// ask returns what a command that changes nothing prints.
func (p *Phone) ask(ctx context.Context, c call) (string, error) {
	result, err := p.await(ctx, c)
	if err == nil {
		err = p.reported(c, result)
	}
	return strings.TrimSpace(result.Stdout), err
}

// read runs a command that prints JSON.
func (p *Phone) read(ctx context.Context, into any, command Command, args ...string) error {
	return p.decode(ctx, into, call{command: command, args: args})
}

func (p *Phone) decode(ctx context.Context, into any, c call) error {
	text, err := p.ask(ctx, c)
	if err != nil {
		return err
	}
	err = json.Unmarshal([]byte(text), into)
	// Keys change their type between versions of the app. The rest has been decoded all the same.
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); err != nil && (!ok || mistyped.Field == "") {
		return badAnswer(c.command, err)
	}
	return nil
}

// readList is read for a command that prints an array.
func readList[Row any](ctx context.Context, p *Phone, command Command, args ...string) ([]Row, error) {
	rows := []Row{}
	err := p.read(ctx, &rows, command, args...)
	return rows, err
}

// perform runs a call that has an effect, and fails unless it ends by itself.
func (p *Phone) perform(ctx context.Context, c call) (proc.Result, error) {
	result, err := p.run(ctx, c)
	// Killing the command does not cancel its work in the app, whoever kills it.
	if err == nil && result.ExitCode > 128 && result.ExitCode < 255 {
		err = unconfirmed(c.name())
	}
	return result, err
}

// tell runs a command that has an effect, and returns what it prints.
func (p *Phone) tell(ctx context.Context, c call) (string, error) {
	result, err := p.perform(ctx, c)
	text := strings.TrimSpace(result.Stdout)
	switch {
	case err != nil:
		return "", err
	case strings.HasPrefix(text, "{") && !json.Valid([]byte(text)):
		// Half an answer is the app crashing, at a point that we cannot know.
		return "", unconfirmed(c.name())
	}
	return text, p.reported(c, result)
}

// act runs a command that prints nothing once it has handed its work to Android.
func (p *Phone) act(ctx context.Context, command Command, stdin string, args ...string) error {
	return p.expect(ctx, call{command: command, stdin: stdin, args: args}, "")
}

// expect runs a command that has an effect, and whose success starts with these words, or is silence.
func (p *Phone) expect(ctx context.Context, c call, success string) error {
	text, err := p.tell(ctx, c)
	switch {
	case err != nil || text == success || success != "" && strings.HasPrefix(text, success):
		return err
	case strings.HasPrefix(success, text):
		return unconfirmed(c.name())
	}
	return refusal(c.name(), text)
}

// optionValue is free text for an option. A final backslash breaks the app's parsing on Android 13 and older.
func optionValue(text string) string {
	if strings.HasSuffix(text, `\`) {
		return text + " "
	}
	return text
}

// echoed is free text for a script that passes it through echo, which would take "-n" for an option.
// The app trims what it gets.
func echoed(text string) string {
	if strings.HasPrefix(text, "-") && strings.Trim(text, "-neE\n") == "" {
		return text + " "
	}
	return text
}
