package disk

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gofrs/flock"
)

func wantHeld(t *testing.T, slot *Slot) {
	t.Helper()
	if _, err := slot.Acquire(t.Context()); !errors.Is(err, ErrHeld) {
		t.Errorf("got %v, want the lease to be held", err)
	}
}

func TestAHeartbeatKeepsALeaseAndReleaseFreesIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slot := NewStore(t.TempDir(), time.Now).Slot(shop, Label{})
		lease := must(slot.Acquire(t.Context()))
		time.Sleep(10 * LeaseTerm)
		wantHeld(t, slot)
		lease.Release()
		next := must(slot.Acquire(t.Context()))
		defer next.Release()
		if next.fence <= lease.fence {
			t.Errorf("fence %d follows %d", next.fence, lease.fence)
		}
	})
}

func TestADeadHoldersLeaseIsFreeAtOnce(t *testing.T) {
	c := newCache(t)
	must(0, c.acquire(c.slot()).alive.Close())
	c.store("a")
	c.want("a")
}

func TestAHolderSuspendedPastExpiryCanDoNothingToItsSuccessor(t *testing.T) {
	for _, jump := range []time.Duration{LeaseTerm, -LeaseTerm} {
		c := newCache(t)
		sleeper := c.acquire(c.slot())
		c.pass(jump)
		if sleeper.renew() {
			t.Error("an expired lease was renewed")
		}
		successor := c.acquire(c.slot())
		must(0, commitOn(successor, 0, snapshotWith("new", 0)))

		if err := commitOn(sleeper, 0, snapshotWith("old", 0)); !errors.Is(err, ErrRejected) || sleeper.renew() {
			t.Errorf("the sleeper's commit gave %v", err)
		}
		sleeper.Release()
		wantHeld(t, c.slot())
		c.want("new")
	}
}

func TestALowerFenceIsRejectedEvenWithALease(t *testing.T) {
	c := newCache(t)
	earlier := c.acquire(c.slot())
	must(0, os.Remove(earlier.path))
	c.store("new")
	must(0, errors.Join(os.WriteFile(earlier.path, nil, fileMode), earlier.touch()))
	if err := commitOn(earlier, 0, snapshotWith("old", 0)); !errors.Is(err, ErrRejected) {
		t.Errorf("got %v", err)
	}
	c.want("new")
}

func TestAClearRejectsCommitsUnderWayAndLeavesTheirLeases(t *testing.T) {
	for name, clearCache := range map[string]func(*Store) error{
		"all": func(s *Store) error { return s.ClearAll(t.Context()) },
		"one": func(s *Store) error { return s.Clear(t.Context(), shop.ID()) },
	} {
		c := newCache(t)
		c.store("a")
		lease := c.acquire(c.slot())
		must(0, clearCache(c.process()))
		if err := commitOn(lease, 0, snapshotWith("late", 0)); !errors.Is(err, ErrRejected) {
			t.Errorf("%s: got %v", name, err)
		}
		c.want("")
		wantHeld(t, c.slot())
		must(0, commitOn(lease, c.slot().Head().Generation, snapshotWith("b", 0)))
		c.want("b")
	}
}

func TestTheWaitForTheWriterLockIsBoundedAndReadersNeedNone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newCache(t)
		c.store("a")
		stuck := flock.New(filepath.Join(c.process().dir, lockFile))
		must(0, stuck.Lock())
		defer stuck.Close()
		if _, err := c.slot().Acquire(t.Context()); !errors.Is(err, ErrLocked) {
			t.Errorf("got %v", err)
		}
		c.want("a")
	})
}

func TestACommitWritesNothingWhileAClearIsRemovingFiles(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newCache(t)
		lease, clearing := c.acquire(c.slot()), c.process()
		committed := make(chan error)
		clearing.write = func(path string, data []byte) error {
			err := replaceFile(path, data)
			go func() { committed <- commitOn(lease, c.slot().Head().Generation, snapshotWith("a", 0)) }()
			synctest.Wait()
			return err
		}
		must(0, clearing.ClearAll(t.Context()))
		must(0, <-committed)
		c.want("a")
	})
}
