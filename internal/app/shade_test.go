package app_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"joey/internal/app"
	"joey/internal/llm/chattest"
	"joey/internal/server/apitest"
	"joey/internal/termux/sim"
)

// shade waits until Termux shows this many notifications.
func shade(t *testing.T, phone sim.Phone, count int) (shown []sim.Notification) {
	t.Helper()
	apitest.Eventually(t, "the shade has settled", func() bool {
		var err error
		shown, err = phone.Notifications()
		must(t, err)
		return len(shown) == count
	})
	return shown
}

func labels(shown sim.Notification) (all []string) {
	for _, button := range shown.Buttons {
		all = append(all, button.Label)
	}
	return all
}

// tap hands the daemon the token that ends a notification's command.
func (d *daemon) tap(command string) apitest.Response {
	return d.Try("POST /api/taps", object{"token": command[strings.LastIndex(command, " ")+1:]})
}

// did lists what the phone has done by one command.
func did(t *testing.T, phone sim.Phone, command string) (targets []string) {
	acts, err := phone.Acts()
	must(t, err)
	for _, act := range acts {
		if act.Command == command {
			targets = append(targets, act.Target)
		}
	}
	return targets
}

func (d *daemon) calling(name string, arguments object) *apitest.Stream {
	message := name + apitest.JSON(arguments)
	d.model.On(message, chattest.Use(name, apitest.JSON(arguments)), chattest.Say("over"))
	return d.Send("", message)
}

func TestWriteCallIsAnsweredFromTheShade(t *testing.T) {
	d, phone := withPhone(t)
	for button, status := range []string{"ok", "denied"} {
		turn := d.calling("sms_list", object{"limit": 2})
		shown := shade(t, phone, 1)[0]
		equal(t, labels(shown), "Allow", "Deny")
		if shown.Channel != "joey-approvals" || !strings.Contains(shown.Text, "limit: 2\nThe result is private") {
			t.Errorf("got %+v", shown)
		}
		d.tap(shown.Buttons[button].Command).Is("", "{}")
		turn.Until("tool_result").Is("result.status", status)
		// The first tap used up the others.
		d.tap(shown.Buttons[1-button].Command).Refused(http.StatusNotFound, "tap_spent")
		shade(t, phone, 0)
	}
	d.Get("/api/grants").Is("items.#", 0)
}

func TestShadeOffersAllowOnlyForWhatItShowsWhole(t *testing.T) {
	d, phone := withPhone(t)
	for name, arguments := range map[string]object{
		"sms_send":   {"to": "Mum", "text": "secret words"},
		"file_write": {"path": "a.txt", "content": strings.Repeat("secret words\n", 9)},
	} {
		turn := d.calling(name, arguments)
		shown := shade(t, phone, 1)[0]
		equal(t, labels(shown), "Deny")
		if strings.Contains(shown.Title+shown.Text, "secret") || strings.Contains(shown.Title+shown.Text, "Mum") {
			t.Errorf("the lock screen shows %+v", shown)
		}
		d.tap(shown.OnTap).Has("link", "/#pair=", "/chat/"+turn.Session)
		d.Answer(d.Get("/api/approvals").At("items.0"), "deny")
		shade(t, phone, 0)
	}
}

func TestAnAppThatMixesUpButtonsGetsNone(t *testing.T) {
	d, phone := withPhone(t)
	must(t, phone.Change(func(s *sim.State) { s.Builds[sim.API] = sim.Build51 }))
	d.calling("sms_list", object{})
	if shown := shade(t, phone, 1)[0]; len(shown.Buttons) > 0 || shown.OnTap == "" {
		t.Errorf("got %+v", shown)
	}
	d.Do("POST /api/tools/notify_send", object{"title": "a", "buttons": []object{{"tool": "android_battery"}}}).Is("code", "buttons_unsafe")
}

func TestCardsReachTheShadeOnlyWhileNoPageIsInView(t *testing.T) {
	d, phone := withPhone(t)
	page := d.As(d.Do("POST /api/pair", object{"code": d.Do("POST /api/invitations", nil).Text("code")}).Text("token"))
	script, inView := d.Events(""), page.Events("")
	defer script.Drop()
	d.calling("sms_list", object{})
	d.Answer(inView.Until("approval"), "deny")
	d.calling("request_user_input", object{"question": "Which day?"})
	inView.Until("question")
	inView.Drop()
	if shown := shade(t, phone, 1)[0]; shown.Text != "Which day?" {
		t.Errorf("got %+v", shown)
	}
	equal(t, did(t, phone, "termux-notification"), "Joey has a question")
	defer page.Events("").Drop()
	shade(t, phone, 0)
}

func TestButtonsRunThroughTheGate(t *testing.T) {
	d, phone := withPhone(t)
	offer := func(name string, arguments object) sim.Notification {
		d.Do("POST /api/tools/notify_send", object{"id": "n", "title": "Tap", "text": "harmless", "buttons": []object{{"tool": name, "args": arguments}}}).Is("status", "ok")
		return shade(t, phone, 1)[0]
	}
	latest := func() apitest.Doc { return d.Get("/api/audit").At("items.0").Is("source", "notification") }

	shown := offer("wifi_set_enabled", object{"on": false})
	equal(t, append(labels(shown), shown.Text, shown.Channel), "Switch Wi-Fi off", "▸ Switch Wi-Fi off\non: false\nharmless", "joey-agent")
	d.tap(shown.Buttons[0].Command)
	latest().Is("decision", "tap").Is("result.status", "ok")
	equal(t, []string{shade(t, phone, 1)[0].Title}, "Done: Switch Wi-Fi off")
	d.tap(shown.Buttons[0].Command).Refused(http.StatusNotFound, "tap_spent")

	// Neither a danger call nor one that the notification could not show is allowed by the tap.
	for name, arguments := range map[string]object{
		"sms_send":   {"to": "Mum", "text": "hi"},
		"file_write": {"path": "a.txt", "content": strings.Repeat("line\n", 20)},
	} {
		events, command := d.Events(""), offer(name, arguments).Buttons[0].Command
		tapped := make(chan apitest.Response)
		go func() { tapped <- d.tap(command) }()
		d.Answer(events.Until("approval").Is("source", "notification"), "deny")
		<-tapped
		latest().Is("name", name).Is("result.status", "denied")
		if title := shade(t, phone, 1)[0].Title; strings.Contains(title, "555") {
			t.Errorf("the lock screen shows %q", title)
		}
		events.Drop()
	}
	equal(t, did(t, phone, "termux-sms-send"))

	replaced := offer("torch_set", object{"on": true})
	offer("torch_set", object{"on": false})
	d.tap(replaced.Buttons[0].Command).Refused(http.StatusNotFound, "tap_spent")
	d.Do("PUT /api/tools/torch_set/rule", object{"effect": "deny"})
	d.tap(shade(t, phone, 1)[0].Buttons[0].Command)
	latest().Is("decision", "rule")
}

func TestAButtonKeepsItsConversationsMark(t *testing.T) {
	d, phone := withPhone(t)
	button := object{"title": "Tap", "buttons": []object{{"tool": "url_open", "args": object{"url": "example.com"}}}}
	d.model.On("go", chattest.Use("notify_send", apitest.JSON(button)), chattest.Say("over"))
	d.Do("POST /api/chat", object{"message": "go", "piped": "planted"})
	events, command := d.Events(""), shade(t, phone, 1)[0].Buttons[0].Command
	defer events.Drop()
	tapped := make(chan apitest.Response)
	go func() { tapped <- d.tap(command) }()
	d.Answer(events.Until("approval").Is("reasons.0.code", "outside"), "deny")
	<-tapped
}

func TestChannelsAreSeparate(t *testing.T) {
	d, phone := withPhone(t)
	for _, channel := range []string{"agent", "jobs", "wellbeing"} {
		d.Do("POST /api/tools/notify_send", object{"title": "a", "channel": channel}).Is("status", "ok")
	}
	var channels []string
	for _, shown := range shade(t, phone, 3) {
		channels = append(channels, shown.Channel)
	}
	equal(t, slices.Sorted(slices.Values(channels)), "joey-agent", "joey-jobs", "joey-wellbeing")
}

func TestFingerprint(t *testing.T) {
	d, phone := withPhone(t)
	finger := func(next sim.Finger) { must(t, phone.Change(func(s *sim.State) { s.Finger = next })) }
	set := func(on bool) apitest.Response {
		return d.Try("PATCH /api/settings", object{"permissions": object{"fingerprint": on}})
	}
	finger(sim.NoSensor)
	set(true).Is("code", "fingerprint_unset")
	finger(sim.Recognised)
	set(true).Is("permissions.fingerprint", true)
	limited := d.Do("POST /api/grants", object{"tool": "sms_send", "effect": "allow", "subject": "5550199", "daily_limit": 2}).Text("id")

	finger(sim.Untouched)
	turn := d.calling("sms_send", object{"to": "202 555 0100", "text": "hi"})
	card := turn.Until("approval")
	for _, refused := range []apitest.Response{
		d.Try("POST /api/approvals/"+card.Text("id"), object{"decision": "allow_once"}),
		d.Try("POST /api/grants", object{"tool": "sms_send", "effect": "allow", "subject": "2025550100"}),
		d.Try("PUT /api/grants/"+limited+"/limits", object{}),
		set(false),
	} {
		refused.Refused(http.StatusForbidden, "fingerprint_failed")
	}
	// Tightening, other settings and write-tier cards take none.
	d.Do("PUT /api/grants/"+limited+"/limits", object{"daily_limit": 1})
	d.Do("PATCH /api/settings", object{"agent": object{"max_steps": 9}}).Is("permissions.fingerprint", true)
	d.Answer(d.calling("sms_list", object{}).Until("approval"), "allow_once")
	equal(t, did(t, phone, "termux-sms-send"))

	finger(sim.Recognised)
	d.Answer(card, "allow_once")
	turn.Until("tool_result").Is("result.status", "ok")
	set(false).Is("permissions", `{"mode":"approve"}`)
}

func TestOnlyTheServiceTakesTheWakeLockForItsWork(t *testing.T) {
	for name, options := range map[string]app.Options{"service": {Service: true}, "by hand": {}} {
		t.Run(name, func(t *testing.T) {
			d, phone := onPhone(t, options)
			locked := func() bool {
				held, err := phone.WakeLocked()
				must(t, err)
				return held
			}
			d.calling("sms_list", object{})
			shade(t, phone, 1)
			apitest.Eventually(t, "the lock is as the service needs", func() bool { return locked() == options.Service })
			if d.stop(); locked() {
				t.Error("the lock outlived the daemon")
			}
		})
	}
}
