package smoke_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"joey/internal/server/apitest"
)

func lines(events ...[]apitest.Doc) (all []string) {
	for _, event := range slices.Concat(events...) {
		all = append(all, event.String())
	}
	return all
}

func TestDroppedPageComesBackToTheCardAndGetsTheAnswerOnce(t *testing.T) {
	r := running(t)
	r.model.On("go", reply{Text: "I will send it. ", Calls: text("hi").Calls}, say("It is on its way."))
	witness, dropped := r.Events(""), r.Send("", "go")
	dropped.Until("text")
	dropped.Drop()
	witness.Until("approval")

	resumed := r.Events(dropped.LastID)
	card := resumed.Until("approval")
	r.Get("/api/approvals").Is("items.#", 1).Is("items.0.id", card.Text("id"))
	r.Transcript(dropped.Session).Is("live.-1", card)
	r.Answer(card, "allow_once")
	resumed.Until("done")
	witness.Until("done")
	witness.Said("text").Is("", "I will send it. It is on its way.")
	equal(t, lines(dropped.Seen, resumed.Seen), lines(witness.Seen)...)
	equal(t, r.sent(), number+" hi")
}

func TestTranscriptAndEventsJoinWithoutAGap(t *testing.T) {
	r, slow := running(t), held(strings.Repeat("word ", 200))
	r.model.On("go", use("android_battery", "{}"), slow)
	turn := r.Send("", "go")
	var transcripts []apitest.Doc
	for range 20 {
		transcripts = append(transcripts, r.Transcript(turn.Session))
	}
	close(slow.Hold)
	turn.Ends("end_turn")
	for _, transcript := range transcripts {
		rest := r.Events(transcript.Text("event_id"))
		rest.Until("done")
		equal(t, lines(transcript.List("live"), rest.Seen), lines(turn.Seen)...)
	}
	r.Transcript(turn.Session).Is("live.#", 0).Is("event_id", turn.LastID).Is("items.-1.text", slow.Text)
}

func TestReaderThatCannotResumeIsToldToReload(t *testing.T) {
	r := running(t)
	before := r.Send("", "hello").Ends("end_turn").LastID
	r.kill()
	r.start().Send("", "hello").Ends("end_turn")
	for _, id := range []string{before, "nonsense", "-9223372036854775808", "9223372036854775807"} {
		events := r.Events(id)
		events.Next().Is("type", "reset")
		r.Send("", "after "+id).Ends("end_turn")
		events.Next().Is("message", "after "+id)
	}
}

func TestStalledReaderDelaysNobody(t *testing.T) {
	// All told, this is more than the system buffers for a connection that nobody reads.
	r, long := running(t), strings.Repeat("x", 3<<20)
	r.model.On("go", say(long))
	stalled, stalledTurn := r.Events(""), r.Send("", "go")
	for range 4 {
		r.Send("", "go").Ends("end_turn").Said("text").Is("", long)
	}
	r.Settled(stalledTurn.Session)
	stalledTurn.Ends("end_turn").Said("text").Is("", long)
	stalled.Until("reset")

	r.Events("")
	for i := range 3 {
		r.Send("", fmt.Sprint("go\n", i)).Ends("end_turn")
	}
	r.stop()
}
