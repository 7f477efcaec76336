package pdftext

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"syscall"
	"time"

	"joey/internal/fault"
	"joey/internal/proc"
	"joey/internal/tool"
)

// Signature starts a PDF.
const Signature = "%PDF-"

// Subcommand is the argument that must lead a program to Main.
const Subcommand = "read-pdf"

const (
	// mostMemory is what the process may use beside the file.
	mostMemory = 256 << 20
	mostStack  = 16 << 20
	// exitHungry tells that end from a crash.
	exitHungry = 3
)

// ErrTooLong says that a PDF has more text than was asked for.
var ErrTooLong = errors.New("too much text")

// Main is the process that Pages starts. Its argument is the most text to give.
func Main(args []string) int {
	limit, badLimit := strconv.Atoi(strings.Join(args, " "))
	file, err := io.ReadAll(os.Stdin)
	if err != nil || badLimit != nil {
		return 1
	}
	debug.SetMaxStack(mostStack)
	debug.SetMemoryLimit(int64(cap(file)) + mostMemory/2)
	runtime.GC()
	go func() {
		var used runtime.MemStats
		for range time.Tick(20 * time.Millisecond) {
			if runtime.ReadMemStats(&used); used.HeapAlloc > uint64(cap(file))+mostMemory {
				syscall.Exit(exitHungry)
			}
		}
	}()
	if _, err := os.Stdout.Write(tool.JSON(extract(file, limit))); err != nil {
		return 1
	}
	return 0
}

// Pages returns the text of each page, up to limit bytes in all. A glyph whose meaning the file does not give is U+FFFD.
func Pages(ctx context.Context, runner *proc.Runner, file string, limit int, timeout time.Duration) ([]string, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	ended, err := runner.Run(ctx, proc.Command{
		Name: self, Args: []string{Subcommand, strconv.Itoa(limit)}, Stdin: file, Timeout: timeout, MaxOutput: 4 * limit, Long: true,
	})
	if err := cmp.Or(err, context.Cause(ctx)); err != nil {
		return nil, err
	}
	var result outcome
	switch {
	case ended.TimedOut || ended.ExitCode == exitHungry:
		return nil, &fault.Error{
			Kind:    fault.Invalid,
			Code:    "pdf_heavy",
			Message: "The PDF takes more time or memory to read than Joey allows. It is damaged, or very complex.",
			Fix:     "Print the pages that you need to a new PDF, and add that.",
		}
	case ended.Truncated:
		return nil, ErrTooLong
	case json.Unmarshal([]byte(ended.Stdout), &result) != nil:
		result = outcome{Problem: damaged, Detail: tool.Clip(ended.Stderr, 200)}
	}
	return result.Pages, result.fault()
}

// fault leaves the detail to the log, since it can quote the file.
func (o outcome) fault() error {
	switch o.Problem {
	case tooLong:
		return ErrTooLong
	case locked:
		return &fault.Error{
			Kind:    fault.Invalid,
			Code:    "pdf_encrypted",
			Message: "The PDF is encrypted, with a password or in a way that Joey cannot open.",
			Fix:     "Open it in a viewer, print it to a new PDF, and add that.",
			Cause:   errors.New(o.Detail),
		}
	case damaged:
		return &fault.Error{
			Kind:    fault.Invalid,
			Code:    "pdf_damaged",
			Message: "The PDF is damaged or cut short, or is packed in a way that Joey cannot read.",
			Fix:     "Download it again. If a viewer opens it, print it to a new PDF, and add that.",
			Cause:   errors.New(o.Detail),
		}
	}
	return nil
}
