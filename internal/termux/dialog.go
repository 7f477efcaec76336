package termux

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"joey/internal/fault"
	"joey/internal/tool"
)

// Prompt is a dialog on the phone's screen.
type Prompt struct {
	// Widget is text, confirm, radio, checkbox, date, time or speech.
	Widget  string
	Title   string
	Options []string
}

// Reply is what the owner did with a dialog.
type Reply struct {
	Cancelled bool     `json:"cancelled,omitempty"`
	Text      string   `json:"text,omitempty"`
	Chosen    []string `json:"chosen,omitempty"`
}

// Show waits for the owner to answer a dialog.
func (p *Phone) Show(ctx context.Context, prompt Prompt) (*Reply, error) {
	c := call{command: Dialog, args: []string{prompt.Widget, "-t", optionValue(prompt.Title)}, patience: 5}
	if len(prompt.Options) > 0 {
		var values []string
		for _, option := range prompt.Options {
			values = append(values, optionValue(strings.ReplaceAll(option, ",", `\,`)))
		}
		c.args = append(c.args, "-v", strings.Join(values, ","))
	}
	if prompt.Widget == "date" {
		c.args = append(c.args, "-d", "yyyy-MM-dd")
	}
	var raw struct {
		Code   *int
		Text   string
		Values []struct{ Text string }
	}
	switch err := p.decode(ctx, &raw, c); {
	case fault.Is(err, codeNoAnswer):
		return nil, &fault.Error{
			Code:    "dialog_unanswered",
			Message: fmt.Sprintf("Nobody answered the dialog within %v, or Android did not show it.", p.limit(c)),
			Fix:     "To show one while Termux is not on screen, allow Termux:API in Settings > Apps > Special app access > Display over other apps.",
		}
	case fault.Is(err, codeRefusal) && strings.Contains(err.Error(), "ERROR_INSUFFICIENT_PERMISSIONS"):
		return nil, withheldFault(microphonePermission)
	case fault.Is(err, codeRefusal) && strings.Contains(err.Error(), "ERROR_SPEECH_TIMEOUT"):
		return &Reply{Cancelled: true}, nil
	case fault.Is(err, codeRefusal) && strings.Contains(err.Error(), "ERROR_UNKNOWN"):
		// The app has no name for "no match", which is the usual cause.
		return nil, &fault.Error{
			Code:    "speech_not_understood",
			Message: "The phone made out no words, or its speech recogniser is busy.",
			Fix:     "Say it again, closer to the microphone.",
		}
	case err != nil:
		return nil, err
	case raw.Code == nil:
		return nil, badAnswer(Dialog, errors.New("no code"))
	}

	// Some widgets leave the code at 0 whatever happens, and say it with their text.
	const cancelled = -2
	reply := &Reply{Text: raw.Text}
	if *raw.Code == cancelled || *raw.Code == 0 && raw.Text == "" {
		return &Reply{Cancelled: true}, nil
	}
	if prompt.Widget == "checkbox" {
		reply.Text = ""
		for _, value := range raw.Values {
			reply.Chosen = append(reply.Chosen, value.Text)
		}
	}
	return reply, nil
}

// Authenticate succeeds only if the phone has recognised the owner's finger just now.
func (p *Phone) Authenticate(ctx context.Context, reason string) error {
	var raw struct {
		Result string `json:"auth_result"`
		Errors []string
	}
	err := p.Missing(Fingerprint)
	if err == nil {
		err = p.read(ctx, &raw, Fingerprint, "-t", "Joey", "-d", optionValue(tool.Clip(reason, 200)))
	}
	switch {
	case err != nil && !fault.Is(err, codeNoAnswer):
		return err
	case raw.Result == "AUTH_RESULT_SUCCESS":
		return nil
	case slices.Contains(raw.Errors, "ERROR_NO_HARDWARE") || slices.Contains(raw.Errors, "ERROR_NO_ENROLLED_FINGERPRINTS"):
		return &fault.Error{
			Kind:    fault.Unsupported,
			Code:    "fingerprint_unset",
			Message: "This phone has no fingerprint sensor, or no finger is set up.",
			Fix:     "Add one in Android's security settings, or stop Joey and set permissions.fingerprint to false in config.json.",
		}
	}
	return &fault.Error{
		Kind:    fault.Denied,
		Code:    "fingerprint_failed",
		Message: "The phone did not recognise a fingerprint, so nothing was allowed.",
		Fix:     "Try again, and touch the sensor within ten seconds. If no prompt appears, let Termux:API display over other apps.",
	}
}
