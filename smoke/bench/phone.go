package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// These probes time Joey's side of the phone. On a real one, each command also starts a Java VM.

// script swaps a simulated command for a shell script, whose own cost is small.
func (d *daemon) script(name, body string) error {
	command := filepath.Join(d.home, "bin", name)
	return errors.Join(os.Remove(command), writeFile(command, "#!/bin/sh\n"+body+"\n"))
}

func (d *daemon) canned(name string, answer any) error {
	file := filepath.Join(d.home, name+".json")
	return errors.Join(writeFile(file, toJSON(answer)), d.script(name, "exec cat "+file))
}

func busyRequestSize(d *daemon) (figure, error) {
	c, err := d.open(d, "")
	if err != nil {
		return figure{}, err
	}
	defer c.close()
	if _, err := c.turn("Text Mum that I'm late, move the dentist's appointment and set an alarm"); err != nil {
		return figure{}, err
	}
	r, err := d.model.latest()
	return figure{value: float64(r.size), note: fmt.Sprintf("%d tools", len(r.Tools))},
		cmp.Or(err, expect(d.model.mentions(`"sms_send"`)+d.model.mentions(`"clock_set_alarm"`) == 2, "the request lacks its tools"))
}

func battery(d *daemon) (sample, error) {
	return func() (time.Duration, error) {
		var state struct{ Percentage int }
		took, err := d.runTool("android_battery", object{}, &state)
		return took, cmp.Or(err, expect(state.Percentage == 43, "the battery read %d%%", state.Percentage))
	}, d.script("termux-battery-status", `echo '{"percentage": 43, "status": "DISCHARGING"}'`)
}

func batteryAmongHangs(d *daemon) (sample, error) {
	hanging := map[string]string{"termux-volume": "android_volume", "termux-camera-info": "camera_list", "termux-audio-info": "audio_get_info"}
	for command, name := range hanging {
		started := filepath.Join(d.home, command+".hangs")
		if err := d.script(command, ": >"+started+"; exec sleep 600"); err != nil {
			return nil, err
		}
		go func() { _, _ = d.runTool(name, object{}, nil) }()
		if err := d.lab.await(command+" hangs", func() bool { _, err := os.Stat(started); return err == nil }); err != nil {
			return nil, err
		}
	}
	return battery(d)
}

func listTexts(count int) probe {
	return func(d *daemon) (sample, error) {
		texts := make([]object, count)
		for i := range texts {
			body := fmt.Sprintf("Your sign-in code is %d. It expires in 10 minutes. Never share it, not even with our own staff.", 731_000+i)
			texts[i] = object{"type": "inbox", "number": "24273", "received": "2027-01-04 10:00:00", "body": body}
		}
		_, err := drain(d.request("/api/grants", object{"tool": "sms_list", "effect": "allow"}))
		return func() (time.Duration, error) {
			var list struct{ Items []struct{ Text string } }
			took, err := d.runTool("sms_list", object{"limit": count}, &list)
			return took, cmp.Or(err, expect(len(list.Items) == count && strings.Contains(list.Items[0].Text, "[hidden code"), "the texts are %.100v", list))
		}, errors.Join(err, d.canned("termux-sms-list", texts))
	}
}

func textByName(count int) probe {
	return func(d *daemon) (sample, error) {
		contacts := make([]object, count)
		for i := range contacts {
			contacts[i] = object{"name": fmt.Sprintf("Café supplier %d", i), "number": fmt.Sprintf("+1 %d 555 01%02d", 201+i/100, i%100)}
		}
		contacts[count-1] = object{"name": "Dentist", "number": "+44 20 7946 0018"}
		sent, texts := filepath.Join(d.home, "sent"), 0
		return d.chats(turnsPerChat, func(c *chat) (time.Duration, error) {
			texts++
			c.decide = allowOnce
			took, err := c.turn("text the dentist", call{"sms_send", object{"to": "dentist", "text": fmt.Sprint(texts)}})
			got, _ := os.ReadFile(sent)
			return took, cmp.Or(err, expect(string(got) == fmt.Sprintf("+442079460018 %d\n", texts), "the phone sent %q", got))
		}), errors.Join(d.canned("termux-contact-list", contacts), d.script("termux-sms-send", `read -r text; echo "$2 $text" >`+sent))
	}
}

// tappedWrite has a phone that presses Allow as soon as it is shown.
func tappedWrite(d *daemon) (sample, error) {
	const press = `while [ $# -gt 0 ] && [ "$1" != --button1-action ]; do shift; done; exec sh -c "$2"`
	drafts := 0
	return d.chats(turnsPerChat, func(c *chat) (time.Duration, error) {
		drafts++
		c.decide = func() string { return elsewhere }
		took, err := c.turn("save my draft", d.write("draft.txt", fmt.Sprint(drafts)))
		saved, _ := os.ReadFile(d.path("draft.txt"))
		return took, cmp.Or(err, expect(string(saved) == fmt.Sprint(drafts), "the file is %q", saved))
	}), errors.Join(d.script("termux-notification", press), d.script("termux-notification-remove", ":"))
}

func doctorCommand(d *daemon) (sample, error) {
	return func() (time.Duration, error) {
		return stopwatch(func() error {
			printed, err := d.output("doctor")
			return cmp.Or(err, expect(strings.Contains(printed, "✓ Termux:API: ok"), "it printed %q", printed))
		})
	}, nil
}
