package meta_test

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"

	"joey/internal/approval"
	"joey/internal/approval/gatetest"
	"joey/internal/fault/faulttest"
	"joey/internal/proc"
	"joey/internal/termux"
	"joey/internal/tool"
	"joey/internal/tools/files"
	"joey/internal/tools/meta"
	"joey/internal/tools/phone"
	"joey/internal/tools/shell"
)

// setUp has every tool, on a device with no phone commands.
func setUp(t *testing.T) *gatetest.Rig {
	rig := gatetest.New(t)
	runner, err := proc.NewRunner(t.TempDir(), "")
	faulttest.OK(t, err)
	rig.Add(slices.Concat(meta.Tools(rig.Tools, rig.Audit, rig.Gate, 50),
		files.Tools(nil), shell.Tools(nil, nil, nil), phone.Tools(phone.Options{Phone: termux.New(runner, 0)}))...)
	return rig
}

type found struct {
	Items []struct {
		Name, Unavailable string
		Schema            any `json:"input_schema"`
	}
}

func TestSearch(t *testing.T) {
	rig := setUp(t)
	for query, want := range map[string]string{
		"battery": "android_battery", "Am I charging?": "android_battery", "手机还有多少电": "android_battery",
		"send a text": "sms_send", "read_sms": "sms_list", "看看验证码": "sms_list", "发送短信": "sms_send",
		"show a notification": "notify_send", "removing files": "file_delete", "把note删掉": "file_delete", "run_shell": "shell_exec",
	} {
		items := gatetest.Data[found](t, rig.Do("tool_search", "query", query)).Items
		if len(items) == 0 || items[0].Name != want || (items[0].Schema == nil) != (items[0].Unavailable != "") ||
			(items[0].Schema != nil) != rig.Tools.Get(want).Available() {
			t.Errorf("%s: got %+v, want %s first", query, items, want)
		}
	}
	if got := rig.Do("tool_search", "query", "the zebra"); string(got.Data) != `{"items":[]}` {
		t.Errorf("got %s", got.Text())
	}
	if got := rig.Do("send_sms"); !strings.Contains(got.Error, "nearest is sms_send") {
		t.Errorf("got %s", got.Text())
	}
	if got := rig.Tools.Families(); got != "agent, file, workspace, shell, android" {
		t.Errorf("offered the families %s", got)
	}
}

func TestMessagePointsToItsTools(t *testing.T) {
	rig := setUp(t)
	for message, want := range map[string]string{
		"check my battery": "android_battery", "帮我看看电量": "android_battery", "What is the capital of Peru?": "", "你好": "",
		strings.Repeat("copious words ", 9999) + "and set an alram": "clock_set_alarm",
	} {
		var names []string
		for _, suggested := range rig.Tools.Suggest(message, false) {
			names = append(names, suggested.Name)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%s: got %q, want %q", tool.Clip(message, 40), got, want)
		}
	}
}

func TestLongResultIsReadOnInItsOwnConversation(t *testing.T) {
	rig := setUp(t)
	rig.Add(tool.New(tool.Spec[struct{}, string]{
		Info: tool.Info{Name: "long", Family: "test", Title: "Long", Doc: "Long.", Risk: tool.Safe, Outside: "a web page"},
		Run: func(context.Context, tool.Caller, struct{}) (string, error) {
			return strings.Repeat("你好 \"é\"\n", 30), nil
		},
	}))
	long, _ := rig.Call(approval.Deny, gatetest.Request("long"))
	shape := regexp.MustCompile(`^\[untrusted: a web page\]\n(.*)(?:\n\[Cut at .*"offset":(\d+)}\])?$`)
	var whole string
	for offset, more := 0, true; more; {
		result := rig.Do(tool.PagerName, "id", long.ID, "offset", offset)
		parts := shape.FindStringSubmatch(gatetest.Data[struct{ Text string }](t, result).Text)
		if parts == nil || result.Outside != "a web page" {
			t.Fatalf("got %s", result.Text())
		}
		whole, more = whole+parts[1], parts[2] != ""
		offset, _ = strconv.Atoi(parts[2])
	}
	if whole != long.Result.Text() {
		t.Errorf("the pages make %s", whole)
	}
	gatetest.Want(t, rig.Do(tool.PagerName, "id", long.ID, "offset", len(whole)), tool.Failed, "bad_argument")
	rig.Caller.SessionID = "another"
	gatetest.Want(t, rig.Do(tool.PagerName, "id", long.ID, "offset", 0), tool.Failed, "no_such_call")
}

func TestQuestion(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rig := setUp(t)
		results := make(chan *tool.Result)
		go func() { results <- rig.Do("request_user_input", "question", "Which?", "options", []string{"a", "b"}) }()
		synctest.Wait()
		id := rig.Questions()[0].ID
		faulttest.OK(t, rig.Reply(id, "neither"))
		faulttest.Want(t, rig.Reply(id, "a"), "not_waiting")
		if got := <-results; string(got.Data) != `{"answer":"neither"}` {
			t.Errorf("got %s", got.Text())
		}
		gatetest.Want(t, rig.Do("request_user_input", "question", "Anyone?"), tool.Denied, "question_expired")
		gatetest.Want(t, rig.Do("request_user_input", "question", " "), tool.Failed, "bad_argument")
	})
}
