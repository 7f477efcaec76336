// Package config is config.json: what it may hold, and the one way to change it.
//
// The file never keeps a key: one typed there moves into the secret store.
// A file that cannot be understood is reported and left as it is.
package config

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"joey/internal/llm"
)

// Config is the whole file. Every key is optional.
type Config struct {
	Settings
	Telegram   Telegram        `json:"telegram,omitzero" reserved:"true"`
	MCPServers json.RawMessage `json:"mcpServers,omitempty" reserved:"true"`
}

// Settings are the keys that can change while the daemon runs.
type Settings struct {
	LLM         LLM         `json:"llm,omitzero" required:"false"`
	Permissions Permissions `json:"permissions,omitzero" required:"false"`
	Agent       Agent       `json:"agent,omitzero" required:"false"`
	Server      Server      `json:"server,omitzero" required:"false"`
	Identity    Identity    `json:"identity,omitzero" required:"false"`
	Budget      Budget      `json:"budget,omitzero" required:"false"`
	Workspace   Workspace   `json:"workspace,omitzero" required:"false"`
	Python      Python      `json:"python,omitzero" required:"false"`
	Memory      Memory      `json:"memory,omitzero" required:"false"`
	Knowledge   Knowledge   `json:"knowledge,omitzero" required:"false"`
	Network     Network     `json:"network,omitzero" required:"false"`
	Power       Power       `json:"power,omitzero" required:"false"`
}

// LLM is the model in use.
type LLM struct {
	llm.Endpoint
	ContextWindow int                        `json:"context_window,omitempty" doc:"The context in tokens that Joey keeps this model within. Unset, it is the model's own up to 200,000, or 32,768 if that is not known; for Groq 8,000, to fit its free plan."`
	Timeout       int                        `json:"timeout,omitempty" doc:"Seconds that a reply may make no progress."`
	Fallback      []llm.Endpoint             `json:"fallback,omitempty" doc:"The models to try, in order, when this one fails. Each has the first four keys above."`
	Routes        map[llm.Route]llm.Endpoint `json:"routes,omitempty" doc:"A model, in the same form, for each of cheap, summary, vision, embedding and speech. An empty one removes the route."`
	Models        map[string]Model           `json:"models,omitempty" doc:"By provider/model, your own context, output, price, vision, reasons, samples and sampling. They outrank the catalogue's."`
	Compact       bool                       `json:"compact,omitempty" doc:"Send only a summary and the last 8 messages, to the cheap model, for at most 512 tokens of reply."`
	CatalogURL    string                     `json:"catalog_url,omitempty" doc:"Where a refresh gets limits and prices, in the format of models.dev, which is the default."`
}

// Model is what the owner says about one model.
type Model struct {
	llm.Facts
	Sampling llm.Sampling `json:"sampling,omitzero" required:"false"`
}

// EachSpare lets edit change each endpoint but the main one. It is given the name of its key in the file.
func (l *LLM) EachSpare(edit func(key string, endpoint *llm.Endpoint)) {
	l.Fallback, l.Routes = slices.Clone(l.Fallback), maps.Clone(l.Routes)
	for i := range l.Fallback {
		edit(fmt.Sprintf("llm.fallback[%d]", i), &l.Fallback[i])
	}
	for _, route := range slices.Sorted(maps.Keys(l.Routes)) {
		endpoint := l.Routes[route]
		edit("llm.routes."+string(route), &endpoint)
		l.Routes[route] = endpoint
	}
}

// Budget bounds a day's spending, in US dollars, by the owner's time zone.
type Budget struct {
	DailyUSD   float64 `json:"daily_usd,omitempty" minimum:"0" doc:"Once a day has cost this much, the cheap model answers."`
	CeilingUSD float64 `json:"ceiling_usd,omitempty" minimum:"0" doc:"No paid call starts that would take a day past this, as far as [Joey can count](models.md#the-bill)."`
}

// Mode is how freely the agent may use tools.
type Mode string

// The modes.
const (
	Approve Mode = "approve"
	Auto    Mode = "auto"
	Chat    Mode = "chat"
)

// Permissions holds the mode. Rules for single tools are grants, kept in the database.
type Permissions struct {
	Mode        Mode `json:"mode,omitempty" enum:"approve,auto,chat" doc:"approve asks for write and danger tools, auto only for danger tools, and chat allows no tools."`
	Fingerprint bool `json:"fingerprint,omitempty" doc:"Allowing a danger call also takes a fingerprint on the phone, as does changing this."`
}

// WakeMode says when the service keeps the phone from sleeping.
type WakeMode string

// The wake modes.
const (
	WakeAuto   WakeMode = "auto"
	WakeSaver  WakeMode = "saver"
	WakeAlways WakeMode = "always"
)

// Power trades battery for being there.
type Power struct {
	WakeLock WakeMode `json:"wake_lock,omitempty" enum:"auto,saver,always" doc:"When the service holds the wake lock: auto while there is work or something to wait for, saver only during work, or always."`
}

// Agent bounds a turn.
type Agent struct {
	MaxSteps    int  `json:"max_steps,omitempty" doc:"Rounds of tool calls in one turn, before the model must sum up."`
	ModelTitles bool `json:"model_titles,omitempty" doc:"Have the cheap model name each conversation. Otherwise its first words do."`
}

// Server configures the HTTP door.
type Server struct {
	ApprovalTimeout int      `json:"approval_timeout,omitempty" doc:"Seconds until an unanswered card is denied."`
	Hosts           []string `json:"hosts,omitempty" doc:"Host names to answer to besides localhost, such as an HTTPS proxy's."`
}

// Identity is who the agent is, and where.
type Identity struct {
	Name        string `json:"name,omitempty" doc:"What the agent calls itself."`
	Personality string `json:"personality,omitempty" doc:"How it should behave, in up to 2,000 characters."`
	Greeting    string `json:"greeting,omitempty" doc:"What the page says at the start of a conversation."`
	Language    string `json:"language,omitempty" doc:"The language to answer in. Unset, it is that of each message."`
	Timezone    string `json:"timezone,omitempty" doc:"A zone such as Europe/Berlin. Unset, Joey follows the device."`
}

// Network says how other machines are reached.
type Network struct {
	DNS          []string `json:"dns,omitempty" doc:"Name servers for a phone whose own resolver cannot be reached (Android 9 and older). Read at start."`
	AllowPrivate []string `json:"allow_private,omitempty" doc:"Servers on this device or a private network that git may reach, also over plain HTTP. Each is a host, or host:port."`
}

// Telegram is kept, with its token in the secret store, and not yet used.
type Telegram struct {
	Token        string  `json:"token,omitempty"`
	BaseURL      string  `json:"base_url,omitempty"`
	AllowedChats []int64 `json:"allowed_chats,omitempty"`
}

// WithDefaults fills in what the file leaves out.
func (c Config) WithDefaults() Config {
	c.Identity.Name = cmp.Or(c.Identity.Name, "Joey")
	c.LLM.Timeout = cmp.Or(c.LLM.Timeout, 180)
	c.Permissions.Mode = cmp.Or(c.Permissions.Mode, Approve)
	c.Power.WakeLock = cmp.Or(c.Power.WakeLock, WakeAuto)
	c.Workspace, c.Python = c.Workspace.withDefaults(), c.Python.withDefaults()
	c.Agent.MaxSteps = cmp.Or(c.Agent.MaxSteps, 15)
	c.Server.ApprovalTimeout = cmp.Or(c.Server.ApprovalTimeout, 120)
	return c
}

// Unused names the keys that are set but have no effect in this version.
func (c Config) Unused() []string {
	var keys []string
	add := func(key string, set bool) {
		if set {
			keys = append(keys, key)
		}
	}
	add("telegram", c.Telegram.BaseURL != "" || len(c.Telegram.AllowedChats) > 0)
	add("mcpServers", len(c.MCPServers) > 0)
	return keys
}

// Seconds turns a setting into a duration.
func Seconds(n int) time.Duration { return time.Duration(n) * time.Second }
