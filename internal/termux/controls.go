package termux

import (
	"context"
	"strconv"
	"strings"
	"time"

	"joey/internal/fault"
)

// Torch switches the torch. Android reports neither a failure nor its state.
func (p *Phone) Torch(ctx context.Context, on bool) error {
	if on {
		return p.act(ctx, Torch, "", "on")
	}
	return p.act(ctx, Torch, "", "off")
}

// Buzz vibrates, in silent mode too.
func (p *Phone) Buzz(ctx context.Context, length time.Duration) error {
	return p.act(ctx, Vibrate, "", "-f", "-d", strconv.FormatInt(length.Milliseconds(), 10))
}

// SetBrightness sets the screen's brightness in percent, or leaves it to the phone if that is nil.
func (p *Phone) SetBrightness(ctx context.Context, percent *int) error {
	if percent == nil {
		return p.act(ctx, Brightness, "", "auto")
	}
	return p.act(ctx, Brightness, "", strconv.Itoa(share(*percent, 255)))
}

// share is the step nearest to a percentage, and is 0 only for 0.
func share(percent, steps int) int { return max((percent*steps+50)/100, min(percent, 1)) }

// ShowToast shows a few words for a few seconds.
func (p *Phone) ShowToast(ctx context.Context, text string) error {
	return p.act(ctx, Toast, echoed(text))
}

// Clipboard is empty also when Android withholds it, as it does unless Termux is on screen.
func (p *Phone) Clipboard(ctx context.Context) (string, error) {
	// Whatever was copied is the answer, even if it looks like an error.
	c := call{command: ClipboardGet}
	result, err := p.await(ctx, c)
	if err == nil && result.ExitCode != 0 {
		err = p.reported(c, result)
	}
	return result.Stdout, err
}

// SetClipboard replaces what is on the clipboard.
func (p *Phone) SetClipboard(ctx context.Context, text string) error {
	return p.act(ctx, ClipboardSet, text)
}

// SetWallpaper makes a picture the wallpaper of the home screen, or of the lock screen.
func (p *Phone) SetWallpaper(ctx context.Context, path string, lockScreen bool) error {
	c := call{command: Wallpaper, args: []string{"-f", path}, patience: 1}
	if lockScreen {
		c.args = append(c.args, "-l")
	}
	return p.expect(ctx, c, "Wallpaper set successfully")
}

// ShareText opens Android's share sheet with text.
func (p *Phone) ShareText(ctx context.Context, text string) error {
	return p.onScreen(ctx, Share, text, "-a", "send")
}

// ShareFile opens Android's share sheet with the file at an absolute path.
func (p *Phone) ShareFile(ctx context.Context, path string) error {
	return p.onScreen(ctx, Share, "", "-a", "send", path)
}

// Band is a range of frequencies, in hertz.
type Band struct {
	Min int `json:"min"`
	Max int `json:"max"`
}

// InfraredBands lists what the emitter can send. A phone without one has none.
func (p *Phone) InfraredBands(ctx context.Context) ([]Band, error) {
	return readList[Band](ctx, p, InfraredFrequencies)
}

// Transmit sends a pattern of microseconds on and off.
func (p *Phone) Transmit(ctx context.Context, hertz int, pattern []int) error {
	spans := make([]string, len(pattern))
	for i, span := range pattern {
		spans[i] = strconv.Itoa(span)
	}
	err := p.act(ctx, InfraredTransmit, "", "-f", strconv.Itoa(hertz), strings.Join(spans, ","))
	if fault.Is(err, codeRefusal) && strings.Contains(err.Error(), "No infrared emitter") {
		return NoHardware("infrared emitter")
	}
	return err
}
