package phone_test

import (
	"slices"

	"joey/internal/termux/sim"
)

// row is one call of a tool, with what it gives and how it fails.
type row struct {
	tool  string
	args  []any
	given func(*sim.State)
	// data is its outcome on a healthy phone, and did what that phone then has done.
	data, did string
	// older is the outcome on an older phone, by its name, where that differs.
	older map[string]string
	// command is the one that it rests on, which fails as its kind does, but for the exceptions.
	command string
	kind    endings
	except  endings
	// setting is the way to the switch for the permission that it needs.
	setting string
}

func with(pairs ...any) []any { return pairs }

func allow(name string) string {
	return "Allow " + name + " in Settings > Apps > Termux:API > Permissions"
}

func special(name string) string {
	return "Allow Termux:API in Settings > Apps > Special app access > " + name
}

const (
	handed = `{"outcome":"handed to …"}`
	opened = `{"outcome":"opened"}`
)

func rows() []row {
	return slices.Concat(deviceRows(), peopleRows(), senseRows(), soundRows(), radioRows(), screenRows())
}

func deviceRows() []row {
	const battery = `{"percentage":76,"status":"DISCHARGING","plugged":"UNPLUGGED","health":"GOOD","temperature":29.4}`
	const unread = `{"storage":{…},"wifi":{…},"volumes":{…},"screen":{…},"unread":{"battery":"termux-battery-status …"}}`
	return []row{
		{tool: "android_battery", data: battery, command: "termux-battery-status", kind: readsJSON},
		{
			tool: "android_device_info", data: `{"maker":"Joey","model":"Simulated phone","android":"14","sdk":34,"security_patch":"2025-06-05","processor":"SIM8","cores":…}`,
			older:   map[string]string{android12: `{…"android":"12","sdk":31,…}`, android9: `{…"android":"9","sdk":28,…}`},
			command: "getprop", kind: readsJSON, except: endings{sim.CutOff: `{…"sdk":34,…}`},
		},
		{tool: "android_storage", data: `{"total_bytes":…,"free_bytes":…,"used_percent":…}`},
		{tool: "android_network", data: `{"via":"wifi","wifi":{"connected":true,"signal_dbm":-52}}`, command: "termux-wifi-connectioninfo", kind: readsJSON},
		{
			tool: "android_network", given: func(s *sim.State) { s.WifiOff = true }, data: `{"via":"mobile","mobile_type":"lte"}`,
			command: "termux-telephony-deviceinfo", kind: readsJSON, setting: allow("Phone"),
		},
		{
			tool: "android_screen", data: `{"on":true,"locked":false,"size":"1080x2400"}`, command: "dumpsys power", kind: shellReads,
		},
		{
			tool: "android_snapshot", command: "termux-battery-status",
			data: `{"battery":` + battery + `,"storage":{…},"wifi":{"connected":true,"signal_dbm":-52},` +
				`"volumes":{"alarm":86,"call":80,"music":60,"notification":71,"ring":71,"system":71},"screen":{"on":true,…}}`,
			kind: endings{sim.APIError: unread, sim.Prose: unread, sim.BadExit: unread, sim.Silent: unread, sim.CutOff: unread, sim.Hang: unread},
		},
		{
			tool: "android_list_apps", data: `{"items":["com.android.chrome",…"com.google.android.youtube",…"com.whatsapp"]}`, command: "cmd", kind: readsJSON,
			// A list of lines has no end to miss.
			except: endings{sim.APIError: unknownOutput, sim.Prose: unknownOutput, sim.BadExit: shellRefused, sim.Silent: unknownOutput, sim.CutOff: `{"items":[…]}`},
		},
		{
			tool: "android_launch_app", args: with("app", "YouTube"), data: opened, command: "am", kind: opens,
			did: "am|android.intent.action.MAIN|com.google.android.youtube/.app.honeycomb.Shell$HomeActivity",
		},
		{tool: "clock_set_alarm", args: with("time", "7:30 pm"), data: handed, did: "am|android.intent.action.SET_ALARM", command: "am", kind: opens},
		{tool: "clock_set_timer", args: with("seconds", 90), data: handed, did: "am|android.intent.action.SET_TIMER", command: "am", kind: opens},
	}
}

func peopleRows() []row {
	return []row{
		{
			tool: "sms_list", args: with("limit", 3), command: "termux-sms-list", kind: readsJSON, setting: allow("Contacts and SMS"),
			data: `{"items":[{"type":"inbox","number":"(202) 555-0100","name":"Home","time":"…","text":"Dinner is at seven. Can you bring bread?"},` +
				`{"type":"inbox","number":"24273","time":"…","text":"Your parcel …"},{"type":"sent","number":"+12025550142","time":"…","text":"C"}]}`,
		},
		{
			tool: "sms_send", args: with("to", "202-555-0199", "text", "On my way", "sim", 2), data: `{"to":"2025550199","outcome":"handed to …"}`,
			did: "termux-sms-send|2025550199|On my way|1", command: "termux-sms-send", kind: actsSilently, setting: allow("SMS and Phone"),
		},
		{
			tool: "sms_send", args: with("to", "dentist", "text", "C"), data: `{"to":"+12025550142","name":"Dentist","outcome":"handed to …"}`,
			did: "termux-sms-send|+12025550142|C", command: "termux-contact-list", kind: readsJSON, setting: allow("Contacts"),
		},
		// It runs no command. TestOneTimeCodes has its success.
		{tool: "sms_reveal_code", args: with("id", "abcdefgh"), data: "failed no_such_code: …"},
		{
			tool: "call_make", args: with("to", "+1 202 555 0199"), data: `{"to":"+12025550199","outcome":"handed to …"}`,
			did: "termux-telephony-call|+12025550199", command: "termux-telephony-call", kind: actsSilently, setting: allow("Phone"),
		},
		{
			tool: "call_list", args: with("type", "missed"), command: "termux-call-log", kind: readsJSON, setting: allow("Call logs"),
			data: `{"items":[{"type":"missed","number":"+12025550161","name":"Plumber (day)","time":"…","duration":"00:00"},` +
				`{"type":"missed","number":"+12025550177","time":"…","duration":"00:00"}]}`,
		},
		{
			tool: "contacts_list", args: with("query", "plumb", "limit", 1), data: `{"items":[{"name":"Plumber (day)","number":"+1 202-555-0161"}],"more":1}`,
			command: "termux-contact-list", kind: readsJSON, setting: allow("Contacts"),
		},
		{
			tool: "contacts_create", args: with("name", "Vet", "number", "202 555 0150", "email", "Vet <vet@example.com>"), data: `{"outcome":"saved …"}`,
			did:     "content|insert raw_contacts/9\ncontent|insert data/17|Vet\ncontent|insert data/18|2025550150\ncontent|insert data/19|vet@example.com",
			command: "content insert", kind: shellWrites,
		},
		{
			tool: "contacts_update", args: with("contact", "dentist", "number", "202 555 0143"), data: `{"outcome":"saved"}`,
			did: "content|update data/2|2025550143", command: "content update", kind: shellWrites,
		},
		{
			tool: "calendar_list_events", args: with("days", 1), command: "content", kind: shellReads,
			data:   `{"items":[{"id":1,"title":"Check-up","start":"2027-03-01T10:30","end":"2027-03-01T11:00","place":"Dentist, first floor"}]}`,
			except: endings{sim.APIError: shellRefused, sim.Prose: shellRefused, sim.NoPermission: shellRefused + "SecurityException…"},
		},
		{
			tool: "calendar_create_event", args: with("title", "Lunch", "start", "2027-03-02 12:30"), data: `{"id":4,"outcome":"saved"}`,
			did: "content|insert events/4|Lunch", command: "content insert", kind: shellWrites,
		},
		{
			tool: "calendar_delete_event", args: with("id", 1), data: `{"outcome":"deleted"}`, did: "content|delete events/1",
			command: "content delete", kind: shellWrites, except: endings{sim.Silent: shellRefused + "still there…"},
		},
		{
			tool: "notify_send", args: with("title", "Tea", "text", "It is ready", "id", "tea"), data: `{"id":"tea","outcome":"handed to …"}`,
			did: "termux-notification|Tea|It is ready", command: "termux-notification", kind: actsSilently,
		},
		{
			tool: "notify_list", args: with("app", "WhatsApp"), command: "termux-notification-list", kind: readsJSON,
			data: `{"items":[{"app":"com.whatsapp","title":"Mum","text":"2 new messages\nThe tomatoes are ripe!\nCome by on Sunday?","time":"…"}]}`,
			// The app answers its other commands, so this is the hang of a missing permission.
			except: endings{sim.Hang: "failed android_permission: …" + special("Notification access") + "…"},
		},
		{tool: "notify_remove", args: with("id", "tea"), data: handed, command: "termux-notification-remove", kind: actsSilently},
	}
}
