package tool

import (
	"context"
	"io"
)

// Decision names what let a call run or stopped it. An owner's answer is one too.
type Decision string

// The decisions that the registry makes itself; the gate adds its own.
const (
	// Rejected calls never reached the gate: no such tool, or unfit arguments.
	Rejected Decision = "rejected"
	// Refused calls met a built-in refusal.
	Refused Decision = "refused"
	// Waiting calls are on a card.
	Waiting Decision = "waiting"
	// Withdrawn calls were stopped before they ran.
	Withdrawn Decision = "withdrawn"
)

// Caller is who asks for a step's calls.
type Caller struct {
	Source string
	// SessionID and TurnID are empty outside a conversation.
	SessionID, TurnID string
	// Outside names the outside text that the caller had read when it wrote these calls.
	Outside string
	// Tapped means that the owner saw the whole call and tapped it, which stands for the card of a write-tier call.
	Tapped bool
	// Approved is the fingerprint of a call that the owner has seen in a plan, and approved with it.
	// ApprovedCode is the hash of the code that it would have run then.
	Approved, ApprovedCode string
	// Tried says, by fingerprint, how each earlier call of this turn last ended.
	Tried   map[string]Status
	Journal Journal
	// Watch, if set, sees each call twice: when it is taken up, and with its result.
	Watch func(Record)
	// Show, if set, gets what a running call prints, in pieces that are few and small.
	Show func(callID, text string)

	// The registry sets the rest for each call.

	// Early tells Resolve that calls before this one have yet to run, and may change what it finds.
	Early bool
	// Live takes what Run has to show before it ends. It is never nil there, and is safe for concurrent use.
	Live io.Writer
}

// Call is a validated call. Its card and its run both come from this one value.
type Call struct {
	Record
	Tool   *Tool
	Action Action
	// Repeat is true if the same call has run in this turn, or comes earlier in this step.
	Repeat bool

	run     func(context.Context, Caller) (any, error)
	decided bool
	carded  bool
}

// Verdict is the gate's word on a call. With neither Err nor Ask, the call may run.
type Verdict struct {
	Decision Decision
	// Err says why the call must not run.
	Err error
	// Ask says why the owner must answer first.
	Ask string
}

// Gate stands before every tool.
type Gate interface {
	// Check decides a call that is about to run, or says that the owner must be asked.
	Check(ctx context.Context, caller Caller, call *Call) Verdict
	// Foresee is what Check would say now, without using up a grant.
	Foresee(ctx context.Context, caller Caller, call *Call) Verdict
	// Ask shows one card for calls of one tool and waits for it to be settled.
	Ask(ctx context.Context, caller Caller, calls []*Call, reasons []string) Verdict
	// Forbids looks only for what outranks an allow, which may have come since the card.
	Forbids(ctx context.Context, caller Caller, call *Call) Verdict
}
