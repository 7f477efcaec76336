package phone

import (
	"context"
	"fmt"
	"strings"
	"time"

	"joey/internal/termux"
	"joey/internal/tool"
)

const minutes = "2006-01-02T15:04"

func (k kit) calendar() []*tool.Tool {
	return []*tool.Tool{k.listEvents(), k.createEvent(), k.deleteEvent()}
}

// moment reads a date, or a date and time, in the owner's zone unless it names an offset.
func (k kit) moment(name, text string) (at time.Time, wholeDay bool, err error) {
	zone := k.Now().Location()
	text = strings.Replace(strings.TrimSpace(text), " ", "T", 1)
	for _, layout := range []string{time.DateOnly, minutes, minutes + ":05", time.RFC3339, minutes + "Z07:00"} {
		if at, err := time.ParseInLocation(layout, text, zone); err == nil {
			return at.In(zone), layout == time.DateOnly, nil
		}
	}
	return at, false, tool.BadArgument(name, "must be like 2027-03-01 or 2027-03-01T14:30")
}

// event is an event as the owner and the model read it. An all-day event's end is its last day.
type event struct {
	ID      int64  `json:"id"`
	Title   string `json:"title"`
	Start   string `json:"start"`
	End     string `json:"end,omitempty"`
	AllDay  bool   `json:"all_day,omitempty"`
	Repeats bool   `json:"repeats,omitempty"`
	Place   string `json:"place,omitempty"`
}

func (k kit) present(e termux.Event) event {
	zone := k.Now().Location()
	shown := event{e.ID, e.Title, e.Start.In(zone).Format(minutes), e.End.In(zone).Format(minutes), e.AllDay, e.Repeats, e.Place}
	if e.AllDay {
		shown.Start, shown.End = e.Start.UTC().Format(time.DateOnly), e.End.UTC().AddDate(0, 0, -1).Format(time.DateOnly)
	}
	if !e.End.After(e.Start) { // A series has no end of its own.
		shown.End = ""
	}
	return shown
}

type listEventsInput struct {
	From string `json:"from,omitempty" longest:"40" jsonschema:"date, as 2027-03-01; default today"`
	Days int    `json:"days,omitempty" default:"7" range:"1,366" jsonschema:"default 7"`

	start time.Time
}

func (k kit) listEvents() *tool.Tool {
	const most = 500
	return tool.New(tool.Spec[listEventsInput, *list[event]]{
		Info: tool.Info{
			Name: "calendar_list_events", Family: "calendar", Title: "Read the calendar", Risk: tool.Write, Missing: k.Phone.NoShell,
			ReadOnly: true, Private: "calendar", Outside: "calendar events",
			Doc: "List calendar events, in local time.",
		},
		Prepare: func(in *listEventsInput) (action tool.Action, err error) {
			if in.From == "" {
				in.From = k.Now().Format(time.DateOnly)
			}
			in.start, _, err = k.moment("from", in.From)
			return tool.Action{Summary: fmt.Sprintf("Read your calendar from %s, %d days", in.From, in.Days)}, err
		},
		Run: func(ctx context.Context, _ tool.Caller, in listEventsInput) (*list[event], error) {
			found, err := k.Phone.Events(ctx, in.start, in.start.AddDate(0, 0, in.Days))
			if err != nil {
				return nil, err
			}
			events := make([]event, len(found))
			for i, e := range found {
				events[i] = k.present(e)
			}
			return firstOf(events, most), nil
		},
	})
}

type createEventInput struct {
	Title string `json:"title" longest:"500"`
	Start string `json:"start" longest:"40" jsonschema:"local, as 2027-03-01T14:30; a date alone is all day"`
	End   string `json:"end,omitempty" longest:"40" jsonschema:"default: an hour later, or the same day"`
	Place string `json:"place,omitempty" longest:"500"`
	Notes string `json:"notes,omitempty" longest:"5000"`

	event    termux.Event
	calendar termux.Calendar
}

func (in *createEventInput) action() tool.Action {
	return tool.Action{Summary: fmt.Sprintf("Add “%s” to your calendar, %s", short(in.Title), strings.Replace(in.Start, "T", " at ", 1))}
}

type createdEvent struct {
	ID      int64  `json:"id,omitempty"`
	Outcome string `json:"outcome"`
}

func (k kit) createEvent() *tool.Tool {
	return tool.New(tool.Spec[createEventInput, *createdEvent]{
		Info: tool.Info{
			// A calendar syncs, and may be shared.
			Name: "calendar_create_event", Family: "calendar", Title: "Add a calendar event", Risk: tool.Write, Missing: k.orForm, Sends: true, Once: true, Notable: true,
			Doc: "Add a calendar event. On some phones this only opens the form; the result says which.",
		},
		Prepare: func(in *createEventInput) (tool.Action, error) {
			start, allDay, err := k.moment("start", in.Start)
			end, endAllDay := start, allDay
			if in.End == "" && !allDay {
				end = start.Add(time.Hour)
			} else if in.End != "" && err == nil {
				end, endAllDay, err = k.moment("end", in.End)
			}
			if err != nil {
				return tool.Action{}, err
			} else if endAllDay != allDay || end.Before(start) {
				return tool.Action{}, tool.BadArgument("end", "must be a date or a time, as start is, and not before it")
			}
			if allDay {
				start = time.Date(start.Year(), start.Month(), start.Day(), 0, 0, 0, 0, time.UTC)
				end = time.Date(end.Year(), end.Month(), end.Day()+1, 0, 0, 0, 0, time.UTC)
			}
			in.event = termux.Event{Title: in.Title, Start: start, End: end, AllDay: allDay, Place: in.Place, Notes: in.Notes}
			shown := k.present(in.event)
			in.Start, in.End = shown.Start, shown.End
			return in.action(), nil
		},
		// The card names the calendar, which may be a shared one.
		Resolve: func(ctx context.Context, _ tool.Caller, in *createEventInput) (action tool.Action, err error) {
			action = in.action()
			if in.calendar, err = k.Phone.MainCalendar(ctx); in.calendar.Name != "" {
				action.Notes = []tool.Field{{Name: "calendar", Value: in.calendar.Name}}
			}
			return action, err
		},
		Run: func(ctx context.Context, _ tool.Caller, in createEventInput) (*createdEvent, error) {
			switch id, err := k.Phone.CreateEvent(ctx, in.calendar, in.event); {
			case err != nil:
				return nil, err
			case id == 0:
				return &createdEvent{Outcome: formOpened}, nil
			default:
				return &createdEvent{ID: id, Outcome: "saved"}, nil
			}
		},
	})
}

type deleteEventInput struct {
	ID int64 `json:"id" jsonschema:"from calendar_list_events"`
}

func (k kit) deleteEvent() *tool.Tool {
	return tool.New(tool.Spec[deleteEventInput, *outcome]{
		Info: tool.Info{
			Name: "calendar_delete_event", Family: "calendar", Title: "Delete a calendar event", Risk: tool.Danger, Missing: k.Phone.NoShell, Notable: true,
			Doc: "Delete a calendar event; of a repeating one, every occurrence.",
		},
		Resolve: func(ctx context.Context, _ tool.Caller, in *deleteEventInput) (tool.Action, error) {
			found, err := k.Phone.Event(ctx, in.ID)
			shown := k.present(found)
			action := tool.Action{
				Summary: fmt.Sprintf("Delete “%s” from your calendar", short(shown.Title)),
				Notes:   []tool.Field{{Name: "title", Value: shown.Title}, {Name: "start", Value: shown.Start}},
			}
			if shown.Repeats {
				action.Summary += ", with every repeat"
				action.Notes = append(action.Notes, tool.Field{Name: "repeats", Value: "every occurrence is deleted"})
			}
			return action, err
		},
		Run: func(ctx context.Context, _ tool.Caller, in deleteEventInput) (*outcome, error) {
			return ended("deleted", k.Phone.DeleteEvent(ctx, in.ID))
		},
	})
}
