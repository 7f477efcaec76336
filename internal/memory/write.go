package memory

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"joey/internal/fault"
	"joey/internal/store/db"
)

// MaxText is the characters of the longest entry.
const MaxText = 10_000

// Draft is an entry to store.
type Draft struct {
	Text string
	Note Note
	// At is in the zone where it was. Zero is now.
	At time.Time
	// Corrects is the ID of the entry that it supersedes, whose note it takes.
	Corrects string
	Image    *Image
	// Source, SessionID and Outside are those of its writer.
	Source, SessionID, Outside string
}

// Image is a picture that is kept with its description.
type Image struct {
	MediaType string
	Data      []byte
}

// clean keeps Joey's own keys out, which would ride in prompts.
func (s *Service) clean(text string) (string, error) {
	text = strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n"))
	if text == "" || utf8.RuneCountInString(text) > MaxText || strings.ContainsRune(text, 0) {
		return "", &fault.Error{
			Kind:    fault.Invalid,
			Code:    "memory_text_unfit",
			Message: fmt.Sprintf("A memory is plain text of 1 to %d characters.", MaxText),
			Fix:     "Store one fact at a time, and put a whole document in the knowledge base.",
		}
	}
	return s.Redact(text), nil
}

// ParseTime reads a time as RFC 3339 has it. Without an offset, or as a date alone, it is the owner's time. Empty is zero.
func (s *Service) ParseTime(text string) (time.Time, error) {
	if text = strings.Replace(strings.ToUpper(strings.TrimSpace(text)), " ", "T", 1); text == "" {
		return time.Time{}, nil
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly} {
		// JSON has no form for a time outside these years.
		if at, err := time.ParseInLocation(layout, text, s.Now().Location()); err == nil && at.Year() > 1 && at.Year() < 9999 {
			return at, nil
		}
	}
	return time.Time{}, &fault.Error{
		Kind:    fault.Invalid,
		Code:    "memory_time_unfit",
		Message: "The time in \"at\" is not a date or an RFC 3339 time.",
		Fix:     "Write it as 2027-03-01 or 2027-03-01T09:30:00+01:00, or leave it out for now.",
	}
}

// Add stores an entry. One that only repeats a line of the profile, or what was just stored, gives that one.
func (s *Service) Add(ctx context.Context, draft Draft) (entry Entry, err error) {
	if draft.Text, err = s.clean(draft.Text); err != nil {
		return Entry{}, err
	}
	now := s.Now()
	at := cmp.Or(draft.At, now)
	fresh := db.AddMemoryParams{
		ID: newID(), Note: string(draft.Note), Text: draft.Text, At: at.UnixMilli(), Day: at.Format(time.DateOnly), StoredAt: now.UnixMilli(),
		Source: draft.Source, SessionID: draft.SessionID, Outside: draft.Outside, Waiting: flag(draft.Outside != ""), Corrects: draft.Corrects,
	}
	err = s.write(ctx, func(ctx context.Context, q *db.Queries) error {
		row, err := twin(ctx, q, draft, fresh)
		if errors.Is(err, sql.ErrNoRows) {
			row, err = insert(ctx, q, fresh, draft.Image)
		}
		if err == nil {
			entry, err = describe(ctx, q, row)
		}
		return err
	})
	return entry, err
}

func twin(ctx context.Context, q *db.Queries, draft Draft, fresh db.AddMemoryParams) (db.Memory, error) {
	switch {
	case !draft.At.IsZero() || draft.Corrects != "" || draft.Image != nil:
	case draft.Note == User || draft.Note == Fact:
		return q.ProfileTwin(ctx, db.ProfileTwinParams{Note: fresh.Note, Text: fresh.Text, Waiting: fresh.Waiting})
	case draft.Note == "":
		return q.RecentTwin(ctx, db.RecentTwinParams{Text: fresh.Text, Day: fresh.Day, Waiting: fresh.Waiting})
	}
	return db.Memory{}, sql.ErrNoRows
}

func insert(ctx context.Context, q *db.Queries, fresh db.AddMemoryParams, image *Image) (row db.Memory, err error) {
	var old db.Memory
	if fresh.Corrects != "" {
		if old, err = current(ctx, q, fresh.Corrects); err != nil {
			return row, err
		}
		fresh.Note = old.Note
	}
	row, err = q.AddMemory(ctx, fresh)
	switch {
	case err != nil:
	case image != nil:
		err = q.AddMemoryImage(ctx, db.AddMemoryImageParams{Position: row.Position, MediaType: image.MediaType, Data: image.Data})
	case row.Corrects != "" && row.Waiting == 0:
		err = supersede(ctx, q, old, row)
	}
	return row, err
}

// current finds an entry that no correction has replaced.
func current(ctx context.Context, q *db.Queries, id string) (db.Memory, error) {
	row, err := find(ctx, q, id)
	if err == nil && row.Superseded == 1 {
		err = &fault.Error{
			Kind:    fault.Conflict,
			Code:    "memory_superseded",
			Message: "This memory has been corrected since.",
			Fix:     "Search the memory for the one that took its place.",
		}
	}
	return row, err
}

func supersede(ctx context.Context, q *db.Queries, earlier, later db.Memory) error {
	return errors.Join(
		q.SupersedeMemory(ctx, earlier.Position),
		q.MoveMemoryImage(ctx, db.MoveMemoryImageParams{Earlier: earlier.Position, Later: later.Position}),
	)
}

// MemoryEdit is the owner's change to an entry. What is nil stays as it is.
type MemoryEdit struct { //nolint:revive // The API has one space of names.
	Text   *string `json:"text,omitempty"`
	Note   *Note   `json:"note,omitempty" enum:",user,fact,journal" doc:"Empty takes it out of the profile"`
	Accept bool    `json:"accept,omitempty" doc:"Lets an entry that waits ride in prompts"`
}

// Change edits an entry in place, keeping no earlier form.
func (s *Service) Change(ctx context.Context, id string, edit MemoryEdit) (entry Entry, err error) {
	err = s.write(ctx, func(ctx context.Context, q *db.Queries) error {
		row, err := current(ctx, q, id)
		if err != nil {
			return err
		}
		if edit.Text != nil && *edit.Text != row.Text {
			row.Source, row.SessionID = FromOwner, ""
			if row.Text, err = s.clean(*edit.Text); err != nil {
				return err
			}
			if err := unaudit(ctx, q, row); err != nil {
				return err
			}
		}
		if edit.Note != nil {
			row.Note = string(*edit.Note)
		}
		if edit.Accept && row.Waiting == 1 {
			if err := accept(ctx, q, &row); err != nil {
				return err
			}
		}
		if err := q.UpdateMemory(ctx, db.UpdateMemoryParams{
			Position: row.Position, Note: row.Note, Text: row.Text, Source: row.Source, SessionID: row.SessionID, Waiting: row.Waiting, Corrects: row.Corrects,
		}); err != nil {
			return err
		}
		entry, err = describe(ctx, q, row)
		return err
	})
	return entry, err
}

// accept lets a correction take effect, on whatever has replaced its entry while it waited.
func accept(ctx context.Context, q *db.Queries, row *db.Memory) error {
	row.Waiting = 0
	seen := map[string]bool{row.ID: true}
	old, err := q.GetMemory(ctx, row.Corrects)
	for ; err == nil && !seen[old.ID]; old, err = q.CorrectionOf(ctx, old.ID) {
		if seen[old.ID] = true; old.Superseded == 0 {
			row.Corrects = old.ID
			return supersede(ctx, q, old, *row)
		}
	}
	row.Corrects = ""
	return unlessMissing(err)
}

func unlessMissing(err error) error {
	if errors.Is(err, sql.ErrNoRows) {
		return nil
	}
	return err
}

// earlier returns what an entry has corrected or, while it waits, would correct; newest first.
func earlier(ctx context.Context, q *db.Queries, row db.Memory) (rows []db.Memory, err error) {
	// An imported file may have its corrections in a ring.
	for seen := map[string]bool{"": true, row.ID: true}; !seen[row.Corrects]; rows = append(rows, row) {
		seen[row.Corrects] = true
		if row, err = q.GetMemory(ctx, row.Corrects); err != nil {
			break
		}
	}
	return rows, unlessMissing(err)
}

// Forget deletes an entry, with the earlier forms that it has superseded.
func (s *Service) Forget(ctx context.Context, id string) error {
	return s.write(ctx, func(ctx context.Context, q *db.Queries) error {
		row, err := find(ctx, q, id)
		if err != nil {
			return err
		}
		var forms []db.Memory
		if row.Waiting == 0 {
			forms, err = earlier(ctx, q, row)
		}
		for _, form := range forms {
			if form.Superseded == 0 {
				break
			}
			err = errors.Join(err, q.DeleteMemory(ctx, form.Position), unaudit(ctx, q, form))
		}
		return errors.Join(err, q.DeleteMemory(ctx, row.Position), unaudit(ctx, q, row))
	})
}

// unaudit takes an entry's words out of the records of the calls that stored and recalled it.
func unaudit(ctx context.Context, q *db.Queries, row db.Memory) error {
	return errors.Join(q.ForgetStoringCalls(ctx, row.ID), q.ForgetRecallingCalls(ctx, row.ID))
}
