package disk

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

const (
	leaseSuffix = ".lease"

	// LeaseTerm is how long a lease outlives its last heartbeat.
	LeaseTerm = 12 * time.Second
	heartbeat = 3 * time.Second
)

var (
	// ErrHeld means that a live process holds the connection's lease.
	ErrHeld = errors.New("another schematree process is refreshing this connection")
	// ErrRejected means that a commit came too late: its lease was lost, or the
	// cache was cleared or committed to with a higher fence.
	ErrRejected = errors.New("the cache has moved on since this read began")
)

// Lease is the right to commit one connection.
//
// Its record is the name of an empty file: a fence and a random owner. Its
// heartbeat is that file's modification time. A holder only ever touches its
// own file, so whenever it wakes it can do nothing to a successor's. It also
// keeps the file locked, so that its death is known without waiting for expiry.
type Lease struct {
	slot  *Slot
	fence uint64
	path  string
	alive *flock.Flock

	stop    context.CancelFunc
	beating sync.WaitGroup
}

// Acquire takes the connection's lease and a new fence, or returns ErrHeld.
func (s *Slot) Acquire(ctx context.Context) (*Lease, error) {
	lease := &Lease{slot: s}
	err := s.store.withWriterLock(ctx, func(x *index) error {
		for _, name := range filesIn(s.dir, leaseSuffix) {
			path := filepath.Join(s.dir, name)
			if s.store.isCurrent(path) && isLocked(path) {
				return ErrHeld
			}
			if err := os.RemoveAll(path); err != nil {
				return err
			}
		}
		s.store.scrub(x, s.id)
		lease.fence = x.NextFence
		x.NextFence++
		if err := s.store.writeIndex(x); err != nil {
			return err
		}
		return lease.create()
	})
	if err != nil {
		return nil, err
	}
	ctx, lease.stop = context.WithCancel(context.WithoutCancel(ctx))
	lease.beating.Go(func() { lease.beat(ctx) })
	return lease, nil
}

func (l *Lease) create() error {
	if err := os.MkdirAll(l.slot.dir, dirMode); err != nil {
		return err
	}
	l.path = filepath.Join(l.slot.dir, sequenced(l.fence, rand.Text()+leaseSuffix))
	l.alive = flock.New(l.path, flock.SetPermissions(fileMode))
	if err := l.alive.Lock(); err != nil {
		return err
	}
	if err := l.touch(); err != nil {
		return errors.Join(err, l.alive.Close())
	}
	return nil
}

func (l *Lease) beat(ctx context.Context) {
	ticks := time.NewTicker(heartbeat)
	defer ticks.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticks.C:
			if !l.renew() {
				return
			}
		}
	}
}

// renew extends a lease that has not expired, and reports whether it did.
func (l *Lease) renew() bool {
	return l.slot.store.isCurrent(l.path) && l.touch() == nil
}

func (l *Lease) touch() error {
	now := l.slot.store.now()
	return os.Chtimes(l.path, now, now)
}

// Release gives the lease up. It is safe on one that was lost.
func (l *Lease) Release() {
	l.stop()
	l.beating.Wait()
	// A file that stays is unlocked, which frees the lease just as well.
	_ = os.Remove(l.path)
	_ = l.alive.Close()
}

// isCurrent reports whether a lease's heartbeat is recent. One from the future
// is not, or a clock set back would keep a stopped holder's lease alive.
func (s *Store) isCurrent(leasePath string) bool {
	info, err := os.Stat(leasePath)
	return err == nil && s.now().Sub(info.ModTime()).Abs() < LeaseTerm
}

func isLocked(path string) bool {
	probe := existingFileLock(path)
	defer probe.Close()
	taken, err := probe.TryLock()
	return !taken && err == nil
}
