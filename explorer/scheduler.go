package explorer

import (
	"context"
	"slices"
	"time"

	"schematree/dialects/catalog"
)

const (
	followEvery = 500 * time.Millisecond
	// expiredGrace is how long an expired snapshot stays hidden while the database is silent.
	expiredGrace = 300 * time.Millisecond
)

// scheduler decides what a connection does next. Its fields belong to the
// goroutine of run, which never waits for a database, a file or a page.
//
// Jobs that replace cached data run one at a time, so an older read never lands
// on a newer one. Reads that only add what is missing, and previews, run beside them.
type scheduler struct {
	conn  *Connection
	phase phase
	// life ends with Close, and reads with Cancel too. Every job's context descends from reads.
	life, reads       context.Context
	endLife, endReads context.CancelFunc
	// goroutines counts those from spawn that have not reported back.
	goroutines int

	queue []*job
	// running is nil between jobs.
	running *job
	// wanted holds what the user has looked at and is not being loaded yet, oldest first.
	wanted    []catalog.Scope
	isFilling bool
	tracked   []catalog.Ident

	resume resumable
	// cacheWasLost says that the connection began empty because its manifest could not be read.
	cacheWasLost bool
	lastCheck    time.Time
	// These count the checks, and the reads of one scope, that have failed in a row.
	failedChecks, failedReads int
	saver                     saver

	// The timers are nil when they are not set.
	checkDue, graceOver <-chan time.Time
}

// phase is where a connection is in its life.
type phase uint8

const (
	// onRequest does only what it is asked to, as for a command.
	onRequest phase = iota
	started
	closing
)

func newScheduler(conn *Connection, cacheWasLost bool) *scheduler {
	s := &scheduler{conn: conn, cacheWasLost: cacheWasLost}
	s.life, s.endLife = context.WithCancel(context.Background())
	s.reads, s.endReads = context.WithCancel(s.life)
	return s
}

func (s *scheduler) run() {
	defer close(s.conn.closed)
	for s.phase != closing || s.goroutines > 0 {
		select {
		case action := <-s.conn.inbox:
			action(s)
		case <-s.conn.damaged:
			s.checkUnasked()
		case <-s.checkDue:
			s.checkDue = nil
			s.checkUnasked()
		case <-s.saver.checkpointDue:
			s.saver.checkpointDue = nil
		case <-s.graceOver:
			s.showExpiredIfSilent()
		}
		s.startNextJob()
		s.startNextFill()
		s.startSaveIfDue()
	}
}

// spawn runs work in a goroutine, and then the function that it returns on the scheduler.
func (s *scheduler) spawn(work func() (finish func())) {
	s.goroutines++
	go func() {
		finish := work()
		s.conn.inbox <- func(s *scheduler) {
			s.goroutines--
			finish()
		}
	}()
}

// publish is the one place where states are made.
func (s *scheduler) publish(change func(*State)) {
	last := s.conn.State()
	next := *last
	next.Revision++
	next.outdated = make(chan struct{})
	change(&next)
	s.conn.state.Store(&next)
	close(last.outdated)
}

func (s *scheduler) start() {
	if s.phase != onRequest {
		return
	}
	s.phase = started
	s.checkUnasked()
	if state := s.conn.State(); state.withStoredFallback() != state.Snapshot {
		s.graceOver = time.After(expiredGrace)
	}
	if s.conn.slot == nil {
		return
	}
	conn, life := s.conn, s.life
	s.spawn(func() func() {
		for sleep(life, followEvery) == nil {
			conn.disk.Follow(life)
		}
		return func() {}
	})
}

func (s *scheduler) showExpiredIfSilent() {
	if s.conn.login.Replies() == 0 {
		s.publish(func(state *State) { state.Snapshot = state.withStoredFallback() })
	}
}

// addTracked reports whether the name is new.
func (s *scheduler) addTracked(database catalog.Ident) bool {
	if slices.Contains(s.tracked, database) {
		return false
	}
	s.tracked = append(s.tracked, database)
	return true
}

func (s *scheduler) track(database catalog.Ident) {
	if !s.addTracked(database) {
		return
	}
	snapshot := s.conn.State().Snapshot
	if db := snapshot.ResolveDatabase(s.conn.settings.Traits.Policy, database); db == nil || !snapshot.Prefetches(db) {
		s.checkUnasked()
	}
}

func (s *scheduler) cancel() {
	s.endReads()
	s.reads, s.endReads = context.WithCancel(s.life)
	s.wanted = nil
	s.dropCancelled()
	// The timer fired, its check was queued behind a reread, and was dropped just now.
	// No refresh will end and set the timer again, so watching would stop.
	isRetryDropped := s.checkDue == nil
	if isRetryDropped {
		s.scheduleNextCheck(nil)
	}
	// There is always a new state, on which a screen asks again for what it still shows.
	s.publish(func(state *State) {
		if isRetryDropped {
			state.RetryAt = time.Time{}
		}
	})
}

func (s *scheduler) close() {
	s.phase = closing
	s.endLife()
	s.cancel()
}

// readContext returns a context that ends with ctx, and with Cancel and Close.
func (s *scheduler) readContext(ctx context.Context) (context.Context, context.CancelFunc) {
	read, cancel := context.WithCancelCause(s.reads)
	stop := context.AfterFunc(ctx, func() {
		cancel(context.Cause(ctx))
		s.conn.schedule((*scheduler).dropCancelled)
	})
	if ctx.Err() != nil {
		cancel(context.Cause(ctx))
	}
	return read, func() {
		stop()
		cancel(nil)
	}
}

// sleep waits, unless ctx ends first.
func sleep(ctx context.Context, duration time.Duration) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(duration):
		return nil
	}
}
