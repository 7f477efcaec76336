package phone

import (
	"context"
	"strings"
	"time"

	"joey/internal/termux"
	"joey/internal/tool"
)

const askedClock = "handed to the Clock app, which does not report back"

type alarmInput struct {
	Time  string `json:"time" longest:"20" jsonschema:"24-hour, as 07:30"`
	Label string `json:"label,omitempty" longest:"200"`

	at time.Time
}

type timerInput struct {
	Seconds int    `json:"seconds" range:"1,86400"`
	Label   string `json:"label,omitempty" longest:"200"`
}

func (k kit) clock() []*tool.Tool {
	return []*tool.Tool{
		acting(tool.Info{
			Name: "clock_set_alarm", Family: "clock", Title: "Set an alarm", Risk: tool.Write, Everyday: true, Missing: k.needs(termux.ActivityManager),
			Doc: "Have the Clock app ring once, within the next 24 hours.",
		}, askedClock, func(in *alarmInput) (_ tool.Action, err error) {
			typed := strings.ToUpper(strings.NewReplacer(" ", "", "：", ":").Replace(in.Time))
			for _, layout := range []string{"15:04", "3:04PM", "3PM", time.TimeOnly} {
				if in.at, err = time.Parse(layout, typed); err == nil {
					in.Time = in.at.Format("15:04")
					return says("Set an alarm for %s", in.Time)
				}
			}
			return tool.Action{}, tool.BadArgument("time", "must be a time of day, like 07:30")
		}, func(ctx context.Context, in alarmInput) error {
			return k.Phone.SetAlarm(ctx, in.at.Hour(), in.at.Minute(), in.Label)
		}),

		acting(tool.Info{
			Name: "clock_set_timer", Family: "clock", Title: "Start a timer", Risk: tool.Write, Everyday: true, Missing: k.needs(termux.ActivityManager),
			Doc: "Have the Clock app count down and ring.",
		}, askedClock, func(in *timerInput) (tool.Action, error) {
			return says("Start a timer for %v", seconds(in.Seconds))
		}, func(ctx context.Context, in timerInput) error {
			return k.Phone.SetTimer(ctx, seconds(in.Seconds), in.Label)
		}),
	}
}

func seconds(n int) time.Duration { return time.Duration(n) * time.Second }
