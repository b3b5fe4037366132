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

// intruder makes changes in the middle of a refresh.
type intruder struct {
	mu sync.Mutex
	// The first change is made after countdown more moments, and each other at the
	// next. A moment is the end of a call, or also of a statement if fine is set.
	changes   []func()
	countdown int
	fine      bool
}

// plan schedules changes. finish waits for them and makes those whose moment
// never came. It reports whether any moment did.
func (i *intruder) plan(countdown int, fine bool, changes ...func()) (finish func() bool) {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.changes, i.countdown, i.fine = nil, countdown, fine
	upTo := func() {}
	for _, change := range changes {
		earlier := upTo
		upTo = sync.OnceFunc(func() {
			earlier()
			change()
		})
		i.changes = append(i.changes, upTo)
	}
	return func() bool {
		upTo()
		i.mu.Lock()
		defer i.mu.Unlock()
		began := len(i.changes) < len(changes)
		i.changes = nil
		return began
	}
}

// due counts one moment, and returns its change if it has one.
func (i *intruder) due(statement bool) func() {
	i.mu.Lock()
	defer i.mu.Unlock()
	if statement && !i.fine || len(i.changes) == 0 {
		return nil
	}
	if i.countdown > 0 {
		i.countdown--
		return nil
	}
	change := i.changes[0]
	i.changes = i.changes[1:]
	return change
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

func (r intrudedReader) ReadMarkers(ctx context.Context, database string, known catalog.DatabaseVersion) (catalog.Markers, error) {
	defer r.intruder.betweenCalls()
	return r.Reader.ReadMarkers(ctx, database, known)
}

func (r intrudedReader) Schemas(ctx context.Context, database string) (catalog.Schemas, error) {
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
