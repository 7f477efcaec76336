package approval_test

import (
	"cmp"
	"slices"
	"testing"
	"time"

	"joey/internal/approval"
	"joey/internal/approval/gatetest"
	"joey/internal/config"
	"joey/internal/fault/faulttest"
	"joey/internal/tool"
)

func TestModesAndTiers(t *testing.T) {
	bubble(t, func(_ *testing.T, d *desk) {
		for mode, want := range map[config.Mode][4]string{
			config.Approve: {"runs by tier", "asks", "asks private", "asks"},
			config.Auto:    {"runs by tier", "runs by mode", "runs by mode", "asks"},
			config.Chat:    {"denied by mode", "denied by mode", "denied by mode", "denied by mode"},
		} {
			d.SetMode(mode)
			for i, name := range []string{"look", "edit", "inbox", "text"} {
				d.want(name, string(mode), want[i])
			}
		}
	})
}

func TestOrderOfDecision(t *testing.T) {
	type terms = []approval.Terms
	allow, ask, deny := approval.Terms{Effect: approval.Allow}, approval.Terms{Effect: approval.Ask}, approval.Terms{Effect: approval.Refuse}
	pin := func(terms approval.Terms, subject string) approval.Terms { terms.Subject = subject; return terms }
	in := func(terms approval.Terms, session string) approval.Terms { terms.SessionID = session; return terms }
	const auto, marked = config.Auto, "a web page"
	rows := []struct {
		claim, tool, to string
		mode            config.Mode
		outside         string
		grants          terms
		want            string
	}{
		{"chat mode outranks an allow", "edit", "a", config.Chat, "", terms{allow}, "denied by mode"},
		{"a built-in refusal outranks an allow", "edit", "forbidden", auto, "", terms{allow}, "denied by refused"},
		{"deny stops a safe tool", "look", "a", "", "", terms{deny}, "denied by rule"},
		{"deny outranks auto mode", "edit", "a", auto, "", terms{deny}, "denied by rule"},
		{"deny outranks a later allow", "edit", "a", "", "", terms{deny, allow}, "denied by rule"},
		{"deny outranks a pinned allow", "text", "a", "", "", terms{pin(allow, "a"), deny}, "denied by rule"},
		{"deny outranks ask", "edit", "a", "", "", terms{ask, deny}, "denied by rule"},
		{"a pinned deny outranks a broad allow", "edit", "a", "", "", terms{pin(deny, "a"), allow}, "denied by rule"},
		{"a subject counts however it was typed", "edit", "a", auto, "", terms{pin(deny, " a ")}, "denied by rule"},
		{"a pinned deny leaves other subjects", "edit", "b", "", "", terms{pin(deny, "a"), allow}, "runs by grant"},
		{"ask stops a safe tool", "look", "a", "", "", terms{ask}, "asks rule"},
		{"ask outranks auto mode", "edit", "a", auto, "", terms{ask}, "asks rule"},
		{"ask outranks a pinned allow", "text", "a", "", "", terms{ask, pin(allow, "a")}, "asks rule"},
		{"a pinned allow covers its subject", "text", "a", "", "", terms{pin(allow, "a")}, "runs by grant"},
		{"and no longer one", "text", "ab", "", "", terms{pin(allow, "a")}, "asks"},
		{"and no missing one", "text", "", "", "", terms{pin(allow, "a")}, "asks"},
		{"a session's allow holds there", "edit", "a", "", "", terms{in(allow, "here")}, "runs by grant"},
		{"and nowhere else", "edit", "a", "", "", terms{in(allow, "there")}, "asks"},
		{"no grant covers what always asks", "text", "joey", auto, "", terms{pin(allow, "joey")}, "asks each_time"},
		{"a grant without the code's hash covers no code", "run", "a", "", "", terms{pin(allow, "a")}, "asks"},
		{"the mark stops a sender in auto mode", "fetch", "a", auto, marked, nil, "asks outside"},
		{"the mark stops a sender under a broad allow", "fetch", "a", "", marked, terms{allow, in(allow, "here")}, "asks outside"},
		{"the mark stops a safe tool that shapes behaviour", "remember", "a", auto, marked, nil, "asks outside"},
		{"a pinned allow holds under the mark", "fetch", "a", "", marked, terms{pin(allow, "a")}, "runs by grant"},
		{"the mark leaves local writes", "edit", "a", auto, marked, nil, "runs by mode"},
		{"the mark leaves safe reads", "look", "a", "", marked, nil, "runs by tier"},
	}
	bubble(t, func(t *testing.T, d *desk) {
		for _, row := range rows {
			d.SetMode(cmp.Or(row.mode, config.Approve))
			d.Caller.Outside = row.outside
			var ids []string
			for _, terms := range row.grants {
				terms.Tool = row.tool
				ids = append(ids, d.grant(terms))
			}
			if got := d.outcome(call(row.tool, row.to)); got != row.want {
				t.Errorf("%s: %s, want: %s", row.claim, got, row.want)
			}
			for _, id := range ids {
				faulttest.OK(t, d.Revoke(t.Context(), id))
			}
		}
	})
}

func TestGrantExpires(t *testing.T) {
	bubble(t, func(t *testing.T, d *desk) {
		d.grant(approval.Terms{Tool: "edit", Effect: approval.Allow, Limits: approval.Limits{ExpiresAt: time.Now().Add(time.Hour)}})
		time.Sleep(time.Hour - time.Second)
		d.want("edit", "a", "runs by grant")
		time.Sleep(time.Second)
		d.want("edit", "a", "asks")
		if listed := d.listed(); len(listed) > 0 {
			t.Errorf("still listed: %q", listed)
		}
	})
}

func TestDailyCountRenewsAtTheOwnersMidnight(t *testing.T) {
	bubble(t, func(t *testing.T, d *desk) {
		d.Zone = time.FixedZone("east", 9*3600) // The bubble starts at midnight UTC.
		d.grant(approval.Terms{Tool: "text", Effect: approval.Allow, Subject: "a", Limits: approval.Limits{DailyLimit: 2}})
		_, cards := d.Step(t.Context(), d.Says(approval.Deny), call("text", "a"), call("text", "a"), call("text", "a"))
		if d.wantRan("text a", "text a"); len(cards) != 1 {
			t.Errorf("%d cards, want one for the third call", len(cards))
		}
		time.Sleep(15*time.Hour - time.Second)
		d.want("text", "a", "asks spent")
		time.Sleep(time.Second)
		d.want("text", "a", "runs by grant")
	})
}

func TestGrantIsPinnedToCode(t *testing.T) {
	bubble(t, func(t *testing.T, d *desk) {
		d.Call(approval.AllowAlways, call("run", "a"))
		d.want("run", "a", "runs by grant")
		d.code = "second"
		d.want("run", "a", "asks")

		// Code that changes behind an open card does not run.
		records, _ := d.Step(t.Context(), func(card approval.Card) {
			d.code = "third"
			d.Says(approval.AllowOnce)(card)
		}, call("run", "a"))
		gatetest.Want(t, records[0].Result, tool.Failed, "code_changed")
		d.wantRan()
	})
}

func TestCodeWrittenEarlierInTheStepAsksAndThenRuns(t *testing.T) {
	bubble(t, func(t *testing.T, d *desk) {
		d.SetMode(config.Auto)
		d.Call(approval.AllowAlways, call("run", "a"))
		d.ran = nil
		_, cards := d.Step(t.Context(), d.Says(approval.AllowOnce), call("edit", "script"), call("run", "a"))
		if d.wantRan("edit script", "run a"); len(cards) != 1 {
			t.Errorf("%d cards, want one for the new code", len(cards))
		}
	})
}

func TestTwinOfAnUnknownOutcomeAsks(t *testing.T) {
	bubble(t, func(_ *testing.T, d *desk) {
		d.SetMode(config.Auto)
		d.Redactor.Learn("sk-very-secret")
		d.unsure = true
		for _, request := range []tool.Request{call("text", "a"), call("text", "sk-very-secret"), call("edit", "a"), call("inbox", "a")} {
			d.Call(approval.AllowAlways, request)
		}
		d.unsure = false
		d.want("text", "a", "asks maybe_done")
		d.want("text", "sk-very-secret", "asks maybe_done")
		d.want("edit", "b", "runs by mode")
		d.want("inbox", "a", "runs by mode") // Reading twice does no harm.

		d.want("edit", "a", "asks maybe_done")

		d.Caller.SessionID = "a script's retry"
		d.want("text", "a", "asks maybe_done")
		d.Call(approval.AllowOnce, call("text", "a"))
		d.want("text", "a", "runs by grant") // The owner has dealt with it.

		time.Sleep(24 * time.Hour)
		d.want("edit", "a", "runs by mode")
	})
}

func TestGateThatCannotReadItsRulesRunsNothing(t *testing.T) {
	bubble(t, func(t *testing.T, d *desk) {
		faulttest.OK(t, d.Store.Close())
		gatetest.Want(t, d.Do("look", "to", "a"), tool.Failed, "internal")
		d.wantRan()
	})
}

func (d *desk) listed() (texts []string) {
	grants, err := d.Grants(d.t.Context(), func(name string) string { return d.Tools.Get(name).Title })
	faulttest.OK(d.t, err)
	for _, grant := range grants {
		texts = append(texts, grant.Text)
	}
	return texts
}

func TestManagingGrants(t *testing.T) {
	bubble(t, func(t *testing.T, d *desk) {
		ctx, text, edit := t.Context(), d.Tools.Get("text"), d.Tools.Get("edit")
		faulttest.Want(t, d.SetRule(ctx, text, approval.Allow), "grant_needs_subject")
		faulttest.Want(t, d.Revoke(ctx, "none"), "no_such_grant")
		for name, subject := range map[string]string{"inbox": "a", "text": " "} {
			_, err := d.Grant(ctx, d.Tools.Get(name), approval.Terms{Tool: name, Effect: approval.Allow, Subject: subject})
			faulttest.Want(t, err, "grant_bad_subject")
		}

		faulttest.OK(t, d.SetRule(ctx, edit, approval.Refuse))
		faulttest.OK(t, d.SetRule(ctx, edit, approval.Allow))
		d.want("edit", "a", "runs by grant")
		faulttest.OK(t, d.SetRule(ctx, edit, ""))
		d.want("edit", "a", "asks")

		deny := d.grant(approval.Terms{Tool: "edit", Effect: approval.Refuse})
		faulttest.Want(t, d.Limit(ctx, deny, approval.Limits{DailyLimit: 1}), "no_such_grant")
		id := d.grant(approval.Terms{Tool: "text", Effect: approval.Allow, Subject: "a\u202e"})
		faulttest.Want(t, d.Limit(ctx, id, approval.Limits{ExpiresAt: time.Now().Add(-time.Second)}), "grant_expired")
		faulttest.Want(t, d.Limit(ctx, id, approval.Limits{ExpiresAt: time.Date(9999, 12, 31, 23, 0, 0, 0, time.FixedZone("", -5*3600))}), "grant_expired", "9998")
		faulttest.OK(t, d.Limit(ctx, id, approval.Limits{DailyLimit: 3, ExpiresAt: time.Now().Add(time.Hour)}))
		want := []string{"Allow: Title of text, only for a⟦U+202E⟧, up to 3 a day, until 2000-01-01 01:00 UTC", "Never allow: Title of edit"}
		if got := d.listed(); !slices.Equal(got, want) {
			t.Errorf("listed %q, want %q", got, want)
		}
	})
}
