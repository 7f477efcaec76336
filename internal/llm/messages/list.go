package messages

import (
	"net/url"

	"joey/internal/llm"
	"joey/internal/llm/wire"
)

// maxPages bounds a list that never ends.
const maxPages = 50

type support struct {
	Supported *bool `json:"supported"`
}

type page struct {
	Data []struct {
		ID           string `json:"id"`
		Context      int    `json:"max_input_tokens"`
		Output       int    `json:"max_tokens"`
		Capabilities struct {
			Images   support `json:"image_input"`
			Thinking struct {
				support
				Types struct {
					Budget support `json:"enabled"`
				} `json:"types"`
			} `json:"thinking"`
		} `json:"capabilities"`
	} `json:"data"`
	HasMore bool   `json:"has_more"`
	LastID  string `json:"last_id"`
}

func list(_ llm.Quirks, fetch wire.Fetch) (listed []llm.Listed, err error) {
	query := url.Values{"limit": {"1000"}}
	for range maxPages {
		var got page
		if err := fetch("/models?"+query.Encode(), nil, &got); err != nil {
			return nil, err
		}
		for _, model := range got.Data {
			can := model.Capabilities
			facts := llm.Facts{Context: model.Context, Output: model.Output, Vision: can.Images.Supported, Reasons: can.Thinking.Supported}
			if wire.Is(facts.Reasons, true) {
				// Budgets and temperatures were withdrawn together.
				facts.Samples = can.Thinking.Types.Budget.Supported
			}
			listed = append(listed, llm.Listed{ID: model.ID, Facts: facts})
		}
		if !got.HasMore {
			break
		}
		query.Set("after_id", got.LastID)
	}
	return listed, nil
}
