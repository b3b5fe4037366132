package explorer_test

import (
	"context"
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest/fake"
	"schematree/explorer"
	"schematree/metacache"
	"schematree/metacache/disk"
)

func TestWhatWasOpenedAfterCancellingAFirstReadSurvivesAQuit(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.stall(is(fake.ReadMarkers))
		c := w.start()
		c.Prioritize(catalog.ObjectScope(orders))
		synctest.Wait()
		c.Cancel()
		synctest.Wait()
		want(t, "what keeps the table under the cursor from loading", c.State().WhyNotLoading(catalog.ObjectScope(orders)), nil)

		c.Prioritize(catalog.ObjectScope(orders))
		synctest.Wait()
		c.Close()
		want(t, "columns after a restart", columnsOf(w.offline(), orders), []string{"id", "customer_id"})
	})
}

func TestATableOpenedDuringAReadSurvivesAQuitBeforeAnyCheckpoint(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		last := w.addTables(300)[299]
		release := w.stall(first(fake.Details))
		c := w.start()
		c.Prioritize(catalog.ObjectScope(last))
		synctest.Wait()
		w.stall(func(call fake.Call) bool { return len(call.Refs) > 1 })
		release()
		c.Close()
		want(t, "columns after a restart", columnsOf(w.offline(), last), []string{"id"})
	})
}

func TestCancelReachesADatabaseThatIsBeingOpened(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.Put(fake.Object(facts, "n"))
		c := w.cached().start()
		w.stall(func(call fake.Call) bool { return call.Database == "mart" })
		c.Prioritize(catalog.DatabaseScope("mart"))
		synctest.Wait()
		w.TakeCalls()
		c.Cancel()
		pass(time.Minute)
		want(t, "calls", w.TakeCalls(), nil)
		want(t, "sessions", w.Sessions(), 0)
	})
}

func TestARereadDuringARebuildIsNotUndoneByIt(t *testing.T) {
	inWorld(t, func(_ *testing.T, w *world) {
		w.NoMarkers = true
		w.addTables(300)
		c := w.cached().start()
		release := w.stall(first(fake.Details))
		c.Rebuild()
		synctest.Wait()
		w.Put(fake.Object(orders, "altered"))
		c.Reread(catalog.ObjectScope(orders))
		synctest.Wait()
		release()
		w.wantCurrent(c.State().Snapshot)
		w.wantCurrent(w.offline().State().Snapshot)
	})
}

func TestCloseAndCancelEndEveryRead(t *testing.T) {
	for name, end := range map[string]func(*explorer.Connection){"close": (*explorer.Connection).Close, "cancel": (*explorer.Connection).Cancel} {
		inWorld(t, func(t *testing.T, w *world) {
			w.cached().Put(fake.Object(orders, "altered"))
			release := w.stall(func(call fake.Call) bool { return call.Method == fake.Details || call.Method == fake.Rows })
			c, ended := w.open(), make(chan error, 3)
			for range 2 {
				go func() {
					_, err := c.Refresh(t.Context(), explorer.Request{})
					ended <- err
				}()
			}
			go func() {
				_, err := c.Rows(t.Context(), dialects.RowQuery{Relation: orders})
				ended <- err
			}()
			synctest.Wait()
			end(c)
			release()
			for range cap(ended) {
				want(t, name+" ended a read", errors.Is(<-ended, context.Canceled), true)
			}
			want(t, "columns on disk", columnsOf(w.offline(), orders), []string{"id", "customer_id"})
			want(t, "sessions", w.Sessions(), 0)
		})
	}
}

func TestACommitThatIsAlwaysRejectedIsGivenUp(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		// By this clock every lease has expired as soon as it is taken.
		ctx, giveUp := context.WithCancel(t.Context())
		defer giveUp()
		hasty := disk.NewStore(w.dir, func() time.Time {
			if w.jumped.Add(int64(disk.LeaseTerm)) > int64(200*disk.LeaseTerm) {
				t.Error("the commit is tried without end")
				giveUp()
				w.jumped.Store(0)
			}
			return w.now()
		})
		report, err := w.openWith(explorer.Options{Store: hasty}).Refresh(ctx, explorer.Request{})
		want(t, "failure", err, nil)
		want(t, "said to be unsaved", errors.Is(report.Unsaved, disk.ErrRejected), true)
		w.wantCurrent(report.Snapshot)
	})
}

func TestEachRequestLearnsHowItEnded(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		release := w.cached().stall(first(fake.ReadMarkers))
		c := w.start()
		w.Put(fake.Object(orders, "altered"))
		reread, check, sameCheck := c.Reread(catalog.ObjectScope(orders)), c.Check(), c.Check()
		w.SetHook(func(_ context.Context, call fake.Call) error {
			if call.Method == fake.ReadMarkers {
				return errTimeout
			}
			return nil
		})
		w.TakeCalls()
		release()

		result := <-reread
		want(t, "failure of the reread", result.Err, nil)
		want(t, "its changes", len(result.Report.Changes), 1)
		want(t, "the checks failed", errors.Is((<-check).Err, errTimeout) && errors.Is((<-sameCheck).Err, errTimeout), true)
		want(t, "checks for two equal checks", w.count(fake.ReadMarkers), 1)
	})
}

func TestARequestWhoseContextEndsLeavesTheQueueAtOnce(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		release := w.cached().stall(first(fake.ReadMarkers))
		c := w.start()
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		_, err := c.Refresh(ctx, explorer.Request{Full: true})
		want(t, "timed out", errors.Is(err, context.DeadlineExceeded), true)
		release()
		want(t, "details read", w.described(), nil)
	})
}

func TestTwoEqualRequestsForListsAreReadOnce(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		release := w.stall(is(fake.Schemas))
		c := w.start()
		c.Prioritize(catalog.DatabaseScope("shop"))
		synctest.Wait()
		release()
		want(t, "listings", len(slices.DeleteFunc(w.statements(), func(m fake.Method) bool { return m != fake.Objects })), 1)
	})
}

func TestWatchOutlivesACancelledQueuedCheck(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		c := w.cached().openWith(explorer.Options{Store: w.store(), Watch: 2 * time.Second})
		c.Start()
		synctest.Wait()
		w.stall(is(fake.Objects))
		c.Reread(catalog.ObjectScope(orders))
		pass(3 * time.Second)
		c.Cancel()
		synctest.Wait()
		w.SetHook(nil)
		w.Put(fake.Object(orders, "altered"))
		pass(10 * time.Minute)
		want(t, "columns", columnsOf(c, orders), []string{"altered"})
	})
}

func TestAnInterruptedRebuildDoesNotOutliveAClear(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.addTables(300)
		c := w.cached().open()
		w.failDetailsOnce(1, errDown)
		<-c.Rebuild()
		must(0, w.store().ClearAll(t.Context()))
		must(c.Refresh(t.Context(), explorer.Request{}))
		w.TakeCalls()
		report := must(c.Refresh(t.Context(), explorer.Request{}))
		want(t, "reason", report.Reason, metacache.Unchanged)
		want(t, "details read by an idle check", len(w.described()), 0)
	})
}
