package server

import (
	"context"
	"net/http"
	"strings"

	"joey/internal/memory"
)

// NewMemory is an entry that the owner writes.
type NewMemory struct {
	Text string      `json:"text"`
	Note memory.Note `json:"note,omitempty" enum:"user,fact,journal" doc:"Makes it a line of the profile"`
	At   string      `json:"at,omitempty" doc:"When it was said or happened: a date, or an RFC 3339 time"`
}

type memoryQuery struct {
	Paged
	Query   string      `query:"q" maxLength:"10000" doc:"Gives the best matches, in one page"`
	Note    memory.Note `query:"note" enum:"profile,user,fact,journal" doc:"profile is all three notes"`
	Waiting bool        `query:"waiting"`
}

func (s *Server) memoryRoutes() {
	route(s, "GET /api/memory", "List memories and lines of the profile, newest first, or search them", s.listMemories)
	route(s, "GET /api/memory/summary", "Count what is remembered", func(ctx context.Context, _ *nothing) (memory.MemorySummary, error) {
		return s.Memory.Summary(ctx)
	})
	route(s, "POST /api/memory", "Store a memory, or a line of the profile", func(ctx context.Context, in *withBody[NewMemory]) (memory.Entry, error) {
		at, err := s.Memory.ParseTime(in.Body.At)
		if err != nil {
			return memory.Entry{}, err
		}
		return s.Memory.Add(ctx, memory.Draft{Text: in.Body.Text, Note: in.Body.Note, At: at, Source: memory.FromOwner})
	})
	route(s, "GET /api/memory/{id}", "Get a memory, with what it corrected", func(ctx context.Context, in *ByID) (memory.MemoryHistory, error) {
		return s.Memory.Get(ctx, in.ID)
	})
	route(s, "PATCH /api/memory/{id}", "Edit, move or accept a memory", func(ctx context.Context, in *idAndBody[memory.MemoryEdit]) (memory.Entry, error) {
		return s.Memory.Change(ctx, in.ID, in.Body)
	})
	command(s, "DELETE /api/memory/{id}", "Delete a memory, with its earlier forms", func(ctx context.Context, in *ByID) error {
		defer s.Working()()
		return s.Memory.Forget(ctx, in.ID)
	})
	raw(s, "GET /api/memory/{id}/image", "Get a memory's picture", "image/*", func(ctx context.Context, in *ByID) (http.HandlerFunc, error) {
		image, err := s.Memory.Picture(ctx, in.ID)
		return func(w http.ResponseWriter, _ *http.Request) {
			// An imported entry may claim any type.
			if image.MediaType != "image/png" {
				image.MediaType = "image/jpeg"
			}
			w.Header().Set("Content-Type", image.MediaType)
			_, _ = w.Write(image.Data)
		}, err
	})
	route(s, "GET /api/memory/log", "List what was done today, newest first", func(ctx context.Context, in *Paged) (List[memory.Deed], error) {
		items, next, err := s.Memory.Deeds(ctx, in.Cursor, in.Limit)
		return List[memory.Deed]{items, next}, err
	})
	command(s, "POST /api/memory/log/{id}/accept", "Let an entry of the log ride in prompts", func(ctx context.Context, in *ByID) error {
		return s.Memory.AcceptDeed(ctx, in.ID)
	})
	command(s, "DELETE /api/memory/log/{id}", "Delete an entry of the log", func(ctx context.Context, in *ByID) error {
		return s.Memory.ForgetDeed(ctx, in.ID)
	})
}

func (s *Server) listMemories(ctx context.Context, in *memoryQuery) (list List[memory.Entry], err error) {
	filter := memory.Filter{Note: in.Note, Waiting: in.Waiting}
	if strings.TrimSpace(in.Query) == "" {
		list.Items, list.Next, err = s.Memory.List(ctx, filter, in.Cursor, in.Limit)
	} else {
		list.Items, err = s.Memory.Search(ctx, in.Query, filter, in.Limit)
	}
	return list, err
}
