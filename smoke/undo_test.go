package smoke_test

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"joey/internal/server/apitest"
)

func TestWhatAKilledCommandChangedCanBeUndone(t *testing.T) {
	r := running(t)
	r.write("workspace/letter", "whole")
	r.write("workspace/photos/one", "picture")
	r.model.On("tidy", shell(`echo half >letter; rm photos/one; echo yes >begun; sleep 120`), say("Over."))
	turn := r.approved("tidy")
	eventually(t, "the command runs", func() bool { return r.read("workspace/begun") != "" })
	r.kill()

	calls := r.start().Get("/api/undo?session_id="+turn.Session).Is("items.#", 1)
	r.Do("POST /api/undo", object{"turn": calls.Text("items.0.turn")}).Is("done", true).Is("restored", 3)
	r.kill()
	equal(t, []string{r.read("workspace/letter"), r.read("workspace/photos/one"), r.read("workspace/begun")}, "whole", "picture", "")
	r.start().Send(turn.Session, "hello").Ends("end_turn")
	apitest.Parse(t, string(r.model.Latest().Body)).Has("", "used undo", "photos/one")
}

func TestKillsDuringSnapshotsAndRestoresLoseNothing(t *testing.T) {
	r := running(t)
	const files = 60
	content := func(version, file int) string { return strings.Repeat(fmt.Sprintln(version, file), 2000) }
	name := func(file int) string { return fmt.Sprintf("workspace/%d/%d", file%5, file) }
	fill := func(version int) {
		for file := range files {
			r.write(name(file), content(version, file))
		}
	}
	holds := func(version int) {
		t.Helper()
		for file := range files {
			equal(t, []string{r.read(name(file))}, content(version, file))
		}
	}
	// The request is not waited for, so that the kill lands somewhere in its work.
	killDuring := func(path string, after time.Duration) {
		conn := r.post(path)
		time.Sleep(after)
		r.kill()
		must(t, conn.Close())
		r.start()
	}
	fill(0)
	first := r.Do("POST /api/snapshots", nil).Text("id")
	for version := 1; version <= 8; version++ {
		after := time.Duration(version*version) * time.Millisecond
		fill(version)
		killDuring("/api/snapshots", after/2)
		latest, records := r.Do("POST /api/snapshots", nil).Text("id"), len(r.Get("/api/undo").List("items"))
		killDuring("/api/snapshots/"+first+"/restore", after)
		if calls := r.Get("/api/undo"); len(calls.List("items")) > records {
			r.Do("POST /api/undo", object{"call": calls.Text("items.-1.call")}).Is("done", true)
		}
		holds(version)
		r.Do("POST /api/snapshots/"+first+"/restore", nil)
		holds(0)
		r.Do("POST /api/snapshots/"+latest+"/restore", nil)
		holds(version)
	}
	r.kill()
	r.intact()
}

// post sends a request with no body, and leaves its reply unread.
func (r *rig) post(path string) net.Conn {
	conn, err := net.Dial("tcp", strings.TrimPrefix(r.URL, "http://"))
	must(r.t, err)
	_, err = fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nContent-Length: 0\r\n\r\n", path, r.Token)
	must(r.t, err)
	return conn
}

func TestFullDiskStopsAChangeThatCouldNotBeUndone(t *testing.T) {
	r := running(t)
	// The database stays under this size, and the file does not.
	const tight = 6 << 20
	room := func(bytes uint64) {
		must(t, unix.Prlimit(r.daemon.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: bytes, Max: unix.RLIM_INFINITY}, nil))
	}
	video := strings.Repeat("frame\n", 2*tight/6)
	r.write("workspace/video", video)
	room(tight)
	r.approvedShell("rm video").Is("code", "disk_full")
	r.Try("POST /api/workspace/delete", object{"paths": []string{"video"}}).Refused(507, "disk_full")
	r.Try("POST /api/snapshots", nil).Refused(507, "disk_full")
	litter, err := filepath.Glob(r.home + "/history/*")
	must(t, err)
	equal(t, litter)
	r.Get("/api/snapshots").Is("items", "[]")

	room(unix.RLIM_INFINITY)
	r.write("workspace/a note", "words")
	undo := object{"call": r.Do("POST /api/workspace/delete", object{"paths": []string{"a note", "video"}}).Text("undo")}
	room(tight)
	r.Try("POST /api/undo", undo).Refused(507, "disk_full")
	left, err := os.ReadDir(r.home + "/workspace")
	if must(t, err); len(left) != 1 {
		t.Errorf("the workspace holds %v, and not just the note", left)
	}
	room(unix.RLIM_INFINITY)
	r.Do("POST /api/undo", undo).Is("done", true).Is("restored", 1)
	equal(t, []string{r.read("workspace/a note"), r.read("workspace/video")}, "words", video)
}

func TestHistoryIsPrunedByItself(t *testing.T) {
	r := running(t)
	r.Do("PATCH /api/settings", object{"workspace": object{"history_mb": 1}})
	for i := range 5 {
		r.write("workspace/log", strings.Repeat(fmt.Sprint(i), 400<<10))
		r.Do("POST /api/workspace/delete", object{"paths": []string{"log"}})
	}
	eventually(t, "two versions are left", func() bool {
		packs, _ := os.ReadDir(r.home + "/history")
		size := 0
		for _, pack := range packs {
			size += len(r.read("history/" + pack.Name()))
		}
		return size < 1<<20
	})
	r.Do("POST /api/undo", object{"call": r.Get("/api/undo").Is("items.#", 2).Text("items.0.call")})
	equal(t, []string{r.read("workspace/log")}, strings.Repeat("3", 400<<10))
}
