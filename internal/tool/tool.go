// Package tool declares tools and is the only way to run one.
//
// A tool's handler is unexported. Only a Registry reaches it, and always in
// the same order: validate, ask the gate, record the intent, run, record the
// result.
package tool

import (
	"context"
	"encoding/json"
	"reflect"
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
	// Keywords are the words, short phrases and other names, in any language, that point to the tool.
	// One that starts with ~ is only a hint, since talk of other things has it too.
	Keywords []string
	// Core tools ride in every request.
	Core bool
	// Everyday tools are offered a lasting grant on first run.
	Everyday bool
	// ReadOnly promises that the tool has no effect, so its intent needs no sync.
	ReadOnly bool
	// Inquires is true of a tool that waits for the owner, whose answer must outlast a kill.
	Inquires bool
	// Private names the personal data that every result shows to the model, as in "contacts".
	Private string
	// Outside names the outside text that every result holds, as in "text messages".
	Outside string
	// Sends is true of a tool that can move data off the device, shape later behaviour or record the room:
	// what outside text must not be able to set off.
	Sends bool
	// Once is true of a tool whose call is seldom meant twice, so that no grant covers a repeat within a turn.
	Once bool
	// Notable calls are remembered beyond their day. Quiet ones are left out of the daily log.
	Notable, Quiet bool
	// Subject turns a subject as the owner types it into the form that calls have. Nil means that they have none.
	Subject func(typed string) (string, error)
	// Within reports whether a call's subject lies inside a wider one, which a deny or an ask then covers.
	Within func(subject, wider string) bool
	// Like names the tools that this one could stand in for. The owner's denies and asks for them hold for it too.
	Like []string
	// Rule, if set, lets the owner write rules for the commands in the tool's calls. It checks
	// the pattern of one that allows, and returns the hash of the code that it is pinned to, if any.
	Rule func(pattern string, regex bool) (codeHash string, err error)
	// Missing says why this device cannot run the tool. Nil means that it always can.
	Missing func() error
}

// Action is one call in the owner's terms.
type Action struct {
	Summary string
	// Risk, if set, is this call's tier, above its tool's. Only a permission pinned to its subject then covers it.
	Risk Risk
	// Subject is the recipient, path or command that a lasting permission is pinned to.
	Subject string
	// Identity is what makes two calls the same, where that is less than all of their input.
	Identity string
	// CodeHash further pins a permission to the workspace code that would run.
	CodeHash string
	// AlwaysAsk rules out every lasting permission.
	AlwaysAsk bool
	// Private is true where this call, unlike others of its tool, shows personal data to the model.
	Private bool
	// Reveals is the kind of personal data that resolving has put into the input.
	Reveals string
	// Notes say what the arguments stand for, such as whose number this is. A card shows them first.
	Notes []Field
	// Diff is what the call would change in a file, as a unified diff.
	Diff string
	// Touches are the clean paths that the call may change, with all below them. They are kept first, so that it can be undone.
	Touches []string
	// RunsCode is true of a call whose changes cannot be foreseen, so that the whole workspace is kept.
	RunsCode bool
	// Commands, if set, gives the commands that the call would run as things stand, for the owner's rules.
	Commands func() []Command
}

// WarnOfRunning makes a call that changes files which can run by themselves danger tier, and says why first on its card.
func (a *Action) WarnOfRunning(more ...Field) {
	a.Risk, a.Notes = Danger, append([]Field{{Name: "warning", Value: "Files like this can run later by themselves."}}, more...)
}

// Command is one program that a call would run, with its arguments.
type Command struct {
	// Words start with the program's bare name.
	Words []string
	// Files are the call's redirections, on its first command, for a deny or an ask to match.
	Files []string
	// Certain is how many of the first words are sure to be as they are written.
	Certain int
	// Obstacle, if set, is why no rule can allow it.
	Obstacle Obstacle
	// Spelt is how many words a rule must spell out to allow it: up to the last that names a place outside the workspace.
	Spelt int
	// Local is true of a program that is known to send nothing out, whatever its arguments.
	Local bool
	// Fed means that it is given input besides its arguments.
	Fed bool
	// CodeHash is the workspace code that it could set off, which a rule must be pinned to.
	CodeHash string
}

// Obstacle is why a rule does not allow a command that it matches.
type Obstacle string

// The obstacles.
const (
	NotPlain     Obstacle = "not_plain"
	RunsAnything Obstacle = "runs_code"
	InBackground Obstacle = "background"
	LeavesSpace  Obstacle = "leaves_workspace"
	CodeChanged  Obstacle = "code_changed"
	UsedUp       Obstacle = "used_up"
)

// Field is one named value on a card.
type Field struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Spec declares a tool. The schema, and the rules that rules.go describes, are derived from In.
type Spec[In, Out any] struct {
	Info
	// Prepare checks and normalises the input before the owner sees it. It must have no effect.
	// A fault of kind Denied is a built-in refusal.
	Prepare func(in *In) (Action, error)
	// Resolve follows Prepare where the card needs something looked up, and may ask the owner which
	// was meant. It too must have no effect, and its faults must hold nothing private.
	Resolve func(ctx context.Context, caller Caller, in *In) (Action, error)
	Run     func(ctx context.Context, caller Caller, in In) (Out, error)
}

// Tool is a declared tool.
type Tool struct {
	Info
	input    reflect.Type
	schema   func() *schema
	handlers handlers
}

// frozen binds what the owner is shown to what will run.
type frozen struct {
	input  json.RawMessage
	action Action
	run    func(context.Context, Caller) (any, error)
	// resolve is nil unless the call is still to be completed.
	resolve func(context.Context, Caller) (frozen, error)
}

// handlers are a Spec's functions, each taking a pointer to its input.
type handlers struct {
	prepare func(in any) (Action, error)
	resolve func(ctx context.Context, caller Caller, in any) (Action, error)
	run     func(ctx context.Context, caller Caller, in any) (any, error)
}

// New turns a declaration into a tool. It does little itself, since the binary holds a copy of it for each tool.
func New[In, Out any](spec Spec[In, Out]) *Tool {
	prepare, resolve, run := spec.Prepare, spec.Resolve, spec.Run
	h := handlers{run: func(ctx context.Context, caller Caller, in any) (any, error) { return run(ctx, caller, *in.(*In)) }}
	if prepare != nil {
		h.prepare = func(in any) (Action, error) { return prepare(in.(*In)) }
	}
	if resolve != nil {
		h.resolve = func(ctx context.Context, caller Caller, in any) (Action, error) {
			return resolve(ctx, caller, in.(*In))
		}
	}
	return declare(spec.Info, reflect.TypeFor[In](), h)
}

func declare(info Info, input reflect.Type, h handlers) *Tool {
	return &Tool{Info: info, input: input, handlers: h, schema: sync.OnceValue(func() *schema { return schemaFor(input) })}
}

func (t *Tool) freeze(arguments []byte) (frozen, error) {
	in := reflect.New(t.input).Interface()
	action, err := Action{Summary: t.Title}, t.schema().decode(arguments, in)
	if err == nil && t.handlers.prepare != nil {
		action, err = t.handlers.prepare(in)
	}
	if err != nil {
		return frozen{}, err
	}
	prepared := t.bind(in, action)
	if t.handlers.resolve != nil {
		prepared.resolve = func(ctx context.Context, caller Caller) (frozen, error) {
			action, err := t.handlers.resolve(ctx, caller, in)
			return t.bind(in, action), err
		}
	}
	return prepared, nil
}

func (t *Tool) bind(in any, action Action) frozen {
	return frozen{input: JSON(in), action: action, run: func(ctx context.Context, caller Caller) (any, error) { return t.handlers.run(ctx, caller, in) }}
}

// Preview is a call in the owner's terms, without running it or asking anyone.
type Preview struct {
	Action
	Input json.RawMessage
	// Partial means that the call's card could say more, once something has been looked up.
	Partial bool
}

// Preview validates arguments and describes the call that they would make.
func (t *Tool) Preview(arguments []byte) (Preview, error) {
	prepared, err := t.prepare(arguments)
	return Preview{Action: prepared.action, Input: prepared.input, Partial: prepared.resolve != nil}, err
}

func (t *Tool) prepare(arguments []byte) (frozen, error) {
	if t.Missing != nil {
		if err := t.Missing(); err != nil {
			return frozen{}, err
		}
	}
	return t.freeze(arguments)
}

// Schema is the JSON Schema of the tool's arguments.
func (t *Tool) Schema() json.RawMessage { return t.schema().text }

// Available reports whether this device can run the tool.
func (t *Tool) Available() bool { return t.Missing == nil || t.Missing() == nil }
