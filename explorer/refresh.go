package explorer

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/metacache"
)

// Request says how thorough a refresh must be. The zero Request is a change check.
type Request struct {
	// Full reads everything again, whatever the markers say.
	Full bool
	// Asked marks the user's own request. It also retries a refused login and
	// relationships that were unavailable, and verifies the stored pages.
	Asked bool
	// Wait waits for another process that is refreshing, instead of reading live.
	Wait bool
	// Patience, if set, gives up on a database that has not answered by then.
	Patience time.Duration
	// Databases are brought up to date along with the prefetched ones.
	Databases []string

	// only, if set, is the one database to refresh.
	only string
}

// Report is the outcome of a refresh.
type Report struct {
	Snapshot *metacache.Snapshot
	// Reason is why something was read, or Unchanged.
	Reason  metacache.Reason
	Changes []metacache.Change
	// Unsaved is why the result could not be stored, if it could not.
	Unsaved error
	// Unreached, from Answer, is why the answer comes from the cache unchecked.
	Unreached error
}

// Refresh brings the prefetched and opened databases up to date, reading only
// what changed, and commits the result. After a failure the cache still stands,
// and the next refresh goes on from where this one stopped.
func (c *Connection) Refresh(ctx context.Context, request Request) (Report, error) {
	if c.options.Offline {
		return Report{Snapshot: c.State().Snapshot}, errors.New("a refresh needs the database; run it without --offline")
	}
	select {
	case c.refreshing <- struct{}{}:
		defer func() { <-c.refreshing }()
	case <-ctx.Done():
		return Report{Snapshot: c.State().Snapshot}, context.Cause(ctx)
	}
	c.lastCheck.Store(new(c.now()))
	if request.Asked {
		c.login.refusal.Store(nil)
	}

	c.follow()
	r := &refresh{request: request, before: c.State().best()}
	if request.Asked && !request.Full {
		r.before.Verify()
	}
	err := c.withPatience(ctx, request.Patience, func(ctx context.Context) error {
		return c.runJob(request.Wait, func(j *job) error {
			r.job = j
			return r.runRepairing(ctx)
		})
	})
	return r.conclude(c, err), err
}

// withPatience ends read's context if the database has not answered in time.
func (c *Connection) withPatience(ctx context.Context, patience time.Duration, read func(context.Context) error) error {
	if patience == 0 {
		return read(ctx)
	}
	// A password command may be waiting for a person, which is not the database's silence.
	if _, err := c.login.access(ctx); err != nil {
		return err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	answers := c.login.answers.Load()
	defer time.AfterFunc(patience, func() {
		if c.login.answers.Load() == answers {
			cancel(c.login.silence(patience))
		}
	}).Stop()
	return read(ctx)
}

// refresh is one call of Refresh.
type refresh struct {
	*job
	request Request
	before  *metacache.Snapshot

	// outcome guards the rest, as databases load side by side.
	outcome sync.Mutex
	reason  metacache.Reason
	// The list of databases is known to be as cached if some pulse stood still and none moved.
	pulseStood, pulseMoved bool
}

// runRepairing runs again after damage. A commit stops at the first damaged
// database that it meets, so all are verified before the next try.
func (r *refresh) runRepairing(ctx context.Context) error {
	for repairs := 0; ; repairs++ {
		err := r.run(ctx)
		if !errors.Is(err, metacache.ErrDamaged) || repairs == maxRepairs {
			return err
		}
		// The files may be gone because the cache was cleared.
		r.follow()
		state, err := r.current()
		if err != nil {
			return err
		}
		state.best().Verify()
	}
}

func (r *refresh) run(ctx context.Context) error {
	r.unfinished.keepOnly(r.generation)
	if !r.State().Snapshot.Complete() {
		if err := r.listDatabases(ctx); err != nil {
			return err
		}
	}
	err := r.loadTracked(ctx)
	if ctx.Err() != nil || errors.Is(err, errSuperseded) || errors.Is(err, metacache.ErrDamaged) {
		return orCause(ctx, cmp.Or(err, ctx.Err()))
	}
	if err := r.apply(func(s *metacache.Snapshot) (*metacache.Snapshot, error) { return s.WithoutLostDatabases(), nil }); err != nil {
		return err
	}
	if err := r.save(ctx); err != nil {
		return err
	}
	// The pulses vouch for the list of databases in memory, which must be the stored one.
	if state := r.State(); r.keeper.slot != nil && err == nil && r.reason == metacache.Unchanged && state.isSaved() {
		_ = r.keeper.slot.NoteChecks(state.Snapshot) // Without the note, the next check costs a little more.
	}
	return err
}

// loadTracked loads the databases, lists them, and loads any that are new. The
// list is read after the pulses that will vouch for it.
func (r *refresh) loadTracked(ctx context.Context) (failure error) {
	loaded := map[string]bool{}
	for names := r.tracked(); ; {
		r.pulseStood, r.pulseMoved = false, false
		err := r.loadAll(ctx, names)
		if !endsJob(err) {
			failure, err = cmp.Or(failure, err), nil
			if r.pulseMoved || !r.pulseStood {
				err = r.listDatabases(ctx)
			}
		}
		if err != nil {
			if r.pulseMoved {
				r.publish(func(s *State) { s.Snapshot = s.Snapshot.WithoutPulses() })
			}
			return err
		}
		for _, name := range names {
			loaded[name] = true
		}
		if names = slices.DeleteFunc(r.tracked(), func(name string) bool { return loaded[name] }); len(names) == 0 {
			return failure
		}
	}
}

func (r *refresh) listDatabases(ctx context.Context) error {
	r.report(Progress{Stage: StageDatabases})
	listed, err := ask(ctx, r.primary, func(ctx context.Context, reader dialects.Reader) ([]catalog.Database, error) {
		all, err := reader.Databases(ctx)
		return r.source.chosen(all), err
	})
	if err != nil {
		return err
	}
	r.reached()
	return r.apply(func(s *metacache.Snapshot) (*metacache.Snapshot, error) { return s.SetDatabases(listed), nil })
}

// reached takes back the last failure, now that the database has answered.
func (r *refresh) reached() {
	if r.State().Err != nil {
		r.publish(func(s *State) { s.Err, s.RetryAt = nil, time.Time{} })
	}
}

// tracked names the databases to bring up to date, the prefetched ones first. A
// damaged one is always among them, as no commit can copy it.
func (r *refresh) tracked() []string {
	snapshot := r.State().Snapshot
	others := slices.DeleteFunc(slices.Clone(snapshot.Databases), snapshot.Prefetches)
	var names []string
	for _, d := range append(snapshot.Prefetched(), others...) {
		_, opened := r.opened.Load(d.Name)
		wanted := opened || snapshot.Prefetches(d) || slices.Contains(r.request.Databases, d.Name)
		if r.request.only != "" {
			wanted = r.request.only == d.Name
		}
		if !d.Barred && (wanted || d.Damaged()) {
			names = append(names, d.Name)
		}
	}
	return names
}

// note keeps the weightiest of the reasons for which the databases were read.
func (r *refresh) note(reason metacache.Reason, pulseStood bool) {
	r.outcome.Lock()
	defer r.outcome.Unlock()
	if r.reason == metacache.Unchanged || r.reason == metacache.SchemaChanged && reason != metacache.Unchanged {
		r.reason = reason
	}
	r.pulseStood, r.pulseMoved = r.pulseStood || pulseStood, r.pulseMoved || !pulseStood
}

func (r *refresh) conclude(c *Connection, err error) Report {
	report := Report{Reason: r.reason}
	if r.job != nil {
		report.Unsaved = r.unsaved
	}
	cancelled := errors.Is(err, context.Canceled)
	if cancelled {
		c.unfinished.dropDrafts()
	}
	c.publish(func(s *State) {
		s.Progress, s.RetryAt = Progress{}, time.Time{}
		switch {
		case err == nil:
			s.Err, s.failures = nil, nil
			s.raise(Refreshed)
		case cancelled:
			s.Snapshot = s.best()
		default:
			s.Err, s.Snapshot = err, s.best()
		}
		report.Snapshot, report.Changes = s.Snapshot, s.announce(r.before)
	})
	// Markers may move with nothing to show for it, and a followed commit brings changes without a read.
	if report.Reason == metacache.Unchanged || report.Reason == metacache.SchemaChanged {
		if report.Reason = metacache.Unchanged; len(report.Changes) > 0 {
			report.Reason = metacache.SchemaChanged
		} else if !r.before.Complete() {
			report.Reason = metacache.FirstRead
		}
	}
	return report
}
