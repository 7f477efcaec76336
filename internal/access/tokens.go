// Package access says who may use the daemon.
//
// Tokens are stored only as hashes. Revoking one also ends the requests that it has open.
package access

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"joey/internal/fault"
	"joey/internal/secret"
	"joey/internal/store"
	"joey/internal/store/db"
)

// Scope is what a token opens.
type Scope string

// The scopes.
const (
	Owner   Scope = "owner"
	Metrics Scope = "metrics"
)

// touchInterval keeps "last used" from costing a write per request.
const touchInterval = time.Hour

// Device is the holder of a token.
type Device struct {
	ID        string    `json:"id"`
	Name      string    `json:"name"`
	Scope     Scope     `json:"scope" enum:"owner,metrics"`
	Paired    bool      `json:"paired" doc:"A page holds the token"`
	CreatedAt time.Time `json:"created_at"`
	UsedAt    time.Time `json:"used_at" doc:"To the hour"`
}

// Issued is a new token, which is shown this once.
type Issued struct {
	Device
	Token string `json:"token"`
}

// Tokens issues, checks and revokes tokens.
type Tokens struct {
	store *store.Store

	mu      sync.Mutex
	holders map[*holder]struct{}
}

type holder struct {
	hash   [sha256.Size]byte
	cancel context.CancelFunc
}

// NewTokens returns the tokens of a database.
func NewTokens(database *store.Store) *Tokens {
	return &Tokens{store: database, holders: map[*holder]struct{}{}}
}

// Mint makes a token for a script. With alone, it revokes every other token.
func (t *Tokens) Mint(ctx context.Context, name string, scope Scope, alone bool) (Issued, error) {
	issued, err := t.issue(ctx, Device{Name: name, Scope: scope})
	if err == nil && alone {
		_, err = t.revoke(ctx, func(q *db.Queries) ([][]byte, error) { return q.DeleteOtherTokens(ctx, issued.ID) })
	}
	return issued, err
}

func (t *Tokens) issue(ctx context.Context, device Device) (Issued, error) {
	now := time.Now().UnixMilli()
	device.ID, device.CreatedAt, device.UsedAt = store.NewID(), store.Time(now), store.Time(now)
	token := secret.TokenPrefix + rand.Text()
	hash := sha256.Sum256([]byte(token))
	row := db.AddTokenParams{ID: device.ID, Hash: hash[:], Name: device.Name, Scope: string(device.Scope), CreatedAt: now, UsedAt: now}
	if device.Paired {
		row.Paired = 1
	}
	err := t.store.Write(ctx, func(ctx context.Context, q *db.Queries) error { return q.AddToken(ctx, row) })
	return Issued{Device: device, Token: token}, err
}

// Admit checks a token and calls serve with a context that ends if the token is revoked.
func (t *Tokens) Admit(ctx context.Context, token string, serve func(context.Context, Device)) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	// Holding before checking leaves no moment in which a revocation is missed.
	h := &holder{hash: sha256.Sum256([]byte(token)), cancel: cancel}
	t.locked(func() { t.holders[h] = struct{}{} })
	defer t.locked(func() { delete(t.holders, h) })

	row, err := t.store.Read.FindToken(ctx, h.hash[:])
	if errors.Is(err, sql.ErrNoRows) {
		return &fault.Error{
			Kind:    fault.Unauthorized,
			Code:    "token_required",
			Message: "This needs a token, and the request had none or one that is not valid.",
			Fix:     "Run `joey open` to pair a page, or `joey token` and send it as `Authorization: Bearer TOKEN`.",
		}
	} else if err != nil {
		return err
	}
	if time.Since(store.Time(row.UsedAt)) > touchInterval {
		if err := t.store.Write(ctx, func(ctx context.Context, q *db.Queries) error {
			return q.TouchToken(ctx, db.TouchTokenParams{ID: row.ID, UsedAt: time.Now().UnixMilli()})
		}); err != nil {
			slog.Warn("could not record a token's use", "error", err)
		}
	}
	serve(ctx, device(row))
	return nil
}

func (t *Tokens) locked(change func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change()
}

// Devices lists the holders of tokens, newest first.
func (t *Tokens) Devices(ctx context.Context) ([]Device, error) {
	rows, err := t.store.Read.ListTokens(ctx)
	devices := make([]Device, len(rows))
	for i, row := range rows {
		devices[i] = device(row)
	}
	return devices, err
}

func device(row db.Token) Device {
	return Device{
		ID: row.ID, Name: row.Name, Scope: Scope(row.Scope), Paired: row.Paired == 1,
		CreatedAt: store.Time(row.CreatedAt), UsedAt: store.Time(row.UsedAt),
	}
}

// Revoke removes one token.
func (t *Tokens) Revoke(ctx context.Context, id string) error {
	count, err := t.revoke(ctx, func(q *db.Queries) ([][]byte, error) { return q.DeleteToken(ctx, id) })
	if err == nil && count == 0 {
		return &fault.Error{Kind: fault.NotFound, Code: "no_such_device", Message: "There is no such device.", Fix: "List the devices again."}
	}
	return err
}

// RevokePaired removes the tokens that pages hold, and returns how many there were.
func (t *Tokens) RevokePaired(ctx context.Context) (int, error) {
	return t.revoke(ctx, func(q *db.Queries) ([][]byte, error) { return q.DeletePairedTokens(ctx) })
}

func (t *Tokens) revoke(ctx context.Context, remove func(*db.Queries) ([][]byte, error)) (int, error) {
	var hashes [][]byte
	if err := t.store.WriteSynced(ctx, func(_ context.Context, q *db.Queries) (err error) {
		hashes, err = remove(q)
		return err
	}); err != nil {
		return 0, err
	}
	t.locked(func() {
		for h := range t.holders {
			if slices.ContainsFunc(hashes, func(hash []byte) bool { return slices.Equal(hash, h.hash[:]) }) {
				h.cancel()
			}
		}
	})
	return len(hashes), nil
}
