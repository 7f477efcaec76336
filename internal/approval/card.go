package approval

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"joey/internal/store"
	"joey/internal/tool"
)

// Card asks the owner about one or more calls of one tool.
type Card struct {
	ID        string          `json:"id"`
	Name      string          `json:"name"`
	Title     string          `json:"title"`
	Risk      tool.Risk       `json:"risk" enum:"safe,write,danger"`
	Summary   string          `json:"summary"`
	Input     json.RawMessage `json:"input" doc:"The arguments; a list of them where calls share the card"`
	ExpiresAt time.Time       `json:"expires_at"`
	Source    string          `json:"source"`
	Calls     []CardCall      `json:"calls"`
	Reasons   []Reason        `json:"reasons" doc:"Why it asks, beyond the tool's tier"`
	Answers   []tool.Decision `json:"answers" enum:"allow_once,allow_session,allow_always,deny,deny_always" doc:"The answers on offer"`
	Subjects  []string        `json:"subjects" doc:"What a lasting allow is pinned to; empty for any use of the tool"`
}

// EventType implements event.Body.
func (Card) EventType() string { return "approval" }

// CardCall is one whole action, with hidden characters made visible.
type CardCall struct {
	ID      string       `json:"id"`
	Summary string       `json:"summary"`
	Fields  []tool.Field `json:"fields"`
	Diff    string       `json:"diff,omitempty" doc:"What it would change in a file, as a unified diff"`
}

// Reason is one cause of a card.
type Reason struct {
	Code string `json:"code" enum:"private,outside,spent,rule,always,each_time,maybe_done,repeat"`
	Text string `json:"text"`
}

// OpenCard is a card that waits.
type OpenCard struct {
	Card
	SessionID string `json:"session_id,omitempty"`
}

func newCard(caller tool.Caller, calls []*tool.Call, reasons []string, expires time.Time) Card {
	first := calls[0]
	card := Card{
		ID: store.NewID(), Name: first.Name, Title: first.Tool.Title, Risk: first.Risk, Input: first.Input,
		ExpiresAt: expires, Source: caller.Source, Reasons: explain(caller, calls, reasons), Subjects: []string{},
	}
	var summaries []string
	var inputs [][]byte
	for _, call := range calls {
		card.Calls = append(card.Calls, CardCall{ID: call.ID, Summary: call.Summary, Fields: Fields(call.Action, call.Input), Diff: tool.Visible(call.Action.Diff)})
		summaries, inputs = append(summaries, call.Summary), append(inputs, call.Input)
	}
	card.Summary = strings.Join(summaries, "; ")
	if len(calls) > 1 {
		card.Input = fmt.Appendf(nil, "[%s]", bytes.Join(inputs, []byte(",")))
	}
	return card
}

// Fields lists an action's notes and then every argument, in the order of the tool's declaration.
func Fields(action tool.Action, input json.RawMessage) []tool.Field {
	all := []tool.Field{}
	for _, note := range action.Notes {
		all = append(all, tool.Field{Name: note.Name, Value: tool.Visible(note.Value)})
	}
	decoder := json.NewDecoder(bytes.NewReader(input))
	_, _ = decoder.Token() // The input is an object that the registry encoded itself.
	for decoder.More() {
		name, _ := decoder.Token()
		var raw json.RawMessage
		if decoder.Decode(&raw) != nil {
			break
		}
		value := string(raw)
		_ = json.Unmarshal(raw, &value) // Text loses its quotes; anything else stays JSON.
		all = append(all, tool.Field{Name: fmt.Sprint(name), Value: tool.Visible(value)})
	}
	return all
}

func explain(caller tool.Caller, calls []*tool.Call, codes []string) []Reason {
	t, reasons := calls[0].Tool, []Reason{}
	add := func(code string, applies bool, text string) {
		if applies || slices.Contains(codes, code) {
			reasons = append(reasons, Reason{Code: code, Text: text})
		}
	}
	add(forMaybeDone, false, "The same action was cut short earlier and may already have happened.")
	add(forRepeat, false, "The model asks for exactly this more than once in one turn.")
	add(forOutside, steered(caller, t),
		fmt.Sprintf("This conversation has read %s, which could be steering the model. Check that you asked for this.", caller.Outside))
	add("private", t.Private != "" || slices.ContainsFunc(calls, func(call *tool.Call) bool { return call.Action.Private }),
		"The result is private, and goes to your model's provider.")
	if action := calls[0].Action; action.RunsCode || action.Commands != nil {
		add(forAlways, false, "This could reach the phone or Joey itself, or Joey cannot tell what it runs, so it asks every time.")
	} else {
		add("each_time", slices.Contains(codes, forAlways), "No lasting permission can cover this, so it asks every time.")
	}
	add(forRule, false, "You have a rule to ask about this every time.")
	add(forSpent, false, "Its permission is used up for today.")
	return reasons
}

// steered reports whether outside text could be behind a call that can send data out.
func steered(caller tool.Caller, t *tool.Tool) bool { return caller.Outside != "" && t.Sends }
