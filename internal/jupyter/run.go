package jupyter

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"joey/internal/fault"
	"joey/internal/proc"
)

// Output takes what code shows, as it comes.
type Output struct {
	Stdout, Stderr io.Writer
	// Picture gets a file's content, and its extension with the dot.
	Picture func(extension string, content []byte)
}

// Ending is how a run ended.
type Ending struct {
	// ExitCode is what Python would have exited with, or -1 if that is not known.
	ExitCode          int
	TimedOut, Stopped bool
	// KernelLeft means that the server did not confirm that the kernel is gone.
	KernelLeft bool
}

var errDied = &fault.Error{
	Code:    "jupyter_kernel_died",
	Message: "The kernel died while the code ran.",
	Fix:     "It may have run out of memory. The server's log may say.",
}

// Run executes code, interrupts it if time runs out or ctx ends, and deletes the kernel.
func (k *Kernel) Run(ctx context.Context, code string, timeout time.Duration, output Output) (ended Ending, err error) {
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	ended.ExitCode, err = k.execute(limited, code, output)
	died := errors.Is(err, errDied)
	if died {
		// The server starts it again, and cannot delete it in the middle of that.
		restart, cancel := context.WithTimeout(context.WithoutCancel(ctx), tidyTime)
		defer cancel()
		_ = k.greet(restart)
	}
	if err == nil || died {
		ended.KernelLeft = k.remove(ctx) != nil
		return ended, err
	}
	ended.Stopped, ended.TimedOut = ctx.Err() != nil, ctx.Err() == nil && limited.Err() != nil
	// This lets the code clean up after itself. Deleting the kernel ends it in any case.
	_ = k.tidy(ctx, http.MethodPost, "/interrupt")
	if ended.KernelLeft = k.remove(ctx) != nil; ended.Stopped || ended.TimedOut && !ended.KernelLeft {
		return ended, nil
	}
	return ended, &fault.Error{
		Kind:    fault.Unknown,
		Code:    "jupyter_lost",
		Message: fmt.Sprintf("The connection to %s was lost after the code was sent, so it may have had some or all of its effect.", k.server),
		Fix:     "Check what it did before running it again. One piece of output over 16 MiB also ends the connection.",
		Cause:   err,
	}
}

func (k *Kernel) execute(ctx context.Context, code string, output Output) (exitCode int, err error) {
	id, err := k.send(ctx, "execute_request", map[string]any{
		"code": code, "silent": false, "store_history": false, "allow_stdin": false, "user_expressions": struct{}{},
	})
	// The reply and the output come by different channels, in any order. Idle follows the last output.
	for replied, idle := false, false; err == nil && (!replied || !idle); {
		var m message
		switch m, err = k.receive(ctx); {
		case m.died():
			err = errDied
		case m.Parent.ID != id:
		case m.Header.Type == "execute_reply":
			replied, exitCode = true, m.exitCode()
		case m.Header.Type == "status":
			idle = m.Content.State == "idle"
		default:
			output.show(&m)
		}
	}
	if err != nil {
		return -1, err
	}
	return exitCode, nil
}

// exitCode reads a reply or an error. To a kernel, even sys.exit(0) is an error.
func (m *message) exitCode() int {
	exited, value := m.Content.ErrorName == "SystemExit", m.Content.ErrorValue
	if code, err := strconv.Atoi(value); exited && err == nil {
		return code
	}
	if m.Content.Status == "ok" || exited && (value == "" || value == "None") {
		return 0
	}
	return 1
}

func (o Output) show(m *message) {
	write := func(to io.Writer, text string) { _, _ = io.WriteString(to, proc.Plain(text)) }
	switch kind, content := m.Header.Type, &m.Content; {
	case kind == "stream" && content.Stream == "stderr":
		write(o.Stderr, content.Text)
	case kind == "stream":
		write(o.Stdout, content.Text)
	case kind == "error" && m.exitCode() != 0:
		write(o.Stderr, strings.Join(content.Traceback, "\n")+"\n")
	case kind != "display_data" && kind != "execute_result" && kind != "update_display_data":
	case len(content.Data.PNG) > 0:
		o.Picture(".png", content.Data.PNG)
	case len(content.Data.JPEG) > 0:
		o.Picture(".jpg", content.Data.JPEG)
	case content.Data.Text != "":
		write(o.Stdout, content.Data.Text+"\n")
	}
}
