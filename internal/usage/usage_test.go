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
	meter.Spend(t.Context(), llm.Request{}, "a/b", llm.Usage{InputTokens: 100, OutputTokens: 10, Estimated: true})
	now = today.AddDate(0, 0, -1)
	faulttest.OK(t, database.Write(t.Context(), meter.Turn("end")...))
	now = today
	for range 2 {
		meter.Spend(t.Context(), llm.Request{}, "a/b", llm.Usage{InputTokens: 7, OutputTokens: 2})
	}
	faulttest.OK(t, database.Write(t.Context(),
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

func TestTheBillAddsUpFromEachSide(t *testing.T) {
	database, now := storetest.New(t), time.Date(2028, 3, 1, 23, 0, 0, 0, time.UTC)
	meter := usage.NewMeter(database, func() time.Time { return now })
	spend := func(request llm.Request, dollars float64) {
		meter.Spend(t.Context(), request, "a/b", llm.Usage{InputTokens: 10, CachedTokens: 4, USD: dollars, PricedCalls: 1})
	}
	spend(llm.Request{SessionID: "old"}, 5)
	now = now.Add(2 * time.Hour)
	for range 10 {
		spend(llm.Request{SessionID: "s", Job: "nightly"}, 0.1)
	}
	meter.Spend(t.Context(), llm.Request{}, "c/d", llm.Usage{InputTokens: 1, UnpricedCalls: 1})

	// A new meter is a restart.
	restarted := usage.NewMeter(database, func() time.Time { return now })
	spent, err := restarted.SpentToday(t.Context())
	faulttest.OK(t, err)
	bill, err := restarted.Bill(t.Context(), 1)
	faulttest.OK(t, err)
	got := []any{spent, bill.Lifetime.USD, bill.Days[0].Name, bill.Days[0].CachedTokens, bill.Jobs[0].USD, len(bill.Conversations), bill.Models[1].UnpricedCalls}
	if diff := cmp.Diff([]any{1.0, 6.0, "2028-03-02", int64(40), 1.0, 1, int64(1)}, got); diff != "" {
		t.Error(diff)
	}
}
