package phone

import (
	"context"
	"time"

	"joey/internal/termux"
	"joey/internal/tool"
)

type vibrateInput struct {
	Milliseconds int `json:"milliseconds,omitempty" default:"500" range:"1,10000"`
}

type brightnessInput struct {
	Percent *int `json:"percent,omitempty" range:"0,100" jsonschema:"leave out for automatic"`
}

type toastInput struct {
	Text string `json:"text" longest:"500"`
}

type wallpaperInput struct {
	Path string `json:"path" longest:"4096"`
	Lock bool   `json:"lock_screen,omitempty"`
}

func (k kit) screen() []*tool.Tool {
	return []*tool.Tool{
		acting(tool.Info{
			Name: "torch_set", Family: "torch", Title: "Switch the torch", Risk: tool.Safe, Missing: k.needs(termux.Torch),
			Doc: "Switch the torch on or off.",
		}, handedOver, func(in *switchInput) (tool.Action, error) {
			return says("Switch the torch %s", onOrOff(in.On))
		}, func(ctx context.Context, in switchInput) error { return k.Phone.Torch(ctx, in.On) }),

		acting(tool.Info{
			Name: "vibration_start", Family: "vibration", Title: "Vibrate", Risk: tool.Safe, Missing: k.needs(termux.Vibrate),
			Doc: "Vibrate once.",
		}, handedOver, nil, func(ctx context.Context, in vibrateInput) error {
			return k.Phone.Buzz(ctx, time.Duration(in.Milliseconds)*time.Millisecond)
		}),

		acting(tool.Info{
			Name: "brightness_set", Family: "brightness", Title: "Set the brightness", Risk: tool.Write, Everyday: true, Missing: k.needs(termux.Brightness),
			Doc: "Set the screen's brightness. It cannot be read.",
		}, handedOver, func(in *brightnessInput) (tool.Action, error) {
			if in.Percent == nil {
				return says("Set the brightness to automatic")
			}
			return says("Set the brightness to %d%%", *in.Percent)
		}, func(ctx context.Context, in brightnessInput) error { return k.Phone.SetBrightness(ctx, in.Percent) }),

		acting(tool.Info{
			Name: "toast_show", Family: "toast", Title: "Show a toast", Risk: tool.Safe, Missing: k.needs(termux.Toast),
			Doc: "Flash a few words on the screen.",
		}, handedOver, func(in *toastInput) (tool.Action, error) {
			return says("Show a toast: %s", short(in.Text))
		}, func(ctx context.Context, in toastInput) error { return k.Phone.ShowToast(ctx, in.Text) }),

		k.dialog(),

		acting(tool.Info{
			Name: "wallpaper_set", Family: "wallpaper", Title: "Set the wallpaper", Risk: tool.Write, Missing: k.needs(termux.Wallpaper),
			Doc: "Make a picture from the workspace the wallpaper. The old one is not kept.",
		}, "set", func(in *wallpaperInput) (tool.Action, error) {
			err := k.existing(&in.Path)
			return tool.Action{Summary: "Replace the wallpaper with " + in.Path}, err
		}, func(ctx context.Context, in wallpaperInput) error {
			return k.withFile(in.Path, func(file string) error { return k.Phone.SetWallpaper(ctx, file, in.Lock) })
		}),
	}
}

type dialogInput struct {
	Kind    string   `json:"kind" enum:"text,confirm,radio,checkbox,date,time"`
	Title   string   `json:"title" longest:"300"`
	Options []string `json:"options,omitempty" longest:"200" jsonschema:"for radio and checkbox"`
}

func (k kit) dialog() *tool.Tool {
	const most = 50
	return tool.New(tool.Spec[dialogInput, *termux.Reply]{
		Info: tool.Info{
			Name: "dialog_show", Family: "dialog", Title: "Show a dialog", Risk: tool.Write, ReadOnly: true, Missing: k.needs(termux.Dialog),
			Doc: "Ask on the phone's screen, over any app, and wait two minutes for the answer.",
		},
		Prepare: func(in *dialogInput) (tool.Action, error) {
			if chooses := in.Kind == "radio" || in.Kind == "checkbox"; chooses != (len(in.Options) > 0) || len(in.Options) > most {
				return tool.Action{}, tool.BadArgument("options", "must have from 1 to 50 entries for radio and checkbox, and none otherwise")
			}
			return says("Ask on the screen: %s", short(in.Title))
		},
		Run: func(ctx context.Context, _ tool.Caller, in dialogInput) (*termux.Reply, error) {
			// The name keeps a dialog from passing for Android's own, or another app's.
			return k.Phone.Show(ctx, termux.Prompt{Widget: in.Kind, Title: "Joey: " + in.Title, Options: in.Options})
		},
	})
}
