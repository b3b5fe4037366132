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

// Unlocked runs a read that holds no lock. A write could tear such a read, so one ends it with ChangedError.
func (s State) Unlocked(ctx context.Context, read func(context.Context) error) error {
	if s.Changed() {
		return s.ChangedError()
	}
	return s.watch(ctx, read, func(<-chan struct{}) bool { return true })
}

// LockedFor runs a read that holds a lock. If it outlasts the budget, unlock is called from another
// goroutine and the read goes on as in Unlocked. So the bound holds when the engine cannot be interrupted.
func (s State) LockedFor(ctx context.Context, budget time.Duration, unlock func(), read func(context.Context) error) error {
	return s.watch(ctx, read, func(done <-chan struct{}) bool {
		select {
		case <-done:
			return false
		case <-time.After(budget):
			unlock()
			return true
		}
	})
}

// watch runs read, and cancels it if the file is written. It begins to look once
// awaitUnlock returns true, which is false if the read was done under its lock.
func (s State) watch(ctx context.Context, read func(context.Context) error, awaitUnlock func(done <-chan struct{}) bool) error {
	watched, cancel := context.WithCancel(ctx)
	defer cancel()
	done, torn := make(chan struct{}), make(chan bool)
	go func() {
		isTorn := awaitUnlock(done) && s.changesBefore(done)
		cancel()
		torn <- isTorn
	}()
	err := read(watched)
	close(done)
	if isTorn := <-torn; isTorn && ctx.Err() == nil {
		return s.ChangedError()
	}
	return err
}

// changesBefore waits until the file is written or done is closed, and reports whether it was written.
func (s State) changesBefore(done <-chan struct{}) bool {
	for {
		select {
		case <-done:
			return s.Changed()
		case <-time.After(watchInterval):
		}
		if s.Changed() {
			return true
		}
	}
}

// DropLocks ends the locks that an engine has on the file, as closing any descriptor of it does.
func (s State) DropLocks() {
	if file, err := os.Open(s.Path); err == nil {
		file.Close()
	}
}

// ChangedError is the error of a read during which the file was written.
func (s State) ChangedError() error {
	return &dialects.Error{Class: dialects.Busy, Cause: fmt.Sprintf("%q changed while it was read", s.Path), Next: "try again when its writer has finished"}
}
