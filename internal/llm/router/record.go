package router

import (
	"cmp"
	"time"

	"joey/internal/fault"
	"joey/internal/llm"
)

const (
	firstCooling   = 30 * time.Second
	longestCooling = 10 * time.Minute
)

// record is how a model has behaved since the daemon started. It goes by the key too, so a new key starts afresh.
type record struct {
	failures int
	// A model that is cooling is asked last. Before notBefore, which its provider named, it is not asked.
	coolsUntil, notBefore time.Time
	lastFailure           error
	// window and blind are what it has said of itself in refusing. A server may be restarted with a larger window.
	window      int
	windowUntil time.Time
	blind       bool
}

func (r *Router) recordOf(target llm.Target) record {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.records[target.Endpoint]
}

// transient failures may pass if the same model is asked again.
func transient(err error) bool {
	return fault.Is(err, "llm_rate_limit", "llm_server", "llm_unreachable", "llm_stream_broken", "llm_empty", "llm_bad_call")
}

// windowShown is the context that an overflow names, or else a guess at it.
func windowShown(request llm.Request, overflow error) int {
	return max(cmp.Or(llm.AdviceIn(overflow).Window, request.Tokens()*3/4), leastWindow)
}

// note learns from how an attempt ended.
func (r *Router) note(target llm.Target, request llm.Request, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	// By the wall clock, since the phone may sleep through it.
	seen, advice, now := r.records[target.Endpoint], llm.AdviceIn(err), time.Now().Round(0)
	switch {
	case err == nil:
		seen = record{window: seen.window, windowUntil: seen.windowUntil, blind: seen.blind}
	case fault.Is(err, "llm_no_vision"):
		seen.blind = true
	case fault.Is(err, "llm_overflow") && (advice.Window > 0 || !advice.Bulky):
		seen.window, seen.windowUntil = windowShown(request, err), now.Add(time.Hour)
	case fault.Is(err, "llm_key", "llm_quota", "llm_not_found", "llm_not_an_api", "llm_certificate"):
		seen.coolsUntil, seen.lastFailure = now.Add(longestCooling), err
	case fault.Is(err, "llm_rate_limit", "llm_server", "llm_stream_broken", "llm_stalled", "llm_unreachable") && !advice.Offline:
		cooling := min(firstCooling<<min(seen.failures, 5), longestCooling)
		if advice.Wait > 0 {
			cooling, seen.notBefore = advice.Wait, now.Add(advice.Wait)
		}
		seen.failures, seen.coolsUntil, seen.lastFailure = seen.failures+1, now.Add(cooling), err
	}
	r.records[target.Endpoint] = seen
}

func (r *Router) cooling(target llm.Target) bool {
	return time.Now().Before(r.recordOf(target).coolsUntil)
}

// inOrder moves the models that are cooling to the end.
func (r *Router) inOrder(targets []llm.Target) []llm.Target {
	var ready, cooling []llm.Target
	for _, target := range targets {
		if r.cooling(target) {
			cooling = append(cooling, target)
		} else {
			ready = append(ready, target)
		}
	}
	return append(ready, cooling...)
}
