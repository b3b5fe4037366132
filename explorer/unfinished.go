package explorer

import (
	"sync"
	"sync/atomic"
	"time"

	"schematree/metacache"
)

// Relationships that are missing or failed get this many retries in the life of a connection.
const (
	maxSliceRetries = 2
	sliceRetryGap   = 5 * time.Minute
)

// unfinished is what one refresh leaves for the next, by database.
type unfinished struct {
	mu         sync.Mutex
	generation uint64
	rebuilds   map[string]rebuild
	slices     map[string]sliceRetries
}

// rebuild is a database being read from empty, beside the snapshot.
type rebuild struct {
	beside *atomic.Pointer[metacache.Database]
	reason metacache.Reason
}

type sliceRetries struct {
	used int
	// due is when the next may be taken.
	due time.Time
}

// keepOnly drops the rebuilds that began under another generation.
func (u *unfinished) keepOnly(generation uint64) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.generation != generation {
		u.generation = generation
		clear(u.rebuilds)
	}
}

func (u *unfinished) draft(database string) (rebuild, bool) {
	u.mu.Lock()
	defer u.mu.Unlock()
	resumed, ok := u.rebuilds[database]
	return resumed, ok
}

func (u *unfinished) keepDraft(database string, draft rebuild) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.rebuilds[database] = draft
}

func (u *unfinished) dropDraft(database string) {
	u.mu.Lock()
	defer u.mu.Unlock()
	delete(u.rebuilds, database)
}

func (u *unfinished) dropDrafts() {
	u.mu.Lock()
	defer u.mu.Unlock()
	clear(u.rebuilds)
}

func (u *unfinished) sliceFailed(database string, now time.Time) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.slices[database] = sliceRetries{used: u.slices[database].used, due: now.Add(sliceRetryGap)}
}

// takeSliceRetry uses up a retry, if one is left and due.
func (u *unfinished) takeSliceRetry(database string, now time.Time) bool {
	u.mu.Lock()
	defer u.mu.Unlock()
	retries := u.slices[database]
	if retries.used >= maxSliceRetries || now.Before(retries.due) {
		return false
	}
	u.slices[database] = sliceRetries{used: retries.used + 1, due: now.Add(sliceRetryGap)}
	return true
}

// nextSliceRetry returns how long it is until a missing or failed slice of the snapshot is due, or zero.
func (u *unfinished) nextSliceRetry(snapshot *metacache.Snapshot, now time.Time) time.Duration {
	u.mu.Lock()
	defer u.mu.Unlock()
	var soonest time.Duration
	for name, retries := range u.slices {
		if d := snapshot.Database(name); d != nil && d.Slice.Status.IsRetried() && retries.used < maxSliceRetries {
			soonest = sooner(soonest, retries.due.Sub(now))
		}
	}
	return soonest
}
