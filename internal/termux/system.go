package termux

import (
	"context"
	"regexp"
	"strings"

	"joey/internal/fault"
)

// Screen is the state of the display.
type Screen struct {
	On     bool   `json:"on"`
	Locked *bool  `json:"locked,omitempty"`
	Size   string `json:"size,omitempty"`
}

var (
	wakefulness = regexp.MustCompile(`mWakefulness=(\w+)`)
	keyguard    = regexp.MustCompile(`\b(?:mKeyguardShowing|isKeyguardShowing|mDreamingLockscreen|mShowingLockscreen)=(true|false)`)
)

// Screen reads the state of the display.
func (p *Phone) Screen(ctx context.Context) (*Screen, error) {
	power, err := p.query(ctx, "dumpsys", "power")
	if err != nil {
		return nil, err
	}
	awake := wakefulness.FindStringSubmatch(power)
	if awake == nil {
		return nil, unreadable("dumpsys power")
	}
	screen := &Screen{On: awake[1] == "Awake"}
	windows, _ := p.query(ctx, "dumpsys", "window")
	for _, showing := range keyguard.FindAllStringSubmatch(windows, -1) {
		screen.Locked = new(showing[1] == "true" || screen.Locked != nil && *screen.Locked)
	}
	size, _ := p.query(ctx, "wm", "size")
	screen.Size = after(size, "Physical size:")
	return screen, nil
}

// BluetoothOn reports whether Bluetooth is switched on.
func (p *Phone) BluetoothOn(ctx context.Context) (bool, error) {
	// 2 is on, in flight mode.
	state, err := p.query(ctx, "settings", "get", "global", "bluetooth_on")
	if err == nil && state != "0" && state != "1" && state != "2" {
		err = unreadable("settings get global bluetooth_on")
	}
	return state != "0", err
}

// Accessory is a paired Bluetooth device.
type Accessory struct {
	Name string `json:"name"`
	// Connected is nil where Android does not say.
	Connected *bool `json:"connected,omitempty"`
}

// pairedDevice is an address, perhaps a second one, any number of [traits], and a name.
var pairedDevice = regexp.MustCompile(`^\s+[0-9A-FX:]{17}[^\[]*((?:\[[^\]]*\]\s*)+)(.*?)\s*$`)

// Accessories lists the paired Bluetooth devices. Android lists none while Bluetooth is off.
func (p *Phone) Accessories(ctx context.Context) ([]Accessory, error) {
	dump, err := p.query(ctx, "dumpsys", "bluetooth_manager")
	if err != nil {
		return nil, err
	}
	_, section, listed := strings.Cut(dump, "Bonded devices:")
	if !listed {
		if on, err := p.BluetoothOn(ctx); err != nil || on {
			return nil, unreadable("dumpsys bluetooth_manager")
		}
		return nil, &fault.Error{Code: "bluetooth_off", Message: "Bluetooth is off, so Android lists no devices.", Fix: "Switch it on first."}
	}
	paired := []Accessory{}
	for _, line := range strings.Split(section, "\n")[1:] {
		if !strings.HasPrefix(line, "    ") {
			break
		}
		if match := pairedDevice.FindStringSubmatch(line); match != nil {
			accessory := Accessory{Name: match[2]}
			if strings.Contains(match[1], "[ACL ") {
				accessory.Connected = new(strings.Contains(match[1], "EDR:Y") || strings.Contains(match[1], "LE:Y"))
			}
			paired = append(paired, accessory)
		}
	}
	return paired, nil
}

// PressMediaKey sends play, pause, next or previous to the app that last played.
func (p *Phone) PressMediaKey(ctx context.Context, key string) error {
	output, err := p.change(ctx, "cmd", "media_session", "dispatch", key)
	// Before Android 11 the command had a name of its own.
	if fault.Is(err, "android_shell_failed") || strings.Contains(output, "No shell command") {
		output, err = p.change(ctx, "media", "dispatch", key)
	}
	if err == nil && output != "" {
		return shellRefusal("media", output)
	}
	return err
}

// Playback is what one app is playing.
type Playback struct {
	App string `json:"app"`
	// State is playing, paused or stopped.
	State string `json:"state"`
	// Track is the title, artist and album, as far as the app gives them.
	Track string `json:"track,omitempty"`
}

var (
	playbackState = regexp.MustCompile(`state=PlaybackState \{state=(?:\w+\()?(\d+)`)
	trackOf       = regexp.MustCompile(`metadata:.*?description=(.*)`)
)

// Playing lists the apps that play something, or have paused it.
func (p *Phone) Playing(ctx context.Context) ([]Playback, error) {
	dump, err := p.query(ctx, "dumpsys", "media_session")
	if err != nil {
		return nil, err
	}
	if !strings.Contains(dump, "MEDIA SESSION SERVICE") {
		return nil, unreadable("dumpsys media_session")
	}
	all := []Playback{}
	for _, session := range regexp.MustCompile(`(?m)^\s+package=`).Split(dump, -1)[1:] {
		state := playbackState.FindStringSubmatch(session)
		if state == nil || !strings.Contains(session, "active=true") {
			continue
		}
		app, _, _ := strings.Cut(session, "\n")
		playback := Playback{App: strings.TrimSpace(app), State: "playing"} // Buffering and seeking count as that.
		switch state[1] {
		case "0", "1", "7":
			playback.State = "stopped"
		case "2":
			playback.State = "paused"
		}
		if track := trackOf.FindStringSubmatch(session); track != nil {
			playback.Track = strings.TrimSuffix(strings.ReplaceAll(strings.TrimSpace(track[1]), ", null", ""), "null")
		}
		all = append(all, playback)
	}
	return all, nil
}
