package embedding

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"math"
	"slices"
	"time"

	"joey/internal/fault"
	"joey/internal/llm"
	"joey/internal/privacy"
	"joey/internal/store"
	"joey/internal/store/db"
	"joey/internal/tool"
)

const (
	// The router splits a batch for a provider with a known limit. Any server should take a small one.
	batchSize, smallBatch = 64, 8
	// A memory is known by its first longestText bytes, or by fewer if the model has no room for those.
	longestText, shortestText = 4000, 250
)

// Wake fills in the missing vectors in the background, unless the provider is being given a rest.
func (x *Index) Wake() {
	if x.options.Models.Embedder().Model == "" {
		return
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.woken = true; !x.filling && x.ctx.Err() == nil {
		x.filling = true
		x.running.Go(x.fill)
	}
}

func (x *Index) fill() {
	for f := x.nextFiller(); f != nil; f = x.nextFiller() {
		err := f.run(x.ctx)
		if f.done != nil {
			f.done()
		}
		x.mu.Lock()
		if errors.Is(err, errRerouted) {
			x.woken = true
		} else if x.ctx.Err() == nil {
			if x.fillFailure.note(f.endpoint, err, firstRest); x.fillFailure.rest > 0 {
				slog.Warn("could not embed memories", "error", err)
			}
		}
		x.mu.Unlock()
	}
}

func (x *Index) nextFiller() *filler {
	endpoint := x.options.Models.Embedder()
	x.mu.Lock()
	defer x.mu.Unlock()
	x.filling = x.woken && x.ctx.Err() == nil && endpoint.Model != "" && !x.fillFailure.resting(endpoint)
	if x.woken = false; !x.filling {
		return nil
	}
	return &filler{Index: x, endpoint: endpoint}
}

// filler works through the queue once, with one endpoint.
type filler struct {
	*Index
	endpoint llm.Endpoint
	space    *space
	// done lets the phone sleep. It is nil until a request has left.
	done func()
}

var errResized = &fault.Error{
	Kind: fault.Upstream, Code: "embedding_resized",
	Message: "The embedding model keeps changing the size of its vectors.",
	Fix:     "Check that its address leads to one model, or pick another in Settings > Model.",
}

func (f *filler) run(ctx context.Context) error {
	begun, err := f.options.Store.Read.HasVectorSpace(ctx, modelOf(f.endpoint))
	if err != nil {
		return err
	}
	if begun {
		if err := f.drain(ctx); !errors.Is(err, errResized) {
			return err
		}
	}
	if wanted, err := f.options.Store.Read.HasEmbeddable(ctx); err != nil || !wanted {
		return err
	}
	if err := f.begin(ctx); err != nil {
		return err
	}
	return f.drain(ctx)
}

// begin puts a new space in the old one's place, and queues every memory for it.
func (f *filler) begin(ctx context.Context) error {
	row := db.AddVectorSpaceParams{Model: modelOf(f.endpoint)}
	for texts := range slices.Chunk(landmarks[:], smallBatch) {
		vectors, err := f.embed(ctx, f.endpoint, llm.Request{Sending: f.stayAwake}, texts...)
		if err != nil {
			return err
		}
		for _, v := range vectors {
			if row.Dimensions = cmp.Or(row.Dimensions, int64(len(v))); row.Dimensions != int64(len(v)) {
				return errResized
			}
			row.Landmarks = append(row.Landmarks, pack(v)...)
		}
	}
	f.space = nil
	return f.options.Store.Write(ctx, func(ctx context.Context, q *db.Queries) error {
		return errors.Join(q.DropVectorSpaces(ctx, math.MaxInt64), q.AddVectorSpace(ctx, row), q.QueueAllVectors(ctx))
	})
}

func (f *filler) stayAwake(string) error {
	if f.done == nil {
		f.done = f.options.Working()
	}
	return nil
}

func (f *filler) drain(ctx context.Context) error {
	// What is postponed from here on is not due in this run, however long that takes.
	due := db.DueVectorsParams{Due: time.Now().UnixMilli(), Limit: batchSize}
	for {
		batch, err := f.options.Store.Read.DueVectors(ctx, due)
		if err != nil || len(batch) == 0 {
			return err
		}
		if f.space == nil {
			if f.space, err = f.spaceOf(ctx, f.endpoint); err != nil || f.space == nil {
				return err
			}
		}
		if err := f.send(ctx, batch, longestText); err != nil {
			return err
		}
		f.mu.Lock()
		f.fillFailure = failure{}
		f.mu.Unlock()
	}
}

// mayBeTheText reports whether other texts might not meet this error.
func mayBeTheText(err error) bool {
	return fault.Is(err, "llm_overflow", "llm_filtered", "llm_refused", "llm_server", "llm_bad_vectors", "llm_not_an_api")
}

// send embeds the first bytes of each memory. It halves a batch that is refused, until the text at fault is alone.
func (f *filler) send(ctx context.Context, batch []db.DueVectorsRow, bytes int) error {
	texts := make([]string, len(batch))
	for i, memory := range batch {
		texts[i] = tool.Prefix(memory.Text, bytes)
	}
	vectors, err := f.embed(ctx, f.endpoint, llm.Request{Sending: func(provider string) error {
		return errors.Join(f.stayAwake(provider), f.options.Store.Write(ctx, privacy.Disclose("", "memories", provider)))
	}}, texts...)
	if err == nil {
		return f.keep(ctx, batch, vectors)
	}
	if !mayBeTheText(err) {
		return err
	}
	// No memory is blamed by a provider that fails on a harmless sentence too.
	if _, err := f.embed(ctx, f.endpoint, llm.Request{}, landmarks[0]); err != nil {
		return err
	}
	switch half := len(batch) / 2; {
	case half > 0:
		if err := f.send(ctx, batch[:half], bytes); err != nil {
			return err
		}
		return f.send(ctx, batch[half:], bytes)
	case !fault.Is(err, "llm_filtered") && len(texts[0]) > shortestText: // Not every server says that length is the reason.
		return f.send(ctx, batch, len(texts[0])/2)
	}
	return f.keep(ctx, batch, []vector{nil})
}

// keep stores the vectors of the memories that have not changed meanwhile, and postpones those that got none.
func (f *filler) keep(ctx context.Context, batch []db.DueVectorsRow, vectors []vector) error {
	var changes []store.Change
	blocks := map[int64][]byte{}
	for i, memory := range batch {
		switch {
		case vectors[i].isZero():
			changes = append(changes, func(ctx context.Context, q *db.Queries) error {
				return q.PostponeVector(ctx, db.PostponeVectorParams{Now: time.Now().UnixMilli(), Position: memory.Position, Text: memory.Text})
			})
		case len(vectors[i]) == len(f.space.centre):
			changes = append(changes, f.put(memory, vectors[i], blocks))
		default:
			return errResized
		}
	}
	return f.options.Store.Write(ctx, append(changes, func(ctx context.Context, q *db.Queries) error {
		for block, slots := range blocks {
			if err := q.PutSketch(ctx, db.PutSketchParams{Block: block, Space: f.space.id, Slots: slots}); err != nil {
				return err
			}
		}
		return nil
	})...)
}

// put is the change that stores a memory's vector, and sets its sketch in blocks.
func (f *filler) put(memory db.DueVectorsRow, v vector, blocks map[int64][]byte) store.Change {
	data, sketch := pack(v.minus(f.space.centre)), f.space.sketch(v)
	return func(ctx context.Context, q *db.Queries) error {
		if unchanged, err := q.UnqueueVector(ctx, db.UnqueueVectorParams(memory)); err != nil || unchanged == 0 {
			return err
		}
		block := memory.Position / blockSlots
		if blocks[block] == nil {
			slots, err := q.Sketch(ctx, db.SketchParams{Block: block, Space: f.space.id})
			if errors.Is(err, sql.ErrNoRows) {
				slots = make([]byte, blockSlots*len(sketch))
			} else if err != nil {
				return err
			}
			blocks[block] = slots
		}
		copy(blocks[block][int(memory.Position%blockSlots)*len(sketch):], sketch)
		return q.PutVector(ctx, db.PutVectorParams{Position: memory.Position, Space: f.space.id, Data: data})
	}
}
