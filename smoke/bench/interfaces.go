package main

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"time"
)

// These probes time Joey's own interfaces, for which the peer has no like.

const firstPage = 0

func readFile(size, offset int) probe {
	return func(d *daemon) (sample, error) {
		var text strings.Builder
		for line := 0; text.Len() < size; line++ {
			fmt.Fprintf(&text, "Line %d of an ordinary text file.\n", line)
		}
		content := text.String()[:size]
		return func() (time.Duration, error) {
			var page struct{ Content string }
			took, err := d.runTool("file_read", object{"path": "text.txt", "offset": offset}, &page)
			return took, cmp.Or(err, expect(len(page.Content) >= 1<<10 && strings.HasPrefix(content[offset:], page.Content), "the text is not the file's"))
		}, writeFile(d.path("text.txt"), content)
	}
}

func approvedWrite(d *daemon) (sample, error) {
	cards := 0
	return d.chats(turnsPerChat, func(c *chat) (time.Duration, error) {
		before, content := cards, fmt.Sprint("draft ", cards)
		c.decide = func() string {
			cards++
			return allowOnce()
		}
		took, err := c.turn("save my draft", d.write("draft.txt", content))
		saved, _ := os.ReadFile(d.path("draft.txt"))
		return took, cmp.Or(err, expect(cards == before+1 && string(saved) == content, "%d cards left the file as %q", cards-before, saved))
	}), nil
}

func askCommand(d *daemon) (sample, error) {
	return func() (time.Duration, error) {
		return stopwatch(func() error {
			printed, err := d.output("ask", "hello")
			return cmp.Or(err, expect(strings.TrimSpace(printed) == answer, "it printed %q", printed))
		})
	}, nil
}

func openLong(limit int) probe {
	return func(d *daemon) (sample, error) {
		c, err := chatOf(d, longHistory)
		return func() (time.Duration, error) {
			var page struct{ Items []struct{ Text string } }
			took, err := d.exchange(fmt.Sprintf("/api/sessions/%s/messages?limit=%d", c.id, limit), nil, &page)
			return took, cmp.Or(err, expect(len(page.Items) == limit && page.Items[limit-1].Text == answer, "the page has %d messages", len(page.Items)))
		}, err
	}
}

// firstTurns stores the messages through five-read turns, which fill the audit log too.
func firstTurns(stored int) probe {
	const messagesPerTurn = 2 + 2*readsPerTurn
	return func(d *daemon) (sample, error) {
		fill, err := readingTurns(d)
		if err != nil {
			return nil, err
		}
		return d.chats(1, hello), repeat(stored/messagesPerTurn, fill)
	}
}
