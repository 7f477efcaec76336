package llm

import (
	"cmp"
	"reflect"
)

// Sampling is how a model picks its words. What is not set is not sent.
type Sampling struct {
	Temperature      *float64 `json:"temperature,omitempty" minimum:"0" maximum:"2"`
	TopP             *float64 `json:"top_p,omitempty" minimum:"0" maximum:"1"`
	TopK             *int     `json:"top_k,omitempty" minimum:"0"`
	MinP             *float64 `json:"min_p,omitempty" minimum:"0" maximum:"1"`
	FrequencyPenalty *float64 `json:"frequency_penalty,omitempty" minimum:"-2" maximum:"2"`
	PresencePenalty  *float64 `json:"presence_penalty,omitempty" minimum:"-2" maximum:"2"`
	Seed             *int64   `json:"seed,omitempty"`
	Stop             []string `json:"stop,omitempty" maxItems:"16"`
	ReasoningEffort  string   `json:"reasoning_effort,omitempty" enum:"none,low,medium,high,max"`
	PreserveThinking *bool    `json:"preserve_thinking,omitempty" doc:"Give a model its reasoning from earlier turns back, where that is optional"`
}

// Over returns s, with what it leaves unset taken from base.
func (s Sampling) Over(base Sampling) Sampling {
	if s.Stop == nil {
		s.Stop = base.Stop
	}
	return Sampling{
		Temperature: cmp.Or(s.Temperature, base.Temperature), TopP: cmp.Or(s.TopP, base.TopP), TopK: cmp.Or(s.TopK, base.TopK),
		MinP: cmp.Or(s.MinP, base.MinP), FrequencyPenalty: cmp.Or(s.FrequencyPenalty, base.FrequencyPenalty),
		PresencePenalty: cmp.Or(s.PresencePenalty, base.PresencePenalty), Seed: cmp.Or(s.Seed, base.Seed), Stop: s.Stop,
		ReasoningEffort: cmp.Or(s.ReasoningEffort, base.ReasoningEffort), PreserveThinking: cmp.Or(s.PreserveThinking, base.PreserveThinking),
	}
}

// IsZero reports whether nothing is set.
func (s Sampling) IsZero() bool { return reflect.ValueOf(s).IsZero() }
