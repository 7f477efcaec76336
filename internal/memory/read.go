package memory

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"slices"
	"strconv"

	"joey/internal/embedding"
	"joey/internal/store"
	"joey/internal/store/db"
)

// MemoryHistory is an entry with what it corrected.
type MemoryHistory struct { //nolint:revive // The API has one space of names.
	Entry
	Earlier []Entry `json:"earlier" doc:"What it corrected, or would once accepted; newest first"`
}

// Get returns an entry, also one that has been superseded.
func (s *Service) Get(ctx context.Context, id string) (history MemoryHistory, err error) {
	row, err := find(ctx, s.Store.Read, id)
	if err != nil {
		return history, err
	}
	forms, err := earlier(ctx, s.Store.Read, row)
	if err != nil {
		return history, err
	}
	entries, err := s.describeAll(ctx, append([]db.Memory{row}, forms...))
	if err != nil {
		return history, err
	}
	return MemoryHistory{entries[0], entries[1:]}, nil
}

// Picture returns an entry's image.
func (s *Service) Picture(ctx context.Context, id string) (Image, error) {
	row, err := find(ctx, s.Store.Read, id)
	if err != nil {
		return Image{}, err
	}
	image, err := s.Store.Read.GetMemoryImage(ctx, row.Position)
	if errors.Is(err, sql.ErrNoRows) {
		err = noSuchMemory(id)
	}
	return Image(image), err
}

// WholeProfile stands for all three notes in a filter.
const WholeProfile Note = "profile"

// Filter narrows a list. The zero value lets every entry through.
type Filter struct {
	Note    Note
	Waiting bool
}

func (f Filter) refuses(row db.Memory) bool {
	return f.Waiting && row.Waiting == 0 || f.Note != "" && (row.Note == "" || f.Note != WholeProfile && f.Note != Note(row.Note))
}

// List returns the entries in force and those that wait, newest first. With both filters, a page may be short.
func (s *Service) List(ctx context.Context, filter Filter, cursor string, limit int) (entries []Entry, next string, err error) {
	before, err := store.Before(cursor)
	if err != nil {
		return nil, "", err
	}
	s.settle(ctx)
	var rows []db.Memory
	switch q, most := s.Store.Read, int64(limit)+1; {
	case filter.Waiting:
		rows, err = q.ListWaiting(ctx, db.ListWaitingParams{Position: before, Limit: most})
	case filter.Note == "":
		rows, err = q.ListMemories(ctx, db.ListMemoriesParams{Position: before, Limit: most})
	default:
		for _, note := range notes {
			lines, unread := q.ListNote(ctx, db.ListNoteParams{Note: string(note), Position: before, Limit: most})
			rows, err = append(rows, slices.DeleteFunc(lines, filter.refuses)...), cmp.Or(err, unread)
		}
		slices.SortFunc(rows, func(a, b db.Memory) int { return cmp.Compare(b.Position, a.Position) })
	}
	if err != nil {
		return nil, "", err
	}
	rows, next = store.Page(rows, limit, func(last db.Memory) string { return strconv.FormatInt(last.Position, 10) })
	entries, err = s.describeAll(ctx, slices.DeleteFunc(rows, filter.refuses))
	return entries, next, err
}

// MemorySummary is how much is remembered.
type MemorySummary struct { //nolint:revive // The API has one space of names.
	Entries    int64                     `json:"entries" doc:"With the profile's, and those that wait"`
	Waiting    int64                     `json:"waiting"`
	Images     int64                     `json:"images"`
	Profile    map[Note]int64            `json:"profile" doc:"The lines of each note"`
	InPrompt   []string                  `json:"in_prompt" doc:"The lines that ride in the prompt of a model with room for them"`
	Log        int64                     `json:"log" doc:"The entries of today's log"`
	Embeddings embedding.EmbeddingStatus `json:"embeddings"`
}

// Summary counts what is remembered.
func (s *Service) Summary(ctx context.Context) (MemorySummary, error) {
	s.settle(ctx)
	q := s.Store.Read
	counts, uncounted := q.CountMemories(ctx)
	lines, noLines := q.CountNotes(ctx)
	images, noImages := q.CountMemoryImages(ctx)
	deeds, noLog := q.CountLog(ctx)
	profile, noProfile := s.Profile(ctx, ProfileBytes, func(string, string) bool { return false })
	embeddings, noStatus := s.Meaning.Status(ctx)
	summary := MemorySummary{
		Entries: counts.Entries, Waiting: counts.Waiting, Images: images, Log: deeds, Embeddings: embeddings,
		Profile: map[Note]int64{User: 0, Fact: 0, Journal: 0}, InPrompt: append([]string{}, profile.IDs...),
	}
	for _, count := range lines {
		summary.Profile[Note(count.Note)] = count.Entries
	}
	return summary, cmp.Or(uncounted, noLines, noImages, noLog, noProfile, noStatus)
}
