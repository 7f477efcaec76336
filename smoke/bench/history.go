package main

import (
	"cmp"
	"time"
)

// These probes show what a long history costs.

const hugeHistory = 100_000

// flatTurns compares turns in one huge conversation with turns in short ones, on default settings.
// There are enough samples for the huge one to fill its context and be summarised.
func flatTurns(l *lab, programs []*program) ([]figure, error) {
	daemons, err := forEach([]*program{programs[0], programs[0]}, func(_ int, p *program) (*daemon, error) { return l.launch(p, defaults) })
	if err != nil {
		return nil, err
	}
	huge, err := chatOf(daemons[1], hugeHistory)
	if err != nil {
		return nil, err
	}
	var times [2][]time.Duration
	samplers := []sample{daemons[0].chats(turnsPerChat, hello), func() (time.Duration, error) { return hello(huge) }}
	for n := range 2 * 10 * samples {
		l.sleep(shortGap)
		took, err := samplers[n%2]()
		if err != nil {
			return nil, err
		}
		times[n%2] = append(times[n%2], took)
	}
	short, long := figure{value: median(times[0])}, figure{value: median(times[1])}
	growth := figure{value: long.value / short.value, note: inMillis.show(long) + " over " + inMillis.show(short)}
	return []figure{growth, {words: "not measured"}}[:len(programs)], nil
}

// searchAmong stores the messages through five-read turns, whose every prompt and file has words to index.
func searchAmong(stored int) probe {
	return func(d *daemon) (sample, error) {
		_, err := firstTurns(stored)(d)
		return func() (time.Duration, error) {
			var found struct{ Items []struct{} }
			took, err := d.exchange("/api/search?q=five+notes", nil, &found)
			return took, cmp.Or(err, expect(len(found.Items) > 0, "nothing was found"))
		}, err
	}
}

func billOf(calls int) probe {
	return func(d *daemon) (sample, error) {
		return func() (time.Duration, error) {
			var bill struct {
				Lifetime struct {
					Calls int `json:"unpriced_calls"`
				}
			}
			took, err := d.exchange("/api/cost", nil, &bill)
			return took, cmp.Or(err, expect(bill.Lifetime.Calls == calls, "the bill has %d calls", bill.Lifetime.Calls))
		}, repeat(calls, d.chats(turnsPerChat, hello))
	}
}

func exportLong(d *daemon) (sample, error) {
	c, err := chatOf(d, longHistory)
	return func() (time.Duration, error) {
		return stopwatch(func() error {
			text, err := d.fetch("/api/sessions/" + c.id + "/markdown")
			return cmp.Or(err, expect(len(text) > longHistory/2*len(answer), "the Markdown has %d bytes", len(text)))
		})
	}, err
}
