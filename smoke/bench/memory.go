package main

import (
	"cmp"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"time"
)

var memoryRows = []row{
	{`Request for "hello" with a full profile, 1,000 calls in the log and 50 skills`, inBytes, atMost(8999, "< 9,000 B"), alone(fullHello)},
	{"`POST /api/tools/memory_store`, synced", inMillis, nil, timed(samples, shortGap, storeParcels)},
	{"Turn that memories ride with, a full profile and 100 stored", inMillis, nil, timed(samples, shortGap, remindedTurns(100))},
	{"Turn that memories ride with, a full profile and 10,000 stored", inMillis, nil, timed(samples, shortGap, remindedTurns(10_000))},
}

func (d *daemon) fillProfile() error {
	for n := range 90 {
		line := object{"text": fmt.Sprintf("Takes the %d bus on some days, and prefers a seat by the window", n), "note": []string{"user", "fact", "journal"}[n%3]}
		if _, err := drain(d.request("/api/memory", line)); err != nil {
			return err
		}
	}
	return nil
}

func fullHello(d *daemon) (figure, error) {
	_, err := drain(d.send(http.MethodPatch, "/api/settings", strings.NewReader(`{"permissions":{"mode":"auto"}}`)))
	err = cmp.Or(err, d.fillProfile())
	for n := 0; n < 1000 && err == nil; n++ {
		_, err = d.runTool("file_write", object{"path": fmt.Sprintf("notes/%d.txt", n%100), "content": fmt.Sprint(n)}, nil)
	}
	for n := range 50 {
		name := fmt.Sprint("monthly-report-", n)
		text := fmt.Sprintf("---\nname: %s\ndescription: %s\n---\nSteps.\n", name, strings.Repeat("Sums up a month of receipts as a table. ", 6))
		err = cmp.Or(err, writeFile(filepath.Join(d.home, ".joey/skills", name, "SKILL.md"), text))
	}
	if err != nil {
		return figure{}, err
	}
	_, r, err := d.greet("")
	if err != nil {
		return figure{}, err
	}
	for _, part := range []string{"JOURNAL", "notes/99.txt", "monthly-report-0"} {
		err = cmp.Or(err, expect(strings.Contains(toJSON(r.Messages), part), "the request lacks %s", part))
	}
	return figure{value: float64(r.size)}, err
}

func storeParcels(d *daemon) (sample, error) {
	stored := 0
	return func() (time.Duration, error) {
		stored++
		return d.runTool("memory_store", object{"text": parcel(stored)}, nil)
	}, nil
}

func remindedTurns(entries int) probe {
	return func(d *daemon) (sample, error) {
		store, _ := storeParcels(d)
		asked := 0
		return d.chats(turnsPerChat, func(c *chat) (time.Duration, error) {
			asked++
			took, err := c.turn(fmt.Sprintf("Where is the parcel with the label %d?", 1000+asked))
			r, unseen := d.model.latest()
			if err := cmp.Or(err, unseen); err != nil {
				return 0, err
			}
			return took, expect(strings.Contains(toJSON(r.Messages), parcel(asked)), "the memory did not ride")
		}), cmp.Or(d.fillProfile(), repeat(entries, store))
	}
}
