package chat

import (
	"cmp"
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strings"

	"joey/internal/llm"
	"joey/internal/llm/wire"
)

// listing is the list of models in any provider's dialect.
type listing struct {
	Data []listedModel `json:"data"`
	// llama-server says here whether it can see.
	Models []struct {
		Name         string   `json:"name"`
		Capabilities []string `json:"capabilities"`
	} `json:"models"`
}

// UnmarshalJSON also takes the bare list, and leaves out a field that has another type at this server.
func (l *listing) UnmarshalJSON(data []byte) error {
	type plain listing
	var into any = (*plain)(l)
	if data[0] == '[' {
		into = &l.Data
	}
	err := json.Unmarshal(data, into)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mismatch.Field != "" {
		return nil
	}
	return err
}

type listedModel struct {
	ID            string `json:"id"`
	ContextWindow int    `json:"context_window"`
	ContextLength int    `json:"context_length"`
	MaxContext    int    `json:"max_context_length"`
	MaxModelLen   int    `json:"max_model_len"`
	Meta          struct {
		// This is what llama-server runs with. What the model was trained on may be far more.
		Context int `json:"n_ctx"`
	} `json:"meta"`
	Output      int `json:"max_completion_tokens"`
	TopProvider struct {
		Output int `json:"max_completion_tokens"`
	} `json:"top_provider"`
	Architecture struct {
		Inputs []string `json:"input_modalities"`
	} `json:"architecture"`
	Parameters   []string `json:"supported_parameters"`
	Capabilities struct {
		Vision  *bool `json:"vision"`
		Reasons *bool `json:"reasoning"`
	} `json:"capabilities"`
	Pricing map[string]json.RawMessage `json:"pricing"`
}

func list(quirks llm.Quirks, fetch wire.Fetch) (listed []llm.Listed, err error) {
	var got listing
	if err := fetch("/models", nil, &got); err != nil {
		return nil, err
	}
	for _, model := range got.Data {
		facts := llm.Facts{
			Context: cmp.Or(model.ContextWindow, model.ContextLength, model.MaxContext, model.MaxModelLen, model.Meta.Context),
			Output:  cmp.Or(model.Output, model.TopProvider.Output),
			Vision:  cmp.Or(model.Capabilities.Vision, has(model.Architecture.Inputs, "image")),
			Reasons: cmp.Or(model.Capabilities.Reasons, has(model.Parameters, "reasoning")),
			Samples: has(model.Parameters, "temperature"),
			Price:   model.price(quirks),
		}
		for _, local := range got.Models {
			if local.Name == model.ID {
				facts.Vision = has(local.Capabilities, "multimodal")
			}
		}
		listed = append(listed, llm.Listed{ID: strings.TrimPrefix(model.ID, quirks.ListedPrefix), Facts: facts})
	}
	return listed, nil
}

// has is nil if there is no list to tell from.
func has(list []string, word string) *bool {
	if len(list) == 0 {
		return nil
	}
	return new(slices.Contains(list, word))
}

func (m listedModel) price(quirks llm.Quirks) *llm.Price {
	rate := func(names ...string) *float64 {
		for _, name := range names {
			var number json.Number
			_ = json.Unmarshal(m.Pricing[name], &number)
			// A price that depends on the request is listed as -1.
			if value, err := number.Float64(); err == nil && value >= 0 {
				return new(math.Round(value*quirks.PriceScale*1e9) / 1e9)
			}
		}
		return nil
	}
	input, output := rate("prompt", "input"), rate("completion", "output")
	// Only a provider that reports each call's cost means free by 0. To others it is "not sold by the token".
	if quirks.PriceScale == 0 || input == nil || output == nil || *input+*output == 0 && !quirks.ReportsCost {
		return nil
	}
	return &llm.Price{Input: *input, Output: *output, CacheRead: rate("input_cache_read", "cached_input"), CacheWrite: rate("input_cache_write")}
}
