package wire

import (
	"cmp"
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"joey/internal/llm"
	"joey/internal/tool"
)

// Request is one attempt at a request to one model.
type Request struct {
	llm.Request
	llm.Quirks
	Target llm.Target

	origin, endpoint string
	tried            []optional
}

// NewRequest starts an attempt.
func NewRequest(target llm.Target, request llm.Request) *Request {
	provider, _ := llm.FindProvider(target.Provider)
	origin := target.Origin()
	return &Request{Request: request, Quirks: provider.Quirks, Target: target, origin: origin, endpoint: origin + " " + target.Address()}
}

// Is reports whether a fact is known, and has this value.
func Is(fact *bool, value bool) bool { return fact != nil && *fact == value }

// The Sampling fields that each protocol words in its own way.
const (
	effortField = "reasoning_effort"
	echoField   = "preserve_thinking"
)

// Ignored names the Sampling fields that are never sent to this model.
func (r *Request) Ignored() (names []string) {
	for field := range reflect.TypeFor[llm.Sampling]().Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); r.Ignores(name) {
			names = append(names, name)
		}
	}
	return names
}

// Ignores reports whether the Sampling field with this JSON name is one of them.
func (r *Request) Ignores(name string) bool {
	in := func(list string) bool { return slices.Contains(strings.Fields(list), name) }
	switch facts := r.Target.Facts; {
	case !in(r.Takes) || r.Refuses(name):
		return true
	case in("temperature top_p top_k") && facts.Samples != nil:
		return !*facts.Samples
	case name == effortField || name == echoField:
		return Is(facts.Reasons, false)
	default:
		return Is(facts.Reasons, true) && in(r.ReasonersRefuse)
	}
}

// Settings returns the plain Sampling fields that are set and accepted, under the provider's names.
func (r *Request) Settings() Object {
	sampling := r.Sampling
	sampling.ReasoningEffort, sampling.PreserveThinking = "", nil
	sampling.Stop = slices.DeleteFunc(slices.Clone(sampling.Stop), func(stop string) bool { return stop == "" })
	sampling.Stop = sampling.Stop[:min(len(sampling.Stop), cmp.Or(r.MaxStops, len(sampling.Stop)))]
	var set map[string]json.RawMessage
	_ = json.Unmarshal(tool.JSON(sampling), &set)
	settings := Object{}
	for name, value := range set {
		if theirs := cmp.Or(r.Renames[name], name); !r.Ignores(name) && r.TryValue(name, string(value), theirs) {
			settings[theirs] = value
		}
	}
	return settings
}

// Effort returns the provider's word for the reasoning effort, or "" if none is to be sent.
// A refusal with one of these words is blamed on it.
func (r *Request) Effort(words ...string) string {
	effort := cmp.Or(r.Efforts[r.Sampling.ReasoningEffort], r.Sampling.ReasoningEffort)
	if effort == "" || r.Ignores(effortField) || !r.TryValue(effortField, effort, append(words, "effort")...) {
		return ""
	}
	return effort
}

// Echoes reports whether past reasoning goes back, where that is optional.
func (r *Request) Echoes(byDefault bool, words ...string) bool {
	return *cmp.Or(r.Sampling.PreserveThinking, &byDefault) && !r.Ignores(echoField) && r.Try(echoField, words...)
}

const (
	// SafeCap is an output cap that any model takes.
	SafeCap = 4096
	// leastCap is the lowest that every provider takes.
	leastCap = 16
	// A default cap leaves most of the window to the prompt, and room for a short answer at least.
	windowShare, shortAnswer, longAnswer = 4, 256, 32_000
)

// Cap returns the most tokens of output to ask for under this name, or 0 to send no cap.
func (r *Request) Cap(name string, body *Body) int {
	limit, window := r.MaxOutput, r.Target.Window
	if limit == 0 && (r.MetersCap || r.Protocol == llm.Messages) {
		limit = min(cmp.Or(window/windowShare, SafeCap), longAnswer)
	}
	if limit == 0 {
		return 0
	}
	limit = min(limit, cmp.Or(r.Target.Facts.Output, limit))
	if !r.TryValue(name, strconv.Itoa(limit)) {
		return 0
	}
	if r.MetersCap && window > 0 {
		limit = min(limit, max(window-body.Tokens(), shortAnswer))
	}
	return max(limit, leastCap)
}

// Functions declares the tools as Chat Completions and Ollama take them.
func (r *Request) Functions() any {
	type function struct {
		Name        string          `json:"name"`
		Description string          `json:"description"`
		Parameters  json.RawMessage `json:"parameters"`
	}
	type declaration struct {
		Type     string   `json:"type"`
		Function function `json:"function"`
	}
	declared := make([]declaration, len(r.Tools))
	for i, t := range r.Tools {
		declared[i] = declaration{"function", function{t.Name, t.Doc, t.Schema()}}
	}
	return declared
}
