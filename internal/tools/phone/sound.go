package phone

import (
	"context"
	"path/filepath"

	"joey/internal/termux"
	"joey/internal/tool"
)

func (k kit) sound() []*tool.Tool {
	return []*tool.Tool{
		listing(tool.Info{
			Name: "android_volume", Family: "volume", Title: "Check the volume", Risk: tool.Safe, Missing: k.needs(termux.Volume),
			Doc: "The volume of each stream.",
		}, k.Phone.Volumes),
		k.setVolume(),
		reading(tool.Info{
			Name: "audio_get_info", Family: "audio", Title: "Check for headphones", Risk: tool.Safe, Missing: k.needs(termux.AudioInfo),
			Doc: "Whether sound goes to a wired headset or to Bluetooth.",
		}, k.Phone.Audio),
		k.player(),
		k.mediaKey("play", "Resume playback", "Resume what another app was playing. It cannot pick a song."),
		k.mediaKey("pause", "Pause playback", "Pause what another app is playing."),
		k.mediaKey("next", "Skip to the next track", "Skip to the next track in another app."),
		k.mediaKey("previous", "Go back a track", "Go back a track in another app."),
		listing(tool.Info{
			Name: "media_get_info", Family: "media", Title: "See what is playing", Risk: tool.Write, Missing: k.Phone.NoShell,
			Private: "what is playing", Outside: "track titles",
			Doc: "What other apps are playing.",
		}, k.Phone.Playing),
	}
}

type volumeInput struct {
	Stream  string `json:"stream,omitempty" default:"music" enum:"music,ring,alarm,notification,call,system"`
	Percent *int   `json:"percent,omitempty" range:"0,100"`
	Change  int    `json:"change,omitempty" range:"-100,100" jsonschema:"instead of percent: points up, or down if negative"`
}

func (k kit) setVolume() *tool.Tool {
	return tool.New(tool.Spec[volumeInput, *termux.Level]{
		Info: tool.Info{
			Name: "android_set_volume", Family: "volume", Title: "Set the volume", Risk: tool.Write, Everyday: true, Missing: k.needs(termux.Volume),
			Doc: "Set or change a volume. A ring of 0 silences calls.",
		},
		Prepare: func(in *volumeInput) (tool.Action, error) {
			switch {
			case (in.Percent == nil) == (in.Change == 0):
				return tool.Action{}, tool.BadArgument("percent or change", "must be given, and not both")
			case in.Percent != nil:
				return says("Set the %s volume to %d%%", in.Stream, *in.Percent)
			}
			return says("Change the %s volume by %+d%%", in.Stream, in.Change)
		},
		Run: func(ctx context.Context, _ tool.Caller, in volumeInput) (*termux.Level, error) {
			if in.Percent != nil {
				return k.Phone.SetVolume(ctx, in.Stream, *in.Percent, false)
			}
			return k.Phone.SetVolume(ctx, in.Stream, in.Change, true)
		},
	})
}

func (k kit) mediaKey(key, title, doc string) *tool.Tool {
	info := tool.Info{Name: "media_" + key, Family: "media", Title: title, Doc: doc, Risk: tool.Write, Everyday: true, Missing: k.Phone.NoShell}
	return acting(info, "pressed the key; Android does not report whether an app took it", nil, func(ctx context.Context, _ struct{}) error {
		return k.Phone.PressMediaKey(ctx, key)
	})
}

// existing cleans, in place, the path of a file that is in the workspace.
func (k kit) existing(path *string) (err error) {
	if *path, err = k.Workspace.Clean(*path); err != nil {
		return err
	}
	file, _, err := k.Workspace.Open(*path)
	if err != nil {
		return err
	}
	return file.Close()
}

// withFile hands a workspace file's absolute path to an app. It looks again, in case a link has taken its place since the card.
func (k kit) withFile(path string, use func(absolute string) error) error {
	if err := k.existing(&path); err != nil {
		return err
	}
	return use(filepath.Join(k.Workspace.Dir, path))
}

type playerInput struct {
	Action string `json:"action" enum:"play,pause,stop,info"`
	Path   string `json:"path,omitempty" longest:"4096" jsonschema:"to play; leave out to resume"`
}

func (k kit) player() *tool.Tool {
	return tool.New(tool.Spec[playerInput, *termux.Player]{
		Info: tool.Info{
			Name: "player_control", Family: "player", Title: "Play an audio file", Risk: tool.Write, Everyday: true, Missing: k.needs(termux.MediaPlayer),
			Doc: "Play an audio file from the workspace. It does not control other apps.",
		},
		Prepare: func(in *playerInput) (tool.Action, error) {
			switch {
			case in.Path == "":
				return says("Tell the audio player: %s", in.Action)
			case in.Action != "play":
				return tool.Action{}, tool.BadArgument("path", "goes only with play")
			}
			err := k.existing(&in.Path)
			return tool.Action{Summary: "Play " + in.Path}, err
		},
		Run: func(ctx context.Context, _ tool.Caller, in playerInput) (player *termux.Player, err error) {
			if in.Path == "" {
				return k.Phone.Play(ctx, in.Action, "")
			}
			err = k.withFile(in.Path, func(file string) (err error) {
				player, err = k.Phone.Play(ctx, in.Action, file)
				return err
			})
			return player, err
		},
	})
}
