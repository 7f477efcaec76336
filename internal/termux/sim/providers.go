package sim

import (
	"cmp"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	nameKind  = "vnd.android.cursor.item/name"
	phoneKind = "vnd.android.cursor.item/phone_v2"
	day       = int64(24 * time.Hour / time.Millisecond)
)

// Row is a row of a provider's table. A column that it lacks is NULL.
type Row map[string]string

// over is a row with another's columns where it has none of its own.
func (r Row) over(defaults Row) Row {
	merged := maps.Clone(defaults)
	maps.Copy(merged, r)
	return merged
}

// add inserts a row and returns its ID.
func (s *State) add(table string, row Row) string {
	var last int64
	for _, other := range s.Tables[table] {
		last = max(last, whole(other["_id"]))
	}
	row["_id"] = strconv.FormatInt(last+1, 10)
	s.Tables[table] = append(s.Tables[table], row)
	return row["_id"]
}

func (s *State) find(table, id string) Row {
	if i := slices.IndexFunc(s.Tables[table], func(row Row) bool { return row["_id"] == id }); i >= 0 {
		return s.Tables[table][i]
	}
	return nil
}

func columnsOf(path string) []string {
	const event = "calendar_id title eventLocation description dtstart dtend duration allDay rrule eventTimezone deleted visible "
	const data = "raw_contact_id mimetype data1 data2 display_name"
	return strings.Fields(map[string]string{
		"calendar/calendars":      "_id calendar_displayName calendar_access_level visible isPrimary",
		"calendar/events":         "_id " + event,
		"calendar/instances/when": "_id " + event + "event_id begin end",
		"contacts/raw_contacts":   "_id account_type account_name deleted sync4",
		"contacts/data":           "_id " + data,
		"contacts/data/phones":    "_id " + data,
	}[path])
}

func illegal(reason string) error { return errors.New("java.lang.IllegalArgumentException: " + reason) }

// provide is the calendar and contacts providers. A path may end in a row's ID, or in two times.
func (c *call) provide(r request, path string) ([]Row, error) {
	parts := regexp.MustCompile(`^(.*?)(?:/(\d+))?(?:/(\d+))?$`).FindStringSubmatch(path)
	if parts == nil || len(columnsOf(parts[1])) == 0 {
		return nil, illegal("Unknown URL " + r.uri)
	}
	columns, id := columnsOf(parts[1]), parts[2]
	for _, column := range slices.AppendSeq(slices.Clone(r.projection), maps.Keys(r.values)) {
		if !slices.Contains(columns, column) {
			return nil, illegal("Invalid column " + column)
		}
	}
	_, table, _ := strings.Cut(parts[1], "/")
	rows := c.Tables[table]
	switch {
	case strings.Contains(table, "/") && r.verb != "query":
		return nil, illegal("Cannot write to " + r.uri)
	case table == "instances/when":
		rows = c.instances(whole(parts[2]), whole(parts[3]))
	case table == "data/phones":
		rows = c.phones()
	case r.verb == "insert":
		return nil, c.insert(table, r.values)
	case id != "":
		rows, _ = matching(rows, "_id="+id, columns)
	}
	rows, err := matching(rows, r.where, columns)
	if r.verb == "delete" {
		r.values = Row{"deleted": "1"} // The row stays until its account has synced.
	}
	for _, row := range rows {
		if r.verb != "query" {
			maps.Copy(row, r.values)
			c.did(r.verb+" "+table+"/"+row["_id"], r.values["data1"], "")
		}
	}
	return rows, err
}

func (c *call) insert(table string, row Row) error {
	switch table {
	case "events":
		row = row.over(Row{"allDay": "0", "deleted": "0"})
		switch {
		case c.find("calendars", row["calendar_id"]) == nil, row["dtstart"] == "", row["eventTimezone"] == "", row["dtend"]+row["duration"] == "":
			return illegal("An event needs a calendar, a start, a time zone, and an end or a duration")
		case row["allDay"] == "1" && (row["eventTimezone"] != "UTC" || whole(row["dtstart"])%day != 0 || whole(row["dtend"])%day != 0):
			return illegal("An all-day event must be at midnight in UTC")
		}
	case "raw_contacts":
		row["deleted"] = "0"
	case "data":
		if c.find("raw_contacts", row["raw_contact_id"]) == nil || row["mimetype"] == "" {
			return illegal("raw_contact_id and mimetype are required")
		}
	}
	c.did("insert "+table+"/"+c.add(table, row), row["title"]+row["data1"], "")
	return nil
}

// instances has each occurrence that touches a span. Whatever repeats does so weekly.
func (s *State) instances(from, to int64) (rows []Row) {
	for _, event := range s.Tables["events"] {
		begin := whole(event["dtstart"])
		length := cmp.Or(1000*whole(strings.Trim(event["duration"], "PS")), whole(event["dtend"])-begin)
		for ; begin <= to && event["deleted"] == "0"; begin += 7 * day {
			if begin+length >= from {
				rows = append(rows, Row{
					"_id": strconv.Itoa(100 + len(rows)), "event_id": event["_id"], "visible": s.find("calendars", event["calendar_id"])["visible"],
					"begin": strconv.FormatInt(begin, 10), "end": strconv.FormatInt(begin+length, 10),
				}.over(event))
			}
			if event["rrule"] == "" {
				break
			}
		}
	}
	return rows
}

// phones has every number, with its contact's name.
func (s *State) phones() (rows []Row) {
	names := map[string]string{}
	for _, row := range s.Tables["data"] {
		if row["mimetype"] == nameKind {
			names[row["raw_contact_id"]] = row["data1"]
		}
	}
	for _, row := range s.Tables["data"] {
		if id := row["raw_contact_id"]; row["mimetype"] == phoneKind && s.find("raw_contacts", id)["deleted"] == "0" {
			rows = append(rows, Row{"display_name": cmp.Or(names[id], row["data1"])}.over(row))
		}
	}
	return rows
}
