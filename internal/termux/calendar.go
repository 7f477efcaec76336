package termux

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"joey/internal/fault"
)

const calendarURI = "content://com.android.calendar/"

// Event is an entry of the calendar.
type Event struct {
	ID    int64
	Title string
	// Start and End of an all-day event are midnights in UTC, and End is the day after its last.
	Start, End time.Time
	AllDay     bool
	Repeats    bool
	Place      string
	Notes      string
}

func number(text string) int64 {
	value, _ := strconv.ParseInt(text, 10, 64)
	return value
}

func eventFrom(row []string) Event {
	return Event{
		ID: number(row[0]), Start: time.UnixMilli(number(row[1])), End: time.UnixMilli(number(row[2])),
		AllDay: row[3] == "1", Repeats: row[4] != "", Place: row[5], Title: row[6],
	}
}

// Events lists what takes place between two times, in order, with each occurrence of a repeating event.
func (p *Phone) Events(ctx context.Context, from, to time.Time) ([]Event, error) {
	// All-day events are kept in UTC, so the query takes in a day more on each side.
	uri := fmt.Sprintf("%sinstances/when/%d/%d", calendarURI, from.AddDate(0, 0, -1).UnixMilli(), to.AddDate(0, 0, 1).UnixMilli())
	rows, err := p.rows(ctx, uri, "visible=1", "event_id", "begin", "end", "allDay", "rrule", "eventLocation", "title")
	local := func(event Event, at time.Time) time.Time {
		if year, month, day := at.UTC().Date(); event.AllDay {
			return time.Date(year, month, day, 0, 0, 0, 0, from.Location())
		}
		return at
	}
	var events []Event
	for _, row := range rows {
		event := eventFrom(row)
		if start := local(event, event.Start); start.Before(to) && (local(event, event.End).After(from) || start.Equal(from)) {
			events = append(events, event)
		}
	}
	slices.SortStableFunc(events, func(a, b Event) int { return local(a, a.Start).Compare(local(b, b.Start)) })
	return events, err
}

var errNoEvent = &fault.Error{
	Kind:    fault.NotFound,
	Code:    "no_such_event",
	Message: "The calendar has no event with that ID.",
	Fix:     "Take the ID from calendar_list_events.",
}

// Event reads one event; for a repeating one, its first occurrence.
func (p *Phone) Event(ctx context.Context, id int64) (Event, error) {
	rows, err := p.rows(ctx, calendarURI+"events", fmt.Sprintf("_id=%d AND deleted=0", id),
		"_id", "dtstart", "dtend", "allDay", "rrule", "eventLocation", "title")
	if err != nil || len(rows) == 0 {
		return Event{}, cmp.Or(err, error(errNoEvent))
	}
	return eventFrom(rows[0]), nil
}

// DeleteEvent deletes an event with all of its occurrences, and looks that it is gone.
func (p *Phone) DeleteEvent(ctx context.Context, id int64) error {
	if _, err := content(ctx, p.change, "delete", "--uri", fmt.Sprintf("%sevents/%d", calendarURI, id)); err != nil {
		return err
	}
	switch _, err := p.Event(ctx, id); {
	case err == nil:
		return shellRefusal("content", "the event is still there")
	case !errors.Is(err, errNoEvent):
		return unconfirmed("content")
	}
	return nil
}

// Calendar is one that events can be added to. Its zero value stands for none.
type Calendar struct {
	id   int64
	Name string
}

// MainCalendar is the primary one, or else the first that can be written. Without the shell user there is none.
func (p *Phone) MainCalendar(ctx context.Context) (Calendar, error) {
	const mayAdd = "calendar_access_level>=500 AND visible=1"
	rows, err := p.rows(ctx, calendarURI+"calendars", mayAdd, "_id", "isPrimary", "calendar_displayName")
	if errors.Is(err, ErrNoShell) {
		return Calendar{}, nil
	} else if len(rows) == 0 {
		return Calendar{}, err
	}
	main := rows[max(slices.IndexFunc(rows, func(row []string) bool { return row[1] == "1" }), 0)]
	return Calendar{number(main[0]), main[2]}, nil
}

// CreateEvent adds an event to a calendar and returns its ID. Given none, it opens the
// calendar app's own form instead, for the owner to save, and returns 0.
func (p *Phone) CreateEvent(ctx context.Context, calendar Calendar, event Event) (int64, error) {
	if calendar == (Calendar{}) {
		return 0, p.openEventForm(ctx, event)
	}
	zone, allDay := event.Start.Location().String(), 0
	if event.AllDay {
		allDay = 1
	} else if zone == "Local" {
		zone = cmp.Or(p.Property(ctx, "persist.sys.timezone"), "UTC")
	}
	start, end := event.Start.UnixMilli(), event.End.UnixMilli()
	if err := p.write(ctx, "insert", calendarURI+"events", values{
		{"calendar_id", calendar.id},
		{"dtstart", start},
		{"dtend", end},
		{"allDay", allDay},
		{"eventTimezone", zone},
		{"title", event.Title},
		{"eventLocation", event.Place},
		{"description", event.Notes},
	}); err != nil {
		return 0, err
	}
	// An insert prints nothing, so the new event is the newest one like it.
	like, err := p.rows(ctx, calendarURI+"events", fmt.Sprintf("dtstart=%d AND deleted=0", start), "_id", "title")
	var id int64
	for _, row := range like {
		if row[1] == event.Title {
			id = max(id, number(row[0]))
		}
	}
	if err != nil || id == 0 {
		return 0, unconfirmed("content")
	}
	return id, nil
}

func (p *Phone) openEventForm(ctx context.Context, event Event) error {
	if p.Missing(ActivityManager) != nil {
		return ErrNoShell
	}
	return p.open(ctx, append([]string{
		"-a", "android.intent.action.INSERT", "-d", calendarURI + "events", "--ez", "allDay", strconv.FormatBool(event.AllDay),
		"--el", "beginTime", strconv.FormatInt(event.Start.UnixMilli(), 10), "--el", "endTime", strconv.FormatInt(event.End.UnixMilli(), 10),
	}, texts("title", event.Title, "eventLocation", event.Place, "description", event.Notes)...)...)
}
