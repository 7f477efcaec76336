package phone

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"joey/internal/termux"
	"joey/internal/tool"
)

type clipboard struct {
	Text string `json:"text"`
	Note string `json:"note,omitempty"`
}

type copyInput struct {
	// Android's clipboard fails at about a megabyte.
	Text string `json:"text,omitempty" longest:"200000" jsonschema:"leave out to clear it"`
}

type shareInput struct {
	Text string `json:"text,omitempty" longest:"100000"`
	Path string `json:"path,omitempty" longest:"4096" jsonschema:"instead of text"`
}

type urlInput struct {
	URL string `json:"url" longest:"8000"`
}

func (k kit) sharing() []*tool.Tool {
	return []*tool.Tool{
		reading(tool.Info{
			Name: "clipboard_get", Family: "clipboard", Title: "Read the clipboard", Risk: tool.Write, Missing: k.needs(termux.ClipboardGet),
			Private: "clipboard", Outside: "the clipboard",
			Doc: "Read the clipboard.",
		}, k.paste),

		acting(tool.Info{
			// What is copied is pasted elsewhere, often unread.
			Name: "clipboard_set", Family: "clipboard", Title: "Copy to the clipboard", Risk: tool.Write, Sends: true, Everyday: true,
			Missing: k.needs(termux.ClipboardSet),
			Doc:     "Put text on the clipboard.",
		}, handedOver, func(in *copyInput) (tool.Action, error) {
			if in.Text == "" {
				return says("Clear the clipboard")
			}
			return says("Copy: %s", short(in.Text))
		}, func(ctx context.Context, in copyInput) error { return k.Phone.SetClipboard(ctx, in.Text) }),

		acting(tool.Info{
			Name: "share_send", Family: "share", Title: "Share with another app", Risk: tool.Write, Sends: true, Missing: k.needs(termux.Share),
			Doc: "Open the share sheet with text or a workspace file. The owner picks the app and sends it.",
		}, maybeDropped, func(in *shareInput) (tool.Action, error) {
			switch {
			case (strings.TrimSpace(in.Text) == "") == (in.Path == ""):
				return tool.Action{}, tool.BadArgument("text or path", "must be given, and not both")
			case in.Path == "":
				return says("Share: %s", short(in.Text))
			}
			err := k.existing(&in.Path)
			return tool.Action{Summary: "Share " + in.Path}, err
		}, func(ctx context.Context, in shareInput) error {
			if in.Path == "" {
				return k.Phone.ShareText(ctx, in.Text)
			}
			return k.withFile(in.Path, func(file string) error { return k.Phone.ShareFile(ctx, file) })
		}),

		acting(tool.Info{
			Name: "url_open", Family: "url", Title: "Open a link", Risk: tool.Write, Sends: true, Missing: k.needs(termux.ActivityManager),
			Subject: func(typed string) (string, error) { return destination(&typed) },
			Within:  func(host, wider string) bool { return strings.HasSuffix(host, "."+wider) },
			Doc:     "Open a link on the phone for the owner: http, https, geo (maps), mailto, tel or sms. You do not see it.",
		}, "opened", func(in *urlInput) (tool.Action, error) {
			host, err := destination(&in.URL)
			return tool.Action{Summary: "Open " + short(in.URL), Subject: host}, err
		}, func(ctx context.Context, in urlInput) error { return k.Phone.OpenURL(ctx, in.URL) }),
	}
}

func (k kit) paste(ctx context.Context) (*clipboard, error) {
	text, err := k.Phone.Clipboard(ctx)
	if err != nil {
		return nil, err
	} else if text == "" {
		return &clipboard{Note: "Either it is empty, or Android withheld it, as it does unless Termux is on screen. The owner can paste it here."}, nil
	}
	return &clipboard{Text: text}, nil
}

// destination cleans a link in place, and returns its host if it is a web address.
// Any other scheme than these could start whatever an app lets a link start.
func destination(link *string) (host string, err error) {
	text := strings.TrimSpace(*link)
	address, err := url.Parse(text)
	// A host typed alone may have a port, which reads as a scheme.
	if err != nil || address.Scheme == "" || strings.Contains(address.Scheme, ".") && !strings.Contains(text, "://") {
		address, err = url.Parse("https://" + text)
	}
	switch {
	case err != nil:
	case address.Scheme == "tel":
		number, err := termux.Number(address.Opaque) // A dialler acts on some codes as they are typed.
		*link = "tel:" + number
		return "", err
	case slices.Contains([]string{"geo", "mailto", "sms", "smsto"}, address.Scheme):
		*link = address.String()
		return "", nil
	case (address.Scheme == "https" || address.Scheme == "http") && address.Hostname() != "" && address.User == nil:
		*link = address.String()
		return strings.TrimSuffix(strings.ToLower(address.Hostname()), "."), nil
	}
	return "", tool.BadArgument("url", "must be an http, https, geo, mailto, tel or sms link, with no user name before its host")
}
