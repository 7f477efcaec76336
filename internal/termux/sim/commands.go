package sim

import (
	"encoding/json"
	"errors"
	"flag"
	"io"
	"slices"
	"strings"
	"time"
)

type invocation struct {
	phone Phone
	name  string
	args  []string
	stdin io.Reader
	old   bool
}

// parse declares a command's flags and returns its other arguments.
func (c invocation) parse(declare func(*flag.FlagSet)) ([]string, error) {
	flags := flag.NewFlagSet(c.name, flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	declare(flags)
	err := flags.Parse(c.args)
	return flags.Args(), err
}

var commands = map[string]struct {
	permission string
	run        func(invocation) (string, error)
}{
	"termux-battery-status": {"BATTERY_STATS", battery},
	"termux-sms-list":       {"READ_SMS", listSMS},
	"termux-sms-send":       {"SEND_SMS", sendSMS},
	"termux-notification":   {"POST_NOTIFICATIONS", notify},
}

var errArguments = errors.New("too many arguments")

func indented(value any) (string, error) {
	text, err := json.MarshalIndent(value, "", "  ")
	return string(text) + "\n", err
}

func battery(call invocation) (string, error) {
	if len(call.args) > 0 {
		return "", errArguments
	}
	state := map[string]any{
		"present": true, "technology": "Li-ion", "health": "GOOD", "plugged": "UNPLUGGED", "status": "DISCHARGING",
		"temperature": 29.399999618530273, "voltage": 3987, "current": -214000, "percentage": 76, "level": 76, "scale": 100,
	}
	if call.old {
		state["temperature"], state["cycle"] = "29,4", nil
	}
	return indented(state)
}

type message struct {
	ID       int    `json:"_id"`
	Type     string `json:"type"`
	Sender   string `json:"sender,omitempty"`
	Address  string `json:"address,omitempty"`
	Number   string `json:"number"`
	Received string `json:"received"`
	Body     string `json:"body"`
}

func listSMS(call invocation) (string, error) {
	var limit int
	var box string
	rest, err := call.parse(func(flags *flag.FlagSet) {
		flags.IntVar(&limit, "l", 10, "")
		flags.StringVar(&box, "t", "all", "")
	})
	if err == nil && len(rest) > 0 {
		err = errArguments
	}
	if err != nil {
		return "", err
	}
	// The numbers are from the range that is set aside for fiction.
	messages := []message{
		{Type: "inbox", Sender: "Dentist", Number: "+12025550142", Body: "Reminder: your check-up is on Tuesday at 10:30. Reply C to confirm."},
		{Type: "sent", Sender: "You", Number: "+12025550142", Body: "C"},
		{Type: "inbox", Number: "24273", Body: "Your parcel arrives tomorrow between 9 and 12."},
		{Type: "inbox", Sender: "Home", Number: "(202) 555-0100", Body: "Dinner is at seven. Can you bring bread?"},
	}
	for i := range messages {
		messages[i].ID = i + 1
		messages[i].Received = time.Now().Truncate(time.Hour).Add(time.Duration(i-len(messages)) * 97 * time.Minute).Format(time.DateTime)
		if !call.old {
			messages[i].Address = messages[i].Number
		}
	}
	messages = slices.DeleteFunc(messages, func(m message) bool { return box != "all" && m.Type != box })
	return indented(messages[max(len(messages)-max(limit, 0), 0):])
}

func sendSMS(call invocation) (string, error) {
	var recipients string
	words, err := call.parse(func(flags *flag.FlagSet) { flags.StringVar(&recipients, "n", "", "") })
	if err != nil || strings.TrimSpace(recipients) == "" {
		return "", errors.Join(err, errors.New("no recipient number given"))
	}
	// The script passes text from its arguments through echo.
	text := strings.NewReplacer(`\n`, "\n", `\t`, "\t").Replace(strings.Join(words, " "))
	if len(words) == 0 {
		piped, err := io.ReadAll(call.stdin)
		if err != nil {
			return "", err
		}
		text = string(piped)
	}
	// It also leaves the recipients unquoted, so a space ends them.
	return "", call.phone.do(Act{Command: call.name, Target: strings.Fields(recipients)[0], Text: strings.TrimSpace(text)})
}

func notify(call invocation) (string, error) {
	var title string
	rest, err := call.parse(func(flags *flag.FlagSet) { flags.StringVar(&title, "title", "", "") })
	if err == nil && len(rest) > 0 {
		err = errArguments
	}
	if err != nil || strings.HasSuffix(title, `\`) {
		return "", err // The app cannot parse a final backslash, and shows nothing.
	}
	text, err := io.ReadAll(call.stdin)
	if err != nil {
		return "", err
	}
	return "", call.phone.do(Act{Command: call.name, Target: title, Text: strings.TrimRight(string(text), "\n")})
}
