package llm

import "cmp"

// Facts are what is known about a model. What is zero or nil is not known.
type Facts struct {
	Context int    `json:"context,omitempty" minimum:"0" doc:"Tokens of prompt and reply together"`
	Output  int    `json:"output,omitempty" minimum:"0" doc:"Tokens of one reply"`
	Price   *Price `json:"price,omitempty"`
	Vision  *bool  `json:"vision,omitempty" doc:"It takes pictures"`
	Reasons *bool  `json:"reasons,omitempty" doc:"It thinks before it answers"`
	Samples *bool  `json:"samples,omitempty" doc:"It takes temperature, top_p and top_k"`
}

// Over returns f, with what it does not know taken from base.
func (f Facts) Over(base Facts) Facts {
	return Facts{
		Context: cmp.Or(f.Context, base.Context), Output: cmp.Or(f.Output, base.Output), Price: cmp.Or(f.Price, base.Price),
		Vision: cmp.Or(f.Vision, base.Vision), Reasons: cmp.Or(f.Reasons, base.Reasons), Samples: cmp.Or(f.Samples, base.Samples),
	}
}

// Price is in US dollars for a million tokens.
type Price struct {
	Input      float64  `json:"input" minimum:"0"`
	Output     float64  `json:"output" minimum:"0"`
	CacheRead  *float64 `json:"cache_read,omitempty" minimum:"0" doc:"Left out, it is the input's"`
	CacheWrite *float64 `json:"cache_write,omitempty" minimum:"0" doc:"Left out, it is the input's"`
}

// Of is the cost of these tokens, in dollars.
func (p Price) Of(u Usage) float64 {
	read, write := *cmp.Or(p.CacheRead, &p.Input), *cmp.Or(p.CacheWrite, &p.Input)
	fresh := max(u.InputTokens-u.CachedTokens-u.CacheWriteTokens, 0)
	return (float64(fresh)*p.Input + float64(u.CachedTokens)*read + float64(u.CacheWriteTokens)*write + float64(u.OutputTokens)*p.Output) / 1e6
}

// Listed is a model as its provider lists it.
type Listed struct {
	ID string
	Facts
}

// Target is all that it takes to call one model.
type Target struct {
	// Endpoint has the key.
	Endpoint
	Facts Facts
	// Window is the context, in tokens, that Joey keeps requests within.
	Window int
}

// Origin names the provider and the model, as a Message does.
func (e Endpoint) Origin() string { return e.Provider + "/" + e.Model }
