package termux

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"joey/internal/fault"
)

const checkOverlay = "--check-draw-over-apps-permission"

// AllowOverlay is the fix for screens that do not open.
const AllowOverlay = "Allow Termux and Termux:API in Settings > Apps > Special app access > Display over other apps."

// user is the Android user that Termux runs as: 0, unless it is in a work profile.
func user() string { return cmp.Or(os.Getenv("TERMUX__USER_ID"), "0") }

// start runs `am start` and returns its complaint, if it has one.
func (p *Phone) start(ctx context.Context, args ...string) (complaint string, err error) {
	result, err := p.perform(ctx, call{command: ActivityManager, args: append([]string{"start", "--user", user()}, args...)})
	// Standard output echoes the intent, which may hold any words.
	if result.ExitCode != 0 || strings.Contains(result.Stderr, "Error") {
		complaint = cmp.Or(strings.TrimSpace(result.Stderr), "it gave no reason")
	} else if err == nil && !strings.Contains(result.Stdout, "Starting") {
		err = unconfirmed(string(ActivityManager))
	}
	return complaint, err
}

func lacksOverlay(complaint string) bool {
	return strings.Contains(complaint, "Display over other apps")
}

var errMaybeDropped = &fault.Error{
	Kind:    fault.Unknown,
	Code:    "screen_unconfirmed",
	Message: "Android was asked to open this, and does so only if Termux is on screen.",
	Fix:     AllowOverlay,
}

// onScreen is act for a command that has Termux:API open a screen, which Android drops as it does any other.
func (p *Phone) onScreen(ctx context.Context, command Command, stdin string, args ...string) error {
	if err := p.act(ctx, command, stdin, args...); err != nil {
		return err
	}
	if may, known := p.MayOpenScreens(ctx); known && !may {
		return errMaybeDropped
	}
	return nil
}

// open has Android show a screen. From Android 10, one that it drops because Termux is
// in the background looks like success, so without the permission the outcome is unknown.
func (p *Phone) open(ctx context.Context, intent ...string) error {
	complaint, err := p.start(ctx, append([]string{checkOverlay}, intent...)...)
	doubtful := lacksOverlay(complaint)
	if err == nil && (doubtful || strings.Contains(complaint, checkOverlay)) {
		complaint, err = p.start(ctx, intent...)
	}
	switch {
	case err != nil:
		return err
	case strings.Contains(complaint, "unable to resolve") || strings.Contains(complaint, "does not exist"):
		return &fault.Error{Code: "no_app_for_it", Message: "No app on this phone can open that.", Fix: "Install or enable one that can."}
	case complaint != "":
		return refusal(string(ActivityManager), complaint)
	case doubtful:
		return errMaybeDropped
	}
	return nil
}

// MayOpenScreens reports whether Termux may open a screen from the background. It asks for one that does not exist.
func (p *Phone) MayOpenScreens(ctx context.Context) (may, known bool) {
	complaint, err := p.start(ctx, checkOverlay, "-n", "com.termux/.NoSuchScreen")
	return !lacksOverlay(complaint), err == nil && (lacksOverlay(complaint) || strings.Contains(complaint, "does not exist"))
}

// OpenURL opens an address in the app that Android has for it.
func (p *Phone) OpenURL(ctx context.Context, address string) error {
	return p.open(ctx, "-a", "android.intent.action.VIEW", "-d", address)
}

// OpenSettings opens a page of Android's settings, for one app if it is named.
func (p *Phone) OpenSettings(ctx context.Context, action, app string) error {
	if app == "" {
		return p.open(ctx, "-a", action)
	}
	return p.open(ctx, "-a", action, "-d", "package:"+app)
}

// texts turns pairs of a name and a value into an intent's extras, leaving out the empty ones.
func texts(pairs ...string) (extras []string) {
	for pair := range slices.Chunk(pairs, 2) {
		if pair[1] != "" {
			extras = append(extras, "--es", pair[0], pair[1])
		}
	}
	return extras
}

const clockExtra = "android.intent.extra.alarm."

func (p *Phone) askClock(ctx context.Context, action, label string, extras ...string) error {
	intent := []string{"-a", "android.intent.action." + action, "--ez", clockExtra + "SKIP_UI", "true"}
	return p.open(ctx, slices.Concat(intent, extras, texts(clockExtra+"MESSAGE", label))...)
}

// SetAlarm asks the Clock app to ring at the next such time of day.
func (p *Phone) SetAlarm(ctx context.Context, hour, minute int, label string) error {
	return p.askClock(ctx, "SET_ALARM", label, "--ei", clockExtra+"HOUR", strconv.Itoa(hour), "--ei", clockExtra+"MINUTES", strconv.Itoa(minute))
}

// SetTimer asks the Clock app to count down.
func (p *Phone) SetTimer(ctx context.Context, length time.Duration, label string) error {
	return p.askClock(ctx, "SET_TIMER", label, "--ei", clockExtra+"LENGTH", strconv.Itoa(int(length.Seconds())))
}
