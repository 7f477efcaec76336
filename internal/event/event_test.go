package event_test

import (
	"context"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"joey/internal/event"
)

type word struct {
	Text string `json:"text,omitempty"`
}

func (word) EventType() string { return "word" }

const reset = `{"type":"reset"}`

// missed is what a reader gets at once on coming back.
func missed(log *event.Log, after int64) (texts []string) {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	log.Follow(ctx, after, func(batch []event.Event) {
		for _, e := range batch {
			texts = append(texts, string(e.JSON))
		}
	})
	return texts
}

func TestResume(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		earlierRun := event.NewLog()
		earlierRun.Publish(t.Context(), word{})
		time.Sleep(time.Millisecond)
		log := event.NewLog()
		log.Publish(t.Context(), word{"a\n"})
		log.Publish(t.Context(), word{})
		for after, want := range map[int64][]string{
			log.Last():        nil,
			log.Last() - 1:    {`{"type":"word"}`},
			log.Last() - 2:    {`{"type":"word","text":"a\n"}`, `{"type":"word"}`},
			log.Last() + 1:    {reset},
			earlierRun.Last(): {reset},
			-1 << 63:          {reset},
		} {
			if got := missed(log, after); !slices.Equal(got, want) {
				t.Errorf("after %d of %d: got %q, want %q", after, log.Last(), got, want)
			}
		}
	})
}

func TestStalledReaderDelaysNobodyAndIsToldWhatItMissed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		log := event.NewLog()
		var live []int64
		stalled := make(chan event.Event)
		go log.Follow(t.Context(), log.Last(), func(batch []event.Event) { stalled <- batch[0] })
		go log.Follow(t.Context(), log.Last(), func(batch []event.Event) { live = append(live, batch[0].ID) })

		turn, track := log.Track(t.Context(), "s", "t")
		const count = 40
		for range count {
			log.Publish(turn, word{strings.Repeat("x", 50_000)})
			synctest.Wait()
		}
		if len(live) != count || live[count-1] != log.Last() {
			t.Errorf("the live reader got %v", live)
		}
		<-stalled
		if next := <-stalled; string(next.JSON) != reset || next.ID != log.Last() {
			t.Errorf("the stalled reader got event %d", next.ID)
		}

		log.Publish(t.Context(), word{"of no turn"})
		<-stalled
		track.End()
		var whole []event.Event
		track.Follow(t.Context(), func(batch []event.Event) { whole = append(whole, batch...) })
		snapshot, last := log.Snapshot([]*event.Track{track})
		if len(whole) != count || len(snapshot) != count || last != log.Last() ||
			!strings.HasPrefix(string(whole[0].JSON), `{"type":"word","session_id":"s","turn_id":"t","text":"x`) {
			t.Errorf("the turn kept %d events, and its snapshot %d", len(whole), len(snapshot))
		}
	})
}
