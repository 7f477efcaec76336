package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

var likeGrep = atMost(1.5, "≤ 1.5×")

var workspaceRows = []row{
	{"`file_grep` on 1,000 files, over GNU grep, slowest of six patterns", inTimes, likeGrep, alone(grepAmong(1000))},
	{"`file_grep` on 10,000 files, over GNU grep, slowest of six patterns", inTimes, likeGrep, alone(grepAmong(10_000))},
	{"Rise in peak memory from 1 MB to 100 MB: upload, read, grep, snapshot, move, delete, undo, download", inMiB, atMost(5<<20, "≤ 5 MiB"), alone(largeFile)},
	{"`POST /api/tools/file_edit` with its undo record, among 10,000 files", inMillis, nil, timed(samples, shortGap, editAmong(10_000))},
	{"`POST /api/tools/file_glob`, 10,000 files", inMillis, nil, timed(starts, shortGap, globAmong(10_000))},
}

// alone is each for a row with a target, for which the peer has no like.
func alone(take func(*daemon) (figure, error)) measure { return withoutPeer(each(take)) }

func withoutPeer(take measure) measure {
	return func(l *lab, programs []*program) ([]figure, error) {
		figures, err := take(l, programs[:1])
		if err != nil {
			return nil, err
		}
		return append(figures, figure{words: "not measured"})[:len(programs)], nil
	}
}

// plantSources fills the workspace with Go's own source files, which nobody has tuned for.
func (d *daemon) plantSources(count int) error {
	root, err := exec.CommandContext(d.lab.ctx, "go", "env", "GOROOT").Output()
	sources := os.DirFS(strings.TrimSpace(string(root)) + "/src")
	for copies := 0; count > 0 && err == nil; copies++ {
		err = fs.WalkDir(sources, ".", func(path string, entry fs.DirEntry, err error) error {
			if err != nil || count == 0 || entry.IsDir() || filepath.Ext(path) != ".go" {
				return err
			}
			content, err := fs.ReadFile(sources, path)
			count--
			return cmp.Or(err, writeFile(d.path(fmt.Sprintf("copy%d/%s", copies, path)), string(content)))
		})
	}
	return err
}

func grepAmong(count int) func(*daemon) (figure, error) {
	return func(d *daemon) (worst figure, _ error) {
		if err := d.plantSources(count); err != nil {
			return worst, err
		}
		for _, search := range [][2]string{
			{"ErrUnexpectedEOF", ""}, {"not implemented", "-i"}, {"FIXME|XXX|HACK", ""}, {`func \w+Reader\(`, ""}, {`[0-9]{4}-[0-9]{2}-[0-9]{2}`, ""}, {`[A-Z]{3}[a-z]{12}`, ""},
		} {
			ours, theirs, err := d.raceGrep(search[0], search[1] == "-i")
			if err != nil {
				return worst, err
			}
			if ours/theirs > worst.value {
				worst = figure{value: ours / theirs, note: inMillis.show(figure{value: ours}) + " over " + inMillis.show(figure{value: theirs})}
			}
		}
		return worst, nil
	}
}

// raceGrep returns the median times of both, which must find the same number of lines.
func (d *daemon) raceGrep(pattern string, ignoreCase bool) (ours, theirs float64, _ error) {
	var times [2][]time.Duration
	flags := map[bool]string{false: "-rnIE", true: "-rnIEi"}[ignoreCase]
	for range starts {
		var found struct{ Items []struct{} }
		took, err := d.runTool("file_grep", object{"pattern": pattern, "ignore_case": ignoreCase, "limit": 2000}, &found)
		var printed []byte
		tookGNU, errGNU := stopwatch(func() (err error) {
			command := exec.CommandContext(d.lab.ctx, "grep", flags, pattern, d.path("."))
			command.Env = []string{"LC_ALL=C"} // Its quickest.
			printed, err = command.Output()
			return err
		})
		lines := bytes.Count(printed, []byte("\n"))
		if err := cmp.Or(err, errGNU, expect(len(found.Items) == lines, "%s: %d lines, where grep finds %d", pattern, len(found.Items), lines)); err != nil {
			return 0, 0, err
		}
		times[0], times[1] = append(times[0], took), append(times[1], tookGNU)
	}
	return median(times[0]), median(times[1]), nil
}

func editAmong(count int) probe {
	return func(d *daemon) (sample, error) {
		_, err := drain(d.request("/api/grants", object{"tool": "file_edit", "effect": "allow"}))
		filler, draft := strings.Repeat("An ordinary line.\n", 500), 0
		return func() (time.Duration, error) {
			draft++
			took, err := d.runTool("file_edit", object{"path": "notes.md", "old": fmt.Sprint("draft ", draft-1), "new": fmt.Sprint("draft ", draft)}, &struct{}{})
			saved, _ := os.ReadFile(d.path("notes.md"))
			return took, cmp.Or(err, expect(string(saved) == fmt.Sprint(filler, "draft ", draft), "the edit is not in the file"))
		}, errors.Join(err, d.plantSources(count), writeFile(d.path("notes.md"), filler+"draft 0"))
	}
}

func globAmong(count int) probe {
	return func(d *daemon) (sample, error) {
		return func() (time.Duration, error) {
			var found struct{ Items []struct{} }
			took, err := d.runTool("file_glob", object{"pattern": "reader.go"}, &found)
			return took, cmp.Or(err, expect(len(found.Items) > 10, "it found %d files", len(found.Items)))
		}, d.plantSources(count)
	}
}

func largeFile(d *daemon) (figure, error) { return d.peakGrowth(d.handleFile) }

func (d *daemon) handleFile(megabytes int) error {
	const line = "An ordinary line of an ordinary text file, of sixty-four bytes.\n"
	lines, name := megabytes*1e6/len(line), fmt.Sprint(megabytes, ".txt")
	content := strings.Repeat(line, lines) + "The end.\n"
	if _, err := drain(d.send(http.MethodPost, "/api/uploads?folder=.&name="+name, strings.NewReader(content))); err != nil {
		return err
	}
	var page struct{ Content string }
	var found struct{ Items []struct{ Line int } }
	var removed struct{ Undo string }
	for _, step := range []func() (time.Duration, error){
		func() (time.Duration, error) {
			return d.runTool("file_read", object{"path": name, "line": lines + 1}, &page)
		},
		func() (time.Duration, error) {
			return d.runTool("file_grep", object{"path": name, "pattern": "end"}, &found)
		},
		func() (time.Duration, error) { return d.exchange("/api/snapshots", object{"name": name}, &struct{}{}) },
		func() (time.Duration, error) {
			return d.exchange("/api/workspace/move", object{"moves": []object{{"from": name, "to": "old/" + name}}}, &struct{}{})
		},
		func() (time.Duration, error) {
			return d.exchange("/api/workspace/delete", object{"paths": []string{"old"}}, &removed)
		},
		func() (time.Duration, error) {
			return d.exchange("/api/undo", object{"call": removed.Undo}, &struct{}{})
		},
	} {
		if _, err := step(); err != nil {
			return err
		}
	}
	back, err := d.fetch("/api/workspace/file?path=old/" + name)
	return cmp.Or(err, expect(string(back) == content && page.Content == "The end.\n" && len(found.Items) == 1 && found.Items[0].Line == lines+1,
		"%d bytes came back, the read gave %.40q and the search %v", len(back), page.Content, found))
}
