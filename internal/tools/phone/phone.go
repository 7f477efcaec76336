// Package phone declares the tools that drive the phone.
package phone

import (
	"context"
	"fmt"
	"strings"

	"joey/internal/termux"
	"joey/internal/tool"
)

// Tools returns the phone's tools.
func Tools(phone *termux.Phone) []*tool.Tool {
	return []*tool.Tool{battery(phone), listSMS(phone), sendSMS(phone), notify(phone)}
}

func needs(phone *termux.Phone, command termux.Command) func() error {
	return func() error { return phone.Missing(command) }
}

// handedOver is all that Android lets us know about an action.
type handedOver struct {
	To      string `json:"to,omitempty"`
	Outcome string `json:"outcome"`
}

func battery(phone *termux.Phone) *tool.Tool {
	return tool.New(tool.Spec[struct{}, *termux.Battery]{
		Info: tool.Info{
			Name: "android_battery", Family: "android", Title: "Check the battery", Risk: tool.Safe, ReadOnly: true,
			Doc:      "Battery level, charging state, health and temperature in °C.",
			Keywords: []string{"charge", "power", "plugged", "juice", "电池", "电量", "充电", "没电", "多少电"},
			Missing:  needs(phone, termux.BatteryStatus),
		},
		Run: func(ctx context.Context, _ tool.Caller, _ struct{}) (*termux.Battery, error) {
			return phone.Battery(ctx)
		},
	})
}

type notifyInput struct {
	Title string `json:"title"`
	Text  string `json:"text"`
}

func notify(phone *termux.Phone) *tool.Tool {
	const maxTitle, maxText = 1 << 10, 16 << 10
	return tool.New(tool.Spec[notifyInput, *handedOver]{
		Info: tool.Info{
			Name: "notify_send", Family: "notify", Title: "Show a notification", Risk: tool.Safe,
			Doc:      "Show a notification on the phone now.",
			Keywords: []string{"notification", "alert", "ping", "通知", "提醒"},
			Missing:  needs(phone, termux.Notification),
		},
		Prepare: func(in *notifyInput) (tool.Action, error) {
			switch {
			case strings.TrimSpace(in.Title+in.Text) == "":
				return tool.Action{}, tool.BadArgument("text", "must not be empty")
			case len(in.Title) > maxTitle || len(in.Text) > maxText:
				return tool.Action{}, tool.BadArgument("title and text", "must fit in 1 KiB and 16 KiB")
			case strings.ContainsRune(in.Title+in.Text, 0):
				return tool.Action{}, tool.BadArgument("title and text", "must not hold a NUL character")
			}
			return tool.Action{Summary: fmt.Sprintf("Notify: %s", tool.Clip(in.Title, 80))}, nil
		},
		Run: func(ctx context.Context, _ tool.Caller, in notifyInput) (*handedOver, error) {
			if err := phone.Notify(ctx, in.Title, in.Text); err != nil {
				return nil, err
			}
			return &handedOver{Outcome: "handed to Android, which does not report whether it is shown"}, nil
		},
	})
}
