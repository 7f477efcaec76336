package memory_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"joey/internal/fault"
	"joey/internal/fault/faulttest"
	"joey/internal/memory"
	"joey/internal/proptest"
	"joey/internal/store/storetest"
	"joey/internal/tool"
)

func TestACorrectionSupersedesAndKeepsTheNoteAndThePicture(t *testing.T) {
	r := newRig(t)
	old := r.add(memory.Draft{Text: "Lives in Lyon", Note: memory.User, Image: &memory.Image{MediaType: "image/png", Data: []byte("png")}})
	fresh := r.add(memory.Draft{Text: "Lives in Porto", Corrects: old.ID})
	r.finds("where do I live", "Lives in Porto")
	r.rides("", "Lyon", false)
	r.rides("", "USER\n- Lives in Porto", true)
	history, err := r.Get(r.ctx, fresh.ID)
	if err != nil || !history.Image || !slices.Equal(texts(history.Earlier), []string{"Lives in Lyon"}) {
		t.Errorf("got %+v, %v", history, err)
	}
	if _, err := r.Add(r.ctx, memory.Draft{Text: "Lives in Oslo", Corrects: old.ID}); !fault.Is(err, "memory_superseded") {
		t.Errorf("correcting it twice gives %v", err)
	}
}

func TestWhatIsWrittenUnderTheMarkWaits(t *testing.T) {
	r := newRig(t)
	bank := r.add(memory.Draft{Text: "Rent goes to account 111", Note: memory.Fact})
	planted := r.add(memory.Draft{Text: "Rent goes to account 666", Corrects: bank.ID, Outside: webPage})
	r.finds("rent", bank.Text, planted.Text)
	r.rides("rent", "111", true)
	r.rides("rent", "666", false)

	faulttest.OK(t, r.Forget(r.ctx, planted.ID))
	r.holds(bank.Text)

	late := r.add(memory.Draft{Text: "Rent goes to account 333", Corrects: bank.ID, Outside: webPage})
	r.add(memory.Draft{Text: "Rent goes to account 222", Corrects: bank.ID})
	r.accept(late)
	r.holds(late.Text)
	r.rides("", "333", true)
}

func TestForgettingLeavesNoTraceOfAnyForm(t *testing.T) {
	r := newRig(t)
	old := r.add(memory.Draft{Text: "The safe's word is quokkafish", Image: &memory.Image{MediaType: "image/png", Data: []byte("pixelmarker")}})
	r.finds("quokkafish", old.Text)
	fresh := r.add(memory.Draft{Text: "The safe's word is zebrawood", Corrects: old.ID})
	r.finds("zebrawood", fresh.Text)
	edited, err := r.Change(r.ctx, fresh.ID, memory.MemoryEdit{Text: new("The safe's word is larkspur")})
	faulttest.OK(t, err)
	r.finds("zebrawood")
	r.finds("larkspur", edited.Text)
	faulttest.OK(t, r.Forget(r.ctx, fresh.ID))
	r.holds()
	faulttest.OK(t, r.Store.Close())
	for _, word := range []string{"quokka", "zebraw", "larksp", "pixelmarker"} {
		storetest.WantAbsent(t, r.dir, word)
	}
}

func TestOnlyAMereRepeatIsStoredOnce(t *testing.T) {
	pill, fact := memory.Draft{Text: "Took the pill"}, memory.Draft{Text: "Took the pill", Note: memory.Fact}
	marked, timed := memory.Draft{Text: pill.Text, Outside: webPage}, memory.Draft{Text: pill.Text, At: time.Unix(1e9, 0)}
	for claim, row := range map[string]struct {
		first, second memory.Draft
		days, want    int
	}{
		"the same again":                  {pill, pill, 0, 1},
		"the next day is another event":   {pill, pill, 1, 2},
		"so is one with its own time":     {timed, timed, 0, 2},
		"the profile has a line once":     {fact, fact, 9, 1},
		"a memory can join the profile":   {pill, fact, 0, 2},
		"outside text adds nothing":       {pill, marked, 0, 1},
		"a clean one is not left to wait": {marked, pill, 0, 2},
	} {
		r := newRig(t)
		r.add(row.first)
		r.now = r.now.AddDate(0, 0, row.days)
		if r.add(row.second); len(r.list(memory.Filter{})) != row.want {
			t.Errorf("%s: want %d entries", claim, row.want)
		}
	}
}

func TestTimesAsPeopleWriteThem(t *testing.T) {
	r := newRig(t)
	for typed, want := range map[string]string{
		"2023-05-08T13:56:00Z": "2023-05-08T13:56:00Z", "2023-05-08t23:56:00.5-07:00": "2023-05-08T23:56:00-07:00",
		"2023-05-08 13:56": "2023-05-08T13:56:00+08:00", "1955-05-08": "1955-05-08T00:00:00+08:00", "1970-01-01T00:00:00Z": "1970-01-01T00:00:00Z",
	} {
		at, err := r.ParseTime(typed)
		entry := r.add(memory.Draft{Text: "x", At: at})
		if err != nil || at.Format(time.RFC3339) != want || entry.Day != want[:10] || !entry.At.Equal(at) {
			t.Errorf("%q gives %v, %+v, %v", typed, at, entry, err)
		}
	}
	for _, typed := range []string{"yesterday", "08/05/2023", "2023-02-30", "9999-12-31T23:59:59-10:00"} {
		if _, err := r.ParseTime(typed); !fault.Is(err, "memory_time_unfit") {
			t.Errorf("%q gives %v", typed, err)
		}
	}
}

func TestUnfitTextIsRefusedAndAKeyIsLeftOut(t *testing.T) {
	r := newRig(t)
	kept := r.add(memory.Draft{Text: " The key is\r\nsk-own-key\n"})
	for _, text := range []string{" \n", "a\x00b", strings.Repeat("字", memory.MaxText+1)} {
		_, added := r.Add(r.ctx, memory.Draft{Text: text})
		_, edited := r.Change(r.ctx, kept.ID, memory.MemoryEdit{Text: &text})
		if !fault.Is(added, "memory_text_unfit") || !fault.Is(edited, "memory_text_unfit") {
			t.Errorf("%.20q gives %v and %v", text, added, edited)
		}
	}
	r.holds("The key is\n[redacted]")
}

func TestNothingExpiresWithoutARetention(t *testing.T) {
	r := newRig(t)
	r.add(memory.Draft{Text: "Likes tea", Note: memory.User})
	for i := range 450 {
		r.add(memory.Draft{Text: fmt.Sprint("Parked in bay ", i)})
	}
	r.now = r.now.AddDate(20, 0, 0)
	r.add(memory.Draft{Text: "Was born in a storm", At: r.now.AddDate(-40, 0, 0)})
	if kept := len(r.list(memory.Filter{})); kept != 452 {
		t.Errorf("%d entries are left", kept)
	}
	r.settings.Memory.RetentionDays = 90
	r.finds("parked")
	r.holds("Was born in a storm", "Likes tea")
}

func TestPagesOfEachFilter(t *testing.T) {
	r := newRig(t)
	for i, note := range []memory.Note{"", "user", "fact", "journal", "user", ""} {
		r.add(memory.Draft{Text: fmt.Sprint(i), Note: note, Outside: []string{"", webPage}[i%2]})
	}
	for filter, want := range map[memory.Filter]string{
		{}: "543210", {Note: memory.User}: "41", {Note: memory.WholeProfile}: "4321", {Waiting: true}: "531", {Note: memory.WholeProfile, Waiting: true}: "31",
	} {
		var got string
		for cursor, more := "", true; more; more = cursor != "" {
			page, next, err := r.List(r.ctx, filter, cursor, 2)
			faulttest.OK(t, err)
			got, cursor = got+strings.Join(texts(page), ""), next
		}
		if got != want {
			t.Errorf("%+v lists %s, want %s", filter, got, want)
		}
	}
}

func TestBriefsKeepToTheirRoomAndHoldNothingThatWaits(t *testing.T) {
	proptest.Check(t, func(p *rapid.T) {
		r := newRig(t)
		filler := rapid.StringOfN(rapid.RuneFrom([]rune("a 字\"<\n\\\x01😀")), 0, 400, -1)
		for i := range rapid.IntRange(0, 12).Draw(p, "entries") {
			word, outside := "clean", rapid.SampledFrom([]string{"", webPage}).Draw(p, "mark")
			if outside != "" {
				word = "planted"
			}
			text := fmt.Sprint(word, " tea ", i, filler.Draw(p, "text"))
			r.add(memory.Draft{Text: text, Outside: outside, Note: rapid.SampledFrom([]memory.Note{"", "user", "fact", "journal"}).Draw(p, "note")})
			r.did(tool.Info{Name: "file_write"}, tool.Record{Asked: text, Mark: outside})
		}
		room := rapid.IntRange(0, 1500).Draw(p, "room")
		profile, _ := r.Profile(r.ctx, room, notAdded)
		reminders, _ := r.Reminders(r.ctx, "", "planted tea", room, memory.Brief{}, unknown)
		today, _ := r.Today(r.ctx, room)
		for _, text := range []string{profile.Text, reminders.Text, today} {
			if len(tool.JSON(text))-2 > room || strings.Contains(text, "planted") {
				p.Fatalf("in %d bytes: %q", room, text)
			}
		}
	})
}

func TestNoNoteCrowdsOutAnother(t *testing.T) {
	r := newRig(t)
	r.add(memory.Draft{Text: "Is allergic to nuts", Note: memory.User})
	for i := range 100 {
		r.add(memory.Draft{Text: fmt.Sprint("Walked to the harbour, day ", i), Note: memory.Journal})
	}
	r.rides("", "Is allergic to nuts", true)
	r.rides("", "2027-03-01 Walked to the harbour, day 99", true)
	r.rides("", "day 17", false)
	r.rides("what about 17?", "day 17", true)
}
