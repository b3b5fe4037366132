// Package explorer keeps one database's cached catalog up to date, for any front end.
//
// A Connection publishes immutable States. Reading one takes no lock, and the
// methods that a screen calls (Want, Reread, Check, Rebuild, Cancel) only leave
// a request for the background. A command calls Refresh or Answer instead, and waits.
package explorer

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"
	"time"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/metacache"
	"schematree/metacache/disk"
)

// The defaults of Options.
const (
	DefaultTTL     = 12 * time.Hour
	DefaultHistory = 20
)

// Options are the settings that all connections of a process share.
type Options struct {
	// Store is nil to keep nothing on disk.
	Store *disk.Store
	// Offline forbids contacting the server or opening the file.
	Offline bool
	TTL     time.Duration
	// History is how many versions of the schema are kept.
	History int
	// Watch, if set, is the time between change checks.
	Watch time.Duration
	Trace dialects.Tracer
	// Now is time.Now unless set.
	Now func() time.Time
}

// Connection is one source, its cache, and the work of keeping the two in step.
type Connection struct {
	source  Source
	options Options
	traits  dialects.Traits

	state atomic.Pointer[State]
	// publishing is held while a state's successor is made.
	publishing sync.Mutex

	login   *login
	primary *line
	keeper  keeper

	// refreshing admits one refresh at a time.
	refreshing chan struct{}
	unfinished unfinished

	wants   *queue[catalog.Scope]
	rereads *queue[catalog.Scope]
	checks  *queue[check]
	// opened holds the names of the databases that the user has looked into.
	opened    sync.Map
	lastCheck atomic.Pointer[time.Time]

	// life ends with Close, and work with Cancel too.
	life    context.Context
	end     context.CancelFunc
	work    atomic.Pointer[cancellable]
	started sync.Once
	tasks   sync.WaitGroup
}

type cancellable struct {
	context.Context
	cancel context.CancelFunc
}

// New returns a connection that shows what the cache holds. It reads the
// cache's index and one manifest, and does not touch the database.
func New(source Source, options Options) *Connection {
	options.TTL = cmp.Or(options.TTL, DefaultTTL)
	options.History = cmp.Or(options.History, DefaultHistory)
	if options.Now == nil {
		options.Now = time.Now
	}
	c := &Connection{
		source: source, options: options, traits: source.Target.Dialect().Traits(),
		login:      &login{source: source, trace: options.Trace},
		refreshing: make(chan struct{}, 1),
		unfinished: unfinished{rebuilds: map[string]rebuild{}, slices: map[string]sliceRetries{}},
		wants:      newQueue[catalog.Scope](), rereads: newQueue[catalog.Scope](), checks: newQueue[check](),
	}
	c.primary = newLine(c.login)
	c.life, c.end = context.WithCancel(context.Background())
	c.renewWork()
	c.state.Store(c.restore(metacache.New(source.prefetchesAll())))
	return c
}

// Start begins the background work: the first check or read, the serving of
// requests, and the following of other processes. Later calls do nothing.
func (c *Connection) Start() {
	c.started.Do(func() {
		if c.keeper.slot != nil {
			c.tasks.Go(c.followOthers)
		}
		if c.options.Offline {
			return
		}
		c.checks.add(check{})
		c.tasks.Go(c.scheduleChecks)
		c.tasks.Go(c.serveWants)
		c.tasks.Go(c.serveRereads)
		c.tasks.Go(c.showExpiredUnlessAnswered)
	})
}

// Close stops all work and waits for it. It stores nothing.
func (c *Connection) Close() {
	c.end()
	c.started.Do(func() {})
	c.tasks.Wait()
	if c.source.Close != nil {
		c.source.Close()
	}
}

// Cancel stops the background reads under way, and those that wait their turn.
// They do not resume until the next check.
func (c *Connection) Cancel() {
	c.checks.take()
	c.rereads.take()
	c.renewWork().cancel()
}

// renewWork gives background reads a new context, and returns the one before.
func (c *Connection) renewWork() *cancellable {
	ctx, cancel := context.WithCancel(c.life)
	return c.work.Swap(&cancellable{ctx, cancel})
}

// Source returns what the connection was made for.
func (c *Connection) Source() Source {
	return c.source
}

// Dialect returns the source's engine.
func (c *Connection) Dialect() dialects.Dialect {
	return c.source.Target.Dialect()
}

// TTL is how long a full read stays fresh.
func (c *Connection) TTL() time.Duration {
	return c.options.TTL
}

// now drops the monotonic reading, which stands still while a laptop sleeps.
func (c *Connection) now() time.Time {
	return c.options.Now().Round(0)
}
