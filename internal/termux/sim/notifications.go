package sim

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"slices"
	"time"
)

// Notification is an entry of the shade.
type Notification struct {
	App, ID, Title, Text, Time string
	Lines                      []string
	Channel, Priority          string
	// OnTap is a shell command.
	OnTap   string
	Buttons []Button
}

// Button runs a shell command.
type Button struct{ Label, Command string }

// Channel is a kind of notification.
type Channel struct{ Name, Priority string }

func notify(c *call, in Intent) reply {
	note := Notification{
		App: API, ID: cmp.Or(in.Extras["id"], rand.Text()), Title: in.Extras["title"], Text: c.text(), Time: time.Now().Format(time.DateTime),
		Channel: in.Extras["channel"], Priority: in.Extras["priority"], OnTap: in.Extras["action"],
	}
	if _, exists := c.Channels[note.Channel]; !exists && note.Channel != "" || c.lacks("POST_NOTIFICATIONS") {
		return reply{}
	}
	first := note.OnTap
	for _, n := range "123" {
		button := Button{in.Extras["button_text_"+string(n)], in.Extras["button_action_"+string(n)]}
		if button.Label == "" || button.Command == "" {
			continue
		}
		// In 0.51.0 all actions share a request code, so one command stands for them all.
		if first = cmp.Or(first, button.Command); c.build() == Build51 {
			button.Command = first
		}
		note.Buttons = append(note.Buttons, button)
	}
	c.Notifications = append(slices.DeleteFunc(c.Notifications, func(n Notification) bool { return n.ID == note.ID }), note)
	// Android drops what an app posts past its fiftieth.
	if c.Notifications = c.Notifications[:min(len(c.Notifications), 50)]; c.Notifications[len(c.Notifications)-1].ID == note.ID {
		c.did(note.Title, note.Text, "")
	}
	return reply{}
}

func removeNotification(c *call, in Intent) reply {
	c.Notifications = slices.DeleteFunc(c.Notifications, func(n Notification) bool { return n.ID == in.Extras["id"] })
	return reply{}
}

func createChannel(c *call, in Intent) reply {
	id, name := in.Extras["id"], in.Extras["name"]
	switch {
	case id == "":
		return say("Channel id not specified.")
	case name == "":
		return say("Cannot create a channel without a name.")
	}
	// Android never raises the importance of a channel that exists.
	c.Channels[id] = Channel{Name: name, Priority: cmp.Or(c.Channels[id].Priority, in.Extras["priority"], "default")}
	return say(`Created channel with id "%s" and name "%s".`, id, name)
}

func listNotifications(c *call, _ Intent) reply {
	if c.lacks(NotificationAccess) {
		return reply{hangs: true} // The app opens Settings instead.
	}
	rows := []object{}
	for i, note := range slices.Concat(c.Others, c.Notifications) {
		row := object{
			"id": 0, "tag": note.ID, "key": fmt.Sprintf("0|%s|0|%s|%d", note.App, cmp.Or(note.ID, "null"), 10100+i), "group": "",
			"packageName": note.App, "title": note.Title, "content": note.Text, "when": note.Time,
		}
		if note.Lines != nil {
			row["lines"] = note.Lines
		}
		rows = append(rows, row)
	}
	return show(rows)
}
