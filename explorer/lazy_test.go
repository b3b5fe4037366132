package explorer_test

import (
	"context"
	"fmt"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest/fake"
	"schematree/explorer"
	"schematree/explorer/lookup"
	"schematree/metacache"
)

// inLazyWorld runs a test with prefetch = "names", on engines with and without markers.
func inLazyWorld(t *testing.T, test func(*testing.T, *world)) {
	for name, noMarkers := range map[string]bool{"markers": false, "no markers": true} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, func(t *testing.T, w *world) {
				w.source.NamesOnly, w.NoMarkers = true, noMarkers
				test(t, w)
			})
		})
	}
}

// opened is a run of the explorer in which the user opens some tables.
func (w *world) opened(refs ...catalog.Ref) *world {
	c := w.start()
	for _, ref := range refs {
		c.Prioritize(catalog.ObjectScope(ref))
		synctest.Wait()
	}
	c.Close()
	return w
}

func TestWithNamesOnlyRelationshipsAreReadInBulkAndColumnsWhenOpened(t *testing.T) {
	inLazyWorld(t, func(t *testing.T, w *world) {
		c := w.start()
		want(t, "details read", w.described(), nil)
		want(t, "freshness", w.freshness(c), metacache.Fresh)
		want(t, "referenced by", len(must(c.State().Snapshot.Incoming(orders)).ReferencedBy), 1)

		for range 2 {
			c.Prioritize(catalog.ObjectScope(orders))
			synctest.Wait()
		}
		want(t, "details read", w.described(), []catalog.Ref{orders})
		restarted := w.offline()
		want(t, "columns on disk", columnsOf(restarted, orders), []string{"id", "customer_id"})
		want(t, "those of another table", columnsOf(restarted, customers), nil)
		want(t, "freshness", w.freshness(restarted), metacache.Fresh)
	})
}

func TestWithNamesOnlyARefreshKeepsTheOpenedTablesCurrentAndReadsNoOthers(t *testing.T) {
	inLazyWorld(t, func(t *testing.T, w *world) {
		w.opened(orders).Put(fake.Object(orders, "altered"), fake.Object(customers, "altered"), fake.Object(table("new"), "id"))
		w.TakeCalls()
		report := w.refresh()
		want(t, "details read", w.described(), []catalog.Ref{orders})
		want(t, "changes", report.Changes, []metacache.Change{
			{Scope: catalog.ObjectScope(table("new")), Type: metacache.Added}, {Scope: catalog.ObjectScope(orders), Type: metacache.Changed},
		})

		w.jump(10 * ttl)
		want(t, "reason", w.refresh().Reason, metacache.TTLPassed)
		want(t, "details read by the rebuild", w.described(), []catalog.Ref{orders})
		want(t, "columns", columnsOf(w.offline(), orders), []string{"altered"})
	})
}

func TestWithNamesOnlyOpeningATableCostsTheNextCheckNothing(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.source.NamesOnly = true
		w.opened(orders).TakeCalls()
		w.refresh()
		want(t, "statements", w.statements(), []fake.Method{fake.ReadMarkers})
		want(t, "versions", len(w.open().History()), 1)
	})
}

func TestATableOpenedInAPassingStateIsReadAgainByTheNextCheck(t *testing.T) {
	inLazyWorld(t, func(t *testing.T, w *world) {
		c, lasting := w.start(), w.Contents("shop")
		w.Put(fake.Object(orders, "passing"))
		must(0, c.LoadDetails(t.Context(), []catalog.Ref{orders}))
		w.Put(lasting...)
		want(t, "failure", (<-c.Check()).Err, nil)
		want(t, "columns", columnsOf(c, orders), []string{"id", "customer_id"})
	})
}

func TestATableOpenedDuringARebuildOutlivesIt(t *testing.T) {
	inLazyWorld(t, func(t *testing.T, w *world) {
		c := w.start()
		w.SetHook(func(_ context.Context, call fake.Call) error {
			if call.Method == fake.Links {
				c.Prioritize(catalog.ObjectScope(orders))
				synctest.Wait()
			}
			return nil
		})
		want(t, "failure", (<-c.Rebuild()).Err, nil)
		c.Close()
		want(t, "columns", columnsOf(w.offline(), orders), []string{"id", "customer_id"})
	})
}

func TestAllDetailsAreReadWhenAskedForOrWhenTheSettingGoes(t *testing.T) {
	for _, namesOnly := range []bool{true, false} {
		inLazyWorld(t, func(t *testing.T, w *world) {
			w.opened(orders).source.NamesOnly = namesOnly
			report := must(w.open().Refresh(t.Context(), explorer.Request{AllDetails: namesOnly}))
			want(t, "changes", report.Changes, nil)
			w.wantCurrent(w.offline().State().Snapshot)
		})
	}
}

func TestWithNamesOnlyRereadingASchemaReadsNoUnopenedTable(t *testing.T) {
	inLazyWorld(t, func(t *testing.T, w *world) {
		c := w.opened(orders).start()
		w.TakeCalls()
		<-c.Reread(catalog.SchemaScope("shop", "public"))
		<-c.Reread(catalog.ObjectScope(audits))
		want(t, "details read", w.described(), []catalog.Ref{orders, audits})
	})
}

func TestAFailingOnDemandReadBacksOff(t *testing.T) {
	for _, class := range []dialects.Class{dialects.Unreachable, dialects.Busy} {
		inWorld(t, func(t *testing.T, w *world) {
			w.source.NamesOnly = true
			c := w.start()
			w.SetHook(func(_ context.Context, call fake.Call) error {
				time.Sleep(10 * time.Millisecond)
				if call.Method == fake.Details {
					return &dialects.Error{Class: class, Cause: "lost"}
				}
				return nil
			})
			w.TakeCalls()
			keepAskingFor(t, c, orders)
			pass(10 * time.Second)
			if n := w.count(fake.Open); n > 12 {
				t.Errorf("%d logins in 10 s", n)
			}
		})
	}
}

func TestAResumedRebuildKeepsOpenedTables(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.source.NamesOnly = true
		w.opened(orders).Put(fake.Referring(fake.Object(orders, "id", "customer_id", "added"), "customer_id", customers))
		w.jump(ttl + time.Hour)
		w.failDetailsOnce(0, errDown)
		c := w.start()
		pass(time.Minute)
		want(t, "error", c.State().Err, nil)
		want(t, "columns on disk", columnsOf(w.offline(), orders), []string{"id", "customer_id", "added"})
		history := c.History()
		want(t, "versions", len(history), 2)
		want(t, "first version still has the columns", must(must(c.Version(history[0])).Details(orders)) != nil, true)
	})
}

func TestAResumedRebuildReadsOpenedTablesAgain(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.source.NamesOnly = true
		c := w.opened(orders).start()
		w.failDetailsOnce(0, errDown)
		<-c.Rebuild()
		w.TakeCalls()
		pass(time.Minute)
		want(t, "read by the resumed rebuild", w.described(), []catalog.Ref{orders})
	})
}

func TestBlockedLinksAreAGapWithNamesOnly(t *testing.T) {
	for _, namesOnly := range []bool{false, true} {
		t.Run(fmt.Sprint(namesOnly), func(t *testing.T) {
			inWorld(t, func(t *testing.T, w *world) {
				w.source.NamesOnly = namesOnly
				locked := fake.Object(orders, "id", "customer_id")
				locked.Details.Blocked, locked.Links.Blocked = true, true
				w.Put(locked)
				c := w.open()
				report := must(c.Refresh(t.Context(), explorer.Request{}))
				gaps := must(lookup.CatalogOf(c, report.Snapshot).RefreshGaps())
				want(t, "gaps that say so", len(gaps.Of(lookup.Blocked, lookup.LinksUnread)), 1)
			})
		})
	}
}

func TestATableOpenedWhileAnotherProcessRefreshesSurvives(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.source.NamesOnly = true
		a := w.start()
		w.Put(fake.Object(table("new"), "id"))
		release := w.stall(is(fake.Links))
		w.start()
		a.Prioritize(catalog.ObjectScope(orders))
		synctest.Wait()
		want(t, "columns when opened", columnsOf(a, orders), []string{"id", "customer_id"})
		release()
		pass(5 * time.Second)
		want(t, "columns in memory", columnsOf(a, orders), []string{"id", "customer_id"})
		a.Close()
		want(t, "columns on disk", columnsOf(w.offline(), orders), []string{"id", "customer_id"})
	})
}

func TestATableOpenedDuringAnExpiredReadIsCurrent(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.source.NamesOnly = true
		w.cached().jump(3 * ttl)
		c := w.open()
		var once atomic.Bool
		w.SetHook(func(_ context.Context, call fake.Call) error {
			if call.Method == fake.ReadMarkers && !once.Swap(true) {
				c.Prioritize(catalog.ObjectScope(orders))
				time.Sleep(time.Millisecond)
			}
			if call.Method == fake.Details {
				w.Put(fake.Object(orders, "altered"))
			}
			return nil
		})
		c.Start()
		pass(time.Minute)
		want(t, "columns", columnsOf(c, orders), []string{"altered"})
	})
}

func TestAProcessThatPrefetchesAllReadsWhatAnothersCommitLeftOut(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		all := w.start()
		w.source.NamesOnly = true
		w.Put(fake.Object(table("new"), "id"))
		w.refresh()
		pass(10 * time.Minute)
		want(t, "columns", columnsOf(all, table("new")), []string{"id"})
	})
}

func TestReadingAllDetailsOfANamesCacheResumes(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.source.NamesOnly = true
		w.addTables(996)
		w.cached().source.NamesOnly = false
		w.failDetailsOnce(9, errDown)
		w.start()
		w.TakeCalls()
		pass(time.Minute)
		want(t, "read by the retry", len(w.described()), 100)
	})
}
