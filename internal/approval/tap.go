package approval

import (
	"context"

	"joey/internal/tool"
)

// Tap runs a call that the owner saw whole in the page, and tapped. That stands for a card of
// any tier, but not for a fingerprint, and lifts no refusal or deny. An error means that the fingerprint failed.
func (g *Gate) Tap(ctx context.Context, tools *tool.Registry, caller tool.Caller, request tool.Request) (tool.Record, error) {
	caller.Tapped = true
	// A call that cannot run still goes to the registry, which records why.
	if call, err := tools.Describe(ctx, caller, request); err == nil && g.Forbids(ctx, caller, call).Err == nil {
		if call.Risk == tool.Danger {
			if err := g.Confirm(ctx, call.Summary); err != nil {
				return tool.Record{}, err
			}
		}
		caller.Approved = call.Fingerprint
	}
	return tools.Run(ctx, caller, []tool.Request{request})[0], nil
}
