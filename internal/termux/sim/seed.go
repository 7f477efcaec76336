package sim

import (
	"strconv"
	"time"
)

// The numbers are from the range that is set aside for fiction.
const (
	home    = "(202) 555-0100"
	mum     = "+12025550123"
	dentist = "+12025550142"
)

// newState is a phone in everyday use, with everything installed and allowed.
func newState(now time.Time) State {
	ago := func(minutes time.Duration) string {
		return now.Truncate(time.Hour).Add(-minutes * time.Minute).Format(time.DateTime)
	}
	state := State{
		SDK: 34, Overlay: true, Shell: Rish, Infrared: true, LastFix: 12 * time.Second, Clipboard: "Flour, eggs, two lemons",
		Builds:        map[string]int{"com.termux": 1002, API: Build53, "com.termux.boot": 1000, "com.termux.widget": 1000},
		BatteryExempt: []string{"com.termux", API},
		Settings:      map[string]string{"global bluetooth_on": "1", "global settings_enable_monitor_phantom_procs": "false"},
		Properties:    map[string]string{},
		Faults:        map[string]Fault{},
		Channels:      map[string]Channel{},
		Volumes:       map[string]int{"call": 4, "system": 5, "ring": 5, "music": 9, "alarm": 6, "notification": 5},
		Texts: []Text{
			{"inbox", "72265", "Your bank's verification code is 482913. It expires in 10 minutes.", ago(485)},
			{"inbox", dentist, "Reminder: your check-up is on Tuesday at 10:30. Reply C to confirm.", ago(388)},
			{"sent", dentist, "C", ago(291)},
			{"inbox", "24273", "Your parcel arrives tomorrow between 9 and 12.", ago(194)},
			{"inbox", home, "Dinner is at seven. Can you bring bread?", ago(97)},
		},
		Others: []Notification{
			{App: "com.google.android.gm", Title: "Library", Text: "Your sign-in code is 739204", Time: ago(41)},
			{App: "com.whatsapp", Title: "Mum", Text: "2 new messages", Lines: []string{"The tomatoes are ripe!", "Come by on Sunday?"}, Time: ago(8)},
			{App: "com.android.systemui", Time: ago(600)},
			{App: musicApp, Title: "Clair de lune", Text: "Piano Classics", Time: ago(25)},
		},
		Tables: map[string][]Row{},
	}
	state.seedContacts()
	state.seedCalendar(now)
	return state
}

func (s *State) seedContacts() {
	for _, contact := range [][3]string{
		{"Dentist", dentist, "com.google"},
		{"Home", home, "com.google"},
		{"Mum", mum, "com.google"},
		{"Mum", "(202) 555-0123", "com.whatsapp"},
		{"Plumber (day)", "+1 202-555-0161", "com.google"},
		{"Plumber (night)", "+1 202-555-0162", "com.google"},
		{"Café", "+44 20 7946 0018", "com.google"},
		{"房东", "+1 202-555-0188", "com.google"},
	} {
		id := s.add("raw_contacts", Row{"account_type": contact[2], "deleted": "0"})
		s.add("data", Row{"raw_contact_id": id, "mimetype": nameKind, "data1": contact[0]})
		s.add("data", Row{"raw_contact_id": id, "mimetype": phoneKind, "data1": contact[1], "data2": "2"})
	}
}

func (s *State) seedCalendar(now time.Time) {
	at := func(days, hour, minute int, zone *time.Location) string {
		return strconv.FormatInt(time.Date(now.Year(), now.Month(), now.Day()+days, hour, minute, 0, 0, zone).UnixMilli(), 10)
	}
	holidays := s.add("calendars", Row{"calendar_displayName": "Holidays", "calendar_access_level": "200", "visible": "1", "isPrimary": "0"})
	own := s.add("calendars", Row{"calendar_displayName": "Personal", "calendar_access_level": "700", "visible": "1", "isPrimary": "1"})
	for _, event := range []Row{
		{"title": "Dinner", "eventLocation": "Home", "dtstart": at(0, 19, 0, time.Local), "dtend": at(0, 20, 30, time.Local)},
		{"title": "Check-up", "eventLocation": "Dentist, first floor", "dtstart": at(1, 10, 30, time.Local), "dtend": at(1, 11, 0, time.Local)},
		{"title": "Swimming", "eventLocation": "Pool", "dtstart": at(-5, 7, 0, time.Local), "duration": "P3600S", "rrule": "FREQ=WEEKLY"},
		{"title": "Public holiday", "calendar_id": holidays, "allDay": "1", "dtstart": at(3, 0, 0, time.UTC), "dtend": at(4, 0, 0, time.UTC)},
	} {
		s.add("events", event.over(Row{"calendar_id": own, "allDay": "0", "deleted": "0", "eventTimezone": "UTC"}))
	}
}
