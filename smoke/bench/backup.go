package main

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"net/http"
	"os"
	"syscall"
	"time"

	"github.com/prometheus/procfs"
)

var backupRows = []row{
	{"Backup of 100 files and 100 messages", inMillis, nil, timed(starts, shortGap, backingUp(100))},
	{"Backup of 10,000 files and 10,000 messages", inMillis, nil, timed(3, shortGap, backingUp(10_000))},
	{"Restore of 100 files and 100 messages into an empty daemon", inMillis, nil, timed(starts, shortGap, restoring(100))},
	{"Restore of 10,000 files and 10,000 messages into an empty daemon", inMillis, nil, timed(3, shortGap, restoring(10_000))},
	{"Peak memory of a backup of 10,000 files and 10,000 messages", inMiB, nil, each(backupPeak)},
	{"Peak memory of a restore of 10,000 files and 10,000 messages", inMiB, nil, each(restorePeak)},
	{"Peak memory of a backup and restore of a 100 MB file, less that of a 1 MB one", inMiB, nil, each(largeBackup)},
}

// fill gives a daemon so many source files and so many messages.
func (d *daemon) fill(count int) error {
	_, err := d.importMessages(exportOf(count), count)
	return cmp.Or(err, d.plantSources(count))
}

func (d *daemon) backup(files int) (file []byte, _ time.Duration, _ error) {
	took, err := stopwatch(func() (err error) {
		file, err = drain(d.send(http.MethodPost, "/api/backup", nil))
		return err
	})
	var status struct{ Last struct{ Files, Size int } }
	_, statusErr := d.exchange("/api/backup", nil, &status)
	return file, took, cmp.Or(err, statusErr, expect(status.Last.Files == files && status.Last.Size == len(file), "the backup is %+v", status.Last))
}

func (d *daemon) restore(file []byte, files, messages int) (time.Duration, error) {
	var report struct {
		Data  struct{ Added struct{ Messages int } }
		Files struct{ Added int }
	}
	took, err := stopwatch(func() error {
		reply, err := drain(d.send(http.MethodPost, "/api/backup/restore", bytes.NewReader(file)))
		return cmp.Or(err, json.Unmarshal(reply, &report))
	})
	return took, cmp.Or(err, expect(report.Files.Added == files && report.Data.Added.Messages == messages, "the restore added %+v", report))
}

func backingUp(count int) probe {
	return func(d *daemon) (sample, error) {
		return func() (time.Duration, error) {
			_, took, err := d.backup(count)
			return took, err
		}, d.fill(count)
	}
}

func restoring(count int) probe {
	return func(d *daemon) (sample, error) {
		fillErr := d.fill(count)
		file, _, err := d.backup(count)
		return func() (time.Duration, error) {
			empty, err := d.lab.launch(d.program, defaults)
			if err != nil {
				return 0, err
			}
			defer empty.stop(syscall.SIGKILL)
			return empty.restore(file, count, count)
		}, cmp.Or(fillErr, err)
	}
}

func (d *daemon) highWater() (figure, error) {
	process, err := procfs.NewProc(d.process.Process.Pid)
	if err != nil {
		return figure{}, err
	}
	status, err := process.NewStatus()
	return figure{value: float64(status.VmHWM)}, err
}

func backupPeak(d *daemon) (figure, error) {
	fillErr := d.fill(10_000)
	d.stop(syscall.SIGTERM) // The import has a peak of its own.
	_, startErr := d.start()
	if _, _, err := d.backup(10_000); cmp.Or(fillErr, startErr, err) != nil {
		return figure{}, cmp.Or(fillErr, startErr, err)
	}
	return d.highWater()
}

func restorePeak(d *daemon) (figure, error) {
	fillErr := d.fill(10_000)
	file, _, backupErr := d.backup(10_000)
	empty, err := d.lab.launch(d.program, defaults)
	if err := cmp.Or(fillErr, backupErr, err); err != nil {
		return figure{}, err
	}
	if _, err := empty.restore(file, 10_000, 10_000); err != nil {
		return figure{}, err
	}
	return empty.highWater()
}

func largeBackup(d *daemon) (figure, error) {
	return d.peakGrowth(func(megabytes int) error {
		video := make([]byte, megabytes*1e6)
		_, _ = rand.Read(video)
		writeErr := writeFile(d.path("video.mp4"), string(video))
		file, _, err := d.backup(1)
		if err := cmp.Or(writeErr, err, os.Remove(d.path("video.mp4"))); err != nil {
			return err
		}
		_, err = d.restore(file, 1, 0)
		return err
	})
}
