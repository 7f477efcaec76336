package main

import (
	"fmt"
	"slices"
	"time"
)

const (
	samples  = 100
	starts   = 10
	shortGap = 10 * time.Millisecond
	// These are each half of the peer's rest after such a turn, so that both programs start equally cold.
	plainGap = 50 * time.Millisecond
	readGap  = (readsPerTurn + 1) * plainGap
	// patience bounds every wait, so that a hung program fails its row and no more.
	patience = 30 * time.Second
)

// measure returns a figure for each program, in their order.
type measure func(*lab, []*program) ([]figure, error)

// each measures one program after the other, each on a new daemon with default settings.
func each(take func(*daemon) (figure, error)) measure {
	return func(l *lab, programs []*program) ([]figure, error) {
		return forEach(programs, func(_ int, p *program) (figure, error) {
			d, err := l.launch(p, defaults)
			if err != nil {
				return figure{}, err
			}
			return take(d)
		})
	}
}

// sample does the work once and checks it. It returns how long the work took, without the check.
type sample func() (time.Duration, error)

// probe prepares a new daemon for being sampled.
type probe func(*daemon) (sample, error)

// timed takes the median of n samples. The programs take turns, so that noise hits them alike.
// The gap before each sample keeps out of it whatever the last one left running.
func timed(n int, gap time.Duration, prepare probe) measure {
	return func(l *lab, programs []*program) ([]figure, error) {
		samplers, err := forEach(programs, func(_ int, p *program) (sample, error) {
			d, err := l.launch(p, wholeHistory)
			if err != nil {
				return nil, err
			}
			return prepare(d)
		})
		if err != nil {
			return nil, err
		}
		times := make([][]time.Duration, len(programs))
		for range n {
			if times, err = forEach(programs, func(i int, _ *program) ([]time.Duration, error) {
				l.sleep(gap)
				took, err := samplers[i]()
				return append(times[i], took), err
			}); err != nil {
				return nil, err
			}
		}
		return forEach(programs, func(i int, _ *program) (figure, error) { return figure{value: median(times[i])}, nil })
	}
}

// forEach stops at the first error, and says whose it was.
func forEach[T any](programs []*program, do func(int, *program) (T, error)) (results []T, _ error) {
	for i, p := range programs {
		result, err := do(i, p)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", p.name, err)
		}
		results = append(results, result)
	}
	return results, nil
}

func median(times []time.Duration) float64 {
	slices.Sort(times)
	return float64(times[(len(times)-1)/2]+times[len(times)/2]) / 2
}

func stopwatch(work func() error) (time.Duration, error) {
	began := time.Now()
	err := work()
	return time.Since(began), err
}

func repeat(n int, next sample) error {
	for range n {
		if _, err := next(); err != nil {
			return err
		}
	}
	return nil
}

// expect is a check: unless ok, it returns the complaint.
func expect(ok bool, complaint string, args ...any) error {
	if ok {
		return nil
	}
	return fmt.Errorf(complaint, args...)
}
