package sim

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Fault is a way in which a command misbehaves.
type Fault string

// The faults.
const (
	// Hang does the work, as the app might, and then never answers.
	Hang Fault = "hang"
	// NoPermission withholds every permission that the command needs.
	NoPermission Fault = "permission"
	APIError     Fault = "api_error"
	// Prose is an error in words, with exit code 0.
	Prose   Fault = "prose"
	BadExit Fault = "exit"
	// Silent neither does the work nor says so.
	Silent Fault = "empty"
	// CutOff does the work, and prints half of the answer.
	CutOff Fault = "cut"
	// Slow answers late.
	Slow Fault = "slow"
	// OldApp prints the formats of app 0.51.0 in a locale with a decimal comma. It makes am one that cannot check a permission.
	OldApp Fault = "old"
)

// Misbehave gives a command a fault from now on. An empty fault mends it.
// A command with its first argument, such as "content insert", has the fault only when run so.
func (p Phone) Misbehave(command string, fault Fault) error {
	return p.Change(func(s *State) { s.Faults[command] = fault })
}

// call is one run of a command. It has the state to itself.
type call struct {
	*State
	name  string
	args  []string
	input string
	fault Fault
	acts  []Act
}

func (c *call) did(target, text, detail string) {
	c.acts = append(c.acts, Act{Command: c.name, Target: target, Text: text, Detail: detail})
}

// reply is how a command ends.
type reply struct {
	stdout, stderr string
	exitCode       int
	hangs          bool
	// script is for the shell user to run first.
	script string
}

func say(format string, args ...any) reply { return reply{stdout: fmt.Sprintf(format, args...) + "\n"} }

func complain(exitCode int, format string, args ...any) reply {
	return reply{stderr: fmt.Sprintf(format, args...) + "\n", exitCode: exitCode}
}

type object = map[string]any

func show(value any) reply {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return complain(1, "%v", err)
	}
	return reply{stdout: text.String()}
}

func apiError(reason string) reply { return show(object{"API_ERROR": reason}) }

// programs are the commands other than termux-api's scripts, by their path.
func programs() map[string]func(*call) reply {
	return map[string]func(*call) reply{
		"libexec/termux-api":     func(c *call) reply { return helper(c, c.args) },
		"bin/am":                 activityManager,
		"bin/cmd":                cmdAsApp,
		"bin/getprop":            getprop,
		"bin/termux-wake-lock":   wakeLock,
		"bin/termux-wake-unlock": wakeLock,
		"spare/rish":             rish,
		"spare/adb":              adb,
		"system/cmd":             cmdAsShell,
		"system/content":         content,
		"system/device_config":   settings,
		"system/dumpsys":         dumpsys,
		"system/media":           media,
		"system/settings":        settings,
		"system/wm":              windowManager,
	}
}

// Main runs a command, given the arguments after Subcommand, and returns its exit code.
func Main(args []string, stdin io.Reader, stdout io.Writer) int {
	const notFound = 127
	if len(args) < 2 {
		return notFound
	}
	phone, c := Phone{Dir: filepath.Join(args[0], "bin")}, &call{name: filepath.Base(args[1]), args: args[2:]}
	run := programs()[args[1]]
	wrapper, isScript := scripts()[c.name]
	if isScript {
		run = wrapper.run
	} else if run == nil {
		return notFound
	}
	if wrapper.input != nil || c.name == "termux-api" {
		piped, _ := io.ReadAll(stdin)
		c.input = string(piped)
	}
	var r reply
	err := phone.Change(func(state *State) { r = c.answer(state, run) })
	if err == nil {
		err = phone.record(c.acts)
	}
	if err != nil {
		r = complain(1, "%s: %v", c.name, err)
	}
	return phone.finish(r, c.fault, stdout)
}

func (c *call) answer(state *State, run func(*call) reply) reply {
	c.State, c.fault = state, state.Faults[c.name]
	if len(c.args) > 0 && c.fault == "" {
		c.fault = state.Faults[c.name+" "+c.args[0]]
	}
	switch c.fault {
	case APIError:
		return apiError("The simulated app gave up")
	case Prose:
		if c.name == "am" {
			return complain(0, "Error: The simulated phone gave up")
		}
		return say("\nERROR: The simulated app gave up")
	case BadExit:
		return complain(1, "%s: the simulated command gave up", c.name)
	case Silent:
		return reply{}
	}
	return run(c)
}

// finish does the part of a command that takes time, and so must not hold the state.
func (p Phone) finish(r reply, fault Fault, stdout io.Writer) int {
	if r.script != "" {
		var held bytes.Buffer
		if fault == Hang || fault == CutOff {
			r.exitCode = p.runAsShellUser(r.script, &held)
		} else {
			r.exitCode = p.runAsShellUser(r.script, stdout)
		}
		r.stdout = held.String()
	}
	switch fault {
	case Hang:
		r = reply{hangs: true}
	case Slow:
		time.Sleep(20 * time.Millisecond)
	case CutOff:
		r.stdout = r.stdout[:len(r.stdout)/2]
	}
	_, _ = io.WriteString(stdout, r.stdout)
	_, _ = io.WriteString(os.Stderr, r.stderr)
	if r.hangs {
		_ = p.Change(func(s *State) { s.Hung = append(s.Hung, os.Getpid()) })
		// It outlives a killed caller, as the real helper does, but not the phone's folder.
		for _, err := os.Stat(p.Dir); err == nil; _, err = os.Stat(p.Dir) {
			time.Sleep(time.Second)
		}
	}
	return r.exitCode
}
