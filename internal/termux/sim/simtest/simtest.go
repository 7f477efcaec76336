// Package simtest gives a test a simulated phone whose commands start quickly.
//
// A test binary can stand behind the commands itself, but under the race detector each then takes five times as long.
package simtest

import (
	"context"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"joey/internal/fault/faulttest"
	"joey/internal/termux/sim"
)

var program string

// Main builds the commands' program and runs the tests. Call it from TestMain.
func Main(m *testing.M) {
	dir, err := os.MkdirTemp("", "joey-sim-")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	program = filepath.Join(dir, "phone")
	build := exec.CommandContext(context.Background(), "go", "build", "-buildvcs=false", "-o", program, "joey/internal/termux/sim/simtest/testdata/phone")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		log.Panicf("%v: %s", err, output)
	}
	m.Run()
}

// New installs a phone, in a folder whose name needs quoting.
func New(t testing.TB) sim.Phone {
	t.Helper()
	phone, err := sim.Install(filepath.Join(t.TempDir(), "the owner's phone"), program)
	faulttest.OK(t, err)
	return phone
}
