package approval

import (
	"context"
	"slices"
	"time"

	"joey/internal/store"
	"joey/internal/store/db"
	"joey/internal/tool"
)

// SwitchedOff is Grants for the allows that came with an import, which the gate ignores.
func (g *Gate) SwitchedOff(ctx context.Context, title func(name string) string) ([]Grant, error) {
	rows, err := g.options.Store.Read.ListSwitchedOffGrants(ctx, time.Now().UnixMilli())
	return g.describe(rows, title), err
}

// SwitchOn puts an imported allow in force, if the owner could give it now. Find gives a tool by its name.
func (g *Gate) SwitchOn(ctx context.Context, id string, find func(name string) (*tool.Tool, error)) error {
	rows, err := g.options.Store.Read.ListSwitchedOffGrants(ctx, time.Now().UnixMilli())
	i := slices.IndexFunc(rows, func(row db.Grant) bool { return row.ID == id })
	if i < 0 {
		return found(0, err)
	}
	t, err := find(rows[i].Tool)
	if err != nil {
		return err
	}
	terms := termsOf(rows[i])
	if _, err := g.vet(ctx, t, terms); err != nil {
		return err
	}
	// It stays pinned to the code that it was given for.
	return g.options.Store.WriteSynced(ctx, func(ctx context.Context, q *db.Queries) error {
		return found(q.DeleteGrant(ctx, id))
	}, grantChange(id, terms))
}

func termsOf(row db.Grant) Terms {
	return Terms{
		Tool: row.Tool, Effect: Effect(row.Effect), Subject: row.Subject, Pattern: Pattern(row.Pattern), SessionID: row.SessionID,
		Limits: Limits{ExpiresAt: store.Time(row.ExpiresAt), DailyLimit: int(row.DailyLimit)}, codeHash: row.CodeHash,
	}
}
