package session

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"strings"
	"time"

	"joey/internal/agent"
	"joey/internal/config"
	"joey/internal/event"
	"joey/internal/fault"
	"joey/internal/llm"
	"joey/internal/store"
	"joey/internal/store/db"
	"joey/internal/tool"
)

// turn is one message and the work on it. It implements agent.Conversation.
type turn struct {
	*conversation
	id     string
	source string
	prompt string
	sentAt time.Time
	extras
	// replaces is the turn that this one was sent in place of.
	replaces string
	// undone is what the turns that it replaces, and any replaced before them, had done.
	undone []effect
	// rest ends the turn's claim to keep the phone awake. It is nil while there is none.
	rest func()

	ctx   context.Context
	stop  context.CancelFunc
	track *event.Track
	// message is the prompt as the history has it, once the turn has been opened.
	message *llm.Message
	// system is fixed for the turn, since working it out looks at the disk.
	system string
	// standing is the profile and the skills, which follow it.
	standing string
	// window is the context of the model that the next request goes to.
	window int
	// narrowed is a smaller context that a request of this turn has overflowed, or 0.
	narrowed int
	// step is the approved call that is about to run.
	step *PlannedCall
	// aside is what summaries and a title have used.
	aside llm.Usage
	// summarisedPrompt means that a summary has taken in the prompt, and so must quote it.
	summarisedPrompt bool
	// asked counts the requests to the model.
	asked int
	// disclosed holds each kind of private data, with a provider, that this turn has put on record.
	disclosed [][2]string
}

func (t *turn) publish(body event.Body) { t.Events.Publish(t.ctx, body) }

// finish publishes the turn's last event.
func (t *turn) finish(done Done) {
	t.publish(done)
	t.track.End()
	t.stop()
}

const betweenNotes = "]\n["

// opening returns the changes that move the prompt from the queue into the history. It takes the notes that wait in next.
func (t *turn) opening(next *state) []store.Change {
	notes := slices.Concat([]string{clock(t.sentAt.In(t.Now().Location()))}, attachmentNotes(t.extras), undoneNotes(t.undone), next.UndoNotes)
	next.UndoNotes = nil
	if t.Note != "" {
		notes = append(notes, t.Note)
	}
	if t.Plan {
		notes = append(notes, planNote)
	}
	t.message = &llm.Message{Role: llm.User, Text: t.prompt, Context: strings.Join(notes, betweenNotes), Images: t.Images, Attached: t.Attached}
	if len(t.Images) > 0 {
		t.message.Private = privatePhotos
	}
	return []store.Change{
		t.stored(t.id, t.message),
		func(ctx context.Context, q *db.Queries) error { return q.StartTurn(ctx, t.id) },
	}
}

// run takes the turn to its end and returns the next one, if that should run now.
func (t *turn) run() (next *turn) {
	t.keepAwake(true)
	defer t.keepAwake(false)
	first, err := t.begin()
	if err != nil {
		problem := fault.From(err)
		notice := &llm.Notice{Code: problem.Code, Message: problem.Error(), Failure: true}
		t.Append(&llm.Message{Role: llm.Assistant, Notice: notice})
		return t.end(agent.Outcome{Reason: agent.Failed, Notice: notice})
	}
	t.remember(first)
	outcome := agent.Loop{MaxSteps: t.Config().Agent.MaxSteps + len(t.Approved)}.Run(t.ctx, t)
	if first && outcome.Reason == agent.Answered && t.Config().Agent.ModelTitles {
		t.name()
	}
	outcome.Usage.Add(t.aside)
	return t.end(outcome)
}

func (t *turn) keepAwake(awake bool) {
	if awake && t.rest == nil {
		t.rest = t.Working()
	} else if !awake && t.rest != nil {
		t.rest()
		t.rest = nil
	}
}

// begin reports whether the turn is its conversation's first.
func (t *turn) begin() (first bool, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.message == nil {
		next := t.state
		t.pending = append(t.pending, t.opening(&next)...)
		// A message that was sent while a plan was being written settles it too.
		if next.Plan = nil; t.state.Plan != nil {
			defer t.publish(Changed{ID: t.conversation.id})
		}
		// If this fails it stays pending, and no effect can happen until it is stored.
		if err := t.commitState(t.ctx, next); err != nil {
			slog.Warn("could not store the start of a turn", "error", err)
		}
		t.publish(Started{})
	}
	if t.replaces == "" {
		t.history = append(t.history, t.message)
		t.notePrivate(t.message)
	} else if err := t.load(t.ctx); err != nil { // The history has been rewound, and has the message.
		return false, err
	}
	t.message = t.history[len(t.history)-1]
	first = len(t.history) == 1 && t.state.Summary == ""
	t.system = systemPrompt(t.Config().Identity, t.Tools.Families())
	if t.Config().Permissions.Mode != config.Chat {
		t.offer(t.suggested(first)...)
	}
	return first, nil
}

func (t *turn) end(outcome agent.Outcome) (next *turn) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if notice := outcome.Notice; notice != nil && notice.Failure {
		t.publish(Failure{Code: notice.Code, Message: notice.Message})
	} else if notice != nil {
		t.publish(Remark{Code: notice.Code, Message: notice.Message})
	}
	t.close(t.id, outcome.Reason)
	if err := t.commit(t.ctx, tool.Written); err != nil {
		problem := fault.From(err)
		slog.Error("could not store the end of a turn", "error", problem.Message, "cause", problem.Cause)
		t.publish(Failure{Code: problem.Code, Message: problem.Error() + " This turn is held in memory until it can be saved."})
		t.unsaved, outcome.Reason = append(t.unsaved, t), agent.Failed
	}
	t.finish(Done{StopReason: outcome.Reason, Usage: outcome.Usage})

	t.turns = slices.Delete(t.turns, 0, 1)
	if len(t.turns) == 0 {
		return nil
	}
	// A shutdown reaches the turns one by one, so this one may know of it before the next does.
	if agent.ShuttingDown(t.ctx) || agent.ShuttingDown(t.turns[0].ctx) {
		for _, waiting := range t.turns {
			waiting.publish(Remark{Code: "still_queued", Message: "Joey is shutting down. This message is stored, and runs once Joey is back."})
			waiting.finish(Done{StopReason: agent.Interrupted})
		}
		return nil
	}
	return t.turns[0]
}

func (c *conversation) close(turnID string, reason agent.StopReason) {
	c.pending = append(slices.Concat(c.pending, c.Meter.Turn(string(reason))), func(ctx context.Context, q *db.Queries) error {
		return q.CloseTurn(ctx, turnID)
	})
}

// Append implements agent.Conversation.
func (t *turn) Append(message *llm.Message) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.append(t.id, message)
}

// Act implements agent.Conversation.
func (t *turn) Act(ctx context.Context, reply *llm.Message, tried map[string]tool.Status, note string) []tool.Record {
	requests := make([]tool.Request, len(reply.Calls))
	for i, call := range reply.Calls {
		requests[i] = call.Request()
	}
	t.mu.Lock()
	caller := tool.Caller{
		Source: t.source, SessionID: t.conversation.id, TurnID: t.id, Outside: t.outside, Tried: tried, Journal: t.conversation,
		Watch: func(record tool.Record) { t.publish(toolEvent(record)) },
		Show:  func(callID, text string) { t.publish(ToolOutput{ID: callID, Text: text}) },
	}
	// What a replaced turn did stays done, so doing it again is a repeat.
	for _, done := range t.undone {
		tried[done.Fingerprint] = cmp.Or(tried[done.Fingerprint], tool.OK)
	}
	if t.step != nil {
		requests[0].Arguments, caller.Approved, caller.ApprovedCode = t.step.Input, t.step.Fingerprint, t.step.CodeHash
	}
	t.mu.Unlock()
	afterStep := t.followCode()
	records := t.Tools.Run(ctx, caller, requests)
	afterStep()

	t.mu.Lock()
	defer t.mu.Unlock()
	if t.step != nil && records[0].Result.Status != tool.OK {
		t.Approved, note = nil, strings.TrimSpace(note+" This step of the plan did not succeed, so its later calls were not run.")
	}
	defer func() { t.step = nil }()
	var wanted []string
	used := 0
	for i, record := range records {
		text, cut := pageText(record, share(t.window, used, len(records)-i))
		used += len(text)
		answer := answerTo(reply.Calls[i], reply.Origin, record, text)
		if t.step != nil {
			answer.Private = cmp.Or(answer.Private, t.step.Reveals)
		}
		if i == len(records)-1 {
			answer.Context = note
		}
		t.append(t.id, answer)
		wanted = append(wanted, record.Name)
		if finder, ok := record.Output.(tool.Finder); ok {
			wanted = append(wanted, finder.FoundTools()...)
		}
		if cut {
			wanted = append(wanted, tool.PagerName)
		}
	}
	t.offer(wanted...)
	// The pager reads the whole result from the store.
	if slices.Contains(wanted, tool.PagerName) {
		if err := t.commit(ctx, tool.Written); err != nil {
			slog.Warn("could not store a long result", "error", err)
		}
	}
	return records
}
