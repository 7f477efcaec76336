// Package session owns conversations: it stores messages, queues turns and runs them.
//
// A message is stored before it is acknowledged. A turn belongs to the daemon,
// not to whoever sent it. One conversation runs one turn at a time, and never
// waits for another conversation.
package session

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"joey/internal/agent"
	"joey/internal/audit"
	"joey/internal/config"
	"joey/internal/event"
	"joey/internal/fault"
	"joey/internal/llm"
	"joey/internal/memory"
	"joey/internal/skill"
	"joey/internal/store"
	"joey/internal/store/db"
	"joey/internal/tool"
	"joey/internal/usage"
	"joey/internal/workspace"
)

const (
	maxQueued = 50
	// keptWarm idle conversations keep their history in memory.
	keptWarm = 4
)

// Models answers requests.
type Models interface {
	llm.Model
	// Window is the context, in tokens, that a request must fit.
	Window(ctx context.Context, request llm.Request) int
}

// Options are the service's dependencies.
type Options struct {
	Store     *store.Store
	Events    *event.Log
	Tools     *tool.Registry
	Audit     *audit.Log
	Meter     *usage.Meter
	Models    Models
	Workspace *workspace.Workspace
	Memory    *memory.Service
	Skills    *skill.Library
	// Confirm takes a fingerprint, if the owner wants one before a danger call.
	Confirm func(ctx context.Context, reason string) error
	Config  func() config.Config
	Now     func() time.Time
	// Working is called when a turn takes up work, and what it returns when the turn ends or waits for a network.
	Working func() (done func())
}

// Service is all the conversations.
type Service struct {
	options  Options
	lifetime context.Context
	shutdown context.CancelCauseFunc
	workers  sync.WaitGroup

	mu sync.Mutex
	// open holds the conversations in use or warm, least recently used first.
	open []*conversation
}

// New returns a service. Call Recover before Send.
func New(options Options) *Service {
	s := &Service{options: options}
	s.lifetime, s.shutdown = context.WithCancelCause(context.Background())
	return s
}

// Send stores a message and starts or queues its turn.
func (s *Service) Send(ctx context.Context, prompt Prompt) (*event.Track, error) {
	if err := prompt.check(); err != nil {
		return nil, err
	}
	more := extras{Plan: prompt.Plan, Sampling: prompt.Sampling}
	if err := s.attach(&prompt, &more); err != nil {
		return nil, err
	}
	return s.send(ctx, prompt, func(*conversation) (extras, error) { return more, nil })
}

// send calls complete with the conversation locked and loaded.
func (s *Service) send(ctx context.Context, prompt Prompt, complete func(*conversation) (extras, error)) (*event.Track, error) {
	id, isNew := prompt.SessionID, prompt.SessionID == ""
	if isNew {
		id = cmp.Or(prompt.Key, store.NewID())
	}
	c, err := s.acquire(ctx, id, isNew)
	if err != nil {
		return nil, err
	}
	defer s.release(c)
	c.mu.Lock()
	defer c.mu.Unlock()
	if s.lifetime.Err() != nil {
		return nil, &fault.Error{
			Kind:    fault.Conflict,
			Code:    "shutting_down",
			Message: "Joey is shutting down, so the message was not sent.",
			Fix:     "Send it again once Joey is back.",
		}
	}
	if c.deleted {
		return nil, noSuchSession(id)
	}
	// This comes before the load, so that it is never kept warm: a held model is dropped in the store.
	if c.state.HeldModel != (llm.Endpoint{}) {
		return nil, errModelHeld
	}
	if len(c.turns) > maxQueued {
		return nil, &fault.Error{
			Kind:    fault.Conflict,
			Code:    "queue_full",
			Message: fmt.Sprintf("%d messages are already waiting in this conversation.", maxQueued),
			Fix:     "Wait for them, or start another conversation.",
		}
	}
	if err := c.load(ctx); err != nil {
		return nil, err
	}

	t := &turn{conversation: c, id: store.NewID(), source: prompt.Source, prompt: prompt.Text, sentAt: time.Now()}
	if t.extras, err = complete(c); err != nil {
		return nil, err
	}
	// Any message settles a plan that waits: it approves it, replaces it or moves on.
	next, changes := c.state, []store.Change{prompt.claimKey}
	next.Plan = nil
	if prompt.Settings != nil {
		next.Settings = *prompt.Settings
	}
	if prompt.Replace != "" {
		rewind, err := t.rewind(ctx, prompt.Replace, &next)
		if err != nil {
			return nil, err
		}
		changes = append(changes, rewind)
	}
	now, first := t.sentAt.UnixMilli(), len(c.turns) == 0
	open := db.OpenTurnParams{ID: t.id, SessionID: c.id, Source: t.source, CreatedAt: now}
	if !first {
		open.Prompt, open.Extras = t.prompt, string(tool.JSON(t.extras))
	}
	changes = append(changes, func(ctx context.Context, q *db.Queries) error {
		return errors.Join(q.TouchSession(ctx, db.TouchSessionParams{ID: c.id, Title: title(t.prompt, t.Attached), Now: now}), q.OpenTurn(ctx, open))
	})
	changes = append(changes, c.mark(prompt.Outside)...)
	if first {
		changes = append(changes, t.opening(&next)...)
	}
	if err := c.commitState(ctx, next, changes...); err != nil {
		return nil, err
	}
	if prompt.Replace != "" {
		c.history, c.loaded, c.preamble, c.measured = nil, false, nil, measure{}
	}
	s.enqueue(c, t, first)
	return t.track, nil
}

// enqueue announces a stored turn, and starts a worker if there is none. The caller holds c.mu.
func (s *Service) enqueue(c *conversation, t *turn, opened bool) {
	t.ctx, t.track = s.options.Events.Track(s.lifetime, c.id, t.id)
	t.ctx, t.stop = context.WithCancel(t.ctx)
	t.publish(Accepted{Message: t.prompt, Attachments: t.Attached, Replaces: t.replaces})
	if !opened {
		t.publish(Queued{})
	}
	if c.turns = append(c.turns, t); len(c.turns) > 1 {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	c.users++
	s.workers.Go(func() {
		defer s.release(c)
		for next := t; next != nil; {
			next = next.run()
		}
	})
}

// Stop ends one turn of a conversation and its child processes; with no turnID, the one that runs.
// Other queued messages go on.
func (s *Service) Stop(ctx context.Context, id, turnID string) error {
	c, err := s.acquire(ctx, id, false)
	if err != nil {
		return err
	}
	defer s.release(c)
	c.mu.Lock()
	defer c.mu.Unlock()
	switch i := slices.IndexFunc(c.turns, func(t *turn) bool { return turnID == "" || t.id == turnID }); {
	case i == 0:
		c.turns[0].stop()
	case i > 0:
		return c.takeBack(ctx, i)
	}
	return nil
}

// takeBack removes a queued turn from the store too, so that no restart runs it.
func (c *conversation) takeBack(ctx context.Context, i int) error {
	t := c.turns[i]
	if err := c.commit(ctx, tool.Written, func(ctx context.Context, q *db.Queries) error { return q.CloseTurn(ctx, t.id) }); err != nil {
		return err
	}
	c.turns = slices.Delete(c.turns, i, i+1)
	t.publish(Remark{Code: "taken_back", Message: "The message was taken back before its turn."})
	t.finish(Done{StopReason: agent.Stopped})
	return nil
}

// Interrupt ends the running turns. Queued messages stay stored for the next start.
func (s *Service) Interrupt() { s.shutdown(agent.ErrInterrupted) }

// Close interrupts the running turns and waits until they are stored. No Send may be under way.
func (s *Service) Close() error {
	s.Interrupt()
	s.workers.Wait()
	var errs []error
	for _, c := range s.open {
		errs = append(errs, c.commit(s.lifetime, tool.Written))
	}
	return errors.Join(errs...)
}

func noSuchSession(id string) error {
	return &fault.Error{
		Kind:    fault.NotFound,
		Code:    "no_such_session",
		Message: fmt.Sprintf("There is no conversation with the ID %q.", tool.Clip(id, 60)),
		Fix:     "Use an ID from the list of conversations, or none to start a new one.",
	}
}

// acquire returns the one value for a conversation. The caller must release it.
func (s *Service) acquire(ctx context.Context, id string, create bool) (*conversation, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var c *conversation
	if i := slices.IndexFunc(s.open, func(c *conversation) bool { return c.id == id }); i >= 0 {
		c = s.open[i]
		s.open = slices.Delete(s.open, i, i+1)
	} else {
		row, err := s.options.Store.Read.GetSession(ctx, id)
		isNew := errors.Is(err, sql.ErrNoRows)
		if isNew && !create {
			return nil, noSuchSession(id)
		} else if err != nil && !isNew {
			return nil, err
		}
		c = &conversation{Options: &s.options, id: id, loaded: isNew, outside: row.Outside, offered: strings.Fields(row.Offered)}
		if !isNew {
			if err := c.loadState(ctx); err != nil {
				return nil, err
			}
		}
	}
	c.users++
	s.open = append(s.open, c)
	return c, nil
}

// release forgets the conversations that nobody uses, but for the latest few.
func (s *Service) release(c *conversation) {
	s.mu.Lock()
	defer s.mu.Unlock()
	c.users--
	warm := 0
	for i := len(s.open) - 1; i >= 0; i-- {
		// With no users, nobody holds a conversation's lock, so its fields can be read.
		if other := s.open[i]; other.users == 0 && len(other.pending) == 0 {
			if len(other.history) > 0 && warm < keptWarm {
				warm++
			} else {
				s.open = slices.Delete(s.open, i, i+1)
			}
		}
	}
}
