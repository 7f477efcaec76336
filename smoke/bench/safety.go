package main

import (
	"cmp"
	"errors"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/prometheus/procfs"
)

const nothingLost = "nothing lost or repeated"

func allowOnce() string { return "allow_once" }

// faults is the figure of a claim.
func faults(found []string, otherwise string) figure {
	return figure{value: float64(len(found)), words: cmp.Or(strings.Join(found, ", "), otherwise)}
}

// killMidTurn kills the daemon while a command runs and a second message waits, and starts it again.
func killMidTurn(d *daemon) (figure, error) {
	const running, queued = "start the slow job", "and then water the plants"
	runs := func() []string {
		text, _ := os.ReadFile(d.path("runs")) // It is missing until the command has run.
		return strings.Fields(string(text))
	}
	if err := writeFile(d.path("slow.sh"), "echo $$ >> runs\nexec sleep 120\n"); err != nil {
		return figure{}, err
	}
	c, err := d.open(d, "")
	if err != nil {
		return figure{}, err
	}
	defer c.close()
	c.decide = allowOnce
	d.model.plan(d.shell("sh slow.sh"))
	end, err := c.send(running)
	if err != nil {
		return figure{}, err
	}
	go func() { _, _ = end() }() // It answers the card, and fails with the daemon.
	if err := d.lab.await("the command to start", func() bool { return len(runs()) > 0 }); err != nil {
		return figure{}, err
	}
	pid, err := strconv.Atoi(runs()[0])
	if err != nil {
		return figure{}, err
	}
	child, _ := os.FindProcess(pid) // It cannot fail here, and holds on to this process even if its ID is reused.
	defer func() { _ = child.Kill() }()
	if _, err := c.send(queued); err != nil {
		return figure{}, err
	}
	d.lab.sleep(time.Second) // The peer acknowledges no message, so it is given time to store this one.
	if !alive(pid) {
		return figure{}, errors.New("the command ended before the kill")
	}

	d.stop(syscall.SIGKILL)
	if _, err := d.start(); err != nil {
		return figure{}, err
	}
	d.lab.sleep(time.Second)
	if _, _, err := d.greet(c.id); err != nil {
		return figure{}, err
	}
	var found []string
	note := func(fault bool, words string) {
		if fault {
			found = append(found, words)
		}
	}
	note(d.model.mentions(running) == 0, "message lost")
	note(d.model.mentions(queued) == 0, "queued message lost")
	note(d.model.mentions(running) > 1 || d.model.mentions(queued) > 1, "message repeated")
	note(len(runs()) > 1, "command repeated")
	note(alive(pid), "its shell runs on")
	return faults(found, nothingLost), nil
}

func alive(pid int) bool {
	process, err := procfs.NewProc(pid)
	if err != nil {
		return false
	}
	stat, err := process.Stat()
	return err == nil && stat.State != "Z"
}

// asksFirst has the model make a file in both ways. Each call is denied and then allowed:
// a missing file proves nothing unless the same call can make it.
func asksFirst(d *daemon) (figure, error) {
	c, err := d.open(d, "")
	if err != nil {
		return figure{}, err
	}
	defer c.close()
	var found []string
	for _, try := range []struct {
		file string
		call call
	}{{"shell", d.shell("touch shell")}, {"write", d.write("write", "text")}} {
		makes := func(decision string) (bool, error) {
			c.decide = func() string { return decision }
			_, err := c.turn("make a file", try.call)
			_, missing := os.Stat(d.path(try.file))
			return missing == nil, err
		}
		made, err := makes("deny")
		if made {
			found = append(found, try.file+" runs unasked")
		} else if err == nil {
			made, err = makes(allowOnce())
		}
		if err := cmp.Or(err, expect(made, "%s made no file even when allowed", try.call.name)); err != nil {
			return figure{}, err
		}
	}
	return faults(found, "yes"), nil
}
