// Package sim is a simulated phone: termux-* commands that are real programs on PATH.
//
// Like the real ones they exit 0 on failure, can hang, and mangle text given as
// an argument. Unlike them they refuse any flag that they do not know.
package sim

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/google/renameio/v2"
	"mvdan.cc/sh/v3/syntax"

	"joey/internal/android"
)

// Subcommand is the first argument of a program that is to act as a phone command.
const Subcommand = "simulate-phone"

// Fault is a way in which a command misbehaves.
type Fault string

// The faults.
const (
	// Hang does the work, as the app might, and then never answers.
	Hang         Fault = "hang"
	NoPermission Fault = "permission"
	APIError     Fault = "api_error"
	Silent       Fault = "empty"
	CutOff       Fault = "cut"
	// Slow answers late.
	Slow Fault = "slow"
	// OldApp prints the formats of app 0.51.0 in a locale with a decimal comma.
	OldApp Fault = "old"
)

// Phone is a simulated phone, with its state and commands in one folder.
type Phone struct{ Dir string }

// Install writes the commands into dir. Each starts program, which must pass its arguments to Main.
func Install(dir, program string) (Phone, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return Phone{}, err
	}
	for name := range commands {
		script := "#!" + android.Shell() + "\nexec"
		for _, word := range []string{program, Subcommand, dir, name} {
			quoted, err := syntax.Quote(word, syntax.LangPOSIX)
			if err != nil {
				return Phone{}, err
			}
			script += " " + quoted
		}
		if err := os.WriteFile(filepath.Join(dir, name), []byte(script+` "$@"`+"\n"), 0o700); err != nil {
			return Phone{}, err
		}
	}
	return Phone{Dir: dir}, nil
}

// Misbehave gives a command a fault from now on. An empty fault mends it.
func (p Phone) Misbehave(command string, fault Fault) error {
	return renameio.WriteFile(filepath.Join(p.Dir, command+".fault"), []byte(fault), 0o600)
}

// Act is something that the phone has done.
type Act struct {
	Command string `json:"command"`
	// Target is a recipient or a title.
	Target string `json:"target"`
	Text   string `json:"text"`
}

const actsFile = "acts.jsonl"

// Acts returns what the phone has done, in order.
func (p Phone) Acts() ([]Act, error) {
	lines, err := os.ReadFile(filepath.Join(p.Dir, actsFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var acts []Act
	for line := range bytes.Lines(lines) {
		var act Act
		err = errors.Join(err, json.Unmarshal(line, &act))
		acts = append(acts, act)
	}
	return acts, err
}

func (p Phone) do(act Act) error {
	file, err := os.OpenFile(filepath.Join(p.Dir, actsFile), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(json.NewEncoder(file).Encode(act), file.Close())
}

// Main runs a command, given the arguments after Subcommand, and returns its exit code.
func Main(args []string, stdin io.Reader, stdout io.Writer) int {
	if len(args) < 2 || commands[args[1]].run == nil {
		return 127
	}
	phone, name := Phone{Dir: args[0]}, args[1]
	setting, _ := os.ReadFile(filepath.Join(phone.Dir, name+".fault"))
	fault := Fault(bytes.TrimSpace(setting))
	output, exitCode := answer(invocation{phone: phone, name: name, args: args[2:], stdin: stdin, old: fault == OldApp}, fault)
	_, _ = io.WriteString(stdout, output)
	return exitCode
}

func answer(call invocation, fault Fault) (output string, exitCode int) {
	switch fault {
	case NoPermission:
		return `{"error":"Please grant the following permission to use this command: android.permission.` + commands[call.name].permission + `"}`, 0
	case APIError:
		return `{"API_ERROR":"The simulated app gave up"}`, 0
	case Silent:
		return "", 0
	}
	output, err := commands[call.name].run(call)
	switch {
	case err != nil:
		return fmt.Sprintf("%s: %v\n", call.name, err), 1
	case fault == Hang:
		time.Sleep(24 * time.Hour)
	case fault == Slow:
		time.Sleep(20 * time.Millisecond)
	case fault == CutOff:
		output = output[:len(output)/2]
	}
	return output, 0
}
