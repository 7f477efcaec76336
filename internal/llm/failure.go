package llm

import (
	"errors"
	"time"
)

// Advice is what a provider's failure says beyond its fault's code. It is the fault's Cause, or in that cause's chain.
type Advice struct {
	// Wait is how long the provider asks us to hold off, or 0.
	Wait time.Duration
	// Window is the context, or the plan's limit for one request, that an overflow names in tokens, or 0.
	Window int
	// Bulky means that an overflow may be of bytes, as with pictures, and so says nothing of the context.
	Bulky bool
	// Offline means that this device seems to have no network, as opposed to the server being down.
	Offline bool
	Cause   error
}

func (a *Advice) Error() string {
	if a.Cause == nil {
		return "the provider refused"
	}
	return a.Cause.Error()
}

func (a *Advice) Unwrap() error { return a.Cause }

// AdviceIn returns the advice in an error, which may be none.
func AdviceIn(err error) Advice {
	if advice, ok := errors.AsType[*Advice](err); ok {
		return *advice
	}
	return Advice{}
}
