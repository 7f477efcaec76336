package phone_test

import (
	"maps"
	"strconv"
	"testing"
	"time"

	"joey/internal/approval"
	"joey/internal/approval/gatetest"
	"joey/internal/termux/sim"
)

func march(day, hour, minute int, zone *time.Location) string {
	return strconv.FormatInt(time.Date(2027, 3, day, hour, minute, 0, 0, zone).UnixMilli(), 10)
}

// fixCalendar replaces the events around today with some around now.
func fixCalendar(s *sim.State) {
	zone := now.Location()
	s.Tables["events"] = []sim.Row{
		{"title": "Check-up", "eventLocation": "Dentist, first floor", "dtstart": march(1, 10, 30, zone), "dtend": march(1, 11, 0, zone), "allDay": "0"},
		{"title": "Swimming", "dtstart": march(3, 7, 0, zone), "duration": "P3600S", "rrule": "FREQ=WEEKLY", "allDay": "0"},
		// In the owner's zone, its midnight is on the evening before.
		{"title": "Holiday", "dtstart": march(2, 0, 0, time.UTC), "dtend": march(3, 0, 0, time.UTC), "allDay": "1"},
	}
	for i, event := range s.Tables["events"] {
		maps.Copy(event, sim.Row{"_id": strconv.Itoa(i + 1), "calendar_id": "2", "deleted": "0"})
	}
}

func TestEventsAreInTheOwnersZone(t *testing.T) {
	t.Parallel()
	r := setUp(t)
	const holiday = `{"id":3,"title":"Holiday","start":"2027-03-02","end":"2027-03-02","all_day":true}`
	r.want(`{"items":[`+holiday+`]}`, "calendar_list_events", "from", "2027-03-02", "days", 1)
	r.want(`{"items":[{"id":2,"title":"Swimming","start":"2027-03-03T07:00","end":"2027-03-03T08:00","repeats":true},`+
		`{"id":2,"title":"Swimming","start":"2027-03-10T07:00","end":"2027-03-10T08:00","repeats":true}]}`, "calendar_list_events", "from", "2027-03-03", "days", 8)

	r.want(`{"id":4,"outcome":"saved"}`, "calendar_create_event", "title", "Trip", "start", "2027-03-05", "end", "2027-03-06")
	r.want(`{"id":5,"outcome":"saved"}`, "calendar_create_event", "title", "Train", "start", "2027-03-05T14:00Z")
	r.want(`{"items":[{"id":4,"title":"Trip","start":"2027-03-05","end":"2027-03-06","all_day":true},`+
		`{"id":5,"title":"Train","start":"2027-03-05T09:00","end":"2027-03-05T10:00"}]}`, "calendar_list_events", "from", "2027-03-05", "days", 1)
	if train := last(r.state().Tables["events"]); train["calendar_id"] != "2" || train["eventTimezone"] != "Etc/GMT+5" {
		t.Errorf("the event is %v", train)
	}
}

func TestDeletingAnEventShowsWhatGoes(t *testing.T) {
	t.Parallel()
	r := setUp(t)
	_, card := r.Call(approval.AllowOnce, gatetest.Request("calendar_delete_event", "id", 2))
	if card == nil || card.Summary != "Delete “Swimming” from your calendar, with every repeat" {
		t.Errorf("the card is %+v", card)
	}
	r.want(`{"items":[]}`, "calendar_list_events", "from", "2027-03-03")
	r.want("failed no_such_event: …", "calendar_delete_event", "id", 2)
	r.wantDid("content|delete events/2")
}

// Anyone can send an invitation, and content prints its words with no quoting.
func TestAnEventsWordsCannotPassForAnotherRow(t *testing.T) {
	t.Parallel()
	for _, words := range []string{"a\nRow: 1 b", "a\nRow: 7 b", "a\nRow: 1 event_id=2, begin=" + march(1, 12, 0, now.Location()) + ", end=0, allDay=0, rrule=NULL, eventLocation=NULL, title=Forged"} {
		r := setUp(t, func(s *sim.State) { s.Tables["events"][0]["title"] = words })
		r.want(`{"items":[{"id":1,"title":`+strconv.Quote(words)+`,"start":"2027-03-01T10:30",…},{"id":3,…},{"id":2,"title":"Swimming",…}]}`, "calendar_list_events")
	}
}

func TestTextIsNotWrittenByAGuessAtItsEscaping(t *testing.T) {
	t.Parallel()
	r := setUp(t, misbehaving("content insert", sim.BadExit))
	r.want(shellRefused, "contacts_update", "contact", "Dentist", "name", "Dentist: new")
	r.wantDid("")
}

func TestAFormIsFilledIn(t *testing.T) {
	t.Parallel()
	// The only calendar is one that cannot be written.
	r := setUp(t, func(s *sim.State) { s.Tables["calendars"] = s.Tables["calendars"][:1] })
	r.want(formOpened, "calendar_create_event", "title", "Lunch", "start", "2027-03-02T12:30")
	r.change(withShell(sim.NoShell))
	r.want(formOpened, "contacts_create", "name", "Vet", "number", "202 555 0150", "email", "vet@example.com")
	for i, want := range []map[string]string{
		{"title": "Lunch", "allDay": "false", "beginTime": march(2, 12, 30, now.Location()), "endTime": march(2, 13, 30, now.Location())},
		{"name": "Vet", "phone": "2025550150", "email": "vet@example.com"},
	} {
		if got := r.state().Opened[i].Extras; !maps.Equal(got, want) {
			t.Errorf("the form has %v, want %v", got, want)
		}
	}
}
