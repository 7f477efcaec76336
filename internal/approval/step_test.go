package approval_test

import (
	"slices"
	"testing"

	"joey/internal/approval"
	"joey/internal/approval/gatetest"
	"joey/internal/fault/faulttest"
)

func TestGrantRevokedDuringAStepCoversNoLaterCall(t *testing.T) {
	bubble(t, func(t *testing.T, d *desk) {
		id, err := d.Grant(t.Context(), d.Tools.Get("text"), approval.Terms{Tool: "text", Effect: approval.Allow, Subject: "home"})
		faulttest.OK(t, err)
		_, cards := d.Step(t.Context(), func(card approval.Card) {
			if card.Name == "edit" {
				faulttest.OK(t, d.Revoke(t.Context(), id))
			}
			d.Says(approval.Deny)(card)
		}, gatetest.Request("text", "to", "home", "text", "one"), gatetest.Request("edit", "to", "a"), gatetest.Request("text", "to", "home", "text", "two"))
		if len(cards) != 2 || !slices.Equal(d.ran, []string{"text home"}) {
			t.Errorf("%d cards, and ran %q", len(cards), d.ran)
		}
	})
}

func TestLookingAheadForACardSpendsNoGrant(t *testing.T) {
	bubble(t, func(t *testing.T, d *desk) {
		terms := approval.Terms{Tool: "text", Effect: approval.Allow, Subject: "home", Limits: approval.Limits{DailyLimit: 1}}
		_, err := d.Grant(t.Context(), d.Tools.Get("text"), terms)
		faulttest.OK(t, err)
		_, cards := d.Step(t.Context(), d.Says(approval.Deny), gatetest.Request("text", "to", "work"), gatetest.Request("text", "to", "home"))
		if len(cards) != 1 || !slices.Equal(d.ran, []string{"text home"}) {
			t.Errorf("%d cards, and ran %q", len(cards), d.ran)
		}
	})
}
