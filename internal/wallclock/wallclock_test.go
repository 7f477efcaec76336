package wallclock_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"joey/internal/fault/faulttest"
	"joey/internal/wallclock"
)

func TestDeadlines(t *testing.T) {
	clock, err := wallclock.New()
	faulttest.OK(t, err)
	running, stop := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() { ended <- clock.Run(running) }()
	at := func(due time.Time) (context.Context, context.CancelFunc) { return clock.WithDeadline(t.Context(), due) }

	// The year 2300 does not fit in 64 bits of nanoseconds.
	distant, cancelDistant := at(time.Date(2300, 1, 1, 0, 0, 0, 0, time.UTC))
	_, cancelNearest := at(time.Now().Add(10 * time.Millisecond))
	dues := []time.Time{time.Now().Add(60 * time.Millisecond), time.Now().Add(30 * time.Millisecond), {}}
	var waiting []context.Context
	for _, due := range dues {
		ctx, cancel := at(due)
		defer cancel()
		waiting = append(waiting, ctx)
	}
	cancelNearest()
	for i, ctx := range waiting {
		select {
		case <-ctx.Done():
		case <-time.After(10 * time.Second):
		}
		if !errors.Is(context.Cause(ctx), context.DeadlineExceeded) || time.Now().Before(dues[i]) {
			t.Errorf("deadline %d ended early or with %v", i, context.Cause(ctx))
		}
	}
	if cancelDistant(); !errors.Is(context.Cause(distant), context.Canceled) {
		t.Errorf("the distant one ended with %v", context.Cause(distant))
	}
	stop()
	faulttest.OK(t, <-ended)
}
