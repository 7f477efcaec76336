package export

import (
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"

	"joey/internal/notify"
	"joey/internal/tool"
)

const unexpired = "(expires_at = 0 OR expires_at > unixepoch() * 1000)"

func recordParts() []*part {
	return []*part{{
		name: "grants", item: reflect.TypeFor[grant](), table: "grants", key: []string{"id"}, order: "id",
		from: "(SELECT * FROM grants WHERE " + unexpired + ")",
		skip: `NOT ` + unexpired + ` OR item.id IN (SELECT id FROM main.grants) OR EXISTS (SELECT 1 FROM main.grants WHERE ` + unexpired + `
			AND (tool, session_id, subject, pattern, effect) = (item.tool, item.session_id, item.subject, item.pattern, item.effect))`,
		off: "effect = 'allow'",
		insert: []string{`INSERT INTO main.grants (id, tool, effect, subject, pattern, session_id, code_hash, expires_at, daily_limit, created_at, switched_off)
			SELECT id, tool, effect, subject, pattern, session_id, code_hash, expires_at, daily_limit, created_at, effect = 'allow' FROM batch`},
	}, {
		name: "projects", item: reflect.TypeFor[project](), table: "projects", key: []string{"id"}, order: "id", index: "name COLLATE NOCASE",
		flaws: []flaw{{"EXISTS (SELECT 1 FROM staged.projects WHERE name = item.name COLLATE NOCASE AND place < item.place)", "an earlier project has its name"}},
		// The model reads a project's words, which can carry no mark.
		skip: ":outside != '' OR EXISTS (SELECT 1 FROM main.projects WHERE id = item.id OR name = item.name)",
	}, {
		name: "spending", item: reflect.TypeFor[spending](), table: "spending",
		key: []string{"day", "session_id", "job", "model"}, order: "day, session_id, job, model",
	}, {
		name: "counters", item: reflect.TypeFor[counter](), table: "counters", key: []string{"day", "name", "label"}, order: "day, name, label",
	}, {
		name: "disclosures", item: reflect.TypeFor[disclosure](), table: "disclosures",
		key: []string{"session_id", "kind", "provider"}, order: "session_id, kind, provider",
	}, {
		name: "inbox", item: reflect.TypeFor[inboxItem](), table: "inbox", key: []string{"id"}, order: "id",
		from: "(SELECT * FROM inbox WHERE kind != 'downtime')",
	}}
}

type grant struct {
	ID           word   `json:"id"`
	Tool         word   `json:"tool"`
	Effect       word   `json:"effect" enum:"allow,ask,deny"`
	Subject      string `json:"subject,omitempty"`
	Pattern      word   `json:"pattern,omitempty" enum:"prefix,regex"`
	Conversation word   `json:"conversation,omitempty" db:"session_id"`
	CodeHash     word   `json:"code_hash,omitempty"`
	ExpiresAt    moment `json:"expires_at,omitzero"`
	DailyLimit   int64  `json:"daily_limit,omitempty"`
	CreatedAt    moment `json:"created_at"`
}

func (g *grant) leave() {
	if g.ExpiresAt.UnixMilli() == 0 {
		g.ExpiresAt = moment{}
	}
}

// arrive refuses a rule that would keep the gate from judging any command.
func (g *grant) arrive() error {
	if g.Pattern != "" && strings.TrimSpace(g.Subject) == "" {
		return errors.New(`a "pattern" needs a "subject"`)
	}
	if g.Pattern == "regex" {
		if _, err := regexp.Compile(g.Subject); err != nil {
			return fmt.Errorf(`its "subject" is not a regular expression (%s)`, tool.Clip(err.Error(), 200))
		}
	}
	return nil
}

// project runs nothing until the owner serves it.
type project struct {
	ID     word   `json:"id"`
	Name   word   `json:"name"`
	Folder word   `json:"folder"`
	Run    string `json:"run,omitempty"`
	Health string `json:"health,omitempty"`
}

func (p *project) arrive() error {
	const longestLabel = 63
	switch {
	case strings.Trim(string(p.ID), hostLetters) != "" || len(p.ID) > longestLabel:
		return errors.New(`its "id" must be small letters and digits`)
	case !filepath.IsLocal(string(p.Folder)) || strings.Contains("/"+string(p.Folder), "/."):
		return errors.New(`its "folder" must be in the workspace, and not hidden`)
	case strings.ContainsAny(string(p.Name), "/\n") || tool.Visible(string(p.Name)+p.Run) != string(p.Name)+p.Run:
		return errors.New(`its "name" or "run" has a character that cannot be seen or used`)
	case p.Health != "" && !strings.HasPrefix(p.Health, "/"):
		return errors.New(`its "health" must be a path, such as /health`)
	}
	return nil
}

type spending struct {
	Day           date  `json:"day"`
	Conversation  word  `json:"conversation,omitempty" db:"session_id"`
	Job           word  `json:"job,omitempty"`
	Model         word  `json:"model,omitempty"`
	InputTokens   int64 `json:"input_tokens"`
	CachedTokens  int64 `json:"cached_tokens"`
	OutputTokens  int64 `json:"output_tokens"`
	NanoUSD       int64 `json:"nano_usd"`
	PricedCalls   int64 `json:"priced_calls"`
	UnpricedCalls int64 `json:"unpriced_calls"`
}

type counter struct {
	Day   date  `json:"day"`
	Name  word  `json:"name"`
	Label word  `json:"label,omitempty"`
	Value int64 `json:"value"`
}

type disclosure struct {
	Conversation word   `json:"conversation,omitempty" db:"session_id"`
	Kind         word   `json:"kind"`
	Provider     word   `json:"provider,omitempty"`
	FirstAt      moment `json:"first_at"`
	LastAt       moment `json:"last_at"`
	Turns        int64  `json:"turns"`
}

type inboxItem struct {
	ID        word           `json:"id"`
	Kind      word           `json:"kind" enum:"share"`
	Title     string         `json:"title"`
	Text      string         `json:"text"`
	Details   notify.Details `json:"details,omitzero"`
	CreatedAt moment         `json:"created_at"`
}
