package main

import (
	"bytes"
	"cmp"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/prometheus/procfs"
)

var exportRows = []row{
	{"`POST /api/import`, 1,000 messages", inMillis, nil, timed(starts, shortGap, importing(longHistory))},
	{"`POST /api/import`, 100,000 messages", inMillis, nil, timed(3, shortGap, importing(hugeHistory))},
	{"Longest wait of another write during that import", inMillis, nil, each(waitDuringImport)},
	{"`GET /api/export`, 1,000 messages", inMillis, nil, timed(starts, shortGap, exporting(longHistory))},
	{"`GET /api/export`, 100,000 messages", inMillis, nil, timed(3, shortGap, exporting(hugeHistory))},
	{"Peak memory of import, export and indexing, 100,000 messages less 10,000", inMiB, atMost(4<<20, "flat: ≤ 4 MiB"), alone(peakGrowth)},
	{"Export, import into an empty daemon and export again, 100,000 messages", inWords, claim("the same bytes"), alone(roundTrip)},
}

// exportOf has turns of four messages and a call. Half are in one conversation, and the rest in many.
func exportOf(messages int) []byte {
	const at, perTurn = "2026-01-01T12:00:00Z", 4
	lists := map[string][]object{}
	var conversation string
	for n := range messages / perTurn {
		id := fmt.Sprintf("%036d", n)
		if n == 0 || n >= messages/perTurn/2 && n%5 == 0 {
			conversation = id
			lists["conversations"] = append(lists["conversations"], object{"id": id, "title": "Notes", "created_at": at, "updated_at": at})
		}
		input, data := toJSON(object{"path": "notes.txt"}), toJSON(object{"content": strings.Repeat("A line of the notes.\n", 25)})
		lists["calls"] = append(lists["calls"], object{
			"id": id, "conversation": conversation, "created_at": at, "source": "api", "tool": "file_read", "risk": "safe",
			"summary": "Read notes.txt", "decision": "tier", "input": input, "result": object{"status": "ok", "data": data},
		})
		for _, body := range []object{
			{"role": "user", "text": fmt.Sprint("What do my notes say about job ", n, "?")},
			{"role": "assistant", "calls": []object{{"id": id, "name": "file_read", "arguments": input}}},
			{"role": "tool", "text": data, "answers": object{"id": id, "name": "file_read"}},
			{"role": "assistant", "text": answer},
		} {
			lists["messages"] = append(lists["messages"], object{"conversation": conversation, "turn": id, "created_at": at, "body": body})
		}
	}
	return []byte(toJSON(object{
		"format": "joey-export", "version": 1, "conversations": lists["conversations"], "calls": lists["calls"], "messages": lists["messages"],
	}))
}

func (d *daemon) importMessages(document []byte, messages int) (time.Duration, error) {
	return stopwatch(func() error {
		report, err := drain(d.send(http.MethodPost, "/api/import", bytes.NewReader(document)))
		added, _, _ := strings.Cut(string(report), `"skipped"`)
		return cmp.Or(err, expect(strings.Contains(added, fmt.Sprintf(`"messages":%d}`, messages)), "the report is %s", report))
	})
}

// importing gives each sample an empty daemon.
func importing(messages int) probe {
	return func(d *daemon) (sample, error) {
		document := exportOf(messages)
		return func() (time.Duration, error) {
			empty, err := d.lab.launch(d.program, defaults)
			if err != nil {
				return 0, err
			}
			defer empty.stop(syscall.SIGKILL)
			return empty.importMessages(document, messages)
		}, nil
	}
}

func exporting(messages int) probe {
	return func(d *daemon) (sample, error) {
		_, err := d.importMessages(exportOf(messages), messages)
		return func() (time.Duration, error) {
			var document []byte
			took, err := stopwatch(func() (err error) {
				document, err = d.fetch("/api/export")
				return err
			})
			found := bytes.Count(document, []byte(`"role":`))
			return took, cmp.Or(err, expect(found == messages, "the export has %d messages", found))
		}, err
	}
}

func waitDuringImport(d *daemon) (figure, error) {
	document, ended := exportOf(hugeHistory), make(chan error, 1)
	go func() {
		_, err := d.importMessages(document, hugeHistory)
		ended <- err
	}()
	var longest time.Duration
	for len(ended) == 0 {
		took, err := stopwatch(func() error {
			_, err := drain(d.send(http.MethodDelete, "/api/inbox/none", nil))
			return err
		})
		if err != nil {
			return figure{}, err
		}
		longest = max(longest, took)
		d.lab.sleep(shortGap)
	}
	return figure{value: float64(longest)}, <-ended
}

func peakGrowth(d *daemon) (figure, error) {
	var peaks [2]figure
	for i, messages := range []int{hugeHistory / 10, hugeHistory} {
		fresh, err := d.lab.launch(d.program, defaults)
		if err != nil {
			return figure{}, err
		}
		if _, err := fresh.imported(exportOf(messages), messages); err != nil {
			return figure{}, err
		}
		// Indexing follows by itself, but would have begun only during the longer work.
		if _, err := fresh.fetch("/api/search?q=absent"); err != nil {
			return figure{}, err
		}
		process, err := procfs.NewProc(fresh.process.Process.Pid)
		if err != nil {
			return figure{}, err
		}
		status, err := process.NewStatus()
		if peaks[i].value = float64(status.VmHWM); err != nil {
			return figure{}, err
		}
	}
	return figure{value: peaks[1].value - peaks[0].value, note: inMiB.show(peaks[1]) + " less " + inMiB.show(peaks[0])}, nil
}

// imported returns the daemon's export once it has taken a document in.
func (d *daemon) imported(document []byte, messages int) ([]byte, error) {
	if _, err := d.importMessages(document, messages); err != nil {
		return nil, err
	}
	return d.fetch("/api/export")
}

func roundTrip(d *daemon) (figure, error) {
	first, err := d.imported(exportOf(hugeHistory), hugeHistory)
	if err != nil {
		return figure{}, err
	}
	empty, err := d.lab.launch(d.program, defaults)
	if err != nil {
		return figure{}, err
	}
	// Its own model would be kept in place of the first one's.
	empty.stop(syscall.SIGTERM)
	if err := writeFile(filepath.Join(empty.home, ".joey", "config.json"), "{}"); err != nil {
		return figure{}, err
	}
	if _, err := empty.start(); err != nil {
		return figure{}, err
	}
	second, err := empty.imported(first, hugeHistory)
	if !bytes.Equal(first, second) {
		return figure{value: 1, words: fmt.Sprintf("%d bytes, then %d others", len(first), len(second))}, err
	}
	return figure{words: "the same " + inMB.show(figure{value: float64(len(first))})}, err
}
