package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"time"

	"joey/internal/archive/archivetest"
)

var skillsRows = []row{
	{"Plain turn with 50 skills", inMillis, nil, timed(samples, plainGap, amongSkills(50, plainTurns))},
	{"Plain turn with 500 skills", inMillis, nil, timed(samples, plainGap, amongSkills(500, plainTurns))},
	{"`POST /api/tools/read_skill`, a small skill, among 50 skills", inMillis, nil, timed(samples, shortGap, amongSkills(50, readSkill(0)))},
	{"`POST /api/tools/read_skill`, 100 files and 5 MB, among 50 skills", inMillis, nil, timed(samples, shortGap, amongSkills(50, readSkill(100)))},
	{"`POST /api/tools/skill_run`, `print(1)`, under a lasting permission", inMillis, nil, timed(starts, shortGap, runSkill(0))},
	{"`POST /api/tools/skill_run` in a skill of 100 files and 5 MB", inMillis, nil, timed(starts, shortGap, runSkill(100))},
	{"Preview and install of a small skill", inMillis, nil, timed(starts, shortGap, installSkill(0))},
	{"Preview and install of a skill of 100 files and 5 MB", inMillis, nil, timed(starts, shortGap, installSkill(100))},
}

func skillText(name string) string {
	return "---\nname: " + name + "\ndescription: Use when the owner asks for " + name + ", and wants it done the usual way.\n---\nThe steps.\n"
}

// amongSkills copies skills there by hand before a probe.
func amongSkills(count int, then probe) probe {
	return func(d *daemon) (sample, error) {
		for i := range count {
			name := fmt.Sprint("routine-", i)
			if err := writeFile(filepath.Join(d.path(".."), "skills", name, "SKILL.md"), skillText(name)); err != nil {
				return nil, err
			}
		}
		var listed struct{ Items []struct{} }
		if _, err := d.runTool("skill_list", object{}, &listed); err != nil || len(listed.Items) != count {
			return nil, cmp.Or(err, fmt.Errorf("%d skills are listed", len(listed.Items)))
		}
		return then(d)
	}
}

// installSkill installs a skill with a script and so many files of 50 KB, each time over the last.
func installSkill(references int) probe {
	return func(d *daemon) (sample, error) {
		pairs := []string{"SKILL.md", skillText("measured"), "run.py", printOne}
		for i := range references {
			pairs = append(pairs, fmt.Sprintf("references/%d.md", i), strings.Repeat(fmt.Sprintf("A line of reference %04d\n", i), 2000))
		}
		packed := archivetest.Pack(pairs...)
		return func() (time.Duration, error) {
			var preview struct{ ID string }
			return stopwatch(func() error {
				shown, err := drain(d.send(http.MethodPost, "/api/skills/previews/upload", bytes.NewReader(packed)))
				if err := cmp.Or(err, json.Unmarshal(shown, &preview)); err != nil {
					return err
				}
				_, err = drain(d.request("/api/skills/previews/"+preview.ID+"/install", object{"names": []string{"measured"}}))
				return err
			})
		}, nil
	}
}

func (d *daemon) haveSkill(references int) error {
	install, _ := installSkill(references)(d)
	return repeat(1, install)
}

func readSkill(references int) probe {
	return func(d *daemon) (sample, error) {
		return func() (time.Duration, error) {
			var page struct{ Files []string }
			took, err := d.runTool("read_skill", object{"name": "measured"}, &page)
			return took, cmp.Or(err, expect(len(page.Files) == references+2, "it lists %d files", len(page.Files)))
		}, d.haveSkill(references)
	}
}

func runSkill(references int) probe {
	return func(d *daemon) (sample, error) {
		c, err := d.open(d, "")
		if err := cmp.Or(err, d.haveSkill(references)); err != nil {
			return nil, err
		}
		c.decide = func() string { return "allow_always" }
		_, err = c.turn("print a one", call{"skill_run", object{"name": "measured"}})
		return func() (time.Duration, error) {
			var ran struct{ Stdout string }
			took, err := d.runTool("skill_run", object{"name": "measured"}, &ran)
			return took, cmp.Or(err, expect(ran.Stdout == "1\n", "it printed %q", ran.Stdout))
		}, err
	}
}
