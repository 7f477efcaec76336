// Command forbidden does three everyday things for which Android would kill it.
package main

import (
	"os"
	"os/exec"

	"golang.org/x/sys/unix"
)

func main() {
	_, _ = exec.LookPath("sh")
	_ = unix.Statx(unix.AT_FDCWD, ".", 0, unix.STATX_SIZE, &unix.Statx_t{})
	if root, err := os.OpenRoot("."); err == nil {
		_ = root.Chmod("phone", 0o700)
	}
}
