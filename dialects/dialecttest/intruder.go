package dialecttest

import (
	"context"
	"sync"
	"time"

	"schematree/dialects"
	"schematree/dialects/catalog"
)

// lockWait is how long a reader is held up for a change that may be waiting for its locks.
const lockWait = 200 * time.Millisecond

// intruder makes a change in the middle of a refresh.
type intruder struct {
	mu sync.Mutex
	// change is made after countdown more calls, or calls and statements if fine is set.
	change    func()
	countdown int
	fine      bool
}

// plan schedules a change. Its result waits for it, or makes it if its moment never came.
func (i *intruder) plan(countdown int, fine bool, change func()) (finish func()) {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.change, i.countdown, i.fine = sync.OnceFunc(change), countdown, fine
	return i.change
}

// due counts one moment, and returns the change if this is the one.
func (i *intruder) due(statement bool) func() {
	i.mu.Lock()
	defer i.mu.Unlock()
	if statement && !i.fine {
		return nil
	}
	if i.countdown--; i.countdown != -1 {
		return nil
	}
	return i.change
}

func (i *intruder) betweenCalls() {
	if change := i.due(false); change != nil {
		change()
	}
}

func (i *intruder) betweenStatements() {
	change := i.due(true)
	if change == nil {
		return
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		change()
	}()
	select {
	case <-done:
	case <-time.After(lockWait):
	}
}

type intrudedTarget struct {
	dialects.Target
	intruder *intruder
}

func (t intrudedTarget) Open(ctx context.Context, access dialects.Access) (dialects.Reader, error) {
	reader, err := t.Target.Open(ctx, access)
	if err != nil {
		return nil, err
	}
	return intrudedReader{reader, t.intruder}, nil
}

type intrudedReader struct {
	dialects.Reader
	intruder *intruder
}

func (r intrudedReader) Survey(ctx context.Context, database string, known catalog.Stamp) (catalog.Survey, error) {
	defer r.intruder.betweenCalls()
	return r.Reader.Survey(ctx, database, known)
}

func (r intrudedReader) Schemas(ctx context.Context, database string) (dialects.Schemas, error) {
	defer r.intruder.betweenCalls()
	return r.Reader.Schemas(ctx, database)
}

func (r intrudedReader) Objects(ctx context.Context, selection catalog.Selection) ([]catalog.Object, error) {
	defer r.intruder.betweenCalls()
	return r.Reader.Objects(ctx, selection)
}

func (r intrudedReader) Details(ctx context.Context, objects []catalog.Ref) ([]catalog.Details, error) {
	defer r.intruder.betweenCalls()
	return r.Reader.Details(ctx, objects)
}

func (r intrudedReader) Links(ctx context.Context, relations []catalog.Ref) ([]catalog.Links, error) {
	defer r.intruder.betweenCalls()
	return r.Reader.Links(ctx, relations)
}
