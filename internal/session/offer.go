package session

import (
	"context"
	"slices"
	"strings"

	"joey/internal/llm"
	"joey/internal/store/db"
	"joey/internal/tool"
)

const (
	maxOffered   = 24
	maxSuggested = 4
	// The best match brings its family if that is small, since one of those is often followed by another.
	smallFamily = 3
)

// suggested names the tools that the prompt points to, so that the usual request needs no search.
func (t *turn) suggested(first bool) []string {
	var names []string
	if len(t.Images) > 0 {
		names = append(names, "image_analyze")
	}
	if t.Plan || len(t.Approved) > 0 {
		names = append(names, "todo_write")
	}
	// A conversation's first message has no cached history to lose, so a guess costs it little.
	matches := slices.DeleteFunc(t.Tools.Suggest(t.prompt, first), func(match *tool.Tool) bool { return match.Core || !match.Available() })
	for i, match := range matches[:min(len(matches), maxSuggested)] {
		names = append(names, match.Name)
		if family := t.Tools.Family(match.Family); i == 0 && len(family) <= smallFamily {
			for _, sibling := range family {
				names = append(names, sibling.Name)
			}
		}
	}
	return names
}

// offer adds tools to the end of the offered set. It never drops or reorders, as either misses the cache.
func (t *turn) offer(names ...string) {
	before := len(t.offered)
	for _, name := range names {
		if slices.Contains(t.offered, name) || len(t.offered) >= maxOffered {
			continue
		}
		if known := t.Tools.Get(name); known != nil && !known.Core && known.Available() {
			t.offered = append(t.offered, name)
		}
	}
	if len(t.offered) > before {
		t.keepOffered()
	}
}

func (t *turn) keepOffered() {
	row := db.SetOfferedParams{ID: t.conversation.id, Offered: strings.Join(t.offered, " ")}
	t.pending = append(t.pending, func(ctx context.Context, q *db.Queries) error { return q.SetOffered(ctx, row) })
}

// offerAfresh keeps only the tools that are still in use. A summary has cost the cache already.
func (t *turn) offerAfresh() {
	t.offered = nil
	t.offer(t.suggested(false)...)
	for _, message := range t.history {
		for _, call := range message.Calls {
			t.offer(call.Name)
		}
	}
	t.keepOffered()
}

// tools is the core and then the offered set, as far as half of the model's context allows.
func (t *turn) tools() []*tool.Tool {
	all := t.Tools.Core()
	for _, name := range t.offered {
		if known := t.Tools.Get(name); known != nil && !known.Core {
			all = append(all, known)
		}
	}
	room := t.window/2 - llm.Tokens(t.system) - llm.Tokens(t.standing)
	for i, next := range all {
		if room -= llm.ToolTokens(next); room < 0 {
			return all[:i]
		}
	}
	return all
}
