// Package load reads a database's catalog into a snapshot: all that has changed
// (Refresh), one scope again (Reread), or just what is missing (Fill).
//
// It knows nothing of queues, timers or files. Each result goes to a Cache,
// which may reject it as too late.
package load

import (
	"context"
	"errors"
	"time"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/explorer/internal/session"
	"schematree/metacache"
)

// ErrSuperseded rejects the results of a job whose snapshot has been replaced,
// as by a clear. The job must start again.
var ErrSuperseded = errors.New("the snapshot was replaced while it was being read")

// Cache is one job's access to the connection's snapshot. Any method that
// returns an error may return ErrSuperseded.
type Cache interface {
	Snapshot() (*metacache.Snapshot, error)
	// Previous is the best copy of a database, from memory or the disk, or nil if it is not listed.
	Previous(name string) *metacache.Database
	// Swap puts next in the place of old, unless another job has replaced old meanwhile.
	Swap(old, next *metacache.Database) (swapped bool, err error)
	// Edit makes a change that needs no page decoded.
	Edit(change func(*metacache.Snapshot) *metacache.Snapshot) error
	// Annotate is Edit for a change that is not worth a commit of its own.
	Annotate(change func(*metacache.Snapshot) *metacache.Snapshot) error
	// CheckServer is given the source of each answer. Another server's supersedes the snapshot.
	CheckServer(id catalog.ServerID) error
	// Claim takes the lease, if it can be had, ahead of a read that will be committed.
	Claim(ctx context.Context) error

	Report(progress Progress)
	// Reached takes back the last failure, now that the database has answered.
	Reached()
	// Recovering says that a damaged database is being read again.
	Recovering()
}

// Settings say what a connection reads.
type Settings struct {
	Dialect dialects.Dialect
	Traits  dialects.Traits
	// Allows chooses schemas, or databases where those qualify tables.
	Allows func(name string) bool
	// NamesOnly leaves each object's details unread until they are asked for.
	NamesOnly bool
	// Connections is how many databases may load side by side.
	Connections int
	TTL         time.Duration
	Now         func() time.Time
}

// Worker is all that a job reads with. The caller holds its Reader.
type Worker struct {
	Settings *Settings
	Cache    Cache
	Login    *session.Login
	Reader   *session.SharedReader
}

// Progress is how far a refresh has got.
type Progress struct {
	Stage    Stage
	Database string
	// Total is zero in the stages that have nothing to count.
	Done, Total int
}

// Stage is a step of a refresh, named as the user sees it.
type Stage string

// The stages, in their order.
const (
	Idle               Stage = ""
	StageDatabases     Stage = "databases"
	StageCheck         Stage = "checking"
	StageWait          Stage = "waiting for another schematree"
	StageSchemas       Stage = "schemas"
	StageObjects       Stage = "objects"
	StageRoutines      Stage = "routines"
	StageColumns       Stage = "columns"
	StageRelationships Stage = "relationships"
)

// ask runs one call on the worker's reader.
func ask[T any](ctx context.Context, w Worker, call func(context.Context, dialects.Reader) (T, error)) (result T, err error) {
	err = w.Reader.Use(ctx, func(ctx context.Context, reader dialects.Reader) error {
		if result, err = call(ctx, reader); err != nil {
			return err
		}
		return w.checkServer(reader)
	})
	return result, err
}

func (w Worker) checkServer(reader dialects.Reader) error {
	if server, ok := reader.(dialects.ServerReader); ok {
		return w.Cache.CheckServer(server.Server())
	}
	return nil
}

// ErrServerKeepsChanging ends a job that has met too many servers at one address.
var ErrServerKeepsChanging = &dialects.Error{
	Class: dialects.Invalid,
	Cause: "the address leads to a different server each time",
	Next:  "name one of the servers, or an address whose servers replicate each other",
}

// EndsJob reports whether a failure concerns more than the read that met it.
func EndsJob(err error) bool {
	class := dialects.ClassOf(err)
	return session.IsLoginFailure(err) || class == dialects.Unreachable || class == dialects.Busy || class == dialects.BadPassword ||
		errors.Is(err, context.Canceled) || errors.Is(err, ErrSuperseded) || errors.Is(err, ErrServerKeepsChanging) ||
		errors.Is(err, metacache.ErrDamaged)
}
