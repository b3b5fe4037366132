package load

import (
	"sync/atomic"

	"schematree/metacache"
)

// step is one change to a database. It has no effects, as it may be run again.
type step func(*metacache.Database) (*metacache.Database, error)

// sink is where the steps of one database's read go.
type sink interface {
	database() (*metacache.Database, error)
	update(change step) error
}

// liveSink publishes each step, so the tree fills as it is read.
type liveSink struct {
	cache Cache
	name  string
}

func (s liveSink) database() (*metacache.Database, error) {
	snapshot, err := s.cache.Snapshot()
	if err != nil {
		return nil, err
	}
	if db := snapshot.Database(s.name); db != nil {
		return db, nil
	}
	// It has gone from the list, so the job must see what is left to do.
	return nil, ErrSuperseded
}

// update encodes outside the scheduler. If a table that was opened on demand
// lands meanwhile, the swap fails, and the step is taken again on top of it.
func (s liveSink) update(change step) error {
	for {
		old, err := s.database()
		if err != nil {
			return err
		}
		next, err := change(old)
		if err != nil || next == old {
			return err
		}
		swapped, err := s.cache.Swap(old, next)
		if swapped || err != nil {
			return err
		}
	}
}

// stagedSink gathers the steps out of sight, so that the database that is shown
// stays until its successor is whole. Its updates must not overlap.
type stagedSink struct {
	cache Cache
	// staged is read for the next batch while the last is being applied.
	staged atomic.Pointer[metacache.Database]
}

func newStagedSink(cache Cache, start *metacache.Database) *stagedSink {
	s := &stagedSink{cache: cache}
	s.staged.Store(start)
	return s
}

func (s *stagedSink) database() (*metacache.Database, error) {
	_, err := s.cache.Snapshot()
	return s.staged.Load(), err
}

func (s *stagedSink) update(change step) error {
	db, err := s.database()
	if err != nil {
		return err
	}
	if db, err = change(db); err != nil {
		return err
	}
	s.staged.Store(db)
	return nil
}
