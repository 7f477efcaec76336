package approval

import (
	"context"
	"slices"

	"joey/internal/config"
	"joey/internal/fault"
	"joey/internal/store"
	"joey/internal/tool"
)

// Settled says that a card no longer waits.
type Settled struct {
	ID       string        `json:"id"`
	Decision tool.Decision `json:"decision"`
}

// EventType implements event.Body.
func (Settled) EventType() string { return "approval_settled" }

type pendingCard struct {
	OpenCard
	// lasting is what a lasting allow would store.
	lasting []Terms
}

// Ask implements tool.Gate.
func (g *Gate) Ask(ctx context.Context, caller tool.Caller, calls []*tool.Call, reasons []string) tool.Verdict {
	expires := expiry(config.Seconds(g.options.Config().Server.ApprovalTimeout))
	card := pendingCard{OpenCard{newCard(caller, calls, reasons, expires), caller.SessionID}, lastingTerms(caller, calls, reasons)}
	card.Answers = []tool.Decision{AllowOnce, Deny}
	if len(card.lasting) > 0 && caller.SessionID != "" {
		card.Answers = append(card.Answers, AllowSession)
	}
	if len(card.lasting) > 0 {
		card.Answers = append(card.Answers, AllowAlways)
	}
	card.Answers = append(card.Answers, DenyAlways)
	for _, terms := range card.lasting {
		if terms.Subject != "" {
			card.Subjects = append(card.Subjects, tool.Visible(terms.Subject))
		}
	}

	posted := g.cards.post(card.ID, card, expires)
	g.announce(ctx, card.Card)
	decision, answered := g.cards.await(ctx, g.options.Deadline, posted)
	verdict := tool.Verdict{Decision: decision}
	switch {
	case !answered && ctx.Err() != nil:
		verdict = undecided(tool.ErrNotRun)
	case !answered:
		verdict = tool.Verdict{Decision: Expired, Err: &fault.Error{
			Kind:    fault.Denied,
			Code:    "approval_expired",
			Message: "Nobody answered the card in time, so this did not run.",
			Fix:     "Ask again if it is still wanted.",
		}}
	case decision == Deny || decision == DenyAlways:
		verdict.Err = &fault.Error{
			Kind:    fault.Denied,
			Code:    "denied_by_owner",
			Message: "The owner denied this, so it did not run.",
			Fix:     "Do not look for another way.",
		}
	}
	g.announce(ctx, Settled{ID: card.ID, Decision: verdict.Decision})
	return verdict
}

// lastingTerms returns the grants that would spare the next card, or none if no grant could.
func lastingTerms(caller tool.Caller, calls []*tool.Call, reasons []string) []Terms {
	var all []Terms
	for i, call := range calls {
		terms := Terms{Tool: call.Name, Effect: Allow}
		if needsPin(caller, call) {
			terms.Subject, terms.codeHash = call.Action.Subject, call.Action.CodeHash
		}
		if needsPin(caller, call) && terms.Subject == "" || slices.Contains([]string{forAlways, forRule, forMaybeDone, forRepeat}, reasons[i]) {
			return nil
		}
		if !slices.Contains(all, terms) {
			all = append(all, terms)
		}
	}
	return all
}

// Cards returns the cards that wait, oldest first.
func (g *Gate) Cards() []OpenCard {
	cards := []OpenCard{}
	for _, card := range g.cards.list() {
		cards = append(cards, card.OpenCard)
	}
	return cards
}

// Answer settles a card and returns the decision that counted: a lasting allow
// that the card did not offer counts as allow_once.
func (g *Gate) Answer(ctx context.Context, id string, decision tool.Decision) (tool.Decision, error) {
	if err := g.confirmAnswer(ctx, id, decision); err != nil {
		return "", err
	}
	return g.cards.answer(id, func(card pendingCard) (tool.Decision, error) {
		var changes []store.Change
		switch decision {
		case AllowOnce, Deny:
			return decision, nil
		case DenyAlways:
			changes = append(changes, ruleChange(card.Name, Refuse))
		case AllowSession, AllowAlways:
			if !slices.Contains(card.Answers, decision) {
				return AllowOnce, nil
			}
			for _, terms := range card.lasting {
				if decision == AllowSession {
					terms.SessionID = card.SessionID
				}
				changes = append(changes, grantChange(store.NewID(), terms))
			}
		default:
			return "", &fault.Error{
				Kind:    fault.Invalid,
				Code:    "bad_decision",
				Message: "That is not one of the five answers.",
				Fix:     "Use allow_once, allow_session, allow_always, deny or deny_always.",
			}
		}
		return decision, g.options.Store.WriteSynced(ctx, changes...)
	})
}
