package memory

import (
	"cmp"
	"context"
	"slices"

	"joey/internal/memory"
	"joey/internal/tool"
)

type item struct {
	ID      string      `json:"id"`
	Text    string      `json:"text"`
	Day     string      `json:"day"`
	Source  string      `json:"source"`
	Note    memory.Note `json:"note,omitempty"`
	Waiting bool        `json:"waiting,omitempty"`
	Image   bool        `json:"image,omitempty"`
}

// shown is what a result has shown the model.
type shown struct{ outside, private string }

func (s *shown) OutsideText() string { return s.outside }

func (s *shown) PrivateData() string { return s.private }

func (s *shown) note(waiting bool, outside string) {
	if s.private = memory.Private; waiting {
		s.outside = cmp.Or(s.outside, outside, "an unchecked memory")
	}
}

func (s *shown) items(entries []memory.Entry) []item {
	items := make([]item, len(entries))
	for i, e := range entries {
		s.note(e.Waiting, e.Outside)
		items[i] = item{ID: e.ID, Text: e.Text, Day: e.Day, Source: e.Source, Note: e.Note, Waiting: e.Waiting, Image: e.Image}
	}
	return items
}

type recallInput struct {
	Query string `json:"query" longest:"10000"`
	Limit int    `json:"limit,omitempty" default:"10" range:"1,200"`
}

type recalled struct {
	shown
	Items []item `json:"items"`
}

func (k kit) recall() *tool.Tool {
	return tool.New(tool.Spec[recallInput, *recalled]{
		Info: tool.Info{
			Name: "memory_recall", Family: "memory", Title: "Search the memory", Risk: tool.Safe, Core: true, ReadOnly: true,
			Doc: "Search your long-term memory.", Keywords: []string{"semantic_recall_facts"},
		},
		Prepare: func(in *recallInput) (tool.Action, error) {
			return tool.Action{Summary: "Recall: " + short(in.Query)}, nil
		},
		Run: func(ctx context.Context, caller tool.Caller, in recallInput) (*recalled, error) {
			entries, err := k.memory.Recall(ctx, caller.SessionID, in.Query, in.Limit)
			if err != nil {
				return nil, err
			}
			out := &recalled{}
			out.Items = out.items(entries)
			return out, nil
		},
	})
}

type summarised struct {
	shown
	Entries int64    `json:"entries"`
	Waiting int64    `json:"waiting"`
	Profile []item   `json:"profile"`
	Today   []string `json:"today"`
	Latest  []item   `json:"latest"`
}

func (k kit) summary() *tool.Tool {
	const profileLines, deeds, latest = 50, 50, 10
	return tool.New(tool.Spec[struct{}, *summarised]{
		Info: tool.Info{
			Name: "memory_summary", Family: "memory", Title: "Sum up the memory", Risk: tool.Safe, ReadOnly: true,
			Doc: "Get the size of your memory, the profile, the log of what was done today and the latest memories.",
			Keywords: []string{
				"know about me", "remember about me", "do you remember", "my profile", "done today", "do today", "daily log", "~memory", "~memories",
				"天做了", "了解我", "记得我", "记住了", "~记忆",
			},
		},
		Run: func(ctx context.Context, _ tool.Caller, _ struct{}) (*summarised, error) {
			counts, uncounted := k.memory.Summary(ctx)
			profile, _, noProfile := k.memory.List(ctx, memory.Filter{Note: memory.WholeProfile}, "", profileLines)
			newest, _, noEntries := k.memory.List(ctx, memory.Filter{}, "", latest)
			log, _, noLog := k.memory.Deeds(ctx, "", deeds)
			if err := cmp.Or(uncounted, noProfile, noEntries, noLog); err != nil {
				return nil, err
			}
			out := &summarised{Entries: counts.Entries, Waiting: counts.Waiting, Today: []string{}}
			out.Profile = out.items(profile)
			out.Latest = out.items(slices.DeleteFunc(newest, func(e memory.Entry) bool { return e.Note != "" }))
			for _, deed := range slices.Backward(log) {
				out.note(deed.Waiting, deed.Outside)
				out.Today = append(out.Today, deed.Line(k.memory.Now().Location()))
			}
			return out, nil
		},
	})
}
