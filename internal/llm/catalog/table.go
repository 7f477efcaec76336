package catalog

import (
	"math"
	"slices"
	"strings"
	"time"

	"joey/internal/llm"
)

// table is one provider's models, each under the key of its ID.
type table map[string]row

type row struct {
	ID string `json:"id"`
	llm.Facts
	// Retired models are not offered, but one that still answers is still priced.
	Retired bool `json:"retired,omitempty"`
}

func (t table) add(r row) {
	if k := key(r.ID); k != "" {
		r.Facts = plausible(r.Facts)
		t[k] = r
	}
}

// key is the same for the ways in which one ID is written.
func key(id string) string {
	return strings.TrimPrefix(strings.ToLower(strings.TrimSpace(id)), "models/")
}

// undated drops a snapshot's date. Shorter numbers stay, since mistral-medium-2508 and -2604 are two models.
func undated(id string) string {
	for _, layout := range []string{"-2006-01-02", "-20060102", "@20060102"} {
		if cut := len(id) - len(layout); cut > 0 {
			if _, err := time.Parse(layout, id[cut:]); err == nil {
				return id[:cut]
			}
		}
	}
	return id
}

// plausible forgets what cannot be so, such as the price of -1 that OpenRouter gives its routers.
func plausible(f llm.Facts) llm.Facts {
	f.Context, f.Output = max(f.Context, 0), max(f.Output, 0)
	wrong := func(dollars *float64) bool {
		return dollars != nil && (*dollars < 0 || math.IsNaN(*dollars) || math.IsInf(*dollars, 0))
	}
	if p := f.Price; p != nil && slices.ContainsFunc([]*float64{&p.Input, &p.Output, p.CacheRead, p.CacheWrite}, wrong) {
		f.Price = nil
	}
	return f
}

// sources are the tables of one provider.
type sources struct{ learned, refreshed, builtIn table }

func (s sources) facts(model string) llm.Facts {
	exact := key(model)
	alias := undated(exact)
	known, inTable := s.tableRow(exact)
	if !inTable {
		known, _ = s.tableRow(alias)
		known.Facts = s.learned[alias].Over(known.Facts)
	}
	return plausible(s.learned[exact].Over(known.Facts))
}

func (s sources) tableRow(key string) (row, bool) {
	if r, ok := s.refreshed[key]; ok {
		return r, true
	}
	r, ok := s.builtIn[key]
	return r, ok
}

// best is the table that knows best which models exist.
func (s sources) best() table {
	switch {
	case len(s.learned) > 0:
		return s.learned
	case len(s.refreshed) > 0:
		return s.refreshed
	}
	return s.builtIn
}
