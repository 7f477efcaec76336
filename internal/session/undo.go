package session

import (
	"context"
	"log/slog"
	"slices"
	"strings"

	"joey/internal/fault"
	"joey/internal/llm"
)

const (
	undoNote = "The owner has used undo, so these files are no longer as this conversation last saw them: "
	// mostUndoNotes bounds what one message carries.
	mostUndoNotes = 10
)

// NoteUndo has a conversation's next message tell the model which files have gone back.
// Names that hold outside text mark the conversation.
func (s *Service) NoteUndo(ctx context.Context, id, paths, outside string) {
	err := s.with(ctx, id, func(c *conversation) error {
		next := c.state
		next.UndoNotes = withUndoNotes(next.UndoNotes, undoNote+paths)
		return c.commitState(ctx, next, c.mark(outside)...)
	})
	if err != nil && fault.From(err).Kind != fault.NotFound {
		slog.Warn("could not note an undo in its conversation", "error", err)
	}
}

func withUndoNotes(notes []string, more ...string) []string {
	notes = slices.Compact(slices.Concat(notes, more))
	return notes[max(len(notes)-mostUndoNotes, 0):]
}

// undoNotesIn finds the notes that messages carried.
func undoNotesIn(messages []*llm.Message) (notes []string) {
	for _, message := range messages {
		for note := range strings.SplitSeq(message.Context, betweenNotes) {
			if message.Role == llm.User && strings.HasPrefix(note, undoNote) {
				notes = append(notes, note)
			}
		}
	}
	return notes
}
