package explorer_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest/fake"
	"schematree/explorer"
	"schematree/metacache"
)

// lookUp is a command that would rather answer from the cache than fail.
func (w *world) lookUp() (explorer.Report, error) {
	request := explorer.Request{FirstReplyTimeout: explorer.LookUpTimeout}
	return w.open().WithSnapshot(context.Background(), request, func(*metacache.Snapshot) error { return nil })
}

// withMartOpened caches the server "first", with a database that is not prefetched.
func (w *world) withMartOpened() *explorer.Connection {
	w.SetID("first")
	w.Put(fake.Object(facts, "n"))
	c := w.start()
	c.Prioritize(catalog.DatabaseScope("mart"))
	synctest.Wait()
	return c
}

func TestAnotherServerAtTheSameAddressIsNoMigrationAndIsNotMixedIn(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.withMartOpened().Close()
		w.SetID("second")
		w.Drop(catalog.ObjectScope(audits))
		report := w.refresh()
		want(t, "reason", report.Reason, "another server")
		want(t, "changes", report.Changes, nil)

		c := w.offline()
		w.wantCurrent(c.State().Snapshot)
		want(t, "the first server's other database", columnsOf(c, facts), nil)
		latest := c.History()[1]
		want(t, "reason in history", latest.Reason, "another server")
		want(t, "changes in history", latest.Changes, nil)
	})
}

func TestAReplicaIsTheSameServer(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.withMartOpened().Close()
		w.SetID("replica", "first")
		w.Drop(catalog.ObjectScope(audits))
		want(t, "reason", w.refresh().Reason, metacache.SchemaChanged)
		want(t, "the other database", columnsOf(w.offline(), facts), []string{"n"})
	})
}

func TestARereadFromAnotherServerIsNotMergedIntoTheFirstOnes(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		c := w.withMartOpened()
		w.SetID("second")
		w.Drop(catalog.ObjectScope(audits))
		w.Put(fake.Object(orders, "altered"))
		c.Reread(catalog.ObjectScope(orders))
		synctest.Wait()
		w.wantCurrent(c.State().Snapshot)
		w.wantCurrent(w.offline().State().Snapshot)
		want(t, "changes", c.State().Changes, nil)
	})
}

func TestAnUnfinishedReadOfAnotherServerLeavesTheFirstOneWhole(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		first := w.Contents("shop")
		w.withMartOpened().Close()
		w.SetID("second")
		w.Drop(catalog.ObjectScope(audits))
		w.Fail(errDown, fake.Details)
		w.start().Close()
		c := w.offline()
		want(t, "the stored database", must(contents(c.State().Snapshot, "shop")), first)
		want(t, "the other one", columnsOf(c, facts), []string{"n"})
	})
}

func TestAnAddressThatLeadsToADifferentServerEachTimeIsAnError(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.SetHook(func(context.Context, fake.Call) error {
			time.Sleep(time.Millisecond)
			w.SetID(time.Now().String())
			return nil
		})
		_, err := w.open().Refresh(t.Context(), explorer.Request{})
		want(t, "class", dialects.ClassOf(err), dialects.Invalid)
	})
}

func TestADatabaseThatTheServerSaysIsGoneIsNotAnsweredFromTheCache(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		gone := &dialects.Error{Class: dialects.Missing, Cause: "no such database"}
		w.cached().Fail(gone, fake.Open)
		_, err := w.lookUp()
		want(t, "failed", errors.Is(err, gone), true)
	})
}

func TestALookUpAnswersFromTheCacheWhenTheLinkGoesSilentLater(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.cached().Put(fake.Object(orders, "altered"))
		w.stall(func(call fake.Call) bool { return call.Method == fake.Details || call.Method == fake.Probe })
		began := time.Now()
		report, err := w.lookUp()
		if err != nil || report.Unreached == nil || time.Since(began) > 3*time.Second {
			t.Errorf("got %v and %v after %v", err, report.Unreached, time.Since(began))
		}
	})
}

func TestALookUpWaitsForAServerThatIsAtWork(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.cached().Put(fake.Object(orders, "altered"))
		w.SetHook(func(_ context.Context, call fake.Call) error {
			if call.Method == fake.Details {
				time.Sleep(40 * time.Second)
			}
			return nil
		})
		report := must(w.lookUp())
		want(t, "unreached", report.Unreached, nil)
		w.wantCurrent(report.Snapshot)
	})
}

func TestTheFirstServerIsNotShownAsCurrentAfterACancel(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.withMartOpened().Close()
		w.SetID("second")
		w.stall(is(fake.Details))
		c := w.start()
		want(t, "server while reading", c.State().Snapshot.Server, catalog.ServerID{"second"})
		c.Cancel()
		synctest.Wait()
		if s := c.State(); s.Snapshot.Server.Differs(catalog.ServerID{"second"}) && s.Err == nil && w.freshness(c) == metacache.Fresh {
			t.Errorf("%v is shown fresh, with no error", s.Snapshot.Server)
		}
	})
}

func TestAnotherServerThatCannotBeReadIsNotTriedWithoutEnd(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.source.NamesOnly = true
		w.SetID("first")
		c := w.start()
		w.SetID("second")
		w.SetHook(func(_ context.Context, call fake.Call) error {
			time.Sleep(10 * time.Millisecond)
			if call.Method == fake.Schemas {
				return &dialects.Error{Class: dialects.Failed, Cause: "no such column"}
			}
			return nil
		})
		w.TakeCalls()
		keepAskingFor(t, c, orders)
		pass(10 * time.Second)
		if n := len(w.statements()); n > 30 {
			t.Errorf("%d statements in 10 s", n)
		}
	})
}
