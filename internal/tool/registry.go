package tool

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"joey/internal/fault"
)

// Registry holds the tools and runs them. Add all of them before the first call.
type Registry struct {
	// Keeper, if set, wraps each call that changes files.
	Keeper Keeper

	gate   Gate
	redact func(string) string
	tools  []*Tool
	byName map[string]*Tool
	index  func() *index

	families struct {
		sync.Mutex
		line string
		at   time.Time
	}
}

// NewRegistry returns an empty registry whose results pass through redact.
func NewRegistry(gate Gate, redact func(string) string) *Registry {
	r := &Registry{gate: gate, redact: redact, byName: map[string]*Tool{}}
	r.index = sync.OnceValue(func() *index { return newIndex(r.tools) })
	return r
}

var portableName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_-]*$`)

// IsPortableName reports whether every provider accepts a tool by this name.
func IsPortableName(name string) bool { return len(name) <= 64 && portableName.MatchString(name) }

// Add registers tools. It fails on one that is not fully declared.
func (r *Registry) Add(tools ...*Tool) error {
	for _, t := range tools {
		switch {
		case !IsPortableName(t.Name):
			return fmt.Errorf("tool name %q is not portable", t.Name)
		case r.byName[t.Name] != nil:
			return fmt.Errorf("tool %s is declared twice", t.Name)
		case !slices.Contains([]Risk{Safe, Write, Danger}, t.Risk):
			return fmt.Errorf("tool %s has no risk tier", t.Name)
		case t.Family == "" || t.Title == "" || t.Doc == "":
			return fmt.Errorf("tool %s lacks a family, title or doc", t.Name)
		}
		r.tools = append(r.tools, t)
		r.byName[t.Name] = t
	}
	return nil
}

// All returns every tool, in the order of registration.
func (r *Registry) All() []*Tool { return r.tools }

// Core returns the tools that ride in every request.
func (r *Registry) Core() []*Tool {
	return slices.DeleteFunc(slices.Clone(r.tools), func(t *Tool) bool { return !t.Core || !t.Available() })
}

// Family returns the tools of one family.
func (r *Registry) Family(name string) []*Tool {
	return slices.DeleteFunc(slices.Clone(r.tools), func(t *Tool) bool { return t.Family != name })
}

// Get returns the named tool, or nil.
func (r *Registry) Get(name string) *Tool { return r.byName[name] }

// Find is Get with a fault that points to the nearest tool.
func (r *Registry) Find(name string) (*Tool, error) {
	if t := r.Get(name); t != nil {
		return t, nil
	}
	fix := "Find the right one with tool_search."
	if near := r.Search(name); len(near) > 0 {
		fix = fmt.Sprintf("The nearest is %s. %s", near[0].Name, fix)
	}
	return nil, &fault.Error{
		Kind:    fault.NotFound,
		Code:    "no_such_tool",
		Message: fmt.Sprintf("There is no tool named %q.", Clip(name, 80)),
		Fix:     fix,
	}
}

// familiesLifetime spares each turn a look at PATH for every phone command.
const familiesLifetime = 30 * time.Second

// Families is a one-line index of the families that this device can use.
func (r *Registry) Families() string {
	r.families.Lock()
	defer r.families.Unlock()
	if time.Since(r.families.at) > familiesLifetime {
		var names []string
		for _, t := range r.tools {
			if !slices.Contains(names, t.Family) && t.Available() {
				names = append(names, t.Family)
			}
		}
		r.families.line, r.families.at = strings.Join(names, ", "), time.Now()
	}
	return r.families.line
}
