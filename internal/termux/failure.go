package termux

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"joey/internal/fault"
	"joey/internal/proc"
	"joey/internal/tool"
)

// WakeTheApp is the fix for an app that does not answer.
const WakeTheApp = "Check that the Termux:API app is installed from the same store as Termux, and is not battery-restricted."

const (
	codeNoAnswer = "termux_no_answer"
	codeRefusal  = "termux_failed"
)

func noAnswer(name string, limit time.Duration) error {
	return &fault.Error{
		Code:    "termux_no_answer",
		Message: fmt.Sprintf("%s did not answer within %v.", name, limit),
		Fix:     WakeTheApp,
	}
}

func badAnswer(command Command, cause error) error {
	return &fault.Error{
		Code:    "termux_bad_answer",
		Message: fmt.Sprintf("%s gave an empty or broken answer.", command),
		Fix:     "Look for an error notification from Termux:API, update that app, and try again.",
		Cause:   cause,
	}
}

func unconfirmed(name string) error {
	return &fault.Error{
		Kind:    fault.Unknown,
		Code:    "termux_unconfirmed",
		Message: fmt.Sprintf("%s ended before it answered, so it may or may not have acted.", name),
		Fix:     "Look on the phone before trying again. " + WakeTheApp,
	}
}

func refusal(name, reason string) error {
	return &fault.Error{
		Code:    "termux_failed",
		Message: fmt.Sprintf("%s failed: %s.", name, strings.TrimRight(tool.Clip(reason, 300), ".!")),
		Fix:     "If that does not say what to do, update the Termux:API app and the termux-api package, then try again.",
	}
}

// reported finds a failure in what a command printed, and notes what that shows about its permissions.
func (p *Phone) reported(c call, result proc.Result) error {
	text := strings.TrimSpace(result.Stdout)
	var object struct {
		Error    string `json:"error"`
		APIError string `json:"API_ERROR"`
	}
	if strings.HasPrefix(text, "{") {
		_ = json.Unmarshal([]byte(text), &object)
	}
	reason := cmp.Or(object.Error, object.APIError)
	if result.ExitCode != 0 {
		// What a command printed before it died is the owner's data, which has passed no mask and perhaps no card.
		if c.command == ClipboardGet || strings.HasPrefix(text, "[") || strings.HasPrefix(text, "{") {
			text = reason
		}
		reason = fmt.Sprintf("%s (exit code %d)", strings.TrimSpace(text+" "+result.Stderr), result.ExitCode)
	} else if strings.EqualFold(tool.Prefix(text, len("error")), "error") {
		reason = text
	}
	if withheld := permissionsIn(reason); len(withheld) > 0 {
		p.learned.note(false, withheld...)
		return withheldFault(withheld...)
	}
	if reason != "" {
		return refusal(c.name(), reason)
	}
	p.learned.note(true, permissionsFor(c.command)...)
	return nil
}
