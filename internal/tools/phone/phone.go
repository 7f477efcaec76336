// Package phone declares the tools that drive the phone.
package phone

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"joey/internal/approval"
	"joey/internal/notify"
	"joey/internal/privacy"
	"joey/internal/termux"
	"joey/internal/tool"
	"joey/internal/workspace"
)

// Options are what the tools work with.
type Options struct {
	Phone     *termux.Phone
	Workspace *workspace.Workspace
	Gate      *approval.Gate
	Notify    *notify.Centre
	// Now is the time in the owner's zone.
	Now func() time.Time
}

type kit struct {
	Options
	codes *privacy.Codes
}

// Tools returns the phone's tools.
func Tools(options Options) []*tool.Tool {
	k := kit{options, privacy.NewCodes()}
	all := slices.Concat(
		k.device(), k.apps(), k.texts(), k.calls(), k.contacts(), k.calendar(), k.clock(), k.notifications(),
		k.senses(), k.speech(), k.sound(), k.radios(), k.screen(), k.sharing(),
	)
	for _, t := range all {
		t.Keywords = strings.Split(keywords[t.Name], ", ")
	}
	return all
}

func (k kit) needs(command termux.Command) func() error {
	return func() error { return k.Phone.Missing(command) }
}

// reading declares a tool that has no arguments and no effect.
func reading[Out any](info tool.Info, read func(context.Context) (*Out, error)) *tool.Tool {
	info.ReadOnly = true
	return tool.New(tool.Spec[struct{}, *Out]{
		Info: info,
		Run:  func(ctx context.Context, _ tool.Caller, _ struct{}) (*Out, error) { return read(ctx) },
	})
}

// listing is reading, for a list.
func listing[Item any](info tool.Info, read func(context.Context) ([]Item, error)) *tool.Tool {
	return reading(info, func(ctx context.Context) (*list[Item], error) { return listed(read(ctx)) })
}

type list[Item any] struct {
	Items []Item `json:"items"`
	// More counts the items that the limit left out.
	More int `json:"more,omitempty"`
}

func listed[Item any](items []Item, err error) (*list[Item], error) {
	if err != nil {
		return nil, err
	}
	return &list[Item]{Items: append([]Item{}, items...)}, nil
}

func firstOf[Item any](items []Item, limit int) *list[Item] {
	kept := min(len(items), limit)
	return &list[Item]{Items: append([]Item{}, items[:kept]...), More: len(items) - kept}
}

// outcome is all that Android lets us know about most actions.
type outcome struct {
	Outcome string `json:"outcome"`
}

const (
	handedOver = "handed to Android, which does not report the outcome"
	// maybeDropped is for what Termux:API opens itself, where Joey cannot check the permission.
	maybeDropped = handedOver + ", and drops it if Termux:API is in the background and may not display over other apps"
	formOpened   = "opened the form only: nothing is saved until the owner saves it there"
)

func ended(words string, err error) (*outcome, error) {
	if err != nil {
		return nil, err
	}
	return &outcome{words}, nil
}

// acting declares a tool whose only result is that Android took it, in these words.
func acting[In any](info tool.Info, words string, prepare func(*In) (tool.Action, error), act func(context.Context, In) error) *tool.Tool {
	return tool.New(tool.Spec[In, *outcome]{
		Info: info, Prepare: prepare,
		Run: func(ctx context.Context, _ tool.Caller, in In) (*outcome, error) { return ended(words, act(ctx, in)) },
	})
}

func says(format string, values ...any) (tool.Action, error) {
	return tool.Action{Summary: fmt.Sprintf(format, values...)}, nil
}

// short is free text for a summary. The card shows all of it among the arguments.
func short(text string) string { return tool.Clip(strings.Join(strings.Fields(text), " "), 60) }

func onOrOff(on bool) string {
	if on {
		return "on"
	}
	return "off"
}
