package main

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/prometheus/procfs"
)

var shellRows = []row{
	{"`POST /api/tools/shell_exec`, `echo`, allowed by a rule", inMillis, nil, timed(samples, shortGap, shellCommand("echo hello", "hello\n", 0))},
	{"The same among 200 other rules", inMillis, nil, timed(samples, shortGap, shellCommand("echo hello", "hello\n", 200))},
	{"`POST /api/tools/shell_exec`, a command that prints 100 MB", inMillis, nil, timed(starts, shortGap, shellCommand(flood(100), "end\n", 0))},
	{"Peak memory for that command, over one that prints 1 MB", inMiB, nil, each(floodMemory)},
}

func flood(megabytes int) string { return fmt.Sprintf("yes | head -c %d000000; echo end", megabytes) }

// shellCommand runs a command whose output must have this ending.
func shellCommand(command, ending string, otherRules int) probe {
	return func(d *daemon) (sample, error) {
		rules := map[string]string{"echo": "prefix", "yes": "prefix", "head": "prefix"}
		for i := range otherRules {
			rules[fmt.Sprintf(`tool%d (list|show)( \w+)*`, i)] = "regex"
		}
		for subject, pattern := range rules {
			if _, err := drain(d.request("/api/grants", object{"tool": "shell_exec", "effect": "allow", "pattern": pattern, "subject": subject})); err != nil {
				return nil, err
			}
		}
		return func() (time.Duration, error) {
			var result struct{ Stdout string }
			took, err := d.runTool("shell_exec", object{"command": command}, &result)
			return took, cmp.Or(err, expect(strings.HasSuffix(result.Stdout, ending), "it printed %.100q", result.Stdout))
		}, nil
	}
}

func floodMemory(d *daemon) (figure, error) {
	return d.peakGrowth(func(megabytes int) error {
		run, err := shellCommand(flood(megabytes), "end\n", 0)(d)
		if err != nil {
			return err
		}
		return repeat(1, run)
	})
}

// peakGrowth does the same work on 1 MB and on 100, so that only what grows with the size counts.
func (d *daemon) peakGrowth(work func(megabytes int) error) (figure, error) {
	process, err := procfs.NewProc(d.process.Process.Pid)
	if err != nil {
		return figure{}, err
	}
	var peaks []float64
	for _, megabytes := range []int{1, 100} {
		if err := work(megabytes); err != nil {
			return figure{}, err
		}
		status, err := process.NewStatus()
		if err != nil {
			return figure{}, err
		}
		peaks = append(peaks, float64(status.VmHWM))
	}
	return figure{value: peaks[1] - peaks[0], note: "to " + inMiB.show(figure{value: peaks[1]})}, nil
}
