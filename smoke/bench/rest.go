package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"syscall"
	"time"

	"github.com/prometheus/procfs"
)

// settling is how long a program is left alone before it counts as idle.
const settling = 10 * time.Second

// rest is what one daemon, on default settings, shows while it is left alone.
type rest struct {
	fresh, used, switches, modelCalls, prefix figure

	daemon *daemon
	// These are how things stood as the idle minute began.
	conversation              string
	request                   *request
	switchesSoFar, callsSoFar int
}

func rested(pick func(*rest) figure) measure {
	return func(l *lab, programs []*program) ([]figure, error) {
		rests, err := l.rests()
		if err != nil {
			return nil, err
		}
		return forEach(programs, func(i int, _ *program) (figure, error) { return pick(rests[i]), nil })
	}
}

// rest takes the programs through each stage together, so that they share the waits.
func (l *lab) rest() ([]*rest, error) {
	rests, err := forEach(l.programs, func(_ int, p *program) (*rest, error) {
		d, err := l.launch(p, defaults)
		if err != nil {
			return nil, err
		}
		// A first start does work that no later one does.
		d.stop(syscall.SIGTERM)
		_, err = d.start()
		return &rest{daemon: d}, err
	})
	if err != nil {
		return nil, err
	}
	for _, stage := range []struct {
		after time.Duration
		do    func(*rest) error
	}{
		{settling, (*rest).weighFresh},
		{0, (*rest).work},
		{settling, (*rest).beginMinute},
		{time.Minute, (*rest).endMinute},
		{0, (*rest).comparePrefix},
	} {
		l.sleep(stage.after)
		// The slower peer goes first, so that Joey's waits are the same with it or without.
		for _, r := range slices.Backward(rests) {
			if err := stage.do(r); err != nil {
				return nil, fmt.Errorf("%s: %w", r.daemon.name, err)
			}
		}
	}
	return rests, nil
}

func (r *rest) weighFresh() (err error) {
	r.fresh, err = r.daemon.resident()
	return err
}

func (r *rest) work() (err error) {
	if err = exercise(r.daemon, 200); err == nil {
		r.conversation, r.request, err = r.daemon.greet("")
	}
	return err
}

func (r *rest) beginMinute() (err error) {
	if r.used, err = r.daemon.resident(); err != nil {
		return err
	}
	r.callsSoFar = r.daemon.model.count()
	r.switchesSoFar, err = r.daemon.contextSwitches()
	return err
}

func (r *rest) endMinute() error {
	switches, err := r.daemon.contextSwitches()
	if err != nil {
		return err
	}
	r.switches.value = float64(switches - r.switchesSoFar)
	r.modelCalls.value = float64(r.daemon.model.count() - r.callsSoFar)
	return expect(switches >= r.switchesSoFar, "a thread ended, and took its count with it")
}

// comparePrefix takes the next turn, now that the clock shows another minute.
func (r *rest) comparePrefix() error {
	_, next, err := r.daemon.greet(r.conversation)
	if err != nil {
		return err
	}
	r.prefix = figure{value: 1, words: "changes"}
	if next.extends(r.request) {
		r.prefix = figure{words: "stable"}
	}
	return nil
}

// extends is true if r only adds messages to the earlier request, so that a provider's cache would hit.
func (r *request) extends(earlier *request) bool {
	same := func(a, b json.RawMessage) bool { return bytes.Equal(a, b) }
	return len(r.Messages) > len(earlier.Messages) && slices.EqualFunc(r.Tools, earlier.Tools, same) &&
		slices.EqualFunc(r.Messages[:len(earlier.Messages)], earlier.Messages, same)
}

// greet says hello in a conversation, and returns its ID and what the model was sent.
func (d *daemon) greet(id string) (string, *request, error) {
	c, err := d.open(d, id)
	if err != nil {
		return "", nil, err
	}
	defer c.close()
	if _, err := hello(c); err != nil {
		return "", nil, err
	}
	r, err := d.model.latest()
	return c.id, r, err
}

func (d *daemon) resident() (figure, error) {
	process, err := procfs.NewProc(d.process.Process.Pid)
	if err != nil {
		return figure{}, err
	}
	status, err := process.NewStatus()
	return figure{value: float64(status.VmRSS), note: fmt.Sprintf("%.1f anonymous", float64(status.RssAnon)/(1<<20))},
		cmp.Or(err, expect(status.VmRSS > 0, "the daemon has died"))
}

func (d *daemon) contextSwitches() (sum int, _ error) {
	threads, err := procfs.AllThreads(d.process.Process.Pid)
	for _, thread := range threads {
		status, err := thread.NewStatus()
		if err != nil {
			return 0, err
		}
		sum += int(status.TotalCtxtSwitches())
	}
	return sum, err
}
