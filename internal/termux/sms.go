package termux

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"joey/internal/tool"
)

// SearchDepth is how many of the newest messages a search by sender looks at.
const SearchDepth = 1000

// SMS is a text message.
type SMS struct {
	// Type is inbox for a received message; else sent, draft, outbox and the like.
	Type   string `json:"type"`
	Number string `json:"number"`
	Name   string `json:"name,omitempty"`
	// Time is in the phone's zone.
	Time string `json:"time"`
	Text string `json:"text"`
}

// Messages returns the newest messages first. A non-empty from keeps those received from that
// number or name.
func (p *Phone) Messages(ctx context.Context, limit int, from string) ([]SMS, error) {
	args := []string{"-l", strconv.Itoa(limit), "-t", "all"}
	if from != "" {
		// The command's own filter misses a number that the phone stores in another format.
		args = []string{"-l", strconv.Itoa(SearchDepth), "-t", "inbox"}
	}
	var raw []struct{ Type, Sender, Address, Number, Received, Body string }
	if err := p.read(ctx, &raw, SMSList, args...); err != nil {
		return nil, err
	}
	messages := []SMS{}
	for _, row := range slices.Backward(raw) {
		message := SMS{Type: row.Type, Number: cmp.Or(row.Address, row.Number), Time: row.Received, Text: row.Body}
		if row.Type == "inbox" {
			message.Name = row.Sender
		}
		if len(messages) < limit && (from == "" || message.isFrom(from)) {
			messages = append(messages, message)
		}
	}
	return messages, nil
}

// Automated reports whether a service sent the message: from a name, a short code, or China's 106 range.
func (m SMS) Automated() bool { return m.Type == "inbox" && isService(m.Number) }

func isService(sender string) bool {
	const shortestPersonal = 9
	number, _ := reduce(sender)
	return len(number) < shortestPersonal || strings.HasPrefix(strings.TrimPrefix(number, "+86"), "106")
}

func (m SMS) isFrom(from string) bool {
	wanted, err := Number(from)
	if err != nil {
		return strings.Contains(tool.Fold(m.Name+"\n"+m.Number), tool.Fold(from))
	}
	return SameNumber(wanted, m.Number)
}

// SendSMS hands a message to Android, which reports neither sending nor delivery.
// A sim of 1 or 2 picks the card in that slot, and 0 the phone's default.
func (p *Phone) SendSMS(ctx context.Context, to, text string, sim int) error {
	number, err := Number(to)
	if err != nil {
		return err
	}
	args := []string{"-n", number}
	if sim > 0 {
		args = append(args, "-s", strconv.Itoa(sim-1))
	}
	return p.act(ctx, SMSSend, text, args...)
}
