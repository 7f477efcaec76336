// Package catalog knows the IDs, limits and prices of models.
//
// A provider's own listing outranks the table from the last refresh, which outranks the built-in one.
// What is not known stays zero or nil: a model never gets another's price.
package catalog

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/renameio/v2"

	"joey/internal/llm"
)

const (
	fileName      = "joey.models"
	maxRemembered = 64
)

// Catalog keeps its tables on disk, and in memory only the answers that it has given.
type Catalog struct {
	path string

	mu         sync.Mutex
	remembered map[question]llm.Facts
}

type question struct{ provider, model string }

// stored is the content of the file. Its maps go by provider.
type stored struct {
	RefreshedAt time.Time        `json:"refreshed_at,omitzero"`
	Refreshed   map[string]table `json:"refreshed,omitempty"`
	Learned     map[string]table `json:"learned,omitempty"`
}

// New returns the catalog of a data folder, without reading it.
func New(dataDir string) *Catalog {
	return &Catalog{path: filepath.Join(dataDir, fileName), remembered: map[question]llm.Facts{}}
}

// Facts returns what is known about a model. Its pointers are shared: do not write through them.
func (c *Catalog) Facts(provider, model string) llm.Facts {
	c.mu.Lock()
	defer c.mu.Unlock()
	facts, ok := c.remembered[question{provider, model}]
	if !ok {
		if len(c.remembered) == maxRemembered {
			clear(c.remembered)
		}
		facts = c.load().sources(provider).facts(model)
		c.remembered[question{provider, model}] = facts
	}
	return facts
}

// Models returns the models that a provider last listed, or else the table's current ones, in order of ID.
func (c *Catalog) Models(provider string) []llm.Listed {
	from := c.load().sources(provider)
	var models []llm.Listed
	for _, row := range from.best() {
		if !row.Retired {
			models = append(models, llm.Listed{ID: row.ID, Facts: from.facts(row.ID)})
		}
	}
	slices.SortFunc(models, func(a, b llm.Listed) int { return strings.Compare(a.ID, b.ID) })
	return models
}

// Learn keeps a provider's whole listing in place of its last one. An empty listing forgets it.
func (c *Catalog) Learn(provider string, listed []llm.Listed) error {
	learned := table{}
	for _, model := range listed {
		learned.add(row{ID: model.ID, Facts: model.Facts})
	}
	return c.change(func(s *stored) {
		s.Learned[provider] = learned
		if len(learned) == 0 {
			delete(s.Learned, provider)
		}
	})
}

// RefreshedAt is the time of the last refresh, or zero while the built-in table is in use.
func (c *Catalog) RefreshedAt() time.Time { return c.load().RefreshedAt }

// load reads the file. All of it can be fetched again, so a missing or damaged one is an empty one.
func (c *Catalog) load() stored {
	var s stored
	text, err := os.ReadFile(c.path)
	if err != nil || json.Unmarshal(text, &s) != nil {
		s = stored{}
	}
	if s.Learned == nil {
		s.Learned = map[string]table{}
	}
	return s
}

func (c *Catalog) change(edit func(*stored)) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	s := c.load()
	before, err := json.Marshal(s)
	if err != nil {
		return err
	}
	edit(&s)
	after, err := json.Marshal(s)
	if err != nil || bytes.Equal(before, after) {
		return err
	}
	clear(c.remembered)
	return renameio.WriteFile(c.path, after, 0o600, renameio.WithTempDir(filepath.Dir(c.path)))
}

func (s stored) sources(provider string) sources {
	return sources{learned: s.Learned[provider], refreshed: s.Refreshed[provider], builtIn: builtInTable(provider)}
}
