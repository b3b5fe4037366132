package explorer

import (
	"context"
	"errors"
	"time"

	"schematree/metacache"
	"schematree/metacache/disk"
)

// Checkpoints begin soon, for those who quit early, and then keep their cost small.
const (
	firstCheckpoint = time.Second
	checkpointEvery = 4 * time.Second
)

// saver is the scheduler's record of the commits that no job waits for:
// checkpoints, what was read on demand, and what a cancelled job had read.
type saver struct {
	isSaving bool
	// triedEdits is the state's count of edits at the last try, so a failure is not repeated.
	triedEdits uint64
	// checkpointDue is nil once the running job's next checkpoint may be taken.
	checkpointDue <-chan time.Time
	// hasReadOnDemand says that Close must store what is unsaved.
	hasReadOnDemand bool
}

func (s *scheduler) startSaveIfDue() {
	state, saver := s.conn.State(), &s.saver
	if s.conn.slot == nil || saver.isSaving || state.isSaved() {
		return
	}
	isNew := state.edits != saver.triedEdits
	switch {
	case s.phase == closing:
		if s.goroutines > 0 || !saver.hasReadOnDemand {
			return
		}
		saver.hasReadOnDemand = false
	case s.running != nil:
		// A complete snapshot waits for the job's own commit, so that history gains one version.
		if !isNew || saver.checkpointDue != nil || state.Snapshot.Complete() {
			return
		}
		saver.checkpointDue = time.After(checkpointEvery)
	case !isNew:
		return
	}
	saver.isSaving, saver.triedEdits = true, state.edits
	s.spawn(func() func() {
		// It takes moments, so even Close lets it finish.
		err := s.conn.disk.Save(context.Background())
		return func() {
			saver.isSaving = false
			_ = s.noteSaveFailure(err)
		}
	})
}

// noteSaveFailure publishes and returns a failure of the disk itself. Another
// process's lease is none, and damage is mended by the check that it sets off.
func (s *scheduler) noteSaveFailure(err error) error {
	if err == nil || errors.Is(err, disk.ErrHeld) || errors.Is(err, metacache.ErrDamaged) {
		return nil
	}
	s.publish(func(state *State) { state.Unsaved = err })
	return err
}
