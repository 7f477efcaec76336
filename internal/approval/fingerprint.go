package approval

import (
	"context"
	"slices"
	"time"

	"joey/internal/config"
	"joey/internal/store"
	"joey/internal/tool"
)

// Confirm takes a fingerprint, if the owner has asked for that.
func (g *Gate) Confirm(ctx context.Context, reason string) error {
	if !g.options.Config().Permissions.Fingerprint {
		return nil
	}
	return g.options.Fingerprint(ctx, reason)
}

// confirmAnswer comes before the card is settled, so that after a failed try it goes on waiting.
func (g *Gate) confirmAnswer(ctx context.Context, id string, decision tool.Decision) error {
	for _, card := range g.cards.list() {
		if card.ID == id && card.Risk == tool.Danger && slices.Contains([]tool.Decision{AllowOnce, AllowSession, AllowAlways}, decision) {
			return g.Confirm(ctx, card.Summary)
		}
	}
	return nil
}

// confirmLimits covers letting a pinned allow last longer or run more often.
func (g *Gate) confirmLimits(ctx context.Context, id string, limits Limits) error {
	grants, err := g.options.Store.Read.ListGrants(ctx, time.Now().UnixMilli())
	wider := func(before, after int64) bool { return before != 0 && (after == 0 || after > before) }
	for _, grant := range grants {
		if grant.ID == id && Effect(grant.Effect) == Allow && grant.Subject != "" &&
			(wider(grant.ExpiresAt, store.Millis(limits.ExpiresAt)) || wider(grant.DailyLimit, int64(limits.DailyLimit))) {
			return g.Confirm(ctx, "Widen the permission for "+tool.Visible(grant.Subject))
		}
	}
	return err
}

// ConfirmChange takes a fingerprint before the check is switched off, which would else be the way
// around it, and before it is switched on, so that a phone without a sensor locks nobody out.
func (g *Gate) ConfirmChange(ctx context.Context, next config.Permissions) error {
	if next.Fingerprint == g.options.Config().Permissions.Fingerprint {
		return nil
	}
	return g.options.Fingerprint(ctx, "Change whether danger calls take a fingerprint")
}
