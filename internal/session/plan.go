package session

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"joey/internal/approval"
	"joey/internal/event"
	"joey/internal/fault"
	"joey/internal/llm"
	"joey/internal/store"
	"joey/internal/tool"
)

const (
	planNote = "Plan mode: nothing runs now, but for tool_search. Write your plan as numbered steps. In the same reply, make every tool call " +
		"whose arguments you already know, in order. The owner sees them, and they run once the owner approves."
	mostPlanned = 50
)

// Plan is what the model means to do. Approving it runs exactly its calls.
type Plan struct {
	// An edit makes a new ID, so that an approval is always of what was seen.
	ID      string     `json:"id"`
	Steps   string     `json:"steps"`
	Calls   []PlanCall `json:"calls"`
	Outside string     `json:"outside,omitempty" doc:"Outside text that the model had read, which could be steering it"`
}

// EventType implements event.Body.
func (Plan) EventType() string { return "plan" }

// PlanCall is one call of a plan, as a card would show it.
type PlanCall struct {
	Diff    string          `json:"diff,omitempty" doc:"What it would change in a file, as a unified diff"`
	Name    string          `json:"name"`
	Risk    tool.Risk       `json:"risk,omitempty" enum:"safe,write,danger"`
	Summary string          `json:"summary"`
	Input   json.RawMessage `json:"input"`
	Fields  []tool.Field    `json:"fields"`
	Problem string          `json:"problem,omitempty" doc:"Why approving does not cover it"`
}

// PlannedCall is a call that approval would cover.
type PlannedCall struct {
	Name string `json:"name"`
	// Written is as the model wrote it, and Input as it was shown: with a contact's number, say, in place of the name.
	Written     string          `json:"written"`
	Input       json.RawMessage `json:"input"`
	Fingerprint string          `json:"fingerprint"`
	CodeHash    string          `json:"code_hash,omitempty"`
	Reveals     string          `json:"reveals,omitempty"`
}

type storedPlan struct {
	Plan
	Runs []PlannedCall `json:"runs"`
}

// draft works out what each call would do. It may ask the owner which contact is meant, so it takes no lock.
func (o *Options) draft(ctx context.Context, caller tool.Caller, steps string, calls []llm.Call) (*storedPlan, error) {
	if len(calls) > mostPlanned {
		return nil, &fault.Error{Kind: fault.TooLarge, Code: "plan_too_long", Message: "The plan has more than 50 calls.", Fix: "Plan a part of the work at a time."}
	}
	plan := &storedPlan{Plan: Plan{ID: store.NewID(), Steps: steps, Calls: []PlanCall{}, Outside: caller.Outside}}
	for _, written := range calls {
		call, err := o.Tools.Describe(ctx, caller, written.Request())
		caller.Early = caller.Early || call.Changes
		shown := PlanCall{Name: call.Name, Risk: call.Risk, Summary: call.Summary, Input: call.Input, Fields: []tool.Field{}}
		switch {
		case err != nil:
			shown.Problem = fault.From(err).Message
		case len(plan.Runs) < len(plan.Calls): // It may depend on the one that cannot run, as a delete does on a backup.
			shown.Problem = "It comes after a call that cannot run."
		default:
			shown.Fields, shown.Diff = approval.Fields(call.Action, call.Input), tool.Visible(call.Action.Diff)
			plan.Runs = append(plan.Runs, PlannedCall{call.Name, written.Arguments, call.Input, call.Fingerprint, call.Action.CodeHash, call.Action.Reveals})
		}
		plan.Calls = append(plan.Calls, shown)
	}
	return plan, context.Cause(ctx)
}

// propose takes a reply's calls out of it and makes them a plan, which ends the turn. A search for tools is left to run.
func (t *turn) propose(ctx context.Context, reply *llm.Message) error {
	searches := func(call llm.Call) bool { return call.Name == tool.SearchName }
	calls := slices.DeleteFunc(slices.Clone(reply.Calls), searches)
	if len(calls) == 0 && len(reply.Calls) > 0 {
		return nil
	}
	if len(calls) > 0 {
		var listed []string
		for _, call := range calls {
			listed = append(listed, call.Name+" "+call.Arguments)
		}
		reply.Calls, reply.Opaque, reply.Context = nil, nil, "Planned, and not run: "+strings.Join(listed, "; ")
	}
	t.mu.Lock()
	caller := tool.Caller{Source: t.source, SessionID: t.conversation.id, Outside: t.outside}
	t.mu.Unlock()
	plan, err := t.draft(ctx, caller, reply.Text, calls)
	if err != nil {
		return err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.keepPlan(ctx, plan)
}

func (c *conversation) keepPlan(ctx context.Context, plan *storedPlan) error {
	next := c.state
	next.Plan = plan
	err := c.commitState(ctx, next)
	if err == nil && plan != nil {
		c.Events.Publish(ctx, plan.Plan)
	}
	return err
}

func (c *conversation) waiting(planID string) (*storedPlan, error) {
	if plan := c.state.Plan; plan != nil && plan.ID == planID {
		return plan, nil
	}
	return nil, &fault.Error{
		Kind:    fault.NotFound,
		Code:    "no_such_plan",
		Message: "That plan no longer waits: it was approved, edited or followed by another message.",
		Fix:     "Read the conversation again for the plan that does.",
	}
}

// EditPlan replaces a waiting plan with the owner's own steps and calls, which still wait for approval.
func (s *Service) EditPlan(ctx context.Context, id, planID, steps string, calls []llm.Call) (*Plan, error) {
	caller := tool.Caller{SessionID: id}
	if err := s.with(ctx, id, func(c *conversation) (err error) {
		caller.Outside = c.outside
		_, err = c.waiting(planID)
		return err
	}); err != nil {
		return nil, err
	}
	plan, err := s.options.draft(ctx, caller, steps, calls)
	if err != nil {
		return nil, err
	}
	return &plan.Plan, s.settlePlan(ctx, id, planID, plan)
}

// DropPlan discards a waiting plan.
func (s *Service) DropPlan(ctx context.Context, id, planID string) error {
	return s.settlePlan(ctx, id, planID, nil)
}

func (s *Service) settlePlan(ctx context.Context, id, planID string, next *storedPlan) error {
	return s.with(ctx, id, func(c *conversation) error {
		if _, err := c.waiting(planID); err != nil {
			return err
		}
		defer c.Events.Publish(ctx, Changed{ID: id})
		return c.keepPlan(ctx, next)
	})
}

// ApprovePlan starts a turn that runs the plan's calls in order, up to the first that does not succeed, and then lets the model go on.
func (s *Service) ApprovePlan(ctx context.Context, id, planID, source string) (*event.Track, error) {
	var plan *storedPlan
	if err := s.with(ctx, id, func(c *conversation) (err error) {
		plan, err = c.waiting(planID)
		return err
	}); err != nil {
		return nil, err
	}
	if err := s.stillAsShown(ctx, plan); err != nil {
		return nil, err
	}
	prompt := Prompt{SessionID: id, Source: source, Text: strings.TrimSpace("I approve this plan. Carry it out.\n\n" + plan.Steps)}
	return s.send(ctx, prompt, func(c *conversation) (extras, error) {
		_, err := c.waiting(planID)
		more := extras{Approved: slices.Clone(plan.Runs)}
		if n := len(plan.Runs); n < len(plan.Calls) {
			more.Note = fmt.Sprintf("The plan's call %d (%s) could not run as written, so the app runs only those before it: %s", n+1, plan.Calls[n].Name, plan.Calls[n].Problem)
		}
		return more, err
	})
}

// codeNow is the hash of the code that a call would run now, if it runs any.
func (o *Options) codeNow(call PlannedCall) string {
	if call.CodeHash == "" {
		return ""
	}
	action, _ := o.Tools.Get(call.Name).Preview(call.Input)
	return action.CodeHash
}

// diffNow is the diff that a plan would show for a call now.
func (o *Options) diffNow(ctx context.Context, call PlannedCall) string {
	now, _ := o.Tools.Describe(ctx, tool.Caller{Early: true}, tool.Request{Name: call.Name, Arguments: call.Input})
	return tool.Visible(now.Action.Diff)
}

// followCode lets the plan's later calls run a file as the coming step leaves it, since the owner saw that step too.
// Code that anything else has changed still meets the gate.
func (t *turn) followCode() (afterStep func()) {
	var intact []*PlannedCall
	if t.step != nil && t.Tools.Get(t.step.Name).Family == "file" {
		for i, call := range t.Approved {
			if t.codeNow(call) == call.CodeHash {
				intact = append(intact, &t.Approved[i])
			}
		}
	}
	return func() {
		for _, call := range intact {
			call.CodeHash = t.codeNow(*call)
		}
	}
}

// stillAsShown is what a card does besides asking: it looks at the files again, and takes a fingerprint.
func (s *Service) stillAsShown(ctx context.Context, plan *storedPlan) error {
	for i, call := range plan.Runs {
		if shown := plan.Calls[i].Diff; s.options.codeNow(call) != call.CodeHash || shown != "" && shown != s.options.diffNow(ctx, call) {
			return &fault.Error{
				Kind:    fault.Conflict,
				Code:    "plan_stale",
				Message: "A file that the plan would run or change has changed since it was made.",
				Fix:     "Save the plan again, by editing it, and then approve it.",
			}
		}
	}
	if i := slices.IndexFunc(plan.Calls, func(call PlanCall) bool { return call.Risk == tool.Danger && call.Problem == "" }); i >= 0 {
		return s.options.Confirm(ctx, fmt.Sprintf("Approve a plan of %d calls, with: %s", len(plan.Runs), plan.Calls[i].Summary))
	}
	return nil
}

// nextApproved is the next call of an approved plan, as a reply that no model wrote.
func (t *turn) nextApproved(ctx context.Context) *llm.Message {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.Approved) == 0 {
		return nil
	}
	t.step, t.Approved, t.window = &t.Approved[0], t.Approved[1:], t.Models.Window(ctx, t.routed())
	return &llm.Message{Role: llm.Assistant, Calls: []llm.Call{{ID: store.NewID(), Name: t.step.Name, Arguments: t.step.Written}}}
}
