package router

import (
	"context"
	"fmt"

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

// admit is the last step before a request leaves.
func (r *Router) admit(ctx context.Context, target llm.Target, request llm.Request) error {
	if err := reachable(target); err != nil {
		return err
	}
	if ceiling := r.options.Config.Get().Budget.CeilingUSD; ceiling > 0 && !isFree(target) {
		// Speech is charged by the minute, so no price for tokens would make it count.
		if !Counted(target) && request.Route != llm.Speech {
			return &fault.Error{
				Kind:    fault.Denied,
				Code:    "llm_unpriced",
				Message: fmt.Sprintf("The price of %s is unknown, so Joey could not keep it under the ceiling.", target.Origin()),
				Fix:     "Give its price, or 0 if it is free, in Settings > Model > Details.",
			}
		}
		spent, err := r.options.Ledger.SpentToday(ctx)
		if err != nil {
			return err
		}
		var prompt float64
		if target.Facts.Price != nil {
			prompt = target.Facts.Price.Of(llm.Usage{InputTokens: request.Tokens()})
		}
		if spent >= ceiling || spent+prompt > ceiling {
			return &fault.Error{
				Kind:    fault.Denied,
				Code:    "llm_ceiling",
				Message: fmt.Sprintf("Today has cost $%.2f, and another paid call would pass the ceiling of $%.2f.", spent, ceiling),
				Fix:     "Wait until tomorrow, raise the ceiling in Settings, or use a model whose price is set to 0.",
			}
		}
	}
	if target.Endpoint == standIn {
		return request.Announce("Scripted model")
	}
	return request.Announce(target.Recipient())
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
