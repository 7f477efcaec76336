// Package embedding finds memories by their meaning, through the model of the embedding route.
//
// Vectors of two models are never compared, and none outlives the text that it was made from.
// They are made in the background and read from disk: when idle, there is no goroutine, timer or cache.
package embedding

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"joey/internal/fault"
	"joey/internal/llm"
	"joey/internal/store"
)

const (
	// firstRest is longer than the daemon takes to go idle, which wakes the index again.
	firstRest   = 5 * time.Second
	longestRest = 15 * time.Minute
)

// Models is the embedding route.
type Models interface {
	// Embedder is the route's endpoint with its key, or one with no model.
	Embedder() llm.Endpoint
	Embed(ctx context.Context, request llm.Request, texts []string) ([][]float32, error)
}

// Options are an index's dependencies.
type Options struct {
	Store  *store.Store
	Models Models
	// Working keeps the phone awake until done is called.
	Working func() (done func())
}

// Index keeps a vector for each memory that has not been superseded.
type Index struct {
	options Options
	ctx     context.Context
	stop    context.CancelFunc
	running sync.WaitGroup

	mu sync.Mutex
	// woken means that there may be work which the filler has not seen.
	woken, filling           bool
	fillFailure, findFailure failure
}

// New returns an index, which does nothing until it is woken.
func New(options Options) *Index {
	x := &Index{options: options}
	x.ctx, x.stop = context.WithCancel(context.Background())
	return x
}

// Close abandons the requests under way, and waits for them.
func (x *Index) Close() error {
	x.mu.Lock()
	x.stop()
	x.mu.Unlock()
	x.running.Wait()
	return nil
}

// failure is the last of the errors in a row that an endpoint gave.
type failure struct {
	endpoint llm.Endpoint
	err      error
	rest     time.Duration
	until    time.Time
}

// note records how a call ended. Each error in a row doubles the rest.
func (f *failure) note(endpoint llm.Endpoint, err error, firstRest time.Duration) {
	last := *f
	*f = failure{endpoint: endpoint, err: err}
	// What Joey itself kept from leaving, as at the budget's ceiling, costs nothing to try again.
	if err == nil || fault.From(err).Kind == fault.Denied {
		return
	}
	if f.rest = firstRest; last.endpoint == endpoint {
		f.rest = min(max(2*last.rest, firstRest), longestRest)
	}
	// Rounding leaves only the wall clock, which runs on while the phone sleeps.
	f.until = time.Now().Round(0).Add(max(f.rest, llm.AdviceIn(err).Wait))
}

// resting is false as soon as the endpoint or its key is another.
func (f *failure) resting(endpoint llm.Endpoint) bool {
	return f.endpoint == endpoint && time.Now().Before(f.until)
}

// EmbeddingStatus is how far the index has come.
type EmbeddingStatus struct { //nolint:revive // The API's types share one name space.
	Model string `json:"model" doc:"Empty with no embedding route"`
	Done  int    `json:"done"`
	Total int    `json:"total"`
	Code  string `json:"code,omitempty" doc:"That of the error"`
	Error string `json:"error,omitempty" doc:"Why some entries have no vector, or why the last search went without them"`
}

// Status is empty with no route.
func (x *Index) Status(ctx context.Context) (EmbeddingStatus, error) {
	endpoint := x.options.Models.Embedder()
	if endpoint.Model == "" {
		return EmbeddingStatus{}, nil
	}
	begun, err := x.options.Store.Read.HasVectorSpace(ctx, modelOf(endpoint))
	memories, uncounted := x.options.Store.Read.CountMemories(ctx)
	counts, noQueue := x.options.Store.Read.CountVectorQueue(ctx)
	status := EmbeddingStatus{Model: endpoint.Origin(), Total: int(memories.Entries)}
	if begun {
		status.Done = int(max(memories.Entries-counts.Queued, 0))
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	var problem *fault.Error
	switch {
	case x.fillFailure.endpoint == endpoint && x.fillFailure.err != nil:
		problem = fault.From(x.fillFailure.err)
	case x.findFailure.endpoint == endpoint && x.findFailure.err != nil:
		problem = fault.From(x.findFailure.err)
	case begun && counts.Refused > 0:
		problem = &fault.Error{
			Kind: fault.Upstream, Code: "embedding_refused",
			Message: fmt.Sprintf("The embedding model gave no vector for %d of the memories.", counts.Refused),
			Fix:     "They are still found by their words. Joey asks again later, and at once if you reword one.",
		}
	}
	if problem != nil {
		status.Code, status.Error = problem.Code, problem.Error()
	}
	return status, errors.Join(err, uncounted, noQueue)
}

// modelOf tells models apart: two servers may give one name to different ones.
func modelOf(endpoint llm.Endpoint) string { return endpoint.Origin() + " " + endpoint.Address() }

// errRerouted means that the owner changed the route during a call, so that either model may have answered.
var errRerouted = errors.New("the embedding route has changed")

// embed returns unit vectors of this endpoint's model. Some servers give zeros for a text that they fail on.
func (x *Index) embed(ctx context.Context, endpoint llm.Endpoint, request llm.Request, texts ...string) ([]vector, error) {
	raw, err := x.options.Models.Embed(ctx, request, texts)
	if x.options.Models.Embedder() != endpoint {
		return nil, errRerouted
	}
	vectors := make([]vector, len(raw))
	for i := range raw {
		vectors[i] = unit(raw[i])
	}
	return vectors, err
}
