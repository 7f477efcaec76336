package sim

import (
	"cmp"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"
)

// Answer is what the owner does with a dialog. Its zero value agrees, and picks the first option.
type Answer struct {
	// Text is what is typed, said or picked. For confirm it is yes or no.
	Text string
	// Choices count a list's options from 0.
	Choices []int
	// Cancel dismisses the dialog, or says nothing to it. Ignore leaves it open for ever.
	Cancel, Ignore bool
}

// Finger is what happens at the fingerprint prompt.
type Finger string

// The outcomes of the prompt.
const (
	Recognised   Finger = ""
	Unrecognised Finger = "ERROR_LOCKOUT"
	Untouched    Finger = "ERROR_TIMEOUT"
	NoSensor     Finger = "ERROR_NO_HARDWARE"
	NoneEnrolled Finger = "ERROR_NO_ENROLLED_FINGERPRINTS"
)

func fingerprint(c *call, in Intent) reply {
	result := object{"errors": []Finger{c.Finger}, "failed_attempts": 0, "auth_result": "AUTH_RESULT_UNKNOWN"}
	switch {
	case c.Finger == NoSensor || c.Finger == NoneEnrolled:
		return show(result)
	case !c.opensScreens():
		return reply{hangs: true}
	case c.Finger == Recognised:
		result["errors"], result["auth_result"] = []Finger{}, "AUTH_RESULT_SUCCESS"
	case c.Finger == Unrecognised:
		result["failed_attempts"], result["auth_result"] = 5, "AUTH_RESULT_FAILURE"
	}
	c.did(in.Extras["title"], in.Extras["description"], "")
	return show(result)
}

// listed splits a dialog's values at each comma that has no backslash before it.
func listed(values string) []string {
	options := strings.Split(strings.ReplaceAll(values, `\,`, "\x00"), ",")
	for i, option := range options {
		options[i] = javaTrim(strings.ReplaceAll(option, "\x00", ","))
	}
	return options
}

func dialog(c *call, in Intent) reply {
	const accepted, cancelled = -1, -2
	widget, options := in.Extras["input_method"], listed(in.Extras["input_values"])
	if !c.opensScreens() {
		return reply{hangs: true}
	}
	if refusal, refused := c.demand("RECORD_AUDIO"); refused && widget == "speech" {
		return refusal
	}
	c.did(in.Extras["input_title"], strings.Join(options, "\n"), widget)
	switch {
	case c.Answer.Ignore:
		return reply{hangs: true}
	case c.Answer.Cancel && widget == "speech":
		return show(object{"code": 0, "text": "", "error": "ERROR_SPEECH_TIMEOUT"})
	case c.Answer.Cancel:
		return show(object{"code": cancelled, "text": ""})
	case widget == "confirm":
		return show(object{"code": 0, "text": cmp.Or(c.Answer.Text, "yes")})
	case widget == "speech":
		return show(object{"code": 0, "text": cmp.Or(c.Answer.Text, "how is my battery")})
	case widget == "radio" || widget == "checkbox":
		answer := c.Answer.pick(widget, options)
		answer["code"] = accepted
		return show(answer)
	}
	date := time.UnixDate
	if in.Extras["date_format"] == "yyyy-MM-dd" {
		date = time.DateOnly
	}
	usual := map[string]string{"text": "Sounds good", "time": "07:30", "date": time.Now().Format(date)}
	return show(object{"code": accepted, "text": cmp.Or(c.Answer.Text, usual[widget])})
}

func (a Answer) pick(widget string, options []string) object {
	var values []object
	var texts []string
	for i, option := range options {
		if slices.Contains(a.Choices, i) || a.Choices == nil && i == 0 {
			values, texts = append(values, object{"index": i, "text": option}), append(texts, option)
		}
	}
	switch {
	case widget == "radio" && values == nil:
		return object{"text": ""}
	case widget == "radio":
		return values[0]
	case values == nil:
		return object{"text": "[]"}
	}
	return object{"text": "[" + strings.Join(texts, ", ") + "]", "values": values}
}

func toast(c *call, _ Intent) reply {
	c.did("", c.text(), "")
	return reply{}
}

func clipboard(c *call, in Intent) reply {
	switch {
	case in.yes("set"):
		c.Clipboard = c.input
		c.did("", c.input, "")
	case !c.Background || c.SDK < android10:
		return reply{stdout: c.Clipboard}
	}
	return reply{}
}

func share(c *call, in Intent) reply {
	file, text := in.Extras["file"], c.text()
	if _, err := os.Stat(file); file != "" && err != nil {
		return say("ERROR: Not a readable file: '%s'", file)
	} else if file == "" && text == "" {
		return say("Error: Nothing to share")
	}
	if c.opensScreens() {
		c.did(file, text, cmp.Or(in.Extras["action"], "view"))
	}
	return reply{}
}

func wallpaper(c *call, in Intent) reply {
	picture, _ := os.ReadFile(in.Extras["file"])
	if !regexp.MustCompile(`(?s)^(.PNG|GIF8|RIFF....WEBP)`).Match(picture) && !strings.HasPrefix(string(picture), "\xff\xd8\xff") {
		return say("\nError: Invalid image file!")
	}
	screen := "home"
	if in.yes("lockscreen") {
		screen = "lock"
	}
	c.did(in.Extras["file"], "", screen)
	return say("Wallpaper set successfully!")
}
