package explorer

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"schematree/metacache"
	"schematree/metacache/disk"
)

const (
	leaseRetry = 50 * time.Millisecond
	// Checkpoints begin soon, for those who quit early, and then keep their cost small.
	firstCheckpoint = time.Second
	checkpointEvery = 4 * time.Second
	// maxRepairs bounds the restarts of a job that keeps meeting damage.
	maxRepairs = 3
)

// errSuperseded rejects the results of a job that began under an older generation.
var errSuperseded = errors.New("the snapshot was replaced while it was being read")

// job is one piece of reading, with the right to change the snapshot that it began under.
type job struct {
	*Connection
	generation uint64
	// waitsForLease makes the job wait for another process instead of reading live.
	waitsForLease bool

	// mu guards the rest, as databases load side by side.
	mu             sync.Mutex
	usesLease      bool
	unsaved        error
	nextCheckpoint time.Time
}

// runJob runs work, again from the start whenever the snapshot is replaced under it.
func (c *Connection) runJob(waitsForLease bool, work func(*job) error) error {
	defer c.primary.hold()()
	j := &job{Connection: c, waitsForLease: waitsForLease, nextCheckpoint: time.Now().Add(firstCheckpoint)}
	defer func() {
		if j.usesLease {
			c.keeper.leaveLease()
		}
	}()
	for {
		j.generation = c.State().generation
		if err := work(j); !errors.Is(err, errSuperseded) {
			return err
		}
	}
}

// current returns the state, unless the job has been superseded.
func (j *job) current() (*State, error) {
	state := j.State()
	return state, j.admit(state)
}

// admit is the one place where late results are rejected.
func (j *job) admit(state *State) error {
	if state.generation != j.generation {
		return errSuperseded
	}
	return nil
}

// apply publishes a change to the snapshot, which is then due to be saved.
func (j *job) apply(change func(*metacache.Snapshot) (*metacache.Snapshot, error)) error {
	return j.tryPublish(func(s *State) error {
		if err := j.admit(s); err != nil {
			return err
		}
		next, err := change(s.Snapshot)
		if err == nil && next != s.Snapshot {
			s.Snapshot = next
			s.edits++
		}
		return err
	})
}

// claim takes the lease if it is free, so that the job builds on the latest
// commit and can follow it with its own. Without the lease the job reads live.
func (j *job) claim(ctx context.Context) (leased bool, err error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.keeper.slot == nil || j.unsaved != nil {
		return false, nil
	}
	if !j.usesLease {
		j.usesLease = true
		j.keeper.joinLease()
	}
	for {
		switch err := j.keeper.takeLease(ctx); {
		case err == nil:
			j.follow()
			return true, j.admit(j.State())
		case ctx.Err() != nil:
			return false, context.Cause(ctx)
		case !errors.Is(err, disk.ErrHeld):
			j.cannotSave(err)
			return false, nil
		case !j.waitsForLease:
			return false, nil
		}
		j.report(Progress{Stage: StageWait})
		if err := sleep(ctx, leaseRetry); err != nil {
			return false, err
		}
	}
}

// save commits the snapshot if it has changed and the lease can be had. A disk
// that cannot be written is no failure of the job's.
func (j *job) save(ctx context.Context) error {
	// A stored snapshot counts as listed, so an empty one would pass for a server with no databases.
	for j.State().best().Listed && !j.State().isSaved() {
		if leased, err := j.claim(ctx); !leased || err != nil {
			return err
		}
		switch err := j.commit(ctx); {
		case errors.Is(err, disk.ErrRejected):
			// The next claim finds out what happened, and whether the job still stands.
		case err == nil, errors.Is(err, errSuperseded), errors.Is(err, metacache.ErrDamaged), ctx.Err() != nil:
			return orCause(ctx, err)
		default:
			j.mu.Lock()
			j.cannotSave(err)
			j.mu.Unlock()
			return nil
		}
	}
	return nil
}

// checkpoint is save, now and then.
func (j *job) checkpoint(ctx context.Context) error {
	j.mu.Lock()
	due := !time.Now().Before(j.nextCheckpoint)
	if due {
		j.nextCheckpoint = time.Now().Add(checkpointEvery)
	}
	j.mu.Unlock()
	if !due {
		return nil
	}
	return j.save(ctx)
}

func (j *job) cannotSave(err error) {
	j.unsaved = fmt.Errorf("the cache cannot be written: %w", err)
	j.publish(func(s *State) { s.Unsaved = err })
}

func (c *Connection) report(progress Progress) {
	if c.State().Progress != progress {
		c.publish(func(s *State) { s.Progress = progress })
	}
}
