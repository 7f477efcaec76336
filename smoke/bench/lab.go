package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// lab owns the scratch folder and the daemons of one run.
type lab struct {
	ctx      context.Context
	dir      string
	programs []*program
	daemons  []*daemon
	// rests is the one idle minute that several rows read.
	rests func() ([]*rest, error)
}

func newLab(ctx context.Context, programs []*program) (*lab, error) {
	for _, p := range programs {
		var err error
		if p.binary, err = filepath.Abs(p.binary); err == nil {
			_, err = exec.LookPath(p.binary)
		}
		if err != nil {
			return nil, fmt.Errorf("%s's binary cannot be run; build it first: %w", p.name, err)
		}
	}
	dir, err := os.MkdirTemp("", "joey-bench-")
	for _, p := range programs {
		err = cmp.Or(err, p.installIn(dir))
	}
	l := &lab{ctx: ctx, dir: dir, programs: programs}
	l.rests = sync.OnceValues(l.rest)
	return l, err
}

func (l *lab) stopDaemons() {
	for _, d := range l.daemons {
		d.stop(unix.SIGKILL)
		d.model.Close()
	}
	l.daemons = nil
}

func (l *lab) close() error {
	l.stopDaemons()
	return os.RemoveAll(l.dir)
}

func (l *lab) sleep(d time.Duration) {
	select {
	case <-time.After(d):
	case <-l.ctx.Done():
	}
}

// await polls finely enough to time a start, which Go's timers are too coarse for.
func (l *lab) await(what string, done func() bool) error {
	for deadline := time.Now().Add(patience); !done(); {
		if time.Now().After(deadline) || l.ctx.Err() != nil {
			return fmt.Errorf("gave up waiting for %s", what)
		}
		_ = unix.Nanosleep(new(unix.NsecToTimespec(200e3)), nil)
	}
	return nil
}

// installIn runs a program from a copy, as its users do. The kernel caches a file that
// a linker has just written in huge pieces, and counts each as resident once any of it is used.
func (p *program) installIn(dir string) error {
	source, err := os.Open(p.binary)
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	p.binary = filepath.Join(dir, strings.ToLower(p.name))
	installed, err := os.OpenFile(p.binary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o700)
	if err != nil {
		return err
	}
	_, err = io.Copy(installed, source)
	return errors.Join(err, installed.Close())
}
