package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/prometheus/procfs"
)

func helloSize(d *daemon) (figure, error) {
	_, r, err := d.greet("")
	if err != nil {
		return figure{}, err
	}
	var missing []string
	if d.unreachable != nil {
		missing, err = d.unreachable(d, r)
	}
	return figure{value: float64(r.size), note: fmt.Sprintf("%d tools", len(r.Tools))},
		cmp.Or(err, expect(len(missing) == 0, "the model cannot reach %v", missing))
}

func installedSize(d *daemon) (figure, error) {
	info, err := os.Stat(d.binary)
	if err != nil {
		return figure{}, err
	}
	return figure{value: float64(info.Size())}, nil
}

// diskBytes is a mean. Files are flushed between turns, as they would be between a person's
// messages: the kernel counts a page that is written twice only if it was flushed in between.
func diskBytes(d *daemon) (figure, error) {
	turn, err := readingTurns(d)
	if err != nil {
		return figure{}, err
	}
	before, err := d.written()
	if err == nil {
		err = repeat(d.diskTurns, func() (time.Duration, error) { return 0, flushThen(d.home, turn) })
	}
	if err != nil {
		return figure{}, err
	}
	after, err := d.written()
	return figure{value: float64(after-before) / float64(d.diskTurns)},
		cmp.Or(err, expect(after > before, "no write was counted; set TMPDIR to a folder on a disk"))
}

func flushThen(dir string, turn sample) error {
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		var file *os.File
		if err == nil && entry.Type().IsRegular() {
			if file, err = os.Open(path); err == nil {
				err = errors.Join(file.Sync(), file.Close())
			}
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil // The program has just renamed it.
		}
		return err
	})
	if err == nil {
		_, err = turn()
	}
	return err
}

func (d *daemon) written() (uint64, error) {
	process, err := procfs.NewProc(d.process.Process.Pid)
	if err != nil {
		return 0, err
	}
	counts, err := process.IO()
	return counts.WriteBytes, err
}
