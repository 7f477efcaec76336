// Package agent is the loop: ask the model, run its calls, repeat until it answers.
//
// However a turn ends, each call has its result and the last message is the
// assistant's, so the history is one that any provider accepts.
package agent

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"joey/internal/fault"
	"joey/internal/llm"
	"joey/internal/tool"
)

// StopReason is why a turn ended.
type StopReason string

// The stop reasons.
const (
	Answered    StopReason = "end_turn"
	StepLimit   StopReason = "max_steps"
	Repeating   StopReason = "repeated_failure"
	CutOff      StopReason = "max_tokens"
	Stopped     StopReason = "stopped"
	Interrupted StopReason = "interrupted"
	Failed      StopReason = "error"
)

// maxRepeats is how often one call may fail with nothing changed in between.
const maxRepeats = 3

const sumUp = "You have used all the steps of this turn and can call no more tools. " +
	"Tell the owner plainly what is done, what failed and what is left."

// Conversation is what the loop reads and adds to.
type Conversation interface {
	// Ask returns the next reply, as llm.Model's Stream does. With noCalls it asks for words only.
	Ask(ctx context.Context, noCalls bool) (*llm.Message, error)
	Append(*llm.Message)
	// Act runs a reply's calls and appends a result for each, with note after the last.
	Act(ctx context.Context, reply *llm.Message, tried map[string]tool.Status, note string) []tool.Record
}

// Loop runs turns.
type Loop struct{ MaxSteps int }

// Outcome is how a turn ended.
type Outcome struct {
	Reason StopReason
	Usage  llm.Usage
	Notice *llm.Notice
}

// ErrInterrupted is the cause with which to end a turn's context when the daemon shuts down.
var ErrInterrupted = errors.New("the daemon is shutting down")

// ShuttingDown reports whether ErrInterrupted has ended ctx.
func ShuttingDown(ctx context.Context) bool { return errors.Is(context.Cause(ctx), ErrInterrupted) }

// Interruption is the notice on a turn that the daemon did not live to finish.
var Interruption = &llm.Notice{
	Code:    string(Interrupted),
	Message: "Joey was shut down in the middle of this turn. Nothing was run again. Send a message to go on.",
}

// Run answers the conversation's last message.
func (l Loop) Run(ctx context.Context, conversation Conversation) Outcome {
	var used llm.Usage
	end := func(last *llm.Message, reason StopReason, notice *llm.Notice) Outcome {
		last.Calls, last.Notice = nil, notice
		conversation.Append(last)
		return Outcome{Reason: reason, Usage: used, Notice: notice}
	}
	seen := newProgress()

	for step := 1; ; step++ {
		last := step > l.MaxSteps
		reply, err := conversation.Ask(ctx, last)
		used.Add(reply.Usage)
		switch {
		case err != nil && ctx.Err() != nil:
			reason, notice := cancelled(ctx)
			return end(reply, reason, notice)
		case last:
			// The tally is the daemon's, so it holds even if the summary fails or flatters.
			return end(reply, StepLimit, &llm.Notice{Code: string(StepLimit), Message: fmt.Sprintf(
				"This turn reached its limit of %d steps, with %d of %d tool calls successful. Send a message to go on.",
				l.MaxSteps, seen.succeeded, seen.calls)})
		case err != nil:
			reason, notice := failed(err)
			return end(reply, reason, notice)
		case len(reply.Calls) == 0:
			return end(reply, Answered, nil)
		}

		conversation.Append(reply)
		var note string
		if step == l.MaxSteps {
			note = sumUp
		}
		stuck := seen.add(conversation.Act(ctx, reply, seen.tried, note))
		if ctx.Err() != nil {
			reason, notice := cancelled(ctx)
			return end(&llm.Message{Role: llm.Assistant}, reason, notice)
		}
		if stuck != nil {
			// The model reads this too, and a summary can hold a contact or an event that it was never allowed to see.
			return end(&llm.Message{Role: llm.Assistant}, Repeating, &llm.Notice{Code: string(Repeating), Failure: true, Message: fmt.Sprintf(
				"Joey stopped because the model tried the same failing call %d times (%s). Say what to do differently.",
				maxRepeats, stuck.Name)})
		}
	}
}

func cancelled(ctx context.Context) (StopReason, *llm.Notice) {
	if ShuttingDown(ctx) {
		return Interrupted, Interruption
	}
	return Stopped, &llm.Notice{Code: string(Stopped), Message: "This turn was stopped."}
}

func failed(err error) (StopReason, *llm.Notice) {
	problem := fault.From(err)
	if errors.Is(err, llm.ErrCutOff) {
		return CutOff, &llm.Notice{Code: problem.Code, Message: problem.Error()}
	}
	slog.Warn("a model call failed", "code", problem.Code, "error", problem.Message, "cause", problem.Cause)
	return Failed, &llm.Notice{Code: problem.Code, Message: problem.Error(), Failure: true}
}
