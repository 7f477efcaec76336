// Package approval decides whether a tool call may run.
//
// The order is: the mode, the owner's deny rules, the owner's ask rules and
// grants, the tier. A deny outranks any allow. A card is settled once, by the
// first answer from any door, and an unanswered card is denied.
package approval

import (
	"context"
	"slices"
	"time"

	"joey/internal/config"
	"joey/internal/event"
	"joey/internal/fault"
	"joey/internal/store"
	"joey/internal/store/db"
	"joey/internal/tool"
)

// The owner's five answers.
const (
	AllowOnce    tool.Decision = "allow_once"
	AllowSession tool.Decision = "allow_session"
	AllowAlways  tool.Decision = "allow_always"
	Deny         tool.Decision = "deny"
	DenyAlways   tool.Decision = "deny_always"
)

// The decisions that the gate makes without an answer.
const (
	ByTier  tool.Decision = "tier"
	ByMode  tool.Decision = "mode"
	ByGrant tool.Decision = "grant"
	ByRule  tool.Decision = "rule"
	ByPlan  tool.Decision = "plan"
	ByTap   tool.Decision = "tap"
	Expired tool.Decision = "expired"
)

// Why a card is shown.
const (
	forTier      = "tier"
	forOutside   = "outside"
	forSpent     = "spent"
	forRule      = "rule"
	forAlways    = "always"
	forMaybeDone = "maybe_done"
	forRepeat    = "repeat"
)

// repeatWindow is how long a call with an unknown outcome makes its twin ask.
const repeatWindow = 24 * time.Hour

// Deadline is context.WithDeadline, by a clock that runs while the phone sleeps.
type Deadline func(context.Context, time.Time) (context.Context, context.CancelFunc)

// Options are a gate's dependencies.
type Options struct {
	Store    *store.Store
	Events   *event.Log
	Config   func() config.Config
	Now      func() time.Time
	Deadline Deadline
	// Fingerprint, if set, has the owner touch the phone's sensor for the reason given.
	Fingerprint func(ctx context.Context, reason string) error
}

// Gate implements tool.Gate.
type Gate struct {
	options   Options
	cards     board[pendingCard, tool.Decision]
	questions board[OpenQuestion, string]
	changed   chan struct{}
}

// NewGate returns a gate with nothing waiting.
func NewGate(options Options) *Gate { return &Gate{options: options, changed: make(chan struct{}, 1)} }

// Changed yields, to one reader, whenever a card or a question has come or gone.
func (g *Gate) Changed() <-chan struct{} { return g.changed }

// announce publishes the coming or going of a card or a question.
func (g *Gate) announce(ctx context.Context, body event.Body) {
	g.options.Events.Publish(ctx, body)
	select {
	case g.changed <- struct{}{}:
	default:
	}
}

// Check implements tool.Gate.
func (g *Gate) Check(ctx context.Context, caller tool.Caller, call *tool.Call) tool.Verdict {
	return g.judge(ctx, caller, call, g.use)
}

// Foresee implements tool.Gate.
func (g *Gate) Foresee(ctx context.Context, caller tool.Caller, call *tool.Call) tool.Verdict {
	return g.judge(ctx, caller, call, func(_ context.Context, grant db.Grant) (bool, error) { return g.hasUses(grant), nil })
}

// spender takes one use of a grant, or only says whether it could.
type spender func(context.Context, db.Grant) (bool, error)

func (g *Gate) judge(ctx context.Context, caller tool.Caller, call *tool.Call, use spender) tool.Verdict {
	grants, rulings, verdict := g.screen(ctx, caller, call)
	if verdict.Err != nil {
		return verdict
	}
	switch maybeDone, err := g.maybeDone(ctx, call); {
	case caller.Tapped && call.Fingerprint == caller.Approved:
		return tool.Verdict{Decision: ByTap}
	case err != nil:
		return undecided(err)
	case maybeDone:
		return tool.Verdict{Ask: forMaybeDone}
	case call.Fingerprint == caller.Approved && call.Action.CodeHash == caller.ApprovedCode:
		return tool.Verdict{Decision: ByPlan}
	case call.Repeat && call.Tool.Once:
		return tool.Verdict{Ask: forRepeat}
	case call.Action.AlwaysAsk:
		return tool.Verdict{Ask: forAlways}
	case hasEffect(grants, Ask) || ruled(rulings, Ask):
		return tool.Verdict{Ask: forRule}
	}

	reason := forTier
	for _, grant := range grants {
		pinned := grant.Subject != ""
		if pinned && grant.CodeHash != call.Action.CodeHash || !pinned && needsPin(caller, call) {
			continue
		}
		if used, err := use(ctx, grant); err != nil {
			return undecided(err)
		} else if used {
			return tool.Verdict{Decision: ByGrant}
		}
		reason = forSpent
	}
	if used, err := useRules(ctx, rulings, use); err != nil {
		return undecided(err)
	} else if used {
		return tool.Verdict{Decision: ByGrant}
	}
	if slices.ContainsFunc(rulings, func(ruling Ruling) bool { return ruling.Obstacle == tool.UsedUp }) {
		reason = forSpent
	}

	switch {
	case steered(caller, call.Tool):
		return tool.Verdict{Ask: forOutside}
	case call.Risk == tool.Safe:
		return tool.Verdict{Decision: ByTier}
	case call.Risk == tool.Write && g.options.Config().Permissions.Mode == config.Auto:
		return tool.Verdict{Decision: ByMode}
	case call.Risk == tool.Write && caller.Tapped:
		return tool.Verdict{Decision: ByTap}
	}
	return tool.Verdict{Ask: reason}
}

// needsPin reports whether only a grant for one subject can allow a call.
func needsPin(caller tool.Caller, call *tool.Call) bool {
	return call.Risk == tool.Danger || call.Risk != call.Tool.Risk || steered(caller, call.Tool)
}

// Forbids implements tool.Gate.
func (g *Gate) Forbids(ctx context.Context, caller tool.Caller, call *tool.Call) tool.Verdict {
	_, _, verdict := g.screen(ctx, caller, call)
	return verdict
}

// screen returns the grants that bear on a call and what rules say of its commands, unless something forbids it outright.
func (g *Gate) screen(ctx context.Context, caller tool.Caller, call *tool.Call) ([]db.Grant, []Ruling, tool.Verdict) {
	if g.options.Config().Permissions.Mode == config.Chat {
		return nil, nil, tool.Verdict{Decision: ByMode, Err: &fault.Error{
			Kind:    fault.Denied,
			Code:    "chat_mode",
			Message: "Joey is in chat mode, which allows no tools.",
			Fix:     "The owner can change the mode in Settings.",
		}}
	}
	grants, err := g.matching(ctx, caller, call)
	if err != nil {
		return nil, nil, undecided(err)
	}
	rulings, err := g.applyRules(ctx, caller, call)
	if err != nil {
		return nil, nil, undecided(err)
	}
	if hasEffect(grants, Refuse) || ruled(rulings, Refuse) {
		return nil, nil, tool.Verdict{Decision: ByRule, Err: &fault.Error{
			Kind:    fault.Denied,
			Code:    "denied_by_rule",
			Message: "The owner has a rule that denies this.",
			Fix:     "Do not look for another way. The owner can remove the rule in Settings.",
		}}
	}
	return grants, rulings, tool.Verdict{}
}

// matching returns the grants for a call's subject, and the denies and asks of the tools that it is like.
func (g *Gate) matching(ctx context.Context, caller tool.Caller, call *tool.Call) (matches []db.Grant, _ error) {
	for _, name := range append([]string{call.Name}, call.Tool.Like...) {
		grants, err := g.options.Store.Read.MatchingGrants(ctx, db.MatchingGrantsParams{
			Tool: name, SessionID: caller.SessionID, Subject: call.Action.Subject, Now: time.Now().UnixMilli(),
		})
		if err != nil {
			return nil, err
		}
		for _, grant := range grants {
			covers := grant.Subject == "" || grant.Subject == call.Action.Subject ||
				call.Tool.Within != nil && call.Tool.Within(call.Action.Subject, grant.Subject)
			if covers && (name == call.Name || Effect(grant.Effect) != Allow) {
				matches = append(matches, grant)
			}
		}
	}
	return matches, nil
}

// undecided stops a call that the gate could not judge.
func undecided(err error) tool.Verdict { return tool.Verdict{Decision: tool.Withdrawn, Err: err} }

func hasEffect(grants []db.Grant, effect Effect) bool {
	return slices.ContainsFunc(grants, func(grant db.Grant) bool { return Effect(grant.Effect) == effect })
}

// maybeDone reports whether the same call lately ended as unknown, for any caller, and has not
// succeeded since. No grant covers sending a text twice.
func (g *Gate) maybeDone(ctx context.Context, call *tool.Call) (bool, error) {
	if call.Risk == tool.Safe || !call.Changes {
		return false, nil
	}
	count, err := g.options.Store.Read.CountUnknownCalls(ctx, db.CountUnknownCallsParams{
		Fingerprint: call.Fingerprint, CreatedAt: time.Now().Add(-repeatWindow).UnixMilli(),
	})
	return count > 0, err
}

func (g *Gate) hasUses(grant db.Grant) bool {
	return grant.DailyLimit == 0 || grant.UsedDay != g.today() || grant.Used < grant.DailyLimit
}

// use takes one of a grant's uses for today, if it has any left.
func (g *Gate) use(ctx context.Context, grant db.Grant) (bool, error) {
	if grant.DailyLimit == 0 {
		return true, nil
	}
	var changed int64
	today := g.today()
	err := g.options.Store.Write(ctx, func(ctx context.Context, q *db.Queries) (err error) {
		changed, err = q.UseGrant(ctx, db.UseGrantParams{ID: grant.ID, Day: today})
		return err
	})
	return changed > 0, err
}

func (g *Gate) today() string { return g.options.Now().Format(time.DateOnly) }
