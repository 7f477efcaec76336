package phone

import (
	"context"

	"joey/internal/termux"
	"joey/internal/tool"
)

type speakInput struct {
	Text     string  `json:"text" longest:"4000"`
	Language string  `json:"language,omitempty" longest:"20" jsonschema:"as en or zh-CN"`
	Rate     float64 `json:"rate,omitempty" range:"0.5,3" jsonschema:"1 is normal"`
}

func (in speakInput) voice() termux.Voice { return termux.Voice{Language: in.Language, Rate: in.Rate} }

type heard struct {
	// Text is empty if nothing was said.
	Text string `json:"text"`
}

func (k kit) speech() []*tool.Tool {
	return []*tool.Tool{
		acting(tool.Info{
			Name: "tts_speak", Family: "speech", Title: "Speak aloud", Risk: tool.Write, Everyday: true, Missing: k.needs(termux.TTSSpeak),
			Doc: "Read text aloud on the phone.",
		}, "handed to the speech engine, which does not report whether it was heard", func(in *speakInput) (tool.Action, error) {
			return tool.Action{Summary: "Say aloud: " + short(in.Text)}, in.voice().Check()
		}, func(ctx context.Context, in speakInput) error { return k.Phone.Speak(ctx, in.Text, in.voice()) }),

		listing(tool.Info{
			Name: "tts_list_engines", Family: "speech", Title: "List speech engines", Risk: tool.Safe, Missing: k.needs(termux.TTSEngines),
			Doc: "The installed text-to-speech engines.",
		}, k.Phone.Engines),

		reading(tool.Info{
			Name: "speech_listen", Family: "speech", Title: "Listen to you", Risk: tool.Write, Private: "speech", Sends: true, Missing: k.needs(termux.Dialog),
			Doc: "Listen until the owner stops speaking, and return their words.",
		}, func(ctx context.Context) (*heard, error) {
			text, err := k.Phone.Listen(ctx, "Joey is listening")
			if err != nil {
				return nil, err
			}
			return &heard{text}, nil
		}),
	}
}
