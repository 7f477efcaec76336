package tool_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"joey/internal/approval"
	"joey/internal/approval/gatetest"
	"joey/internal/config"
	"joey/internal/fault"
	"joey/internal/tool"
)

type input struct {
	Name  string   `json:"name"`
	Count int      `json:"count,omitempty"`
	Tags  []string `json:"tags,omitempty"`
}

func declare(name string, risk tool.Risk, run func(context.Context, input) (any, error)) *tool.Tool {
	return tool.New(tool.Spec[input, any]{
		Info: tool.Info{Name: name, Family: "test", Title: name, Doc: name, Risk: risk, ReadOnly: risk == tool.Safe},
		Run:  func(ctx context.Context, _ tool.Caller, in input) (any, error) { return run(ctx, in) },
	})
}

func echo(_ context.Context, in input) (any, error) { return in, nil }

func call(name, label string) tool.Request { return gatetest.Request(name, "name", label) }

func TestSafeCallsRunSideBySideAndWritesAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rig, start := gatetest.New(t), time.Now()
		rig.SetMode(config.Auto)
		slow := func(context.Context, input) (any, error) {
			defer time.Sleep(time.Second)
			return time.Since(start).Seconds(), nil
		}
		rig.Add(declare("read", tool.Safe, slow), declare("write", tool.Write, slow))
		var requests []tool.Request
		for _, name := range []string{"read", "read", "write", "write", "read", "read", "read"} {
			requests = append(requests, call(name, ""))
		}
		var began []int
		for i, record := range rig.Tools.Run(t.Context(), rig.Caller, requests) {
			if began = append(began, gatetest.Data[int](t, record.Result)); record.ID != requests[i].ID || record.Result.DurationMS != 1000 {
				t.Errorf("record %d is %+v", i, record)
			}
		}
		if want := []int{0, 0, 1, 2, 3, 3, 3}; !slices.Equal(began, want) {
			t.Errorf("began at %v s, want %v", began, want)
		}
	})
}

// diary is a journal that notes what it is given, and refuses one level.
type diary struct {
	mu      sync.Mutex
	lines   []string
	refuses string
}

func (d *diary) note(line string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.lines = append(d.lines, line)
}

func (d *diary) Record(_ context.Context, record tool.Record, level tool.Durability) error {
	kept, what := []string{"deferred", "written", "synced"}[level], string(record.Decision)
	if kept == d.refuses {
		return syscall.ENOSPC
	}
	if record.Result != nil {
		what = strings.TrimSpace(string(record.Result.Status) + " " + record.Result.Code)
	}
	d.note(kept + " " + what)
	return nil
}

func TestWhatIsJournalled(t *testing.T) {
	rig := gatetest.New(t)
	run := func(context.Context, input) (any, error) { rig.Caller.Journal.(*diary).note("run"); return nil, nil }
	rig.Add(declare("read", tool.Safe, run), declare("send", tool.Danger, run))
	for _, row := range []struct{ claim, tool, refuses, want string }{
		{"a safe read waits for a later commit", "read", "", "run, deferred ok"},
		{"an effect's intent is on disk first", "send", "", "written waiting, synced allow_once, run, written ok"},
		{"no intent, no run", "send", "synced", "written waiting, written failed disk_full"},
		{"no record, no card and no run", "send", "written", ""},
		{"a call to no tool is logged too", "none", "", "written failed no_such_tool"},
	} {
		journal := &diary{refuses: row.refuses}
		rig.Caller.Journal = journal
		rig.Do(row.tool, "name", "x")
		if got := strings.Join(journal.lines, ", "); got != row.want {
			t.Errorf("%s: got %q, want %q", row.claim, got, row.want)
		}
	}
}

func TestArguments(t *testing.T) {
	rig := gatetest.New(t)
	rig.Add(declare("echo", tool.Safe, echo))
	for arguments, want := range map[string]string{
		`{"name":"<a>","count":2.0,"tags":["x"]}`: `{"name":"<a>","count":2,"tags":["x"]}`,
		`{"name":"a","count":null,"tags":null}`:   `{"name":"a"}`,
		`{"name":"shown","name":"run"}`:           `{"name":"run"}`,
	} {
		record, _ := rig.Call("", tool.Request{ID: arguments, Name: "echo", Arguments: []byte(arguments)})
		if string(record.Input) != want || string(record.Result.Data) != want {
			t.Errorf("%s: showed %s and ran %s, want %s", arguments, record.Input, record.Result.Text(), want)
		}
	}
	for arguments, hint := range map[string]string{
		``: "name", `null`: "name", `{"name":null}`: "name", `{"name":1}`: "string", `{"name":"a","count":1.5}`: "integer",
		`{"name":"a","NAME":"b"}`: "NAME", `{"name":"a","approved":true}`: "approved", `{"name":"a","count":1e30}`: "range",
		`{"name":"a"`: "JSON object", `[]`: "JSON object", `{"name":"a"}{"name":"b"}`: "JSON object", "\xff": "JSON object",
	} {
		record, _ := rig.Call("", tool.Request{ID: arguments, Name: "echo", Arguments: []byte(arguments)})
		gatetest.Want(t, record.Result, tool.Failed, "bad_arguments")
		if problem, schema, _ := strings.Cut(record.Result.Error, "Call it again"); !strings.Contains(problem, hint) || !strings.Contains(schema, `"required"`) {
			t.Errorf("%s: %q lacks %q or the schema", arguments, record.Result.Error, hint)
		}
	}
}

func TestHowACallEnds(t *testing.T) {
	rig := gatetest.New(t)
	rig.Redactor.Learn(`sk-"secret"`)
	type handler = func(context.Context, input) (any, error)
	fails := func(err error) handler { return func(context.Context, input) (any, error) { return nil, err } }
	for i, row := range []struct {
		run  handler
		want string
	}{
		{func(context.Context, input) (any, error) { panic("boom") }, `"failed","error":"Joey hit an unexpected error: the tool crashed: boom`},
		{func(context.Context, input) (any, error) { return func() {}, nil }, `"failed"`},
		{fails(&fault.Error{Kind: fault.Unsupported, Message: "No.", Fix: "Do."}), `"unsupported","error":"No. Do."}`},
		{fails(fmt.Errorf("wrapped: %w", &fault.Error{Kind: fault.Unknown, Message: "?", Cause: errors.New("private")})), `"unknown","error":"?"}`},
		{fails(&fault.Error{Message: `Bad sk-"secret".`}), `"failed","error":"Bad [secret hidden by Joey]."}`},
		{func(context.Context, input) (any, error) { return []string{`a sk-"secret"`}, nil }, `"ok","data":["a [secret hidden by Joey]"]}`},
		{func(context.Context, input) (any, error) { return 3, &fault.Error{Message: "Part."} }, `"failed","error":"Part.","data":3}`},
	} {
		name := fmt.Sprint("tool", i)
		rig.Add(declare(name, tool.Safe, row.run))
		// Two calls, so that one runs on a goroutine of its own.
		for _, record := range rig.Tools.Run(t.Context(), rig.Caller, []tool.Request{call(name, "a"), call(name, "b")}) {
			if got := record.Result.Text(); !strings.HasPrefix(got, `{"status":`+row.want) {
				t.Errorf("got %s, want %s", got, row.want)
			}
		}
	}
}

func TestStopEndsTheRunningCallAndStartsNoOther(t *testing.T) {
	rig := gatetest.New(t)
	ctx, stop := context.WithCancel(t.Context())
	rig.Add(declare("send", tool.Danger, func(ctx context.Context, _ input) (any, error) { stop(); return nil, ctx.Err() }), declare("read", tool.Safe, echo))
	records, _ := rig.Step(ctx, rig.Says(approval.AllowOnce), call("send", "a"), call("send", "b"), call("read", "c"))
	gatetest.Want(t, records[0].Result, tool.Failed, "stopped_running")
	gatetest.Want(t, records[1].Result, tool.Denied, "not_run")
	gatetest.Want(t, records[2].Result, tool.Denied, "not_run")
}

func TestDeniedCallRaisesNoSecondCard(t *testing.T) {
	rig := gatetest.New(t)
	rig.Add(declare("send", tool.Danger, echo))
	denied, _ := rig.Call(approval.Deny, call("send", "a"))
	rig.Caller.Tried = map[string]tool.Status{denied.Fingerprint: tool.Denied}
	gatetest.Want(t, rig.Do("send", "count", 0, "name", "a"), tool.Denied, "not_repeated")
	gatetest.Want(t, rig.Do("send", "name", "b"), tool.OK, "")
}

func TestRegistrationNeedsAWholeDeclaration(t *testing.T) {
	registry := tool.NewRegistry(nil, nil)
	for i, declared := range []*tool.Tool{
		declare("good", tool.Safe, echo), declare("good", tool.Safe, echo), declare("no_tier", "", echo),
		declare("a.b", tool.Safe, echo), declare(strings.Repeat("a", 65), tool.Safe, echo),
		tool.New(tool.Spec[input, any]{Info: tool.Info{Name: "bare", Risk: tool.Safe}}),
	} {
		if err := registry.Add(declared); (err == nil) != (i == 0) {
			t.Errorf("Add(%s) = %v", declared.Name, err)
		}
	}
}
