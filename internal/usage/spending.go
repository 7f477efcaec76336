package usage

import (
	"cmp"
	"context"
	"log/slog"
	"maps"
	"math"
	"slices"
	"strconv"
	"time"

	"joey/internal/llm"
	"joey/internal/store"
	"joey/internal/store/db"
)

// Money is stored in whole billionths of a dollar, so that sums are exact.
const nano = 1e9

type modelCall struct {
	row    db.SpendParams
	change store.Change
}

// Spend records one call of a model. One that cost money is stored at once, so that no kill hides it from
// the budget. Any other that belongs to a conversation waits for the end of its turn.
func (m *Meter) Spend(ctx context.Context, request llm.Request, model string, used llm.Usage) {
	row := db.SpendParams{
		Day: m.today(), SessionID: request.SessionID, Job: request.Job, Model: model,
		InputTokens: int64(used.InputTokens), CachedTokens: int64(used.CachedTokens), OutputTokens: int64(used.OutputTokens),
		NanoUsd: int64(math.Round(used.USD * nano)), PricedCalls: int64(used.PricedCalls), UnpricedCalls: int64(used.UnpricedCalls),
	}
	counted := m.add(
		count{ModelCalls, strconv.FormatBool(used.Estimated), 1}, count{Tokens, "input", used.InputTokens}, count{Tokens, "output", used.OutputTokens},
	)
	call := modelCall{row, func(ctx context.Context, q *db.Queries) error { return cmp.Or(counted(ctx, q), q.Spend(ctx, row)) }}
	if row.NanoUsd > 0 || row.SessionID == "" || request.Route != llm.Main {
		err := m.store.Write(ctx, call.change)
		if err == nil {
			return
		}
		slog.Warn("could not store the cost of a call", "error", err)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.unwritten = append(m.unwritten, call)
}

func (m *Meter) take() (calls []modelCall) {
	m.mu.Lock()
	defer m.mu.Unlock()
	calls, m.unwritten = m.unwritten, nil
	return calls
}

// SpentToday is in dollars, by the owner's day.
func (m *Meter) SpentToday(ctx context.Context) (float64, error) {
	today := m.today()
	spent, err := m.store.Read.SpentOn(ctx, today)
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, call := range m.unwritten {
		if call.row.Day == today {
			spent += call.row.NanoUsd
		}
	}
	return float64(spent) / nano, err
}

// Cost is what some model calls used.
type Cost struct {
	InputTokens   int64   `json:"input_tokens" doc:"With the cached ones"`
	CachedTokens  int64   `json:"cached_tokens"`
	OutputTokens  int64   `json:"output_tokens"`
	USD           float64 `json:"usd" doc:"Of the priced calls alone"`
	PricedCalls   int64   `json:"priced_calls"`
	UnpricedCalls int64   `json:"unpriced_calls" doc:"Calls whose price is unknown"`

	nanoUSD int64
}

func (c *Cost) add(row db.Spending) {
	c.InputTokens += row.InputTokens
	c.CachedTokens += row.CachedTokens
	c.OutputTokens += row.OutputTokens
	c.PricedCalls += row.PricedCalls
	c.UnpricedCalls += row.UnpricedCalls
	c.nanoUSD += row.NanoUsd
	c.USD = float64(c.nanoUSD) / nano
}

// ModelCounters are counts by model.
var ModelCounters = []struct {
	Counter
	Of func(Cost) float64
}{
	{Counter{"cost_usd", "model", "Dollars spent on calls whose price is known."}, func(c Cost) float64 { return c.USD }},
	{Counter{"unpriced_calls", "model", "Model calls whose price is unknown."}, func(c Cost) float64 { return float64(c.UnpricedCalls) }},
	{Counter{"cached_tokens", "model", "Input tokens read from a provider's cache."}, func(c Cost) float64 { return float64(c.CachedTokens) }},
}

// Share is the cost of one day, model, conversation or job.
type Share struct {
	Name  string `json:"name" doc:"The date, the provider/model, or the ID"`
	Title string `json:"title,omitempty" doc:"Of a conversation that has not been deleted"`
	Cost
}

// Bill is the lifetime cost, and that of the latest days from each side.
type Bill struct {
	Lifetime      Cost    `json:"lifetime"`
	Days          []Share `json:"days" doc:"Ending with today"`
	Models        []Share `json:"models" doc:"In those days, dearest first, as the next two are"`
	Conversations []Share `json:"conversations" doc:"The dearest 50"`
	Jobs          []Share `json:"jobs"`
}

// CostOf is a conversation's cost.
func (m *Meter) CostOf(ctx context.Context, sessionID string) (cost Cost, err error) {
	rows, err := m.store.Read.SpendingOf(ctx, sessionID)
	for _, row := range rows {
		cost.add(row)
	}
	return cost, err
}

// ByModel is each model's lifetime cost, and their sum.
func (m *Meter) ByModel(ctx context.Context) (models []Share, all Cost, err error) {
	rows, err := m.store.Read.SpendingByModel(ctx)
	for _, row := range rows {
		share, sum := Share{Name: row.Model}, db.Spending{
			InputTokens: row.InputTokens, CachedTokens: row.CachedTokens, OutputTokens: row.OutputTokens,
			NanoUsd: row.NanoUsd, PricedCalls: row.PricedCalls, UnpricedCalls: row.UnpricedCalls,
		}
		share.add(sum)
		all.add(sum)
		models = append(models, share)
	}
	return models, all, err
}

type shares map[string]*Share

func (s shares) add(name, title string, row db.Spending) {
	if name == "" {
		return
	}
	if s[name] == nil {
		s[name] = &Share{Name: name, Title: title}
	}
	s[name].add(row)
}

func (s shares) dearest() []Share {
	const most = 50
	sorted := []Share{}
	for _, share := range slices.SortedFunc(maps.Values(s), func(a, b *Share) int {
		return cmp.Or(cmp.Compare(b.nanoUSD, a.nanoUSD), cmp.Compare(b.InputTokens, a.InputTokens), cmp.Compare(a.Name, b.Name))
	}) {
		sorted = append(sorted, *share)
	}
	return sorted[:min(len(sorted), most)]
}

// Bill sums up the cost, with these many days in detail.
func (m *Meter) Bill(ctx context.Context, days int) (bill Bill, err error) {
	if _, bill.Lifetime, err = m.ByModel(ctx); err != nil {
		return bill, err
	}
	dates := m.lastDates(days)
	rows, err := m.store.Read.SpendingSince(ctx, dates[0])
	byDay, models, conversations, jobs := shares{}, shares{}, shares{}, shares{}
	for _, row := range rows {
		byDay.add(row.Spending.Day, "", row.Spending)
		models.add(row.Spending.Model, "", row.Spending)
		conversations.add(row.Spending.SessionID, row.Title, row.Spending)
		jobs.add(row.Spending.Job, "", row.Spending)
	}
	for _, date := range dates {
		bill.Days = append(bill.Days, *cmp.Or(byDay[date], &Share{Name: date}))
	}
	bill.Models, bill.Conversations, bill.Jobs = models.dearest(), conversations.dearest(), jobs.dearest()
	return bill, err
}

// lastDates ends with today.
func (m *Meter) lastDates(days int) []string {
	year, month, today := m.now().Date()
	dates := make([]string, days)
	for i := range dates {
		dates[i] = time.Date(year, month, today+i+1-days, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
	}
	return dates
}
