package filedb

import (
	"context"
	"fmt"
	"os"
	"time"

	"schematree/dialects"
)

// watchInterval is how often a file that is read without a lock is checked for writes.
const watchInterval = 20 * time.Millisecond

// Unlocked runs a read that holds no lock. A write could tear such a read, so one ends it with Changing.
func (s State) Unlocked(ctx context.Context, read func(context.Context) error) error {
	if s.Changed() {
		return s.Changing()
	}
	return s.LockedFor(ctx, 0, func() {}, read)
}

// LockedFor runs a read that holds a lock. If it outlasts the budget, unlock is called from another
// goroutine and the read goes on as in Unlocked. So the bound holds when the engine cannot be interrupted.
func (s State) LockedFor(ctx context.Context, budget time.Duration, unlock func(), read func(context.Context) error) error {
	watched, cancel := context.WithCancel(ctx)
	defer cancel()
	done, changed := make(chan struct{}), make(chan bool)
	timer := time.AfterFunc(budget, func() {
		unlock()
		for {
			select {
			case <-done:
				changed <- s.Changed()
				return
			case <-time.After(watchInterval):
			}
			if s.Changed() {
				cancel()
			}
		}
	})
	err := read(watched)
	close(done)
	var torn bool
	if timer.Stop() {
		torn = budget == 0 && s.Changed()
	} else {
		torn = <-changed || watched.Err() != nil
	}
	if torn && ctx.Err() == nil {
		return s.Changing()
	}
	return err
}

// DropLocks ends the locks that an engine has on the file, as closing any descriptor of it does.
func (s State) DropLocks() {
	if file, err := os.Open(s.Path); err == nil {
		file.Close()
	}
}

// Changing is the error of a read that a write has spoilt.
func (s State) Changing() error {
	return &dialects.Error{Class: dialects.Busy, Cause: fmt.Sprintf("%q changed while it was read", s.Path), Next: "try again when its writer has finished"}
}
