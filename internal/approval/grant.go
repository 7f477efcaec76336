package approval

import (
	"context"
	"fmt"
	"time"

	"joey/internal/fault"
	"joey/internal/store"
	"joey/internal/store/db"
	"joey/internal/tool"
)

// Effect is what a grant does to the calls that it matches.
type Effect string

// The effects.
const (
	Allow  Effect = "allow"
	Ask    Effect = "ask"
	Refuse Effect = "deny"
)

// Limits bound an allow.
type Limits struct {
	ExpiresAt  time.Time `json:"expires_at,omitzero" required:"false"`
	DailyLimit int       `json:"daily_limit,omitempty" minimum:"0" doc:"Calls a day; 0 for any number"`
}

// Terms are what a grant says. One with neither subject nor session is the tool's rule.
type Terms struct {
	Tool      string  `json:"tool"`
	Effect    Effect  `json:"effect" enum:"allow,ask,deny"`
	Subject   string  `json:"subject,omitempty" doc:"The one recipient, path or command that it covers"`
	Pattern   Pattern `json:"pattern,omitempty" enum:"prefix,regex" doc:"For shell_exec: the subject is a pattern, matched on each command of a call"`
	SessionID string  `json:"session_id,omitempty" doc:"The one conversation that it covers"`
	Limits

	codeHash string
}

// Grant is a lasting word from the owner.
type Grant struct {
	ID string `json:"id"`
	Terms
	Text      string    `json:"text" doc:"The grant in plain words"`
	PinsCode  bool      `json:"pins_code,omitempty" doc:"It lapses when the workspace's code changes"`
	UsedToday int       `json:"used_today"`
	CreatedAt time.Time `json:"created_at"`
}

// Grants returns the grants in force, newest first. Title gives a tool's name in words.
func (g *Gate) Grants(ctx context.Context, title func(name string) string) ([]Grant, error) {
	rows, err := g.options.Store.Read.ListGrants(ctx, time.Now().UnixMilli())
	return g.describe(rows, title), err
}

func (g *Gate) describe(rows []db.Grant, title func(name string) string) []Grant {
	grants, today := make([]Grant, len(rows)), g.today()
	for i, row := range rows {
		grant := Grant{ID: row.ID, PinsCode: row.CodeHash != "", CreatedAt: store.Time(row.CreatedAt), Terms: termsOf(row)}
		grant.Subject = tool.Visible(row.Subject)
		if row.UsedDay == today {
			grant.UsedToday = int(row.Used)
		}
		grant.Text = grant.inWords(title(row.Tool))
		grants[i] = grant
	}
	return grants
}

func (g Grant) inWords(title string) string {
	text := map[Effect]string{Allow: "Allow", Ask: "Always ask", Refuse: "Never allow"}[g.Effect] + ": " + title
	add := func(applies bool, clause string) {
		if applies {
			text += ", " + clause
		}
	}
	add(g.Subject != "", g.reach())
	add(g.PinsCode, "while the workspace's code is unchanged")
	add(g.SessionID != "", "in one conversation")
	add(g.DailyLimit > 0, fmt.Sprintf("up to %d a day", g.DailyLimit))
	add(!g.ExpiresAt.IsZero(), "until "+g.ExpiresAt.Format("2006-01-02 15:04 MST"))
	return text
}

func (terms Terms) reach() string {
	return map[Pattern]string{"": "only for ", Prefix: "for commands that start with ", Regex: "for commands that match "}[terms.Pattern] + terms.Subject
}

// Grant stores terms for a tool, in place of any with the same reach and effect.
func (g *Gate) Grant(ctx context.Context, t *tool.Tool, terms Terms) (id string, err error) {
	if terms.Pattern == "" {
		if terms.Subject, err = subject(t, terms.Subject); err != nil {
			return "", err
		}
	}
	if terms, err = g.vet(ctx, t, terms); err != nil {
		return "", err
	}
	id = store.NewID()
	return id, g.options.Store.WriteSynced(ctx, grantChange(id, terms))
}

// vet tidies a rule, refuses terms that cannot be given, and takes any fingerprint that they need.
func (g *Gate) vet(ctx context.Context, t *tool.Tool, terms Terms) (_ Terms, err error) {
	if err := terms.check(t); err != nil {
		return terms, err
	}
	if terms.Pattern != "" {
		terms, err = terms.asRule(t)
	}
	if err == nil && terms.Effect == Allow && t.Risk == tool.Danger {
		err = g.Confirm(ctx, "Always allow: "+t.Title+", "+tool.Visible(terms.reach()))
	}
	return terms, err
}

// subject keeps the owner from storing a deny that no call would ever match.
func subject(t *tool.Tool, typed string) (string, error) {
	switch {
	case typed == "":
		return "", nil
	case t.Subject != nil:
		// An empty subject would widen the grant to every call.
		if cleaned, err := t.Subject(typed); cleaned != "" || err != nil {
			return cleaned, err
		}
	}
	return "", &fault.Error{
		Kind:    fault.Invalid,
		Code:    "grant_bad_subject",
		Message: fmt.Sprintf("No call of %s has the subject %q.", t.Name, tool.Clip(typed, 80)),
		Fix:     "Leave the subject out, to cover the whole tool.",
	}
}

// SetRule makes effect the one rule for any use of a tool. An empty effect leaves it to its tier.
func (g *Gate) SetRule(ctx context.Context, t *tool.Tool, effect Effect) error {
	if err := (Terms{Effect: effect}).check(t); err != nil {
		return err
	}
	return g.options.Store.WriteSynced(ctx, ruleChange(t.Name, effect))
}

func (terms Terms) check(t *tool.Tool) error {
	if terms.Effect == Allow && t.Risk == tool.Danger && terms.Subject == "" {
		return &fault.Error{
			Kind:    fault.Invalid,
			Code:    "grant_needs_subject",
			Message: fmt.Sprintf("%s is a danger tool, so it cannot be allowed as a whole.", t.Name),
			Fix:     "Allow it for one recipient, path or command, from its card.",
		}
	}
	return terms.Limits.check()
}

func (limits Limits) check() error {
	if !limits.ExpiresAt.IsZero() && limits.ExpiresAt.Before(time.Now()) || limits.ExpiresAt.Year() >= 9999 {
		return &fault.Error{Kind: fault.Invalid, Code: "grant_expired", Message: "The expiry is in the past, or after the year 9998.", Fix: "Give another time, or none."}
	}
	return nil
}

// Limit replaces an allow's expiry and daily count.
func (g *Gate) Limit(ctx context.Context, id string, limits Limits) error {
	if err := limits.check(); err != nil {
		return err
	}
	if err := g.confirmLimits(ctx, id, limits); err != nil {
		return err
	}
	return g.options.Store.WriteSynced(ctx, func(ctx context.Context, q *db.Queries) error {
		return found(q.LimitGrant(ctx, db.LimitGrantParams{ID: id, ExpiresAt: store.Millis(limits.ExpiresAt), DailyLimit: int64(limits.DailyLimit)}))
	})
}

// Revoke removes a grant.
func (g *Gate) Revoke(ctx context.Context, id string) error {
	return g.options.Store.WriteSynced(ctx, func(ctx context.Context, q *db.Queries) error { return found(q.DeleteGrant(ctx, id)) })
}

func found(changed int64, err error) error {
	if err == nil && changed == 0 {
		return &fault.Error{Kind: fault.NotFound, Code: "no_such_grant", Message: "There is no such grant.", Fix: "List the grants again."}
	}
	return err
}

func grantChange(id string, terms Terms) store.Change {
	return func(ctx context.Context, q *db.Queries) error {
		if err := q.DeleteLikeGrants(ctx, db.DeleteLikeGrantsParams{
			Tool: terms.Tool, SessionID: terms.SessionID, Subject: terms.Subject, Pattern: string(terms.Pattern), Effect: string(terms.Effect),
		}); err != nil {
			return err
		}
		return q.AddGrant(ctx, db.AddGrantParams{
			ID: id, Tool: terms.Tool, SessionID: terms.SessionID, Subject: terms.Subject, Pattern: string(terms.Pattern), CodeHash: terms.codeHash,
			Effect: string(terms.Effect), ExpiresAt: store.Millis(terms.ExpiresAt), DailyLimit: int64(terms.DailyLimit),
			CreatedAt: time.Now().UnixMilli(),
		})
	}
}

func ruleChange(name string, effect Effect) store.Change {
	return func(ctx context.Context, q *db.Queries) error {
		if err := q.DeleteRule(ctx, name); err != nil || effect == "" {
			return err
		}
		return grantChange(store.NewID(), Terms{Tool: name, Effect: effect})(ctx, q)
	}
}
