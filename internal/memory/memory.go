// Package memory is what Joey keeps between conversations: long-term entries, the profile and the daily log.
//
// What was written under the outside-text mark waits: it rides in no prompt, and supersedes nothing,
// until the owner accepts it. Nothing expires unless the owner sets a retention.
package memory

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"joey/internal/config"
	"joey/internal/embedding"
	"joey/internal/event"
	"joey/internal/fault"
	"joey/internal/store"
	"joey/internal/store/db"
	"joey/internal/tool"
)

// Private is the kind of personal data that memories are.
const Private = "memories"

// The sources that are no door.
const (
	FromOwner = "owner"
	FromLog   = "log"
)

// Note is one of the profile's notes. An entry in none is a long-term memory.
type Note string

// The notes.
const (
	User    Note = "user"
	Fact    Note = "fact"
	Journal Note = "journal"
)

var notes = [...]Note{User, Fact, Journal}

// Entry is one thing remembered.
type Entry struct {
	ID         string    `json:"id"`
	Note       Note      `json:"note,omitempty" enum:"user,fact,journal" doc:"The profile's note that it is a line of"`
	Text       string    `json:"text"`
	At         time.Time `json:"at" doc:"When it was said or happened"`
	Day        string    `json:"day" doc:"The date of that, where it was"`
	StoredAt   time.Time `json:"stored_at"`
	Source     string    `json:"source" doc:"The door that it came through, or owner, or log"`
	SessionID  string    `json:"session_id,omitempty"`
	Outside    string    `json:"outside,omitempty" doc:"The outside text that it was written under"`
	Waiting    bool      `json:"waiting,omitempty" doc:"It rides in no prompt until the owner accepts it"`
	Corrects   string    `json:"corrects,omitempty" doc:"The entry that it takes the place of"`
	Superseded bool      `json:"superseded,omitempty"`
	Image      bool      `json:"image,omitempty"`
}

// Changed says that the memory or the profile has changed.
type Changed struct{}

// EventType implements event.Body.
func (Changed) EventType() string { return "memory" }

// Options are the service's dependencies.
type Options struct {
	Store   *store.Store
	Events  *event.Log
	Meaning *embedding.Index
	Config  func() config.Config
	// Now is in the owner's zone.
	Now    func() time.Time
	Redact func(string) string
}

// Service is the whole memory.
type Service struct {
	Options
	// settled is the last day and retention that old entries were seen to.
	settled atomic.Value
}

// New returns the service.
func New(options Options) *Service { return &Service{Options: options} }

// newID is short, since a model reads it and types it back.
func newID() string { return strings.ToLower(rand.Text()[:12]) }

func flag(on bool) int64 {
	if on {
		return 1
	}
	return 0
}

func describe(ctx context.Context, q *db.Queries, row db.Memory) (Entry, error) {
	image, err := q.HasMemoryImage(ctx, row.Position)
	return Entry{
		ID: row.ID, Note: Note(row.Note), Text: row.Text, At: time.UnixMilli(row.At).UTC(), Day: row.Day, StoredAt: store.Time(row.StoredAt),
		Source: row.Source, SessionID: row.SessionID, Outside: row.Outside, Waiting: row.Waiting == 1,
		Corrects: row.Corrects, Superseded: row.Superseded == 1, Image: image,
	}, err
}

func (s *Service) describeAll(ctx context.Context, rows []db.Memory) (entries []Entry, err error) {
	entries = make([]Entry, len(rows))
	for i, row := range rows {
		if entries[i], err = describe(ctx, s.Store.Read, row); err != nil {
			return nil, err
		}
	}
	return entries, nil
}

func find(ctx context.Context, q *db.Queries, id string) (db.Memory, error) {
	row, err := q.GetMemory(ctx, id)
	if errors.Is(err, sql.ErrNoRows) {
		err = noSuchMemory(id)
	}
	return row, err
}

func noSuchMemory(id string) error {
	return &fault.Error{
		Kind:    fault.NotFound,
		Code:    "no_such_memory",
		Message: fmt.Sprintf("There is no memory with the ID %q.", tool.Clip(id, 60)),
		Fix:     "It may have been deleted. Search the memory for its ID.",
	}
}

// write commits a change, and has the page and the indexes follow it.
func (s *Service) write(ctx context.Context, change store.Change) error {
	if err := s.Store.Write(ctx, change); err != nil {
		return err
	}
	s.Events.Publish(ctx, Changed{})
	s.Meaning.Wake()
	_ = s.Store.KeepUp(ctx, store.Memories) // A search catches up too, and reports what is wrong.
	return nil
}
