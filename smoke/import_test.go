package smoke_test

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func (r *rig) sizeOf(name string) int64 {
	info, err := os.Stat(filepath.Join(r.home, name))
	if err != nil {
		return 0
	}
	return info.Size()
}

// manyMessages is the frozen sample with a conversation that takes it far past the limit of other requests.
func manyMessages(t *testing.T, messages int) string {
	sample, err := os.ReadFile("../internal/export/testdata/version-1.json")
	must(t, err)
	var more bytes.Buffer
	for n := range messages {
		fmt.Fprintf(&more, `{"conversation":"c2","turn":"t","created_at":"2026-01-01T00:00:00Z","body":{"role":%q,"text":%q}},`,
			[]string{"user", "assistant"}[n%2], strings.Repeat("-", 2000))
	}
	return strings.Replace(string(sample), `"messages":[`, `"messages":[`+more.String(), 1)
}

func TestAKillDuringAnImportLeavesTheOldDataWhole(t *testing.T) {
	r := running(t)
	const messages, megabyte = 10_000, 1 << 20
	session, document := r.Send("", "hello").Ends("end_turn").Session, manyMessages(t, messages)
	before := r.Get("/api/export").String()

	// The first kill comes while the file is read, and the second while its rows are written.
	for _, growing := range []string{"importing/staged.db", "joey.db-wal"} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, r.URL+"/api/import", strings.NewReader(document))
		must(t, err)
		request.Header.Set("Authorization", "Bearer "+r.Token)
		start, ended := r.sizeOf(growing), make(chan string, 1)
		go func() {
			response, err := http.DefaultTransport.RoundTrip(request)
			if err != nil {
				ended <- ""
				return
			}
			_ = response.Body.Close()
			ended <- response.Status
		}()
		for r.sizeOf(growing) < start+megabyte && len(ended) == 0 {
			time.Sleep(100 * time.Microsecond)
		}
		r.kill()
		if status := <-ended; status != "" {
			t.Fatalf("the import ended with %s before %s grew", status, growing)
		}
		r.start().intact()
		// A loaded machine may put the kill off until after the commit.
		if after := r.Get("/api/export"); after.String() != before {
			t.Logf("the kill for %s came after the commit", growing)
			after.Is("messages.#", messages+8).Is("memories.#", 3).Is("inbox.#", 1)
		}
		if left := r.sizeOf("importing/staged.db"); left > 0 {
			t.Errorf("%d bytes of the staged copy are left", left)
		}
	}

	r.Do("POST /api/import", document)
	r.Get("/api/export").Is("messages.#", messages+8).Is("skills.#", 1).Is("settings.identity.name", "Roo")
	r.Send(session, "hello").Ends("end_turn")
}

func TestAFullDiskDuringAnImportLeavesTheOldDataWhole(t *testing.T) {
	r := running(t)
	limit := func(bytes uint64) {
		must(t, unix.Prlimit(r.daemon.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: bytes, Max: unix.RLIM_INFINITY}, nil))
	}
	r.Send("", "hello").Ends("end_turn")
	document, before := manyMessages(t, 1000), r.Get("/api/export").String()
	// Each try gets further than the last.
	refusals := 0
	for size := uint64(64 << 10); ; size += size / 4 {
		limit(size)
		reply := r.Try("POST /api/import", document)
		limit(unix.RLIM_INFINITY)
		if reply.Status == http.StatusOK {
			break
		}
		refusals++
		reply.Refused(http.StatusInsufficientStorage, "disk_full")
		r.Get("/api/export").Is("", before)
		if t.Failed() {
			return
		}
	}
	if r.intact(); refusals == 0 {
		t.Error("the disk was never full")
	}
	r.Get("/api/export").Is("messages.#", 1008)
}
