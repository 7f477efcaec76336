package privacy

import (
	"context"
	"fmt"
	"math"
	"time"

	"joey/internal/store"
	"joey/internal/store/db"
)

// Disclose is the change that records one turn's sending of a kind of private data to a provider.
func Disclose(sessionID, kind, provider string) store.Change {
	row := db.DiscloseParams{SessionID: sessionID, Kind: kind, Provider: provider, Now: time.Now().UnixMilli()}
	return func(ctx context.Context, q *db.Queries) error { return q.Disclose(ctx, row) }
}

// Sending is a kind of private data that went to a provider.
type Sending struct {
	Kind     string    `json:"kind"`
	Provider string    `json:"provider" doc:"Its name, or the host of a server that is no preset"`
	FirstAt  time.Time `json:"first_at"`
	LastAt   time.Time `json:"last_at"`
}

// Disclosure is a Sending in one conversation.
type Disclosure struct {
	Sending
	SessionID string `json:"session_id"`
	Title     string `json:"title"`
	Turns     int    `json:"turns" doc:"Each later turn sends the conversation again"`
}

// Total is a Sending over all conversations.
type Total struct {
	Sending
	Conversations int `json:"conversations"`
}

// Totals sums up every disclosure, the latest first.
func Totals(ctx context.Context, database *store.Store) ([]Total, error) {
	rows, err := database.Read.SumDisclosures(ctx)
	totals := make([]Total, len(rows))
	for i, row := range rows {
		totals[i] = Total{Sending{row.Kind, row.Provider, store.Time(row.FirstAt), store.Time(row.LastAt)}, int(row.Conversations)}
	}
	return totals, err
}

// List returns disclosures, the latest first.
func List(ctx context.Context, database *store.Store, cursor string, limit int) (page []Disclosure, next string, err error) {
	// The cursor is a time, and how many rows of that very time have been given.
	from := db.ListDisclosuresParams{LastAt: math.MaxInt64, Limit: int64(limit) + 1}
	if _, err := fmt.Sscanf(cursor, "%d_%d", &from.LastAt, &from.Offset); cursor != "" && err != nil {
		return nil, "", store.ErrBadCursor
	}
	rows, err := database.Read.ListDisclosures(ctx, from)
	page = []Disclosure{}
	for _, row := range rows[:min(len(rows), limit)] {
		if row.LastAt != from.LastAt {
			from.LastAt, from.Offset = row.LastAt, 0
		}
		from.Offset++
		page = append(page, Disclosure{
			Sending{row.Kind, row.Provider, store.Time(row.FirstAt), store.Time(row.LastAt)}, row.SessionID, row.Title, int(row.Turns),
		})
	}
	if len(rows) > limit {
		next = fmt.Sprintf("%d_%d", from.LastAt, from.Offset)
	}
	return page, next, err
}
