package explorer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"schematree/dialects"
	"schematree/metacache"
	"schematree/metacache/disk"
)

const (
	followEvery = 500 * time.Millisecond
	// expiredGrace is how long an expired snapshot stays hidden while the database is silent.
	expiredGrace = 300 * time.Millisecond
)

// keeper is a connection's hold on its place on disk.
type keeper struct {
	// slot is nil when nothing is kept.
	slot *disk.Slot
	// damagedAtStart says that the connection began empty because its manifest could not be read.
	damagedAtStart bool

	mu sync.Mutex
	// head is the last one loaded or committed, so the process ignores its own commits.
	head disk.Head
	// lease is shared by the jobs that have joined it.
	lease  *disk.Lease
	joined int
}

// restore returns a connection's first state.
func (c *Connection) restore(empty *metacache.Snapshot) *State {
	state := &State{Revision: 1, Snapshot: empty, stored: empty, Offline: c.options.Offline, superseded: make(chan struct{})}
	var stored *metacache.Snapshot
	var err error
	if c.options.Store != nil {
		c.keeper.slot = c.options.Store.Slot(c.source.Identity(), c.source.label())
		stored, c.keeper.head, err = c.keeper.slot.Load(empty, c.repair)
		c.keeper.damagedAtStart = err != nil
	}
	switch {
	case stored == nil && state.Offline:
		state.Err = c.nothingCached(err)
	case stored != nil && state.Offline:
		state.Snapshot, state.stored = stored, stored
	case stored != nil:
		state.Snapshot, state.stored = stored.WithoutExpired(c.now(), c.options.TTL), stored
	}
	return state
}

func (c *Connection) nothingCached(damage error) error {
	cause := "nothing is cached for " + c.source.Name
	if damage != nil {
		cause = fmt.Sprintf("the cache of %s is damaged", c.source.Name)
	}
	return &dialects.Error{Class: dialects.Missing, Cause: cause, Next: "open it once without --offline"}
}

// repair asks for a check, which rebuilds whichever database has met damage.
func (c *Connection) repair() {
	c.checks.add(check{})
}

func (c *Connection) showExpiredUnlessAnswered() {
	if state := c.State(); state.best() == state.Snapshot || sleep(c.life, expiredGrace) != nil {
		return
	}
	c.publish(func(s *State) {
		if c.login.answers.Load() == 0 {
			s.Snapshot = s.best()
		}
	})
}

func (c *Connection) followOthers() {
	for sleep(c.life, followEvery) == nil {
		c.follow()
	}
}

// follow catches up with what other processes have committed or cleared.
func (c *Connection) follow() {
	k := &c.keeper
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.slot == nil || k.slot.Head() == k.head {
		return
	}
	stored, head, err := k.slot.Load(c.State().Snapshot, c.repair)
	cleared := head.Generation != k.head.Generation
	k.head = head
	needsCheck := false
	c.publish(func(s *State) {
		before, unsaved := s.best(), !s.isSaved()
		s.stored = cmp.Or(stored, s.Snapshot.Cleared())
		switch {
		case cleared:
			s.replace(Invalidated)
		case stored == nil:
			// Memory now has the only copy, so the next check saves it.
			s.edits++
		case unsaved && !stored.Complete():
			// Another's checkpoint is no better than what was read here.
		default:
			s.replace(ExternalRefresh)
			s.announce(before)
			// What was read live may have been newer than the commit.
			needsCheck = unsaved
		}
		if s.Offline {
			if s.Err = nil; !s.Snapshot.Listed {
				s.Err = c.nothingCached(err)
			}
		}
	})
	if cleared || needsCheck {
		c.checks.add(check{})
	}
}

// replace drops memory for what the disk holds, and voids the reads in flight.
func (s *State) replace(why Event) {
	s.Snapshot, s.savedEdits, s.failures = s.stored, s.edits, nil
	s.generation++
	s.raise(why)
}

// commit stores the snapshot under the connection's lease.
func (j *job) commit(ctx context.Context) error {
	k := &j.keeper
	k.mu.Lock()
	defer k.mu.Unlock()
	state, err := j.current()
	if err != nil {
		return err
	}
	if k.lease == nil {
		return disk.ErrRejected
	}
	snapshot := state.best()
	head, err := k.lease.Commit(ctx, disk.Commit{Snapshot: snapshot, Generation: k.head.Generation, KeepVersions: j.options.History})
	if errors.Is(err, disk.ErrRejected) {
		k.dropLease()
	}
	if err != nil {
		return err
	}
	k.head = head
	j.publish(func(s *State) { s.stored, s.savedEdits, s.Unsaved = snapshot, state.edits, nil })
	return nil
}

func (k *keeper) joinLease() {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.joined++
}

func (k *keeper) takeLease(ctx context.Context) (err error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.lease == nil {
		k.lease, err = k.slot.Acquire(ctx)
	}
	return err
}

func (k *keeper) leaveLease() {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.joined--; k.joined == 0 {
		k.dropLease()
	}
}

func (k *keeper) dropLease() {
	if k.lease != nil {
		k.lease.Release()
		k.lease = nil
	}
}
