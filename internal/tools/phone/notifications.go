package phone

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"joey/internal/notify"
	"joey/internal/termux"
	"joey/internal/tool"
)

func (k kit) notifications() []*tool.Tool {
	return []*tool.Tool{
		k.sendNotification(),
		k.listNotifications(),
		acting(tool.Info{
			Name: "notify_remove", Family: "notify", Title: "Remove a notification", Risk: tool.Safe, Missing: k.needs(termux.NotificationRemove),
			Doc: "Remove a notification that notify_send posted. Other apps' cannot be removed.",
		}, handedOver, func(in *removeInput) (tool.Action, error) {
			return tool.Action{Summary: "Remove the notification " + in.ID}, checkNoteID(in.ID)
		}, func(ctx context.Context, in removeInput) error { return k.Notify.Withdraw(ctx, in.ID) }),
	}
}

type removeInput struct {
	ID string `json:"id" longest:"64"`
}

var noteID = regexp.MustCompile(`^[\w-]*$`)

func checkNoteID(id string) error {
	if !noteID.MatchString(id) {
		return tool.BadArgument("id", "must have only ASCII letters, digits, - and _")
	}
	return nil
}

type notifyInput struct {
	Title   string         `json:"title,omitempty" longest:"1024"`
	Text    string         `json:"text,omitempty" longest:"16384"`
	ID      string         `json:"id,omitempty" longest:"64" jsonschema:"to replace an earlier one"`
	Channel string         `json:"channel,omitempty" enum:"agent,jobs,wellbeing"`
	Buttons []notify.Offer `json:"buttons,omitempty" jsonschema:"up to 3 tool calls that the owner can tap"`
}

type posted struct {
	ID      string `json:"id"`
	Outcome string `json:"outcome"`
}

func (k kit) sendNotification() *tool.Tool {
	const mostButtons = 3
	channels := map[string]termux.Channel{"": notify.Agent, "agent": notify.Agent, "jobs": notify.Jobs, "wellbeing": notify.Wellbeing}
	return tool.New(tool.Spec[notifyInput, *posted]{
		Info: tool.Info{
			Name: "notify_send", Family: "notify", Title: "Show a notification", Risk: tool.Safe, Missing: k.needs(termux.Notification),
			Doc: "Show a notification on the phone now, with a title and a text.",
		},
		Prepare: func(in *notifyInput) (tool.Action, error) {
			switch {
			case strings.TrimSpace(in.Title+in.Text) == "":
				return tool.Action{}, tool.BadArgument("text", "must not be empty")
			case len(in.Buttons) > mostButtons:
				return tool.Action{}, tool.BadArgument("buttons", "must have at most 3 entries")
			}
			for _, button := range in.Buttons {
				if _, nested := button.Args["buttons"]; nested {
					return tool.Action{}, tool.BadArgument("buttons", "must not have buttons of their own")
				}
				if _, err := k.Notify.Preview(button); err != nil {
					return tool.Action{}, err
				}
			}
			return tool.Action{Summary: "Notify: " + short(in.Title+" "+in.Text)}, checkNoteID(in.ID)
		},
		Run: func(ctx context.Context, caller tool.Caller, in notifyInput) (*posted, error) {
			id, err := k.Notify.Send(ctx, caller, notify.Message{ID: in.ID, Title: in.Title, Text: in.Text, Channel: channels[in.Channel], Buttons: in.Buttons})
			if err != nil {
				return nil, err
			}
			return &posted{ID: id, Outcome: "handed to Android, which does not report whether it is shown"}, nil
		},
	})
}

type listNotificationsInput struct {
	App   string `json:"app,omitempty" longest:"200" jsonschema:"part of a package name"`
	Limit int    `json:"limit,omitempty" default:"30" range:"1,200" jsonschema:"default 30"`
}

func (k kit) listNotifications() *tool.Tool {
	return tool.New(tool.Spec[listNotificationsInput, *list[termux.Shown]]{
		Info: tool.Info{
			Name: "notify_list", Family: "notify", Title: "Read notifications", Risk: tool.Write, Missing: k.needs(termux.NotificationList),
			ReadOnly: true, Private: "notifications", Outside: "notifications",
			Doc: "List every app's notifications, newest first.",
		},
		Prepare: func(in *listNotificationsInput) (tool.Action, error) {
			if in.App = strings.ToLower(strings.TrimSpace(in.App)); in.App != "" {
				return says("Read your notifications from %s", short(in.App))
			}
			return says("Read your notifications")
		},
		Run: func(ctx context.Context, _ tool.Caller, in listNotificationsInput) (*list[termux.Shown], error) {
			all, err := k.Notify.Shown(ctx)
			if err != nil {
				return nil, err
			}
			found := firstOf(slices.DeleteFunc(all, func(shown termux.Shown) bool { return !strings.Contains(strings.ToLower(shown.App), in.App) }), in.Limit)
			for i, shown := range slices.Backward(found.Items) {
				k.codes.Mask(shown.App, shown.Automated(), &found.Items[i].Title, &found.Items[i].Text)
			}
			return found, nil
		},
	})
}
