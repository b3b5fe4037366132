package explorer_test

import (
	"context"
	"os"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest/fake"
	"schematree/explorer"
	"schematree/metacache"
	"schematree/metacache/disk"
)

// first matches one call of a method, and no later one.
func first(method fake.Method) func(fake.Call) bool {
	var seen atomic.Bool
	return func(call fake.Call) bool { return call.Method == method && !seen.Swap(true) }
}

func TestOpenExplorersFollowACommitWithNoStatement(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		online, offline := w.cached().start(), w.offline()
		offline.Start()
		w.Put(fake.Object(orders, "altered"))
		w.cached()
		pass(2 * time.Second)
		for _, c := range []*explorer.Connection{online, offline} {
			w.wantCurrent(c.State().Snapshot)
			want(t, "told", c.State().Happened(explorer.ExternalRefresh, 0), true)
			want(t, "changes", len(c.State().Changes), 1)
		}
		want(t, "calls", w.TakeCalls(), nil)
	})
}

func TestAProcessIgnoresItsOwnCommitsAndWritesNothingAtExit(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		c := w.start()
		revision := c.State().Revision
		pass(time.Minute)
		want(t, "revision", c.State().Revision, revision)

		must(0, w.store().ClearAll(t.Context()))
		c.Close()
		want(t, "cached", len(w.store().List()), 0)
	})
}

func TestWhileTheLeaseIsHeldRefreshWaitsAndOthersReadLive(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		release := w.stall(first(fake.Links))
		w.start()
		w.wantCurrent(w.start().State().Snapshot)
		want(t, "committed by the live reader", len(w.store().List()), 0)

		waiter := w.open()
		var report explorer.Report
		done := make(chan struct{})
		go func() {
			defer close(done)
			report = must(waiter.Refresh(t.Context(), explorer.Request{Wait: true}))
		}()
		pass(time.Second)
		want(t, "stage", waiter.State().Progress.Stage, explorer.StageWait)
		w.TakeCalls()
		release()
		<-done
		w.wantCurrent(report.Snapshot)
		want(t, "details read by the waiter", w.described(), nil)
	})
}

func TestAClearDropsMemoryAndTheReadsInFlight(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		c, offline := w.cached().start(), w.offline()
		offline.Start()
		release := w.stall(first(fake.Details))
		c.Reread(catalog.ObjectScope(orders))
		synctest.Wait()
		w.Put(fake.Object(orders, "altered"))

		must(0, w.store().ClearAll(t.Context()))
		pass(2 * time.Second)
		for _, c := range []*explorer.Connection{c, offline} {
			want(t, "told", c.State().Happened(explorer.Invalidated, 0), true)
			want(t, "anything in memory", c.State().Snapshot.Listed, false)
		}
		release()
		w.wantCurrent(c.State().Snapshot)
	})
}

func TestAWriterSuspendedPastItsLeaseCannotOverwriteItsSuccessor(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.NoMarkers = true
		release := w.stall(first(fake.Links))
		sleeper := w.start()
		w.jump(disk.LeaseTerm)
		w.Put(fake.Object(orders, "altered"))
		w.refresh()
		release()
		w.wantCurrent(w.offline().State().Snapshot)
		w.wantCurrent(sleeper.State().Snapshot)
		want(t, "versions", len(w.open().History()), 1)
	})
}

func TestAnInvalidatedSchemaIsGoneEverywhereUntilTheNextCheck(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		follower := w.cached().offline()
		follower.Start()
		c := w.open()
		must(0, c.Invalidate(t.Context(), "shop", "ops"))
		pass(2 * time.Second)
		want(t, "told", c.State().Happened(explorer.Invalidated, 0), true)
		want(t, "columns", columnsOf(follower, audits), nil)
		want(t, "calls", w.TakeCalls(), nil)

		w.wantCurrent(w.start().State().Snapshot)
		want(t, "details read", w.described(), []catalog.Ref{audits})
		want(t, "versions", len(c.History()), 1)
	})
}

func TestACacheDirectoryRemovedByHandIsWrittenAgain(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		c := w.cached().start()
		must(0, os.RemoveAll(w.dir))
		pass(time.Second)
		c.Check()
		synctest.Wait()
		want(t, "freshness", w.freshness(w.offline()), metacache.Fresh)
		w.wantCurrent(c.State().Snapshot)
	})
}

func TestNothingIsStoredBeforeTheDatabasesAreListed(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		must(0, w.open().Invalidate(t.Context(), "shop", "ops"))
		want(t, "passes for a complete catalog", w.offline().State().Snapshot.Complete(), false)
	})
}

// overtakenAfterItsRead starts an explorer that has read an altered table but
// not stored it, and alters the table again.
func (w *world) overtakenAfterItsRead() (c *explorer.Connection, release func()) {
	w.cached().Put(fake.Object(orders, "altered"))
	var checks atomic.Int32
	release = w.stall(func(call fake.Call) bool { return call.Method == fake.ReadMarkers && checks.Add(1) == 2 })
	c = w.start()
	w.Put(fake.Object(orders, "altered_again"))
	return c, release
}

func TestAResultBegunBeforeAFollowedCommitIsDiscarded(t *testing.T) {
	inWorld(t, func(_ *testing.T, w *world) {
		late, release := w.overtakenAfterItsRead()
		w.jump(disk.LeaseTerm)
		w.refresh()
		pass(time.Second)
		release()
		w.wantCurrent(late.State().Snapshot)
		w.wantCurrent(w.offline().State().Snapshot)
	})
}

func TestALiveReaderChecksAgainAfterFollowingAnOlderCommit(t *testing.T) {
	inWorld(t, func(_ *testing.T, w *world) {
		_, release := w.overtakenAfterItsRead()
		live := w.start()
		release()
		pass(2 * time.Second)
		w.wantCurrent(live.State().Snapshot)
	})
}

func TestAnothersCheckpointDoesNotReplaceWhatWasReadLive(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		isFirst := first(fake.Details)
		w.SetHook(func(_ context.Context, call fake.Call) error {
			if !isFirst(call) {
				return nil
			}
			time.Sleep(time.Second)
			return errPassword
		})
		w.start()
		live := w.start()
		w.TakeCalls()
		pass(time.Minute)
		want(t, "on disk", w.freshness(w.offline()), metacache.Incomplete)
		want(t, "calls", w.TakeCalls(), nil)
		w.wantCurrent(live.State().Snapshot)
	})
}

func TestAnInterruptedRebuildIsDroppedOnceAnotherProcessHasDoneIt(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.cached().jump(ttl)
		w.dropAt(orders)
		c := w.start()
		w.SetHook(nil)
		w.cached()
		pass(time.Minute)
		want(t, "details read", w.described(), nil)
		want(t, "freshness", w.freshness(c), metacache.Fresh)
	})
}
