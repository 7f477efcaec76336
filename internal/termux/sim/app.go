package sim

import (
	"embed"
	"slices"
	"strconv"
	"strings"
)

//go:embed answers
var answers embed.FS

// NotificationAccess is the permission to read other apps' notifications, which has no name in the manifest.
const NotificationAccess = "NOTIFICATION_ACCESS"

// method is one thing that the Termux:API app can do.
type method struct {
	run         func(*call, Intent) reply
	permissions []string
}

func methods() map[string]method {
	return map[string]method{
		"AudioInfo":           {run: recorded},
		"BatteryStatus":       {run: battery},
		"Brightness":          {brightness, []string{"WRITE_SETTINGS"}},
		"CallLog":             {callLog, []string{"READ_CALL_LOG"}},
		"CameraInfo":          {run: recorded},
		"CameraPhoto":         {photograph, []string{"CAMERA"}},
		"Clipboard":           {run: clipboard},
		"ContactList":         {listContacts, []string{"READ_CONTACTS"}},
		"Dialog":              {run: dialog},
		"Fingerprint":         {run: fingerprint},
		"InfraredFrequencies": {run: infraredBands},
		"InfraredTransmit":    {run: transmit},
		"JobScheduler":        {run: jobScheduler},
		"Location":            {locate, []string{"ACCESS_FINE_LOCATION"}},
		"MediaPlayer":         {run: player},
		"MicRecorder":         {recorder, []string{"RECORD_AUDIO"}},
		"Notification":        {run: notify},
		"NotificationChannel": {run: createChannel},
		"NotificationList":    {run: listNotifications},
		"NotificationRemove":  {run: removeNotification},
		"Sensor":              {run: sensors},
		"Share":               {run: share},
		"SmsInbox":            {listTexts, []string{"READ_SMS", "READ_CONTACTS"}},
		"SmsSend":             {sendText, []string{"READ_PHONE_STATE", "SEND_SMS"}},
		"TelephonyCall":       {dial, []string{"CALL_PHONE"}},
		"TelephonyCellInfo":   {recorded, []string{"ACCESS_COARSE_LOCATION"}},
		"TelephonyDeviceInfo": {recorded, []string{"READ_PHONE_STATE"}},
		"TextToSpeech":        {run: speak},
		"Toast":               {run: toast},
		"Torch":               {run: torch},
		"Vibrate":             {run: vibrate},
		"Volume":              {run: volume},
		"Wallpaper":           {run: wallpaper},
		"WifiConnectionInfo":  {run: wifiLink},
		"WifiEnable":          {run: switchWifi},
		"WifiScanInfo":        {recorded, []string{"ACCESS_FINE_LOCATION"}},
	}
}

// helper hands a method and its extras to the app, and waits for ever if the app does not answer.
func helper(c *call, args []string) reply {
	if len(args) == 0 {
		return complain(1, "no method")
	}
	intent, err := parseIntent(args[1:])
	if err != nil {
		return reply{stderr: err.Error() + "\n", hangs: true}
	}
	m, known := methods()[args[0]]
	if build := c.Builds[API]; !known || build == 0 || build < Build51 && args[0] == "NotificationChannel" {
		return reply{hangs: true}
	}
	// Before Android 14 the extras travel as one quoted line, which a final backslash breaks.
	if c.SDK < android14 && slices.ContainsFunc(args, func(arg string) bool { return strings.HasSuffix(arg, `\`) }) {
		return complain(0, "Unsupported options")
	}
	if refusal, refused := c.demand(m.permissions...); refused {
		return refusal
	}
	intent.Extras["api_method"] = args[0]
	return m.run(c, intent)
}

func (c *call) lacks(permission string) bool {
	return c.fault == NoPermission || slices.Contains(c.Withheld, permission)
}

func (c *call) demand(permissions ...string) (refusal reply, refused bool) {
	var missing []string
	for _, permission := range permissions {
		if c.lacks(permission) {
			missing = append(missing, "android.permission."+permission)
		}
	}
	noun := "permission"
	if len(missing) > 1 {
		noun += "s"
	}
	return show(object{"error": "Please grant the following " + noun + " to use this command: " + strings.Join(missing, " ,")}), len(missing) > 0
}

// build is the version of the app whose formats a command prints.
func (c *call) build() int {
	if c.fault == OldApp {
		return Build51
	}
	return c.Builds[API]
}

// text is standard input as most methods take it: trimmed, as Java trims.
func (c *call) text() string { return javaTrim(c.input) }

func javaTrim(text string) string {
	return strings.TrimFunc(text, func(r rune) bool { return r <= ' ' })
}

// recorded is the answer of a method that always gives the same.
func recorded(_ *call, in Intent) reply {
	text, _ := answers.ReadFile("answers/" + in.Extras["api_method"] + ".json")
	return reply{stdout: string(text)}
}

// newest is the page of rows that the limit and offset extras ask for. Rows come and go oldest first.
func newest(rows []object, in Intent) []object {
	end := max(len(rows)-max(in.number("offset", 0), 0), 0)
	return append([]object{}, rows[max(end-max(in.number("limit", 10), 0), 0):end]...)
}

func whole(text string) int64 {
	value, _ := strconv.ParseInt(text, 10, 64)
	return value
}
