package app_test

import (
	"net/http"
	"strings"
	"testing"

	"joey/internal/app"
	"joey/internal/llm/chattest"
	"joey/internal/server/apitest"
)

const approving = "I approve this plan. Carry it out."

// planned has the model plan these calls, and returns the plan and its address.
func (d *daemon) planned(calls ...string) (plan apitest.Doc, session, path string) {
	d.model.On("plan", chattest.Use("tool_search", `{"query":"text"}`), chattest.Reply{Text: "1. Do it", Calls: chattest.Use(calls...).Calls})
	turn := d.Chat(object{"message": "plan", "mode": "plan"}).Ends("end_turn")
	plan = turn.All("plan").At("0")
	return plan, turn.Session, "/api/sessions/" + turn.Session + "/plans/" + plan.Text("id")
}

func TestApprovingCoversExactlyTheCallsShown(t *testing.T) {
	d, phone := withPhone(t)
	plan, session, path := d.planned("torch_set", `{"on":true}`, "sms_send", `{"to":"Mum","text":"hi"}`, "sms_send", `{"to":"x"}`)
	plan.Is("steps", "1. Do it").Is("calls.1.fields.1.value", "+12025550123").Has("calls.2.problem", "do not fit")
	d.Get("/api/audit").Is("items.#", 1).Is("items.0.name", "tool_search")
	d.Transcript(session).Is("plan.id", plan.Text("id"))

	// The model's own turn comes after the two that were planned.
	d.model.On(approving, chattest.Reply{}, chattest.Reply{}, chattest.Use("sms_send", `{"to":"Mum","text":"hi"}`), chattest.Say("over"))
	turn := d.Open("POST "+path+"/approve", nil)
	d.Answer(turn.Until("approval").Is("name", "sms_send"), "deny")
	turn.Ends("end_turn")
	equal(t, d.Get("/api/audit").Column("items", "decision"), "deny", "plan", "plan", "tier")
	equal(t, did(t, phone, "termux-sms-send"), "+12025550123")
	d.Try("POST "+path+"/approve", nil).Refused(http.StatusNotFound, "no_such_plan")
}

func TestAnEditedPlanIsAnotherPlan(t *testing.T) {
	d := parallel(t)
	_, session, path := d.planned("file_write", `{"path":"a","content":"model's"}`)
	write := func(name string) object {
		return object{"name": "file_write", "input": object{"path": name, "content": "mine"}}
	}
	edited := d.Do("PUT "+path, object{"steps": "My steps", "calls": []object{write("b"), {"name": "file_delete", "input": object{"path": "b"}}, write("c")}})
	d.Try("POST "+path+"/approve", nil).Is("code", "no_such_plan")

	// A deny rule outranks the approval, and the plan stops there.
	d.Do("PUT /api/tools/file_delete/rule", object{"effect": "deny"})
	d.Open("POST /api/sessions/"+session+"/plans/"+edited.Text("id")+"/approve", nil).Ends("end_turn").All("tool_result").Is("#", 2)
	equal(t, d.Do("POST /api/tools/file_list", nil).Column("data.items", "name"), "b")
	if sent := string(d.model.Latest().Body); !strings.Contains(sent, "My steps") || !strings.Contains(sent, "later calls were not run") {
		t.Errorf("the model got %s", sent)
	}
}

func TestAPlanLapses(t *testing.T) {
	d := parallel(t)
	d.set("permissions", object{"mode": "auto"})
	script := func(content string) { d.Do("POST /api/tools/file_write", object{"path": "a.sh", "content": content}) }
	script("echo one")
	_, session, path := d.planned("shell_exec", `{"command":"sh a.sh"}`)
	script("echo two")
	d.Try("POST "+path+"/approve", nil).Refused(http.StatusConflict, "plan_stale")
	d.chat(object{"session_id": session, "message": "never mind"})
	d.Try("DELETE "+path, nil).Is("code", "no_such_plan")
}

func TestTaskList(t *testing.T) {
	d := parallel(t)
	turn := d.calling("todo_write", object{"items": []object{{"text": "a", "status": "done"}, {"text": "b", "status": "doing"}}}).Ends("end_turn")
	turn.All("todo").Is("0.items.1.status", "doing")
	d.Transcript(turn.Session).Is("todos.#", 2)
	d.model.On("clear", chattest.Use("todo_clear", "{}"), chattest.Say("over"))
	d.Send(turn.Session, "clear").Ends("end_turn").All("todo").Is("0.items", "[]")
	d.Do("POST /api/tools/todo_clear", nil).Is("code", "bad_argument")
}

func TestAPlanStopsBeforeACallThatCannotRun(t *testing.T) {
	d := parallel(t)
	plan, _, path := d.planned("file_write", `{"path":"notes","content":"x"}`, "file_write", `{"path":"backup","text":"x"}`, "file_delete", `{"path":"notes"}`)
	plan.Has("calls.2.problem", "comes after")
	d.Open("POST "+path+"/approve", nil).Ends("end_turn")
	equal(t, d.Do("POST /api/tools/file_list", nil).Column("data.items", "name"), "notes")
	apitest.Parse(t, string(d.model.Latest().Body)).Has("", "call 2 (file_write) could not run")
}

func TestAPlanRunsItsOwnCodeAndNobodyElses(t *testing.T) {
	d := parallel(t)
	d.set("permissions", object{"mode": "auto"})
	write := func(path, content string) {
		d.Do("POST /api/tools/file_write", object{"path": path, "content": content})
	}
	_, _, path := d.planned("file_write", `{"path":"a.sh","content":"echo planned"}`, "shell_exec", `{"command":"sh a.sh"}`)
	d.Open("POST "+path+"/approve", nil).Ends("end_turn").All("tool_result").Is("1.result.data.stdout", "planned\n")

	_, _, path = d.planned("shell_exec", `{"command":"until test -e go.txt; do sleep 0.01; done"}`, "shell_exec", `{"command":"sh a.sh"}`)
	turn := d.Open("POST "+path+"/approve", nil)
	turn.Until("tool_start")
	write("a.sh", "echo changed")
	write("go.txt", "")
	d.Answer(turn.Until("approval").Has("input", "sh a.sh"), "deny")
	turn.Ends("end_turn")
}

func TestAPlanIsRefusedOnceItsDiffIsNoLongerTrue(t *testing.T) {
	d := parallel(t)
	d.plant("list", "bread\n")
	steps := []string{"file_write", `{"path":"list","content":"milk\n"}`, "file_edit", `{"path":"list","old":"milk","new":"tea"}`}
	plan, _, path := d.planned(steps...)
	plan.Has("calls.0.diff", "-bread\n+milk")
	d.plant("list", "bread\nthe owner's eggs\n")
	d.Try("POST "+path+"/approve", nil).Refused(409, "plan_stale")

	_, _, path = d.planned(steps...)
	d.Open("POST "+path+"/approve", nil).Ends("end_turn")
	equal(t, []string{d.onDisk("list")}, "tea\n")
}

func TestAPlannedContactIsOnThePrivacyRecord(t *testing.T) {
	d, _ := withPhone(t)
	_, _, path := d.planned("sms_send", `{"to":"Mum","text":"hi"}`)
	d.Open("POST "+path+"/approve", nil).Ends("end_turn")
	d.Get("/api/privacy").Has("", "contacts")
}

func TestAMessageQueuedBehindAPlanSettlesIt(t *testing.T) {
	d, hold := parallel(t), make(chan struct{})
	d.model.On("plan", chattest.Reply{Text: "1. Write", Calls: chattest.Use("file_write", `{"path":"a","content":"b"}`).Calls, Hold: hold})
	planning := d.Chat(object{"message": "plan", "mode": "plan"})
	planning.Until("text")
	queued := d.Send(planning.Session, "never mind")
	close(hold)
	id := planning.Until("plan").Text("id")
	queued.Ends("end_turn")
	d.Try("POST /api/sessions/"+planning.Session+"/plans/"+id+"/approve", nil).Is("code", "no_such_plan")
}

func TestAPlanWaitsThroughARestartAndNeverResumesAfterOne(t *testing.T) {
	t.Parallel()
	options := app.Options{Home: app.Home(t.TempDir()), Path: "/usr/bin:/bin"}
	d := startWith(t, options)
	_, session, path := d.planned("shell_exec", `{"command":"sleep 60"}`, "file_write", `{"path":"a","content":"b"}`)
	d.stop()
	d = startWith(t, options)
	d.Open("POST "+path+"/approve", nil).Until("tool_start")
	d.stop()
	d = startWith(t, options)
	d.Send(session, "hello").Ends("end_turn")
	d.Do("POST /api/tools/file_list", nil).Is("data.total", 0)
}
