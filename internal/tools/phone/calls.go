package phone

import (
	"context"
	"slices"
	"strings"

	"joey/internal/fault"
	"joey/internal/termux"
	"joey/internal/tool"
)

type listCallsInput struct {
	Limit int    `json:"limit,omitempty" default:"10" range:"1,200" jsonschema:"up to 200; default 10"`
	Type  string `json:"type,omitempty" enum:"incoming,outgoing,missed"`
}

var emergencyNumbers = strings.Fields("000 100 101 102 108 110 111 112 118 119 120 911 999")

var errEmergency = &fault.Error{
	Kind:    fault.Unsupported,
	Code:    "emergency_number",
	Message: "Android does not let an app call an emergency number, so no call was made.",
	Fix:     "The owner must dial it themselves, now.",
}

func (k kit) calls() []*tool.Tool {
	return []*tool.Tool{
		tool.New(tool.Spec[recipient, *reached]{
			Info: tool.Info{
				Name: "call_make", Family: "call", Title: "Make a phone call", Risk: tool.Danger, Missing: k.needs(termux.TelephonyCall), Notable: true,
				Sends: true, Once: true, Subject: termux.Number, Within: termux.SameNumber,
				Doc: "Dial at once, for the owner to talk. You cannot speak, listen or hang up.",
			},
			Prepare: func(in *recipient) (tool.Action, error) {
				err := in.check()
				if slices.Contains(emergencyNumbers, in.To) {
					err = errEmergency
				}
				return tool.Action{Summary: "Call " + short(in.To)}, err
			},
			Resolve: func(ctx context.Context, caller tool.Caller, in *recipient) (tool.Action, error) {
				return k.find(ctx, caller, "Call", in)
			},
			Run: func(ctx context.Context, _ tool.Caller, in recipient) (*reached, error) {
				return in.reached(maybeDropped, k.Phone.Dial(ctx, in.To))
			},
		}),
		tool.New(tool.Spec[listCallsInput, *list[termux.Call]]{
			Info: tool.Info{
				Name: "call_list", Family: "call", Title: "Read the call log", Risk: tool.Write, Missing: k.needs(termux.CallLog),
				ReadOnly: true, Private: "call log",
				Doc: "List phone calls, newest first.",
			},
			Prepare: func(in *listCallsInput) (tool.Action, error) {
				return says("Read your latest %d %s", in.Limit, strings.TrimSpace(in.Type+" calls"))
			},
			Run: func(ctx context.Context, _ tool.Caller, in listCallsInput) (*list[termux.Call], error) {
				return listed(k.Phone.Calls(ctx, in.Limit, in.Type))
			},
		}),
	}
}
