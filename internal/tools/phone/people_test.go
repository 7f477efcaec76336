package phone_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"joey/internal/approval"
	"joey/internal/approval/gatetest"
	"joey/internal/fault/faulttest"
	"joey/internal/termux"
	"joey/internal/termux/sim"
	"joey/internal/tool"
)

func text(to string) tool.Request { return gatetest.Request("sms_send", "to", to, "text", "hi") }

func TestTheCardShowsWhoANameOrNumberReaches(t *testing.T) {
	t.Parallel()
	r := setUp(t)
	for _, row := range []struct{ to, summary, number string }{
		{"+1 (202) 555-0142", "Text +12025550142", "+12025550142"},
		{" dentist ", "Text Dentist (+12025550142)", "+12025550142"},
		// The contacts have been read by now.
		{"+1 202.555.0142", "Text Dentist (+12025550142)", "+12025550142"},
		{"+882 202 555 0100", "Text +8822025550100", "+8822025550100"},
		{"0044 (0)20 7946 0018", "Text 00442079460018", "00442079460018"},
		{"tel:＋１－２０２－５５５－０１９９", "Text +12025550199", "+12025550199"},
		{"Mum", "Text Mum (+12025550123)", "+12025550123"},
		{"night plumber", "Text Plumber (night) (+12025550162)", "+12025550162"},
		{"CAFE", "Text Café (+442079460018)", "+442079460018"},
		{"房东", "Text 房东 (+12025550188)", "+12025550188"},
	} {
		if _, card := r.Call(approval.AllowOnce, text(row.to)); card == nil || card.Summary != row.summary {
			t.Errorf("%q: the card is %+v, want %q", row.to, card, row.summary)
		}
		r.wantDid("termux-sms-send|" + row.number + "|hi")
	}
	record, card := r.Call(approval.Deny, gatetest.Request("call_make", "to", "Home"))
	want := []tool.Field{{Name: "contact", Value: "Home"}, {Name: "to", Value: "2025550100"}}
	if card == nil || !slices.Equal(card.Calls[0].Fields, want) || strings.Contains(record.Result.Text(), "0100") {
		t.Errorf("the card is %+v, and the model reads %s", card, record.Result.Text())
	}
	r.wantDid("")
}

// answering makes a call that must raise a question, answers it, and allows what follows.
func (r *rig) answering(answer string, request tool.Request) (options []string, result *tool.Result) {
	ended := make(chan *tool.Result, 1)
	go func() {
		record, _ := r.Call(approval.AllowOnce, request)
		ended <- record.Result
	}()
	until(r.t, func() bool { return len(r.Questions())+len(ended) > 0 })
	for _, question := range r.Questions() {
		options = question.Options
		r.wantDid("")
		faulttest.OK(r.t, r.Reply(question.ID, answer))
	}
	return options, <-ended
}

func TestTwoMatchesOrAGuessGetAQuestion(t *testing.T) {
	t.Parallel()
	r := setUp(t)
	plumbers := []string{"Plumber (day) · +1 202-555-0161", "Plumber (night) · +1 202-555-0162"}
	for _, row := range []struct {
		request           tool.Request
		options           []string
		answer, want, did string
	}{
		{text("plumber"), plumbers, plumbers[1], `{"to":"+12025550162","name":"Plumber (night)",…}`, "termux-sms-send|+12025550162|hi"},
		{gatetest.Request("call_make", "to", "Plumber"), plumbers, "day", `{"to":"+12025550161",…}`, "termux-telephony-call|+12025550161"},
		{text("plumber"), plumbers, "neither", "denied nothing_picked: …", ""},
		{text("plumber"), plumbers, "plumber", "denied nothing_picked: …", ""},
		{text("Den"), []string{"Dentist · +12025550142"}, "no", "denied nothing_picked: …", ""},
		{gatetest.Request("contacts_update", "contact", "plumber", "name", "Heating"), plumbers, plumbers[1], `{"outcome":"saved"}`, "content|update data/11|Heating"},
		{gatetest.Request("android_launch_app", "app", "hat"), []string{"com.whatsapp"}, "no", "denied nothing_picked: …", ""},
		{
			gatetest.Request("android_launch_app", "app", "ca"),
			[]string{"com.google.android.GoogleCamera", "com.google.android.calendar"},
			"calendar",
			opened, "am|android.intent.action.MAIN|com.google.android.calendar/…",
		},
	} {
		options, result := r.answering(row.answer, row.request)
		if got := outcome(result); !slices.Equal(options, row.options) || !like(got, row.want) || row.did == "" && strings.Contains(got, "555") {
			t.Errorf("%s: asked %q, and got %s", row.request.Arguments, options, got)
		}
		r.wantDid(row.did)
	}
}

func TestADeniedToolLooksNothingUp(t *testing.T) {
	t.Parallel()
	// A look at the contacts would end the call with this fault instead.
	r := setUp(t, misbehaving("termux-contact-list", sim.BadExit), misbehaving("content", sim.BadExit))
	for _, request := range []tool.Request{
		text("Plumber"), gatetest.Request("call_make", "to", "Plumber"),
		gatetest.Request("contacts_update", "contact", "Plumber", "name", "a"), gatetest.Request("calendar_delete_event", "id", 1),
	} {
		before, _ := r.Call(approval.Deny, request)
		_, err := r.Grant(t.Context(), r.Tools.Get(request.Name), approval.Terms{Tool: request.Name, Effect: approval.Refuse})
		faulttest.OK(t, err)
		request.ID += "-again"
		after, card := r.Call(approval.Deny, request)
		if !strings.Contains(before.Result.Error, "gave up") || after.Decision != approval.ByRule || card != nil {
			t.Errorf("%s gave %s, and then %s", request.Name, outcome(before.Result), outcome(after.Result))
		}
	}
}

func TestGrantsFollowTheNumberHoweverItIsTypedOrNamed(t *testing.T) {
	t.Parallel()
	r := setUp(t)
	r.Call(approval.AllowAlways, text("+1 202 555 0123"))
	_, err := r.Grant(t.Context(), r.Tools.Get("sms_send"), approval.Terms{Tool: "sms_send", Effect: approval.Refuse, Subject: "+1 202 555 0100"})
	faulttest.OK(t, err)
	for to, want := range map[string]tool.Decision{
		"+1-202-555-0123": approval.ByGrant, "Mum": approval.ByGrant, "+1(202)5550100": approval.ByRule, "Home": approval.ByRule, "Dentist": approval.Deny,
	} {
		if record, _ := r.Call(approval.Deny, text(to)); record.Decision != want {
			t.Errorf("%s: %s, want %s", to, record.Decision, want)
		}
	}
}

func TestListingMessagesAndContacts(t *testing.T) {
	t.Parallel()
	r := setUp(t, misbehaving("termux-sms-list", sim.OldApp))
	for _, row := range []struct {
		limit      int
		from, want string
	}{
		{0, "", "Dinner Your C Reminder: Your"},
		{2, "", "Dinner Your"},
		{1, "+1 202 555 0100", "Dinner"},
		{1, "(202) 555-0142", "Reminder:"},
		{0, " dentist", "Reminder:"},
		{0, "4273", ""},
	} {
		result := r.Do("sms_list", "limit", row.limit, "from", row.from)
		var first []string
		for _, message := range gatetest.Data[struct{ Items []termux.SMS }](t, result).Items {
			first = append(first, strings.Fields(message.Text)[0])
		}
		if got := strings.Join(first, " "); got != row.want || result.Outside == "" {
			t.Errorf("%+v: got %q, marked %q", row, got, result.Outside)
		}
	}
	r.want(`{"items":[{"name":"Home","number":"(202) 555-0100"}]}`, "contacts_list", "query", "+1 202 555 0100")
	r.want(`{"items":[]}`, "contacts_list", "query", "Vet")
	r.want("failed no_such_contact: …", "sms_send", "to", "Vet", "text", "hi")
	r.want(`{"outcome":"saved …"}`, "contacts_create", "name", "Vet", "number", "202 555 0150")
	r.want(`{"outcome":"saved"}`, "contacts_update", "contact", "vet", "name", "Cat's vet", "number", "202 555 0151", "email", "vet@example.com")
	r.want(`{"items":[{"name":"Cat's vet","number":"2025550151"}]}`, "contacts_list", "query", "Vet")
}

func TestOneTimeCodes(t *testing.T) {
	t.Parallel()
	r := setUp(t)
	for list, code := range map[string]string{"sms_list": "482913", "notify_list": "739204"} {
		listed := r.Do(list).Text()
		hidden := regexp.MustCompile(`\[hidden code (\w+)\]`).FindAllStringSubmatch(listed, -1)
		if len(hidden) != 1 || strings.Contains(listed, code) {
			t.Fatalf("%s gave %s", list, listed)
		}
		denied, card := r.Call(approval.Deny, gatetest.Request("sms_reveal_code", "id", hidden[0][1]))
		shown, err := json.Marshal([]any{denied, card})
		if err != nil || card == nil || strings.Contains(string(shown), code) ||
			slices.Contains(card.Answers, approval.AllowAlways) || slices.Contains(card.Answers, approval.AllowSession) {
			t.Errorf("a denied reveal gave %s (%v)", shown, err)
		}
		for range 2 {
			record, card := r.Call(approval.AllowOnce, gatetest.Request("sms_reveal_code", "id", hidden[0][0]))
			if got := outcome(record.Result); card == nil || got != `{"code":"`+code+`"}` {
				t.Errorf("got %s, with the card %+v", got, card)
			}
		}
		if again := r.Do(list).Text(); strings.Contains(again, code) {
			t.Errorf("%s then gave %s", list, again)
		}
	}
}

func TestANameIsLookedUpAfterTheStepsEarlierChanges(t *testing.T) {
	t.Parallel()
	r := setUp(t)
	records, cards := r.Step(t.Context(), r.Says(approval.AllowOnce),
		gatetest.Request("contacts_update", "contact", "Mum", "number", "202 555 0124"), text("Mum"))
	if got := outcome(records[1].Result); !like(got, `{"to":"2025550124",…}`) || cards[1].Reasons[0].Code != "private" {
		t.Errorf("got %s, after the card %+v", got, cards[1])
	}
	r.want(`{"items":[{"name":"Mum","number":"2025550124"}]}`, "contacts_list", "query", "Mum")
}

func TestDenyingTheListStopsTheLookUp(t *testing.T) {
	t.Parallel()
	r := setUp(t)
	r.Call(approval.DenyAlways, gatetest.Request("contacts_list"))
	r.want("denied denied_by_rule: …", "sms_send", "to", "Nobody", "text", "hi")
	r.want(`{"to":"5550100",…}`, "sms_send", "to", "555 0100", "text", "hi")
}

func TestTheNewestCodeOutlastsALongList(t *testing.T) {
	t.Parallel()
	r := setUp(t, func(s *sim.State) {
		for i := range 200 {
			s.Texts = append(s.Texts, sim.Text{Box: "inbox", Number: "24273", Body: fmt.Sprintf("Code %d, card %d, ref %d", 100000+i, 2000+i, 30000+i)})
		}
	})
	newest := regexp.MustCompile(`\[hidden code \w+\]`).FindString(r.Do("sms_list", "limit", 200).Text())
	r.want(`{"code":"100199"}`, "sms_reveal_code", "id", newest)
}
