package termux

import (
	"context"
	"regexp"
	"strconv"
	"strings"

	"joey/internal/tool"
)

// Voice says how to speak. Its zero value is the phone's own choice.
type Voice struct {
	// Language is a tag such as en or zh-CN.
	Language string
	Rate     float64
}

var languageTag = regexp.MustCompile(`^([A-Za-z]{2,3})(?:[-_][A-Za-z]{4})?(?:[-_]([A-Za-z]{2}|[0-9]{3}))?$`)

// Check refuses a language that the script would split into further arguments.
func (v Voice) Check() error {
	if v.Language != "" && !languageTag.MatchString(v.Language) {
		return tool.BadArgument("language", "must be a tag such as en or zh-CN")
	}
	return nil
}

// Speak reads text aloud, and returns when it has all been said.
func (p *Phone) Speak(ctx context.Context, text string, voice Voice) error {
	if err := voice.Check(); err != nil {
		return err
	}
	// The default stream is the notifications', which is silent on most phones most of the time.
	args := []string{"-s", "MUSIC"}
	if tag := languageTag.FindStringSubmatch(voice.Language); tag != nil {
		args = append(args, "-l", strings.ToLower(tag[1]))
		if tag[2] != "" {
			args = append(args, "-n", strings.ToUpper(tag[2]))
		}
	}
	if voice.Rate != 0 {
		args = append(args, "-r", strconv.FormatFloat(voice.Rate, 'f', 2, 64))
	}
	// At half speed, this much English or Chinese takes about as long as the usual timeout.
	const bytesPerTimeout = 100
	return p.expect(ctx, call{command: TTSSpeak, args: args, stdin: text, patience: 1 + len(text)/bytesPerTimeout}, "")
}

// Engine is a text-to-speech engine.
type Engine struct {
	Name    string `json:"name"`
	Label   string `json:"label"`
	Default bool   `json:"default"`
}

// Engines lists the text-to-speech engines.
func (p *Phone) Engines(ctx context.Context) ([]Engine, error) {
	return readList[Engine](ctx, p, TTSEngines)
}

// Listen turns what the owner says into text, in the phone's language. It is "" if nothing was said.
// termux-speech-to-text would hear only English, and stops before its final result.
func (p *Phone) Listen(ctx context.Context, prompt string) (string, error) {
	reply, err := p.Show(ctx, Prompt{Widget: "speech", Title: prompt})
	if err != nil {
		return "", err
	}
	return reply.Text, nil
}
