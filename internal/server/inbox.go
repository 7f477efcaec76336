package server

import (
	"context"
	"path/filepath"
	"strings"

	"joey/internal/fault"
	"joey/internal/notify"
	"joey/internal/tool"
)

// sharedText is the mark that a shared link, text or file carries.
const sharedText = "shared content"

// Tap is a tap on a notification.
type Tap struct {
	Token string `json:"token" minLength:"1" maxLength:"200"`
}

// Shared is something from Android's share sheet.
type Shared struct {
	Text string `json:"text,omitempty" maxLength:"100000" doc:"A link, or any text"`
	Path string `json:"path,omitempty" doc:"Instead of text: a file to copy into the workspace. Only the command line may give one"`
}

// Opening says where the page is to be opened.
type Opening struct {
	Link string `json:"link,omitempty" doc:"It also pairs a browser that is not yet paired"`
}

func (s *Server) inboxRoutes() {
	route(s, "GET /api/inbox", "List what waits to be seen: shared things, and news of a kill", func(ctx context.Context, _ *nothing) (List[notify.Item], error) {
		items, err := s.Notify.Inbox(ctx)
		return List[notify.Item]{Items: items}, err
	})
	command(s, "DELETE /api/inbox/{id}", "Dismiss an item", func(ctx context.Context, in *ByID) error { return s.Notify.Dismiss(ctx, in.ID) })
	route(s, "POST /api/shares", "Put a link, a text or a file in the inbox, to ask about it later", s.share)
	route(s, "POST /api/taps", "Do what a notification's token stands for, once", func(ctx context.Context, in *withBody[Tap]) (Opening, error) {
		defer s.Working()()
		ctx, cancel := s.untilClosing(ctx)
		defer cancel()
		route, err := s.Notify.Tap(ctx, in.Body.Token)
		return s.opening(route), err
	})
}

func (s *Server) opening(route string) Opening {
	if route == "" {
		return Opening{}
	}
	return Opening{s.Invite().Links[0] + "/" + route}
}

func (s *Server) share(ctx context.Context, in *withBody[Shared]) (Opening, error) {
	text := strings.TrimSpace(in.Body.Text)
	item := notify.Item{Kind: notify.Share, Title: tool.Clip(text, 200), Text: text}
	if (text == "") == (in.Body.Path == "") || in.Body.Path != "" && deviceOf(ctx) != terminal {
		return Opening{}, &fault.Error{
			Kind:    fault.Invalid,
			Code:    "share_unfit",
			Message: "A share is one text, or one file from the command line.",
			Fix:     "Give text, or run `joey share FILE` on the phone.",
		}
	}
	if in.Body.Path != "" {
		path, err := s.Workspace.Import(ctx, in.Body.Path, "shared", sharedText)
		if err != nil {
			return Opening{}, err
		}
		item.Title, item.Text, item.Details.Path = filepath.Base(path), "The workspace file "+path, path
	}
	id, err := s.Notify.Keep(ctx, item)
	if err != nil {
		return Opening{}, err
	}
	return s.opening("share/" + id), nil
}
