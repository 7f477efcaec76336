package session

import (
	"context"
	"path"
	"strings"

	"joey/internal/fault"
	"joey/internal/llm"
	"joey/internal/store/db"
	"joey/internal/tool"
)

const (
	// MaxMessage is the size of the largest message, in bytes.
	MaxMessage = 1 << 20
	titleRunes = 60
)

// Prompt is a message from the owner.
type Prompt struct {
	// SessionID is empty to start a conversation.
	SessionID string
	Text      string
	Source    string
	// Outside names any text in the message that the owner did not write.
	Outside string
	// Key, if set, makes sending the message again harmless. A conversation that it starts has it as its ID.
	Key string
	// Plan asks for a plan, and runs nothing.
	Plan bool
	// Sampling is for this message alone. Settings, if given, are the conversation's from now on.
	Sampling llm.Sampling
	Settings *Choices
	// Attachments are paths in the workspace.
	Attachments []string
	// Replace is a turn to drop, with all after it. With no text, its own message is sent again.
	Replace string
}

// extras are what a turn has besides its text. A queued turn's are stored.
type extras struct {
	Plan     bool          `json:"plan,omitempty"`
	Sampling llm.Sampling  `json:"sampling,omitzero"`
	Attached []string      `json:"attached,omitempty"`
	Images   []llm.Image   `json:"images,omitempty"`
	Approved []PlannedCall `json:"approved,omitempty"`
	// Note is for the model.
	Note string `json:"note,omitempty"`
}

func (p Prompt) check() error {
	if strings.TrimSpace(p.Text) == "" && len(p.Attachments) == 0 && p.Replace == "" {
		return &fault.Error{Kind: fault.Invalid, Code: "message_empty", Message: "The message is empty.", Fix: "Write something to send."}
	}
	if len(p.Text) > MaxMessage {
		return &fault.Error{
			Kind:    fault.TooLarge,
			Code:    "message_too_large",
			Message: "The message is larger than 1 MiB.",
			Fix:     "Save it as a file in the workspace, and ask about that file.",
		}
	}
	return nil
}

func title(text string, attached []string) string {
	if strings.TrimSpace(text) == "" && len(attached) > 0 {
		text = path.Base(attached[0])
	}
	const longestRune = 4
	words := []rune(strings.Join(strings.Fields(tool.Prefix(strings.TrimSpace(text), titleRunes*longestRune)), " "))
	if len(words) > titleRunes {
		return strings.TrimSpace(string(words[:titleRunes])) + "…"
	}
	return string(words)
}

// claimKey fails the commit of a message that has been stored before.
func (p Prompt) claimKey(ctx context.Context, q *db.Queries) error {
	if p.Key == "" {
		return nil
	}
	added, err := q.ClaimMessageKey(ctx, p.Key)
	if err == nil && added == 0 {
		return &fault.Error{
			Kind:    fault.Conflict,
			Code:    "already_sent",
			Message: "A message with this key was stored before, so this one starts no turn.",
			Fix:     "Read the conversation for its answer.",
		}
	}
	return err
}
