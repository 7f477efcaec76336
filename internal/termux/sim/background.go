package sim

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"time"
)

// Job is a script on Android's schedule.
type Job struct {
	ID                       int
	Script                   string
	Period                   time.Duration
	Network                  string
	Persisted, BatteryNotLow bool
}

func wakeLock(c *call) reply {
	if len(c.args) > 0 {
		return reply{stdout: "usage: " + c.name + "\n", exitCode: 1}
	}
	c.WakeLocked = c.name == "termux-wake-lock"
	return reply{}
}

// describe fails, as the app throws, on a job that needs no network.
func (c *call) describe(job Job) (text string, ok bool) {
	text = fmt.Sprintf("Job %d: %s    (periodic: %dms) (network: %s)", job.ID, job.Script, job.Period.Milliseconds(), job.Network)
	return text, job.Network != "none" || c.SDK < android9
}

func jobScheduler(c *call, in Intent) reply {
	id := in.number("job_id", 0)
	isIt := func(job Job) bool { return job.ID == id }
	switch i := slices.IndexFunc(c.Jobs, isIt); {
	case in.yes("pending"):
		return pendingJobs(c)
	case !in.yes("cancel"):
		return schedule(c, id, in)
	case i < 0:
		return say("No job %d found", id)
	default:
		text, ok := c.describe(c.Jobs[i])
		if !ok {
			return reply{}
		}
		c.Jobs = slices.DeleteFunc(c.Jobs, isIt)
		return say("Cancelling %s", text)
	}
}

func pendingJobs(c *call) reply {
	var all string
	for _, job := range c.Jobs {
		text, ok := c.describe(job)
		if !ok {
			return reply{}
		}
		all += "Pending " + text + "\n"
	}
	return reply{stdout: cmp.Or(all, "No jobs found\n")}
}

func schedule(c *call, id int, in Intent) reply {
	job := Job{
		ID: id, Script: in.Extras["script"], Network: cmp.Or(in.Extras["network"], "any"),
		Persisted: in.yes("persisted"), BatteryNotLow: in.Extras["battery_not_low"] != "false",
	}
	if period := in.number("period_ms", 0); period > 0 {
		job.Period = max(time.Duration(period)*time.Millisecond, 15*time.Minute)
	}
	switch info, _ := os.Stat(job.Script); {
	case job.Script == "":
		return say("No script path given")
	case info == nil || !info.Mode().IsRegular():
		return say("No such file: %s", job.Script)
	case info.Mode()&0o100 == 0:
		return say("Cannot execute file: %s", job.Script)
	}
	c.Jobs = append(slices.DeleteFunc(c.Jobs, func(other Job) bool { return other.ID == id }), job)
	if text, ok := c.describe(job); ok {
		return say("Scheduling %s - response 1\nPending %[1]s", text)
	}
	return reply{}
}
