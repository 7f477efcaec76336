package memory

import (
	"context"

	"joey/internal/memory"
	"joey/internal/session"
	"joey/internal/tool"
)

type stored struct {
	ID string `json:"id"`
	// Waiting means that it was written under outside text, and counts once the owner accepts it.
	Waiting bool   `json:"waiting,omitempty"`
	Outcome string `json:"outcome,omitempty"`
}

func (k kit) add(ctx context.Context, caller tool.Caller, draft memory.Draft, at string) (_ *stored, err error) {
	if draft.At, err = k.memory.ParseTime(at); err != nil {
		return nil, err
	}
	draft.Source, draft.SessionID, draft.Outside = caller.Source, caller.SessionID, caller.Outside
	entry, err := k.memory.Add(ctx, draft)
	if err != nil {
		return nil, err
	}
	receipt := &stored{ID: entry.ID, Waiting: entry.Waiting}
	if entry.Waiting {
		receipt.Outcome = "kept, and counts once the owner accepts it in Hub > Memory"
	}
	return receipt, nil
}

type storeInput struct {
	Text string `json:"text" longest:"10000"`
	At   string `json:"at,omitempty" longest:"64" jsonschema:"RFC 3339; default now"`
}

func (k kit) store() *tool.Tool {
	return tool.New(tool.Spec[storeInput, *stored]{
		Info: tool.Info{
			Name: "memory_store", Family: "memory", Title: "Store a memory", Risk: tool.Safe, Core: true, Quiet: true,
			Doc: "Keep one fact or finding for later, in words that stand alone.",
		},
		Prepare: func(in *storeInput) (tool.Action, error) {
			_, err := k.memory.ParseTime(in.At)
			return tool.Action{Summary: "Remember: " + short(in.Text)}, err
		},
		Run: func(ctx context.Context, caller tool.Caller, in storeInput) (*stored, error) {
			return k.add(ctx, caller, memory.Draft{Text: in.Text}, in.At)
		},
	})
}

type factInput struct {
	Text string `json:"text" longest:"10000"`
	Note string `json:"note,omitempty" enum:"user,fact,journal" default:"user"`
}

func (k kit) rememberFact() *tool.Tool {
	return tool.New(tool.Spec[factInput, *stored]{
		Info: tool.Info{
			Name: "remember_fact", Family: "memory", Title: "Add to your profile", Risk: tool.Safe, Core: true, Quiet: true,
			Doc: "Add a line to the owner's profile, which you always see.",
		},
		Prepare: func(in *factInput) (tool.Action, error) {
			return tool.Action{Summary: "Add to your profile: " + short(in.Text)}, nil
		},
		Run: func(ctx context.Context, caller tool.Caller, in factInput) (*stored, error) {
			return k.add(ctx, caller, memory.Draft{Text: in.Text, Note: memory.Note(in.Note)}, "")
		},
	})
}

type correctInput struct {
	ID   string `json:"id" longest:"100" jsonschema:"from memory_recall"`
	Text string `json:"text" longest:"10000"`
}

func (k kit) correct() *tool.Tool {
	return tool.New(tool.Spec[correctInput, *stored]{
		Info: tool.Info{
			Name: session.CorrectName, Family: "memory", Title: "Correct a memory", Risk: tool.Safe, Quiet: true,
			Doc: "Replace a memory or a profile line that no longer holds.",
			Keywords: []string{
				"memory_update", "no longer", "wrong now", "out of date", "remember wrong", "remember it wrong", "update your memory",
				"~correct", "~outdated", "anymore", "~memory",
				"记错", "更正", "不对了", "~更新", "~记忆",
			},
		},
		Prepare: func(in *correctInput) (tool.Action, error) {
			return tool.Action{Summary: "Correct a memory to: " + short(in.Text)}, nil
		},
		Run: func(ctx context.Context, caller tool.Caller, in correctInput) (*stored, error) {
			return k.add(ctx, caller, memory.Draft{Text: in.Text, Corrects: in.ID}, "")
		},
	})
}

type forgetInput struct {
	ID string `json:"id" longest:"100" jsonschema:"from memory_recall"`
}

func (k kit) forget() *tool.Tool {
	return tool.New(tool.Spec[forgetInput, *stored]{
		Info: tool.Info{
			Name: "memory_forget", Family: "memory", Title: "Forget a memory", Risk: tool.Danger, Quiet: true,
			Doc: "Delete a memory or a profile line for good.",
			Keywords: []string{
				"memory_delete", "forget", "dont remember that", "stop remembering", "erase what", "from my profile",
				"from your memory", "from memory", "delete the memory", "memory about", "~memory",
				"忘掉", "忘记", "忘了吧", "别记", "不要记", "的记忆", "~记忆",
			},
		},
		// The text is on the card alone: the audit log keeps a summary for good.
		Resolve: func(ctx context.Context, _ tool.Caller, in *forgetInput) (tool.Action, error) {
			entry, err := k.memory.Get(ctx, in.ID)
			return tool.Action{Summary: "Forget a memory", AlwaysAsk: true, Notes: []tool.Field{{Name: "memory", Value: entry.Text}}}, err
		},
		Run: func(ctx context.Context, _ tool.Caller, in forgetInput) (*stored, error) {
			if err := k.memory.Forget(ctx, in.ID); err != nil {
				return nil, err
			}
			return &stored{ID: in.ID}, nil
		},
	})
}

type imageInput struct {
	Path        string `json:"path" longest:"4096" jsonschema:"a picture in the workspace"`
	Description string `json:"description" longest:"10000" jsonschema:"what it shows; recall searches this"`
	At          string `json:"at,omitempty" longest:"64" jsonschema:"RFC 3339; default now"`
}

func (k kit) storeImage() *tool.Tool {
	return tool.New(tool.Spec[imageInput, *stored]{
		Info: tool.Info{
			Name: "memory_store_image", Family: "memory", Title: "Remember a picture", Risk: tool.Safe, Quiet: true,
			Doc:      "Keep a copy of a picture in memory, with a description.",
			Keywords: []string{"remember this picture", "remember this photo", "~remember", "~image", "记住这张", "~记住"},
		},
		Prepare: func(in *imageInput) (_ tool.Action, err error) {
			if in.Path, err = k.space.Clean(in.Path); err == nil {
				_, err = k.memory.ParseTime(in.At)
			}
			return tool.Action{Summary: "Remember the picture " + in.Path}, err
		},
		Run: func(ctx context.Context, caller tool.Caller, in imageInput) (*stored, error) {
			image, err := session.Picture(k.space, in.Path)
			if err != nil {
				return nil, err
			}
			return k.add(ctx, caller, memory.Draft{Text: in.Description, Image: &memory.Image{MediaType: image.MediaType, Data: image.Data}}, in.At)
		},
	})
}
