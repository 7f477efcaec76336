package app

import (
	"fmt"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// dropStartUpPages unmaps the program's code and constants, so that what only starting up needed, which is
// some of every library, is no longer resident. The rest comes back from the system's cache as it is used.
func dropStartUpPages() {
	program, _ := os.Executable()
	smaps, _ := os.ReadFile("/proc/self/smaps")
	for _, span := range untouched(string(smaps), program) {
		_, _, _ = unix.Syscall(unix.SYS_MADVISE, span[0], span[1]-span[0], unix.MADV_DONTNEED)
	}
}

// untouched returns the read-only mappings of a file that still hold just what the file does.
// On Android one of them has had its addresses filled in, and dropping it would lose those.
func untouched(smaps, file string) (spans [][2]uintptr) {
	var span [2]uintptr
	var pure bool
	for line := range strings.Lines(smaps) {
		switch fields := strings.Fields(line); {
		case len(fields) < 2:
		case !strings.HasSuffix(fields[0], ":"):
			_, err := fmt.Sscanf(fields[0], "%x-%x", &span[0], &span[1])
			pure = err == nil && !strings.Contains(fields[1], "w") && strings.HasPrefix(file, "/") && strings.HasSuffix(line, " "+file+"\n")
		case fields[0] == "Anonymous:":
			pure = pure && fields[1] == "0"
		case fields[0] == "Swap:" && pure && fields[1] == "0":
			spans = append(spans, span)
		}
	}
	return spans
}
