package approval

import (
	"context"
	"slices"
	"sync"
	"time"

	"joey/internal/fault"
)

// board holds what waits for the owner, and lets each item be answered once.
type board[Item, Answer any] struct {
	mu   sync.Mutex
	open []*posting[Item, Answer]
}

type posting[Item, Answer any] struct {
	id       string
	item     Item
	expires  time.Time
	answered chan Answer
}

// expiry is a wall-clock time: a monotonic one would outlast a sleep.
func expiry(wait time.Duration) time.Time { return time.Now().Add(wait).Round(0).UTC() }

func (b *board[Item, Answer]) post(id string, item Item, expires time.Time) *posting[Item, Answer] {
	p := &posting[Item, Answer]{id: id, item: item, expires: expires, answered: make(chan Answer, 1)}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.open = append(b.open, p)
	return p
}

// await returns the answer, unless the posting expires or ctx ends first.
func (b *board[Item, Answer]) await(ctx context.Context, deadline Deadline, p *posting[Item, Answer]) (answer Answer, ok bool) {
	ctx, cancel := deadline(ctx, p.expires)
	defer cancel()
	select {
	case answer = <-p.answered:
		return answer, true
	case <-ctx.Done():
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if i := slices.Index(b.open, p); i >= 0 {
		b.open = slices.Delete(b.open, i, i+1)
		return answer, false
	}
	// The owner was told that the answer counted, so it does.
	return <-p.answered, true
}

// answer settles an item with what decide returns. If decide fails, the item goes on waiting.
func (b *board[Item, Answer]) answer(id string, decide func(Item) (Answer, error)) (answer Answer, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	i := slices.IndexFunc(b.open, func(p *posting[Item, Answer]) bool { return p.id == id })
	if i < 0 || !time.Now().Before(b.open[i].expires) {
		return answer, &fault.Error{
			Kind:    fault.NotFound,
			Code:    "not_waiting",
			Message: "Nothing with this ID is waiting: it was answered, it expired, or its turn was stopped.",
			Fix:     "Ask again if it is still wanted.",
		}
	}
	if answer, err = decide(b.open[i].item); err == nil {
		b.open[i].answered <- answer
		b.open = slices.Delete(b.open, i, i+1)
	}
	return answer, err
}

func (b *board[Item, Answer]) list() []Item {
	b.mu.Lock()
	defer b.mu.Unlock()
	items := make([]Item, len(b.open))
	for i, p := range b.open {
		items[i] = p.item
	}
	return items
}
