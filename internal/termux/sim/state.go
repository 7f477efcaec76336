package sim

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"time"

	"github.com/gofrs/flock"
)

// API is the package of the Termux:API app.
const API = "com.termux.api"

// The build numbers of that app's versions.
const (
	Build50 = 51
	Build51 = 1000
	Build52 = 1001
	Build53 = 1002
)

// State is all that the phone is and holds. A test sets it with Change.
type State struct {
	SDK int
	// Builds has the build number of Termux and of each installed add-on, by package. Without API, its commands hang.
	Builds map[string]int
	// Withheld names permissions as the manifest does, such as READ_SMS, or is NotificationAccess.
	Withheld []string
	// Overlay is whether Termux may draw over other apps. Without it, Android 10 and later open no screen.
	Overlay bool
	// Background makes Android withhold the clipboard, the camera and the microphone.
	Background bool
	Shell      Shell
	// PackagesRefused makes the package manager answer only the shell user.
	PackagesRefused bool
	BatteryExempt   []string
	// Settings go by their table and name, such as "global bluetooth_on". Those of device_config are here too.
	Settings   map[string]string
	Properties map[string]string
	Answer     Answer
	Finger     Finger
	Faults     map[string]Fault
	// Hung lists the processes that have come to hang.
	Hung []int

	Texts []Text
	// Tables are those of the calendar and contacts providers.
	Tables map[string][]Row
	// Others are the notifications of other apps, and Notifications those that Termux shows.
	Others, Notifications []Notification
	Channels              map[string]Channel
	Jobs                  []Job
	WakeLocked            bool
	// Opened lists the screens that am has opened.
	Opened []Intent

	// LastFix is the age of the last position, and negative if there is none. With NoFix, no new one comes.
	LastFix   time.Duration
	NoFix     bool
	WifiOff   bool
	Infrared  bool
	Clipboard string
	Volumes   map[string]int
	// DoNotDisturb holds the ringer's volume.
	DoNotDisturb bool
	// Track is what Termux:API's own player has, and MusicPaused is about the music app.
	Track                    string
	TrackPaused, MusicPaused bool
	Recording                string
	RecordingEnds            time.Time
	// SensorsBusy is a reader that was never ended.
	SensorsBusy bool
}

const stateFile = "state.json"

// State returns the phone's state now.
func (p Phone) State() (State, error) {
	saved, err := os.ReadFile(p.path(stateFile))
	if errors.Is(err, fs.ErrNotExist) {
		return newState(time.Now()), nil
	}
	var state State
	err = errors.Join(err, json.Unmarshal(saved, &state))
	return state, err
}

// Change edits the state, while no command can.
func (p Phone) Change(edit func(*State)) error {
	lock := flock.New(p.path("state.lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer func() { _ = lock.Close() }()
	state, err := p.State()
	if err != nil {
		return err
	}
	shell := state.Shell
	before, _ := json.Marshal(state)
	edit(&state)
	after, err := json.Marshal(state)
	if err != nil || bytes.Equal(before, after) {
		return err
	}
	if state.Shell != shell {
		err = p.link(state.Shell)
	}
	// The rename is for readers. A simulation is not worth a sync.
	draft := p.path(stateFile + ".new")
	if err := errors.Join(err, os.WriteFile(draft, after, 0o600)); err != nil {
		return err
	}
	return os.Rename(draft, p.path(stateFile))
}

// Notifications returns those that Termux has in the shade, oldest first.
func (p Phone) Notifications() ([]Notification, error) {
	state, err := p.State()
	return state.Notifications, err
}

// WakeLocked reports whether Termux holds its wake lock.
func (p Phone) WakeLocked() (bool, error) {
	state, err := p.State()
	return state.WakeLocked, err
}

// Jobs returns what is on Android's schedule.
func (p Phone) Jobs() ([]Job, error) {
	state, err := p.State()
	return state.Jobs, err
}
