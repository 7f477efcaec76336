package catalog

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"joey/internal/fault"
	"joey/internal/llm"
)

// DefaultURL is the public table of models.
const DefaultURL = "https://models.dev/api.json"

const (
	maxMegabytes   = 32
	refreshTimeout = 2 * time.Minute
)

// theirNames has models.dev's name for each hosted provider. Its ollama-cloud is not the owner's own Ollama.
var theirNames = []struct{ ours, theirs string }{
	{"openai", "openai"},
	{"anthropic", "anthropic"},
	{"gemini", "google"},
	{"groq", "groq"},
	{"openrouter", "openrouter"},
	{"xai", "xai"},
	{"deepseek", "deepseek"},
	{"mistral", "mistral"},
	{"together", "togetherai"},
	{"cerebras", "cerebras"},
}

// Refresh fetches a table in models.dev's format, and returns how many models it kept. An error changes nothing.
func (c *Catalog) Refresh(ctx context.Context, client *http.Client, url string) (count int, err error) {
	text, err := download(ctx, client, url)
	if err != nil {
		return 0, err
	}
	tables, err := parse(text)
	if err != nil {
		return 0, err
	}
	if err := c.change(func(s *stored) { s.RefreshedAt, s.Refreshed = time.Now().UTC(), tables }); err != nil {
		return 0, err
	}
	for _, models := range tables {
		count += len(models)
	}
	return count, nil
}

func download(ctx context.Context, client *http.Client, url string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, refreshTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, unreachable("its address is not valid", err)
	}
	request.Header.Set("User-Agent", "joey")
	response, err := client.Do(request)
	if err != nil {
		return nil, unreachable("its server did not answer", err)
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return nil, unreachable(fmt.Sprintf("its server answered with status %d", response.StatusCode), nil)
	}
	text, err := io.ReadAll(http.MaxBytesReader(nil, response.Body, maxMegabytes<<20))
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return nil, unreadable(fmt.Sprintf("is over %d MB", maxMegabytes), err)
	}
	if err != nil {
		return nil, unreachable("the download broke off", err)
	}
	return text, nil
}

func parse(text []byte) (map[string]table, error) {
	var providers map[string]json.RawMessage
	if err := json.Unmarshal(text, &providers); err != nil {
		switch {
		case len(text) == 0:
			return nil, unreadable("is empty", err)
		case strings.HasPrefix(http.DetectContentType(text), "text/html"):
			return nil, unreadable("is a web page, perhaps a Wi-Fi sign-in", err)
		}
		return nil, unreadable("is not in the format of models.dev", err)
	}
	tables := map[string]table{}
	for _, name := range theirNames {
		if models := parseProvider(providers[name.theirs]); len(models) > 0 {
			tables[name.ours] = models
		}
	}
	if len(tables) == 0 {
		return nil, unreadable("names no model that Joey can use", nil)
	}
	return tables, nil
}

// parseProvider skips what it cannot read, so that one odd entry does not cost the rest.
func parseProvider(text []byte) table {
	var provider struct{ Models map[string]json.RawMessage }
	if json.Unmarshal(text, &provider) != nil {
		return nil
	}
	models := table{}
	for id, text := range provider.Models {
		var model entry
		if json.Unmarshal(text, &model) == nil && (model.ToolCall || embeds(id) || model.transcribes()) {
			models.add(row{ID: id, Facts: model.facts(id), Retired: model.Status == "deprecated"})
		}
	}
	return models
}

// entry is a model as models.dev describes it.
type entry struct {
	ToolCall    bool `json:"tool_call"`
	Reasoning   *bool
	Temperature *bool
	Status      string
	Modalities  struct{ Input, Output []string }
	Limit       struct{ Context, Input, Output int }
	Cost        struct {
		Input, Output *float64
		CacheRead     float64 `json:"cache_read"`
		CacheWrite    float64 `json:"cache_write"`
		Tiers         []struct{ Tier struct{ Size int } }
	}
}

// embeds goes by the name, since models.dev has no mark for it.
func embeds(id string) bool { return strings.Contains(key(id), "embed") }

func (e entry) transcribes() bool {
	return slices.Contains(e.Modalities.Input, "audio") && !slices.Contains(e.Modalities.Input, "image") &&
		slices.Equal(e.Modalities.Output, []string{"text"})
}

func (e entry) facts(id string) llm.Facts {
	facts := llm.Facts{Context: e.context(), Reasons: e.Reasoning, Samples: e.Temperature}
	if !embeds(id) { // There the output is the length of a vector.
		facts.Output = e.Limit.Output
	}
	if e.Modalities.Input != nil {
		facts.Vision = new(slices.Contains(e.Modalities.Input, "image"))
	}
	if cost := e.Cost; cost.Input != nil && cost.Output != nil {
		facts.Price = price(*cost.Input, *cost.Output, cost.CacheRead, cost.CacheWrite)
	}
	return facts
}

// context ends where a longer prompt is refused or costs more, so that the one price holds for every request.
func (e entry) context() int {
	limits := []int{e.Limit.Context, e.Limit.Input}
	for _, dearer := range e.Cost.Tiers {
		limits = append(limits, dearer.Tier.Size)
	}
	limits = slices.DeleteFunc(limits, func(tokens int) bool { return tokens <= 0 })
	if len(limits) == 0 {
		return 0
	}
	return slices.Min(limits)
}

func unreachable(why string, cause error) error {
	return &fault.Error{
		Kind:    fault.Upstream,
		Code:    "catalog_unreachable",
		Message: fmt.Sprintf("Joey could not fetch the table of models and prices: %s.", why),
		Fix:     "Check the connection, then try again. The table that Joey had is still in use.",
		Cause:   cause,
	}
}

func unreadable(why string, cause error) error {
	return &fault.Error{
		Kind:    fault.Upstream,
		Code:    "catalog_unreadable",
		Message: fmt.Sprintf("What came in place of the table of models and prices %s.", why),
		Fix:     "Try again later, or on another network. The table that Joey had is still in use.",
		Cause:   cause,
	}
}
