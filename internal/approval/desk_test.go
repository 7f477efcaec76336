package approval_test

import (
	"context"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"joey/internal/approval"
	"joey/internal/approval/gatetest"
	"joey/internal/fault"
	"joey/internal/fault/faulttest"
	"joey/internal/tool"
)

type input struct {
	To   string `json:"to"`
	Text string `json:"text,omitempty"`
}

// desk is a rig with one tool of each kind. Each notes that it ran.
type desk struct {
	*gatetest.Rig
	t *testing.T

	mu  sync.Mutex
	ran []string
	// code is the hash that the tool "run" reports, and that "edit" changes.
	code string
	// unsure makes every tool end with an unknown outcome.
	unsure bool
}

func bubble(t *testing.T, test func(*testing.T, *desk)) {
	synctest.Test(t, func(t *testing.T) {
		d := &desk{Rig: gatetest.New(t), t: t, code: "first"}
		for _, info := range []tool.Info{
			{Name: "look", Risk: tool.Safe, ReadOnly: true},
			{Name: "inbox", Risk: tool.Write, ReadOnly: true, Private: "text messages"},
			{Name: "edit", Risk: tool.Write},
			{Name: "fetch", Risk: tool.Write, Sends: true},
			{Name: "remember", Risk: tool.Safe, Sends: true},
			{Name: "text", Risk: tool.Danger, Sends: true},
			{Name: "run", Risk: tool.Danger, Sends: true},
		} {
			d.declare(info)
		}
		test(t, d)
	})
}

func (d *desk) declare(info tool.Info) {
	info.Family, info.Title, info.Doc = "test", "Title of "+info.Name, "Doc."
	if info.Name != "inbox" {
		info.Subject = func(typed string) (string, error) { return strings.TrimSpace(typed), nil }
	}
	d.Add(tool.New(tool.Spec[input, bool]{
		Info: info,
		Prepare: func(in *input) (tool.Action, error) {
			action := tool.Action{Summary: info.Name + " " + in.To, Subject: in.To, AlwaysAsk: in.To == "joey"}
			if info.Name == "run" {
				action.CodeHash = d.code
			}
			if in.To == "forbidden" {
				return action, &fault.Error{Kind: fault.Denied, Code: "built_in"}
			}
			return action, nil
		},
		Run: func(_ context.Context, _ tool.Caller, in input) (bool, error) {
			d.mu.Lock()
			defer d.mu.Unlock()
			d.ran = append(d.ran, info.Name+" "+in.To)
			if info.Name == "edit" {
				d.code += " edited"
			}
			if d.unsure {
				return false, &fault.Error{Kind: fault.Unknown, Code: "unsure"}
			}
			return true, nil
		},
	}))
}

func call(name, to string) tool.Request { return gatetest.Request(name, "to", to) }

func (d *desk) grant(terms approval.Terms) string {
	id, err := d.Grant(d.t.Context(), d.Tools.Get(terms.Tool), terms)
	faulttest.OK(d.t, err)
	return id
}

// outcome is what let a call run or stopped it, or "asks" with the card's reasons. Any card is denied.
func (d *desk) outcome(request tool.Request) string {
	d.t.Helper()
	d.ran = nil
	record, card := d.Call(approval.Deny, request)
	text := "denied by " + string(record.Decision)
	switch {
	case card != nil:
		text = "asks"
		for _, reason := range card.Reasons {
			text += " " + reason.Code
		}
	case len(d.ran) > 0:
		return "runs by " + string(record.Decision)
	}
	if d.wantRan(); record.Result.Status != tool.Denied {
		d.t.Errorf("a call that did not run has the status %s", record.Result.Status)
	}
	return text
}

func (d *desk) want(name, to, want string) {
	d.t.Helper()
	if got := d.outcome(call(name, to)); got != want {
		d.t.Errorf("%s %s: %s, want: %s", name, to, got, want)
	}
}

func (d *desk) wantRan(want ...string) {
	d.t.Helper()
	if !slices.Equal(d.ran, want) {
		d.t.Errorf("ran %q, want %q", d.ran, want)
	}
}
