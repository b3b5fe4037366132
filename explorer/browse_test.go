package explorer_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest/fake"
	"schematree/explorer"
	"schematree/metacache"
)

func TestEverythingCanBeBrowsedOfflineAfterARestart(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		spread := fake.Object(table("spread"), "id")
		spread.Details.DistributionKey = []string{"id"}
		alias := fake.Object(catalog.Ref{Database: "shop", Schema: "ops", Kind: catalog.Synonym, Name: "alias"})
		alias.Links.Uses = []catalog.Relation{facts.Relation()}
		w.Put(spread, alias, fake.Object(catalog.Ref{Database: "shop", Schema: "ops", Kind: catalog.SystemView, Name: "locks"}, "pid"))
		w.start().Close()
		w.TakeCalls()

		c := w.offline()
		c.Start()
		c.Prioritize(catalog.ObjectScope(table("unknown")))
		c.Check()
		pass(time.Minute)
		w.wantCurrent(c.State().Snapshot)
		want(t, "calls", w.TakeCalls(), nil)
	})
}

func TestOpeningWhatIsCachedSendsNothing(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.PutSchema("shop", catalog.Schema{Name: "vacant"})
		c := w.cached().start()
		want(t, "the check at launch", w.statements(), []fake.Method{fake.ReadMarkers})

		for _, scope := range []catalog.Scope{
			catalog.DatabaseScope("shop"), catalog.SchemaScope("shop", "vacant"),
			catalog.GroupScope("shop", "ops", catalog.View), catalog.ObjectScope(orders),
		} {
			c.Prioritize(scope)
		}
		snapshot := c.State().Snapshot
		want(t, "references", len(must(snapshot.Links(orders)).ForeignKeys), 1)
		want(t, "referenced by", len(must(snapshot.Incoming(orders)).ReferencedBy), 1)
		want(t, "pages of columns decoded for the references", snapshot.DetailDecodes(), 0)
		pass(time.Hour)
		want(t, "calls", w.TakeCalls(), nil)
		want(t, "idle sessions", w.Sessions(), 0)
	})
}

func TestOneTableOfTenThousandDecodesOnlyItsOwnBlock(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.Batch = 2500
		refs := w.addTables(10_000)
		c := w.cached().start()
		want(t, "columns", columnsOf(c, refs[7777]), []string{"id"})
		want(t, "blocks decoded", c.State().Snapshot.DetailDecodes(), 1)
	})
}

func TestTheTreeIsUsableFromTheFirstStageAndProgressShows(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.addTables(150)
		c := w.open()
		var stages []string
		w.stall(func(call fake.Call) bool {
			if call.Method == fake.ReadMarkers && len(must(c.State().Snapshot.Database("shop").Objects("public", catalog.Table))) == 0 {
				t.Error("table names must not wait for the markers")
			}
			progress := c.State().Progress
			stages = append(stages, fmt.Sprint(progress.Stage, " ", progress.Done, "/", progress.Total))
			return false
		})
		must(c.Refresh(t.Context(), explorer.Request{}))
		want(t, "stages", slices.Compact(stages), []string{
			"databases 0/0", "schemas 0/0", "checking 0/0", "columns 0/154", "columns 100/154",
			"relationships 0/154", "relationships 100/154", "checking 0/0", "databases 0/0",
		})
		want(t, "progress at the end", c.State().Progress, explorer.Progress{})
	})
}

func TestATableThatIsLookedAtGoesAheadOfPrefetchAndIsReadOnce(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		last := w.addTables(500)[499]
		release := w.stall(is(fake.Details))
		c := w.start()
		w.TakeCalls()
		c.Prioritize(catalog.ObjectScope(last))
		synctest.Wait()
		c.Prioritize(catalog.ObjectScope(last))
		release()

		calls := w.TakeCalls()
		want(t, "the next read", calls[0].Refs, []catalog.Ref{last})
		for _, call := range calls[1:] {
			if call.Method == fake.Details && slices.Contains(call.Refs, last) {
				t.Error("the table was read again")
			}
		}
		w.wantCurrent(c.State().Snapshot)
	})
}

func TestRereadingViewsKeepsTheTables(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		c := w.cached().start()
		fresh := big
		fresh.Name = "fresh"
		w.Drop(catalog.ObjectScope(big))
		w.Put(fake.Object(fresh, "n"), fake.Object(orders, "altered"))
		w.TakeCalls()

		c.Reread(catalog.GroupScope("shop", "public", catalog.View))
		synctest.Wait()
		want(t, "details read", w.described(), []catalog.Ref{fresh})
		want(t, "changes", c.State().Changes, []metacache.Change{
			{Scope: catalog.ObjectScope(big), Type: metacache.Dropped}, {Scope: catalog.ObjectScope(fresh), Type: metacache.Added},
		})
		for _, c := range []*explorer.Connection{c, w.offline()} {
			want(t, "the new view", columnsOf(c, fresh), []string{"n"})
			want(t, "a table", columnsOf(c, orders), []string{"id", "customer_id"})
		}
		w.wantCurrent(w.refresh().Snapshot)
	})
}

func TestRereadingReplacesJustItsScope(t *testing.T) {
	for name, test := range map[string]struct {
		scope catalog.Scope
		want  []catalog.Ref
	}{
		"table":    {catalog.ObjectScope(orders), []catalog.Ref{orders}},
		"schema":   {catalog.SchemaScope("shop", "public"), []catalog.Ref{customers, orders, big}},
		"database": {catalog.DatabaseScope("shop"), []catalog.Ref{audits, customers, orders, big}},
	} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, func(t *testing.T, w *world) {
				c := w.cached().start()
				w.Put(fake.Object(orders, "altered"))
				c.Reread(test.scope)
				synctest.Wait()
				want(t, "details read", w.described(), test.want)
				w.wantCurrent(c.State().Snapshot)
			})
		})
	}
}

func TestAFailedRereadKeepsTheCacheAndSaysWhyInPlace(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		c := w.cached().start()
		w.Fail(errDown)
		c.Reread(catalog.SchemaScope("shop", "public"))
		synctest.Wait()
		if err := c.State().Failure(catalog.SchemaScope("shop", "public")); !errors.Is(err, errDown) {
			t.Errorf("failure %v", err)
		}
		w.wantCurrent(c.State().Snapshot)
	})
}

func TestOtherDatabasesAreListedAndLoadWhenOpened(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.Put(fake.Referring(fake.Object(facts, "order_id"), "order_id", orders))
		c := w.start()
		want(t, "loaded before it is opened", c.State().Snapshot.Database("mart").Listed, false)
		c.Prioritize(catalog.DatabaseScope("mart"))
		synctest.Wait()
		want(t, "keys to orders", len(must(w.offline().State().Snapshot.Incoming(orders)).ReferencedBy), 2)
	})
}

func TestFilteredSchemasAreNeverRead(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.source.Filter = explorer.SchemaFilter{Exclude: []string{"o*"}}
		want(t, "schemas", w.refresh().Snapshot.Database("shop").SchemaNames(), []string{"public"})
		want(t, "details read", w.described(), []catalog.Ref{customers, orders, big})
		w.refresh()
		want(t, "the next check", w.statements(), []fake.Method{fake.ReadMarkers})
	})
}

func TestTwoConnectionsShareNoMemory(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		first, second := w.cached().offline(), w.offline()
		columnsOf(first, orders)
		want(t, "decodes of the second", second.State().Snapshot.DetailDecodes(), 0)
		columnsOf(second, orders)
		want(t, "decodes of the second", second.State().Snapshot.DetailDecodes(), 1)
	})
}

func TestAPreviewIsTimeLimited(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		w.stall(is(fake.Rows))
		if _, err := w.open().Rows(t.Context(), dialects.RowQuery{Relation: orders}); err == nil || err.Error() != "the preview took longer than 15s" {
			t.Errorf("got %v", err)
		}
		want(t, "sessions", w.Sessions(), 0)
	})
}

func TestTheLogHasNoTextOfAnErrorInReadingRows(t *testing.T) {
	inWorld(t, func(t *testing.T, w *world) {
		var logged []error
		c := w.openWith(explorer.Options{Trace: func(s dialects.Statement) { logged = append(logged, s.Err) }})
		w.Fail(dialects.NewError(dialects.Failed, `invalid input "ann@example.com"`, ""), fake.Rows)
		_, err := c.Rows(t.Context(), dialects.RowQuery{Relation: orders})
		want(t, "what the user is told", err.Error(), `invalid input "ann@example.com"`)
		if text := fmt.Sprint(logged); strings.Contains(text, "ann@") || !strings.Contains(text, "failed") {
			t.Errorf("logged %s", text)
		}
	})
}
