package termux

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"regexp"
	"strings"

	"joey/internal/fault"
	"joey/internal/proc"
)

// ErrNoShell is the answer to anything that only Android's shell user may do, where that cannot be reached.
var ErrNoShell = &fault.Error{
	Kind:    fault.Unsupported,
	Code:    "needs_android_shell",
	Message: "Termux:API cannot do this, and Joey cannot reach Android's shell user, which can.",
	Fix:     "Start Shizuku and put its rish on Termux's PATH, or run `pkg install android-tools` and connect adb to 127.0.0.1 by wireless debugging.",
}

// NoShell is nil if rish or adb is installed. Whether it is running shows only when it is used.
func (p *Phone) NoShell() error {
	if p.Missing(rish) != nil && p.Missing(adb) != nil {
		return ErrNoShell
	}
	return nil
}

// HasShell reports whether the shell user answers now.
func (p *Phone) HasShell(ctx context.Context) bool {
	_, err := p.query(ctx, "true")
	return err == nil
}

// query runs, as the shell user, a program that changes nothing.
func (p *Phone) query(ctx context.Context, words ...string) (string, error) {
	return p.asShell(ctx, false, words)
}

// change runs, as the shell user, a program that has an effect.
func (p *Phone) change(ctx context.Context, words ...string) (string, error) {
	return p.asShell(ctx, true, words)
}

// ownSerial matches this phone in adb's list. Any other device there is someone else's calendar.
var ownSerial = regexp.MustCompile(`(?m)^((?:127\.0\.0\.1|localhost):\d+|emulator-5554)\s+device\b`)

func (p *Phone) asShell(ctx context.Context, changes bool, words []string) (string, error) {
	// Neither way reliably passes on an exit code, and rish mixes up its two streams, so markers frame the output.
	marker := rand.Text()
	var quoted []string
	for _, word := range words {
		quoted = append(quoted, proc.Quote(word))
	}
	script := fmt.Sprintf("echo %s; %s 2>&1; echo %s$?", marker, strings.Join(quoted, " "), marker)
	run := p.await
	if changes {
		run = p.perform
	}
	for _, way := range []Command{rish, adb} {
		c, reachable := p.shellCall(ctx, way, script)
		if !reachable {
			continue
		}
		c.lane = words[0]
		result, err := run(ctx, c)
		if fault.Is(err, codeNoAnswer) && !strings.Contains(result.Stdout+result.Stderr, marker) {
			continue
		} else if err != nil {
			return "", err
		}
		if output, ran, err := unframe(result, marker, words[0], changes); ran {
			return output, err
		}
	}
	return "", ErrNoShell
}

func (p *Phone) shellCall(ctx context.Context, way Command, script string) (c call, reachable bool) {
	if p.Missing(way) != nil {
		return c, false
	}
	if way == rish {
		return call{command: rish, args: []string{"-c", script}}, true
	}
	devices, _ := p.await(ctx, call{command: adb, args: []string{"devices"}})
	serial := ownSerial.FindStringSubmatch(devices.Stdout)
	if serial == nil {
		return c, false
	}
	return call{command: adb, args: []string{"-s", serial[1], "shell", script}}, true
}

func unframe(result proc.Result, marker, program string, changes bool) (output string, ran bool, err error) {
	parts := strings.SplitN(result.Stdout+result.Stderr, marker, 3)
	switch {
	case len(parts) == 1:
		return "", false, nil
	case len(parts) == 2 && changes:
		return "", true, unconfirmed(program)
	case len(parts) == 2 || result.Truncated:
		return "", true, unreadable(program)
	}
	output = strings.TrimSuffix(strings.TrimLeft(parts[1], "\r\n"), "\n")
	if !strings.HasPrefix(parts[2], "0") {
		return "", true, shellRefusal(program, output)
	}
	return output, true, nil
}

var javaException = regexp.MustCompile(`(?m)^(?:[\w.]+\.)?\w*Exception\b[^:\n]*|^\[ERROR\][^:\n]*`)

// shellRefusal quotes only the kind of error, since its details can hold the data that was asked for.
func shellRefusal(program, output string) error {
	reason := javaException.FindString(output)
	if line, rest, _ := strings.Cut(output, "\n"); reason == "" && rest == "" && !strings.HasPrefix(line, "Row: ") {
		reason = line
	}
	reason = cmp.Or(reason, "it stopped partway")
	return &fault.Error{
		Code:    "android_shell_failed",
		Message: fmt.Sprintf("Android refused the shell user's %s command: %.200s.", program, reason),
		Fix:     "Some makers restrict that user. On Xiaomi phones, also switch on USB debugging (Security settings).",
	}
}

func unreadable(program string) error {
	return &fault.Error{
		Kind:    fault.Unsupported,
		Code:    "android_output_unknown",
		Message: fmt.Sprintf("Joey does not understand what this phone's `%s` prints.", program),
		Fix:     "Its format differs between makers and versions. Please report your phone's model and Android version.",
	}
}
