package sim

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

func volume(c *call, in Intent) reply {
	rows := []object{}
	for _, stream := range []struct {
		name            string
		lowest, highest int
	}{{"call", 1, 5}, {"system", 0, 7}, {"ring", 0, 7}, {"music", 0, 15}, {"alarm", 1, 7}, {"notification", 0, 7}} {
		if in.Action == "set-volume" && in.Extras["stream"] == stream.name {
			if !c.DoNotDisturb || stream.name != "ring" {
				c.Volumes[stream.name] = min(max(in.number("volume", 0), stream.lowest), stream.highest)
				c.did(stream.name, strconv.Itoa(c.Volumes[stream.name]), "")
			}
			return reply{}
		}
		rows = append(rows, object{"stream": stream.name, "volume": c.Volumes[stream.name], "max_volume": stream.highest})
	}
	if in.Action == "set-volume" {
		return say("ERROR: Unknown stream: %s", in.Extras["stream"])
	}
	return show(rows)
}

func speak(c *call, in Intent) reply {
	if in.Extras["engine"] == "LIST_AVAILABLE" {
		return recorded(c, in)
	}
	c.did(strings.TrimSuffix(in.Extras["language"]+"-"+in.Extras["region"], "-"), c.input, in.Extras["rate"])
	return reply{}
}

func player(c *call, in Intent) reply {
	position := "Track: " + c.Track + "\nCurrent Position: 00:07 / 03:12"
	if in.Action == "play" {
		return play(c, in.Extras["file"])
	} else if c.Track == "" {
		return say("%s", map[string]string{
			"info": "No track currently!", "pause": "No track to pause", "stop": "No track to stop",
			"resume": "No previous track to resume!\nPlease supply a new media file",
		}[in.Action])
	}
	switch {
	case in.Action == "info" && c.TrackPaused:
		return say("Status: Paused\n%s", position)
	case in.Action == "info":
		return say("Status: Playing\n%s", position)
	case in.Action == "pause" && c.TrackPaused:
		return say("Playback already paused")
	case in.Action == "resume" && !c.TrackPaused:
		return say("Already playing track!\n%s", position)
	}
	c.did(in.Action, c.Track, "")
	switch c.TrackPaused = in.Action == "pause"; in.Action {
	case "pause":
		return say("Paused playback")
	case "resume":
		return say("Resumed playback\n%s", position)
	}
	c.Track = ""
	return say("Stopped playback\nTrack cleared")
}

func play(c *call, path string) reply {
	c.Track, c.TrackPaused = "", false
	if !slices.Contains([]string{".mp3", ".m4a", ".aac", ".ogg", ".opus", ".wav", ".flac", ".mp4"}, filepath.Ext(path)) {
		return say("\nPrepare failed.: status=0x1")
	}
	c.Track = filepath.Base(path)
	c.did("play", c.Track, "")
	return say("Now Playing: %s", c.Track)
}

func recorder(c *call, in Intent) reply {
	if time.Now().After(c.RecordingEnds) {
		c.Recording = ""
	}
	switch {
	case in.Action == "record":
		return record(c, in.Extras["file"], time.Duration(in.number("limit", 900_000))*time.Millisecond)
	case in.Action == "info" && c.Recording == "":
		return show(object{"isRecording": false})
	case in.Action == "info":
		return show(object{"isRecording": true, "outputFile": c.Recording})
	case c.Recording == "":
		return say("No recording to stop")
	}
	path := c.Recording
	c.Recording = ""
	return say("Recording finished: %s", path)
}

func record(c *call, path string, limit time.Duration) reply {
	if _, err := os.Stat(path); err == nil {
		return say("\nFile: %s already exists! Please specify a different filename", filepath.Base(path))
	} else if c.Recording != "" {
		return say("\nRecording already in progress!")
	}
	// The start of an MPEG-4 file, with no sound in it.
	sound := "\x00\x00\x00\x18ftypM4A \x00\x00\x00\x00M4A mp42"
	if c.Background {
		sound = ""
	}
	if err := os.WriteFile(path, []byte(sound), 0o600); err != nil {
		return say("\nRecording error: %v", err)
	}
	length := time.Time{}.Add(limit).Format("04:05")
	if limit <= 0 {
		limit, length = 1000*time.Hour, "unlimited"
	}
	c.Recording, c.RecordingEnds = path, time.Now().Add(limit)
	c.did(path, length, "")
	return say("Recording started: %s \nMax Duration: %s", path, length)
}
