package tool

import (
	"context"
	"slices"
	"strings"

	"joey/internal/fault"
)

// decide settles a call whose time has come. If it needs a card, the later calls of its tool
// that need one too share it. Any other call waits for its own time, so that a revoked grant stops it.
func (s step) decide(ctx context.Context, call *Call, later []*Call) {
	verdict := Verdict{Decision: Withdrawn, Err: ErrNotRun}
	if ctx.Err() == nil {
		verdict = s.gate.Check(ctx, s.caller, call)
	}
	if verdict.Ask == "" {
		s.settle(ctx, call, verdict)
		return
	}

	asking, reasons := []*Call{call}, []string{verdict.Ask}
	for _, like := range later {
		if like.decided || like.Tool != call.Tool || like.Risk != call.Risk {
			continue
		}
		if reason := s.gate.Foresee(ctx, s.caller, like).Ask; reason != "" {
			asking, reasons = append(asking, like), append(reasons, reason)
		}
	}
	verdict = s.ask(ctx, asking, reasons)
	for i, asked := range asking {
		// Only the first runs on the code as it was on the card: the rest follow calls that may change it.
		if i == 0 && verdict.Err == nil && asked.refreshCode() {
			s.settle(ctx, asked, Verdict{Decision: Refused, Err: errCodeChanged})
		} else {
			s.settle(ctx, asked, verdict)
		}
	}
}

var errCodeChanged = &fault.Error{
	Code:    "code_changed",
	Message: "The workspace code that this would run changed while its card waited, so it did not run.",
	Fix:     "Call it again.",
}

// ask stores the calls as waiting, so that a kill cannot hide them, and then shows their card.
func (s step) ask(ctx context.Context, calls []*Call, reasons []string) Verdict {
	for _, call := range calls {
		call.Decision, call.carded = Waiting, true
		if err := s.caller.Journal.Record(ctx, call.Record, Written); err != nil {
			return Verdict{Decision: Withdrawn, Err: err}
		}
	}
	return s.gate.Ask(ctx, s.caller, calls, reasons)
}

// follows reports whether an earlier call may change what this one finds. One that names its paths depends on those alone.
func (c *Call) follows(earlier *Call) bool {
	mine, theirs := c.Action.Touches, earlier.Action.Touches
	within := func(path, folder string) bool { return folder == "." || strings.HasPrefix(path+"/", folder+"/") }
	return earlier.Changes && (mine == nil || earlier.Action.RunsCode || slices.ContainsFunc(mine, func(a string) bool {
		return slices.ContainsFunc(theirs, func(b string) bool { return within(a, b) || within(b, a) })
	}))
}

// refreshCode looks again at the workspace code that a call would run, and reports whether it changed.
func (c *Call) refreshCode() bool {
	before := c.Action.CodeHash
	if before == "" {
		return false
	}
	now, err := c.Tool.freeze(c.Input)
	c.Action.CodeHash, c.Action.AlwaysAsk = now.action.CodeHash, now.action.AlwaysAsk || err != nil
	return c.Action.CodeHash != before
}

// lastLook catches what happened while a call waited for its card, or for earlier calls.
func (s step) lastLook(ctx context.Context, call *Call) Verdict {
	switch {
	case ctx.Err() != nil:
		return Verdict{Decision: Withdrawn, Err: ErrNotRun}
	case call.carded:
		return s.gate.Forbids(ctx, s.caller, call)
	}
	return Verdict{}
}
