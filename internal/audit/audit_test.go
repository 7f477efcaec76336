package audit_test

import (
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"joey/internal/audit"
	"joey/internal/fault/faulttest"
	"joey/internal/secret"
	"joey/internal/store/storetest"
	"joey/internal/tool"
	"joey/internal/usage"
)

func setUp(t *testing.T, dir string) (*audit.Log, *usage.Meter) {
	database, redactor := storetest.Open(t, dir), &secret.Redactor{}
	redactor.Learn("hush-hush")
	meter := usage.NewMeter(database, time.Now)
	return audit.New(database, meter, redactor.Redact), meter
}

func record(id string, decision tool.Decision, result *tool.Result) tool.Record {
	return tool.Record{
		ID: id, Time: time.UnixMilli(1e12), Source: "page", SessionID: "s", Name: "sms_send", Risk: tool.Danger,
		Summary: "Text hush-hush", Input: []byte(`{"text":"hush-hush"}`), Decision: decision, Result: result,
	}
}

func TestRecordIsKeptWholeButForSecrets(t *testing.T) {
	dir := t.TempDir()
	log, _ := setUp(t, dir)
	want := record("a", "allow_once", &tool.Result{Status: tool.OK, Data: []byte(`{"a":"<b>"}`), DurationMS: 7, Outside: "texts"})
	faulttest.OK(t, log.Record(t.Context(), record("a", tool.Waiting, nil), tool.Written))
	faulttest.OK(t, log.Record(t.Context(), want, tool.Synced))
	want.Summary, want.Input = "Text [secret hidden by Joey]", []byte(`{"text":"[secret hidden by Joey]"}`)
	got, _, err := log.List(t.Context(), "", 10)
	if diff := cmp.Diff([]tool.Record{want}, got); diff != "" {
		t.Error(diff, err)
	}
	storetest.WantAbsent(t, dir, "hush-hush")
}

func TestRecoverFinishesWhatWasOpenOnce(t *testing.T) {
	log, meter := setUp(t, t.TempDir())
	rows := map[tool.Status]tool.Record{
		tool.Denied:  record("on a card", tool.Waiting, nil),
		tool.Unknown: record("running", "allow_once", nil),
		tool.OK:      record("finished", "grant", &tool.Result{Status: tool.OK}),
	}
	for _, row := range rows {
		faulttest.OK(t, log.Record(t.Context(), row, tool.Written))
	}
	faulttest.OK(t, log.Recover(t.Context()))
	faulttest.OK(t, log.Recover(t.Context()))
	report, err := meter.Report(t.Context())
	faulttest.OK(t, err)
	for want, row := range rows {
		if got, err := log.Get(t.Context(), "s", row.ID); err != nil || got.Result.Status != want || report.Results[string(want)] != 1 {
			t.Errorf("%s became %+v (%v), counted in %v", row.ID, got.Result, err, report.Results)
		}
	}
}

func TestPagesMissNothingWhileCallsGoOn(t *testing.T) {
	log, _ := setUp(t, t.TempDir())
	added := 0
	add := func() {
		added++
		faulttest.OK(t, log.Record(t.Context(), record(strconv.Itoa(added), tool.Waiting, nil), tool.Written))
	}
	for range 4 {
		add()
	}
	var seen []string
	for cursor, more := "", true; more; add() {
		page, next, err := log.List(t.Context(), cursor, 2)
		faulttest.OK(t, err)
		seen, cursor, more = append(seen, page[0].ID+page[1].ID), next, next != ""
	}
	if !slices.Equal(seen, []string{"43", "21"}) {
		t.Errorf("the pages were %q", seen)
	}
	_, _, err := log.List(t.Context(), "x", 2)
	faulttest.Want(t, err, "bad_cursor")
}
