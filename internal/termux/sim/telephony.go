package sim

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// Text is a text message.
type Text struct{ Box, Number, Body, Time string }

func boxes() []string { return []string{"all", "inbox", "sent", "draft", "outbox"} }

func listTexts(c *call, in Intent) reply {
	var rows []object
	for i, text := range c.Texts {
		if box := in.number("type", 0); box != 0 && box != slices.Index(boxes(), text.Box) {
			continue
		}
		row := object{"_id": i + 1, "threadid": i + 1, "type": text.Box, "read": true, "number": text.Number, "received": text.Time, "body": text.Body}
		if name := c.nameOf(text.Number); name != "" && text.Box == "inbox" {
			row["sender"] = name
		} else if name != "" {
			row["sender"] = "You"
		}
		if c.build() >= Build51 && c.fault != OldApp {
			row["address"] = text.Number
		}
		rows = append(rows, row)
	}
	return show(newest(rows, in))
}

func sendText(c *call, in Intent) reply {
	const simSlots = 2
	// A slot with no card in it, and an empty text, send nothing and say nothing.
	if in.number("slot", 0) >= simSlots || c.text() == "" {
		return reply{}
	}
	for number := range strings.SplitSeq(in.Extras["recipients"], ",") {
		c.Texts = append(c.Texts, Text{"sent", number, c.text(), time.Now().Format(time.DateTime)})
		c.did(number, c.text(), in.Extras["slot"])
	}
	return reply{}
}

func dial(c *call, in Intent) reply {
	if c.opensScreens() {
		c.did(in.Extras["number"], "", "")
	}
	return reply{}
}

func callLog(c *call, in Intent) reply {
	if c.build() < Build51 && c.SDK >= android11 {
		return reply{} // Its query throws there.
	}
	var rows []object
	for i, entry := range [][3]string{
		{"OUTGOING", dentist, "02:14"},
		{"MISSED", "+12025550177", "00:00"},
		{"INCOMING", mum, "01:03:20"},
		{"MISSED", "+12025550161", "00:00"},
	} {
		row := object{
			"type": entry[0], "phone_number": entry[1], "duration": entry[2], "name": cmp.Or(c.nameOf(entry[1]), "UNKNOWN_CALLER"),
			"date": time.Now().Truncate(time.Hour).Add(time.Duration(i-4) * 173 * time.Minute).Format(time.DateTime),
		}
		if c.build() == Build51 {
			row["sim_id"] = nil
		} else if c.build() > Build51 {
			row["sim_id"] = "1"
		}
		rows = append(rows, row)
	}
	return show(newest(rows, in))
}

// listContacts gives one number for each contact, and leaves out a contact with none.
func listContacts(c *call, _ Intent) reply {
	last := map[string]Row{}
	for _, row := range c.phones() {
		last[row["raw_contact_id"]] = row
	}
	rows := []object{}
	for _, contact := range c.Tables["raw_contacts"] {
		if row := last[contact["_id"]]; row != nil {
			rows = append(rows, object{"name": row["display_name"], "number": row["data1"]})
		}
	}
	slices.SortStableFunc(rows, func(a, b object) int { return strings.Compare(a["name"].(string), b["name"].(string)) })
	return show(rows)
}

// nameOf finds a contact by the end of its number, as Android does.
func (s *State) nameOf(number string) string {
	end := func(number string) string {
		digits := strings.Join(strings.FieldsFunc(number, func(r rune) bool { return r < '0' || r > '9' }), "")
		return digits[max(len(digits)-7, 0):]
	}
	for _, row := range s.phones() {
		if end(row["data1"]) == end(number) {
			return row["display_name"]
		}
	}
	return ""
}
