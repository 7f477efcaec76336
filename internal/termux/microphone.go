package termux

import (
	"context"
	"os"
	"strconv"
	"strings"
	"time"

	"joey/internal/fault"
)

// StartRecording records the microphone into a new AAC file, and returns while it goes on.
func (p *Phone) StartRecording(ctx context.Context, path string, length time.Duration) error {
	args := []string{"-f", path, "-l", strconv.Itoa(int(length.Seconds())), "-e", "aac"}
	return p.expect(ctx, call{command: MicrophoneRecord, args: args}, "Recording started")
}

// StopRecording returns the path of the recording that it ended, or "" if none was under way.
func (p *Phone) StopRecording(ctx context.Context) (string, error) {
	c := call{command: MicrophoneRecord, args: []string{"-q"}}
	text, err := p.tell(ctx, c)
	path, finished := strings.CutPrefix(text, "Recording finished: ")
	switch {
	case err != nil || text == "No recording to stop":
		return "", err
	case !finished:
		return "", unconfirmed(c.name())
	}
	return path, nil
}

// Record is StartRecording, and returns the file's size once it is whole. The microphone is off by then, even if ctx ends.
func (p *Phone) Record(ctx context.Context, path string, length time.Duration) (int64, error) {
	err := p.StartRecording(ctx, path, length)
	if err != nil && ctx.Err() == nil {
		if fault.From(err).Kind == fault.Unknown {
			_, _ = p.StopRecording(ctx) // It may have begun.
		}
		return 0, err
	}
	select {
	case <-time.After(length):
	case <-ctx.Done():
	}
	if _, err := p.StopRecording(context.WithoutCancel(ctx)); err != nil {
		return 0, err
	}
	if ctx.Err() != nil {
		return 0, context.Cause(ctx)
	}
	info, err := os.Stat(path)
	if err != nil || info.Size() == 0 {
		return 0, inBackground("microphone")
	}
	return info.Size(), nil
}
