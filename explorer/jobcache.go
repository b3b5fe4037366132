package explorer

import (
	"context"
	"errors"
	"fmt"
	"time"

	"schematree/dialects/catalog"
	"schematree/explorer/internal/load"
	"schematree/metacache"
	"schematree/metacache/disk"
)

const leaseRetry = 50 * time.Millisecond

var errAnotherServer = fmt.Errorf("another server answered: %w", load.ErrSuperseded)

// jobCache is one attempt's right to change the snapshot that it began under. It
// implements load.Cache by handing each result to the scheduler.
type jobCache struct {
	conn       *Connection
	generation uint64
	// waitsForLease makes the job wait for another process instead of reading live.
	waitsForLease bool
	// isOnDemand says that the job reads what the user has opened.
	isOnDemand bool
	// cannotSave, which belongs to the scheduler, is why the disk has failed this job.
	cannotSave error
}

// state is the one place where a job is found to be too late.
func (j *jobCache) state() (*State, error) {
	state := j.conn.State()
	if state.generation != j.generation {
		return nil, load.ErrSuperseded
	}
	return state, nil
}

// handIn runs accept on the scheduler, unless the job is too late.
func (j *jobCache) handIn(accept func(*scheduler)) (err error) {
	j.conn.schedule(func(s *scheduler) {
		_, err = j.state()
		if err == nil {
			accept(s)
		}
	})
	return err
}

func (j *jobCache) Snapshot() (*metacache.Snapshot, error) {
	state, err := j.state()
	if err != nil {
		return nil, err
	}
	return state.Snapshot, nil
}

func (j *jobCache) Previous(name string) *metacache.Database {
	state := j.conn.State()
	db := state.Snapshot.Database(name)
	if db == nil || state.Snapshot.Server.Differs(state.stored.Server) {
		return db
	}
	return db.FallBackTo(state.stored)
}

func (j *jobCache) Swap(old, next *metacache.Database) (swapped bool, err error) {
	err = j.Edit(func(snapshot *metacache.Snapshot) *metacache.Snapshot {
		swapped = snapshot.Database(old.Name) == old
		if !swapped {
			return snapshot
		}
		return snapshot.With(next)
	})
	return swapped, err
}

func (j *jobCache) Edit(change func(*metacache.Snapshot) *metacache.Snapshot) error {
	return j.handIn(func(s *scheduler) {
		shown := j.conn.State().Snapshot
		if next := change(shown); next != shown {
			s.publish(func(state *State) { state.Snapshot, state.edits = next, state.edits+1 })
			s.saver.hasReadOnDemand = s.saver.hasReadOnDemand || j.isOnDemand
		}
	})
}

func (j *jobCache) Annotate(change func(*metacache.Snapshot) *metacache.Snapshot) error {
	return j.handIn(func(s *scheduler) {
		s.publish(func(state *State) { state.Snapshot = change(state.Snapshot) })
	})
}

func (j *jobCache) CheckServer(id catalog.ServerID) error {
	snapshot, err := j.Snapshot()
	if err != nil || len(id) == 0 || len(snapshot.Server) > 0 && !snapshot.Server.Differs(id) {
		return err
	}
	var isAnother bool
	err = j.handIn(func(s *scheduler) { isAnother = s.meetServer(id) })
	if isAnother {
		return errAnotherServer
	}
	return err
}

// meetServer records the first server that answers, and starts anew for another.
func (s *scheduler) meetServer(id catalog.ServerID) (isAnother bool) {
	shown := s.conn.State().Snapshot
	switch {
	case len(shown.Server) == 0:
		s.publish(func(state *State) { state.Snapshot, state.edits = shown.WithServer(id), state.edits+1 })
	case shown.Server.Differs(id):
		s.publish(func(state *State) { state.replaceWith(shown.Cleared().WithServer(id), Invalidated) })
		if s.running == nil || !s.running.coversConnection() {
			s.checkUnasked()
		}
		return true
	}
	return false
}

// Claim lets the job read live if another process has the lease, or the disk cannot be written.
func (j *jobCache) Claim(ctx context.Context) error {
	return j.useDisk(ctx, j.conn.disk.Claim)
}

// save commits the snapshot if it has changed and the lease can be had.
func (j *jobCache) save(ctx context.Context) error {
	return j.useDisk(ctx, j.conn.disk.Save)
}

// useDisk runs an action that needs the lease. A disk that cannot be written is no failure of the job's.
func (j *jobCache) useDisk(ctx context.Context, action func(context.Context) error) error {
	if j.unsaved() != nil {
		return nil
	}
	err := action(ctx)
	for errors.Is(err, disk.ErrHeld) && j.waitsForLease {
		j.Report(Progress{Stage: StageWait})
		if err := sleep(ctx, leaseRetry); err != nil {
			return err
		}
		err = action(ctx)
	}
	switch {
	case err != nil && ctx.Err() != nil:
		return context.Cause(ctx)
	case errors.Is(err, metacache.ErrDamaged):
		return err
	}
	return j.handIn(func(s *scheduler) { j.cannotSave = s.noteSaveFailure(err) })
}

func (j *jobCache) unsaved() (err error) {
	j.conn.schedule(func(*scheduler) { err = j.cannotSave })
	return err
}

func (j *jobCache) Report(progress Progress) {
	if j.conn.State().Progress != progress {
		j.notify(func(state *State) { state.Progress = progress })
	}
}

func (j *jobCache) Reached() {
	if j.conn.State().Err != nil {
		j.notify(func(state *State) { state.Err, state.RetryAt = nil, time.Time{} })
	}
}

func (j *jobCache) Recovering() {
	j.notify(func(state *State) { state.raise(Recovery) })
}

// notify publishes news of the job that leaves the snapshot alone, and so is never too late.
func (j *jobCache) notify(change func(*State)) {
	j.conn.schedule(func(s *scheduler) { s.publish(change) })
}
