package explorer

import (
	"context"
	"slices"
	"sync"
	"time"
)

// queue collects requests for one worker. Adding never blocks, and equal requests merge.
type queue[T comparable] struct {
	mu      sync.Mutex
	pending []T
	queued  map[T]bool
	// ready has a value while something may be pending.
	ready chan struct{}
}

func newQueue[T comparable]() *queue[T] {
	return &queue[T]{queued: map[T]bool{}, ready: make(chan struct{}, 1)}
}

func (q *queue[T]) add(request T) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if !q.queued[request] {
		q.queued[request] = true
		q.pending = append(q.pending, request)
	}
	select {
	case q.ready <- struct{}{}:
	default:
	}
}

// take empties the queue, and returns the newest request first.
func (q *queue[T]) take() []T {
	q.mu.Lock()
	defer q.mu.Unlock()
	select {
	case <-q.ready:
	default:
	}
	taken := q.pending
	q.pending = nil
	clear(q.queued)
	slices.Reverse(taken)
	return taken
}

// serve hands each batch of requests to handle, until ctx ends.
func (q *queue[T]) serve(ctx context.Context, handle func([]T)) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-q.ready:
			handle(q.take())
		}
	}
}

// sleep waits, unless ctx ends first.
func sleep(ctx context.Context, duration time.Duration) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(duration):
		return nil
	}
}
