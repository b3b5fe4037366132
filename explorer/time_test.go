package explorer_test

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest/fake"
	"schematree/explorer"
	"schematree/metacache"
)

func TestAStaleSnapshotIsServedUntilItsRebuildSucceeds(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.cached().Put(fake.Object(orders, "altered"))
		w.jump(ttl)
		release := w.stall(is(fake.Links))
		c := w.start()
		want(t, "freshness", w.freshness(c), metacache.Stale)
		want(t, "columns", columnsOf(c, orders), []string{"id", "customer_id"})
		release()
		want(t, "freshness", w.freshness(c), metacache.Fresh)
		want(t, "details read", len(w.described()), 4)
		w.wantCurrent(c.State().Snapshot)
	})
}

func TestARebuildCarriesOverWhatItDidNotReadWithItsOwnAge(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.Put(fake.Object(facts, "n"))
		readAt := w.refreshTracking("mart").Snapshot.ReadAt()
		w.jump(ttl)
		w.Fail(errTimeout, fake.Links)
		w.refresh()

		c := w.offline()
		snapshot := c.State().Snapshot
		want(t, "freshness", w.freshness(c), metacache.Fresh)
		want(t, "the relationships", snapshot.Database("shop").LinksState, metacache.LinksState{Status: metacache.LinksFailed, Cause: errTimeout.Cause, ReadAt: readAt})
		want(t, "the database opened earlier", snapshot.Database("mart").ReadAt, readAt)
		want(t, "its columns", columnsOf(c, facts), []string{"n"})
		w.wantCurrent(snapshot)
	})
}

func TestAnExpiredSnapshotIsLeftOutWhileTheDatabaseAnswers(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.cached().Drop(catalog.ObjectScope(customers))
		w.jump(2 * ttl)
		release := w.stall(is(fake.Details))
		c := w.start()
		pass(2 * time.Second)
		want(t, "freshness", w.freshness(c), metacache.Incomplete)
		want(t, "tables", len(must(c.State().Snapshot.Database("shop").Objects("public", catalog.Table))), 1)
		want(t, "on disk meanwhile", w.freshness(w.offline()), metacache.Expired)
		release()
		w.wantCurrent(w.offline().State().Snapshot)
	})
}

func TestAnExpiredSnapshotIsShownWhenTheDatabaseIsSilent(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.cached().jump(100 * ttl)
		release := w.stall(is(fake.Open))
		c := w.start()
		pass(299 * time.Millisecond)
		want(t, "columns", columnsOf(c, customers), nil)
		pass(time.Millisecond)
		want(t, "columns", columnsOf(c, customers), []string{"id"})
		want(t, "freshness", w.freshness(c), metacache.Expired)
		release()
		want(t, "freshness", w.freshness(c), metacache.Fresh)
	})
}

func TestARebuildThatFailsLeavesTheOnlyCopy(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.cached().jump(100 * ttl)
		w.Fail(errDown, fake.Details)
		c := w.start()
		want(t, "freshness", w.freshness(c), metacache.Expired)
		w.wantCurrent(c.State().Snapshot)
		w.wantCurrent(w.offline().State().Snapshot)
	})
}

func TestAnExpiredSnapshotIsNeverTheBaseOfAMerge(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		c := w.cached().start()
		w.jump(2 * ttl)
		c.Reread(catalog.ObjectScope(orders))
		synctest.Wait()
		want(t, "details read", len(w.described()), 4)
	})
}

func TestFailedRelationshipsAreRetriedTwiceFiveMinutesApart(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.Fail(errTimeout, fake.Links)
		c := w.start()
		var tries []int
		for range 4 {
			tries = append(tries, w.count(fake.Links))
			pass(5*time.Minute - time.Second)
			c.CheckIfDue()
			synctest.Wait()
			want(t, "early tries", w.count(fake.Links), 0)
			pass(time.Second)
		}
		want(t, "tries", tries, []int{1, 1, 1, 0})

		w.SetHook(nil)
		next := w.start().State().Snapshot
		w.wantCurrent(next)
		want(t, "status in the next run", next.Database("shop").LinksState.Status, metacache.LinksComplete)
		want(t, "time of the last full read", next.ReadAt(), c.State().Snapshot.ReadAt())
	})
}

func TestUnavailableRelationshipsWaitToBeAskedFor(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.Fail(errDenied, fake.Links)
		w.cached().SetHook(nil)
		c := w.start()
		pass(20 * time.Minute)
		want(t, "status", c.State().Snapshot.Database("shop").LinksState.Status, metacache.LinksUnavailable)
		want(t, "tries", w.count(fake.Links), 0)
		c.Check()
		synctest.Wait()
		w.wantCurrent(c.State().Snapshot)
	})
}

func TestALookUpAnswersFromTheCacheAfterThreeSecondsOfSilence(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.cached().stall(is(fake.ReadMarkers))
		began := time.Now()
		report, err := w.open().WithSnapshot(t.Context(), explorer.Request{FirstReplyTimeout: explorer.LookUpTimeout}, func(s *metacache.Snapshot) error {
			w.wantCurrent(s)
			return nil
		})
		if err != nil || report.Unreached == nil || time.Since(began) != 3*time.Second {
			t.Errorf("got %v and %v after %v", err, report.Unreached, time.Since(began))
		}

		w.Fail(errDown)
		if _, err := w.open().WithSnapshot(t.Context(), explorer.Request{}, nil); !errors.Is(err, errDown) {
			t.Errorf("without patience: %v", err)
		}
	})
}

func TestMissingRelationshipsAreRetriedWhenTheirTurnComes(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		c := w.cached().start()
		for range 2 {
			must(0, c.Invalidate(t.Context(), "shop", "ops"))
			pass(explorer.CheckGap)
			c.CheckIfDue()
			synctest.Wait()
		}
		want(t, "status", c.State().Snapshot.Database("shop").LinksState.Status, metacache.LinksMissing)
		pass(5 * time.Minute)
		w.wantCurrent(c.State().Snapshot)
	})
}
