package embedding

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"joey/internal/fault"
	"joey/internal/llm"
	"joey/internal/store"
	"joey/internal/store/db"
	"joey/internal/tool"
)

const (
	longestQuestion = 1000
	// patience is how long a question may take. It runs on when its caller has left, or a local model would never finish loading.
	patience = 20 * time.Second
	findRest = 30 * time.Second
	// spare is how many more vectors are read than were asked for, since sketches only guess.
	spare        = 190
	blocksAtOnce = 32
)

var errSlow = &fault.Error{
	Kind: fault.Upstream, Code: "embedding_slow",
	Message: "The embedding model did not answer in time, so memories were looked up by their words alone.",
	Fix:     "Check the network, or pick a quicker model in Settings > Model.",
}

// Nearest returns the memories that are closest in meaning to a text, best first, and bills the conversation.
// Score is the cosine, and Share how sure it is that the entry is more than the least bad one.
// After a failure it gives that error at once for a while.
func (x *Index) Nearest(ctx context.Context, sessionID, text string, limit int) ([]store.Ranked, error) {
	endpoint := x.options.Models.Embedder()
	if text = tool.Prefix(strings.TrimSpace(text), longestQuestion); endpoint.Model == "" || text == "" || limit <= 0 {
		return nil, nil
	}
	s, err := x.spaceOf(ctx, endpoint)
	if err != nil || s == nil {
		return nil, err
	}
	if filled, err := x.options.Store.Read.HasSketches(ctx, s.id); err != nil || !filled {
		return nil, err
	}
	question, err := x.ask(ctx, endpoint, sessionID, text)
	switch {
	case errors.Is(err, errRerouted):
		return nil, nil
	case err != nil || question.isZero():
		return nil, err
	case len(question) != len(s.centre): // Another model answers to the name.
		defer x.Wake()
		return nil, x.options.Store.Write(ctx, func(ctx context.Context, q *db.Queries) error { return q.DropVectorSpaces(ctx, s.id) })
	}
	guesses := shortlist{size: limit + spare}
	if err := x.guess(ctx, s, question, &guesses); err != nil {
		return nil, err
	}
	found, err := x.measure(ctx, s, question, guesses.cut())
	slices.SortFunc(found, bestFirst)
	found = found[:min(len(found), limit)]
	unrelated := s.background(question, &guesses)
	for i := range found {
		found[i].Share = unrelated.share(found[i].Score)
	}
	return found, err
}

func byScore(a, b store.Ranked) int { return cmp.Compare(b.Score, a.Score) }

// bestFirst puts the later of two equals first.
func bestFirst(a, b store.Ranked) int { return cmp.Or(byScore(a, b), cmp.Compare(b.ID, a.ID)) }

// ask embeds a question, unless the provider is being given a rest.
func (x *Index) ask(ctx context.Context, endpoint llm.Endpoint, sessionID, text string) (vector, error) {
	type answer struct {
		vectors []vector
		err     error
	}
	answered := make(chan answer, 1)
	x.mu.Lock()
	err := cmp.Or(ctx.Err(), x.ctx.Err())
	if x.findFailure.resting(endpoint) {
		err = x.findFailure.err
	} else if err == nil {
		x.running.Go(func() {
			ctx, cancel := context.WithTimeout(x.ctx, patience)
			defer cancel()
			vectors, err := x.embed(ctx, endpoint, llm.Request{SessionID: sessionID}, text)
			if err != nil && ctx.Err() != nil {
				err = errSlow
			}
			answered <- answer{vectors, err}
		})
	}
	x.mu.Unlock()
	if err != nil {
		return nil, err
	}

	var got answer
	select {
	case got = <-answered:
	case <-ctx.Done():
		if got.err = errSlow; errors.Is(ctx.Err(), context.Canceled) {
			return nil, ctx.Err()
		}
	}
	// These say nothing about the next question.
	if !errors.Is(got.err, errRerouted) && !fault.Is(got.err, "llm_overflow", "llm_filtered") {
		x.mu.Lock()
		x.findFailure.note(endpoint, got.err, findRest)
		x.mu.Unlock()
	}
	if got.err != nil {
		return nil, got.err
	}
	return got.vectors[0], nil
}

// guess scores every sketch.
func (x *Index) guess(ctx context.Context, s *space, question vector, guesses *shortlist) error {
	guesser, next := s.guesser(question), db.SketchesParams{Space: s.id, Limit: blocksAtOnce}
	var slots []byte
	for {
		blocks, err := x.options.Store.Read.Sketches(ctx, next)
		if err := cmp.Or(err, ctx.Err()); err != nil || len(blocks) == 0 {
			return err
		}
		for _, block := range blocks {
			slots = append(slots[:0], block.Slots...)
			size := len(slots) / blockSlots
			for slot := range blockSlots {
				if cosine, filled := guesser.guess(slots[slot*size:][:size]); filled {
					guesses.add(store.Ranked{ID: block.Block*blockSlots + int64(slot), Score: float64(cosine)})
				}
			}
			next.Block = block.Block + 1
		}
	}
}

// measure scores the candidates by their whole vectors.
func (x *Index) measure(ctx context.Context, s *space, question vector, candidates []store.Ranked) (found []store.Ranked, _ error) {
	positions := make([]int64, len(candidates))
	for i, candidate := range candidates {
		positions[i] = candidate.ID
	}
	rows, err := x.options.Store.Read.Vectors(ctx, db.VectorsParams{Space: s.id, Positions: string(tool.JSON(positions))})
	for _, row := range rows {
		found = append(found, store.Ranked{ID: row.Position, Score: question.cosine(s.centre, row.Data)})
	}
	return found, err
}
