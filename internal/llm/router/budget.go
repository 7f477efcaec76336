package router

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"joey/internal/fault"
	"joey/internal/llm"
)

func isFree(target llm.Target) bool {
	return target.Facts.Price != nil && target.Facts.Price.Input == 0 && target.Facts.Price.Output == 0
}

// Counted reports whether a model's calls can be added to the bill.
func Counted(target llm.Target) bool {
	provider, _ := llm.FindProvider(target.Provider)
	return target.Facts.Price != nil || provider.ReportsCost
}

// overBudget takes a ledger that cannot be read for one that is spent.
func (r *Router) overBudget(ctx context.Context) bool {
	budget := r.options.Config.Get().Budget.DailyUSD
	if budget == 0 {
		return false
	}
	spent, err := r.options.Ledger.SpentToday(ctx)
	return err != nil || spent >= budget
}

// thrifty is a chain once the budget is spent: the cheap model and the free ones. A free model that came first still does.
func (r *Router) thrifty(chain []llm.Target, cheap llm.Endpoint) (_ []llm.Target, why string) {
	switch firstIsFree := isFree(chain[0]); {
	case cheap.Model == "" && firstIsFree:
		return chain, ""
	case cheap.Model == "":
		return chain, "Today's budget is spent, and there is no cheap model to switch to."
	case firstIsFree && chain[0].Origin() != cheap.Origin():
		return append(freeBut(chain, cheap), r.Target(cheap)), ""
	}
	return slices.Insert(freeBut(chain, cheap), 0, r.Target(cheap)), "Today's budget is spent, so the cheap model answers."
}

func freeBut(chain []llm.Target, left llm.Endpoint) []llm.Target {
	return slices.DeleteFunc(chain, func(t llm.Target) bool { return !isFree(t) || t.Origin() == left.Origin() && t.BaseURL == left.BaseURL })
}

// admit is the last step before a request leaves. The caller calls done once the call has been charged.
func (r *Router) admit(ctx context.Context, target llm.Target, request llm.Request) (done func(), err error) {
	if err := reachable(target); err != nil {
		return nil, err
	}
	held, err := r.reserve(ctx, target, request)
	if err != nil {
		return nil, err
	}
	done = func() {
		r.money.Lock()
		defer r.money.Unlock()
		r.reserved -= held
	}
	recipient := target.Recipient()
	if target.Endpoint == standIn {
		recipient = "Scripted model"
	}
	if err := request.Announce(recipient); err != nil {
		done()
		return nil, err
	}
	return done, nil
}

// reserve sets a call's likely cost aside under the ceiling, so that calls made at once cannot each spend the same rest.
func (r *Router) reserve(ctx context.Context, target llm.Target, request llm.Request) (dollars float64, _ error) {
	const usualReply = 1000
	ceiling := r.options.Config.Get().Budget.CeilingUSD
	if ceiling == 0 || isFree(target) {
		return 0, nil
	}
	// Speech is charged by the minute, so no price for tokens would make it count.
	if !Counted(target) && request.Route != llm.Speech {
		return 0, &fault.Error{
			Kind:    fault.Denied,
			Code:    "llm_unpriced",
			Message: fmt.Sprintf("The price of %s is unknown, so Joey could not keep it under the ceiling.", target.Origin()),
			Fix:     "Give its price, or 0 if it is free, in Settings > Model > Details.",
		}
	}
	r.money.Lock()
	defer r.money.Unlock()
	spent, err := r.options.Ledger.SpentToday(ctx)
	if err != nil {
		return 0, err
	}
	price := cmp.Or(target.Facts.Price, &llm.Price{})
	prompt := price.Of(llm.Usage{InputTokens: request.Tokens()})
	if spent >= ceiling || spent+r.reserved+prompt > ceiling {
		return 0, &fault.Error{
			Kind:    fault.Denied,
			Code:    "llm_ceiling",
			Message: fmt.Sprintf("Today has cost $%.2f, and another paid call would pass the ceiling of $%.2f.", spent, ceiling),
			Fix:     "Wait until tomorrow, raise the ceiling in Settings, or use a model whose price is set to 0.",
		}
	}
	dollars = prompt + price.Of(llm.Usage{OutputTokens: cmp.Or(request.MaxOutput, usualReply)})
	r.reserved += dollars
	return dollars, nil
}

// charge prices what a call used, unless its provider did, and records it. A call that failed may have used tokens too.
func (r *Router) charge(ctx context.Context, target llm.Target, request llm.Request, used *llm.Usage) {
	switch price := target.Facts.Price; {
	case *used == llm.Usage{}:
		return
	case used.PricedCalls+used.UnpricedCalls > 0:
	case price == nil:
		used.UnpricedCalls = 1
	default:
		used.USD, used.PricedCalls = price.Of(*used), 1
	}
	r.options.Ledger.Spend(ctx, request, target.Origin(), *used)
}
