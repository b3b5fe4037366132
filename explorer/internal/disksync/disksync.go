// Package disksync keeps one connection's snapshot in step with the disk: it
// follows other processes' commits, takes the lease, and commits.
package disksync

import (
	"context"
	"errors"

	"golang.org/x/sync/semaphore"

	"schematree/metacache"
	"schematree/metacache/disk"
)

// maxCommitTries bounds the commits of one Save that may be rejected.
const maxCommitTries = 5

// Memory is the connection's side. Its methods are called one at a time, in the
// order in which things happened on disk.
type Memory interface {
	// Snapshot is the one that is shown.
	Snapshot() *metacache.Snapshot
	// Follow takes what another process has committed or cleared.
	Follow(Loaded)
	// Unsaved returns the snapshot that the disk lacks, if there is one, and what
	// to call once it is committed.
	Unsaved() (snapshot *metacache.Snapshot, saved func())
	// Damaged hears that a stored page could not be read. Unlike the others, it may
	// be called from any goroutine, and must not block.
	Damaged()
}

// Loaded is what the disk holds.
type Loaded struct {
	// Snapshot is nil if nothing is stored, or if Damage says why it cannot be read.
	Snapshot *metacache.Snapshot
	Damage   error
	// Cleared says that the cache was cleared since the last look.
	Cleared bool
}

// Sync is a connection's hold on its place on disk. With no slot it does nothing.
type Sync struct {
	slot         *disk.Slot
	memory       Memory
	keepVersions int

	// turn guards the rest. It is held across file access, so a wait for it can be cancelled.
	turn *semaphore.Weighted
	// head is the last one loaded or committed, so the process ignores its own commits.
	head  disk.Head
	lease *disk.Lease
	// isClaimed says that a job keeps the lease between commits.
	isClaimed bool
}

// Open reads the slot's index and manifest, and returns their snapshot as a successor of empty.
func Open(slot *disk.Slot, memory Memory, keepVersions int, empty *metacache.Snapshot) (*Sync, Loaded) {
	s := &Sync{slot: slot, memory: memory, keepVersions: keepVersions, turn: semaphore.NewWeighted(1)}
	var loaded Loaded
	if slot != nil {
		loaded.Snapshot, s.head, loaded.Damage = slot.Load(empty, memory.Damaged)
	}
	return s, loaded
}

func (s *Sync) inTurn(ctx context.Context, work func() error) error {
	if s.slot == nil {
		return nil
	}
	if s.turn.Acquire(ctx, 1) != nil {
		return context.Cause(ctx)
	}
	defer s.turn.Release(1)
	return work()
}

// Follow catches up with what other processes have committed or cleared, unless ctx ends first.
func (s *Sync) Follow(ctx context.Context) {
	_ = s.inTurn(ctx, func() error {
		s.follow()
		return nil
	})
}

func (s *Sync) follow() {
	if s.slot.Head() == s.head {
		return
	}
	snapshot, head, err := s.slot.Load(s.memory.Snapshot(), s.memory.Damaged)
	cleared := head.Generation != s.head.Generation
	s.head = head
	s.memory.Follow(Loaded{Snapshot: snapshot, Damage: err, Cleared: cleared})
}

// Claim takes the lease and keeps it until Release, so that a job builds on the
// latest commit and can follow it with its own. It fails with disk.ErrHeld if
// another process has it. One job at a time may claim.
func (s *Sync) Claim(ctx context.Context) error {
	return s.inTurn(ctx, func() error {
		s.isClaimed = true
		return s.takeLease(ctx)
	})
}

// Release ends a Claim.
func (s *Sync) Release() {
	_ = s.inTurn(context.Background(), func() error {
		s.isClaimed = false
		s.dropLease()
		return nil
	})
}

// Save commits what is unsaved. It fails with disk.ErrHeld if another process has the lease.
func (s *Sync) Save(ctx context.Context) error {
	return s.inTurn(ctx, func() (err error) {
		for range maxCommitTries {
			err = s.commit(ctx)
			isRejected := errors.Is(err, disk.ErrRejected)
			if isRejected || !s.isClaimed {
				s.dropLease()
			}
			if !isRejected {
				break
			}
		}
		return err
	})
}

func (s *Sync) commit(ctx context.Context) error {
	if snapshot, _ := s.memory.Unsaved(); snapshot == nil {
		return nil
	}
	if err := s.takeLease(ctx); err != nil {
		return err
	}
	// Taking the lease may have brought a newer commit, which leaves nothing to save.
	snapshot, saved := s.memory.Unsaved()
	if snapshot == nil {
		return nil
	}
	head, err := s.lease.Commit(ctx, disk.Commit{Snapshot: snapshot, Generation: s.head.Generation, KeepVersions: s.keepVersions})
	if err != nil {
		return err
	}
	s.head = head
	saved()
	return nil
}

func (s *Sync) takeLease(ctx context.Context) (err error) {
	if s.lease == nil {
		if s.lease, err = s.slot.Acquire(ctx); err != nil {
			return err
		}
	}
	s.follow()
	return nil
}

func (s *Sync) dropLease() {
	if s.lease != nil {
		s.lease.Release()
		s.lease = nil
	}
}
