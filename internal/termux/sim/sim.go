// Package sim is a simulated phone: Termux's commands as real programs on PATH, the Termux:API
// app behind them, and Android's shell user.
//
// Like the real ones they exit 0 on failure, can hang, and mangle text given as
// an argument. Unlike them they refuse any flag that they do not know.
package sim

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"mvdan.cc/sh/v3/syntax"

	"joey/internal/android"
)

// Subcommand is the first argument of a program that is to act as a phone command.
const Subcommand = "simulate-phone"

// Phone is a simulated phone. Its commands are in Dir, and its state is beside that.
type Phone struct{ Dir string }

func (p Phone) path(name string) string { return filepath.Join(filepath.Dir(p.Dir), name) }

// Install writes a phone into dir, and keeps the state of one that is there. Each of its
// commands starts program, which must pass its arguments to Main.
func Install(dir, program string) (Phone, error) {
	phone, start := Phone{Dir: filepath.Join(dir, "bin")}, "#!"+android.Shell()+"\n"
	for _, word := range []string{program, Subcommand, dir} {
		quoted, err := syntax.Quote(word, syntax.LangPOSIX)
		if err != nil {
			return Phone{}, err
		}
		start += quoted + " "
	}
	paths := slices.Collect(maps.Keys(programs()))
	for name := range scripts() {
		paths = append(paths, "bin/"+name)
	}
	for _, folder := range []string{"bin", "libexec", "system", "spare"} {
		if err := os.MkdirAll(phone.path(folder), 0o700); err != nil {
			return Phone{}, err
		}
	}
	// A process forked while a script is open for writing would make it "busy" to run.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	for _, path := range paths {
		// On a real phone, the daemon needs the real time zone.
		if path == "bin/getprop" && android.Native {
			continue
		}
		// With no exec, the process that hangs is the command's child, as the real helper is.
		if err := os.WriteFile(phone.path(path), []byte(start+path+` "$@"`+"\n"), 0o700); err != nil {
			return Phone{}, err
		}
	}
	state, err := phone.State()
	return phone, errors.Join(err, phone.link(state.Shell), os.WriteFile(phone.path("bin/true"), []byte("#!"+android.Shell()+"\n"), 0o700))
}

// link puts on PATH those of rish and adb that the owner has installed.
func (p Phone) link(shell Shell) error {
	for name, installed := range map[string]bool{
		"rish": shell == Rish || shell == ShellStopped,
		"adb":  shell == ADB || shell == ShellStopped || shell == ForeignDevice,
	} {
		var err error
		if path := filepath.Join(p.Dir, name); installed {
			err = os.Symlink("../spare/"+name, path)
		} else {
			err = os.Remove(path)
		}
		if err != nil && !errors.Is(err, fs.ErrExist) && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
