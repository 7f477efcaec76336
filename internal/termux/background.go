package termux

import (
	"context"
	"strconv"
	"strings"
	"time"
)

// SetWakeLock takes or drops Termux's one wake lock, which the owner's own scripts share.
func (p *Phone) SetWakeLock(ctx context.Context, held bool) error {
	if held {
		return p.act(ctx, WakeLock, "")
	}
	return p.act(ctx, WakeUnlock, "")
}

// ScheduleJob has Android run a script now and then, across reboots, offline and on a low battery too.
// Silence is success: from Android 9 the app fails at printing a job that needs no network, after scheduling it.
func (p *Phone) ScheduleJob(ctx context.Context, id int, script string, period time.Duration) error {
	return p.schedule(ctx, id, script, period, "none")
}

func (p *Phone) schedule(ctx context.Context, id int, script string, period time.Duration, network string) error {
	c := call{command: JobScheduler, args: []string{
		"--job-id", strconv.Itoa(id), "--script", script, "--period-ms", strconv.FormatInt(period.Milliseconds(), 10),
		"--persisted", "true", "--battery-not-low", "false", "--network", network,
	}}
	text, err := p.tell(ctx, c)
	if err == nil && text != "" && !strings.Contains(text, "response 1") {
		return refusal(c.name(), text)
	}
	return err
}

// CancelJob takes a job off Android's schedule.
func (p *Phone) CancelJob(ctx context.Context, id int) error {
	// The app prints a job before it cancels it, so one that it cannot print is first replaced by one that it can.
	harmless, err := p.runner.Find("true")
	if err == nil {
		err = p.schedule(ctx, id, harmless, 24*time.Hour, "any")
	}
	if err == nil {
		_, err = p.tell(ctx, call{command: JobScheduler, args: []string{"--cancel", "--job-id", strconv.Itoa(id)}})
	}
	return err
}
