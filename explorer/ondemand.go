package explorer

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/explorer/internal/load"
	"schematree/explorer/internal/session"
)

const previewTimeout = 15 * time.Second

func (s *scheduler) prioritize(scope catalog.Scope) {
	if s.conn.options.Offline || s.conn.State().Snapshot.Database(scope.Ref.Database) == nil {
		return
	}
	s.track(catalog.Exactly(scope.Ref.Database))
	s.wanted = append(slices.DeleteFunc(s.wanted, func(other catalog.Scope) bool { return other == scope }), scope)
}

// startNextFill loads what the user looked at last.
func (s *scheduler) startNextFill() {
	state := s.conn.State()
	s.wanted = slices.DeleteFunc(s.wanted, func(scope catalog.Scope) bool {
		db := state.Snapshot.Database(scope.Ref.Database)
		return db == nil || db.Complete() && db.HasAllDetails() || state.WhyNotLoading(scope) != nil
	})
	if s.isFilling || len(s.wanted) == 0 {
		return
	}
	// A run of objects, as left by a moving cursor, takes one read.
	newest, from := s.wanted[len(s.wanted)-1], len(s.wanted)-1
	isAlike := func(scope catalog.Scope) bool {
		return scope.Level == catalog.LevelObject && scope.Ref.Database == newest.Ref.Database
	}
	for from > 0 && isAlike(newest) && isAlike(s.wanted[from-1]) {
		from--
	}
	scopes, ctx := slices.Clone(s.wanted[from:]), s.reads
	s.wanted, s.isFilling = s.wanted[:from], true
	s.spawn(func() func() {
		err := s.conn.fill(ctx, scopes)
		return func() {
			s.isFilling = false
			s.noteOutcome(err, scopes...)
		}
	})
}

func (c *Connection) fill(ctx context.Context, scopes []catalog.Scope) error {
	return c.withWorker(jobCache{isOnDemand: true}, func(worker load.Worker, _ *jobCache) error {
		return session.OrCause(ctx, worker.Fill(ctx, scopes))
	})
}

// noteOutcome shows the failure of a read in place, and leaves a lost connection to the
// next check, which knows how to retry. A cancelled read may simply be asked for again.
func (s *scheduler) noteOutcome(err error, scopes ...catalog.Scope) {
	if err == nil {
		s.failedReads = 0
	}
	if err == nil || errors.Is(err, context.Canceled) {
		return
	}
	s.publish(func(state *State) {
		failures := map[catalog.Scope]error{}
		maps.Copy(failures, state.failures)
		for _, scope := range scopes {
			failures[scope] = err
		}
		state.failures = failures
	})
	if !load.EndsJob(err) {
		return
	}
	// The check may well succeed and take the failure back. The screen then asks
	// again and the read fails again, so each round waits longer than the last.
	s.failedReads++
	switch {
	case s.failedReads == 1:
		s.checkUnasked()
	case s.failedReads <= maxRetries:
		s.checkDue = time.After(retryWait(s.failedReads - 1))
	}
}

// runBeside runs a read beside the queue, where Cancel and Close reach it, and waits for it.
func (c *Connection) runBeside(ctx context.Context, read func(context.Context) error) error {
	result := make(chan error, 1)
	isOpen := c.schedule(func(s *scheduler) {
		ctx, cancel := s.readContext(ctx)
		s.spawn(func() func() {
			defer cancel()
			result <- read(ctx)
			return func() {}
		})
	})
	if !isOpen {
		return context.Canceled
	}
	return <-result
}

// LoadDetails reads the details that objects lack, and waits for them, though
// not for a database that is silent.
func (c *Connection) LoadDetails(ctx context.Context, refs []catalog.Ref) error {
	if c.options.Offline {
		return ErrOffline
	}
	byDatabase := map[string][]catalog.Scope{}
	for _, ref := range refs {
		byDatabase[ref.Database] = append(byDatabase[ref.Database], catalog.ObjectScope(ref))
	}
	return c.runBeside(ctx, func(ctx context.Context) error {
		ctx, stop, err := c.login.GiveUpOnSilence(ctx, LookUpTimeout)
		if err != nil {
			return err
		}
		defer stop()
		for _, scopes := range byDatabase {
			if err := c.fill(ctx, scopes); err != nil {
				c.schedule(func(s *scheduler) { s.noteOutcome(err, scopes...) })
				return err
			}
		}
		return nil
	})
}

// Rows reads a page of a table or view, on a connection of its own. Nothing of it is cached or logged.
func (c *Connection) Rows(ctx context.Context, query dialects.RowQuery) (page dialects.RowPage, err error) {
	if c.options.Offline {
		return page, errors.New("rows are never cached, and the connection is offline")
	}
	tooSlow := &dialects.Error{Class: dialects.TimedOut, Cause: fmt.Sprintf("the preview took longer than %s", previewTimeout)}
	err = c.runBeside(ctx, func(ctx context.Context) error {
		own := c.login.NewRowReader()
		defer own.Hold()()
		return own.Use(ctx, func(ctx context.Context, reader dialects.Reader) (err error) {
			ctx, cancel := context.WithTimeoutCause(ctx, previewTimeout, tooSlow)
			defer cancel()
			rowReader, readsRows := reader.(dialects.RowReader)
			if !readsRows {
				return errors.New("this source holds no rows")
			}
			page, err = rowReader.Rows(ctx, query)
			return session.OrCause(ctx, err)
		})
	})
	return page, err
}
