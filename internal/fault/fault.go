// Package fault is the error that a person or a model reads: a stable code,
// what happened, and what to do next.
package fault

import (
	"errors"
	"slices"
	"strings"
	"syscall"
)

// Kind sorts faults, so that each door can map them to its own statuses.
type Kind int

// The kinds of fault.
const (
	Failed Kind = iota
	Invalid
	NotFound
	Conflict
	TooLarge
	Unauthorized
	Denied
	Unsupported
	// Unknown means that an action may or may not have taken effect.
	Unknown
	NoSpace
	Upstream
)

// Error is a fault. Its Cause is for the log, never for a reply.
type Error struct {
	Kind    Kind
	Code    string
	Message string
	Fix     string
	Cause   error
}

func (e *Error) Error() string { return strings.TrimSpace(e.Message + " " + e.Fix) }

func (e *Error) Unwrap() error { return e.Cause }

// From returns the fault in err's chain, or makes one that describes err.
func From(err error) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) || errors.Is(err, syscall.EFBIG) {
		return DiskFull(err)
	}
	return &Error{
		Code:    "internal",
		Message: "Joey hit an unexpected error: " + err.Error() + ".",
		Fix:     "Try again. If it repeats, see joey.log in the data folder.",
		Cause:   err,
	}
}

// Is reports whether err is a fault with one of these codes.
func Is(err error, codes ...string) bool { return err != nil && slices.Contains(codes, From(err).Code) }

// DiskFull describes a write that the storage refused.
func DiskFull(cause error) *Error {
	return &Error{
		Kind:    NoSpace,
		Code:    "disk_full",
		Message: "Joey could not save: the disk is full or refuses writes.",
		Fix:     "Free some space, then try again. What was saved before is intact.",
		Cause:   cause,
	}
}
