// Package router sends each request down a chain of models, within the owner's budget.
//
// Every call of a model, from any source, goes through here: it is checked against the budget
// before, and priced and recorded after. No fallback repeats text that has been shown.
package router

import (
	"context"
	"net/http"
	"sync"

	"joey/internal/config"
	"joey/internal/llm"
	"joey/internal/llm/catalog"
	"joey/internal/llm/client"
	"joey/internal/secret"
	"joey/internal/store"
)

// Ledger keeps what has been spent.
type Ledger interface {
	SpentToday(ctx context.Context) (dollars float64, err error)
	Spend(ctx context.Context, request llm.Request, model string, used llm.Usage)
}

// Options are a router's dependencies.
type Options struct {
	Config   *config.File
	Redactor *secret.Redactor
	Catalog  *catalog.Catalog
	Ledger   Ledger
	// StandIn, if set, answers every request in place of the configured models.
	StandIn llm.Model
}

// Router implements llm.Model.
type Router struct {
	options Options
	http    *http.Client

	mu      sync.Mutex
	records map[llm.Endpoint]record

	money sync.Mutex
	// reserved is the likely cost, in dollars, of the calls under way.
	reserved float64
}

// New returns a router.
func New(options Options) *Router {
	return &Router{options: options, http: client.NewHTTPClient(), records: map[llm.Endpoint]record{}}
}

// Close drops idle connections.
func (r *Router) Close() { r.http.CloseIdleConnections() }

func (r *Router) client(target llm.Target) *client.Client {
	return &client.Client{
		HTTP: r.http, Target: target, Timeout: config.Seconds(r.options.Config.Get().LLM.Timeout), NewID: store.NewID, Redact: r.options.Redactor.Redact,
	}
}

// call makes one attempt on one model.
func (r *Router) call(ctx context.Context, target llm.Target, request llm.Request, onDelta func(llm.Delta)) (*llm.Message, error) {
	done, err := r.admit(ctx, target, request)
	if err != nil {
		return &llm.Message{Role: llm.Assistant}, err
	}
	defer done()
	request.Sampling = request.Sampling.Over(r.options.Config.Get().LLM.Models[target.Origin()].Sampling)
	request.NoImages = r.blind(target, request.Route)
	var model llm.Model = r.client(target)
	if target.Endpoint == standIn {
		model = r.options.StandIn
	}
	reply, err := model.Stream(ctx, request, onDelta)
	r.charge(ctx, target, request, &reply.Usage)
	return reply, err
}
