package memory_test

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"joey/internal/config"
	"joey/internal/embedding"
	"joey/internal/event"
	"joey/internal/fault/faulttest"
	"joey/internal/llm"
	"joey/internal/memory"
	"joey/internal/store/storetest"
	"joey/internal/tool"
)

const webPage = "a web page"

// noRoute has no embedding model, so nothing else of it is called.
type noRoute struct{ embedding.Models }

func (noRoute) Embedder() llm.Endpoint { return llm.Endpoint{} }

type rig struct {
	*memory.Service
	t        testing.TB
	ctx      context.Context
	dir      string
	now      time.Time
	settings config.Config
}

func newRig(t testing.TB) *rig {
	r := &rig{t: t, ctx: t.Context(), dir: t.TempDir(), now: time.Date(2027, 3, 1, 23, 0, 0, 0, time.FixedZone("", 8*3600))}
	database := storetest.Open(t, r.dir)
	r.Service = memory.New(memory.Options{
		Store: database, Events: event.NewLog(), Meaning: embedding.New(embedding.Options{Store: database, Models: noRoute{}}),
		Config: func() config.Config { return r.settings }, Now: func() time.Time { return r.now },
		Redact: strings.NewReplacer("sk-own-key", "[redacted]").Replace,
	})
	return r
}

func (r *rig) add(draft memory.Draft) memory.Entry {
	r.t.Helper()
	entry, err := r.Add(r.ctx, draft)
	faulttest.OK(r.t, err)
	return entry
}

func (r *rig) accept(entry memory.Entry) {
	r.t.Helper()
	_, err := r.Change(r.ctx, entry.ID, memory.MemoryEdit{Accept: true})
	faulttest.OK(r.t, err)
}

func texts(entries []memory.Entry) (all []string) {
	for _, entry := range entries {
		all = append(all, entry.Text)
	}
	return all
}

func (r *rig) list(filter memory.Filter) []memory.Entry {
	r.t.Helper()
	entries, _, err := r.List(r.ctx, filter, "", 2000)
	faulttest.OK(r.t, err)
	return entries
}

func (r *rig) holds(want ...string) {
	r.t.Helper()
	if got := texts(r.list(memory.Filter{})); !slices.Equal(got, want) {
		r.t.Errorf("the memory holds %q, want %q", got, want)
	}
}

func (r *rig) finds(question string, want ...string) {
	r.t.Helper()
	entries, err := r.Search(r.ctx, question, memory.Filter{}, 10)
	faulttest.OK(r.t, err)
	if got := texts(entries); !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		r.t.Errorf("%q finds %q, want %q", question, got, want)
	}
}

func notAdded(_, _ string) bool { return false }

func unknown(_, _, _ string) bool { return false }

// prompt is all that would ride in a new conversation that starts with the message.
func (r *rig) prompt(message string) string {
	r.t.Helper()
	profile, err := r.Profile(r.ctx, memory.ProfileBytes, notAdded)
	faulttest.OK(r.t, err)
	reminders, err := r.Reminders(r.ctx, "", message, memory.ReminderBytes, memory.Brief{}, unknown)
	faulttest.OK(r.t, err)
	today, err := r.Today(r.ctx, memory.LogBytes)
	faulttest.OK(r.t, err)
	return profile.Text + reminders.Text + today
}

func (r *rig) rides(message, text string, want bool) {
	r.t.Helper()
	if prompt := r.prompt(message); strings.Contains(prompt, text) != want {
		r.t.Errorf("%q rides: want %v, in %q", text, want, prompt)
	}
}

// did logs a finished call.
func (r *rig) did(info tool.Info, record tool.Record) {
	r.t.Helper()
	if record.Name, record.Time = info.Name, r.now; record.Result == nil {
		record.Result = &tool.Result{Status: tool.OK}
	}
	faulttest.OK(r.t, r.Store.Write(r.ctx, r.Log(record, &tool.Tool{Info: info})...))
}

func (r *rig) deeds() []memory.Deed {
	r.t.Helper()
	deeds, _, err := r.Deeds(r.ctx, "", 2000)
	faulttest.OK(r.t, err)
	return deeds
}
