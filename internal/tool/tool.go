// Package tool declares tools and is the only way to run one.
//
// A tool's handler is unexported. Only a Registry reaches it, and always in
// the same order: validate, ask the gate, record the intent, run, record the
// result.
package tool

import (
	"context"
	"encoding/json"
	"sync"
)

// Risk is a tool's tier.
type Risk string

// The tiers.
const (
	// Safe is harmless and local.
	Safe Risk = "safe"
	// Write changes something, reaches the network or shows private data to the model.
	Write Risk = "write"
	// Danger cannot be taken back, or runs code.
	Danger Risk = "danger"
)

// Info is what a tool declares about itself.
type Info struct {
	Name   string
	Family string
	// Title is for the owner, Doc for the model.
	Title string
	Doc   string
	Risk  Risk
	// Keywords are the words and other names, in any language, that point to the tool.
	Keywords []string
	// Core tools ride in every request.
	Core bool
	// Everyday tools are offered a lasting grant on first run.
	Everyday bool
	// ReadOnly promises that the tool has no effect, so its intent needs no sync.
	ReadOnly bool
	// Inquires is true of a tool that waits for the owner, whose answer must outlast a kill.
	Inquires bool
	// Private tools show the owner's personal data to the model.
	Private bool
	// Outside names the outside text that every result holds, as in "text messages".
	Outside string
	// Sends is true of a tool that can move data off the device or shape later behaviour.
	Sends bool
	// Once is true of a tool whose call is seldom meant twice, so that no grant covers a repeat within a turn.
	Once bool
	// Subject turns a subject as the owner types it into the form that calls have. Nil means that they have none.
	Subject func(typed string) (string, error)
	// Within reports whether a call's subject lies inside a wider one, which a deny or an ask then covers.
	Within func(subject, wider string) bool
	// Missing says why this device cannot run the tool. Nil means that it always can.
	Missing func() error
}

// Action is one call in the owner's terms.
type Action struct {
	Summary string
	// Subject is the recipient, path or command that a lasting permission is pinned to.
	Subject string
	// Identity is what makes two calls the same, where that is less than all of their input.
	Identity string
	// CodeHash further pins a permission to the workspace code that would run.
	CodeHash string
	// AlwaysAsk rules out every lasting permission.
	AlwaysAsk bool
}

// Spec declares a tool. The schema is derived from In.
type Spec[In, Out any] struct {
	Info
	// Prepare checks and normalises the input before the owner sees it. It must have no effect.
	// A fault of kind Denied is a built-in refusal.
	Prepare func(in *In) (Action, error)
	Run     func(ctx context.Context, caller Caller, in In) (Out, error)
}

// Tool is a declared tool.
type Tool struct {
	Info
	schema func() *schema
	freeze func(arguments []byte) (frozen, error)
}

// frozen binds what the owner is shown to what will run.
type frozen struct {
	input  json.RawMessage
	action Action
	run    func(context.Context, Caller) (any, error)
}

// New turns a declaration into a tool.
func New[In, Out any](spec Spec[In, Out]) *Tool {
	t := &Tool{Info: spec.Info, schema: sync.OnceValue(schemaFor[In])}
	t.freeze = func(arguments []byte) (frozen, error) {
		var in In
		if err := t.schema().decode(arguments, &in); err != nil {
			return frozen{}, err
		}
		action := Action{Summary: spec.Title}
		if spec.Prepare != nil {
			var err error
			if action, err = spec.Prepare(&in); err != nil {
				return frozen{}, err
			}
		}
		run := func(ctx context.Context, caller Caller) (any, error) { return spec.Run(ctx, caller, in) }
		return frozen{input: JSON(in), action: action, run: run}, nil
	}
	return t
}

// Schema is the JSON Schema of the tool's arguments.
func (t *Tool) Schema() json.RawMessage { return t.schema().text }

// Available reports whether this device can run the tool.
func (t *Tool) Available() bool { return t.Missing == nil || t.Missing() == nil }
