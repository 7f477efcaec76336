package tool

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"joey/internal/fault"
)

// Request is a call as its caller wrote it. Arguments may be anything.
type Request struct {
	ID        string
	Name      string
	Arguments []byte
}

// ErrNotRun is the fate of a call whose caller stopped first.
var ErrNotRun = &fault.Error{
	Kind:    fault.Denied,
	Code:    "not_run",
	Message: "This was stopped before it ran.",
	Fix:     "Ask again if it is still wanted.",
}

// ErrStopped is the fate of a call that was ended while it ran.
var ErrStopped = &fault.Error{
	Code:    "stopped_running",
	Message: "This was stopped before it finished. What it had done by then stays done.",
	Fix:     "Ask again if it is still wanted.",
}

// Run takes one step's calls through the gate and returns a finished record for each, in order.
// Neighbouring safe calls run side by side; any other call runs alone.
func (r *Registry) Run(ctx context.Context, caller Caller, requests []Request) []Record {
	if caller.Watch == nil {
		caller.Watch = func(Record) {}
	}
	s, records := step{Registry: r, caller: caller, taken: map[string]bool{}}, make([]Record, 0, len(requests))
	for len(records) < len(requests) {
		rest := requests[len(records):]
		records = append(records, s.run(ctx, rest[:r.independent(rest)])...)
	}
	return records
}

// independent counts the first requests up to one that looks something up which an earlier one may change, such as a contact.
func (r *Registry) independent(requests []Request) int {
	var changers []*Tool
	for i, request := range requests {
		t := r.Get(request.Name)
		if t != nil && t.handlers.resolve != nil && slices.ContainsFunc(changers, func(earlier *Tool) bool { return earlier != t }) {
			return i
		} else if t != nil && !t.ReadOnly && !slices.Contains(changers, t) {
			changers = append(changers, t)
		}
	}
	return len(requests)
}

func (s step) run(ctx context.Context, requests []Request) []Record {
	calls := make([]*Call, len(requests))
	for i, request := range requests {
		s.earlier = calls[:i]
		calls[i] = s.take(ctx, request)
		key := calls[i].Fingerprint
		calls[i].Repeat, s.taken[key] = s.taken[key] || s.caller.Tried[key] == OK, true
	}

	var running sync.WaitGroup
	for i, call := range calls {
		if call.Risk != Safe {
			running.Wait()
		}
		if !call.decided {
			if i > 0 {
				call.refreshCode() // Earlier calls may have changed it.
			}
			s.decide(ctx, call, calls[i+1:])
		}
		switch {
		case call.Result != nil:
		case call.Risk == Safe && i < len(calls)-1:
			running.Go(func() { s.execute(ctx, call) })
		default:
			s.execute(ctx, call)
		}
	}
	running.Wait()

	records := make([]Record, len(calls))
	for i, call := range calls {
		records[i] = call.Record
	}
	return records
}

// Describe validates and resolves a call as Run would, and neither decides, runs nor records it.
func (r *Registry) Describe(ctx context.Context, caller Caller, request Request) (*Call, error) {
	call := &Call{Record: NewRecord(caller, request)}
	return call, step{Registry: r, caller: caller}.freeze(ctx, call, request)
}

type step struct {
	*Registry
	caller Caller
	// taken holds the fingerprints of the step's calls so far.
	taken map[string]bool
	// earlier are the calls that come before the one being taken, and have yet to run.
	earlier []*Call
}

// take validates a request, and finishes it at once if it cannot go to the gate.
func (s step) take(ctx context.Context, request Request) *Call {
	call := &Call{Record: NewRecord(s.caller, request)}
	err := s.freeze(ctx, call, request)
	s.caller.Watch(call.Record)
	if err != nil {
		decision := Rejected
		if fault.From(err).Kind == fault.Denied {
			decision = Refused
		}
		s.settle(ctx, call, Verdict{Decision: cmp.Or(call.Decision, decision), Err: err})
	}
	return call
}

// NewRecord starts the record of a request that has not been validated.
func NewRecord(caller Caller, request Request) Record {
	input := json.RawMessage(request.Arguments)
	if !json.Valid(input) {
		input = JSON(string(request.Arguments))
	}
	return Record{
		ID: request.ID, Time: time.Now(), Source: caller.Source, SessionID: caller.SessionID,
		Name: request.Name, Summary: Visible(Clip(request.Name, 80)), Input: input, Mark: caller.Outside,
		Fingerprint: fingerprint(request.Name, string(request.Arguments)),
	}
}

func (s step) freeze(ctx context.Context, call *Call, request Request) (err error) {
	defer contain(&err)
	if call.Tool, err = s.Find(request.Name); err != nil {
		return err
	}
	call.Risk, call.Summary, call.Changes = call.Tool.Risk, call.Tool.Title, !call.Tool.ReadOnly
	frozen, err := call.Tool.prepare(request.Arguments)
	call.Asked = call.Tool.asked(frozen.action.Summary, request.Arguments)
	if err == nil && frozen.resolve != nil {
		// Nothing is looked up, and nobody asked, for a tool that may not run at all.
		verdict := Verdict{Decision: Withdrawn, Err: ErrNotRun}
		if call.Action = frozen.action; ctx.Err() == nil {
			verdict = s.gate.Forbids(ctx, s.caller, call)
		}
		if verdict.Err != nil {
			call.Decision = verdict.Decision
			return verdict.Err
		}
		s.caller.Early = s.caller.Early || slices.ContainsFunc(s.earlier, call.follows)
		frozen, err = frozen.resolve(ctx, s.caller)
	}
	if err != nil {
		return err
	}
	call.Input, call.Action, call.run = frozen.input, frozen.action, frozen.run
	call.Action.Diff = s.redact(call.Action.Diff)
	call.Summary, call.Risk = Visible(frozen.action.Summary), cmp.Or(frozen.action.Risk, call.Risk)
	call.Fingerprint = fingerprint(call.Name, cmp.Or(frozen.action.Identity, string(frozen.input)))
	// Trying again would show the owner the same card, or might act twice.
	if last := s.caller.Tried[call.Fingerprint]; last == Denied || last == Unknown {
		return &fault.Error{
			Kind:    fault.Denied,
			Code:    "not_repeated",
			Message: "The same call was already denied in this turn, or may already have taken effect.",
			Fix:     "Do not repeat it. Tell the owner where things stand.",
		}
	}
	return nil
}

func (s step) settle(ctx context.Context, call *Call, verdict Verdict) {
	call.decided, call.Decision = true, verdict.Decision
	if verdict.Err != nil {
		s.finish(ctx, call, Failure(verdict.Err), Written)
	}
}

func (s step) execute(ctx context.Context, call *Call) {
	intent, outcome := Synced, Written
	if call.Risk == Safe && !call.Changes {
		intent, outcome = Deferred, Deferred
	}
	if verdict := s.lastLook(ctx, call); verdict.Err != nil {
		s.settle(ctx, call, verdict)
		return
	}
	open := call.Record
	if call.Tool.Inquires {
		intent, outcome, open.Decision = Written, Written, Waiting
	}
	if intent != Deferred {
		if err := s.caller.Journal.Record(ctx, open, intent); err != nil {
			s.finish(ctx, call, Failure(err), outcome)
			return
		}
	}
	started := time.Now()
	result := s.keep(ctx, call)
	result.DurationMS = time.Since(started).Milliseconds()
	s.finish(ctx, call, result, outcome)
}

func (s step) finish(ctx context.Context, call *Call, result *Result, level Durability) {
	result.Error = s.redact(result.Error)
	call.Result = result
	if err := s.caller.Journal.Record(context.WithoutCancel(ctx), call.Record, level); err != nil {
		slog.Error("could not store a tool's result", "tool", call.Name, "error", err)
	}
	s.caller.Watch(call.Record)
}

// contain turns a tool's panic into its failure.
func contain(err *error) {
	if cause := recover(); cause != nil {
		slog.Error("a tool panicked", "cause", cause, "stack", string(debug.Stack()))
		*err = fmt.Errorf("the tool crashed: %v", cause)
	}
}
