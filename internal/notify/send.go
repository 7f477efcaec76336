package notify

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"slices"
	"strings"

	"joey/internal/approval"
	"joey/internal/fault"
	"joey/internal/termux"
	"joey/internal/tool"
)

// messagePrefix keeps the agent's notifications apart from the cards, which it may not replace or remove.
const messagePrefix = "joey-message-"

// Message is a notification from the agent.
type Message struct {
	// ID is empty for a new one.
	ID, Title, Text string
	Channel         termux.Channel
	Buttons         []Offer
}

// Offer is a tool call for a button.
type Offer struct {
	Tool string         `json:"tool"`
	Args map[string]any `json:"args,omitempty"`
}

// Preview says what a button would do, or why it cannot.
func (c *Centre) Preview(offer Offer) (tool.Preview, error) {
	t, err := c.options.Tools.Find(offer.Tool)
	if err != nil {
		return tool.Preview{}, err
	}
	if offer.Args == nil {
		return t.Preview(nil)
	}
	return t.Preview(tool.JSON(offer.Args))
}

// Send posts a message and returns its ID. The buttons' labels are the daemon's own words for their calls.
func (c *Centre) Send(ctx context.Context, caller tool.Caller, message Message) (string, error) {
	id := cmp.Or(message.ID, strings.ToLower(rand.Text()[:8]))
	n := note{id: messagePrefix + id, title: message.Title, text: message.Text, channel: message.Channel, route: conversation(caller.SessionID)}
	if len(message.Buttons) == 0 {
		return id, c.post(ctx, n)
	}
	if !c.options.Phone.App(ctx).HasButtons() {
		return "", &fault.Error{
			Kind:    fault.Unsupported,
			Code:    "buttons_unsafe",
			Message: "Before version 0.52, Termux:API mixes up a notification's buttons, and this phone is not known to have that version.",
			Fix:     "Send it without buttons, or update the app.",
		}
	}
	var lines []string
	for _, offer := range message.Buttons {
		preview, err := c.Preview(offer)
		if err != nil {
			return "", err
		}
		summary := tool.Visible(preview.Summary)
		described := describe("▸ "+summary, approval.Fields(preview.Action, preview.Input))
		call := &toolCall{Tool: offer.Tool, Arguments: preview.Input, Outside: caller.Outside, Label: tool.Clip(summary, 60)}
		// The calls come first and the model's words last, which can then push nothing out of sight.
		if c.options.Tools.Get(offer.Tool).Risk == tool.Write && !preview.Partial && fits(slices.Concat(lines, described)) {
			lines, call.Shown = append(lines, described...), true
		}
		n.buttons = append(n.buttons, button{call.Label, action{Call: call}})
	}
	if len(lines) > 0 {
		n.text = expandable(append(lines, message.Text))
	}
	return id, c.post(ctx, n)
}

// Withdraw removes a message that Send posted.
func (c *Centre) Withdraw(ctx context.Context, id string) error {
	return c.remove(ctx, messagePrefix+id)
}

// Shown lists the notifications in the shade, but for the cards. Only a message's has an ID.
func (c *Centre) Shown(ctx context.Context) ([]termux.Shown, error) {
	all, err := c.options.Phone.Notifications(ctx)
	all = slices.DeleteFunc(all, func(shown termux.Shown) bool { return strings.HasPrefix(shown.ID, cardPrefix) })
	for i := range all {
		var own bool
		if all[i].ID, own = strings.CutPrefix(all[i].ID, messagePrefix); !own {
			all[i].ID = ""
		}
	}
	return all, err
}

type toolCall struct {
	Tool      string          `json:"tool"`
	Arguments json.RawMessage `json:"arguments"`
	// Label stands for the call on the lock screen. Its summary, once a name has been looked up, would give more away.
	Label string `json:"label"`
	// Outside is the mark of the conversation that wrote the call.
	Outside string `json:"outside,omitempty"`
	// Shown means that the notification spelt out the whole call.
	Shown bool `json:"shown,omitempty"`
}
