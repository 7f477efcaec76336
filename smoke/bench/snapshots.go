package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

var likeGit = atMost(1, "≤ 1×")

var snapshotsRows = []row{
	{"Snapshot after one changed file among 1,000, over `git add -A && git commit`", inTimes, likeGit, alone(snapshotAmong(1000))},
	{"Snapshot after one changed file among 10,000, over `git add -A && git commit`", inTimes, likeGit, alone(snapshotAmong(10_000))},
	{"First snapshot of 10,000 files", inMillis, nil, each(firstSnapshot)},
	{"What undo adds to a shell call among 10,000 files", inMillis, nil, each(shellCost)},
	{"Restoring a snapshot of 10,000 files after one has changed", inMillis, nil, timed(samples, shortGap, restoreAmong(10_000, 1))},
	{"The same after 1,000 have changed", inMillis, nil, timed(starts, shortGap, restoreAmong(10_000, 1000))},
}

// planted is a workspace of source files, and their paths.
type planted struct {
	*daemon
	files []string
	edits int
}

func (d *daemon) plant(count int) (*planted, error) {
	p := &planted{daemon: d}
	if err := d.plantSources(count); err != nil {
		return nil, err
	}
	return p, filepath.WalkDir(d.path("."), func(path string, entry os.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			p.files = append(p.files, path)
		}
		return err
	})
}

// edit adds a line to another file each time, somewhere else in the tree.
func (p *planted) edit() error {
	const stride = 97
	p.edits++
	path := p.files[p.edits*stride%len(p.files)]
	content, err := os.ReadFile(path)
	return cmp.Or(err, os.WriteFile(path, fmt.Appendln(content, "// Edit", p.edits), 0o600))
}

func (p *planted) snapshot() (id string, _ time.Duration, _ error) {
	var taken struct {
		ID    string
		Files int
	}
	took, err := p.exchange("/api/snapshots", object{}, &taken)
	return taken.ID, took, cmp.Or(err, expect(taken.Files == len(p.files), "the snapshot has %d files", taken.Files))
}

// git keeps its repository apart, so that both see the same tree. It does no housekeeping, which would slow it.
func (p *planted) git(args ...string) error {
	command := exec.CommandContext(p.lab.ctx, "git", append([]string{"-c", "user.name=Bench", "-c", "user.email=bench@example.com", "-c", "maintenance.auto=false"}, args...)...)
	command.Dir, command.Env = p.path("."), []string{"GIT_DIR=" + p.home + "/git", "GIT_WORK_TREE=" + p.path("."), "GIT_CONFIG_NOSYSTEM=1"}
	said, err := command.CombinedOutput()
	return expect(err == nil, "git %s: %v: %s", args[0], err, said)
}

// commit fails if nothing has changed.
func (p *planted) commit() error { return cmp.Or(p.git("add", "-A"), p.git("commit", "-qm", "Edit")) }

func snapshotAmong(count int) func(*daemon) (figure, error) {
	return func(d *daemon) (figure, error) {
		p, err := d.plant(count)
		if err != nil {
			return figure{}, err
		}
		// Git reads again each file that is from the same second as its index.
		d.lab.sleep(time.Second)
		last, _, err := p.snapshot()
		if err := cmp.Or(err, p.git("init", "-q"), p.commit()); err != nil {
			return figure{}, err
		}
		var times [2][]time.Duration
		for range samples {
			editErr := p.edit()
			d.lab.sleep(shortGap)
			id, took, err := p.snapshot()
			d.lab.sleep(shortGap)
			tookGit, gitErr := stopwatch(p.commit)
			if err := cmp.Or(editErr, err, gitErr, p.differs(last, 1), p.differs(id, 0)); err != nil {
				return figure{}, err
			}
			last, times[0], times[1] = id, append(times[0], took), append(times[1], tookGit)
		}
		ours, theirs := figure{value: median(times[0])}, figure{value: median(times[1])}
		return figure{value: ours.value / theirs.value, note: inMillis.show(ours) + " over " + inMillis.show(theirs)}, nil
	}
}

func (p *planted) differs(id string, want int) error {
	var changes struct{ Total int }
	_, err := p.exchange("/api/snapshots/"+id+"/changes", nil, &changes)
	return cmp.Or(err, expect(changes.Total == want, "%d files differ from the snapshot, not %d", changes.Total, want))
}

func firstSnapshot(d *daemon) (figure, error) {
	p, err := d.plant(10_000)
	if err != nil {
		return figure{}, err
	}
	_, took, err := p.snapshot()
	tookGit, gitErr := stopwatch(func() error { return cmp.Or(p.git("init", "-q"), p.commit()) })
	return figure{value: float64(took), note: "once; git takes " + inMillis.show(figure{value: float64(tookGit)})}, cmp.Or(err, gitErr)
}

// shellCost runs one command in the empty workspace, and again in a full one.
func shellCost(d *daemon) (figure, error) {
	run, err := shellCommand("echo hello", "hello\n", 0)(d)
	var medians [2]float64
	for i := 0; i < len(medians) && err == nil; i++ {
		var times []time.Duration
		err = cmp.Or(d.plantSources(i*10_000), repeat(samples, func() (time.Duration, error) {
			d.lab.sleep(shortGap)
			took, err := run()
			times = append(times, took)
			return took, err
		}))
		medians[i] = median(times)
	}
	return figure{value: medians[1] - medians[0]}, err
}

func restoreAmong(count, changed int) probe {
	return func(d *daemon) (sample, error) {
		p, err := d.plant(count)
		if err != nil {
			return nil, err
		}
		id, _, err := p.snapshot()
		return func() (time.Duration, error) {
			editErr := repeat(changed, func() (time.Duration, error) { return 0, p.edit() })
			var outcome struct{ Restored int }
			took, err := p.exchange("/api/snapshots/"+id+"/restore", object{}, &outcome)
			return took, cmp.Or(editErr, err, expect(outcome.Restored == changed, "%d files were restored", outcome.Restored), p.differs(id, 0))
		}, err
	}
}
