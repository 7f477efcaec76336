package termux

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"joey/internal/fault"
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

func (m SMS) isFrom(from string) bool {
	wanted, err := Number(from)
	if err != nil {
		return strings.Contains(strings.ToLower(m.Name+"\n"+m.Number), strings.ToLower(from))
	}
	stored, _ := Number(m.Number)
	// The national form of a number is its international form less the country code.
	a, b := strings.TrimLeft(wanted, "+0"), strings.TrimLeft(stored, "+0")
	const shortestLocal = 7
	return a == b || min(len(a), len(b)) >= shortestLocal && (strings.HasSuffix(a, b) || strings.HasSuffix(b, a))
}

var dialable = regexp.MustCompile(`^\+?[0-9]{3,17}$`)

// Number reduces a phone number as people type it to digits after an optional plus.
func Number(typed string) (string, error) {
	text := strings.TrimPrefix(strings.TrimSpace(width.Narrow.String(typed)), "tel:")
	if strings.Contains(text, "+") {
		text = strings.Replace(text, "(0)", "", 1) // As in +44 (0)20: not dialled from abroad.
	}
	text = strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.In(r, unicode.Pd, unicode.Cf) || strings.ContainsRune("().\u2212", r) {
			return -1
		}
		return r
	}, text)
	if !dialable.MatchString(text) {
		return "", &fault.Error{
			Kind:    fault.Invalid,
			Code:    "bad_phone_number",
			Message: fmt.Sprintf("%q is not one phone number.", tool.Clip(typed, 60)),
			Fix:     "Give the digits of one number, such as +1 555 0100. If you only have a name, ask the owner.",
		}
	}
	return text, nil
}

// SendSMS hands a message to Android, which reports neither sending nor delivery.
func (p *Phone) SendSMS(ctx context.Context, to, text string) error {
	number, err := Number(to)
	if err != nil {
		return err
	}
	return p.act(ctx, SMSSend, text, "-n", number)
}
