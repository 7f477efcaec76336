package termux

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"joey/internal/fault"
)

// Level is the volume of one stream: call, system, ring, music, alarm or notification.
type Level struct {
	Stream  string `json:"stream"`
	Percent int    `json:"percent"`
	Step    int    `json:"volume"`
	Steps   int    `json:"max_volume"`
}

// Volumes reads every stream's volume.
func (p *Phone) Volumes(ctx context.Context) ([]Level, error) {
	levels, err := readList[Level](ctx, p, Volume)
	for i, level := range levels {
		levels[i].Percent = int(round(float64(100*level.Step)/float64(max(level.Steps, 1)), 0))
	}
	return levels, err
}

func (p *Phone) volume(ctx context.Context, stream string) (*Level, error) {
	levels, err := p.Volumes(ctx)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(levels, func(level Level) bool { return level.Stream == stream })
	if i < 0 {
		return nil, badAnswer(Volume, fmt.Errorf("no stream %s", stream))
	}
	return &levels[i], nil
}

// SetVolume sets a stream to a percentage or, if relative, moves it by one. It returns the level that Android then has.
func (p *Phone) SetVolume(ctx context.Context, stream string, percent int, relative bool) (*Level, error) {
	before, err := p.volume(ctx, stream)
	if err != nil {
		return nil, err
	}
	step := share(percent, before.Steps)
	if relative && percent < 0 {
		step = max(before.Step-share(-percent, before.Steps), 0)
	} else if relative {
		step = min(before.Step+step, before.Steps)
	}
	if err := p.act(ctx, Volume, "", stream, strconv.Itoa(step)); err != nil {
		return nil, err
	}
	after, err := p.volume(ctx, stream)
	if err != nil {
		return nil, unconfirmed(string(Volume))
	}
	if after.Step == before.Step && after.Step != step {
		return after, &fault.Error{
			Code:    "volume_unchanged",
			Message: "Android kept the volume as it was.",
			Fix:     "Do Not Disturb holds the ringer, and calls and alarms have a lowest level. Use the phone's own buttons.",
		}
	}
	return after, nil
}

// Audio says where sound goes.
type Audio struct {
	Bluetooth bool `json:"bluetooth_audio"`
	Wired     bool `json:"wired_headset"`
}

// Audio reads where sound goes.
func (p *Phone) Audio(ctx context.Context) (*Audio, error) {
	var raw struct {
		Bluetooth *bool `json:"BLUETOOTH_A2DP_IS_ON"`
		Wired     bool  `json:"WIREDHEADSET_IS_CONNECTED"`
	}
	if err := p.read(ctx, &raw, AudioInfo); err != nil {
		return nil, err
	}
	if raw.Bluetooth == nil {
		return nil, badAnswer(AudioInfo, errors.New("no Bluetooth state"))
	}
	return &Audio{Bluetooth: *raw.Bluetooth, Wired: raw.Wired}, nil
}

// Player is the state of Termux:API's own player.
type Player struct {
	// State is playing, paused or stopped.
	State    string `json:"state"`
	Track    string `json:"track,omitempty"`
	Position string `json:"position,omitempty"`
}

// playerStates go by how the player's answer starts.
var playerStates = map[string][]string{
	"playing": {"Now Playing: ", "Resumed playback", "Already playing track", "Status: Playing"},
	"paused":  {"Paused playback", "Playback already paused", "Status: Paused"},
	"stopped": {"Stopped playback", "No track currently", "No track to pause", "No track to stop"},
}

// Play tells Termux:API's own player to play, pause, stop or give info. Play takes an absolute path, or none to resume.
func (p *Phone) Play(ctx context.Context, action, path string) (*Player, error) {
	c, run := call{command: MediaPlayer, args: []string{action}}, p.tell
	if path != "" {
		c.args = append(c.args, path)
	}
	if action == "info" {
		run = p.ask
	}
	text, err := run(ctx, c)
	if err != nil {
		return nil, err
	}
	cutOff := false
	for state, starts := range playerStates {
		cutOff = cutOff || slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(start, text) })
		if slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(text, start) }) {
			return &Player{State: state, Track: after(text, "Now Playing: ") + after(text, "Track: "), Position: after(text, "Current Position: ")}, nil
		}
	}
	switch {
	case !cutOff:
		return nil, refusal(c.name(), text)
	case action == "info":
		return nil, badAnswer(MediaPlayer, errors.New("no state"))
	}
	return nil, unconfirmed(c.name())
}

// after returns the rest of the first line that starts with label, indentation aside.
func after(text, label string) string {
	for line := range strings.Lines(text) {
		if rest, ok := strings.CutPrefix(strings.TrimSpace(line), label); ok {
			return strings.TrimSpace(rest)
		}
	}
	return ""
}
