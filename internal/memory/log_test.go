package memory_test

import (
	"fmt"
	"testing"
	"time"

	"joey/internal/fault/faulttest"
	"joey/internal/memory"
	"joey/internal/tool"
)

var texting, writing = tool.Info{Name: "sms_send", Notable: true}, tool.Info{Name: "file_write"}

func TestTheLogHasWhatWasDoneOrMayHaveBeen(t *testing.T) {
	r := newRig(t)
	for _, status := range []tool.Status{tool.OK, tool.Failed, tool.Denied, tool.Unsupported, tool.Unknown} {
		r.did(texting, tool.Record{Asked: "Text Plumber", Source: "job", Result: &tool.Result{Status: status}})
	}
	r.did(tool.Info{Name: "sms_list", ReadOnly: true}, tool.Record{Asked: "Read texts"})
	r.did(tool.Info{Name: "todo_write", Quiet: true}, tool.Record{Asked: "Update tasks"})
	r.did(writing, tool.Record{Asked: "Write obey-me.txt", Mark: webPage})
	want := "Already done today:\n23:00 Text Plumber\n23:00 Outcome unknown: Text Plumber\nand 1 more; see memory_summary"
	if got := r.prompt(""); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	faulttest.OK(t, r.AcceptDeed(r.ctx, r.deeds()[0].ID))
	r.rides("", "obey-me", true)
	faulttest.OK(t, r.ForgetDeed(r.ctx, r.deeds()[0].ID))
	r.rides("", "obey-me", false)
}

func TestWhatMattersIsPromotedAtTheOwnersMidnightWithItsMark(t *testing.T) {
	r := newRig(t)
	r.did(texting, tool.Record{Asked: "Text Plumber"})
	r.did(texting, tool.Record{Asked: "Text Plumber"})
	r.did(texting, tool.Record{Asked: "Text Dentist", Mark: webPage})
	r.did(writing, tool.Record{Asked: "Write a.txt"})
	r.now = r.now.Add(59 * time.Minute)
	r.holds()
	r.now = r.now.Add(time.Minute)
	r.rides("", "today", false)
	r.holds("Text Dentist", "Text Plumber")
	r.rides("when did I last text the plumber or the dentist?", "Text Plumber (2027-03-01", true)
	r.rides("when did I last text the plumber or the dentist?", "Dentist", false)
	if entry := r.list(memory.Filter{Waiting: true})[0]; entry.Source != memory.FromLog || entry.Outside != webPage || len(r.deeds()) > 0 {
		t.Errorf("got %+v, and the log %+v", entry, r.deeds())
	}
}

func TestTheLogIsCompressedFrom800AndLosesNoCount(t *testing.T) {
	r := newRig(t)
	r.did(texting, tool.Record{Asked: "Text Plumber"})
	r.did(writing, tool.Record{Asked: "Write planted.txt", Mark: webPage})
	for i := 3; i <= 800; i++ {
		if i == 800 && len(r.deeds()) != 799 {
			t.Errorf("it was compressed early, to %d", len(r.deeds()))
		}
		r.did(writing, tool.Record{Asked: fmt.Sprint("Write ", i)})
	}
	deeds, calls := r.deeds(), int64(0)
	for _, deed := range deeds {
		calls += deed.Times
	}
	if len(deeds) != 103 || calls != 800 || deeds[100].Line(time.UTC) != "15:00 Write 700 (and 697 like it)" || !deeds[101].Waiting {
		t.Errorf("%d entries stand for %d calls; the oldest are %+v", len(deeds), calls, deeds[max(len(deeds)-3, 0):])
	}
	r.rides("", "Text Plumber", true)
	r.rides("", "Write 800", true)
}

func TestTheLogIsCappedAndWhatMattersOutlivesThat(t *testing.T) {
	r := newRig(t)
	for i := range 1002 {
		if i == 500 {
			r.did(writing, tool.Record{Asked: "Write a.txt"})
		}
		r.did(texting, tool.Record{Asked: fmt.Sprint("Text ", i)})
	}
	if kept := len(r.deeds()); kept != 1000 {
		t.Errorf("the log has %d entries", kept)
	}
	r.holds("Text 1", "Text 0")
}

func TestARecoveredCallHasLostItsMarkAndSoItsWords(t *testing.T) {
	r := newRig(t)
	r.did(tool.Info{Name: "url_open", Title: "Open a link"}, tool.Record{Summary: "Open planted", Result: &tool.Result{Status: tool.Unknown}})
	r.rides("", "23:00 Outcome unknown: Open a link", true)
}
