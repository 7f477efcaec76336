package main

import (
	"cmp"
	"os/exec"
	"time"
)

var pythonRows = []row{
	{"`POST /api/tools/python_run`, `print(1)`, under a lasting permission", inMillis, nil, timed(starts, shortGap, pythonRun)},
	{"`python3 -c 'print(1)'`, without Joey", inMillis, nil, timed(starts, shortGap, barePython)},
}

const printOne = "print(1)"

func pythonRun(d *daemon) (sample, error) {
	c, err := d.open(d, "")
	if err != nil {
		return nil, err
	}
	c.decide = func() string { return "allow_always" }
	_, err = c.turn("print a one", call{"python_run", object{"code": printOne}})
	return func() (time.Duration, error) {
		var ran struct{ Stdout string }
		took, err := d.runTool("python_run", object{"code": printOne}, &ran)
		return took, cmp.Or(err, expect(ran.Stdout == "1\n", "it printed %q", ran.Stdout))
	}, err
}

func barePython(d *daemon) (sample, error) {
	return func() (time.Duration, error) {
		return stopwatch(func() error {
			printed, err := exec.CommandContext(d.lab.ctx, "python3", "-c", printOne).Output()
			return cmp.Or(err, expect(string(printed) == "1\n", "it printed %q", printed))
		})
	}, nil
}
