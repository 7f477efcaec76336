package termux

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"joey/internal/fault"
)

// Channel is a kind of notification, which the owner can silence by itself in Android's settings.
type Channel struct {
	ID, Name string
	// Urgent notifications pop up over the app in use.
	Urgent bool
}

// Button runs a shell command later, in an environment of its own.
type Button struct{ Label, Command string }

// Note is a notification to post.
type Note struct {
	// ID names it, so that it can be replaced or removed.
	ID, Title, Text string
	Channel         Channel
	// OnTap is a shell command.
	OnTap   string
	Buttons []Button
}

// Notify hands a notification to Android, which does not say whether it is shown.
func (p *Phone) Notify(ctx context.Context, note Note) error {
	args := []string{"--id", note.ID, "--title", optionValue(note.Title)}
	if p.ensureChannel(ctx, note.Channel) {
		args = append(args, "--channel", note.Channel.ID)
	}
	if note.Channel.Urgent {
		args = append(args, "--priority", "high")
	}
	if note.OnTap != "" {
		args = append(args, "--action", note.OnTap)
	}
	for i, button := range note.Buttons {
		option := fmt.Sprintf("--button%d", i+1)
		args = append(args, option, optionValue(button.Label), option+"-action", button.Command)
	}
	return p.expect(ctx, call{command: Notification, args: args, stdin: echoed(note.Text), lane: note.Channel.ID}, "")
}

// ensureChannel reports whether the channel exists. A notification on one that does not is never shown.
func (p *Phone) ensureChannel(ctx context.Context, channel Channel) bool {
	if _, made := p.channels.Load(channel.ID); made {
		return true
	}
	script, err := p.runner.Find(string(Notification))
	// An app that does not know channels would never answer.
	if err != nil || !p.App(ctx).HasChannels() {
		return false
	}
	// termux-notification-channel can set no importance and splits the name, so this calls what it calls.
	helper := Command(filepath.Join(filepath.Dir(script), "../libexec/termux-api"))
	args := []string{"NotificationChannel", "--es", "id", channel.ID, "--es", "name", channel.Name}
	if channel.Urgent {
		args = append(args, "--es", "priority", "high")
	}
	if p.expect(ctx, call{command: helper, args: args}, "Created channel") != nil {
		return false
	}
	p.channels.Store(channel.ID, true)
	return true
}

// RemoveNote takes away a notification that Notify posted.
func (p *Phone) RemoveNote(ctx context.Context, id string) error {
	return p.act(ctx, NotificationRemove, "", id)
}

// Shown is a notification in the shade.
type Shown struct {
	App   string `json:"app"`
	Title string `json:"title,omitempty"`
	Text  string `json:"text,omitempty"`
	// Time is in the phone's zone.
	Time string `json:"time,omitempty"`
	// ID is the Note's, on one that Termux posted.
	ID string `json:"id,omitempty"`
}

// Automated reports whether this is a text message from a service, as far as its app and title show.
func (s Shown) Automated() bool {
	_, isNumber := reduce(s.Title)
	return (strings.HasSuffix(s.App, ".messaging") || strings.HasSuffix(s.App, ".mms")) && (!isNumber || isService(s.Title))
}

// Notifications lists every app's notifications, newest first.
func (p *Phone) Notifications(ctx context.Context) ([]Shown, error) {
	rows, err := readList[struct {
		Tag, PackageName, Title, Content, When string
		Lines                                  []string
	}](ctx, p, NotificationList)
	// Without the permission the app opens Settings and never answers, as it also does when it is frozen.
	if fault.Is(err, codeNoAnswer) {
		if _, dead := p.Battery(ctx); dead == nil {
			p.learned.note(false, notificationAccess)
			return nil, withheldFault(notificationAccess)
		}
	}
	all := []Shown{}
	for _, row := range rows {
		shown := Shown{App: row.PackageName, Title: row.Title, Time: row.When}
		shown.Text = strings.TrimSpace(strings.Join(slices.Compact(append([]string{row.Content}, row.Lines...)), "\n"))
		if row.PackageName == apiPackage {
			shown.ID = row.Tag
		}
		if shown.Title+shown.Text != "" {
			all = append(all, shown)
		}
	}
	slices.SortStableFunc(all, func(a, b Shown) int { return strings.Compare(b.Time, a.Time) })
	return all, err
}
