package proc

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"time"
)

// A child carries its tag twice: in this variable, and as an open file on descriptor 3.
// Programs often drop one of the two, and seldom both. Unlike a process ID, a tag is never reused.
const tagVariable = "JOEY_CHILD"

// sweepRounds lets a sweep catch what was forked while it looked.
const sweepRounds = 20

// sweep kills every process that carries the tag, with its group, and removes the tag.
func sweep(tag string) {
	for round := 0; round < sweepRounds && killTagged(tag); round++ {
		time.Sleep(5 * time.Millisecond)
	}
	_ = os.Remove(tag)
}

func killTagged(tag string) (found bool) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil || !carries(filepath.Join("/proc", entry.Name()), tag) {
			continue
		}
		// The daemon carries a tag itself if a command restarted it.
		if group, err := syscall.Getpgid(pid); err == nil && group > 1 && group != syscall.Getpgrp() {
			_ = syscall.Kill(-group, syscall.SIGKILL)
			found = true
		}
	}
	return found
}

func carries(process, tag string) bool {
	if target, _ := os.Readlink(process + "/fd/3"); target == tag {
		return true
	}
	environ, _ := os.ReadFile(process + "/environ")
	return bytes.Contains(environ, []byte(tagVariable+"="+tag+"\x00"))
}
