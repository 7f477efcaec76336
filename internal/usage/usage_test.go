package usage_test

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"joey/internal/fault/faulttest"
	"joey/internal/llm"
	"joey/internal/store/storetest"
	"joey/internal/tool"
	"joey/internal/usage"
)

func TestReportCountsByTheOwnersDay(t *testing.T) {
	database := storetest.New(t)
	// In UTC this is still February.
	today := time.Date(2028, 3, 1, 1, 0, 0, 0, time.FixedZone("east", 9*3600))
	now := today.AddDate(0, 0, -14)
	meter := usage.NewMeter(database, func() time.Time { return now })
	faulttest.OK(t, database.Write(t.Context(), meter.Reply(llm.Usage{InputTokens: 100, OutputTokens: 10, Estimated: true})))
	now = today.AddDate(0, 0, -1)
	faulttest.OK(t, database.Write(t.Context(), meter.Turn("end")))
	now = today
	reply := meter.Reply(llm.Usage{InputTokens: 7, OutputTokens: 2})
	faulttest.OK(t, database.Write(t.Context(), reply, reply,
		meter.Call(tool.Record{Name: "sms_send", Risk: tool.Danger, Decision: "deny", Result: &tool.Result{Status: tool.Denied}}),
		meter.Call(tool.Record{Name: "invented", Decision: tool.Rejected, Result: &tool.Result{Status: tool.Failed}}),
	))

	got, err := meter.Report(t.Context())
	faulttest.OK(t, err)
	want := usage.Report{
		Tally:     usage.Tally{Turns: 1, ModelCalls: 3, InputTokens: 114, OutputTokens: 14, Estimated: true, ToolCalls: 2, ToolFailures: 1},
		Tools:     map[string]int64{"sms_send": 1, "other": 1},
		Results:   map[string]int64{"denied": 1, "failed": 1},
		Decisions: map[string]int64{"deny": 1, "rejected": 1},
	}
	for ago := 13; ago >= 2; ago-- {
		want.Days = append(want.Days, usage.Day{Date: today.AddDate(0, 0, -ago).Format(time.DateOnly)})
	}
	want.Days = append(want.Days, usage.Day{Date: "2028-02-29", Tally: usage.Tally{Turns: 1}},
		usage.Day{Date: "2028-03-01", Tally: usage.Tally{ModelCalls: 2, InputTokens: 14, OutputTokens: 4, ToolCalls: 2, ToolFailures: 1}})
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
