package sim

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// The API levels at which Android's behaviour changes.
const (
	android9  = 28
	android10 = 29
	android11 = 30
	android14 = 34
)

// Intent is a request to Android, or to the Termux:API app.
type Intent struct {
	Action, Data, Type, Category, Component string
	Extras                                  map[string]string
}

func (in Intent) number(extra string, otherwise int) int {
	if text, given := in.Extras[extra]; given {
		return int(whole(text))
	}
	return otherwise
}

func (in Intent) yes(extra string) bool { return in.Extras[extra] == "true" || in.Extras[extra] == "1" }

// parseIntent reads arguments as am does. The first word that is no option ends them, and the rest is lost.
func parseIntent(args []string) (Intent, error) {
	in := Intent{Extras: map[string]string{}}
	fields := map[string]*string{"-a": &in.Action, "-d": &in.Data, "-t": &in.Type, "-c": &in.Category, "-n": &in.Component}
	for len(args) > 0 && strings.HasPrefix(args[0], "-") {
		if field := fields[args[0]]; field != nil && len(args) > 1 {
			*field, args = args[1], args[2:]
			continue
		}
		if len(args) < 3 || !slices.Contains([]string{"-e", "--es", "--esa", "--ez", "--ei", "--eia", "--el", "--ef"}, args[0]) {
			return in, fmt.Errorf("java.lang.IllegalArgumentException: Unknown option: %s", args[0])
		}
		if err := checkExtra(args[0], args[2]); err != nil {
			return in, fmt.Errorf("java.lang.NumberFormatException: For input string: %q", args[2])
		}
		in.Extras[args[1]], args = args[2], args[3:]
	}
	return in, nil
}

func checkExtra(kind, value string) (err error) {
	switch kind {
	case "--ez":
		_, err = strconv.ParseBool(value)
	case "--ei":
		_, err = strconv.ParseInt(value, 10, 32)
	case "--el":
		_, err = strconv.ParseInt(value, 10, 64)
	case "--ef":
		_, err = strconv.ParseFloat(value, 32)
	case "--eia":
		for item := range strings.SplitSeq(value, ",") {
			if err := checkExtra("--ei", item); err != nil {
				return err
			}
		}
	}
	return err
}

// opensScreens is false where Android silently drops a screen that Termux asks for.
func (s *State) opensScreens() bool { return s.Overlay || s.SDK < android10 }

func activityManager(c *call) reply {
	const checkOverlay = "--check-draw-over-apps-permission"
	if len(c.args) < 3 || c.args[0] != "start" || c.args[1] != "--user" {
		return complain(1, "Error: unknown command")
	}
	args := c.args[3:]
	checks := len(args) > 0 && args[0] == checkOverlay && c.fault != OldApp
	if checks {
		args = args[1:]
	}
	in, err := parseIntent(args)
	if err != nil {
		return complain(1, "%v", err)
	}
	if checks && !c.opensScreens() {
		return complain(1, `Error: The Termux app requires the "Display over other apps" permission to start activities from the background.`)
	}
	echo := fmt.Sprintf("Intent { act=%s dat=%s }", in.Action, in.Data)
	r := say("Starting: %s", echo)
	switch {
	case in.Component != "" && !slices.Contains(launchers(), in.Component):
		r.stderr, r.exitCode = "Error type 3\nError: Activity class {"+in.Component+"} does not exist.\n", 1
	case in.Component == "" && !resolves(in):
		r.stderr, r.exitCode = "Error: Activity not started, unable to resolve "+echo+"\n", 1
	case c.opensScreens():
		c.Opened = append(c.Opened, in)
		c.did(in.Action, in.Data+in.Component+in.Type, "")
	}
	return r
}

// resolves reports whether the phone has an app for an intent. It has none for email.
func resolves(in Intent) bool {
	scheme, _, _ := strings.Cut(in.Data, ":")
	switch strings.TrimPrefix(in.Action, "android.intent.action.") {
	case "VIEW":
		return slices.Contains([]string{"http", "https", "geo", "tel", "sms", "market"}, scheme)
	case "INSERT":
		return in.Data == "content://com.android.calendar/events" || in.Type == "vnd.android.cursor.dir/contact"
	case "SET_ALARM", "SET_TIMER":
		return true
	}
	return strings.HasPrefix(in.Action, "android.settings.")
}
