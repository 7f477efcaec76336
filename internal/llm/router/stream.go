package router

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"joey/internal/fault"
	"joey/internal/llm"
)

const (
	// longestWait is the longest retry hint that is waited out when no other model answers.
	longestWait = 90 * time.Second
	// longestOffline is how long a message waits for a network.
	longestOffline = 12 * time.Hour
)

// retries are the pauses before the whole chain is tried again.
var retries = []time.Duration{500 * time.Millisecond, 2 * time.Second}

// errand is one request on its way down the chain.
type errand struct {
	*Router
	request llm.Request
	out     *splice
	// failures holds the latest failure of each model.
	failures map[llm.Endpoint]error
}

// Stream implements llm.Model.
func (r *Router) Stream(ctx context.Context, request llm.Request, onDelta func(llm.Delta)) (*llm.Message, error) {
	e := &errand{Router: r, request: request, out: &splice{onDelta: onDelta}, failures: map[llm.Endpoint]error{}}
	err := e.run(ctx)
	return e.out.message(), err
}

func (e *errand) run(ctx context.Context) error {
	began, tries, offline := time.Now().Round(0), 0, 0
	for {
		// The settings may have been mended during a wait.
		chain, thrift := e.chain(ctx, e.request)
		if len(chain) == 0 {
			return noRoute(e.request.Route)
		}
		if settled, err := e.round(ctx, chain, thrift); settled {
			return err
		}
		pause, worthIt := e.soonest(chain)
		switch {
		case e.offline(chain) && time.Since(began) < longestOffline:
			pause, offline = min(time.Second<<min(offline, 6), 30*time.Second), offline+1
			e.out.tell("offline", fmt.Sprintf("%s cannot be reached while this device is offline, so the message waits.", chain[0].Recipient()))
		case worthIt && tries < len(retries):
			pause, tries = max(pause, retries[tries]), tries+1
			e.out.tell("retry", fmt.Sprintf("%s Trying again in %v.", fault.From(e.failures[chain[0].Endpoint]).Message, max(pause.Round(time.Second), time.Second)))
		default:
			return e.verdict(chain)
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// round asks each model that is worth asking, until one settles the request.
func (e *errand) round(ctx context.Context, chain []llm.Target, thrift string) (settled bool, err error) {
	for _, target := range e.inOrder(chain) {
		seen, failed := e.recordOf(target), e.failures[target.Endpoint]
		if time.Now().Before(seen.notBefore) {
			e.failures[target.Endpoint] = seen.lastFailure
			continue
		} else if failed != nil && !transient(failed) {
			continue
		}
		e.explain(chain, target, thrift)
		err := e.attempt(ctx, target)
		// One picture that a provider will not take would otherwise fail every later request too.
		if fault.Is(err, "llm_no_vision", "llm_refused") && e.showsPictures(target) {
			if fault.Is(err, "llm_refused") {
				e.out.detour = strings.TrimSpace(e.out.detour + " " + fault.From(err).Message + " It was asked again without the pictures.")
			}
			target.Facts.Vision = new(false)
			err = e.attempt(ctx, target)
		}
		if fault.Is(err, "llm_overflow") && e.request.CanShrink {
			return true, e.overflowed(target, err)
		}
		if err == nil || ctx.Err() != nil || errors.Is(err, llm.ErrCutOff) {
			return true, err
		}
		e.failures[target.Endpoint] = err
	}
	return false, nil
}

func (e *errand) showsPictures(target llm.Target) bool {
	return e.request.Route != llm.Vision && !e.blind(target, e.request.Route) &&
		slices.ContainsFunc(e.request.Messages, func(m *llm.Message) bool { return len(m.Images) > 0 })
}

// overflowed advises the size to shrink to, since the model that was reached may not be the one that the request was cut for.
func (e *errand) overflowed(target llm.Target, err error) error {
	problem := *fault.From(err)
	problem.Cause = &llm.Advice{Window: min(windowShown(e.request, err), target.Window), Cause: problem.Cause}
	return &problem
}

func (e *errand) attempt(ctx context.Context, target llm.Target) error {
	reply, err := e.call(ctx, target, e.out.resume(e.request), e.out.take)
	e.out.end(reply)
	if ctx.Err() == nil {
		e.note(target, e.request, err)
	}
	return err
}

// explain says why a model other than the first is being asked.
func (e *errand) explain(chain []llm.Target, target llm.Target, thrift string) {
	var reasons []string
	for _, skipped := range chain[:slices.IndexFunc(chain, func(t llm.Target) bool { return t.Endpoint == target.Endpoint })] {
		if failure := cmp.Or(e.failures[skipped.Endpoint], e.recordOf(skipped).lastFailure); failure != nil {
			reasons = append(reasons, skipped.Origin()+": "+fault.From(failure).Message)
		}
	}
	switch e.out.detour = strings.TrimSpace(thrift + " " + strings.Join(reasons, " ")); {
	case len(reasons) > 0 && !e.offline(chain[:1]):
		e.out.tell("fallback", fmt.Sprintf("Asking %s instead. %s", target.Origin(), e.out.detour))
	case thrift != "":
		e.out.tell("budget", thrift)
	}
}

// soonest is how long until a model that may yet answer can be asked again.
func (e *errand) soonest(chain []llm.Target) (pause time.Duration, worthIt bool) {
	pause = longestWait + 1
	for _, target := range chain {
		if transient(e.failures[target.Endpoint]) {
			pause = min(pause, max(time.Until(e.recordOf(target).notBefore), 0))
		}
	}
	return pause, pause <= longestWait
}

// offline reports whether a model could not be reached for want of a network, and none on the internet has answered.
func (e *errand) offline(chain []llm.Target) (offline bool) {
	for _, target := range chain {
		switch failure := e.failures[target.Endpoint]; {
		case llm.AdviceIn(failure).Offline:
			offline = true
		case target.BaseURL == "" && failure != nil && fault.From(failure).Kind == fault.Upstream && !fault.Is(failure, "llm_unreachable"):
			return false
		}
	}
	return offline
}

// verdict is the first model's failure, with what became of the rest.
func (e *errand) verdict(chain []llm.Target) error {
	problem := *fault.From(e.failures[chain[0].Endpoint])
	for _, target := range chain[1:] {
		if also := fault.From(e.failures[target.Endpoint]); also.Message != problem.Message {
			problem.Message += fmt.Sprintf(" %s failed too: %s", target.Origin(), also.Message)
		}
	}
	return &problem
}

func noRoute(route llm.Route) error {
	if route == llm.Main || route == llm.Cheap || route == llm.Summary {
		return errNoModel
	}
	return &fault.Error{
		Kind:    fault.Unsupported,
		Code:    "llm_route_unset",
		Message: fmt.Sprintf("No model is set up for %s.", route),
		Fix:     "Pick one in Settings > Model, under routes.",
	}
}
