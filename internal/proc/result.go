package proc

import (
	"fmt"
	"time"

	"joey/internal/fault"
)

// Result is how a process ended.
type Result struct {
	ExitCode  int    `json:"exit_code"`
	Stdout    string `json:"stdout"`
	Stderr    string `json:"stderr"`
	TimedOut  bool   `json:"timed_out"`
	Truncated bool   `json:"truncated,omitempty"`
	// Stopped means that the caller's context ended first.
	Stopped bool `json:"stopped,omitempty"`
}

// Fault says why a command that had this timeout did not succeed, or is nil if it did.
func (r Result) Fault(timeout time.Duration) error {
	switch {
	case r.Stopped:
		return &fault.Error{
			Kind:    fault.Unknown,
			Code:    "command_stopped",
			Message: "The command was stopped partway, so it may have had some or all of its effect.",
			Fix:     "Check what it did before running it again.",
		}
	case r.TimedOut:
		return &fault.Error{
			Code:    "command_timeout",
			Message: fmt.Sprintf("The command was still running after %v, and was ended.", timeout),
			Fix:     "Give it a longer timeout, or less to do.",
		}
	case r.ExitCode != 0:
		return &fault.Error{
			Code:    "command_failed",
			Message: fmt.Sprintf("The command ended with exit code %d.", r.ExitCode),
			Fix:     "Its output may say why.",
		}
	}
	return nil
}
