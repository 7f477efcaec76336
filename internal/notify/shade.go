package notify

import (
	"context"
	"log/slog"
	"strings"
	"time"
	"unicode/utf8"

	"joey/internal/approval"
	"joey/internal/fault"
	"joey/internal/tool"
)

const (
	cardPrefix = "joey-card-"
	// reloadTime keeps a page that only reloads from making the phone ring.
	reloadTime = time.Second
	// An expanded notification shows about this much on a narrow phone, and cuts off the rest.
	shadeLines, shadeColumns = 8, 36
)

// Watch says that a page is in view, and so shows the cards itself, until leave is called.
func (c *Centre) Watch() (leave func()) {
	count := func(change int32) {
		c.watchers.Add(change)
		select {
		case c.watchersChange <- struct{}{}:
		default:
		}
	}
	count(1)
	return func() { time.AfterFunc(reloadTime, func() { count(-1) }) }
}

// Run keeps in the shade whatever waits for the owner while no page is in view, until ctx ends.
func (c *Centre) Run(ctx context.Context) error {
	// What an earlier daemon left there waits no more.
	left, err := c.options.Store.Read.ListTapped(ctx, cardPrefix+"%")
	if err != nil && ctx.Err() == nil {
		return err
	}
	shown := map[string]bool{}
	for _, id := range left {
		shown[id] = true
	}
	for ctx.Err() == nil {
		if c.tidyOne(ctx, shown) {
			continue
		}
		select {
		case <-c.options.Gate.Changed():
		case <-c.watchersChange:
		case <-ctx.Done():
		}
	}
	return nil
}

// tidyOne posts or removes one notification, and reports whether it had to. Each takes
// the phone a second or so, by which time a card may have been answered.
func (c *Centre) tidyOne(ctx context.Context, shown map[string]bool) bool {
	waiting := map[string]func() note{}
	if c.watchers.Load() == 0 {
		for _, card := range c.options.Gate.Cards() {
			waiting[cardPrefix+card.ID] = func() note { return c.cardNote(ctx, card) }
		}
		for _, question := range c.options.Gate.Questions() {
			waiting[cardPrefix+question.ID] = func() note {
				return note{title: "Joey has a question", text: tool.Clip(question.Text, 500), route: conversation(question.SessionID)}
			}
		}
	}
	for id, write := range waiting {
		if !shown[id] {
			n := write()
			n.id, n.channel, shown[id] = id, Approvals, true
			// Posting again only replaces it, and a card that nobody sees is a denial.
			if c.post(ctx, n) != nil {
				complain(ctx, c.post(ctx, n))
			}
			return true
		}
	}
	for id := range shown {
		if waiting[id] == nil {
			delete(shown, id)
			complain(ctx, c.remove(ctx, id))
			return true
		}
	}
	return false
}

// complain logs a failure to reach the shade, unless this device has none.
func complain(ctx context.Context, err error) {
	if err != nil && ctx.Err() == nil && fault.From(err).Kind != fault.Unsupported {
		slog.Warn("could not update the notification shade", "error", err)
	}
}

// cardNote offers Allow only where the notification shows all that the card would.
// A danger call's details stay off the lock screen.
func (c *Centre) cardNote(ctx context.Context, card approval.OpenCard) note {
	n := note{title: "Joey asks: " + card.Title, text: "Tap to see all of it, and answer.", route: conversation(card.SessionID)}
	if !c.options.Phone.App(ctx).HasButtons() {
		return n
	}
	var lines []string
	for _, call := range card.Calls {
		lines = append(lines, describe(call.Summary, call.Fields)...)
	}
	for _, reason := range card.Reasons {
		lines = append(lines, reason.Text)
	}
	if card.Risk != tool.Danger && fits(lines) {
		n.text = expandable(lines)
		n.buttons = []button{{"Allow", action{Answer: &cardAnswer{card.ID, approval.AllowOnce}}}}
	}
	n.buttons = append(n.buttons, button{"Deny", action{Answer: &cardAnswer{card.ID, approval.Deny}}})
	return n
}

func describe(summary string, fields []tool.Field) []string {
	lines := []string{summary}
	for _, field := range fields {
		lines = append(lines, field.Name+": "+field.Value)
	}
	return lines
}

func fits(lines []string) bool {
	rows := 0
	for line := range strings.Lines(strings.Join(lines, "\n")) {
		// A character of three bytes or more is about twice as wide.
		rows += 1 + min(len(line), 2*utf8.RuneCountInString(line))/shadeColumns
	}
	return rows <= shadeLines
}

// expandable joins lines so that Android shows them whole, which it does only for a text with a line break.
func expandable(lines []string) string {
	if len(lines) == 1 {
		lines = append(lines, "Tap to open Joey.")
	}
	return strings.Join(lines, "\n")
}
