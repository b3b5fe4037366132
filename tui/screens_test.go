package tui

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest/fake"
	"schematree/explorer"
	"schematree/metacache"
	"schematree/tui/paint"
)

func TestEachPane(t *testing.T) {
	for name, keys := range map[string]string{
		"launch": "", "database": "hhhhh", "schema": "hhh", "unread-database": "g", "help": "?",
		"columns": "/orders enter", "indexes": "/orders enter 2", "relations": "/orders enter 3", "ddl": "/orders enter 4",
		"data": "/orders enter [", "preview": "/orders enter p z", "view": "/big enter 4", "enum": "/order_status enter",
		"partition": "/events_2026 enter", "unavailable": "/refunds enter 3", "awkward": "/注文 enter",
		"search-empty": "/", "search": "/cust", "search-nothing": "/zzz", "search-mistake": "/kind:x",
		"join": "/refunds enter Jaudits enter", "join-none": "Jevents enter", "picker": "c", "profile": "c G enter prod tab postgres://me:secret@db/shop",
	} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, func(w *world) { w.refresh().launch().press(strings.Fields(keys)...).golden(name) })
		})
	}
}

func TestTheSmallestAndALargeScreen(t *testing.T) {
	inWorld(t, func(w *world) {
		u := w.launch().resize(40, 10).press("/orders", "enter").golden("small-tree")
		u.press("3").golden("small-relations").press("/id").golden("small-search")
		u.resize(120, 32).press("esc", "?").golden("large-help")
	})
}

func TestLoadingShowsInPlaceAndNoKeyWaits(t *testing.T) {
	inWorld(t, func(w *world) {
		release := w.stall(fake.Details)
		u := w.launch().press("enter").golden("loading").press("/").sees("not indexed yet").press("esc")
		release()
		u.send().sees("name", "● fresh").misses("loading")
	})
}

func TestAnEmptyDatabase(t *testing.T) {
	inEmptyWorld(t, func(w *world) { w.launch().golden("empty") })
}

func TestAnEngineWithoutSchemasHasNoSchemaLevel(t *testing.T) {
	inEmptyWorld(t, func(w *world) {
		w.Policy.Qualifier = catalog.ByDatabase
		w.Drop(catalog.SchemaScope("shop", "public"))
		w.Put(fake.Object(catalog.Ref{Database: "shop", Kind: catalog.Table, Name: "orders"}, "id"))
		w.launch().golden("no-schemas")
	})
}

func TestAnUnreachableServerCountsDownToItsRetry(t *testing.T) {
	inWorld(t, func(w *world) {
		w.refresh().Fail(errDown)
		time.Sleep(explorer.DefaultTTL + time.Hour)
		u := w.launch().wait(time.Second).golden("unreachable").wait(time.Second).sees("retry in 1s")
		w.SetHook(nil)
		u.wait(time.Second).sees("● fresh").misses("refused")
	})
}

func TestOfflineShowsAnExpiredCacheWithItsAge(t *testing.T) {
	inWorld(t, func(w *world) {
		w.refresh().offline = true
		time.Sleep(72 * time.Hour)
		u := w.launch().press("g", "enter", "R").golden("offline").press("/orders", "enter", "p").sees("never cached")
		if calls := w.TakeCalls(); len(calls) > 0 || u.hasQuit {
			t.Errorf("calls: %v; quit: %v", calls, u.hasQuit)
		}
	})
}

func TestRelationshipsThatFailedAreNotCountedAsNone(t *testing.T) {
	inWorld(t, func(w *world) {
		w.Fail(errTimeout, fake.Links)
		w.launch().press("enter", "jjj", "enter", "3").golden("failed-relationships").press("Y").sees("could not be read")
	})
}

func TestAFailedReadShowsInPlace(t *testing.T) {
	inWorld(t, func(w *world) {
		u := w.launch()
		w.SetHook(func(_ context.Context, call fake.Call) error {
			if call.Database == "mart" {
				return &dialects.Error{Class: dialects.Denied, Cause: "permission denied"}
			}
			return nil
		})
		u.press("g", "enter").golden("denied")
	})
}

func TestAChangeIsMarkedAndKeptInTheHistory(t *testing.T) {
	inWorld(t, func(w *world) {
		w.refresh()
		time.Sleep(time.Hour)
		w.Put(fake.Object(table("customers"), "id", "email"), fake.Object(table("coupons"), "code"))
		w.Drop(catalog.ObjectScope(ref(catalog.View, "big_orders")))
		u := w.launch().golden("changed").press("H").golden("history").press("enter").golden("diff")
		u.press("esc", "down", "enter").sees("oldest stored version").press("esc", "esc", "esc").misses("changed")
	})
}

func TestAnUnwritableCacheGetsOneNotice(t *testing.T) {
	inWorld(t, func(w *world) {
		w.dir = filepath.Join(w.dir, "file")
		if err := os.WriteFile(w.dir, nil, 0o600); err != nil {
			t.Fatal(err)
		}
		w.launch().sees("customers", "cannot be saved").press("esc", "ctrl+r").misses("cannot be saved")
	})
}

func TestAPickedConnectionJoinsTheTreeAndBackReturns(t *testing.T) {
	inWorld(t, func(w *world) {
		crm := fake.New("crm")
		crm.Put(fake.Object(catalog.Ref{Database: "crm", Schema: "public", Kind: catalog.Table, Name: "leads"}, "id"))
		w.others = []dialects.Dialect{crm}
		u := w.launch().press("cG", "enter", "crm", "enter", crm.Redacted(), "enter").sees("▸ shop", "▾ crm", "leads")
		u.press("backspace").isOn("customers")
	})
}

func TestBlockedTextSaysHowOldItIs(t *testing.T) {
	inWorld(t, func(w *world) {
		w.refresh()
		time.Sleep(time.Hour)
		view := fake.Object(ref(catalog.View, "big_orders"), "id", "total")
		view.Details.Blocked = true
		w.Put(view)
		w.launch().press("/big", "enter", "4").sees("1h ago", "SELECT id FROM orders")
	})
}

func TestADatabaseThatWasOpenedHasItsOwnAge(t *testing.T) {
	inWorld(t, func(w *world) {
		w.launch().press("g", "enter").sees("facts").leave()
		time.Sleep(explorer.DefaultTTL + time.Hour)
		w.refresh().offline = true
		w.launch().sees("mart ○ stale 13h ago", "stale · checked 13h ago").press("G").sees("offline · cached 0s ago")
	})
}

func TestSeveralConnectionsShareTheTreeAndTheSearch(t *testing.T) {
	inWorld(t, func(w *world) {
		u := w.build(w.Server, w.crm()).start().golden("two-connections")
		u.press("/custom").sees("public.customers").press("down", "enter").isOn("customer_notes")
	})
}

func TestHistoryWrapsLongLinesSoThatTheDifferenceShows(t *testing.T) {
	inWorld(t, func(w *world) {
		u, customers := w.launch(), fake.Object(table("customers"), "id", "name")
		customers.Object.Comment = strings.Repeat("very ", 20) + "loyal"
		w.Put(customers)
		u.press("R").press("H", "enter").resize(60, 20).sees("loyal")
	})
}

func TestANoticeOffersOnlyKeysThatActOnItsConnection(t *testing.T) {
	inWorld(t, func(w *world) {
		crm := w.crm()
		crm.Fail(&dialects.Error{Class: dialects.Refused, Cause: "no entry"})
		u := w.build(w.Server, crm).start().sees("crm ✗ no entry").misses("R retry")
		w.Put(fake.Object(table("addresses"), "id"))
		u.press("R").sees("shop • 1 table added", "H history")
		u.press("G").sees("crm ✗ no entry", "R retry")
	})
}

func TestAnEnginesOwnDatabasesAreMuted(t *testing.T) {
	snapshot := metacache.New(false).SetDatabases([]catalog.Database{{Name: "shop"}, {Name: "sys", System: true}})
	s := &session{state: &explorer.State{Snapshot: snapshot}}
	got, want := []paint.Line{s.drawDatabase("shop"), s.drawDatabase("sys")}, []paint.Line{paint.Strong.Text("shop"), paint.Muted.Text("sys")}
	if theme := paint.Dark(); theme.Render(got) != theme.Render(want) {
		t.Errorf("got %q", theme.Render(got))
	}
}

func TestANarrowDetailPaneKeepsWholeTypesAndFollowsAWrappedKey(t *testing.T) {
	inWorld(t, func(w *world) {
		visits := fake.Referring(fake.Object(table("visits"), "returning_customer_id", "at"), "returning_customer_id", table("customers"))
		visits.Details.Columns[1].Type = "interval day to second(3)"
		w.Put(visits)
		u := w.launch().resize(80, 24).press("/visits", "enter").sees("interval day to second(3)")
		u.press("tab", "j", "enter").isOn("customers")
	})
}
