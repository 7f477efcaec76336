package approval_test

import (
	"context"
	"fmt"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"joey/internal/approval"
	"joey/internal/approval/gatetest"
	"joey/internal/config"
	"joey/internal/fault/faulttest"
	"joey/internal/tool"
)

func TestFiveAnswers(t *testing.T) {
	const granted, denied = "runs by grant", "denied by rule"
	for _, row := range []struct {
		tool                           string
		answer                         tool.Decision
		status                         tool.Status
		again, otherSubject, elsewhere string
	}{
		{"text", approval.AllowOnce, tool.OK, "asks", "asks", "asks"},
		{"text", approval.AllowSession, tool.OK, granted, "asks", "asks"},
		{"text", approval.AllowAlways, tool.OK, granted, "asks", granted},
		{"edit", approval.AllowSession, tool.OK, granted, granted, "asks"},
		{"edit", approval.AllowAlways, tool.OK, granted, granted, granted},
		{"text", approval.Deny, tool.Denied, "asks", "asks", "asks"},
		{"text", approval.DenyAlways, tool.Denied, denied, denied, denied},
	} {
		t.Run(row.tool+" "+string(row.answer), func(t *testing.T) {
			bubble(t, func(t *testing.T, d *desk) {
				record, _ := d.Call(row.answer, call(row.tool, "a"))
				stored, err := d.Audit.Get(t.Context(), "here", record.ID)
				faulttest.OK(t, err)
				if stored.Decision != row.answer || stored.Result.Status != row.status || (len(d.ran) == 1) != (row.status == tool.OK) {
					t.Errorf("logged %s and %s, and ran %q", stored.Decision, stored.Result.Status, d.ran)
				}
				d.want(row.tool, "a", row.again)
				d.want(row.tool, "b", row.otherSubject)
				d.Caller.SessionID = "there"
				d.want(row.tool, "a", row.elsewhere)
			})
		})
	}
}

func TestAllowUnderTheMarkIsPinned(t *testing.T) {
	bubble(t, func(t *testing.T, d *desk) {
		d.Caller.Outside = "a web page"
		if _, card := d.Call(approval.AllowAlways, call("fetch", "a")); fmt.Sprint(card.Subjects) != "[a]" {
			t.Errorf("the card pins %q", card.Subjects)
		}
		d.want("fetch", "a", "runs by grant")
		d.Caller.Outside = ""
		d.want("fetch", "b", "asks")
	})
}

func TestLastingAllowThatWasNotOfferedCountsOnce(t *testing.T) {
	bubble(t, func(t *testing.T, d *desk) {
		d.grant(approval.Terms{Tool: "look", Effect: approval.Ask})
		d.Caller.SessionID = ""
		for claim, row := range map[string]struct {
			request tool.Request
			answer  tool.Decision
		}{
			"it always asks":           {call("text", "joey"), approval.AllowAlways},
			"there is nothing to pin":  {call("text", ""), approval.AllowAlways},
			"a rule says to ask":       {call("look", "a"), approval.AllowAlways},
			"there is no conversation": {call("edit", "a"), approval.AllowSession},
		} {
			if record, _ := d.Call(row.answer, row.request); record.Decision != approval.AllowOnce || len(d.listed()) != 1 {
				t.Errorf("%s: counted as %s, leaving %q", claim, record.Decision, d.listed())
			}
		}
	})
}

func TestCardThatIsNotAllowedInTimeNeverRuns(t *testing.T) {
	type scene struct {
		*desk
		card approval.Card
		stop func()
	}
	for claim, row := range map[string]struct {
		meanwhile func(scene)
		answerErr string
		code      string
	}{
		"it expires":       {func(scene) { time.Sleep(120 * time.Second) }, "not_waiting", "approval_expired"},
		"its turn stopped": {func(s scene) { s.stop(); synctest.Wait() }, "not_waiting", "not_run"},
		"it was denied":    {func(s scene) { s.Says(approval.Deny)(s.card) }, "not_waiting", "denied_by_owner"},
		"a deny was added": {func(s scene) { s.grant(approval.Terms{Tool: "text", Effect: approval.Refuse}) }, "", "denied_by_rule"},
		"chat mode was on": {func(s scene) { s.SetMode(config.Chat) }, "", "chat_mode"},
	} {
		t.Run(claim, func(t *testing.T) {
			bubble(t, func(t *testing.T, d *desk) {
				ctx, stop := context.WithCancel(t.Context())
				defer stop()
				records, _ := d.Step(ctx, func(card approval.Card) {
					row.meanwhile(scene{d, card, stop})
					if _, err := d.Answer(t.Context(), card.ID, approval.AllowOnce); err != nil || row.answerErr != "" {
						faulttest.Want(t, err, row.answerErr)
					}
				}, call("text", "a"))
				gatetest.Want(t, records[0].Result, tool.Denied, row.code)
				if d.wantRan(); len(d.Cards()) > 0 {
					t.Error("the card still waits")
				}
			})
		})
	}
}

func TestAnswerSettlesItsOwnCardOnce(t *testing.T) {
	bubble(t, func(t *testing.T, d *desk) {
		var earlier string
		d.Step(t.Context(), func(card approval.Card) {
			for _, id := range []string{"", card.Calls[0].ID, earlier} {
				_, err := d.Answer(t.Context(), id, approval.AllowOnce)
				faulttest.Want(t, err, "not_waiting")
			}
			_, err := d.Answer(t.Context(), card.ID, approval.ByGrant)
			faulttest.Want(t, err, "bad_decision")
			faulttest.Want(t, d.Reply(card.ID, "allow_once"), "not_waiting")
			if earlier == "" {
				earlier = card.ID
				time.Sleep(119 * time.Second)
				d.Says(approval.AllowOnce)(card)
			}
		}, call("edit", "a"), call("text", "b"))
		d.wantRan("edit a")
	})
}

func TestFirstOfRacingAnswersWins(t *testing.T) {
	bubble(t, func(t *testing.T, d *desk) {
		for range 10 {
			d.ran = nil
			counted := make(chan tool.Decision, 4)
			records, _ := d.Step(t.Context(), func(card approval.Card) {
				var doors sync.WaitGroup
				for _, answer := range []tool.Decision{approval.AllowOnce, approval.Deny, approval.AllowOnce, approval.Deny} {
					doors.Go(func() {
						if _, err := d.Answer(t.Context(), card.ID, answer); err == nil {
							counted <- answer
						}
					})
				}
				doors.Wait()
			}, call("text", "a"))
			if winner := <-counted; len(counted) > 0 || records[0].Decision != winner || (len(d.ran) == 1) != (winner == approval.AllowOnce) {
				t.Fatalf("%s and %d more counted; logged %s; ran %q", winner, len(counted), records[0].Decision, d.ran)
			}
		}
	})
}

func TestLikeCallsShareACardThatShowsEverything(t *testing.T) {
	bubble(t, func(t *testing.T, d *desk) {
		d.grant(approval.Terms{Tool: "text", Effect: approval.Allow, Subject: "known"})
		requests := []tool.Request{
			gatetest.Request("text", "text", "pay\u200b 1\n0", "to", "a\u202e"), call("look", "x"), call("text", "known"), call("text", "b"),
		}
		_, cards := d.Step(t.Context(), d.Says(approval.AllowAlways), requests...)
		d.wantRan("text a\u202e", "look x", "text known", "text b")
		want := []approval.CardCall{
			{ID: requests[0].ID, Summary: "text a⟦U+202E⟧", Fields: []tool.Field{
				{Name: "to", Value: "a⟦U+202E⟧"}, {Name: "text", Value: "pay⟦U+200B⟧ 1\n0"},
			}},
			{ID: requests[3].ID, Summary: "text b", Fields: []tool.Field{{Name: "to", Value: "b"}}},
		}
		if diff := cmp.Diff(want, cards[0].Calls); diff != "" || len(cards) != 1 || fmt.Sprint(cards[0].Subjects) != "[a⟦U+202E⟧ b]" {
			t.Errorf("%d cards, pinned to %q\n%s", len(cards), cards[0].Subjects, diff)
		}
		d.want("text", "b", "runs by grant")
		d.want("text", "a", "asks")
	})
}
