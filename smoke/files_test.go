package smoke_test

import (
	"os"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

func TestAWriteOnAFullDiskIsWholeOrDoesNotHappen(t *testing.T) {
	r := running(t)
	r.Do("PATCH /api/settings", object{"permissions": object{"mode": "auto"}})
	// The database stays under this size, and the new content does not.
	const tight = 6 << 20
	old := strings.Repeat("a", 1<<10)
	r.write("workspace/letter", old)
	must(t, unix.Prlimit(r.daemon.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: tight, Max: unix.RLIM_INFINITY}, nil))

	r.Do("POST /api/tools/file_edit", object{"path": "letter", "old": "a", "new": strings.Repeat("b", 7<<10), "all": true}).Is("code", "disk_full")
	large, version := strings.Repeat("b", tight+1), r.Get("/api/workspace/text?path=letter").Text("version")
	r.Try("PUT /api/workspace/text", object{"path": "letter", "content": large, "version": version}).Refused(507, "disk_full")
	r.Try("PUT /api/workspace/text", object{"path": "new/letter", "content": large}).Refused(507, "disk_full")
	equal(t, []string{r.read("workspace/letter")}, old)
	left, err := os.ReadDir(r.home + "/workspace")
	if must(t, err); len(left) != 1 {
		t.Errorf("the workspace holds %v, and not just the letter", left)
	}
	r.Do("POST /api/tools/file_edit", object{"path": "letter", "old": "a", "new": "b", "all": true}).Is("status", "ok")
}
