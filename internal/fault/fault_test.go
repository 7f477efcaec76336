package fault_test

import (
	"errors"
	"fmt"
	"io/fs"
	"syscall"
	"testing"

	"joey/internal/fault"
	"joey/internal/fault/faulttest"
)

func TestFrom(t *testing.T) {
	known := &fault.Error{Code: "known", Message: "It broke.", Fix: "Mend it.", Cause: errors.New("for the log")}
	if got := fault.From(fmt.Errorf("wrapped: %w", known)).Error(); got != "It broke. Mend it." {
		t.Errorf("got %q", got)
	}
	faulttest.Want(t, &fs.PathError{Err: syscall.ENOSPC}, "disk_full", "Free some space")
	faulttest.Want(t, errors.New("odd"), "internal", "odd")
}
