package termux

import (
	"context"
	"strings"
)

// Notify hands a notification to Android, which does not say whether it is shown.
func (p *Phone) Notify(ctx context.Context, title, text string) error {
	// A final backslash breaks the app's parsing of options on Android 13 and older.
	if strings.HasSuffix(title, `\`) {
		title += " "
	}
	return p.act(ctx, Notification, text, "--title", title)
}
