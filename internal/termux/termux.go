// Package termux drives the phone through the termux-api commands.
//
// Those commands exit 0 when they fail, can hang for ever, and mangle some
// arguments. Here each has a deadline, its output decides the result, and free
// text travels on standard input.
package termux

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"time"

	"joey/internal/fault"
	"joey/internal/proc"
	"joey/internal/tool"
)

const (
	// DefaultTimeout allows for the Java VM that each call starts on Android 14 and later.
	DefaultTimeout  = 20 * time.Second
	propertyTimeout = time.Second
	maxOutput       = 4 << 20
	maxAtOnce       = 2
)

// Phone is the device that the daemon runs on.
type Phone struct {
	runner  *proc.Runner
	timeout time.Duration
	slots   chan struct{}
}

// New returns a phone whose commands are found and run by runner.
func New(runner *proc.Runner, timeout time.Duration) *Phone {
	return &Phone{runner: runner, timeout: timeout, slots: make(chan struct{}, maxAtOnce)}
}

// Command is a termux-api command.
type Command string

// The commands in use.
const (
	BatteryStatus Command = "termux-battery-status"
	SMSList       Command = "termux-sms-list"
	SMSSend       Command = "termux-sms-send"
	Notification  Command = "termux-notification"
)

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

// Property reads an Android system property, or returns "".
func (p *Phone) Property(ctx context.Context, name string) string {
	// The deadline also covers the wait for a free slot: every conversation waits for the time zone.
	ctx, cancel := context.WithTimeout(ctx, propertyTimeout)
	defer cancel()
	result, _ := p.runner.Run(ctx, proc.Command{Name: "getprop", Args: []string{name}, Timeout: propertyTimeout, MaxOutput: 1024})
	return result.Stdout
}

func (p *Phone) run(ctx context.Context, command Command, stdin string, args []string) (proc.Result, error) {
	select {
	case p.slots <- struct{}{}:
		defer func() { <-p.slots }()
	case <-ctx.Done():
		return proc.Result{}, tool.ErrNotRun
	}
	return p.runner.Run(ctx, proc.Command{Name: string(command), Args: args, Stdin: stdin, Timeout: p.timeout, MaxOutput: maxOutput})
}

const wakeTheApp = "Check that the Termux:API app is installed from the same store as Termux, and is not battery-restricted."

// read runs a command that prints JSON.
func (p *Phone) read(ctx context.Context, into any, command Command, args ...string) error {
	result, err := p.run(ctx, command, "", args)
	switch {
	case err != nil:
		return err
	case result.Stopped:
		return tool.ErrStopped
	case result.TimedOut:
		return &fault.Error{
			Code:    "termux_no_answer",
			Message: fmt.Sprintf("%s did not answer within %v.", command, p.timeout),
			Fix:     wakeTheApp,
		}
	}
	if err := reported(command, result); err != nil {
		return err
	}
	if err := json.Unmarshal([]byte(result.Stdout), into); err != nil {
		return badAnswer(command, err)
	}
	return nil
}

func badAnswer(command Command, cause error) error {
	return &fault.Error{
		Code:    "termux_bad_answer",
		Message: fmt.Sprintf("%s gave an empty or broken answer.", command),
		Fix:     "Look for an error notification from Termux:API, update that app, and try again.",
		Cause:   cause,
	}
}

// act runs a command that prints nothing once it has handed its work to Android.
func (p *Phone) act(ctx context.Context, command Command, stdin string, args ...string) error {
	result, err := p.run(ctx, command, stdin, args)
	if err != nil {
		return err
	}
	// Killing the command does not cancel its work in the app, whoever kills it.
	// Half an answer is the app crashing, at a point that we cannot know.
	text := strings.TrimSpace(result.Stdout)
	if result.ExitCode > 128 || strings.HasPrefix(text, "{") && !json.Valid([]byte(text)) {
		return &fault.Error{
			Kind:    fault.Unknown,
			Code:    "termux_unconfirmed",
			Message: fmt.Sprintf("%s was ended before it answered, so it may or may not have acted.", command),
			Fix:     "Look on the phone before trying again. " + wakeTheApp,
		}
	}
	return reported(command, result)
}

var permissionPattern = regexp.MustCompile(`android\.permission\.(\w+)`)

// settingNames maps a permission to its name in Android's settings.
var settingNames = map[string]string{
	"READ_SMS": "SMS", "SEND_SMS": "SMS", "READ_CONTACTS": "Contacts",
	"READ_PHONE_STATE": "Phone", "POST_NOTIFICATIONS": "Notifications",
}

// reported finds a failure in what a command printed.
func reported(command Command, result proc.Result) error {
	text := strings.TrimSpace(result.Stdout)
	var object struct {
		Error    string `json:"error"`
		APIError string `json:"API_ERROR"`
	}
	_ = json.Unmarshal([]byte(text), &object)
	reason := object.Error + object.APIError
	if reason == "" && (result.ExitCode != 0 || strings.HasPrefix(strings.ToLower(text), "error")) {
		reason = fmt.Sprintf("%s (exit code %d)", strings.TrimSpace(text+" "+result.Stderr), result.ExitCode)
	}
	if reason == "" {
		return nil
	}

	var settings []string
	for _, match := range permissionPattern.FindAllStringSubmatch(reason, -1) {
		name, known := settingNames[match[1]]
		if !known {
			name = match[1]
		}
		settings = append(settings, name)
	}
	if len(settings) > 0 {
		return &fault.Error{
			Code:    "android_permission",
			Message: "Android has not given Termux:API the permission for this.",
			Fix:     fmt.Sprintf("Allow %s in Settings > Apps > Termux:API > Permissions, then try again.", strings.Join(settings, " and ")),
		}
	}
	return &fault.Error{
		Code:    "termux_failed",
		Message: fmt.Sprintf("%s failed: %s.", command, tool.Clip(reason, 300)),
		Fix:     "Update the Termux:API app and the termux-api package, then try again.",
	}
}
