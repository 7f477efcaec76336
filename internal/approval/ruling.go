package approval

import (
	"context"
	"slices"
	"time"

	"joey/internal/fault"
	"joey/internal/store/db"
	"joey/internal/tool"
)

const shellTool = "shell_exec"

// Ruling is what the owner's rules say of one command in a call.
type Ruling struct {
	Command  string        `json:"command" doc:"As a regular expression sees it"`
	Effect   Effect        `json:"effect,omitempty" enum:"allow,ask,deny" doc:"Absent where no rule decides it"`
	Rule     string        `json:"rule,omitempty" doc:"The pattern that decides it, or that would have allowed it"`
	Maybe    bool          `json:"maybe,omitempty" doc:"It asks because words that are known only once it runs could match the rule"`
	Obstacle tool.Obstacle `json:"obstacle,omitempty" enum:"not_plain,runs_code,background,leaves_workspace,code_changed,used_up" doc:"Why that rule does not allow it"`

	grant db.Grant
}

func ruled(rulings []Ruling, effect Effect) bool {
	return slices.ContainsFunc(rulings, func(ruling Ruling) bool { return ruling.Effect == effect })
}

// applyRules rules on each command of a call, or on none where there are no rules.
// A deny or an ask holds for the commands of any tool, an allow only for its own.
func (g *Gate) applyRules(ctx context.Context, caller tool.Caller, call *tool.Call) ([]Ruling, error) {
	if call.Action.Commands == nil {
		return nil, nil
	}
	rows, err := g.commandRules(ctx, caller, call.Name)
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	rules := make([]rule, len(rows))
	for i, row := range rows {
		if rules[i], err = newRule(row); err != nil {
			return nil, err
		}
	}
	var rulings []Ruling
	for _, command := range call.Action.Commands() {
		line := commandLine(command.Words)
		ruling := forbid(rules, command, line)
		if ruling.Effect == "" {
			ruling = g.permit(rules, command, line, steered(caller, call.Tool))
		}
		ruling.Command, ruling.Rule = tool.Visible(line), tool.Visible(ruling.grant.Subject)
		rulings = append(rulings, ruling)
	}
	return rulings, nil
}

// commandRules gives another tool the shell's denies and asks that have no pattern too, to be read as prefixes.
func (g *Gate) commandRules(ctx context.Context, caller tool.Caller, name string) ([]db.Grant, error) {
	now := time.Now().UnixMilli()
	rules, err := g.options.Store.Read.CommandRules(ctx, db.CommandRulesParams{Tool: name, SessionID: caller.SessionID, Now: now})
	if err != nil || name == shellTool {
		return rules, err
	}
	plain, err := g.options.Store.Read.MatchingGrants(ctx, db.MatchingGrantsParams{Tool: shellTool, SessionID: caller.SessionID, Now: now})
	return append(rules, slices.DeleteFunc(plain, func(grant db.Grant) bool { return Effect(grant.Effect) == Allow })...), err
}

// forbid finds a deny that catches a command, or else an ask. A deny that only might catch it asks.
func forbid(rules []rule, command tool.Command, line string) (ruling Ruling) {
	for _, r := range rules {
		if Effect(r.Effect) == Allow {
			continue
		}
		switch surely, maybe := r.catches(command, line); {
		case surely && Effect(r.Effect) == Refuse:
			return Ruling{Effect: Refuse, grant: r.Grant}
		case surely || maybe && ruling.Effect == "":
			ruling = Ruling{Effect: Ask, Maybe: !surely, grant: r.Grant}
		}
	}
	return ruling
}

// permit finds an allow for a command, or else says why one that matches does not hold.
func (g *Gate) permit(rules []rule, command tool.Command, line string, steered bool) (ruling Ruling) {
	for _, r := range rules {
		if Effect(r.Effect) != Allow || !r.covers(command.Words, line) {
			continue
		}
		switch ruling = (Ruling{grant: r.Grant}); {
		case command.Obstacle != "":
			ruling.Obstacle = command.Obstacle
		case r.spells(command.Words) < command.Spelt:
			ruling.Obstacle = tool.LeavesSpace
		case command.CodeHash != "" && command.CodeHash != r.CodeHash:
			ruling.Obstacle = tool.CodeChanged
		case !g.hasUses(r.Grant):
			ruling.Obstacle = tool.UsedUp
		// Outside text must have no say in what a program that could send is given.
		case !steered || command.Local || r.spells(command.Words) == len(command.Words) && !command.Fed:
			ruling.Effect = Allow
			return ruling
		}
	}
	return ruling
}

// useRules takes one use of each rule that a call needs, if rules allow every command in it.
func useRules(ctx context.Context, rulings []Ruling, use spender) (bool, error) {
	if slices.ContainsFunc(rulings, func(ruling Ruling) bool { return ruling.Effect != Allow }) {
		return false, nil
	}
	used := map[string]bool{}
	for _, ruling := range rulings {
		if used[ruling.grant.ID] {
			continue
		}
		if left, err := use(ctx, ruling.grant); !left || err != nil {
			return false, err
		}
		used[ruling.grant.ID] = true
	}
	return len(used) > 0, nil
}

// RuleTrial is what the gate would do with a call now.
type RuleTrial struct {
	Outcome  string   `json:"outcome" enum:"runs,runs_unless_marked,asks,always_asks,denied,refused" doc:"runs_unless_marked asks in a conversation that has read outside text"`
	Code     string   `json:"code,omitempty" doc:"With the message, why it is denied or refused"`
	Message  string   `json:"message,omitempty"`
	Commands []Ruling `json:"commands" doc:"What the rules say of each command; empty where there are no rules"`
}

// Try judges a call without running it, asking anyone or using up a grant.
func (g *Gate) Try(ctx context.Context, t *tool.Tool, arguments []byte) (RuleTrial, error) {
	trial := RuleTrial{Outcome: "asks", Commands: []Ruling{}}
	stopped := func(outcome string, err error) (RuleTrial, error) {
		problem := fault.From(err)
		if problem.Kind != fault.Denied {
			return RuleTrial{}, err
		}
		trial.Outcome, trial.Code, trial.Message = outcome, problem.Code, problem.Message
		return trial, nil
	}
	preview, err := t.Preview(arguments)
	if err != nil {
		return stopped("refused", err)
	}
	call := &tool.Call{Record: tool.Record{Name: t.Name, Risk: t.Risk, Fingerprint: "trial"}, Tool: t, Action: preview.Action}
	rulings, err := g.applyRules(ctx, tool.Caller{}, call)
	if err != nil {
		return RuleTrial{}, err
	}
	trial.Commands = append(trial.Commands, rulings...)
	switch verdict := g.Foresee(ctx, tool.Caller{}, call); {
	case verdict.Err != nil:
		return stopped("denied", verdict.Err)
	case verdict.Ask == forAlways:
		trial.Outcome = "always_asks"
	case verdict.Ask != "":
	case g.Foresee(ctx, tool.Caller{Outside: "outside text"}, call).Ask != "":
		trial.Outcome = "runs_unless_marked"
	default:
		trial.Outcome = "runs"
	}
	return trial, nil
}
